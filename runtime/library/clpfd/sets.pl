% The FD sets of library(clpfd). A set is a domain in the form that fd_dom/2
% gives, so equal sets are identical. The empty one is 1..0.

:- module('$clpfd_sets',
          [ (in_set)/2, fd_set/2, is_fdset/1, empty_fdset/1, fdset_parts/4,
            empty_interval/2, fdset_interval/3, fdset_singleton/2, fdset_min/2,
            fdset_max/2, fdset_size/2, list_to_fdset/2, fdset_to_list/2,
            range_to_fdset/2, fdset_to_range/2, fdset_add_element/3,
            fdset_del_element/3, fdset_disjoint/2, fdset_intersect/2,
            fdset_intersection/3, fdset_member/2, fdset_eq/2, fdset_subset/2,
            fdset_subtract/3, fdset_union/3, fdset_union/2, fdset_complement/2
          ]).

:- use_module(library(clpfd), [op(_, _, _)]).

Var in_set Set :-
    '$fd_in'(Var, Set).

fd_set(Var, Set) :-
    '$fd_dom'(Var, Set).

range_to_fdset(Domain, Set) :-
    '$fd_normal_domain'(Domain, Set).

fdset_to_range(Set, Domain) :-
    '$fd_normal_domain'(Set, Normal),
    (   Normal = Only..Only
    ->  Domain = Only
    ;   Domain = Normal
    ).

is_fdset(Set) :-
    catch(range_to_fdset(Set, Normal), error(_, _), fail),
    Normal == Set.

empty_fdset(1..0).

empty_interval(Min, Max) :-
    (   ( Min == sup ; Max == inf )
    ->  true
    ;   range_to_fdset(Min..Max, 1..0)
    ).

fdset_interval(Set, Min, Max) :-
    fdset_parts(Set, Min, Max, 1..0).

fdset_singleton(Set, Element) :-
    fdset_interval(Set, Element, Element).

%!  fdset_parts(?Set, ?Min, ?Max, ?Rest)
%   Min..Max is the first interval of Set.
fdset_parts(Set, Min, Max, Rest) :-
    (   var(Set)
    ->  range_to_fdset(Min..Max \/ Rest, Set)
    ;   true
    ),
    intervals(Set, [Min..Max|Others]),
    fdset_union(Others, Rest).

intervals(Set, Intervals) :-
    range_to_fdset(Set, Normal),
    (   empty_fdset(Normal)
    ->  Intervals = []
    ;   intervals(Normal, [], Intervals)
    ).

intervals(Domain, Later, Intervals) :-
    (   Domain = Left \/ Right
    ->  intervals(Right, Later, Last),
        intervals(Left, Last, Intervals)
    ;   integer(Domain)
    ->  Intervals = [Domain..Domain|Later]
    ;   Intervals = [Domain|Later]
    ).

fdset_min(Set, Min) :-
    intervals(Set, [Min.._|_]).

fdset_max(Set, Max) :-
    intervals(Set, Intervals),
    last(Intervals, _..Max).

fdset_size(Set, Size) :-
    intervals(Set, Intervals),
    (   ( memberchk(inf.._, Intervals) ; memberchk(_..sup, Intervals) )
    ->  Size = sup
    ;   aggregate_all(sum(High - Low + 1), member(Low..High, Intervals), Size)
    ).

list_to_fdset(List, Set) :-
    must_be(list(integer), List),
    fdset_union(List, Set).

fdset_to_list(Set, List) :-
    findall(Element, fdset_member(Element, Set), List).

fdset_member(Element, Set) :-
    (   integer(Element)
    ->  Element in_set Set
    ;   intervals(Set, Intervals),
        member(Low..High, Intervals),
        between(Low, High, Element)
    ).

fdset_union(Sets, Union) :-
    foldl(joined, Sets, 1..0, Domain),
    range_to_fdset(Domain, Union).

joined(Set, Domain, Domain \/ Set).

fdset_union(A, B, Union) :-
    range_to_fdset(A \/ B, Union).

fdset_complement(Set, Complement) :-
    range_to_fdset(\ Set, Complement).

fdset_intersection(A, B, Intersection) :-
    range_to_fdset(\ (\ A \/ \ B), Intersection).

fdset_subtract(A, B, Difference) :-
    range_to_fdset(\ (\ A \/ B), Difference).

fdset_add_element(Set, Element, Larger) :-
    must_be(integer, Element),
    fdset_union(Set, Element, Larger).

fdset_del_element(Set, Element, Smaller) :-
    must_be(integer, Element),
    fdset_subtract(Set, Element, Smaller).

fdset_disjoint(A, B) :-
    fdset_intersection(A, B, 1..0).

fdset_intersect(A, B) :-
    \+ fdset_disjoint(A, B).

fdset_subset(A, B) :-
    fdset_subtract(A, B, 1..0).

fdset_eq(A, B) :-
    range_to_fdset(A, Normal),
    range_to_fdset(B, Normal).
