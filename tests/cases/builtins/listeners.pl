% prolog_listen/2: a closure is told of each change to a predicate, and may refuse it.

:- dynamic item/1.

told(retractall, Context) :-
    !,
    functor(Context, Name, _),
    writeln(retractall-Name).
told(rollback(Action), _) :-
    !,
    writeln(rollback(Action)).
told(Action, Reference) :-
    clause(Head, true, Reference),
    writeln(Action-Head),
    Action-Head \== assertz-item(bad),
    Action-Head \== retract-item(fixed).

main :-
    prolog_listen(item/1, told),
    assertz(item(1)),
    asserta(item(2), Reference),
    \+ assertz(item(bad)),
    once(retract(item(1))),
    erase(Reference),
    snapshot(assertz(item(3))),
    assertz(item(4)),
    retractall(item(_)),
    assertz(item(fixed)),
    ignore(retract(item(fixed))),
    prolog_unlisten(item/1, told),
    assertz(item(unseen)),
    forall(item(X), writeln(X)).
