% Constrained variables among coroutines, copies, conditions and exceptions.

:- use_module(library(clpfd)).
:- include(support).

main :-
    forall(case_key([], Goal, Key), left(Goal, run_case(Key))),
    all(A-B, ( [A, B] ins 1..3, dif(A, B), freeze(A, A =\= 2), label([A, B]) )),
    all(C-D, ( [C, D] ins 1..2, freeze(C, member(D, [2, 1])), label([C, D]) )),
    all(E-F, ( [E, F, G] ins 1..2, freeze(E, F = G), label([E, F, G]) )),
    all(H, ( H in 1..4, I #= H * 2, when(nonvar(I), I > 4), label([H]) )).

case((freeze(X, Y = woken), X in 1..2, X #\= 1, Y == woken)).
case((X in 1..3, freeze(Y, true), X = Y)).
case((freeze(Y, true), X in 1..3, X = Y)).
case((dif(X, 2), X in 1..2, X #> 1)).
case((X #= Y + 1, f(X, Y) = f(2, 2))).
case((X #= Y + 1, f(X, Y) = f(2, 1))).
case((X #< Y, Z in 1..3, f(X, Z) = f(Z, Y))).
case((X in 1..3, \+ X = 4, \+ \+ X = 2, ( X #> 1, fail ; true ))).
case((X in 1..9, catch(( X #> 5, throw(up) ), up, true))).
case((catch(( X in 1..3, throw(ball(X)) ), ball(Y), true), Y #> 1)).
case(findall(X, ( member(Low, [1, 5]), X in Low..7 ), _)).
case((findall(X-Y, ( X in 1..3, Y #= X * X ), [A-_]), A = 3)).
case((X in 1..3, Y #= X + 1, copy_term(X-Y, A-_), A = 1)).
case((X in 1..3, copy_term(X, Y), X = 1, Y #\= 2)).
case((X #= Y + 1, copy_term([X], X-Y, [Z], _), Z = 3)).
case((findall(X, ( X in 1..3 ; X in 3..5 ), [A, B]), A = B)).
case((findall(X, X in 1..3, [A]), A = 4)).
case((findall(X, ( X #= Y + 1, freeze(Y, fail) ), [A]), A = 4)).
case((X in 1..3, copy_term_nat(X, Y), Y = a)).
case((\+ \+ ( X in 1..3, nb_setval(kept, X) ), nb_getval(kept, Y), Y #> 2)).
case((X #< Y, Y #< _, term_attvars(X, Vars), length(Vars, _))).
case(call_residue_vars(_ in 1..2, _)).
case((X in 1..2, frozen(X, _))).
