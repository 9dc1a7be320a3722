% The program that the toplevel and the tracer are tried on.

colour(red).
colour(green).
colour(blue).

warm(red).

cool(X) :- colour(X), \+ warm(X).

first_cool(X) :- cool(X), !.

sign(N, Sign) :- ( N < 0 -> Sign = minus ; Sign = plus ).

safe_length(Text, N) :- catch(measure(Text, N), error(_, _), N = none).

measure(Text, N) :- atom_length(Text, N).

count(N, N) :- !.
count(I, N) :- J is I + 1, count(J, N).

from_here(Y) :- warm(_), trace, Y is 1 + 2, warm(_), notrace, warm(_).

:- table reach/2.
reach(X, Y) :- reach(X, Z), link(Z, Y).
reach(X, Y) :- link(X, Y).

link(a, b).
link(b, a).

portray(secret(_)) :- warm(_), write('<hidden>').

:- table win/1.
win(X) :- move(X, Y), tnot(win(Y)).

move(a, b).
move(b, a).
move(c, d).
