:- dynamic seen/1.
:- table path/2.

term_expansion(squares, Facts) :- findall(square(N, S), ( between(1, 200, N), S is N*N ), Facts).
squares.

path(a, b).
path(X, Y) :- path(Y, X).

sign(X, S) :- ( X >= 0, S = plus ; X =< 0, S = minus ).
pick(Xs, X) :- member(X, Xs).
is_new(X) :- \+ ( seen(Y), Y == X ).
root(S, N) :- square(N, S).
run(Goal) :- Goal.
safely(Xs) :- catch(( pick(Xs, X), print(X) ), _, true).
signs(Xs, Ss) :- maplist([X, S]>>sign(X, S), Xs, Ss).
parse(Xs) :- phrase(( [a] ; [a, _] ), Xs, _).

each([], _).
each([X|Xs], Goal) :- call(Goal, X), each(Xs, Goal).
show(Xs) :- each(Xs, print).
first_or_none(Xs, X) :- ( member(X, Xs) *-> true ; X = none ).
