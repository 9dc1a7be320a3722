% Predicates that do nothing but integer arithmetic, and so become plain loops.

:- pred fact(int::in, int::out) is semidet.
fact(1, 1).
fact(N, F) :- N > 1, M is N - 1, fact(M, G), F is N * G.

:- pred gcd(int::in, int::in, int::out) is det.
gcd(A, 0, A).
gcd(A, B, G) :- B > 0, R is A rem B, gcd(B, R, G).

:- pred fib(int::in, int::out) is det.
fib(N, F) :- fib(N, 0, 1, F).

fib(0, A, _, A).
fib(N, A, B, F) :- N > 0, M is N - 1, C is A + B, fib(M, B, C, F).

:- pred collatz(int::in, int::out) is det.
collatz(N, Steps) :- collatz(N, 0, Steps).

collatz(1, Steps, Steps) :- !.
collatz(N, Before, Steps) :-
    (   N rem 2 =:= 0
    ->  Next is N // 2
    ;   Next is 3 * N + 1
    ),
    After is Before + 1,
    collatz(Next, After, Steps).
