% Engines: answers, messages, errors, what they share and what they keep to themselves.

:- include('../support').
:- dynamic fact/1.
:- table path/2.

main :-
    forall(test(Goal), show(Goal)).

test(answers(X, member(X, [a, f(_), "s"]), _)).
test(answers(X, ( engine_yield(first), findall(Y, ( member(Y, [1, 2]), engine_yield(Y) ), X) ), _)).
test(answers(X, ( X = 1 ; throw(error(oops, _)) ), _)).
test(reified(_)).
test(sums([1, 2, 3], _)).
test(answers(X, engine_fetch(X), _, named)).
test(answers(X, engine_self(X), _, named)).
test(engine_self(_)).
test(engine_next(nobody, _)).
test(engine_next(1, _)).
test(posted_twice).
test(destroyed).
test(own_globals(_)).
test(own_view(_)).
test(answers(Y, ( setof(X, path(a, X), Xs), member(Y, Xs) ), _)).
test(interleaved(200, _)).
test(chain(100, _)).
test(atoms_survive(_)).
test(abandoned).

answers(Template, Goal, Answers) :-
    answers(Template, Goal, Answers, _).
answers(Template, Goal, Answers, Engine) :-
    setup_call_cleanup(engine_create(Template, Goal, Engine), rest(Engine, Answers), engine_destroy(Engine)).

rest(Engine, Answers) :-
    (   engine_next(Engine, Answer)
    ->  Answers = [Answer|More],
        rest(Engine, More)
    ;   Answers = []
    ).

reified([A, B, C]) :-
    engine_create(X, member(X, [1]), E),
    engine_next_reified(E, A),
    engine_next_reified(E, B),
    engine_create(_, throw(ball), F),
    engine_next_reified(F, C).

sum(Sum) :- engine_fetch(N), New is Sum + N, engine_yield(New), sum(New).
sums(Numbers, Sums) :- engine_create(_, sum(0), E), maplist(engine_post(E), Numbers, Sums).

posted_twice :- engine_create(_, true, full), engine_post(full, a), engine_post(full, b).

destroyed :-
    engine_create(X, setup_call_catcher_cleanup(true, member(X, [1, 2]), How, writeln(cleanup(How))), E),
    engine_next(E, _),
    writeln(destroying),
    engine_destroy(E),
    \+ is_engine(E).

own_globals(Inner-Outer) :-
    nb_setval(key, outer),
    answers(V, ( \+ nb_current(key, _), nb_setval(key, inner), nb_getval(key, V) ), Inner),
    nb_getval(key, Outer).

% Each keeps the view of the clauses that its call began with, whoever erases them.
own_view(Engine-Main) :-
    forall(between(1, 40, N), assertz(fact(N))),
    engine_create(X, fact(X), E),
    engine_next(E, _),
    findall(X, ( fact(X), answers(_, retractall(fact(_)), _), garbage_collect_atoms ), Seen),
    length(Seen, Main),
    rest(E, Others),
    length(Others, Engine).

path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
edge(a, b).
edge(b, a).

% More engines than there is address space for at once.
interleaved(Count, Total) :-
    findall(E, ( between(1, Count, N), engine_create(_, sum(N), E) ), Engines),
    foldl(add_one, Engines, 0, First),
    foldl(add_one, Engines, First, Total).
add_one(Engine, Before, After) :- engine_post(Engine, 1, Sum), After is Before + Sum.

chain(0, 0) :- !.
chain(N, Depth) :- M is N - 1, answers(D, chain(M, D), [Inner]), Depth is Inner + 1.

atoms_survive(Atom) :-
    engine_create(X, ( atom_concat(made, ' inside', X), engine_yield(ready) ), E),
    engine_next(E, ready),
    garbage_collect_atoms,
    forall(between(1, 50, N), atom_concat(other, N, _)),
    engine_next(E, Atom).

abandoned :-
    forall(between(1, 100, _), ( engine_create(X, member(X, [1, 2]), E), engine_next(E, _) )),
    garbage_collect,
    garbage_collect_atoms,
    aggregate_all(count, current_engine(_), Left),
    Left < 20.
