% Sets as lists in the standard order of terms, without duplicates.
%
% The binary operations walk both sets once. Each has a helper that holds the
% head of the first set aside while it switches on the second.

:- module(ordsets,
          [ is_ordset/1, list_to_ord_set/2, ord_add_element/3,
            ord_del_element/3, ord_disjoint/2, ord_empty/1, ord_intersect/2,
            ord_intersect/3, ord_intersection/2, ord_intersection/3,
            ord_intersection/4, ord_memberchk/2, ord_selectchk/3, ord_seteq/2,
            ord_subset/2, ord_subtract/3, ord_symdiff/3, ord_union/2,
            ord_union/3, ord_union/4
          ]).

%!  is_ordset(@Term)
%   Term is a proper list in strictly ascending order.
is_ordset(Term) :-
    is_list(Term),
    (   Term = [First|Rest]
    ->  ascending(Rest, First)
    ;   true
    ).

ascending([], _).
ascending([X|Xs], Previous) :-
    Previous @< X,
    ascending(Xs, X).

%!  ord_empty(?Set)
%   Set has no elements.
ord_empty([]).

%!  ord_seteq(+Xs, +Ys)
%   Xs and Ys have the same elements.
ord_seteq(Xs, Ys) :-
    Xs == Ys.

%!  list_to_ord_set(+List, -Set)
%   Set has the elements of List.
list_to_ord_set(List, Set) :-
    sort(List, Set).

%!  ord_memberchk(+X, +Set)
%   An element of Set is identical to X.
ord_memberchk(X, Set) :-
    (   var(Set)
    ->  instantiation_error(Set)
    ;   Set = [Y|Ys],
        compare(Order, X, Y),
        (   Order == (>)
        ->  ord_memberchk(X, Ys)
        ;   Order == (=)
        )
    ).

%!  ord_add_element(+Set0, +X, -Set)
%   Set has X and the elements of Set0.
ord_add_element([], X, [X]).
ord_add_element([Y|Ys], X, Set) :-
    compare(Order, Y, X),
    (   Order == (<)
    ->  Set = [Y|More],
        ord_add_element(Ys, X, More)
    ;   Order == (=)
    ->  Set = [Y|Ys]
    ;   Set = [X, Y|Ys]
    ).

%!  ord_del_element(+Set0, +X, -Set)
%   Set has the elements of Set0 other than X.
ord_del_element([], _, []).
ord_del_element([Y|Ys], X, Set) :-
    compare(Order, Y, X),
    (   Order == (<)
    ->  Set = [Y|More],
        ord_del_element(Ys, X, More)
    ;   Order == (=)
    ->  Set = Ys
    ;   Set = [Y|Ys]
    ).

%!  ord_selectchk(+X, ?With, ?Without)
%   With has X, and Without has its other elements. One set must be given. An X
%   that is not ground stands for the first element of With that it unifies with.
ord_selectchk(X, With, Without) :-
    (   \+ is_list(With)
    ->  \+ ord_memberchk(X, Without),
        ord_add_element(Without, X, With)
    ;   ord_memberchk(X, With)
    ->  ord_del_element(With, X, Without)
    ;   \+ ground(X),
        selectchk(X, With, Without)
    ).

%!  ord_subset(+Xs, +Ys)
%   Every element of Xs is in Ys.
ord_subset([], _).
ord_subset([X|Xs], [Y|Ys]) :-
    compare(Order, X, Y),
    (   Order == (>)
    ->  ord_subset([X|Xs], Ys)
    ;   Order == (=),
        ord_subset(Xs, Ys)
    ).

%!  ord_intersect(+Xs, +Ys)
%   Xs and Ys have an element in common.
ord_intersect([X|Xs], Ys) :-
    meets(Ys, X, Xs).

meets([Y|Ys], X, Xs) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  meets(Xs, Y, Ys)
    ;   Order == (>)
    ->  meets(Ys, X, Xs)
    ;   true
    ).

