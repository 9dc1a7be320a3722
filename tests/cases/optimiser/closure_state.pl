% Closures that keep state in their own terms.

:- include('../support').

next(Count, _, N) :- arg(1, Count, M), N is M+1, nb_setarg(1, Count, N).

step(Count, _, N) :- arg(1, Count, M), N is M+1, setarg(1, Count, N).

twice(G, X, Z) :- call(G, X, Y), call(G, Y, Z).

try(1, Ns) :- maplist(next(count(0)), [a, b, c], Ns).
try(2, Ns) :- maplist(step(count(0)), [a, b, c], Ns).
try(3, N) :- twice(twice(next(count(0))), a, N).
try(4, Ns) :- maplist(maplist(user:step(count(0))), [[a, b], [c]], Ns).
try(5, N) :- catch(( member(X, [a, b]), next(count(0), X, N) ), _, true).
try(6, N) :- aggregate_all(count, ( member(X, [a, b, c]), next(count(0), X, K), K > 1 ), N).
try(7, K-Ns) :- bagof(N, X^( member(K-X, [a-1, b-2, a-3]), next(count(0), f(X), N) ), Ns).
% yall's copy shares a ground term, and no other.
try(8, Ns) :- maplist([X, N]>>next(count(0), X, N), [a, b], Ns).
try(9, Ns) :- maplist([X, N]>>next(count(0, X), X, N), [a, b], Ns).
try(10, State) :- State = last(none), maplist({State}/[X]>>setarg(1, State, X), [a, b]).
try(11, State) :- State = last(none, _), maplist({State}/[X]>>setarg(1, State, X), [a, b]).
try(12, Shared) :- maplist({Shared}/[X]>>(f(X) = f(Shared)), [a, a]).

main :- forall(between(1, 12, N), show(try(N, _))).
