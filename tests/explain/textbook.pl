fact(1, 1).
fact(N, F) :- N > 1, M is N-1, fact(M, G), F is N*G.

down(N, N). down(N, X) :- N > 1, M is N-1, down(M, X).

app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).

elem(X, [X|_]).
elem(X, [_|Xs]) :- elem(X, Xs).

even(0).
even(N) :- N > 0, M is N-1, odd(M).
odd(N) :- N > 0, M is N-1, even(M).

digits([D|Ds]) --> [D], !, digits(Ds).
digits([]) --> [].
