% Rational numbers flow through code that was compiled for integers and floats, and flags change while that code runs.

main :-
    forall(member(X, [3, 5r2, 2.5]), ( sum_down(X, S), kind(X, K), findall(B, band(X, B), Bs), show([S, K, Bs]) )),
    harmonic(20, 0, Sum), show(Sum),
    halve(3, 1.0, Eighth), halve(3, 1r3, Part), show([Eighth, Part]),
    findall(Y, quotients(Y), Quotients), show(Quotients),
    catch(grow(400, 1.0, _), error(Overflow, _), show(Overflow)),
    with(float_overflow, infinity, error, grow(400, 1.0, _)),
    with(float_underflow, error, ignore, underflows(_)),
    thirds(1.0, Thirds), show(Thirds),
    steps(4, 1.0, Steps), show(Steps),
    findall(Side, side(1.0, Side), Sides), show(Sides),
    set_prolog_flag(float_rounding, to_nearest),
    Up is roundtoward(Eighth / 3, to_positive), Near is Eighth / 3, show([Up, Near]).

show(Term) :- print(Term), nl.

with(Flag, Value, Usual, Goal) :-
    set_prolog_flag(Flag, Value), call(Goal), set_prolog_flag(Flag, Usual), show(Goal).

sum_down(N, 0) :- N =< 0.
sum_down(N, S) :- N > 0, M is N - 1, sum_down(M, T), S is T + N.

harmonic(0, Sum, Sum) :- !.
harmonic(N, Before, Sum) :- After is Before + 1 rdiv N, M is N - 1, harmonic(M, After, Sum).

underflows(Error) :- catch(halve(1030, 1.0, _), error(Error, _), true).

halve(0, X, X) :- !.
halve(N, X, Z) :- Y is X / 2, M is N - 1, halve(M, Y, Z).

grow(0, X, X) :- !.
grow(N, X, Z) :- Y is X * 10.0, M is N - 1, grow(M, Y, Z).

% A number may be neither an integer nor a float, and may lie between two integers.
kind(X, integer) :- integer(X).
kind(X, float) :- float(X).
kind(X, fraction) :- number(X), \+ integer(X), \+ float(X).

band(X, above) :- X > 2.
band(X, below) :- X < 3.
band(5r2, exactly).

quotients(Y) :- member(Exact, [true, false]), set_prolog_flag(prefer_rationals, Exact), halve(2, 2, Y).

% The rest of a running clause sees the new flag, in its constants too.
thirds(X, [A, B, Pi, C]) :-
    A is X / 3,
    set_prolog_flag(float_rounding, to_positive),
    B is X / 3,
    Pi is pi * X,
    set_prolog_flag(float_rounding, to_nearest),
    C is X / 3.

steps(0, _, []) :- !.
steps(N, X, [Y|Ys]) :-
    (   N mod 2 =:= 0
    ->  set_prolog_flag(float_rounding, to_positive)
    ;   set_prolog_flag(float_rounding, to_nearest)
    ),
    Y is X / 3,
    M is N - 1,
    steps(M, X, Ys).

% Contrary comparisons both hold if the flag changes between them.
side(X, low) :- X / 3 =< 0.3333333333333333, set_prolog_flag(float_rounding, to_positive).
side(X, high) :- X / 3 > 0.3333333333333333.
