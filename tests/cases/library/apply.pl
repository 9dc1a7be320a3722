:- include('../harness').

main :- show_cases.

case(maplist(atom, [a, b])).
case(maplist(member, [_, _], [[a, b], [c, d]])).
case(maplist(succ, _, [1, 2])).
case(maplist(plus, [1, 2], [3, 4], _)).
case(maplist(sum, [1], [2], [3], _)).
case(maplist(succ, [1], [_, _])).
case(maplist(succ, [a], _)).
case(include(integer, [1, a, 2], _)).
case(include(integer, [1], [])).
case(exclude(integer, [1, a, 2], _)).
case(partition(integer, [1, a, 2, b], _, _)).
case(partition(against(2), [3, 1, 2, 0], _, _, _)).
case(partition(=, [a], _, _, _)).
case(convlist(succ_or_fail, [1, a, 2], _)).
case(foldl(atom_concat, [a, b, c], '', _)).
case(foldl(sum, [1, 2], [3, 4], 0, _)).
case(foldl(sum, [1], [2], [3], 4, _)).
case(foldl(sum, [1], [2], [3], [4], 5, _)).
case(scanl(plus, [1, 2, 3], 0, _)).
case(scanl(sum, [1, 2], [3, 4], 0, _)).
case(scanl(sum, [1], [2], [3], 4, _)).
case(scanl(sum, [1], [2], [3], [4], 5, _)).

sum(A, B, C, Sum) :- Sum is A + B + C.
sum(A, B, C, D, Sum) :- Sum is A + B + C + D.
sum(A, B, C, D, E, Sum) :- Sum is A + B + C + D + E.

against(Pivot, X, Order) :- compare(Order, X, Pivot).

succ_or_fail(X, Y) :- integer(X), succ(X, Y).
