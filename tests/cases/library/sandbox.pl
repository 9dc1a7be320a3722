:- use_module(library(sandbox)).

:- dynamic seen/1.
:- table path/1, best(_, lattice(noisy/3)).

path(a).
best(a, 1).
noisy(_, _, _) :- shell(true).

each(_, []).
each(Goal, [Item|Items]) :- call(Goal, Item), each(Goal, Items).

trusted(_) :- shell(true).

:- multifile sandbox:safe_primitive/1.
sandbox:safe_primitive(user:trusted(ok)).

verdict(Goal) :-
    catch(( safe_goal(Goal), Verdict = safe ), error(Formal, _), functor(Formal, Verdict, _)),
    \+ \+ ( numbervars(Goal, 0, _), print(Goal-Verdict), nl ).

% SWI-Prolog accepts trusted(_), best/2, setarg/3, the hook's fact, put_attr/3 and the portray_goal.
main :-
    forall(member(Goal,
                  [ member(_, _), each(atom, [a]), path(_), maplist([X]>>atom(X), _), assertz(seen(1)), trusted(ok),
                    aggregate_all(count, seen(_), _), format("~a~@", [a, true]),
                    _, each(_, _), trusted(_), missing, halt, each(shell, [a]), best(_, _), setarg(1, _, _),
                    assertz((seen(_) :- halt)), assertz(goal_expansion(a, b)), format("~a~@", [a, halt]),
                    phrase(({halt}, []), _), freeze(_, halt), put_attr(_, freeze, halt),
                    term_string(a, _, [portray_goal(shell)])
                  ]),
           verdict(Goal)).
