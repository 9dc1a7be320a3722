% The store of CHR constraints. Backtracking undoes every change to it.
%
% The constraint c(A, B) is stored as the suspension c(State, Id, Vars, History, A, B).
% State is unbound while the constraint is alive. Id grows with each suspension.
% Vars has the terms whose variables wake it, or is [] if there were no variables.
% History is for chr/history.
%
% A *bag* is two arguments of some term: a list of suspensions, and the number of
% removals that it takes before it is swept. So a list may hold dead suspensions,
% but never as its first, and a removal takes constant time on average.
%
% Each kind of constraint has a table in a global variable:
% table(List, Slack, Due, Indexes, Counter). It starts with a bag, newest first.
% Indexes are reviewed after Due more insertions. An index is
% index(Positions, Buckets), where Positions has a bit for each argument of the
% key, and Buckets is a row of bags. A table has an index only while it is large
% and every key is ground, so an index needs no declaration and changes no order.
%
% The compiler cannot tell that a list in the store is bound, so a cut tells it
% that a loop over one is deterministic.

:- module('$chr_store', [alive/3, constraints/2, empty_bags/2, insert/3, matching/4, remove/2, tidy/2]).

% constraints(+Key, -Suspensions)
constraints(Key, Suspensions) :-
    (   nb_current(Key, Table)
    ->  arg(1, Table, Suspensions)
    ;   Suspensions = []
    ).

% matching(+Key, +Positions, +Values, -Suspensions): among them are all that have
% Values at Positions.
matching(Key, Positions, Values, Suspensions) :-
    (   nb_current(Key, Table)
    ->  Table = table(All, _, _, Indexes, _),
        (   buckets(Indexes, Positions, Buckets),
            values_hash(Values, 0, Hash)
        ->  bucket(Buckets, Hash, At),
            arg(At, Buckets, Suspensions)
        ;   Suspensions = All
        )
    ;   Suspensions = []
    ).

% insert(+Key, +Wanted, +Suspension) also gives it its Id. Wanted has the
% positions of each index that the rules can use.
insert(Key, Wanted, Suspension) :-
    table(Key, Table),
    Table = table(All, _, Due, Indexes, Counter),
    Counter = counter(Id),
    Next is Id + 1,
    '$setarg'(1, Counter, Next),
    arg(2, Suspension, Id),
    '$setarg'(1, Table, [Suspension|All]),
    (   Wanted == []
    ->  true
    ;   file_in_all(Indexes, Suspension, Table),
        (   Due > 0
        ->  Sooner is Due - 1,
            '$setarg'(3, Table, Sooner)
        ;   review_indexes(Table, Wanted)
        )
    ).

table(Key, Table) :-
    (   nb_current(Key, Found)
    ->  Table = Found
    ;   counter(Counter),
        smallest_indexed(Due),
        Table = table([], 0, Due, [], Counter),
        b_setval(Key, Table)
    ).

counter(Counter) :-
    (   nb_current('$chr counter', Found)
    ->  Counter = Found
    ;   Counter = counter(0),
        b_setval('$chr counter', Counter)
    ).

% remove(+Suspension, +Key) does nothing unless the constraint is stored and alive.
remove(Suspension, Key) :-
    arg(1, Suspension, State),
    (   var(State)
    ->  State = removed,
        (   nb_current(Key, Table)
        ->  tidy(Table, 1),
            arg(4, Table, Indexes),
            tidy_indexes(Indexes, Suspension)
        ;   true
        )
    ;   true
    ).

% Bags

% tidy(+Holder, +At): a suspension of the bag at this position has died.
tidy(Holder, At) :-
    SlackAt is At + 1,
    arg(At, Holder, List),
    arg(SlackAt, Holder, Slack),
    (   Slack > 0
    ->  Left is Slack - 1,
        from_first_alive(List, Tidy)
    ;   sweep(List, Tidy, 0, Count),
        Left is (Count >> 1) + 1
    ),
    '$setarg'(At, Holder, Tidy),
    '$setarg'(SlackAt, Holder, Left).

from_first_alive(List, Rest) :-
    (   List = [Suspension|Later],
        arg(1, Suspension, State),
        nonvar(State)
    ->  from_first_alive(Later, Rest)
    ;   Rest = List
    ).

sweep([], [], Count, Count) :- !.
sweep([Suspension|Later], Alive, Count0, Count) :-
    arg(1, Suspension, State),
    (   var(State)
    ->  Alive = [Suspension|Rest],
        Count1 is Count0 + 1,
        sweep(Later, Rest, Count1, Count)
    ;   sweep(Later, Alive, Count0, Count)
    ).

