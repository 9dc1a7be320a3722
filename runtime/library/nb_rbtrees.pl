% Changes to the trees of library(rbtrees) that backtracking does not undo.
%
% A node's colour is its functor, so a node whose colour must change is replaced.
% What nb_rb_get_node/3 gives is therefore the tree and the key, which stay valid.

:- module(nb_rbtrees, [nb_rb_get_node/3, nb_rb_insert/3, nb_rb_node_value/2, nb_rb_set_node_value/2]).

%!  nb_rb_insert(!Tree, +Key, +Value)
%   Adds copies of Key and Value, or replaces the value if Tree has Key.
nb_rb_insert(Tree, Key, Value) :-
    Tree = t(Nil, Root),
    (   find(Root, Key, Node)
    ->  nb_setarg(3, Node, Value)
    ;   duplicate_term(Key-Value, OwnKey-OwnValue),
        node(red, Nil, OwnKey, OwnValue, Nil, New),
        insert(Tree, 2, Key, New),
        paint(Tree, 2, black)
    ).

% Backtracking can reset an argument that was bound, but not one that was linked.
node(Colour, Left, Key, Value, Right, Node) :-
    Node =.. [Colour, -, -, -, -],
    nb_linkarg(1, Node, Left),
    nb_linkarg(2, Node, Key),
    nb_linkarg(3, Node, Value),
    nb_linkarg(4, Node, Right).

% The subtree in question is always the argument At of Parent.
insert(Parent, At, Key, New) :-
    arg(At, Parent, Node),
    (   arg(1, Node, '')
    ->  nb_linkarg(At, Parent, New)
    ;   arg(2, Node, Own),
        (   Key @< Own
        ->  Side = 1
        ;   Side = 4
        ),
        insert(Node, Side, Key, New),
        balance(Parent, At, Node, Side)
    ).

% A red child with a red child becomes a red node with two black children.
balance(Parent, At, Node, Side) :-
    Other is 5 - Side,
    (   red_child(Node, Side, Child),
        ( red_child(Child, Side, _) -> true ; red_child(Child, Other, _), rotate(Node, Side, Other) )
    ->  rotate(Parent, At, Side),
        arg(At, Parent, Top),
        paint(Top, Side, black)
    ;   true
    ).

red_child(Node, Side, Child) :-
    arg(Side, Node, Child),
    functor(Child, red, _).

% Lifts the child on Side to the top of the subtree.
rotate(Parent, At, Side) :-
    Other is 5 - Side,
    arg(At, Parent, Node),
    arg(Side, Node, Child),
    arg(Other, Child, Inner),
    nb_linkarg(Side, Node, Inner),
    nb_linkarg(Other, Child, Node),
    nb_linkarg(At, Parent, Child).

paint(Parent, At, Colour) :-
    arg(At, Parent, Node),
    Node =.. [Old, Left, Key, Value, Right],
    (   Old == Colour
    ->  true
    ;   node(Colour, Left, Key, Value, Right, Painted),
        nb_linkarg(At, Parent, Painted)
    ).

%!  nb_rb_get_node(+Tree, +Key, -Node)
%   Tree has Key, and Node stands for its entry.
nb_rb_get_node(Tree, Key, entry(Tree, Key)) :-
    entry_node(entry(Tree, Key), _).

entry_node(entry(t(_, Root), Key), Node) :-
    find(Root, Key, Node).

find(Here, Key, Node) :-
    \+ arg(1, Here, ''),
    arg(2, Here, Own),
    compare(Order, Key, Own),
    (   Order == (=)
    ->  Node = Here
    ;   Order == (<)
    ->  arg(1, Here, Left),
        find(Left, Key, Node)
    ;   arg(4, Here, Right),
        find(Right, Key, Node)
    ).

%!  nb_rb_node_value(+Node, -Value)
nb_rb_node_value(Entry, Value) :-
    entry_node(Entry, Node),
    arg(3, Node, Value).

%!  nb_rb_set_node_value(!Node, +Value)
%   Gives Node a copy of Value.
nb_rb_set_node_value(Entry, Value) :-
    entry_node(Entry, Node),
    nb_setarg(3, Node, Value).
