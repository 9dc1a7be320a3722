% The keys of statistics/2 have values of the documented shapes, and the counts follow what the program does.
:- include('../harness').

main :- show_cases.

case(have_shape(Keys, integer)) :-
    member(Keys, [ [agc, agc_gained, cgc, cgc_gained, collections, collected],
                   [atoms, atom_space, clauses, codes, functors, functor_space, heapused, table_space_used],
                   [c_stack, global_shifts, local_shifts, trail_shifts],
                   [engines, engines_created, threads, threads_created, threads_peak]
                 ]).
case(have_shape([agc_time, cgc_time, shift_time, thread_cputime], float)).
case(have_shape([system_time, program], integers(2))).
case(have_shape([stack_shifts, atom_garbage_collection, clause_garbage_collection], integers(3))).
case(have_shape([garbage_collection], integers(4))).
case(grows(collections, garbage_collect)).
case(grows(collected, make_garbage)).
case(grows(agc_gained, make_unused_atoms)).
case(grows(clauses, assertz(noted(1)))).
case(grows(engines_created, use_engine)).
case(grows(table_space_used, tabled(_))).

:- dynamic noted/1.
:- table tabled/1.

tabled(1).

have_shape(Keys, Shape) :-
    forall(member(Key, Keys), ( statistics(Key, Value), call(Shape, Value) )).

integers(Length, List) :-
    length(List, Length),
    maplist(integer, List).

grows(Key, Goal) :-
    statistics(Key, Before),
    call(Goal),
    statistics(Key, After),
    After > Before.

make_garbage :-
    numlist(1, 10000, List),
    msort(List, _),
    garbage_collect.

make_unused_atoms :-
    forall(between(1, 1000, N), atom_concat(unused, N, _)),
    garbage_collect_atoms.

use_engine :-
    engine_create(_, true, Engine),
    engine_destroy(Engine).
