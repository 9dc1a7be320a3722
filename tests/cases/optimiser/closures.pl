% Calls whose goals the compiler can see.

:- include('../support').

add(N, X, Y) :- Y is X+N.

twice(G, X, Z) :- call(G, X, Y), call(G, Y, Z).

% Each level wraps the closure again, so copying must stop somewhere.
nest(0, G, X, Y) :- !, call(G, X, Y).
nest(N, G, X, Y) :- M is N-1, nest(M, twice(G), X, Y).

either(G, G) :- call(G).

each(G) :- member(X, [1, 2]), call(G), write(X).

ab --> [].
ab --> [a], ab, [b].

try(1, Ys) :- N = 10, maplist(add(N), [1, 2], Ys).
try(2, Y) :- nest(12, add(1), 0, Y).
try(3, X-Y) :- either(member(X, [1, 2]), member(Y, [_, 2])).
try(4, cut) :- each(!), nl.
try(5, Ys) :- maplist([X, Y]>>(Y = X-_), [a, b], Ys).
% yall copies a variable that is not declared free, so binding the copy leaves it as it was.
try(6, Shared) :- maplist([X]>>(X = Shared), [a, b]).
try(7, Shared) :- maplist({Shared}/[X]>>(X = Shared), [a, a]).
try(8, Ys) :- Term = f(_), maplist([X, Y]>>(Term = f(X), Y = Term), [a, b], Ys).
try(9, Sum) :- foldl([X]>>plus(X), [1, 2, 3], 0, Sum).
try(10, Ys) :- maplist([X, Y]>>(member(Y, [X, other]), !), [a, b], Ys).
try(11, Rest) :- phrase((ab, [c]), [a, b, c, d], Rest).
try(12, none) :- List = not_a_list, phrase(ab, List).
try(13, X-E) :- catch((member(X, [1, 2]), X > 1, !, throw(ball(X))), ball(E), true).
try(14, K-Vs) :- setof(V, W^(member(K-V-W, [b-2-x, a-1-y, a-3-z]), V > 0), Vs).
try(15, N) :- State = count(0), ( member(_, [a, b, c]), arg(1, State, M), Next is M+1, nb_setarg(1, State, Next), fail ; arg(1, State, N) ).
try(16, X) :- ( member(X, [1, 2, 3]), ( X > 1 -> ! ; true ) *-> true ; X = none ).
try(17, N) :- member(N, [a, b]), L = [1], ( L = [X|_], member(X, [1, 2]) *-> true ; L = [] ).

main :- forall(between(1, 17, N), show(try(N, _))).
