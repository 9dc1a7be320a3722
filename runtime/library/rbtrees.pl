% Maps from keys to values, as red-black trees.
%
% A tree is t(Nil, Root). A node is red(Left, Key, Value, Right) or black(...),
% and every leaf is the one shared term Nil, black('', _, _, ''). The root is
% black, no red node has a red child, and all paths down pass equally many black
% nodes. Insertion follows Okasaki, "Red-black trees in a functional setting".

:- module(rbtrees,
          [ is_rbtree/1, list_to_rbtree/2, ord_list_to_rbtree/2, rb_apply/4,
            rb_clone/3, rb_del_max/4, rb_del_min/4, rb_delete/3, rb_delete/4,
            rb_empty/1, rb_fold/4, rb_in/3, rb_insert/4, rb_insert_new/4,
            rb_keys/2, rb_lookup/3, rb_map/2, rb_map/3, rb_max/3, rb_min/3,
            rb_new/1, rb_next/4, rb_partial_map/4, rb_previous/4, rb_size/2,
            rb_update/4, rb_update/5, rb_visit/2
          ]).

:- meta_predicate
    rb_apply(+, +, 2, -),
    rb_fold(3, +, +, -),
    rb_map(+, 1),
    rb_map(+, 2, -),
    rb_partial_map(+, +, 2, -).

% A call on something other than a tree raises the error that SWI-Prolog does.
open_tree(Caller, Tree, Nil, Root) :-
    (   nonvar(Tree),
        Tree = t(_, _)
    ->  Tree = t(Nil, Root)
    ;   Caller = Name/Arity,
        functor(Call, Name, Arity),
        throw(error(existence_error(matching_rule, rbtrees:Call),
                    context(rbtrees:Caller, 'a red-black tree is expected')))
    ).

% open_node(+Node, -Colour, -Left, -Key, -Value, -Right) fails on a leaf.
open_node(Node, Colour, L, K, V, R) :-
    nonvar(Node),
    node_parts(Node, Colour, L, K, V, R).

node_parts(red(L, K, V, R), red, L, K, V, R).
node_parts(black(L, K, V, R), black, L, K, V, R) :-
    L \== ''.

make_node(red, L, K, V, R, red(L, K, V, R)).
make_node(black, L, K, V, R, black(L, K, V, R)).

leaf(black('', _, _, _)).

blacken(Node, Black) :-
    (   Node = red(L, K, V, R)
    ->  Black = black(L, K, V, R)
    ;   Black = Node
    ).

%!  rb_new(-Tree)
%   Tree has no keys.
rb_new(Tree) :-
    rb_empty(Tree).

%!  rb_empty(?Tree)
%   Tree has no keys.
rb_empty(t(Nil, Nil)) :-
    Nil = black('', _, _, '').

%!  is_rbtree(@Term)
%   Term is a tree with valid colours and its keys in order.
is_rbtree(Term) :-
    nonvar(Term),
    Term = t(_, Root),
    black_height(Root, red, _),
    rb_keys(Term, Keys),
    is_ordset(Keys).

black_height(Node, ParentColour, Height) :-
    nonvar(Node),
    (   open_node(Node, Colour, L, _, _, R)
    ->  black_height(L, Colour, Below),
        black_height(R, Colour, Below),
        (   Colour == black
        ->  Height is Below + 1
        ;   ParentColour == black,
            Height = Below
        )
    ;   leaf(Node),
        Height = 0
    ).

%!  list_to_rbtree(+Pairs, -Tree)
%   Tree has the Key-Value Pairs, whose keys should differ.
list_to_rbtree(Pairs, Tree) :-
    sort(Pairs, Sorted),
    ord_list_to_rbtree(Sorted, Tree).

%!  ord_list_to_rbtree(+Pairs, -Tree)
%   As list_to_rbtree/2, for Pairs already in ascending order of key.
ord_list_to_rbtree(Pairs, t(Nil, Root)) :-
    must_be(list, Pairs),
    rb_empty(t(Nil, _)),
    length(Pairs, Size),
    FullLevels is msb(Size + 1),
    build(Size, FullLevels, Nil, Pairs, _, Root).

% The full levels are black, and the nodes left over below them are red.
build(Size, FullLevels, Nil, Pairs, Rest, Node) :-
    (   Size =:= 0
    ->  Rest = Pairs,
        Node = Nil
    ;   LeftSize is (Size - 1) // 2,
        RightSize is Size // 2,
        Below is FullLevels - 1,
        build(LeftSize, Below, Nil, Pairs, Middle, L),
        Middle = [K-V|Later],
        build(RightSize, Below, Nil, Later, Rest, R),
        (   FullLevels > 0
        ->  Node = black(L, K, V, R)
        ;   Node = red(L, K, V, R)
        )
    ).

