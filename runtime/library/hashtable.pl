% Hash tables that are changed in place, until backtracking. Keys are ground.
%
% A table is ht(Count, Buckets), and a bucket is a list of Key-Value.

:- module(hashtable,
          [ ht_del/3,
            ht_gen/3,
            ht_get/3,
            ht_is_hashtable/1,
            ht_keys/2,
            ht_new/1,
            ht_pairs/2,
            ht_put/3,
            ht_put/5,
            ht_put_new/3,
            ht_size/2,
            ht_update/4
          ]).

%!  ht_new(-Table)
ht_new(Table) :-
    empty_buckets(8, Buckets),
    Table = ht(0, Buckets).

empty_buckets(Size, Buckets) :-
    length(Empties, Size),
    maplist(=([]), Empties),
    Buckets =.. [buckets|Empties].

%!  ht_is_hashtable(@Term)
ht_is_hashtable(Term) :-
    subsumes_term(ht(_, _), Term),
    Term = ht(Count, Buckets),
    integer(Count),
    compound(Buckets).

%!  ht_size(+Table, -Count)
ht_size(ht(Count, _), Count).

%!  ht_get(+Table, +Key, -Value)
ht_get(ht(_, Buckets), Key, Value) :-
    bucket(Buckets, Key, _, Bucket),
    memberchk(Key-Found, Bucket),
    Value = Found.

%!  ht_put(!Table, +Key, +Value)
%   Adds Key, or replaces its value.
ht_put(Table, Key, Value) :-
    ht_put(Table, Key, Value, _, _).

%!  ht_put(!Table, +Key, +Value, +IfNew, -Old)
%   As ht_put/3. Old is the value that Key had, or IfNew.
ht_put(Table, Key, Value, IfNew, Old) :-
    (   ht_update(Table, Key, Found, Value)
    ->  Old = Found
    ;   add(Table, Key, Value),
        Old = IfNew
    ).

%!  ht_put_new(!Table, +Key, +Value)
%   Adds Key, and fails if it is there already.
ht_put_new(Table, Key, Value) :-
    \+ ht_get(Table, Key, _),
    add(Table, Key, Value).

%!  ht_update(!Table, +Key, ?Old, +New)
%   Replaces the value of Key, and fails if it has none.
ht_update(ht(_, Buckets), Key, Old, New) :-
    bucket(Buckets, Key, Position, Bucket),
    selectchk(Key-Old, Bucket, Others),
    setarg(Position, Buckets, [Key-New|Others]).

%!  ht_del(!Table, +Key, -Value)
ht_del(Table, Key, Value) :-
    Table = ht(Count, Buckets),
    bucket(Buckets, Key, Position, Bucket),
    selectchk(Key-Value, Bucket, Others),
    setarg(Position, Buckets, Others),
    Fewer is Count - 1,
    setarg(1, Table, Fewer).

%!  ht_gen(+Table, ?Key, ?Value)
%   Enumerates the pairs, in no particular order.
ht_gen(ht(_, Buckets), Key, Value) :-
    all_pairs(Buckets, Pairs),
    member(Key-Value, Pairs).

%!  ht_pairs(?Table, ?Pairs)
%   Pairs is in the order of the keys. An unbound Table is made from it.
ht_pairs(Table, Pairs) :-
    (   var(Table)
    ->  must_be(list, Pairs),
        ht_new(Table),
        maplist(put_pair(Table), Pairs)
    ;   Table = ht(_, Buckets),
        all_pairs(Buckets, Unsorted),
        keysort(Unsorted, Pairs)
    ).

put_pair(Table, Key-Value) :-
    ht_put(Table, Key, Value).

%!  ht_keys(+Table, -Keys)
ht_keys(Table, Keys) :-
    ht_pairs(Table, Pairs),
    pairs_keys(Pairs, Keys).

bucket(Buckets, Key, Position, Bucket) :-
    term_hash(Key, Hash),
    (   var(Hash)
    ->  instantiation_error(Key)
    ;   functor(Buckets, _, Size),
        Position is Hash mod Size + 1,
        arg(Position, Buckets, Bucket)
    ).

all_pairs(Buckets, Pairs) :-
    Buckets =.. [_|Lists],
    append(Lists, Pairs).

add(Table, Key, Value) :-
    Table = ht(Count, Buckets),
    file(Buckets, Key-Value),
    More is Count + 1,
    setarg(1, Table, More),
    functor(Buckets, _, Size),
    (   More > Size
    ->  Larger is min(4 * Size, 1 << 23),
        rehash(Table, Size, Larger)
    ;   true
    ).

rehash(Table, Size, Larger) :-
    (   Larger > Size
    ->  arg(2, Table, Old),
        all_pairs(Old, Pairs),
        empty_buckets(Larger, New),
        maplist(file(New), Pairs),
        setarg(2, Table, New)
    ;   true
    ).

file(Buckets, Key-Value) :-
    bucket(Buckets, Key, Position, Bucket),
    setarg(Position, Buckets, [Key-Value|Bucket]).
