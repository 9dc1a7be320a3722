% Priority queues, as pairing heaps. The least priority in the standard order of
% terms comes out first.
%
% A heap is heap(Tree, Size). A tree is `nil` or t(Key, Priority, Subtrees).

:- module(heaps,
          [ add_to_heap/4, delete_from_heap/4, empty_heap/1, get_from_heap/4,
            heap_size/2, heap_to_list/2, is_heap/1, list_to_heap/2,
            merge_heaps/3, min_of_heap/3, min_of_heap/5, singleton_heap/3
          ]).

%!  empty_heap(?Heap)
%   Heap has no entries.
empty_heap(heap(nil, 0)).

%!  singleton_heap(?Heap, ?Priority, ?Key)
%   Heap has just this entry.
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%!  heap_size(+Heap, -Size)
%   Heap has Size entries.
heap_size(heap(_, Size), Size).

%!  is_heap(@Term)
%   Term is a heap in which no entry comes before its parent.
is_heap(Term) :-
    nonvar(Term),
    Term = heap(Tree, Size),
    integer(Size),
    (   Tree == nil
    ->  Size =:= 0
    ;   Tree = t(_, Least, _),
        ordered_from(Least, Tree, 0, Size)
    ).

ordered_from(Least, Tree, Count0, Count) :-
    nonvar(Tree),
    Tree = t(_, Priority, Subtrees),
    Least @=< Priority,
    is_list(Subtrees),
    Count1 is Count0 + 1,
    foldl(ordered_from(Priority), Subtrees, Count1, Count).

%!  add_to_heap(+Heap0, +Priority, ?Key, -Heap)
%   Heap has the entries of Heap0 and this one.
add_to_heap(heap(Tree0, Size0), Priority, Key, heap(Tree, Size)) :-
    meld(Tree0, t(Key, Priority, []), Tree),
    Size is Size0 + 1.

%!  merge_heaps(+Heap1, +Heap2, -Heap)
%   Heap has the entries of both heaps.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    meld(Tree1, Tree2, Tree),
    Size is Size1 + Size2.

% The second tree wins a tie.
meld(First, Second, Tree) :-
    (   First = t(Key1, Priority1, Subtrees1)
    ->  (   Second = t(Key2, Priority2, Subtrees2)
        ->  (   Priority1 @< Priority2
            ->  Tree = t(Key1, Priority1, [Second|Subtrees1])
            ;   Tree = t(Key2, Priority2, [First|Subtrees2])
            )
        ;   Tree = First
        )
    ;   Tree = Second
    ).

%!  min_of_heap(+Heap, ?Priority, ?Key)
%   This entry comes first in Heap.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

%!  min_of_heap(+Heap, ?Priority1, ?Key1, ?Priority2, ?Key2)
%   These two entries come first in Heap.
min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%!  get_from_heap(+Heap0, ?Priority, ?Key, -Heap)
%   This entry comes first in Heap0, and Heap has the others.
get_from_heap(heap(t(Key, Priority, Subtrees), Size0), Priority, Key, heap(Tree, Size)) :-
    meld_pairs(Subtrees, [], Pairs),
    meld_all(Pairs, nil, Tree),
    Size is Size0 - 1.

% As foldl/4 with meld/3, which precompiled code would have to call by name.
meld_all([], Tree, Tree).
meld_all([Pair|Pairs], Tree0, Tree) :-
    meld(Pair, Tree0, Tree1),
    meld_all(Pairs, Tree1, Tree).

% Melds neighbours two by two, and gives the results from right to left.
meld_pairs([], Pairs, Pairs).
meld_pairs([First|Trees], Pairs0, Pairs) :-
    (   Trees = [Second|Rest]
    ->  meld(First, Second, Pair),
        meld_pairs(Rest, [Pair|Pairs0], Pairs)
    ;   Pairs = [First|Pairs0]
    ).

%!  delete_from_heap(+Heap0, ?Priority, +Key, -Heap)
%   Heap is Heap0 without the first entry for Key, which has Priority.
delete_from_heap(Heap0, Priority, Key, Heap) :-
    get_from_heap(Heap0, FirstPriority, FirstKey, Heap1),
    (   FirstPriority-FirstKey = Priority-Key
    ->  Heap = Heap1
    ;   delete_from_heap(Heap1, Priority, Key, Heap2),
        add_to_heap(Heap2, FirstPriority, FirstKey, Heap)
    ).

%!  list_to_heap(+Pairs, -Heap)
%   Heap has an entry for each of the Priority-Key Pairs.
list_to_heap(Pairs, Heap) :-
    must_be(list, Pairs),
    empty_heap(Empty),
    foldl(add_pair, Pairs, Empty, Heap).

add_pair(Priority-Key, Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap).

%!  heap_to_list(+Heap, -Pairs)
%   Pairs has the entries of Heap as Priority-Key, in the order they come out.
heap_to_list(Heap, Pairs) :-
    (   empty_heap(Heap)
    ->  Pairs = []
    ;   get_from_heap(Heap, Priority, Key, Rest),
        Pairs = [Priority-Key|More],
        heap_to_list(Rest, More)
    ).