%!  rb_visit(+Tree, -Pairs)
%   Pairs has the Key-Value pairs of Tree, in ascending order of key.
rb_visit(Tree, Pairs) :-
    open_tree(rb_visit/2, Tree, _, Root),
    in_order(Root, Pairs, []).

in_order(Node, Pairs, Tail) :-
    (   open_node(Node, _, L, K, V, R)
    ->  in_order(L, Pairs, [K-V|Later]),
        in_order(R, Later, Tail)
    ;   Pairs = Tail
    ).

%!  rb_keys(+Tree, -Keys)
%   Keys has the keys of Tree, in ascending order.
rb_keys(Tree, Keys) :-
    rb_visit(Tree, Pairs),
    pairs_keys(Pairs, Keys).

%!  rb_size(+Tree, -Size)
%   Tree has Size keys.
rb_size(Tree, Size) :-
    rb_visit(Tree, Pairs),
    length(Pairs, Size).

%!  rb_lookup(+Key, -Value, +Tree)
%   Tree maps Key to Value.
rb_lookup(Key, Value, Tree) :-
    open_tree(rb_lookup/3, Tree, _, Root),
    lookup(Root, Key, Value).

lookup(Node, Key, Value) :-
    open_node(Node, _, L, K, V, R),
    compare(Order, Key, K),
    (   Order == (<)
    ->  lookup(L, Key, Value)
    ;   Order == (>)
    ->  lookup(R, Key, Value)
    ;   Value = V
    ).

%!  rb_in(?Key, ?Value, +Tree)
%   Tree maps Key to Value. Solutions come in ascending order of key.
rb_in(Key, Value, Tree) :-
    open_tree(rb_in/3, Tree, _, Root),
    entry(Root, Key, Value).

entry(Node, Key, Value) :-
    open_node(Node, _, L, K, V, R),
    (   entry(L, Key, Value)
    ;   Key = K,
        Value = V
    ;   entry(R, Key, Value)
    ).

%!  rb_min(+Tree, -Key, -Value)
%   Key is the least key of Tree, and has Value.
rb_min(Tree, Key, Value) :-
    open_tree(rb_min/3, Tree, _, Root),
    outermost(Root, <, none, Key-Value).

%!  rb_max(+Tree, -Key, -Value)
%   Key is the greatest key of Tree, and has Value.
rb_max(Tree, Key, Value) :-
    open_tree(rb_max/3, Tree, _, Root),
    outermost(Root, >, none, Key-Value).

% outermost(+Node, +Side, +Default, -Pair): the last pair on that Side of Node.
outermost(Node, Side, Default, Pair) :-
    (   open_node(Node, _, L, K, V, R)
    ->  child(Side, L, R, Child),
        outermost(Child, Side, K-V, Pair)
    ;   Pair = Default
    ).

child(<, L, _, L).
child(>, _, R, R).

%!  rb_next(+Tree, +Key, -Next, -Value)
%   Key is in Tree, and Next is the key after it and has Value.
rb_next(Tree, Key, Next, Value) :-
    open_tree(rb_next/4, Tree, _, Root),
    adjacent(Root, Key, >, <, none, Next-Value).

%!  rb_previous(+Tree, +Key, -Previous, -Value)
%   Key is in Tree, and Previous is the key before it and has Value.
rb_previous(Tree, Key, Previous, Value) :-
    open_tree(rb_previous/4, Tree, _, Root),
    adjacent(Root, Key, <, >, none, Previous-Value).

% Pair is the closest to Key on its Side. Closest is the best ancestor so far.
adjacent(Node, Key, Side, Opposite, Closest, Pair) :-
    open_node(Node, _, L, K, V, R),
    compare(Order, Key, K),
    (   Order == (=)
    ->  child(Side, L, R, Child),
        outermost(Child, Opposite, Closest, Pair)
    ;   child(Order, L, R, Child),
        (   Order == Opposite
        ->  adjacent(Child, Key, Side, Opposite, K-V, Pair)
        ;   adjacent(Child, Key, Side, Opposite, Closest, Pair)
        )
    ).

%!  rb_update(+Tree0, +Key, ?New, -Tree)
%   Key is in Tree0, and Tree is the same but maps it to New.
rb_update(Tree0, Key, New, Tree) :-
    rb_update(Tree0, Key, _, New, Tree).

