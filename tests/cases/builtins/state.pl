% Global variables, counters, records and flags.

:- include('../harness').

main :- show_cases.

case(( nb_setval(v, f(_)), nb_getval(v, _) )).
case(( b_setval(v, g(X)), X = 1, b_getval(v, _) )).
case(nb_getval(v, _)).
case(( ( nb_setval(v, [1, 2]), fail ; garbage_collect ), nb_current(v, _) )).
case(( ( b_setval(w, 1), fail ; true ), nb_current(w, _) )).
case(( nb_delete(v), nb_getval(v, _) )).
case(nb_setval(f(x), 1)).
case(flag(count, N, N + 1)).
case(flag(count, N, N * 2.5)).
case(flag(count, 0, 1)).
case(( set_flag(f(x), word), get_flag(f(y), _) )).
case(set_flag(count, 1 + 2)).
case(flag(_, _, 1)).
case(flag("s", _, 1)).
case(findall(K, ( current_flag(K), K == count ), _)).

case(add_records).
case(recorded(k, _)).
case(recorded(f(z), _)).
case(erased(2, _)).
case(recorded(k, _)).
case(findall(K, ( current_key(K), K == k ), _)).
case(recorda(_, a)).
case(recorda(1.5, a)).

case(current_prolog_flag(bounded, _)).
case(current_prolog_flag(double_quotes, _)).
case(current_prolog_flag(max_tagged_integer, a)).
case(current_prolog_flag(no_such_flag, _)).
case(current_prolog_flag(1, _)).
case(findall(V, ( current_prolog_flag(F, V), F == unknown ), _)).
case(set_prolog_flag(bounded, true)).
case(set_prolog_flag(double_quotes, neither)).
case(set_prolog_flag(iso, neither)).
case(set_prolog_flag(occurs_check, false)).
case(( set_prolog_flag(unknown, fail), \+ call(no_such_predicate), set_prolog_flag(unknown, error) )).
case(( set_prolog_flag(mine, word), current_prolog_flag(mine, _) )).
case(set_prolog_flag(mine, 1)).
case(( create_prolog_flag(size, 1, []), create_prolog_flag(size, 2, [keep(true)]), current_prolog_flag(size, _) )).
case(( create_prolog_flag(locked, f(x), [access(read_only)]), set_prolog_flag(locked, g) )).
case(( unknown(Old, fail), unknown(_, Old) )).
case(overflows_a_small_stack).

case(clocks_advance).
case(statistics(no_such_key, _)).
case(time(member(_, [a, b]))).
case(time(fail)).
case(seeds_repeat).

case(nth_integer_root_and_remainder(3, -1001, _, _)).
case(nth_integer_root_and_remainder(2, 100000000000000000000000000000000000001, _, _)).
case(nth_integer_root_and_remainder(2, -1, _, _)).
case(( member(X, [0.0, 1.0e-320, 1.5]), float_class(X, _), float_parts(X, _, _, _) )).
case(bounded_number(_, _, 1.5)).
case(rational(3, _, _)).

add_records :- recordz(k, 2), recordz(k, g(X, X)), recorda(k, 1), recordz(f(x), one).

erased(Term, Instance) :- recorded(k, Term, Reference), instance(Reference, Instance), erase(Reference).

overflows_a_small_stack :-
    set_prolog_flag(stack_limit, 4000000),
    catch(( numlist(1, 1000000, List), length(List, _), fail ), error(resource_error(_), _), true).

clocks_advance :-
    get_time(Before),
    sleep(0.02),
    get_time(After),
    After - Before >= 0.019,
    forall(member(Key, [runtime, walltime, real_time]), ( statistics(Key, [Total, Lap]), Total >= Lap, Lap >= 0 )).

seeds_repeat :-
    set_random(seed(7)),
    First is random(1000000),
    random_property(state(State)),
    Second is random(1000000),
    set_random(seed(7)),
    First =:= random(1000000),
    set_random(state(State)),
    Second =:= random(1000000).
