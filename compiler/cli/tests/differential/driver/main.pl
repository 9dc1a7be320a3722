% Runs generated programs. It is dynamic and uses no library, so it costs rustc nothing. Every goal that it calls is
% written out, and it changes only dynamic facts, so it gives the compiler no reason to be careful.

:- style_check(-singleton).
:- style_check(-discontiguous).
:- style_check([-unbound_arithmetic, -unreachable_clause, -left_recursion]).
:- dynamic main/0, chosen/1, begin/2, attempt/2, vague/1, answers/1, say/1, given/1, fact/1.
% Each program adds clauses to these.
:- dynamic program/1, row/3, answer/2.

main :-
    forall(chosen(Program),
           ( begin(run, Program),
             forall(row(Program, Query, Inputs), attempt(Query, Inputs)) )),
    format("@@ end~n").

chosen(Program) :-
    (   getenv('ONLY_PROGRAM', Program)
    ->  true
    ;   program(Program)
    ).

% What is printed from now on belongs to Program. Stage is `load` or `run`.
begin(Stage, Program) :-
    format("@@ ~w ~w~n", [Stage, Program]),
    flush_output.

% The compiler believes that given/1 and fact/1 hold ground terms.
attempt(Query, Inputs) :-
    retractall(given(_)),
    assertz(given(Inputs)),
    retractall(fact(_)),
    assertz(fact(1)),
    assertz(fact(f(_))),
    write('?- '),
    say(Query-Inputs),
    catch(answers(Query), Ball, ( Ball = error(Error, _) -> say(error(Error)) ; say(Ball) )),
    findall(Fact, fact(Fact), Facts),
    say(Facts).

% It believes nothing of what a dynamic rule binds.
vague(Inputs) :-
    given(Inputs).

answers(Query) :-
    flag(answers, _, 1),
    (   answer(Query, Answer),
        say(Answer),
        flag(answers, Count, Count + 1),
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
