% Older names for the operations of library(ordsets).

:- module(oset,
          [ oset_addel/3, oset_delel/3, oset_diff/3, oset_dint/2, oset_dunion/2, oset_int/3, oset_is/1,
            oset_power/2, oset_union/3
          ]).

oset_is(Set) :- is_ordset(Set).
oset_addel(Set, Element, Larger) :- ord_add_element(Set, Element, Larger).
oset_delel(Set, Element, Smaller) :- ord_del_element(Set, Element, Smaller).
oset_union(Left, Right, Union) :- ord_union(Left, Right, Union).
oset_int(Left, Right, Intersection) :- ord_intersection(Left, Right, Intersection).
oset_diff(Left, Right, Difference) :- ord_subtract(Left, Right, Difference).
oset_dunion(Sets, Union) :- ord_union(Sets, Union).
oset_dint([First|Others], Intersection) :- foldl(ord_intersection, Others, First, Intersection).

%!  oset_power(+Set, -Subsets)
%   Subsets is the ordered set of the subsets of Set.
oset_power(Set, Subsets) :-
    reverse(Set, Backwards),
    foldl(with_and_without, Backwards, [[]], Unsorted),
    sort(Unsorted, Subsets).

with_and_without(Element, Without, Subsets) :-
    maplist(append([Element]), Without, With),
    append(With, Without, Subsets).
