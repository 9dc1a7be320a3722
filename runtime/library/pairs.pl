% Lists of Key-Value pairs.

:- module(pairs,
          [ group_pairs_by_key/2, map_list_to_pairs/3, pairs_keys/2,
            pairs_keys_values/3, pairs_values/2, transpose_pairs/2
          ]).

:- meta_predicate
    map_list_to_pairs(2, +, -).

%!  pairs_keys_values(?Pairs, ?Keys, ?Values)
%   Pairs joins Keys and Values position by position.
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%!  pairs_keys(?Pairs, ?Keys)
%   Keys has the key of each pair.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :-
    pairs_keys(Pairs, Keys).

%!  pairs_values(?Pairs, ?Values)
%   Values has the value of each pair.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :-
    pairs_values(Pairs, Values).

%!  group_pairs_by_key(+Pairs, -Groups)
%   Groups has a Key-Values pair for each run of pairs with identical keys.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    group(Pairs, Key, Values, Groups).

group([], _, [], []).
group([Key-Value|Pairs], Current, Values, Groups) :-
    (   Key == Current
    ->  Values = [Value|More],
        group(Pairs, Current, More, Groups)
    ;   Values = [],
        Groups = [Key-[Value|More]|Later],
        group(Pairs, Key, More, Later)
    ).

%!  transpose_pairs(+Pairs, -Transposed)
%   Transposed has each pair turned round, sorted on the new keys.
transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Turned, Values, Keys),
    keysort(Turned, Transposed).

%!  map_list_to_pairs(:KeyOf, +Values, -Pairs)
%   Pairs has each of Values under the key that call(KeyOf, Value, Key) gives.
map_list_to_pairs(KeyOf, Values, Pairs) :-
    add_keys(Values, KeyOf, Pairs).

add_keys([], _, []).
add_keys([Value|Values], KeyOf, [Key-Value|Pairs]) :-
    call(KeyOf, Value, Key),
    add_keys(Values, KeyOf, Pairs).