%!  ord_disjoint(+Xs, +Ys)
%   Xs and Ys have no element in common.
ord_disjoint(Xs, Ys) :-
    \+ ord_intersect(Xs, Ys).

%!  ord_intersect(+Xs, +Ys, -Common)
%   An older name for ord_intersection/3.
ord_intersect(Xs, Ys, Common) :-
    ord_intersection(Xs, Ys, Common).

%!  ord_intersection(+Sets, -Common)
%   Common has the elements that are in all of Sets. Fails if there are no sets.
ord_intersection(Sets, Common) :-
    must_be(list, Sets),
    Sets = [First|Rest],
    foldl(ord_intersection, Rest, First, Common).

%!  ord_intersection(+Xs, +Ys, -Common)
%   Common has the elements that are in both Xs and Ys.
ord_intersection([], _, []).
ord_intersection([X|Xs], Ys, Common) :-
    common(Ys, X, Xs, Common).

common([], _, _, []).
common([Y|Ys], X, Xs, Common) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  common(Xs, Y, Ys, Common)
    ;   Order == (>)
    ->  common(Ys, X, Xs, Common)
    ;   Common = [X|More],
        ord_intersection(Xs, Ys, More)
    ).

%!  ord_intersection(+Xs, +Ys, -Common, -OnlyInYs)
%   Splits Ys into the elements that are in Xs and those that are not.
ord_intersection(Xs, Ys, Common, OnlyInYs) :-
    ord_intersection(Xs, Ys, Common),
    ord_subtract(Ys, Xs, OnlyInYs).

%!  ord_subtract(+Xs, +Ys, -Left)
%   Left has the elements of Xs that are not in Ys.
ord_subtract([], _, []).
ord_subtract([X|Xs], Ys, Left) :-
    without(Ys, X, Xs, Left).

without([], X, Xs, [X|Xs]).
without([Y|Ys], X, Xs, Left) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Left = [X|More],
        ord_subtract(Xs, [Y|Ys], More)
    ;   Order == (>)
    ->  without(Ys, X, Xs, Left)
    ;   ord_subtract(Xs, Ys, Left)
    ).

%!  ord_union(+Sets, -Union)
%   Union has the elements that are in any of Sets.
ord_union(Sets, Union) :-
    append(Sets, Elements),
    sort(Elements, Union).

%!  ord_union(+Xs, +Ys, -Union)
%   Union has the elements that are in Xs or Ys.
ord_union([], Ys, Ys).
ord_union([X|Xs], Ys, Union) :-
    either(Ys, X, Xs, Union).

either([], X, Xs, [X|Xs]).
either([Y|Ys], X, Xs, Union) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Union = [X|More],
        either(Xs, Y, Ys, More)
    ;   Order == (>)
    ->  Union = [Y|More],
        either(Ys, X, Xs, More)
    ;   Union = [X|More],
        ord_union(Xs, Ys, More)
    ).

%!  ord_union(+Xs, +Ys, -Union, -OnlyInYs)
%   As ord_union/3, also giving the elements that Ys adds to Xs.
ord_union(Xs, Ys, Union, OnlyInYs) :-
    ord_union(Xs, Ys, Union),
    ord_subtract(Ys, Xs, OnlyInYs).

%!  ord_symdiff(+Xs, +Ys, -Difference)
%   Difference has the elements that are in just one of Xs and Ys.
ord_symdiff([], Ys, Ys).
ord_symdiff([X|Xs], Ys, Difference) :-
    just_one(Ys, X, Xs, Difference).

just_one([], X, Xs, [X|Xs]).
just_one([Y|Ys], X, Xs, Difference) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Difference = [X|More],
        just_one(Xs, Y, Ys, More)
    ;   Order == (>)
    ->  Difference = [Y|More],
        just_one(Ys, X, Xs, More)
    ;   ord_symdiff(Xs, Ys, Difference)
    ).
