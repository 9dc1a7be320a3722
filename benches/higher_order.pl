% Higher-order calls: maplist, foldl, include and partition, with named
% predicates, partial applications, lambdas and closures that are held in data.
% options: -- 3

add(X, Y, Sum) :- Sum is X + Y.
times(X, Y, Product) :- Product is X * Y.
modulo(Modulus, X, Rest) :- Rest is X mod Modulus.
even(X) :- X mod 2 =:= 0.

compose(F, G, X, Z) :-
    call(F, X, Y),
    call(G, Y, Z).

pipeline(Steps, X, Y) :-
    foldl([Step, In, Out]>>call(Step, In, Out), Steps, X, Y).

dot(Xs, Ys, Dot) :-
    maplist(times, Xs, Ys, Products),
    foldl(add, Products, 0, Dot).

map_tree(_, nil, nil).
map_tree(F, node(Left0, X, Right0), node(Left, Y, Right)) :-
    map_tree(F, Left0, Left),
    call(F, X, Y),
    map_tree(F, Right0, Right).

fold_tree(_, nil, Value, Value).
fold_tree(F, node(Left, X, Right), Value0, Value) :-
    fold_tree(F, Left, Value0, Value1),
    call(F, X, Value1, Value2),
    fold_tree(F, Right, Value2, Value).

tree([], nil).
tree([X|Xs], node(Left, X, Right)) :-
    partition(>(X), Xs, Small, Large),
    tree(Small, Left),
    tree(Large, Right).

round(Round, Hash0, Hash) :-
    numlist(1, 100, Ns),
    maplist(compose(times(Round), compose(add(Hash0), modulo(1009))), Ns, Xs),
    maplist({Round}/[X, Y]>>(Y is (X * X + Round) mod 997), Xs, Ys),
    include(even, Ys, Evens),
    exclude([E]>>(E > 500), Evens, Low),
    maplist(pipeline([add(7), times(3), modulo(101)]), Low, Piped),
    foldl([P, S0, S]>>(S is S0 + P), Piped, 0, Sum),
    dot(Xs, Ys, Dot),
    tree(Ys, Tree0),
    map_tree(add(Sum), Tree0, Tree),
    fold_tree(add, Tree, Dot, Total),
    !,
    Hash is (Hash0 * 31 + Total) mod 1000000007.

main :-
    size(Count),
    numlist(1, Count, Rounds),
    foldl(round, Rounds, 0, Hash),
    writeln(Hash).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(1400).
