% Backtracking undoes the binding of a variable in a term that outlasts it, however the choice points have changed since.

p(1).
p(2).

made(X, g(X, X)).

after_cut :- nb_setval(k, f(_)), nb_getval(k, f(X)), once(p(Y)), made(Y, X).
after_last_clause :- p(Y), Y == 2, nb_setval(k, f(_)), p(Z), Z == 2, nb_getval(k, f(X)), made(Z, X).
after_condition :- ( nb_setval(k, f(_)) -> nb_getval(k, f(X)), made(1, X) ; true ).
after_failed_condition :- ( nb_setval(k, f(_)), 1 > 2 -> true ; nb_getval(k, f(X)), made(1, X) ).

report :- numlist(1, 100, _), nb_getval(k, f(X)), ( var(X) -> writeln(unbound) ; writeln(bound) ).

main :-
    ( after_cut, fail ; report ),
    ( after_last_clause, fail ; report ),
    ( after_condition, fail ; report ),
    ( after_failed_condition, fail ; report ).
