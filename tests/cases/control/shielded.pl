% A time limit waits for the setup and the cleanup of setup_call_cleanup/3.

:- dynamic done/1.

slowly(Part) :- sleep(0.6), assertz(done(Part)).

limited(Goal) :- catch(call_with_time_limit(0.4, ( Goal, repeat, fail )), time_limit_exceeded, writeln(stopped)).

main :-
    limited(setup_call_cleanup(slowly(setup), true, assertz(done(its_cleanup)))),
    limited(setup_call_cleanup(true, true, slowly(cleanup))),
    forall(done(Part), writeln(Part)).
