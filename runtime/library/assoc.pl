% Maps from keys to values, as AVL trees.
%
% A tree is `t` or t(Key, Value, Balance, Left, Right). Balance is `<` when Left
% is one level taller than Right, `>` when Right is, and `-` when they are level.
% Insertion and deletion tell their caller whether the height of the subtree
% changed, and rebalancing stops as soon as it did not.

:- module(assoc,
          [ assoc_to_keys/2, assoc_to_list/2, assoc_to_values/2, del_assoc/4,
            del_max_assoc/4, del_min_assoc/4, empty_assoc/1, gen_assoc/3,
            get_assoc/3, get_assoc/5, is_assoc/1, list_to_assoc/2, map_assoc/2,
            map_assoc/3, max_assoc/3, min_assoc/3, ord_list_to_assoc/2,
            put_assoc/4
          ]).

:- meta_predicate
    map_assoc(1, ?),
    map_assoc(2, ?, ?).

% Looks at the root only, so that it takes constant time.
expect_assoc(Term) :-
    (   var(Term)
    ->  instantiation_error(Term)
    ;   Term = t(_, _, _, _, _)
    ->  true
    ;   Term == t
    ->  true
    ;   type_error(btree, Term)
    ).

%!  empty_assoc(?Assoc)
%   Assoc has no keys.
empty_assoc(t).

