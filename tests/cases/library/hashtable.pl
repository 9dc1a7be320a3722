:- include('../harness').

main :- show_cases.

case(after([], _)).
case(after([put(b, 1), put(a, 2), put(b, 3)], _)).
case(after([put(a, 1), put_new(a, 2)], _)).
case(after([put(f(1), x), update(f(1), _, y), get(f(1), _)], _)).
case(after([update(a, _, y)], _)).
case(after([put(a, 1, none, _), put(a, 2, none, _)], _)).
case(after([put(a, 1), put(b, 2), del(a, _), size(_), keys(_), gen(_, _)], _)).
case(after([put(_, 1)], _)).
case(grows_and_backtracks).

after(Steps, Pairs) :-
    ht_new(Table),
    maplist(step(Table), Steps),
    ht_pairs(Table, Pairs).

% The calls are written out so that they are compiled.
step(Table, put(Key, Value)) :- ht_put(Table, Key, Value).
step(Table, put(Key, Value, IfNew, Old)) :- ht_put(Table, Key, Value, IfNew, Old).
step(Table, put_new(Key, Value)) :- ht_put_new(Table, Key, Value).
step(Table, update(Key, Old, New)) :- ht_update(Table, Key, Old, New).
step(Table, get(Key, Value)) :- ht_get(Table, Key, Value).
step(Table, del(Key, Value)) :- ht_del(Table, Key, Value).
step(Table, size(Size)) :- ht_size(Table, Size).
step(Table, keys(Keys)) :- ht_keys(Table, Keys).
step(Table, gen(Key, Value)) :- ht_gen(Table, Key, Value).

grows_and_backtracks :-
    scrambled(300, Keys),
    pairs_keys_values(Pairs, Keys, Keys),
    ht_pairs(Table, Pairs),
    ht_is_hashtable(Table),
    \+ \+ maplist(ht_del(Table), Keys, _),
    ht_size(Table, 300),
    maplist(ht_get(Table), Keys, Keys).
