:- include('../support.pl').

main :- forall(case(Goal), show(Goal)).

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

step(Table, Step) :-
    Step =.. [Name|Arguments],
    atom_concat(ht_, Name, Full),
    Goal =.. [Full, Table|Arguments],
    call(Goal).

grows_and_backtracks :-
    scrambled(300, Keys),
    pairs_keys_values(Pairs, Keys, Keys),
    ht_pairs(Table, Pairs),
    ht_is_hashtable(Table),
    \+ \+ maplist(ht_del(Table), Keys, _),
    ht_size(Table, 300),
    maplist(ht_get(Table), Keys, Keys).
