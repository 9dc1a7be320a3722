fact(1, 1).
fact(N, F) :- N > 1, M is N-1, fact(M, G), F is N*G.

down(N, N).
down(N, X) :- N > 1, M is N-1, down(M, X).

main :-
    fact(5, F),
    print(F),
    forall(down(3, X), print(X)).
