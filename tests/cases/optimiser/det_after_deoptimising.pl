% A guard that deoptimises and then fails leaves no choice point behind the last clause.

:- det(visit/2).
visit(Goal, Proved) :- maplist(look(_, Goal), Proved).

look(found, A, B) :- parts(A, B, X, Y), \+ X \= Y, !.
look(_, _, _).

parts(not(Goal), Other, Goal, Other) :- !.

main :-
    term_string(Goal-Proved, "not(f(_))-[f(2),f(1)]"),
    term_variables(Goal, Variables),
    maplist(dif(1), Variables),
    visit(Goal, Proved),
    writeln(deterministic).
