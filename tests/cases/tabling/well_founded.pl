% tnot/1 through cycles: true, false and undefined.

:- table win/1, paradox/0, p/0, q/0, loop/0, unfounded/0, founded/0, some/1, none/0, later/0, earlier/0.
:- table distance(_, min).
:- table live/1 as incremental.
:- dynamic killed/1 as incremental.

move(a, b). move(b, a).
move(c, d). move(d, c). move(d, e).
move(f, a). move(g, a). move(g, e).
win(X) :- move(X, Y), tnot(win(Y)).

paradox :- tnot(paradox).
p :- tnot(q).
q :- tnot(p).

% Once the negation proves false, only a positive loop supports `unfounded`.
founded :- tnot(loop).
loop :- tnot(founded), fail.
loop :- unfounded.
unfounded :- tnot(founded), earlier.
unfounded :- loop.
earlier :- tnot(later).
later :- tnot(loop), fail.
later.

some(1) :- paradox.
some(2).
some(3) :- some(1), tnot(some(2)).
none :- tnot(some(_)).

distance(x, 5).
distance(y, 1) :- undefined.

live(X) :- member(X, [1, 2]), Y is 3 - X, \+ killed(X), tnot(live(Y)).

plain(1).

truth(Goal) :-
    findall(Goal-Truth, ( call_delays(Goal, Delays), ( Delays == true -> Truth = true ; Truth = undefined ) ), Found),
    msort(Found, Sorted),
    print(Sorted), nl.

program(Goal) :- call_residual_program(Goal, Program), msort(Program, Sorted), print(Sorted), nl.

main :-
    forall(member(X, [a, b, c, d, e, f, g]), truth(win(X))),
    maplist(truth, [paradox, p, q, founded, loop, unfounded, some(_), none, undefined, distance(_, _)]),
    maplist(truth, [tnot(paradox), tnot(win(e)), tnot(win(d)), not_exists(plain(2)), not_exists(plain(_))]),
    truth(tnot(distance(x, 6))),
    maplist(program, [p, win(f), win(d), some(1)]),
    call_delays(p, Condition), delays_residual_program(Condition, Program), print(Program), nl,
    answer_residual(win(f), Residual), print(Residual), nl,
    truth(live(1)), assertz(killed(2)), truth(live(1)), retract(killed(2)), truth(live(2)),
    abolish_table_subgoals(win(a)), ( current_table(win(f), _) -> writeln(kept) ; writeln(abolished) ),
    catch(tnot(plain(2)), error(Error, _), ( print(Error), nl )).