%!  rb_update(+Tree0, +Key, -Old, ?New, -Tree)
%   As rb_update/4, also giving the Old value.
rb_update(Tree0, Key, Old, New, t(Nil, Root)) :-
    open_tree(rb_update/5, Tree0, Nil, Root0),
    update(Root0, Key, Old, New, Root).

update(Node0, Key, Old, New, Node) :-
    open_node(Node0, Colour, L, K, V, R),
    compare(Order, Key, K),
    (   Order == (<)
    ->  make_node(Colour, NewL, K, V, R, Node),
        update(L, Key, Old, New, NewL)
    ;   Order == (>)
    ->  make_node(Colour, L, K, V, NewR, Node),
        update(R, Key, Old, New, NewR)
    ;   Old = V,
        make_node(Colour, L, K, New, R, Node)
    ).

%!  rb_apply(+Tree0, +Key, :Goal, -Tree)
%   Tree is Tree0 with the value of Key changed by call(Goal, Old, New).
rb_apply(Tree0, Key, Goal, Tree) :-
    rb_update(Tree0, Key, Old, New, Tree),
    call(Goal, Old, New).

%!  rb_partial_map(+Tree0, +Keys, :Goal, -Tree)
%   Does rb_apply/4 for each key in the ordered set Keys.
rb_partial_map(Tree0, Keys, Goal, Tree) :-
    open_tree(rb_partial_map/4, Tree0, _, _),
    is_ordset(Keys),
    apply_at(Keys, Goal, Tree0, Tree).

apply_at([], _, Tree, Tree).
apply_at([Key|Keys], Goal, Tree0, Tree) :-
    rb_apply(Tree0, Key, Goal, Tree1),
    apply_at(Keys, Goal, Tree1, Tree).

%!  rb_map(+Tree, :Goal)
%   Goal holds for every value. Only its first solution is taken.
rb_map(Tree, Goal) :-
    rb_visit(Tree, Pairs),
    pairs_values(Pairs, Values),
    maplist(Goal, Values),
    !.

%!  rb_map(+Tree0, :Goal, -Tree)
%   Tree has the keys of Tree0, with values from call(Goal, Old, New).
rb_map(Tree0, Goal, t(Nil, Root)) :-
    open_tree(rb_map/3, Tree0, Nil, Root0),
    map_values(Root0, Goal, Root).

map_values(Node0, Goal, Node) :-
    (   open_node(Node0, Colour, L0, K, V0, R0)
    ->  make_node(Colour, L, K, V, R, Node),
        map_values(L0, Goal, L),
        call(Goal, V0, V),
        map_values(R0, Goal, R)
    ;   Node = Node0
    ).

%!  rb_fold(:Step, +Tree, +State0, -State)
%   As foldl/4, over the Key-Value pairs of Tree in ascending order of key.
rb_fold(Step, Tree, State0, State) :-
    rb_visit(Tree, Pairs),
    foldl(Step, Pairs, State0, State).

%!  rb_clone(+Tree, -Clone, -Pairs)
%   Clone has the keys of Tree with fresh variables for values, and has Pairs.
rb_clone(Tree, Clone, Pairs) :-
    rb_map(Tree, fresh, Clone),
    rb_visit(Clone, Pairs).

fresh(_, _).

%!  rb_insert(+Tree0, +Key, ?Value, -Tree)
%   Tree maps Key to Value, and is otherwise like Tree0.
rb_insert(Tree0, Key, Value, Tree) :-
    insert(Tree0, Key, Value, replace, Tree).

%!  rb_insert_new(+Tree0, +Key, ?Value, -Tree)
%   As rb_insert/4, but fails if Key is already there.
rb_insert_new(Tree0, Key, Value, Tree) :-
    insert(Tree0, Key, Value, refuse, Tree).

insert(Tree0, Key, Value, IfPresent, Tree) :-
    open_tree(rb_insert/4, Tree0, Nil, Root0),
    insert_below(Root0, Key, Value, IfPresent, Root1),
    blacken(Root1, Root),
    Tree = t(Nil, Root).

insert_below(Node0, Key, Value, IfPresent, Node) :-
    (   open_node(Node0, Colour, L, K, V, R)
    ->  compare(Order, Key, K),
        (   Order == (<)
        ->  insert_below(L, Key, Value, IfPresent, NewL),
            mend_left(Colour, NewL, K, V, R, Node)
        ;   Order == (>)
        ->  insert_below(R, Key, Value, IfPresent, NewR),
            mend_right(Colour, L, K, V, NewR, Node)
        ;   IfPresent == replace,
            make_node(Colour, L, K, Value, R, Node)
        )
    ;   Node = red(Node0, Key, Value, Node0)
    ).