%!  is_assoc(@Term)
%   Term is a balanced tree with its keys in order.
is_assoc(Term) :-
    checked_height(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

checked_height(Tree, Height) :-
    (   Tree == t
    ->  Height = 0
    ;   nonvar(Tree),
        Tree = t(_, _, Balance, Left, Right),
        checked_height(Left, LeftHeight),
        checked_height(Right, RightHeight),
        balance(LeftHeight, RightHeight, Expected),
        Balance == Expected,
        Height is max(LeftHeight, RightHeight) + 1
    ).

balance(LeftHeight, RightHeight, Balance) :-
    (   LeftHeight =:= RightHeight
    ->  Balance = (-)
    ;   LeftHeight =:= RightHeight + 1
    ->  Balance = (<)
    ;   LeftHeight + 1 =:= RightHeight,
        Balance = (>)
    ).

%!  list_to_assoc(+Pairs, -Assoc)
%   Assoc has the Key-Value Pairs, whose keys must differ.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    (   from_ascending(Sorted, Built)
    ->  Assoc = Built
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%!  ord_list_to_assoc(+Pairs, -Assoc)
%   As list_to_assoc/2, for Pairs already in ascending order of key.
ord_list_to_assoc(Pairs, Assoc) :-
    must_be(list(pair), Pairs),
    (   from_ascending(Pairs, Built)
    ->  Assoc = Built
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

from_ascending(Pairs, Tree) :-
    pairs_keys(Pairs, Keys),
    is_ordset(Keys),
    length(Pairs, Size),
    build(Size, Pairs, _, Tree, _).

% build(+Size, +Pairs, -Rest, -Tree, -Height): Tree has the first Size Pairs.
build(Size, Pairs, Rest, Tree, Height) :-
    (   Size =:= 0
    ->  Rest = Pairs,
        Tree = t,
        Height = 0
    ;   LeftSize is Size // 2,
        RightSize is Size - LeftSize - 1,
        build(LeftSize, Pairs, Middle, Left, LeftHeight),
        Middle = [Key-Value|Later],
        build(RightSize, Later, Rest, Right, RightHeight),
        balance(LeftHeight, RightHeight, Balance),
        Tree = t(Key, Value, Balance, Left, Right),
        Height is LeftHeight + 1
    ).

%!  assoc_to_list(+Assoc, -Pairs)
%   Pairs has the Key-Value pairs of Assoc, in ascending order of key.
assoc_to_list(Assoc, Pairs) :-
    expect_assoc(Assoc),
    in_order(Assoc, Pairs, []).

in_order(t, Pairs, Pairs).
in_order(t(Key, Value, _, Left, Right), Pairs, Tail) :-
    in_order(Left, Pairs, [Key-Value|Later]),
    in_order(Right, Later, Tail).

%!  assoc_to_keys(+Assoc, -Keys)
%   Keys has the keys of Assoc, in ascending order.
assoc_to_keys(Assoc, Keys) :-
    assoc_to_list(Assoc, Pairs),
    pairs_keys(Pairs, Keys).

%!  assoc_to_values(+Assoc, -Values)
%   Values has the values of Assoc, in ascending order of key.
assoc_to_values(Assoc, Values) :-
    assoc_to_list(Assoc, Pairs),
    pairs_values(Pairs, Values).

%!  get_assoc(+Key, +Assoc, -Value)
%   Assoc maps Key to Value.
get_assoc(Key, Assoc, Value) :-
    expect_assoc(Assoc),
    lookup(Assoc, Key, Value).

lookup(t(K, V, _, Left, Right), Key, Value) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  lookup(Left, Key, Value)
    ;   Order == (>)
    ->  lookup(Right, Key, Value)
    ;   Value = V
    ).

%!  get_assoc(+Key, +Assoc0, ?Old, -Assoc, ?New)
%   Assoc0 maps Key to Old, and Assoc is the same but maps it to New.
get_assoc(Key, Assoc0, Old, Assoc, New) :-
    get_assoc(Key, Assoc0, Old),
    insert(Assoc0, Key, New, Assoc, _).

%!  gen_assoc(?Key, +Assoc, ?Value)
%   Assoc maps Key to Value. Solutions come in ascending order of key.
gen_assoc(Key, Assoc, Value) :-
    expect_assoc(Assoc),
    (   ground(Key)
    ->  lookup(Assoc, Key, Value)
    ;   entry(Assoc, Key, Value)
    ).

entry(t(K, V, _, Left, Right), Key, Value) :-
    (   entry(Left, Key, Value)
    ;   Key = K,
        Value = V
    ;   entry(Right, Key, Value)
    ).

%!  min_assoc(+Assoc, -Key, -Value)
%   Key is the least key of Assoc, and has Value.
min_assoc(Assoc, Key, Value) :-
    expect_assoc(Assoc),
    leftmost(Assoc, Key, Value).

leftmost(t(K, V, _, Left, _), Key, Value) :-
    (   Left == t
    ->  Key = K,
        Value = V
    ;   leftmost(Left, Key, Value)
    ).

%!  max_assoc(+Assoc, -Key, -Value)
%   Key is the greatest key of Assoc, and has Value.
max_assoc(Assoc, Key, Value) :-
    expect_assoc(Assoc),
    rightmost(Assoc, Key, Value).

rightmost(t(K, V, _, _, Right), Key, Value) :-
    (   Right == t
    ->  Key = K,
        Value = V
    ;   rightmost(Right, Key, Value)
    ).

%!  map_assoc(:Goal, +Assoc)
%   Goal holds for every value, tried in ascending order of key.
map_assoc(Goal, Assoc) :-
    assoc_to_values(Assoc, Values),
    maplist(Goal, Values).

%!  map_assoc(:Goal, +Assoc0, -Assoc)
%   Assoc has the keys of Assoc0, with values from call(Goal, Old, New).
map_assoc(Goal, Assoc0, Assoc) :-
    expect_assoc(Assoc0),
    map_values(Assoc0, Goal, Assoc).

map_values(t, _, t).
map_values(t(K, V0, B, Left0, Right0), Goal, t(K, V, B, Left, Right)) :-
    map_values(Left0, Goal, Left),
    call(Goal, V0, V),
    map_values(Right0, Goal, Right).

%!  put_assoc(+Key, +Assoc0, +Value, -Assoc)
%   Assoc maps Key to Value, and is otherwise like Assoc0.
put_assoc(Key, Assoc0, Value, Assoc) :-
    expect_assoc(Assoc0),
    insert(Assoc0, Key, Value, New, _),
    Assoc = New.

insert(t, Key, Value, t(Key, Value, -, t, t), taller) :- !.
insert(t(K, V, B, Left, Right), Key, Value, Tree, Height) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  insert(Left, Key, Value, NewLeft, Change),
        left_changed(Change, B, K, V, NewLeft, Right, Tree, Height)
    ;   Order == (>)
    ->  insert(Right, Key, Value, NewRight, Change),
        right_changed(Change, B, K, V, Left, NewRight, Tree, Height)
    ;   Tree = t(K, Value, B, Left, Right),
        Height = same
    ).

%!  del_assoc(+Key, +Assoc0, ?Value, -Assoc)
%   Assoc0 maps Key to Value, and Assoc has its other keys.
del_assoc(Key, Assoc0, Value, Assoc) :-
    expect_assoc(Assoc0),
    remove(Assoc0, Key, Value, Assoc, _).

remove(t(K, V, B, Left, Right), Key, Value, Tree, Height) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(Left, Key, Value, NewLeft, Change),
        left_changed(Change, B, K, V, NewLeft, Right, Tree, Height)
    ;   Order == (>)
    ->  remove(Right, Key, Value, NewRight, Change),
        right_changed(Change, B, K, V, Left, NewRight, Tree, Height)
    ;   Value = V,
        remove_root(B, Left, Right, Tree, Height)
    ).

% The new root comes from the taller side, so no rotation is needed at the top.
remove_root(B, Left, Right, Tree, Height) :-
    (   Left == t
    ->  Tree = Right,
        Height = shorter
    ;   B == (>)
    ->  remove_min(Right, K, V, NewRight, Change),
        right_changed(Change, B, K, V, Left, NewRight, Tree, Height)
    ;   remove_max(Left, K, V, NewLeft, Change),
        left_changed(Change, B, K, V, NewLeft, Right, Tree, Height)
    ).

