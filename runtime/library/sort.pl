% Sorting with a comparison predicate.

:- module(sort, [predsort/3]).

:- meta_predicate
    predsort(3, +, -).

%!  predsort(:Compare, +List, -Sorted)
%   Merge sorts List by call(Compare, Order, X, Y), which gives <, = or >. Of
%   elements that compare as =, only the first is kept.
predsort(Compare, List, Sorted) :-
    (   proper_length(List, Length)
    ->  sort_front(Length, Compare, List, _, Result),
        Sorted = Result
    ;   must_be(list, List)
    ).

% Sorts the first Length elements of List, which Rest follows.
sort_front(Length, Compare, List, Rest, Sorted) :-
    (   Length > 1
    ->  FrontLength is Length // 2,
        BackLength is Length - FrontLength,
        sort_front(FrontLength, Compare, List, Middle, Front),
        sort_front(BackLength, Compare, Middle, Rest, Back),
        merge_by(Front, Back, Compare, Sorted)
    ;   Length =:= 1
    ->  List = [Only|Rest],
        Sorted = [Only]
    ;   Rest = List,
        Sorted = []
    ).

merge_by([], Ys, _, Ys).
merge_by([X|Xs], Ys, Compare, Merged) :-
    merge_ahead(Ys, X, Xs, Compare, Merged).

merge_ahead([], X, Xs, _, [X|Xs]).
merge_ahead([Y|Ys], X, Xs, Compare, Merged) :-
    call(Compare, Order, X, Y),
    (   Order = (<)
    ->  Merged = [X|More],
        merge_by(Xs, [Y|Ys], Compare, More)
    ;   Order = (>)
    ->  Merged = [Y|More],
        merge_ahead(Ys, X, Xs, Compare, More)
    ;   Order = (=),
        Merged = [X|More],
        merge_by(Xs, Ys, Compare, More)
    ).
