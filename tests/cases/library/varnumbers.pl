:- include('../harness').

main :- show_cases.

case(restored(varnumbers, f(0, g(1, 0)))).
case(restored(from_one, f(1, 2, 1))).
case(varnumbers_names(f('$VAR'('X'), '$VAR'('Y'), '$VAR'('X')), _, _)).
case(max_var_number(f('$VAR'(3), '$VAR'(7)), 0, _)).
case(max_var_number(f(a), -1, _)).

restored(Restore, Shape) :-
    mapsubterms([N, '$VAR'(N)]>>integer(N), Shape, Numbered),
    call(Restore, Numbered, Copy),
    term_variables(Copy, Variables),
    length(Variables, 2),
    subsumes_term(Copy, Shape).

from_one(Term, Copy) :- varnumbers(Term, 1, Copy).
