% Goals that only Ctrl-C can end.

l :- l.

spin(N) :- M is (N + 1) mod 1000, spin(M).
