% With one thread, a wait that nothing could end is an error. An alarm can end one.

:- include('../support').

main :-
    show(thread_get_message(_)),
    show(( message_queue_create(full, [max_size(1)]), thread_send_message(full, 1), thread_send_message(full, 2) )),
    show(thread_wait(fail, [])),
    show(thread_join(main)),
    alarm(0.01, thread_send_message(main, rung), _, [remove(true)]),
    show(thread_get_message(_)).
