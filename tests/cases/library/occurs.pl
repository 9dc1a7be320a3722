:- include('../harness').

main :- show_cases.

case(sub_term(_, f(g(a), b))).
case(sub_var(X, f(X, _, X))).
case(contains_term(f(_), g(f(a), f(b)))).
case(contains_var(_, f(_))).
case(free_of_term(a, f(_))).
case(free_of_var(a, f(_))).
case(occurrences_of_term(f(_), g(f(a), _), _)).
case(occurrences_of_var(a, f(a, [a], _), _)).
case(sub_term_shared_variables(g(X, Y), f(g(X, Y), X), _)).
