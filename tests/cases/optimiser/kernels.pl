% Arithmetic that is compiled to machine numbers, at the edges where it must give up.

:- include('../support').
:- use_module(library(clpfd)).

fact(1, 1).
fact(N, F) :- N > 1, M is N-1, fact(M, G), F is N*G.

total(0, 0) :- !.
total(N, S) :- M is N-1, total(M, T), S is T+N.

% Adding these in the other order gives another float.
tenths(0, 0.1) :- !.
tenths(N, S) :- M is N-1, tenths(M, T), S is T + (-1)**N * 1.0e15.

fib(N, F) :- ( N < 2 -> F = N ; A is N-1, B is N-2, fib(A, FA), fib(B, FB), F is FA+FB ).

halve(N, Steps, Steps) :- N =< 1.
halve(N, Steps, All) :- N > 1, M is N/2, Next is Steps+1, halve(M, Next, All).

divide(0, X, X).
divide(N, X, Y) :- N > 0, M is N-1, Z is X // M, divide(M, Z, Y).

square(0, X, X).
square(N, X, Y) :- N > 0, M is N-1, Z is X*X, square(M, Z, Y).

fd_fact(0, 1).
fd_fact(N, F) :- N #> 0, M #= N-1, F #= N*G, fd_fact(M, G).

fd_quotient(X, Y, Q) :- Q #= X // Y.

% An overflow is an error, even where a later step would hide it.
float_step(1, X, Y) :- Y is X * X * 0.0 + 1.0.
float_step(2, X, Y) :- Y is 1.0 / (X * X).
float_step(3, X, Y) :- Y is X / 0.0 - X.

% The first clause is known to fail before it has an output.
odd_one(N, _) :- atom(_), N > 0.
odd_one(N, M) :- M is N + 1.

never(N, A, B) :- ( atom(N), A = 1, B = 2 ; atom(N), A = 2, B = 1 ), N > 0, !.
never(_, 3, 4).

try(1, F) :- member(N, [1, 19, 20, 21, 30]), fact(N, F).
try(2, F) :- fact(0, F).
try(3, F) :- fact(2.5, F).
try(4, N-F) :- fact(N, F).
try(5, S) :- total(1000000, S).
try(6, S) :- tenths(4, S).
try(7, F) :- fib(15, F).
try(8, Steps) :- member(N, [64, 100]), halve(N, 0, Steps).
try(9, Y) :- divide(3, 100, Y).
try(10, Y) :- square(7, 3, Y).
try(11, Y) :- square(20, 1.5, Y).
try(12, F) :- fd_fact(25, F).
try(13, N) :- once(fd_fact(N, 720)).
try(14, Q) :- member(Y, [2, 0, -2]), fd_quotient(7, Y, Q).
try(15, Q) :- fd_quotient(7, 2.0, Q).
try(16, Y) :- member(X, [2147483647, -2147483647, 1152921504606846975]), Y is (X * 1103515245 + 12345) mod 2147483648.
try(17, Y) :- member(X, [3, 1152921504606846975]), Y is (X * 4) >> 1.
try(18, M) :- odd_one(1, M).
try(19, Y) :- float_step(1, 1.0e200, Y).
try(20, Y) :- float_step(2, 1.0e200, Y).
try(21, Y) :- float_step(3, 2.0, Y).
try(22, A-B) :- never(1, A, B).

main :- forall(between(1, 22, N), show(try(N, _))).
