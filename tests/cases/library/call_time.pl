% call_time/2,3 keep the solutions of their goal. A declaration may give a thread-local predicate options.

:- thread_local seen/1 as volatile.

main :-
    forall(call_time(member(X, [a, b]), Time), ( dict_keys(Time, Keys), assertz(seen(X-Keys)) )),
    forall(seen(Seen), writeln(Seen)),
    call_time(fail, _, Result),
    writeln(Result).
