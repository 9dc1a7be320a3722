% The built-ins on dicts, dicts as options, and library(dicts).

:- include('../support').
:- use_module(library(dicts)).

main :-
    forall(case(Goal), show(Goal)).

% More keys than a linear search is used for.
large(Found) :-
    scrambled(50, Numbers),
    findall(Key-N, ( member(N, Numbers), ( Key = N ; atom_concat(k, N, Key) ) ), Pairs),
    dict_pairs(Dict, t, Pairs),
    forall(member(Key-N, Pairs), get_dict(Key, Dict, N)),
    findall(V, ( member(Key, [0, 50, k7, k51]), get_dict(Key, Dict, V) ), Found).

assigned(How, During, After) :-
    Dict = t{a: old, own: _},
    findall(V, ( call(How, a, Dict, new), get_dict(a, Dict, V) ), [During]),
    get_dict(a, Dict, After).

kind(Term, callable) :- callable(Term).
kind(Term, compound) :- compound(Term).

known_kind(Kind) :- ( callable(t{a: _}) -> Kind = callable ; Kind = other ).

value(Key, Dict, Value) :- get_dict(Key, Dict, Value).

case(is_dict(Term, _)) :- member(Term, [t{}, [], dict(t), _]).
case(kind(Term, _)) :- member(Term, [t{}, t(1)]).
case(known_kind(_)).
case(value(Key, t{a: 1, b: 2}, _)) :- member(Key, [b, c, _, "a"]).
case(value(a, [a-1], _)).
case(large(_)).
case(get_dict(a, t{a: 1}, _, _, 2)).
case(put_dict(Key, t{b: 1}, 2, _)) :- member(Key, [a, b, c, 0, _]).
case(put_dict(u{a: 0, c: 0, e: 0}, t{b: 1, c: 1, f: 1}, _)).
case(del_dict(Key, t{a: 1, b: 2}, _, _)) :- member(Key, [a, b, c]).
case(dict_create(_, t, Data)) :- member(Data, [[d:1, c=2, b-3, a(4)], [a=1, a=2], [a], [1.5=a], none, _]).
case(dict_pairs(_, t, Pairs)) :- member(Pairs, [[b-1, a-2], [a]]).
case(dict_pairs(t{b: 1, a: 2, 3: c}, _, _)).
case(Part :< t{a: 1, b: 2}) :- member(Part, [_{a: _}, _{c: _}, u{}]).
case(Other >:< t{a: 1, b: 2}) :- member(Other, [_{a: _, c: 3}, _{a: 2}]).
case(select_dict(_{a: _}, t{a: 1, b: 2}, _)).
case(assigned(How, _, _)) :- member(How, [b_set_dict, nb_set_dict, nb_link_dict]).
case(b_set_dict(b, t{a: 1}, 2)).
case(must_be(dict, Term)) :- member(Term, [t{}, []]).
case(sort(Key, @>=, [t{a: f(1)}, t{a: f(2)}], _)) :- member(Key, [a, [a, 1], b]).
case(sort(a, @<, [f(1), f(2)], _)).
case(option(Option, t{a: 1})) :- member(Option, [a(_), b(_)]).
case(select_option(Option, t{a: 1, b: 2}, _, none)) :- member(Option, [a(_), c(_)]).
case(merge_options(t{a: 1}, [a(2), b(3)], _)).
case(dict_options(_, [a(1), b = 2, a(3)])).
case(dict_options(t{a: 1}, _)).
case(dict_keys(t{b: 1, a: 2}, _)).
case(dict_size(t{b: 1, a: 2}, _)).
case(dicts_same_tag([t{}, Other], _)) :- member(Other, [t{a: 1}, u{}]).
case(dicts_same_keys([t{a: 1}, Other], _)) :- member(Other, [u{a: 2}, t{b: 1}]).
case(dicts_to_same_keys([t{a: 1}, t{b: 2}], OnEmpty, _)) :- member(OnEmpty, [dict_fill(null), dict_no_fill]).
case(dicts_join(a, [t{a: 2, b: 1}, t{a: 1}, Other], _)) :- member(Other, [t{a: 2, c: 3}, t{a: 2, b: 3}]).
case(dicts_join(a, [t{a: 1, b: 1}, t{a: 3}], [t{a: 2}, t{a: 1, c: 2}], _)).
case(dicts_slice([b, z], [t{a: 1, b: 2}], _)).
case(dicts_to_compounds([_{a: 1}, t{a: 2, b: 3}], [a, b], dict_fill(null), _)).
case(dicts_to_compounds(_, [a, b], dict_fill(null), [t(1, 2)])).
