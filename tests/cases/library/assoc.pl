:- include('../harness').

main :- show_cases.

case(empty_assoc(_)).
case(list_to_assoc([d-4, a-1, c-3, b-2, e-5], _)).
case(list_to_assoc([a-1, a-2], _)).
case(list_to_assoc([a], _)).
case(list_to_assoc(_, _)).
case(ord_list_to_assoc([a-1, b-2], _)).
case(ord_list_to_assoc([b-1, a-2], _)).
case(get_assoc(a, _, _)).
case(get_assoc(a, foo, _)).
case(max_assoc(t, _, _)).
case(del_min_assoc(t, _, _, _)).
case(is_assoc(t(a, 1, <, t, t))).
case(is_assoc(_)).
case(churn(12, _)).
case(churn_soundly(300)).
case(Goal) :-
    list_to_assoc([a-1, b-2, c-3], A),
    member(Goal, [ get_assoc(b, A, _), get_assoc(z, A, _),
                   get_assoc(c, A, _, _, new), gen_assoc(_, A, _),
                   gen_assoc(a, A, _), min_assoc(A, _, _), max_assoc(A, _, _),
                   assoc_to_list(A, _), assoc_to_keys(A, _),
                   assoc_to_values(A, _), map_assoc(integer, A),
                   map_assoc(succ, A, _), put_assoc(a, A, new, _),
                   del_assoc(b, A, _, _), del_assoc(z, A, _, _),
                   del_min_assoc(A, _, _, _), del_max_assoc(A, _, _, _)
                 ]).

% Every tree on the way while adding Count keys and deleting them again.
churn(Count, Tree) :-
    scrambled(Count, Keys),
    scanl(add, Keys, t, Growing),
    last(Growing, Full),
    scanl(del, Keys, Full, [_|Shrinking]),
    ( member(Tree, Growing) ; member(Tree, Shrinking) ).

churn_soundly(Count) :-
    forall(churn(Count, Tree), is_assoc(Tree)).

add(Key, Tree0, Tree) :- put_assoc(Key, Tree0, x, Tree).
del(Key, Tree0, Tree) :- del_assoc(Key, Tree0, x, Tree).
