% Datalog: the transitive closure of a graph. The size is the number of edges,
% which join random nodes within groups of 25.
% options: -- 1500

:- dynamic edge/2.
:- table path/2.

path(X, Y) :- edge(X, Y).
path(X, Z) :- path(X, Y), edge(Y, Z).

main :-
    size(Size),
    forall(between(1, Size, Index), add_edge(Index)),
    aggregate_all(count, path(_, _), Pairs),
    format("~d~n", [Pairs]).

add_edge(Index) :-
    Group is Index // 40 * 25,
    draw(1, Index, 25, A),
    draw(2, Index, 25, B),
    From is Group + A,
    To is Group + B,
    assertz(edge(From, To)).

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
