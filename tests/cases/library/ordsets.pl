:- include('../harness').

main :- show_cases.

case(is_ordset([a, b])).
case(is_ordset([a, a])).
case(is_ordset([a|_])).
case(ord_empty(_)).
case(ord_seteq([a], [a])).
case(list_to_ord_set([b, a, b], _)).
case(ord_union([[a, d], [c], [a, b]], _)).
case(ord_intersection([[a, b, c], [b, c], [c, d]], _)).
case(ord_intersection([], _)).
case(ord_selectchk(b, _, [a, c])).
case(ord_selectchk(b, _, [b])).
case(ord_selectchk(f(_), [a, f(1), f(2)], _)).
case(ord_selectchk(a, [_, b], _)).
case(Goal) :-
    member(X, [a, b, c, e]),
    member(Goal, [ ord_memberchk(X, [b, d]), ord_add_element([b, d], X, _),
                   ord_del_element([b, d], X, _), ord_selectchk(X, [b, d], _)
                 ]).
case(Goal) :-
    Sets = [[], [b, d], [a, b, c, d], [a, c, e]],
    member(Xs, Sets),
    member(Ys, Sets),
    member(Goal, [ ord_subset(Xs, Ys), ord_disjoint(Xs, Ys),
                   ord_intersection(Xs, Ys, _, _), ord_subtract(Xs, Ys, _),
                   ord_union(Xs, Ys, _, _), ord_symdiff(Xs, Ys, _)
                 ]).