% As make_node/6, but a black node splits up two reds in a row on that side.
mend_left(red, L, K, V, R, red(L, K, V, R)).
mend_left(black, L, K, V, R, Node) :-
    (   L = red(red(A, K1, V1, B), K2, V2, C)
    ->  Node = red(black(A, K1, V1, B), K2, V2, black(C, K, V, R))
    ;   L = red(A, K1, V1, red(B, K2, V2, C))
    ->  Node = red(black(A, K1, V1, B), K2, V2, black(C, K, V, R))
    ;   Node = black(L, K, V, R)
    ).

mend_right(red, L, K, V, R, red(L, K, V, R)).
mend_right(black, L, K, V, R, Node) :-
    (   R = red(A, K1, V1, red(B, K2, V2, C))
    ->  Node = red(black(L, K, V, A), K1, V1, black(B, K2, V2, C))
    ;   R = red(red(A, K1, V1, B), K2, V2, C)
    ->  Node = red(black(L, K, V, A), K1, V1, black(B, K2, V2, C))
    ;   Node = black(L, K, V, R)
    ).

%!  rb_delete(+Tree0, +Key, -Tree)
%   Key is in Tree0, and Tree has the other keys.
rb_delete(Tree0, Key, Tree) :-
    rb_delete(Tree0, Key, _, Tree).

%!  rb_delete(+Tree0, +Key, -Value, -Tree)
%   As rb_delete/3, also giving the Value that Key had.
rb_delete(Tree0, Key, Value, Tree) :-
    open_tree(rb_delete/4, Tree0, Nil, Root0),
    remove(Root0, Key, Value, Root, _),
    Tree = t(Nil, Root).

%!  rb_del_min(+Tree0, -Key, -Value, -Tree)
%   Key is the least key of Tree0 and has Value. Tree has the other keys.
rb_del_min(Tree0, Key, Value, Tree) :-
    rb_min(Tree0, Key, Value),
    rb_delete(Tree0, Key, Tree).

%!  rb_del_max(+Tree0, -Key, -Value, -Tree)
%   Key is the greatest key of Tree0 and has Value. Tree has the other keys.
rb_del_max(Tree0, Key, Value, Tree) :-
    rb_max(Tree0, Key, Value),
    rb_delete(Tree0, Key, Tree).

% Height is `shorter` if paths through Node have lost a black node, else `same`.
remove(Node0, Key, Value, Node, Height) :-
    open_node(Node0, Colour, L, K, V, R),
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(L, Key, Value, NewL, Change),
        left_changed(Change, Colour, NewL, K, V, R, Node, Height)
    ;   Order == (>)
    ->  remove(R, Key, Value, NewR, Change),
        right_changed(Change, Colour, L, K, V, NewR, Node, Height)
    ;   Value = V,
        (   outermost(R, <, none, NextKey-_)
        ->  remove(R, NextKey, NextValue, NewR, Change),
            right_changed(Change, Colour, L, NextKey, NextValue, NewR, Node, Height)
        ;   take_place(Colour, L, Node, Height)
        )
    ).

% Node0 is one black node short if the node it replaces was black.
take_place(red, Node, Node, same).
take_place(black, Node0, Node, Height) :-
    (   Node0 = red(L, K, V, R)
    ->  Node = black(L, K, V, R),
        Height = same
    ;   Node = Node0,
        Height = shorter
    ).

% When one side is shorter, turning a black sibling red evens the two out. A red
% sibling is first rotated up, which leaves a black one in its place.
left_changed(same, Colour, L, K, V, R, Node, same) :-
    make_node(Colour, L, K, V, R, Node).
left_changed(shorter, Colour, L, K, V, R, Node, Height) :-
    open_node(R, SiblingColour, A, RK, RV, B),
    (   SiblingColour == black
    ->  mend_right(black, L, K, V, red(A, RK, RV, B), Even),
        take_place(Colour, Even, Node, Height)
    ;   left_changed(shorter, red, L, K, V, A, NewL, _),
        Node = black(NewL, RK, RV, B),
        Height = same
    ).

right_changed(same, Colour, L, K, V, R, Node, same) :-
    make_node(Colour, L, K, V, R, Node).
right_changed(shorter, Colour, L, K, V, R, Node, Height) :-
    open_node(L, SiblingColour, A, LK, LV, B),
    (   SiblingColour == black
    ->  mend_left(black, red(A, LK, LV, B), K, V, R, Even),
        take_place(Colour, Even, Node, Height)
    ;   right_changed(shorter, red, B, K, V, R, NewR, _),
        Node = black(A, LK, LV, NewR),
        Height = same
    ).