% alive(+Suspensions)// gives those that are alive.
alive([], Tail, Tail) :- !.
alive([Suspension|Later], Alive, Tail) :-
    arg(1, Suspension, State),
    (   var(State)
    ->  Alive = [Suspension|Rest],
        alive(Later, Rest, Tail)
    ;   alive(Later, Alive, Tail)
    ).

% Indexes

% A shorter list is searched as fast as a key is hashed.
smallest_indexed(16).

buckets([index(Own, Found)|Indexes], Positions, Buckets) :-
    (   Own == Positions
    ->  Buckets = Found
    ;   buckets(Indexes, Positions, Buckets)
    ).

bucket(Buckets, Hash, At) :-
    functor(Buckets, _, Arity),
    At is Hash mod (Arity >> 1) * 2 + 1.

% These fail if the key is not ground.
values_hash([], Hash, Hash) :- !.
values_hash([Value|Values], Hash0, Hash) :-
    mix(Value, Hash0, Hash1),
    values_hash(Values, Hash1, Hash).

key_hash(Positions, At, Suspension, Hash0, Hash) :-
    (   Positions =:= 0
    ->  Hash = Hash0
    ;   (   Positions /\ 1 =:= 1
        ->  arg(At, Suspension, Value),
            mix(Value, Hash0, Hash1)
        ;   Hash1 = Hash0
        ),
        Later is Positions >> 1,
        Next is At + 1,
        key_hash(Later, Next, Suspension, Hash1, Hash)
    ).

mix(Value, Hash0, Hash) :-
    (   integer(Value)
    ->  Part = Value
    ;   term_hash(Value, Part),
        nonvar(Part)
    ),
    Hash is (Hash0 * 40503 + Part) /\ 0xffffffffff.

bucket_of(index(Positions, Buckets), Suspension, Buckets, At) :-
    key_hash(Positions, 5, Suspension, 0, Hash),
    bucket(Buckets, Hash, At).

file(Index, Suspension) :-
    bucket_of(Index, Suspension, Buckets, At),
    arg(At, Buckets, Others),
    '$setarg'(At, Buckets, [Suspension|Others]).

% An index is dropped when a key is not ground, as binding it would move it.
file_in_all([], _, _) :- !.
file_in_all([Index|Indexes], Suspension, Table) :-
    (   file(Index, Suspension)
    ->  true
    ;   arg(4, Table, All),
        arg(1, Index, Positions),
        selectchk(index(Positions, _), All, Others),
        '$setarg'(4, Table, Others)
    ),
    file_in_all(Indexes, Suspension, Table).

tidy_indexes([], _) :- !.
tidy_indexes([Index|Indexes], Suspension) :-
    (   bucket_of(Index, Suspension, Buckets, At)
    ->  tidy(Buckets, At)
    ;   true
    ),
    tidy_indexes(Indexes, Suspension).

review_indexes(Table, Wanted) :-
    Table = table(All, _, _, Old, _),
    sweep(All, Alive, 0, Count),
    smallest_indexed(Smallest),
    (   Count < Smallest
    ->  New = [],
        Due = Smallest
    ;   indexes(Wanted, Old, Alive, Count, New),
        Due = Count
    ),
    '$setarg'(3, Table, Due),
    '$setarg'(4, Table, New).

indexes([], _, _, _, []) :- !.
indexes([Positions|Wanted], Old, Alive, Count, Indexes) :-
    (   buckets(Old, Positions, Buckets),
        functor(Buckets, _, Arity),
        Arity >> 1 >= Count
    ->  Indexes = [index(Positions, Buckets)|Rest]
    ;   new_index(Positions, Alive, Count, Index)
    ->  Indexes = [Index|Rest]
    ;   Indexes = Rest
    ),
    indexes(Wanted, Old, Alive, Count, Rest).

% The number of buckets is odd, so that multiples of a power of two spread out.
new_index(Positions, Alive, Count, Index) :-
    Alive = [Newest|_],
    key_hash(Positions, 5, Newest, 0, _),
    Size is min(3 * Count, 1 << 22) \/ 1,
    empty_bags(Size, Bags),
    Buckets =.. [buckets|Bags],
    Index = index(Positions, Buckets),
    reverse(Alive, OldestFirst),
    file_each(OldestFirst, Index).

empty_bags(Count, Bags) :-
    (   Count =:= 0
    ->  Bags = []
    ;   Bags = [[], 0|Rest],
        Fewer is Count - 1,
        empty_bags(Fewer, Rest)
    ).

file_each([], _) :- !.
file_each([Suspension|Later], Index) :-
    file(Index, Suspension),
    file_each(Later, Index).
