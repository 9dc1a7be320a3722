:- include('../harness').

natural(0).
natural(s(N)) :- natural(N).

a :- b.
b :- c.
c.

first(X) :- member(X, [1, 2]), !.
first(3).

forever :- forever.
greeting --> [hello], subject.
subject --> [world].

deepening(Depth, Path) :-
    between(1, 9, Depth),
    call_with_depth_limit(walk(a, d, Path), Depth, Result),
    Result \== depth_limit_exceeded,
    !.
walk(X, X, []).
walk(X, Z, [Y|Path]) :- step(X, Y), walk(Y, Z, Path).
step(a, a). step(a, b). step(b, c). step(c, d).

timed(Seconds, Goal, Result) :-
    catch(( call_with_time_limit(Seconds, Goal), Result = finished ), time_limit_exceeded, Result = stopped).

within_depth(Goal) :- call_with_depth_limit(Goal, 50, Depth), integer(Depth).

rung(Status) :-
    nb_setval(rung, no),
    alarm(0.01, nb_setval(rung, yes), Id),
    repeat, nb_getval(rung, yes), !,
    current_alarm(_, _, Id, Status),
    remove_alarm(Id).

main :-
    at_halt(writeln(second)),
    at_halt(writeln(first)),
    show_cases.

case(call_with_depth_limit(true, 10, _)).
case(call_with_depth_limit(a, 10, _)).
case(call_with_depth_limit(a, 2, _)).
case(call_with_depth_limit(fail, 2, _)).
case(call_with_depth_limit(natural(_), 3, _)).
case(call_with_depth_limit(forever, 100, _)).
case(within_depth(first(_))).
case(within_depth(phrase(greeting, _))).
case(within_depth(setof(X, Y^step(X, Y), _))).
case(within_depth(maplist(first, [_, _]))).
case(deepening(_, _)).
case(call_with_inference_limit(a, 3, _)).
case(call_with_inference_limit(a, 2, _)).
case(call_with_inference_limit(step(a, _), 10, _)).
case(call_with_inference_limit(findall(x, forever, _), 1000, _)).
case(call_with_inference_limit(call_with_inference_limit(forever, 100, _), 10000, _)).
case(call_with_inference_limit(call_with_inference_limit(forever, 10000, _), 100, _)).
case(timed(0.01, forever, _)).
case(timed(0.01, ( repeat, fail ), _)).
case(timed(0.01, sleep(1000), _)).
case(timed(0, true, _)).
case(timed(1000, member(_, [1, 2]), _)).
case(timed(1000, timed(0.01, forever, _), _)).
case(rung(_)).
