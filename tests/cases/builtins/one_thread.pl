% Mutexes, message queues and signals in a program with one thread.

:- include('../support').

:- thread_local note/1.
:- thread_initialization(assertz(note(started))).

main :-
    forall(goal(Goal), show(Goal)),
    mutex_create(Mutex),
    with_mutex(Mutex, blob(Mutex, mutex)),
    message_queue_create(Queue),
    forall(between(1, 3, N), thread_send_message(Queue, N)),
    garbage_collect_atoms,
    dif(Other, 1),
    thread_get_message(Queue, Other),
    writeln(Other).

goal(( thread_self(Me), thread_property(Me, status(_)), note(_), predicate_property(note(_), thread_local) )).
goal(thread_property(nobody, _)).
goal(with_mutex(m, with_mutex(m, ( member(_, [1, 2]), mutex_property(m, status(_)) )))).
goal(( \+ with_mutex(m, fail), catch(with_mutex(m, throw(out)), out, true), mutex_property(m, _) )).
goal(mutex_unlock(m)).
goal(mutex_create(m)).
goal(mutex_lock(1)).
goal(( mutex_trylock(m), mutex_destroy(m), mutex_unlock(m), mutex_property(m, _) )).
goal(( message_queue_create(_, [alias(q), max_size(2)]), thread_send_message(q, a(_)), thread_send_message(q, b(1)) )).
goal(thread_send_message(q, c, [timeout(0)])).
goal(( thread_peek_message(q, b(_)), message_queue_property(q, _) )).
goal(( thread_get_message(q, b(_)), thread_get_message(q, _) )).
goal(thread_get_message(q, _, [timeout(0.01)])).
goal(( message_queue_destroy(q), thread_send_message(q, a) )).
goal(( thread_send_message(main, hello), thread_get_message(_) )).
goal(message_queue_destroy(main)).
goal(catch(call_with_time_limit(0.01, thread_get_message(_)), _, true)).
goal(thread_wait(note(never), [timeout(0.01)])).
goal(sig_atomic(( thread_signal(main, writeln(second)), writeln(first) ))).
goal(catch(( thread_signal(main, throw(stop)), note(_) ), _, true)).
goal(( sig_block(writeln(_)), thread_signal(main, writeln(late)), sig_pending(_), sig_unblock(writeln(_)) )).
goal(concurrent_maplist(succ, [1, 2], _)).
goal(concurrent(2, [member(_, [a, b]), length(_, 1)], [])).
goal(concurrent(2, [X = 1, var(X)], [])).
goal(concurrent_forall(member(X, [1, 2]), X > 1)).
goal(concurrent_and(member(X, [1, 2]), X > 1)).
goal(first_solution(X, [fail, X = 1], [on_fail(continue)])).
