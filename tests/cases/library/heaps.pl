:- include('../harness').

main :- show_cases.

case(empty_heap(_)).
case(singleton_heap(_, 1, a)).
case(is_heap(heap(t(a, 2, [t(b, 1, [])]), 2))).
case(is_heap(_)).
case(ties(20, _)).
case(Goal) :-
    list_to_heap([2-a, 1-b, 3-c, 4-c], H),
    member(Goal, [ is_heap(H), heap_size(H, _), heap_to_list(H, _),
                   min_of_heap(H, _, _), min_of_heap(H, _, _, _, _),
                   get_from_heap(H, _, _, _), add_to_heap(H, 1, z, _),
                   merge_heaps(H, H, _), delete_from_heap(H, _, c, _),
                   delete_from_heap(H, _, z, _)
                 ]).

% The order among equal priorities shows in the results of a search.
ties(Count, Sorted) :-
    scrambled(Count, Keys),
    findall(Priority-Key, ( member(Key, Keys), Priority is Key mod 3 ), Pairs),
    list_to_heap(Pairs, Heap),
    heap_to_list(Heap, Sorted).
