% Which evaluable functions and functors there are, and what is known of signal handlers.

:- ensure_loaded('../support').

handler(_).

main :-
    forall(member(Head, [sin(_), pi, _ + _, sin(_, _), nothing]), show(current_arithmetic_function(Head))),
    show(once(( current_arithmetic_function(Any), Any = max(_, _) ))),
    show(current_arithmetic_function(1)),
    show(current_functor(handler, 1)),
    show(current_functor(handler, 7)),
    show(on_signal(usr1, _, ignore)),
    show(on_signal('SIGUSR1', _, handler)),
    show(on_signal(usr1, Same, Same)),
    show(on_signal(nonsense, _, default)).
