% A hook that calls cancel_halt/1 makes halt/1 fail. It runs again at the next halt, and those before it do not.

:- dynamic unsaved/0.

unsaved.

main :-
    at_halt(writeln(last)),
    at_halt(check),
    at_halt(writeln(first)),
    catch(cancel_halt(early), Ball, writeln(Ball)),
    leave(0),
    leave(0).

leave(Status) :- halt(Status).
leave(_) :- writeln(cancelled).

check :- retract(unsaved), !, cancel_halt(unsaved).
check :- writeln(saved).
