% The FD set predicates.

:- use_module(library(clpfd)).
:- include(support).

main :-
    range_to_fdset(7..9 \/ 1..3 \/ 5, A),
    list_to_fdset([8, 3, 4, 3], B),
    range_to_fdset(5..sup, Open),
    empty_fdset(Empty),
    fdset_interval(Interval, 2, 3),
    fdset_singleton(Single, 5),
    X in_set A,
    X #\= 8,
    fd_set(X, Own),
    fdset_parts(A, _, _, Rest),
    fdset_parts(Rebuilt, 0, 1, B),
    maplist(print_set, [A, B, Open, Empty, Interval, Single, Own, Rest, Rebuilt]),
    forall(member(Operation, [ fdset_union(A, B), fdset_union([A, Open, Empty]), fdset_intersection(A, B),
                               fdset_subtract(A, B), fdset_complement(A), fdset_add_element(A, 6),
                               fdset_del_element(A, 2) ]),
           ( call(Operation, Set), print_set(Set) )),
    forall(member(Query, [ fdset_min(A), fdset_max(A), fdset_max(Open), fdset_size(A), fdset_size(Open),
                           fdset_size(Empty), fdset_to_list(B), fdset_singleton(Single) ]),
           ( call(Query, Answer), writeln(Answer) )),
    forall(member(Test, [ is_fdset(A), is_fdset(foo), is_fdset(_), fdset_member(5, A), fdset_member(6, A),
                          fdset_disjoint(Interval, Open), fdset_intersect(Interval, Open), fdset_subset(Interval, A),
                          fdset_subset(B, A), fdset_eq(A, A), fdset_eq(A, B), empty_interval(3, 2),
                          empty_interval(inf, 2), fdset_min(Empty, _) ]),
           ( call(Test) -> writeln(yes) ; writeln(no) )).

print_set(Set) :-
    fdset_to_range(Set, Range),
    writeq(Range),
    nl.
