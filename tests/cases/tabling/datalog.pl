% Tabled rules over more than a thousand facts, which are evaluated bottom-up.
:- dynamic edge/2.
:- table left/2, right/2, double/2, stuck/1, hops/2.

left(X, Y) :- edge(X, Y).
left(X, Z) :- left(X, Y), edge(Y, Z).

right(X, Y) :- edge(X, Y).
right(X, Z) :- edge(X, Y), right(Y, Z).

double(X, Y) :- edge(X, Y).
double(X, Z) :- double(X, Y), double(Y, Z).

stuck(X) :- edge(_, X), \+ moves(X).
moves(X) :- edge(X, Y), X \== Y.

hops(1, 0).
hops(Y, N) :- hops(X, M), M < 3, edge(X, Y), N is M + 1.

show(Goal) :- findall(Goal, Goal, Found), msort(Found, Sorted), print(Sorted), nl.
count(Goal) :- aggregate_all(count, Goal, Count), print(Count), nl.

main :-
    forall(between(1, 1000, X), ( Y is X // 4 * 4 + (X + 1) mod 4, assertz(edge(X, Y)) )),
    assertz(edge(3, end("text", 1.5))),
    forall(member(Goal, [left(_, _), right(_, _), double(_, _)]), count(Goal)),
    forall(member(Goal, [left(2, _), right(_, 3), double(9, _), stuck(_), hops(_, _)]), show(Goal)).
