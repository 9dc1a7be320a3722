edge(a, b).

path(X, Y) :- edge(X, Y).
path(X, Y) :- path(X, Z), edge(Z, Y).

married(ann, bob).
married(X, Y) :- married(Y, X).

sum --> sum, "+", [_].
sum --> [_].

parent(X, Y) :- child(Y, X).
child(X, Y) :- parent(Y, X).
