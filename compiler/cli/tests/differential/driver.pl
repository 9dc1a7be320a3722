% Runs generated programs. It is dynamic and uses no library, so it costs rustc nothing.

:- style_check(-singleton).
:- style_check(-discontiguous).
:- style_check([-unbound_arithmetic, -unreachable_clause, -left_recursion]).
:- dynamic main/0, program/1, query/4, given/1, fact/1, answers/1, attempt/3, say/1.

main :-
    forall(program(Program),
           ( format("@@ ~w~n", [Program]),
             flush_output,
             forall(query(Program, Query, Inputs, Setup), attempt(Query, Inputs, Setup)) )),
    format("@@ end~n").

% The compiler believes that given/1 and fact/1 hold ground terms.
attempt(Query, Inputs, Setup) :-
    retractall(given(_)),
    assertz((given(Inputs) :- Setup)),
    retractall(fact(_)),
    assertz(fact(1)),
    assertz(fact(f(_))),
    write('?- '),
    say(Inputs),
    catch(answers(Query), Ball, ( Ball = error(Error, _) -> say(error(Error)) ; say(Ball) )),
    findall(Fact, fact(Fact), Facts),
    say(Facts).

answers(Query) :-
    nb_setval(answers, 0),
    (   call(Query, Answer),
        say(Answer),
        nb_getval(answers, Before),
        Count is Before + 1,
        nb_setval(answers, Count),
        Count >= 12
    ->  true
    ;   true
    ).

say(Term) :-
    (   acyclic_term(Term)
    ->  \+ \+ ( copy_term_nat(Term, Copy), numbervars(Copy, 0, _), writeq(Copy) )
    ;   write(cyclic)
    ),
    nl.
