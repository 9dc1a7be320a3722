% Tabling: left-recursive reachability, shortest paths in a moded table, and
% dynamic programming. The tables grow in proportion to the size.
% options: -- 100

edge(Size, From, To, Cost) :-
    member(Factor-Cost, [2-3, 3-5, 7-11]),
    To is (From * Factor + 1) mod Size.

:- table reachable/3.

reachable(_, Node, Node).
reachable(Size, From, To) :-
    reachable(Size, From, Via),
    edge(Size, Via, To, _).

:- table distance(_, _, min).

distance(_, 0, 0).
distance(Size, To, Distance) :-
    distance(Size, Via, Before),
    edge(Size, Via, To, Cost),
    Distance is Before + Cost.

:- table change/3.

change(0, _, 1) :- !.
change(_, [], 0) :- !.
change(Amount, [Coin|Coins], Ways) :-
    change(Amount, Coins, Without),
    (   Amount >= Coin
    ->  Rest is Amount - Coin,
        change(Rest, [Coin|Coins], With)
    ;   With = 0
    ),
    Ways is (With + Without) mod 1000000007.

main :-
    size(Size),
    aggregate_all(count, (between(1, 5, From), reachable(Size, From, _)), Pairs),
    aggregate_all(sum(Distance), distance(Size, _, Distance), Distances),
    aggregate_all(sum(Ways), (between(1, Size, Amount), change(Amount, [20, 10, 5, 2, 1], Ways)), Changes),
    format("~d ~d ~d~n", [Pairs, Distances, Changes]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(25000).
