% Term and goal expansion, and what a hook can find out about the load.
:- include('../harness').

term_expansion(numbers(N), Clauses) :- findall(number_fact(I), between(1, N, I), Clauses).
term_expansion(named(_, _), names(Names)) :- prolog_load_context(variable_names, Bindings),
    findall(Name, member(Name = _, Bindings), Names).
term_expansion(here, line(Line)) :- source_location(_, Line).
term_expansion(dropped, []).
term_expansion(end_of_file, [ended, end_of_file]) :- prolog_load_context(module, user), \+ current_predicate(ended/0),
    current_predicate(grow/2).

term_expansion(before, Layout, after, Layout).

goal_expansion(double(X, Y), Y is 2 * X).
goal_expansion(quadruple(X, Z), ( double(X, Y), double(Y, Z) )).

numbers(2).
named(_First, _Second).
here.
dropped.
before.

grow(X, Z) :- quadruple(X, Z).
grow_all(Ys) :- findall(Y, ( number_fact(X), \+ double(X, 2), double(X, Y) ), Ys).

main :- show_cases.

case(number_fact(_)).
case(names(_)).
case(line(_)).
case(current_predicate(dropped/0)).
case(after).
case(ended).
case(clause(grow(_, _), _)).
case(grow_all(_)).
case(expand_term(numbers(2), _)).
case(expand_goal(( double(1, _) ; true ), _)).
