% Symbolic rewriting: repeated derivatives, simplified by rules that a generic
% traversal applies, and the normal forms of terms of combinatory logic.
% options: -- 3

derivative(x, 1).
derivative(N, 0) :- number(N).
derivative(U + V, DU + DV) :- derivative(U, DU), derivative(V, DV).
derivative(U - V, DU - DV) :- derivative(U, DU), derivative(V, DV).
derivative(U * V, DU * V + U * DV) :- derivative(U, DU), derivative(V, DV).
derivative(U ^ N, N * U ^ M * DU) :- M is N - 1, derivative(U, DU).
derivative(sin(U), cos(U) * DU) :- derivative(U, DU).
derivative(cos(U), -1 * sin(U) * DU) :- derivative(U, DU).
derivative(exp(U), exp(U) * DU) :- derivative(U, DU).

rule(A + B, C) :- number(A), number(B), C is A + B.
rule(A * B, C) :- number(A), number(B), C is A * B.
rule(0 + X, X).
rule(X + 0, X).
rule(X - 0, X).
rule(X - X, 0).
rule(X + X, 2 * X).
rule(0 * _, 0).
rule(1 * X, X).
rule(X * N, N * X) :- number(N).
rule(A * (B * X), C * X) :- number(A), number(B), C is A * B.
rule(X ^ 1, X).
rule(_ ^ 0, 1).

simplify(Term, Term) :-
    atomic(Term),
    !.
simplify(Term, Simple) :-
    Term =.. [Name|Arguments],
    maplist(simplify, Arguments, Simplified),
    Term1 =.. [Name|Simplified],
    rewrite(Term1, Simple).

rewrite(Term, Simple) :-
    (   rule(Term, Term1)
    ->  rewrite(Term1, Simple)
    ;   Simple = Term
    ).

derivatives(0, Term, Term) :- !.
derivatives(N, Term, Result) :-
    derivative(Term, Derivative),
    !,
    simplify(Derivative, Simple),
    M is N - 1,
    derivatives(M, Simple, Result).

weight(Term, Weight) :-
    (   compound(Term)
    ->  functor(Term, _, Arity),
        weigh_arguments(Arity, Term, 1, Weight)
    ;   integer(Term)
    ->  Weight is abs(Term)
    ;   Weight = 1
    ).

weigh_arguments(0, _, Weight, Weight) :- !.
weigh_arguments(I, Term, Weight0, Weight) :-
    arg(I, Term, Argument),
    weight(Argument, Own),
    Weight1 is Weight0 + Own,
    J is I - 1,
    weigh_arguments(J, Term, Weight1, Weight).

:- op(200, yfx, @).

normal(F @ X, Normal) :-
    !,
    normal(F, F1),
    normal(X, X1),
    reduce(F1 @ X1, Normal).
normal(Term, Term).

reduce(i @ X, X) :- !.
reduce(k @ X @ _, X) :- !.
reduce(s @ F @ G @ X, Normal) :-
    !,
    reduce(F @ X, FX),
    reduce(G @ X, GX),
    reduce(FX @ GX, Normal).
reduce(Term, Term).

numeral(0, k @ i) :- !.
numeral(N, s @ (s @ (k @ s) @ k) @ Previous) :-
    M is N - 1,
    numeral(M, Previous).

round(Round, Sum0, Sum) :-
    K is Round mod 5 + 2,
    derivatives(4, sin(K * x) * (x ^ K + Round) - exp(x * x) * cos(x), Derivative),
    weight(Derivative, Weight),
    numeral(K, Base),
    numeral(4, Exponent),
    normal(Exponent @ Base @ f @ x, Power),
    weight(Power, Applications),
    Sum is Sum0 + Weight + Applications.

main :-
    size(Count),
    numlist(1, Count, Rounds),
    foldl(round, Rounds, 0, Sum),
    writeln(Sum).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(600).
