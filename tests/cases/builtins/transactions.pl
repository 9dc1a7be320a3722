% Transactions and snapshots: what they keep, and what a rollback restores.

:- include('../support').

:- dynamic stock/1, price/2, rule_for/1.

stock(1).
stock(2).
stock(3).

stocks(Label) :-
    findall(X, stock(X), Xs),
    predicate_property(stock(_), number_of_clauses(Count)),
    format('~w: ~q, ~d~n', [Label, Xs, Count]).

main :-
    endings,
    nesting,
    running_calls,
    references,
    indexes,
    updates,
    others.

endings :-
    \+ transaction(( retract(stock(2)), asserta(stock(0)), assertz(stock(4)), fail )),
    stocks(failed),
    catch(transaction(( retractall(stock(_)), throw(out) )), out, stocks(raised)),
    snapshot(( retract(stock(X)), X > 1, findall(Y, stock(Y), Left) )),
    stocks(snapshot(X, Left)),
    transaction(( retract(stock(3)), assertz(stock(5)) )),
    stocks(committed),
    \+ transaction(assertz(stock(6)), \+ stock(6), stock_lock),
    transaction(retract(stock(5)), assertz(stock(3)), stock_lock),
    stocks(constrained),
    show(transaction(member(_, [a, b]), [bulk(true)])).

nesting :-
    snapshot(( assertz(stock(4)),
               transaction(( retract(stock(4)), retract(stock(1)), assertz(stock(5)) )),
               \+ transaction(( retract(stock(5)), retract(stock(2)), fail )),
               stocks(inner)
             )),
    stocks(outer).

% A call that began before the rollback goes on through the same clauses.
running_calls :-
    findall(X, ( stock(X), snapshot(( retractall(stock(_)), assertz(stock(9)) )) ), Xs),
    print(Xs),
    nl.

references :-
    assertz(( rule_for(X) :- X > 0 ), Reference),
    snapshot(( erase(Reference), \+ rule_for(1), garbage_collect, garbage_collect_clauses )),
    rule_for(1),
    transaction(erase(Reference)),
    clause_property(Reference, erased),
    snapshot(assertz(rule_for(a), Gone)),
    clause_property(Gone, erased).

% The index is built while clauses are hidden.
indexes :-
    forall(between(1, 40, N), ( Key is N mod 20, assertz(price(N, Key)) )),
    snapshot(( forall(between(1, 30, N), retract(price(N, _))),
               asserta(price(0, 5)),
               findall(N, price(N, 5), Inside)
             )),
    findall(N, price(N, 5), After),
    transaction(retract(price(5, _))),
    findall(N, price(N, 5), Last),
    print([Inside, After, Last]),
    nl.

updates :-
    snapshot(( assertz(stock(7)),
               retract(stock(1)),
               asserta(stock(8)),
               forall(between(10, 30, N), ( assertz(stock(N)), retract(stock(N)) )),
               transaction_updates(Updates),
               forall(member(Update, Updates), show_update(Update))
             )),
    show(current_transaction(_)),
    snapshot(( engine_create(x, \+ current_transaction(_), Engine), engine_next(Engine, x) )),
    snapshot(transaction(open_goals(Names))),
    print(Names),
    nl.

show_update(Update) :-
    Update =.. [Name, Reference],
    '$clause'(Head, true, Reference, _),
    format('~w ~q~n', [Name, Head]).

open_goals(Names) :-
    findall(Name, ( current_transaction(Goal), functor(Goal, Name, _) ), Names).

% Only the clauses of dynamic predicates are taken back.
others :-
    snapshot(( recordz(key, kept), flag(count, _, 1), gensym(g, _) )),
    show(( recorded(key, _), flag(count, N, N), gensym(g, _) )).
