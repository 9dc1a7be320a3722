% Every option of a test and of a unit. Each test whose name starts with `bad` fails.
:- module(options, []).
:- use_module(library(plunit)).

:- dynamic event/1.

note(Event) :- assertz(options:event(Event)).
colour(red).
colour(green).

:- begin_tests(answers).

local(1).

test(plain) :- colour(green), local(1).
test(fact).
test(single_sided) => true.
test(true, true(X == 3)) :- X is 1 + 2.
test(comparisons, [X =:= 3.0, Y =@= f(_)]) :- X = 3, Y = f(_).
test(fail, fail) :- colour(blue).
test(throws, throws(ball(_))) :- throw(ball(1)).
test(error, error(instantiation_error)) :- atom_length(_, _).
test(error, error(mine, here)) :- throw(error(mine, here)).
test(all, all(X == [red, green])) :- colour(X).
test(set, set(X == [green, red])) :- colour(X) ; colour(X).
test(nondet, nondet) :- colour(_).
test(choice_point) :- colour(_).
test(forall, [forall(colour(X)), true(Length > 2)]) :- atom_length(X, Length).

test(bad_failure) :- colour(blue).
test(bad_answer, X == 4) :- X is 1 + 2.
test(bad_success, fail) :- colour(red).
test(bad_exception) :- throw(ball).
test(bad_ball, throws(ball(1))) :- throw(ball(2)).
test(bad_no_ball, throws(ball)) :- true.
test(bad_order, all(X == [green, red])) :- colour(X).
test(bad_instances, forall(member(X, [1, 2, 3]))) :- X == 1.
test(bad_setup, setup(fail)) :- true.
test(bad_time, timeout(0.01)) :- repeat, fail.

test(blocked, blocked(later)) :- fail.
test(fixme, fixme(known)) :- fail.
test(condition, condition(colour(blue))) :- fail.

:- end_tests(answers).

:- begin_tests(order, [setup(note(unit_setup)), cleanup(note(unit_cleanup))]).

test(around, [setup(( X = 1, note(setup) )), cleanup(note(cleanup(X))), throws(ball)]) :- note(body(X)), throw(ball).

:- end_tests(order).

:- begin_tests(unwanted, [blocked(later)]).
test(never) :- fail.
:- end_tests(unwanted).

:- begin_tests(unsuited, [condition(fail)]).
test(never) :- fail.
:- end_tests(unsuited).

:- begin_tests(afterwards).

test(order, all(Event == [unit_setup, setup, body(1), cleanup(1), unit_cleanup])) :- event(Event).
test(units_are_apart, error(existence_error(procedure, _))) :- call(local, _).
test(listed, all(Unit == [answers, order, unwanted, unsuited, afterwards])) :- current_test_unit(Unit, _).
test(output) :- write('an unfinished line').

:- end_tests(afterwards).
