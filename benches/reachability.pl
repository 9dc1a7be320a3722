% Datalog: the nodes that each of ten nodes can reach in a random graph, by
% right recursion. The size is the number of edges.
% options: -- 1200

:- dynamic edge/2.
:- table path/2.

path(X, Y) :- edge(X, Y).
path(X, Z) :- edge(X, Y), path(Y, Z).

main :-
    size(Size),
    Nodes is Size // 2,
    forall(between(1, Size, Index), add_edge(Index, Nodes)),
    aggregate_all(count, (between(1, 10, Source), path(Source, _)), Pairs),
    format("~d~n", [Pairs]).

add_edge(Index, Nodes) :-
    draw(1, Index, Nodes, From),
    draw(2, Index, Nodes, To),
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
