% A clause that is bound to fail is still tried, if it wakes a goal on the way.

:- include('../support').

alias(X, Y, N) :- X = Y, N = 2.
alias(_, _, g(_)).

sign(N, _, negative) :- N < 0.
sign(N, mark, natural) :- N >= 0.

% A head that does not match wakes nothing.
part(N, mark, 0) :- N > 1.
part(N, _, _) :- N =:= 1.

noisy(X) :- freeze(X, writeln(woken)).

% arg/3 binds the position and the argument before it wakes a goal.
place(Position, Item) :- arg(Position, f(a, b), Item).

main :-
    freeze(Position, ( Item == b -> writeln(both_bound) ; var(Item) -> writeln(too_early) ; true )),
    forall(place(Position, Item), writeln(Position-Item)),
    show(( noisy(X), alias(b, X, g(1)) )),
    noisy(Y),
    forall(sign(-1, Y, Sign), writeln(Sign)),
    noisy(Z),
    forall(( member(Status, [f(_), _]), member(N, [-1, 1]) ),
           ( part(N, Z, Status) -> writeln(N) ; writeln(no) )).
