% A tabled predicate may cut back to a choice point of its own clause, even if that is the one that completes its table.

:- include('../support').
:- table first/1, in_condition/1, holds/0, outer/1.

first(X) :- prolog_current_choice(C), member(X, [1, 2]), prolog_cut_to(C).

in_condition(X) :- prolog_current_choice(C), ( member(X, [1, 2]), prolog_cut_to(C) -> true ; X = none ).

holds :- prolog_current_choice(C), member(_, [1, 2]), prolog_cut_to(C).

outer(X-Y) :- prolog_current_choice(C), member(X, [a, b]), first(Y), prolog_cut_to(C).

main :-
    show(first(_)),
    show(in_condition(_)),
    show(holds),
    show(outer(_)).