%!  del_min_assoc(+Assoc0, ?Key, ?Value, -Assoc)
%   Key is the least key of Assoc0 and has Value. Assoc has the other keys.
del_min_assoc(Assoc0, Key, Value, Assoc) :-
    must_be(nonvar, Assoc0),
    remove_min(Assoc0, Key, Value, Assoc, _).

remove_min(t(K, V, B, Left, Right), Key, Value, Tree, Height) :-
    (   Left == t
    ->  Key = K,
        Value = V,
        Tree = Right,
        Height = shorter
    ;   remove_min(Left, Key, Value, NewLeft, Change),
        left_changed(Change, B, K, V, NewLeft, Right, Tree, Height)
    ).

%!  del_max_assoc(+Assoc0, ?Key, ?Value, -Assoc)
%   Key is the greatest key of Assoc0 and has Value. Assoc has the other keys.
del_max_assoc(Assoc0, Key, Value, Assoc) :-
    must_be(nonvar, Assoc0),
    remove_max(Assoc0, Key, Value, Assoc, _).

remove_max(t(K, V, B, Left, Right), Key, Value, Tree, Height) :-
    (   Right == t
    ->  Key = K,
        Value = V,
        Tree = Left,
        Height = shorter
    ;   remove_max(Right, Key, Value, NewRight, Change),
        right_changed(Change, B, K, V, Left, NewRight, Tree, Height)
    ).

% left_changed(+Change, +Balance, +K, +V, +Left, +Right, -Tree, -Height)
% Tree replaces a node that had Balance before its left subtree became Left.
% Change says what happened to the height of that subtree, and Height to the
% height of the node: `same`, `taller` or `shorter`.
left_changed(same, B, K, V, L, R, t(K, V, B, L, R), same).
left_changed(taller, B, K, V, L, R, Tree, Height) :-
    tilt_left(B, K, V, L, R, Tree),
    after_growing(B, Height).
left_changed(shorter, B, K, V, L, R, Tree, Height) :-
    tilt_right(B, K, V, L, R, Tree),
    after_shrinking(Tree, Height).

right_changed(same, B, K, V, L, R, t(K, V, B, L, R), same).
right_changed(taller, B, K, V, L, R, Tree, Height) :-
    tilt_right(B, K, V, L, R, Tree),
    after_growing(B, Height).
right_changed(shorter, B, K, V, L, R, Tree, Height) :-
    tilt_left(B, K, V, L, R, Tree),
    after_shrinking(Tree, Height).

% A node grows only if it was level, and shrinks only if it ends up level.
after_growing(OldBalance, Height) :-
    (   OldBalance == (-)
    ->  Height = taller
    ;   Height = same
    ).

after_shrinking(t(_, _, NewBalance, _, _), Height) :-
    (   NewBalance == (-)
    ->  Height = shorter
    ;   Height = same
    ).

% The left side has gained one level on the right.
tilt_left(>, K, V, L, R, t(K, V, -, L, R)) :- !.
tilt_left(-, K, V, L, R, t(K, V, <, L, R)) :- !.
tilt_left(<, K, V, t(LK, LV, LB, Outer, Inner), R, Tree) :-
    (   LB == (<)
    ->  Tree = t(LK, LV, -, Outer, t(K, V, -, Inner, R))
    ;   LB == (-)
    ->  Tree = t(LK, LV, >, Outer, t(K, V, <, Inner, R))
    ;   raise(Inner, LK, LV, Outer, K, V, R, Tree)
    ).

tilt_right(<, K, V, L, R, t(K, V, -, L, R)) :- !.
tilt_right(-, K, V, L, R, t(K, V, >, L, R)) :- !.
tilt_right(>, K, V, L, t(RK, RV, RB, Inner, Outer), Tree) :-
    (   RB == (>)
    ->  Tree = t(RK, RV, -, t(K, V, -, L, Inner), Outer)
    ;   RB == (-)
    ->  Tree = t(RK, RV, <, t(K, V, >, L, Inner), Outer)
    ;   raise(Inner, K, V, L, RK, RV, Outer, Tree)
    ).

% A double rotation: an inner grandchild rises above the keys on either side.
raise(t(K, V, B, InnerLeft, InnerRight), LK, LV, L, RK, RV, R, Tree) :-
    raised_balances(B, LB, RB),
    Tree = t(K, V, -, t(LK, LV, LB, L, InnerLeft), t(RK, RV, RB, InnerRight, R)).

raised_balances(<, -, >) :- !.
raised_balances(-, -, -) :- !.
raised_balances(>, <, -).
