% Tables that keep one aggregated answer for each key.
:- include('../support.pl').

:- table cost(_, _, min), longest(_, max), total(_, sum), earliest(_, first), latest(_, last).
:- table route(_, _, lattice(shorter/3)), least(_, po('<'/2)), bounds(index, min, max), best(max).
:- table reached(_, lattice(ord_union/3)), first_term(_, min), last_term(_, max).

road(a, b, 4). road(a, c, 1). road(c, b, 1). road(b, d, 1). road(d, a, 3). road(c, d, 7).

cost(X, Y, C) :- road(X, Y, C).
cost(X, Y, C) :- cost(X, Z, A), cost(Z, Y, B), C is A + B.

route(X, Y, [X, Y]) :- road(X, Y, _).
route(X, Y, [X|Rest]) :- road(X, Z, _), route(Z, Y, Rest).
shorter(A, B, C) :- length(A, M), length(B, N), ( M-A @=< N-B -> C = A ; C = B ).

reached(X, [Y]) :- road(X, Y, _).
reached(X, Ys) :- road(X, Z, _), reached(Z, Ys).

longest(X, C) :- road(X, _, C).
total(X, C) :- road(X, _, C).
earliest(X, Y) :- road(X, Y, _).
latest(X, Y) :- road(X, Y, _).
least(X, C) :- road(X, _, C).
bounds(X, C, C) :- road(X, _, C).
best(C) :- road(_, _, C).

% Any terms are compared, in the standard order.
term(number, T) :- member(T, [2, 1, 1.0, 2.0, 1]).
term(mixed, T) :- member(T, [b, f(2), "c", f(1, 1), 3, f(1), a]).
first_term(Kind, T) :- term(Kind, T).
last_term(Kind, T) :- term(Kind, T).

main :-
    forall(member(Goal, [ cost(a, _, _), cost(_, a, _), route(a, _, _), reached(b, _), longest(_, _), total(_, _),
                          earliest(_, _), latest(_, _), least(_, _), bounds(_, _, _), best(_),
                          first_term(_, _), last_term(_, _) ]),
           ( setof(Goal, Goal, Answers), print(Answers), nl )),
    show(table(wrong(_, median))).
