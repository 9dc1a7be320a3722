% Constraint Handling Rules on ground data: union-find with ranks, and shortest
% paths by relaxation. The store grows in proportion to the size.
% options: -- 200

:- use_module(library(chr)).

:- chr_option(debug, off).
:- chr_option(optimize, full).

:- chr_constraint root(+int, +int), parent(+int, +int), find(+int, ?int), link(+int, +int),
   edge(+int, +int, +int), distance(+int, +int).

parent(Node, Parent), find(Node, Root) <=> find(Parent, Root), parent(Node, Root).
root(Node, _) \ find(Node, Root) <=> Root = Node.
find(_, _) <=> fail.

link(Root, Root) <=> true.
link(A, B), root(A, High), root(B, Low) <=> High >= Low | parent(B, A), Rank is max(High, Low + 1), root(A, Rank).
link(B, A), root(A, High), root(B, Low) <=> High >= Low | parent(B, A), Rank is max(High, Low + 1), root(A, Rank).

distance(Node, Short) \ distance(Node, Long) <=> Short =< Long | true.
distance(From, Before), edge(From, To, Cost) ==> After is Before + Cost, distance(To, After).

singleton(Node) :-
    root(Node, 0).

join(Size, Node) :-
    Other is Node * Node mod Size + 1,
    find(Node, A),
    find(Other, B),
    link(A, B).

% Each node has two ways into the next layer of a tree.
edges(Node) :-
    From is Node // 2,
    Other is Node // 3,
    Cost is Node mod 7 + 1,
    edge(From, Node, Cost),
    edge(Other, Node, 6).

main :-
    size(Size),
    numlist(1, Size, Nodes),
    maplist(singleton, Nodes),
    maplist(join(Size), Nodes),
    aggregate_all(count, find_chr_constraint(root(_, _)), Sets),
    distance(0, 0),
    maplist(edges, Nodes),
    aggregate_all(sum(Distance), find_chr_constraint(distance(_, Distance)), Distances),
    format("~d ~d~n", [Sets, Distances]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(60000).
