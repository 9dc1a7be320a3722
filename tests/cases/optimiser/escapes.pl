% Each predicate here is compiled for ground arguments, and then given what it does not expect: through a dynamic
% predicate, whose facts the compiler takes to be ground.

:- include('../support').
:- dynamic given/1.

% Calls Test with each value, as if that were ground.
with(Values, Test) :-
    forall(member(Value, Values), ( retractall(given(_)), assertz(given(Value)), show(Test) )).

app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).

% A loop with two holes, which change places.
deal([], [], []).
deal([X|Xs], [X|As], Bs) :- deal(Xs, Bs, As).

colour(red, 1).
colour(green, 2).
colour(blue, 3).
colour(mix(_, _), 4).

sign(X, S) :- X < 0, S = negative.
sign(X, S) :- X >= 0, S = other.

% The head binds before the guard is tested.
larger(X, Y, X) :- X >= Y.
larger(X, Y, Y) :- X < Y.

% The condition binds, calls something that escapes, and then may fail.
tagged(X, Tag, R) :- ( Tag = seen(N), colour(X, N), N > 2 -> R = high(N) ; R = low(Tag) ).

first_big([X|_], X) :- colour(X, N), N > 1, !.
first_big([_|Xs], X) :- first_big(Xs, X).

absent(X) :- \+ colour(X, _).

sum([], 0).
sum([X|Xs], S) :- sum(Xs, T), S is T+X.

appended(Zs) :- given(Xs), app(Xs, [end], Zs), length(Zs, N), ( N > 3 -> ! ; true ).
dealt(As-Bs) :- given(Xs), deal(Xs, As, Bs), length(Xs, N), ( N > 3 -> ! ; true ).
coloured(X-N) :- given(X), colour(X, N).
signed(S) :- given(X), sign(X, S).
aliased(X-Y) :- given(X-Y), larger(X, Y, X).
tag(R) :- given(X-Tag), tagged(X, Tag, R).
big(X) :- given(Xs), first_big(Xs, X).
missing :- given(X), absent(X).
summed(S) :- given(Xs), sum(Xs, S).

waking(R) :- freeze(Tag, ( Tag = seen(N), ( var(N) -> write(woken_early) ; write(woken_late) ), nl )), tagged(blue, Tag, R).
refused(R) :- freeze(Tag, fail), tagged(blue, Tag, Result), functor(Result, R, _).

% A cut that ends a goal with a cleanup handler runs it at once.
cleaned :- setup_call_cleanup(true, member(_, [1, 2]), write(cleanup)), !, write(' then on'), nl.

main :-
    with([[a, b], [a, b|_], _], appended(_)),
    with([[a, b, c], [a, b, c|_]], dealt(_)),
    with([blue, _, mix(_, _), none], coloured(_)),
    with([-1, 2.5, 1-3, 100000000000000000000, _, a], signed(_)),
    with([3-2, 2-3, _-1], aliased(_)),
    with([blue-_, red-_, _-_, _-other], tag(_)),
    with([[red, green], [red, _], [red|_]], big(_)),
    with([red, pink, _], missing),
    with([[1, 2], [1, 2.5], [1152921504606846975, 1], [1, a]], summed(_)),
    show(refused(_)),
    waking(R), print(R), nl,
    cleaned.
