fact(0, 1).
fact(N, F) :- F is N * G, M is N - 1, fact(M, G).

step :- Count is Count + 1.

wide(Width) :- Widht > 80, print(Width).

largest(Xs, Y) :- forall(member(X, Xs), X > 0), Y is X + 1.
