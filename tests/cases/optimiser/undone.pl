% A guard binds an argument and then escapes. The later clauses must find the argument unbound again.

:- include('../support').

pick(b, Y, Z) :- atom_length(abc, _), Y = 2, Z = first.
pick(X, _, X).

main :-
    show(pick(_, 2, _)),
    show(( freeze(Y, true), pick(_, Y, _) )).
