% library(prolog_code) and library(operators).

:- include('../harness').
:- use_module(library(operators)).
:- use_module(library(prolog_code)).

main :- show_cases.

case(comma_list(((a, b), c), _)).
case(comma_list(_, [a, b, c])).
case(comma_list(_, [])).
case(semicolon_list((a ; b -> c ; d), _)).
case(mkconj((a, b), c, _)).
case(mkconj(_, true, _)).
case(mkdisj(false, a, _)).
case(is_predicate_indicator(m:a//1)).
case(pi_head(m:a//1, _)).
case(pi_head(_, m:a(1))).
case(pi_head(_, _)).
case(head_name_arity(_, a, 2)).
case(most_general_goal(m:a(1), _)).
case(once(extend_goal(m:a(1), [x], _))).
case(extend_goal(_, [x], _)).
case(predicate_label(m:a//1, _)).
case(predicate_sort_key(m:a/1, _)).
case(is_control_goal(\+ a)).
case(body_term_calls(( \+ a, maplist(b, _) ), _)).
case(( push_operators([op(200, xfy, +)]), current_op(_, xfy, +), pop_operators, current_op(_, yfx, +) )).
case(( push_operators([op(700, xfx, is_a)], Undo), pop_operators(Undo), current_op(_, _, is_a) )).
