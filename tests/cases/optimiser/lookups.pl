% The first solution of a search of the database, where it is simple and where it is not.

:- include('../support').
:- dynamic item/1, pair/2.

first(X) :- item(X), !.
absent(X) :- \+ item(X).
take(Pattern) :- retract(Pattern), !.
twin(X) :- ( pair(X, X) -> true ; X = none ).
initial(Atom, Before, Letter) :- sub_atom(Atom, Before, 1, _, Letter).

main :-
    show(first(_)),
    forall(member(Item, [1, 2, f("text", [a]), g(V, V)]), assertz(item(Item))),
    show(first(_)),
    show(first(f(_, _))),
    show(first(g(a, _))),
    show(absent(2)),
    show(absent(3)),
    % A woken goal refuses the first match.
    show(( freeze(X, X > 1), first(X) )),
    show(( freeze(Y, Y > 1), take(item(Y)) )),
    show(absent(2)),
    % A rule, which the compiler has not seen coming.
    Rule =.. [:-, item(N), member(N, [7, 8])],
    asserta(Rule),
    show(first(_)),
    show(first(1)),
    show(take(( item(_) :- member(_, _) ))),
    show(first(_)),
    show(take(_)),
    % A match that fails half way leaves nothing bound.
    assertz(pair(a, b)),
    show(twin(_)),
    assertz(pair(c, c)),
    show(twin(_)),
    show(initial(abc, 1, _)),
    forall(( member(Before, [2, _]), initial(abc, Before, Letter) ), writeln(Letter)).
