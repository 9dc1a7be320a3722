% Clauses and flags.
% options: --dialect iso

:- include(support).

:- dynamic(legs/2).
:- dynamic(insect/1).

legs(A, 6) :- insect(A).
legs(A, 7) :- A, call(A).

insect(ant).
insect(bee).

elk(X) :- insect(X).

case(clause(legs(_, _), _)).
case(clause(insect(_), true)).
case(clause(nothing, _)).
case(clause(_, _)).
case(clause(4, _)).
case(clause(insect(_), 5)).
case(clause(elk(_), _)).
case(clause(atom(_), _)).
case(current_predicate(legs/_)).
case(current_predicate(elk/1)).
case(current_predicate(atom/_)).
case(current_predicate(nothing/_)).
case(current_predicate(4)).
case(current_predicate(legs)).
case(current_predicate(0/1)).
case(( asserta(insect(moth)), assertz(insect(wasp)), findall(X, insect(X), _) )).
case(( assertz(( new(X) :- X ; \+ X )), clause(new(_), _) )).
case(asserta(_)).
case(asserta(( _ :- true ))).
case(asserta(( foo :- 4 ))).
case(assertz(( foo :- true, 4 ))).
case(assertz(4)).
case(assertz(( atom(_) :- true ))).
case(assertz(elk(a))).
case(retract(insect(moth))).
case(retract(insect(moth))).
case(retract(( legs(_, 6) :- _ ))).
case(( retract(insect(_)), assertz(insect(fly)) )).
case(retract(( _ :- true ))).
case(retract(( 4 :- _ ))).
case(retract(( atom(_) :- _ ))).
case(retract(( elk(_) :- _ ))).
case(( retractall(insect(_)), \+ insect(_) )).
case(( retractall(fresh(_)), \+ fresh(_) )).
case(retractall(_)).
case(retractall(3)).
case(retractall(elk(_))).
case(( abolish(legs/2), legs(_, _) )).
case(abolish(nothing/3)).
case(abolish(_)).
case(abolish(legs/_)).
case(abolish(legs)).
case(abolish(legs/a)).
case(abolish(5/2)).
case(abolish(legs/(-1))).
case(abolish(abolish/1)).
case(abolish(elk/1)).

case(current_prolog_flag(integer_rounding_function, _)).
case(current_prolog_flag(char_conversion, _)).
case(current_prolog_flag(debug, _)).
case(current_prolog_flag(double_quotes, _)).
case(( current_prolog_flag(F, _), F == unknown )).
case(current_prolog_flag(5, _)).
case(current_prolog_flag(warning, _)).
case(( set_prolog_flag(debug, on), current_prolog_flag(debug, _), set_prolog_flag(debug, off) )).
case(( set_prolog_flag(unknown, fail), \+ nothing, set_prolog_flag(unknown, error) )).
case(set_prolog_flag(_, off)).
case(set_prolog_flag(debug, _)).
case(set_prolog_flag(5, off)).
case(set_prolog_flag(date, today)).
case(set_prolog_flag(debug, trace)).
case(set_prolog_flag(double_quotes, 1)).
case(set_prolog_flag(max_arity, 40)).
