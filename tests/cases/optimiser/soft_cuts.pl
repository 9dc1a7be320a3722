% A soft cut removes its own choice point and no other, even where a key would rule out its other branch.

:- include('../support').

unless_a(X, Y) :- ( member(Y, [1, 2]) *-> true ; X = a ).

main :-
    show(( member(X, [b, a]), unless_a(X, _) )).
