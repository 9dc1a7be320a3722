% Datalog: Andersen's points-to analysis. The size is the number of statements,
% which use random variables within groups of 50.
% options: -- 1500

:- dynamic address/2, copy/2, load/2, store/2.
:- table points_to/2 as subsumptive.

points_to(Y, X) :- address(Y, X).
points_to(Y, X) :- copy(Y, Z), points_to(Z, X).
points_to(Y, W) :- load(Y, X), points_to(X, Z), points_to(Z, W).
points_to(Z, W) :- store(Y, X), points_to(Y, Z), points_to(X, W).

main :-
    size(Size),
    forall(between(1, Size, Index), add_statement(Index)),
    aggregate_all(count, points_to(_, _), Pairs),
    format("~d~n", [Pairs]).

add_statement(Index) :-
    Group is Index // 100 * 50,
    draw(1, Index, 50, A),
    draw(2, Index, 50, B),
    Left is Group + A,
    Right is Group + B,
    Kind is Index mod 10,
    (   Kind < 3 -> assertz(address(Left, Right))
    ;   Kind < 8 -> assertz(copy(Left, Right))
    ;   Kind < 9 -> assertz(load(Left, Right))
    ;   assertz(store(Left, Right))
    ).

% Pseudo-random numbers below Limit: a separate stream for each Salt.
draw(Salt, Index, Limit, Number) :-
    Mixed is (Index * 48271 + Salt * 69621) mod 2147483647,
    Number is Mixed * Mixed mod 2147483647 mod Limit.

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(100000).
