% What a program can see of choice points: det/1, and when a cleanup runs and why.

:- include('../harness').

main :- show_cases.

inside(f(1), x).
inside(f(2), y).

first([a|_], 1).
first([b|_], 2).

token(plus) --> "+".
token(minus) --> "-".

% Only its body rules out the second clause.
sized(f(N), small) :- N < 5.
sized(f(N), large) :- N >= 5, write(tried).

:- dynamic stored/1.
stored(f(1)).
stored(f(2)).

:- det(( one/1, several/1, none/0, down/1 )).
one(f(1)).
one(f(2)).
several(1).
several(2).
none :- fail.
down(N) :- ( N =:= 0 -> true ; M is N - 1, down(M) ).

% ending(:Goal, :After, -Catcher)
ending(Goal, After, Catcher) :-
    catch(( setup_call_catcher_cleanup(true, Goal, How, nb_setval(how, How)), After -> true ; true ), _, true),
    nb_getval(how, Catcher).

case(ending(true, true, _)).
case(ending(fail, true, _)).
case(ending(member(_, [1, 2]), true, _)).
case(ending(throw(x), true, _)).
case(ending(member(_, [1, 2]), throw(x), _)).

% No other clause can match, so the goal has exited.
case(ending(inside(f(1), _), true, _)).
case(ending(first([a], _), true, _)).
case(ending(token(_, `+`, _), true, _)).
case(ending(stored(f(1)), true, _)).
% Another can, given what the arguments were before the first bound them.
case(ending(inside(f(_), _), true, _)).
case(ending(token(_, [_], _), true, _)).
case(findall(X, call_cleanup(inside(f(X), _), true), _)).
case(findall(X, call_cleanup(sized(f(1), X), true), _)).

case(one(f(1))).
case(catch(several(_), error(determinism_error(_, _, _Observed, _), _), true)).
case(catch(none, error(determinism_error(_, _, _Observed, _), _), true)).
case(down(100000)).
