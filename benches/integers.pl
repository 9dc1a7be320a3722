% Integer loops: Collatz sequences, greatest common divisors and trial division.
% options: -- 300

collatz(1, Steps, Steps) :- !.
collatz(N, Steps0, Steps) :-
    (   N mod 2 =:= 0
    ->  Next is N // 2
    ;   Next is 3 * N + 1
    ),
    Steps1 is Steps0 + 1,
    collatz(Next, Steps1, Steps).

euclid(A, 0, A) :- !.
euclid(A, B, Divisor) :-
    Rest is A mod B,
    euclid(B, Rest, Divisor).

is_prime(N) :-
    N > 1,
    \+ has_factor(N, 2).

has_factor(N, Factor) :-
    Factor * Factor =< N,
    (   N mod Factor =:= 0
    ->  true
    ;   Next is Factor + 1,
        has_factor(N, Next)
    ).

checksum(N, Limit, Sum, Sum) :-
    N > Limit,
    !.
checksum(N, Limit, Sum0, Sum) :-
    collatz(N, 0, Steps),
    euclid(Sum0, N, Divisor),
    (   is_prime(N)
    ->  Bonus = N
    ;   Bonus = 0
    ),
    Sum1 is (Sum0 * 31 + Steps + Divisor + Bonus) mod 1000000007,
    Next is N + 1,
    checksum(Next, Limit, Sum1, Sum).

main :-
    size(Limit),
    checksum(1, Limit, 0, Sum),
    writeln(Sum).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(120000).
