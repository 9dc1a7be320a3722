edge(a, b).

:- table path/2.
path(X, Y) :- edge(X, Y).
path(X, Y) :- path(X, Z), edge(Z, Y).

right(X, Y) :- edge(X, Y).
right(X, Y) :- edge(X, Z), right(Z, Y).

size([], 0).
size([_|T], N) :- size(T, M), N is M + 1.

nat(0).
nat(N) :- nat(M), N is M + 1.

from(Low, Low).
from(Low, N) :- from(Low, M), succ(M, N).

again.
again :- again.

gcd(A, B, G) :- A =< B, !, G is gcd(A, B).
gcd(A, B, G) :- gcd(B, A, G).

inorder(nil) --> [].
inorder(t(L, X, R)) --> inorder(L), [X], inorder(R).
