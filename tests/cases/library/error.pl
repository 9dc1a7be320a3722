:- include('../harness').

main :- show_cases.

case(type_error(a, b)).
case(domain_error(a, b)).
case(existence_error(a, b)).
case(existence_error(a, b, c)).
case(permission_error(a, b, c)).
case(instantiation_error(_)).
case(uninstantiation_error(a)).
case(representation_error(a)).
case(resource_error(a)).
case(syntax_error(a)).
case(must_be(_, a)).
case(must_be(unheard_of, a)).
case(must_be(ground, f(a))).
case(must_be(ground, f(_))).
case(must_be(even, 2)).
case(must_be(even, 3)).
case(must_be(list(even), [2, 5])).
case(is_of_type(list(integer), [1, _])).
case(is_of_type(unheard_of, a)).
case(must_be(Type, Term)) :-
    member(Type, [ atom, between(1, 3), between(1.0, 3.0), between(1, inf),
                   boolean, callable, char, chars, codes, cyclic, list,
                   list(integer), list_or_partial_list, nonneg, oneof([a]), pair,
                   positive_integer, string, text, var
                 ]),
    member(Term, [_, a, 5, 2.0, f(_), [a], [a|_], [_], [a|b]]).

:- multifile error:has_type/2.
error:has_type(even, X) :- integer(X), X mod 2 =:= 0.
