% The solutions of a goal, so many at a time.

:- module('$chunks', [findnsols/4, findnsols/5]).

:- meta_predicate
    findnsols(+, ?, 0, -),
    findnsols(+, ?, 0, -, ?).

%!  findnsols(+Size, ?Template, :Goal, -List)
%   As findall/3 for the first Size solutions, and on backtracking for the next.
%   Size may be count(N), which nb_setarg/3 can change between chunks.
findnsols(Size, Template, Goal, List) :-
    findnsols(Size, Template, Goal, List, []).

%!  findnsols(+Size, ?Template, :Goal, -List, ?Tail)
%   As findnsols/4, with List ending in Tail.
findnsols(Size, Template, Goal, List, Tail) :-
    chunk_size(Size, First),
    (   First == 0
    ->  List = Tail
    ;   copy_term(Template-Goal, Instance-Copy),
        State =.. [chunk, 0, []],
        (   call_cleanup(Copy, Exhausted = true),
            remember(Instance, State, Count),
            (   Exhausted == true
            ->  !
            ;   chunk_size(Size, Wanted),
                Count >= Wanted
            )
        ;   true
        ),
        take(State, List, Tail)
    ).

chunk_size(Size, Count) :-
    (   nonvar(Size),
        Size = count(Count)
    ->  true
    ;   Count = Size
    ),
    must_be(integer, Count),
    (   Count >= 0
    ->  true
    ;   domain_error(not_less_than_zero, Count)
    ).

remember(Instance, State, Count) :-
    State = chunk(Before, Earlier),
    Count is Before + 1,
    '$nb_setarg'(1, State, Count),
    '$nb_setarg'(2, State, [Instance]),
    arg(2, State, Cell),
    '$nb_linkarg'(2, Cell, Earlier).

take(State, List, Tail) :-
    arg(2, State, Newest),
    '$nb_setarg'(1, State, 0),
    '$nb_setarg'(2, State, []),
    reverse(Newest, Oldest),
    append(Oldest, Tail, List).
