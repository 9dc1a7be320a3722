% The flag occurs_check takes effect at once, also in the clauses that are running.

same(X, X).
wrapped(X, f(X)).
cell(X, [X|_]).

:- dynamic stored/2.
stored(X, g(X)).

outcome(Name) :-
    catch(( attempt(Name) -> Outcome = yes ; Outcome = no ), error(occurs_check(_, _), _), Outcome = error),
    format(' ~w', [Outcome]).

attempt(body) :- X = f(X).
attempt(head) :- same(X, f(X)).
attempt(structure) :- wrapped(X, X).
attempt(list) :- cell(X, X).
attempt(inside) :- wrapped(X, f(g(X))).
attempt(differs) :- X \= f(X).
attempt(clause) :- clause(stored(X, X), true).
attempt(argument) :- arg(1, f(X), g(X)).
attempt(dict) :- get_dict(key, _{key: f(X)}, X).
attempt(catcher) :- catch(catch(throw(f(X, X)), f(Y, g(Y)), true), f(_, _), fail).
attempt(finite) :- wrapped(X, Y), same(Y, f(a)), X == a.

set_and_unify(Mode, X) :-
    set_prolog_flag(occurs_check, Mode),
    X = f(X).

main :-
    forall(member(Mode, [false, true, error, false]),
           ( set_prolog_flag(occurs_check, Mode),
             write(Mode),
             forall(member(Name, [body, head, structure, list, inside, differs, clause, argument, dict, catcher, finite]),
                    outcome(Name)),
             nl
           )),
    ( set_and_unify(true, _) -> writeln(cyclic) ; writeln(refused) ),
    ( set_and_unify(false, _) -> writeln(cyclic) ; writeln(refused) ).
