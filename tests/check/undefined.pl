:- use_module(parts/shapes).

size(List, N) :- lenght(List, N).
again(List) :- lenght(List, _), lenght(List, 0), lenght(List, 1).

joined(A, B) :- append(A, B, _, _).
puzzle(X) :- label([X]).
worker :- thread_create(true, _, []).
hidden(S) :- side(S, _).
unheard_of :- frobnicate(1).

double(X, Y) :- Y is 2 * X.
doubles(Xs, Ys) :- maplist(duoble, Xs, Ys).
nested(Xs) :- findall(X, ( member(X, Xs), \+ forall(true, odd(X)) ), _).
lambda(Xs) :- maplist([X]>>even(X), Xs).

sentence --> noun_phrse, [runs].
noun_phrase --> [she].
