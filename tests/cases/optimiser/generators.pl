% Generators that are fused with the goals after them.

:- include('../support').

digit(1). digit(2). digit(3).
pair(a, _). pair(X, X). pair(f(Y), Y).

pick(X, [X|Xs], Xs).
pick(X, [Y|Ys], [Y|Zs]) :- pick(X, Ys, Zs).

down(N, N).
down(N, X) :- N > 1, M is N-1, down(M, X).

same(X, X, _).
same(X, Y, [_|T]) :- same(X, Y, T).

leaves_choice(Goal, Leaves) :- call_cleanup(Goal, Done = true), ( var(Done) -> Leaves = true ; Leaves = false ).

counted(Y) :- between(1, 2, X), Y = X.

try(1, X-Y) :- digit(A), digit(B), A < B, X-Y = A-B.
try(2, R) :- pair(A, B), R = A-B.
try(3, R) :- pick(X, [1, 2, 3], Rest), X > 1, R = X-Rest.
try(4, R) :- down(3, X), X =\= 2, R = X.
try(5, R) :- same(f(A), f(1), [x]), R = A.
try(6, R) :- between(1, inf, X), X * X > 50, !, R = X.
try(7, R) :- High = infinite, between(1, High, X), X > 2, !, R = X.
try(8, R) :- between(3, 2, X), R = X.
try(9, R) :- between(1, 2.5, X), R = X.
try(10, R) :- between(1, _, X), R = X.
try(11, R) :- between(1152921504606846975, 1152921504606846976, X), R = X.
try(12, R) :- member(K-V, [a-1, b-2, _-3]), K == b, R = V.
try(13, L) :- member(X, L), X = a, length(L, N), N > 1, !.
try(14, R) :- findall(X-Y, ( member(X, [1, 2]), between(X, 2, Y) ), R).
try(15, R) :- ( member(X, [1, 2, 3]), X > 1 *-> R = X ; R = none ).
try(16, R) :- catch(( member(X, [1, a]), Y is X+1, Y > 5 ), error(R, _), true).
try(17, Y-Leaves) :- leaves_choice(counted(Y), Leaves).

main :- forall(between(1, 17, N), show(try(N, _))).
