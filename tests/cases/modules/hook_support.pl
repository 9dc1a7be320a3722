% What expansion hooks call: var_property/2, compile_aux_clauses/1, and expansion with layouts.

:- include('../support').

:- discontiguous goal_expansion/2.

goal_expansion(about(X, Properties), Properties = Found) :-
    findall(Property, ( member(Property, [fresh(_), singleton(_), name(_)]), var_property(X, Property) ), Found).
goal_expansion(doubled(N, X), double(N, X)) :-
    Double is 2 * N,
    compile_aux_clauses([double(N, Double)]).

variables(A, [P, Q, R, S, T, U]) :-
    about(A, P), about(B, Q), about(B, R), about(_, S),
    ( about(C, T) ; about(C, T) ),
    about(C, U).

twice(none).
twice(X) :- doubled(21, X).
twice(last).

goal_expansion(committed(Goal), ( Goal -> true )).
goal_expansion(short, true).

either(X) :- ( committed(X = 1) ; X = 2 ).

:- meta_predicate later(0).
early :- later(short).
later(Goal) :- call(Goal).

main :-
    show(either(_)),
    show(early),
    show(variables(_, _)),
    show(twice(_)),
    show(expand_goal(a, 0-1, _, _)),
    show(expand_term(a, 0-1, _, _)),
    show(dcg_translate_rule(( a --> b ), _, _, _)),
    open_string("first(X, X). second.", Stream),
    read_clause(Stream, Term, [variable_names(Names)]),
    show_line('~q', [Term-Names]).
