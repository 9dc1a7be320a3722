fact(N, F) :- !, M is N - 1, fact(M, G), F is N * G.
fact(0, 1).

kind([_|_], list) :- write(found), !.
kind([a, b], list).

sign(_, S) => S = other.
sign(0, S) => S = zero.
