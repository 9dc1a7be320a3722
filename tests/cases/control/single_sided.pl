:- include('../harness').

:- dynamic added/1.

size([], N) => N = 0.
size([_|T], N) => size(T, M), N is M + 1.

same(f(X), X, R) => R = same.
same(_, _, R) => R = different.

sign(X, R), X > 0 => R = positive.
sign(X, R), X < 0 => R = negative.

moved(X, R), X = f(Y) => R = Y.
moved(_, R) => R = unmatched.

literal("text", 1.5, R) => R = yes.
literal(_, _, R) => R = no.

choices(a, X) => member(X, [1, 2]).
choices(a, X) => X = 3.

main :- show_cases.

case(size([a, b], _)).
case(size([a|_], _)).
case(size(_, _)).
case(same(f(X), X, _)).
case(same(f(_), _, _)).
case(same(_, a, _)).
case(sign(-1, _)).
case(sign(0, _)).
case(moved(f(1), _)).
case(moved(_, _)).
case(literal("text", 1.5, _)).
case(literal("text", _, _)).
case(choices(a, _)).
case(( assertz((added(a) => true)), assertz((added(b) => true)), added(b) )).
case(added(_)).
case(catch(assertz(added(c)), error(permission_error(_, _, _), _), fail)).
case(predicate_property(added(_), number_of_clauses(_))).
