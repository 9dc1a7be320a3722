% Exceptions, cuts and abolition while tables are incomplete or being read.
:- include('../support.pl').

:- table risky/1, outer/1, inner/1, guarded/1, pruned/1, soft/1, cleaned/1, circular/1, digit/1, during/1.
:- table open_answer/1, anything/1, win/1.
:- table derived/1 as incremental.
:- dynamic base/1 as incremental.
:- table stored/1 as dynamic.
:- dynamic armed/0.

risky(0).
risky(N) :- risky(M), M < 3, ( M == 2, retract(armed) -> throw(boom) ; true ), N is M + 1.

outer(0).
outer(N) :- catch(inner(N), oops, N = caught).
inner(N) :- outer(N).
inner(_) :- throw(oops).

guarded(0).
guarded(N) :- catch(( guarded(M), M == 0, throw(late) ), late, N = caught).

pruned(0).
pruned(N) :- pruned(M), M < 3, first_step(M, N).
first_step(M, N) :- member(Step, [1, 10]), !, N is M + Step.

soft(0).
soft(N) :- ( soft(M), M < 2, member(K, [1, 2]) *-> N is M + K ; fail ).

cleaned(0).
cleaned(1) :- call_cleanup(cleaned(_), writeln(cleanup)).

circular(N) :- findall(M, circular(M), Ms), length(Ms, N).

:- table tally/1.
tally(0).
tally(N) :- aggregate_all(count, tally(_), N).

digit(D) :- writeln(computing), between(1, 3, D).

during(1) :- abolish_all_tables.
during(2) :- during(M), M == 1.

open_answer(X) :- dif(X, a).
anything(_).

move(1, 2). move(2, 3). move(3, 4).
win(X) :- move(X, Y), tnot(win(Y)).

derived(Y) :- base(X), Y is X * 2.

all(Goal) :-
    catch(( setof(Goal, Goal, Answers) -> true ; Answers = [] ), Ball, Answers = raised(Ball)),
    print(Answers), nl.

raises(Goal) :-
    catch(Goal, error(Error, _), true),
    functor(Error, Kind, _),
    arg(1, Error, Detail),
    print(Kind-Detail), nl.

main :-
    assertz(armed), all(risky(_)), all(risky(_)),
    all(outer(_)), all(inner(_)),
    all(guarded(_)), all(pruned(_)), all(soft(_)), all(cleaned(_)),
    raises(circular(_)), raises(circular(_)), raises(tally(_)),
    once(digit(_)), all(digit(_)),
    findall(D, ( digit(D), abolish_all_tables, garbage_collect ), Ds), msort(Ds, Sorted), print(Sorted), nl,
    all(digit(_)), abolish_table_subgoals(digit(_)), all(digit(_)),
    ( current_table(digit(_), _), \+ current_table(digit(1), _) -> writeln(listed) ; true ),
    all(during(_)),
    raises(open_answer(_)),
    Cyclic = f(Cyclic), raises(anything(Cyclic)),
    all(win(_)),
    assertz(base(1)), all(derived(_)), assertz(base(2)), all(derived(_)), retract(base(1)), all(derived(_)),
    assertz(stored(1)), assertz((stored(X) :- stored(X))), all(stored(_)),
    retract(stored(1)), abolish_all_tables, all(stored(_)),
    untable(digit/1), all(digit(_)), all(digit(_)).
