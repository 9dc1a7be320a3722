% A large live heap: a tree of records stays reachable while updates copy paths
% in it, so every collection has much to keep and to move.
% options: -- 500

build(Low, High, nil) :-
    Low > High,
    !.
build(Low, High, node(Left, Key, item(0, [Low, High]), Right)) :-
    Key is (Low + High) // 2,
    Below is Key - 1,
    Above is Key + 1,
    build(Low, Below, Left),
    build(Above, High, Right).

update(node(Left, Key, Item, Right), Wanted, Stamp, Tree) :-
    compare(Order, Wanted, Key),
    update(Order, Left, Key, Item, Right, Wanted, Stamp, Tree).

update(<, Left0, Key, Item, Right, Wanted, Stamp, node(Left, Key, Item, Right)) :-
    update(Left0, Wanted, Stamp, Left).
update(=, Left, Key, item(Count0, [Last|_]), Right, _, Stamp, node(Left, Key, item(Count, [Stamp, Last]), Right)) :-
    Count is Count0 + 1.
update(>, Left, Key, Item, Right0, Wanted, Stamp, node(Left, Key, Item, Right)) :-
    update(Right0, Wanted, Stamp, Right).

churn(0, _, _, Tree, Tree) :- !.
churn(N, Size, Seed0, Tree0, Tree) :-
    Seed is Seed0 * 48271 mod 2147483647,
    Key is Seed mod Size + 1,
    update(Tree0, Key, N, Tree1),
    M is N - 1,
    churn(M, Size, Seed, Tree1, Tree).

hash(nil, Hash, Hash).
hash(node(Left, _, item(Count, [A, B]), Right), Hash0, Hash) :-
    hash(Left, Hash0, Hash1),
    Hash2 is (Hash1 * 31 + Count + A + B) mod 1000000007,
    hash(Right, Hash2, Hash).

main :-
    size(Size),
    build(1, Size, Tree0),
    Updates is Size // 2,
    churn(Updates, Size, 1, Tree0, Tree),
    hash(Tree, 0, Hash),
    writeln(Hash).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(400000).
