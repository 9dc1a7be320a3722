% Delimited continuations: what a handler sees of a suspended goal, and what cuts, conditions and catch/3 do in one.

:- include('../support').
:- dynamic kept/1, erased/1.

main :-
    forall(test(Goal), show(Goal)).

test(items(each([a, b, c]), _)).
test(items(( items(( each([a]), shift(outer-b) ), L), each([L]) ), _)).
test(shift(a)).
test(reset(shift(a), b, _)).
test(resumed(findall(X, shift(X), _))).
test(seen_early(_)).
test(bound_meanwhile(_)).
test(twice(_)).
test(resumed(own_cut(_, _))).
test(resumed(callers_cut(_))).
test(resumed(Goal)) :- member(Goal, [hard(1, _), hard(3, _), soft(1, _), soft(3, _), two_shifts(_)]).
test(resumed(\+ shift(a))).
test(resumed(( shift(a), member(X, [1, 2]) -> true ; X = else ))).
test(resumed(caught(_))).
test(resumed(declared)).
test(resumed(in_context(_))).
test(cleaned).
test(copied(_)).
test(stored(_)).
test(after_erasure(_)).
test(counted(2000, _)).
test(call_continuation([foo])).

each([]).
each([X|Xs]) :- shift(item(X)), each(Xs).

items(Goal, Items) :-
    reset(Goal, Ball, Rest),
    (   Rest == 0
    ->  Items = []
    ;   Items = [Ball|More],
        items(Rest, More)
    ).

resumed(Goal) :-
    reset(Goal, _, Rest),
    (   Rest == 0
    ->  true
    ;   resumed(Rest)
    ).

% Compiled code would build these outputs last, and bind them without a look.
pair(f(X, Y)) :- X = 1, shift(a), Y = 2.
late(Y) :- shift(a), Y = 2.
seen_early(Pair) :- reset(pair(Pair), _, _).
bound_meanwhile(Y) :- member(Y, [1, 2]), reset(late(Z), _, Rest), Z = Y, call(Rest).

next(Log) :- shift(a), flag(next, N, N + 1), arg(1, Log, Old), setarg(1, Log, [N|Old]).
twice(Log) :- Log = log([]), reset(next(Log), _, Rest), call(Rest), call(Rest).

own_cut(X, Y) :- member(X, [1, 2]), shift(a), member(Y, [a, b]), !.
callers_cut(X) :- several(X), !.
several(X) :- shift(a), member(X, [1, 2]).

hard(Least, X) :- ( shift(a), member(X, [1, 2]), X >= Least -> true ; X = else ).
soft(Least, X) :- ( shift(a), member(X, [1, 2]), X >= Least *-> true ; X = else ).
two_shifts(X) :- ( shift(a), member(X, [1, 2]), shift(b) -> true ; X = else ).

caught(X) :- catch(( shift(a), throw(ball(1)) ), ball(X), true).

:- det(declared/0).
declared :- shift(a), atom(a).

:- module_transparent in_context/1.
in_context(Module) :- shift(a), context_module(Module).

cleaned :- resumed(setup_call_cleanup(true, ( shift(a), writeln(resumed) ), writeln(cleaned))).

double(X, Y) :- ( shift_for_copy(X), X > 0 -> Y is 2 * X ; Y = else ).
copied(Ys) :-
    once(reset(double(X, Y), _, Rest)),
    findall(Y1, ( member(N, [1, 0, 3]), copy_term(X-Y-Rest, N-Y1-Copy), call(Copy) ), Ys).
stored(Y) :-
    \+ \+ ( reset(double(X, Z), _, Rest), assertz(kept(k(X, Z, Rest))) ),
    retract(kept(k(21, Y, Goal))),
    call(Goal).

after_erasure(X) :-
    \+ \+ ( assertz(( erased(Y) :- shift_for_copy(a), atom_concat(still, ' here', Y) )),
            reset(erased(Z), _, Rest),
            assertz(kept(Z-Rest))
          ),
    retractall(erased(_)),
    forall(between(1, 1100, N), ( assertz(( erased(N) :- atom(N) )), retractall(erased(_)) )),
    garbage_collect_atoms,
    retract(kept(X-Goal)),
    call(Goal).

% A state handler, with the shifts in a condition. It must leave nothing to go back to.
count(Limit) :- ( shift(get(N)), N < Limit -> M is N + 1, shift(put(M)), count(Limit) ; true ).
counted(Limit, Last) :- with_state(count(Limit), 0, Last).
with_state(Goal, State, Last) :-
    reset(Goal, Request, Rest),
    (   Rest == 0
    ->  Last = State
    ;   Request = get(Value)
    ->  Value = State,
        with_state(Rest, State, Last)
    ;   Request = put(New),
        with_state(Rest, New, Last)
    ).
