% Arguments of the wrong kind.

:- use_module(library(clpfd)).
:- include(support).

main :-
    show_cases.

case(label([_])).
case((X #> 0, label([X]))).
case(indomain(_)).
case(label(_)).
case(label(a)).
case(label([a])).
case(labeling([foo], [1])).
case(labeling([ff, ff], [1])).
case(labeling([ff, min], [1])).
case(labeling([_], [1])).
case(labeling([min(_)], [1])).
case(_ #= a).
case(_ #= 1.0).
case(1.0 #< 2).
case(_ #= 4 / 2).
case(_ #= 1 + gcd(4, 6)).
case(_ #= ?(a)).
case(_ in a).
case(_ in 1..a).
case(_ in sup..inf).
case(_ in 1.._).
case(a in 1..2).
case(_ ins 1..2).
case([1.0] ins 1..2).
case((X in 1..2, X = a)).
case((X in 1..2, X = 1.0)).
case(all_different([a])).
case(all_distinct([_|_])).
case(a #\/ _).
case(2 #\/ _).
case(sum([_], foo, 1)).
case(sum([a], #=, 1)).
case(scalar_product([_], [_], #=, 1)).
case(chain([_, _], #\=)).
case(fd_dom(a, _)).
case(tuples_in([[_]], [[a]])).
case(global_cardinality([_], [1-1, 1-0])).
case(global_cardinality([_], [a])).
case(cumulative([task(_, 1, _, 1, _)])).
