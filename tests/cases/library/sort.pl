:- include('../harness').

main :- show_cases.

case(predsort(compare, [c, a, b, a], _)).
case(predsort(compare, [], _)).
case(predsort(by_key, [b-1, a-1, b-2, a-2, a-3], _)).
case(predsort(noisy, [e, c, a, d, b], _)).
case(predsort(either, [a, b], _)).
case(predsort(never, [a, b], _)).

by_key(Order, X-_, Y-_) :- compare(Order, X, Y).

noisy(Order, X, Y) :- writeln(X-Y), compare(Order, X, Y).

either(<, _, _).
either(>, _, _).

never(_, _, _) :- fail.
