specific_first(0, zero) :- !.
specific_first(_, other).

guarded(X) :- X > 0, !.
guarded(_).

no_cut(_).
no_cut(a).

same(X, X) :- !.
same(_, _).

output(_, yes) :- !.
output(_, no).

number(1, a) :- !.
number(1.0, a).

:- dynamic overridden/1.
overridden(_) :- !.
overridden(default).

sign(N, S), N > 0 => S = positive.
sign(_, S) => S = other.
