% A change evaluates again only the tables that it concerns, and only when they are called.

:- dynamic((a/1, b/1, edge/2, switch/1, number_fact/1, cost/2, rule/1) as incremental).
:- dynamic(coarse/1 as (incremental, abstract(0))).
:- table (of_a/1, of_b/1, at/1, small/1, above_small/1, path/2, even/1, odd/1, guarded/1, risky/1) as incremental.
:- table (of_coarse/1, of_rule/1, over_opaque/1, seen_by_clause/1, catcher/1, thrower/1, chain/1) as incremental.
:- table cheapest(_, min) as incremental.
:- table hidden/1 as opaque.
:- table stored/1 as (incremental, (dynamic)).

note(What) :- format("  evaluating ~w~n", [What]).

of_a(X) :- note(of_a), a(X).
of_b(X) :- note(of_b), b(X).
at(X) :- note(at(X)), a(X).
small(X) :- note(small), number_fact(X), X < 10.
above_small(Y) :- note(above_small), small(X), Y is X + 1.
path(X, Y) :- edge(X, Y).
path(X, Y) :- edge(X, Z), path(Z, Y).
even(0).
even(N) :- odd(M), number_fact(Top), M < Top, N is M + 1.
odd(N) :- even(M), M < 4, N is M + 1.
guarded(X) :- ( switch(on) -> risky(X) ; X = off ).
risky(X) :- b(Y), X is 10 // Y.
of_coarse(X) :- note(of_coarse(X)), coarse(X).
of_rule(X) :- rule(X).
hidden(X) :- a(X).
over_opaque(X) :- hidden(X).
seen_by_clause(X) :- clause(b(X), true).
thrower(X) :- b(X), X == 0, throw(zero).
catcher(X) :- catch(( thrower(_) ; X = fine ), zero, X = caught).
cheapest(Item, Cost) :- cost(Item, Cost).
chain(0) :- switch(chain).
chain(N) :- N > 0, M is N - 1, chain(M).

all(Goal) :- findall(Goal, Goal, Answers), msort(Answers, Sorted), print(Sorted), nl.

main :-
    writeln('other predicates'),
    assertz(a(1)), all(of_a(_)), all(of_b(_)), assertz(b(1)), all(of_a(_)), all(of_b(_)),
    writeln('other arguments'),
    all(at(1)), all(at(2)), assertz(a(2)), all(at(1)), all(at(2)),
    writeln('the same answers'),
    assertz(number_fact(1)), all(above_small(_)), assertz(number_fact(50)), all(above_small(_)),
    assertz(number_fact(2)), all(above_small(_)),
    writeln(cycles),
    maplist(assertz, [edge(1, 2), edge(2, 1)]), all(path(1, _)), assertz(edge(2, 3)), all(path(2, _)), all(path(1, _)),
    retract(edge(2, 1)), all(path(1, _)), all(path(2, _)),
    all(even(_)), retract(number_fact(50)), all(odd(_)), all(even(_)),
    writeln('an input that is no longer reached'),
    assertz(switch(on)), all(guarded(_)), assertz(b(0)), retract(switch(on)), all(guarded(_)),
    writeln(exceptions),
    all(catcher(_)), retract(b(0)), all(catcher(_)),
    writeln(abstract),
    all(of_coarse(1)), assertz(coarse(2)), all(of_coarse(1)),
    writeln('rules and clause/2'),
    all(of_rule(_)), assertz((rule(X) :- a(X))), all(of_rule(_)), retract(a(2)), all(of_rule(_)),
    all(seen_by_clause(_)), assertz(b(7)), all(seen_by_clause(_)),
    writeln(opaque),
    all(over_opaque(_)), assertz(a(3)), all(over_opaque(_)),
    writeln(modes),
    assertz(cost(x, 5)), all(cheapest(_, _)), assertz(cost(x, 3)), all(cheapest(_, _)), retract(cost(x, 3)), all(cheapest(_, _)),
    writeln('a dynamic table'),
    all(stored(_)), assertz(stored(1)), all(stored(_)),
    writeln(transactions),
    all(of_a(_)), snapshot(assertz(a(4))), all(of_a(_)), snapshot(( assertz(a(5)), all(of_a(_)) )), all(of_a(_)),
    writeln('answers that are being returned'),
    forall(of_a(A), ( B is A + 10, assertz(a(B)), all(of_a(_)) )),
    writeln(abolition),
    all(above_small(_)), abolish_table_subgoals(small(_)), assertz(number_fact(3)), all(above_small(_)),
    writeln('a long chain'),
    all(chain(5000)), assertz(switch(chain)), all(chain(5000)).
