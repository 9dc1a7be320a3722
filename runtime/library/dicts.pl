% Lists of dicts as tables: aligning their keys, joining, slicing, and turning
% them into rows.

:- module(dicts,
          [ dict_fill/4, dict_keys/2, dict_no_fill/3, dict_size/2, dicts_join/3,
            dicts_join/4, dicts_same_keys/2, dicts_same_tag/2, dicts_slice/3,
            dicts_to_compounds/4, dicts_to_same_keys/3
          ]).

:- meta_predicate
    dicts_to_compounds(?, +, 3, ?),
    dicts_to_same_keys(+, 3, -).

%!  dict_size(+Dict, -Count)
%   Dict has Count keys.
dict_size(Dict, Count) :-
    must_be(dict, Dict),
    compound_name_arity(Dict, _, Arity),
    Count is Arity // 2.

%!  dict_keys(+Dict, -Keys)
%   Keys is the ordered set of the keys of Dict.
dict_keys(Dict, Keys) :-
    dict_pairs(Dict, _, Pairs),
    pairs_keys(Pairs, Keys).

%!  dicts_same_tag(+Dicts, ?Tag)
%   The tag of each of Dicts unifies with Tag.
dicts_same_tag(Dicts, Tag) :-
    maplist(has_tag(Tag), Dicts).

has_tag(Tag, Dict) :-
    is_dict(Dict, Tag).

%!  dicts_same_keys(+Dicts, ?Keys)
%   Each of Dicts has just the ordered set Keys.
dicts_same_keys(Dicts, Keys) :-
    maplist(has_keys(Keys), Dicts).

has_keys(Keys, Dict) :-
    is_dict(Dict),
    dict_keys(Dict, Keys).

%!  dicts_to_same_keys(+Dicts0, :OnEmpty, -Dicts)
%   Gives each dict every key that any has. A value that is missing comes from
%   call(OnEmpty, Key, Dict, Value).
dicts_to_same_keys(Dicts0, OnEmpty, Dicts) :-
    maplist(dict_keys, Dicts0, KeySets),
    ord_union(KeySets, Keys),
    maplist(widened(Keys, OnEmpty), Dicts0, Dicts).

widened(Keys, OnEmpty, Dict0, Dict) :-
    is_dict(Dict0, Tag),
    maplist(value(Dict0, OnEmpty), Keys, Values),
    keys_values_dict(Keys, Values, Tag, Dict).

value(Dict, OnEmpty, Key, Value) :-
    (   get_dict(Key, Dict, Own)
    ->  Value = Own
    ;   call(OnEmpty, Key, Dict, Value)
    ).

keys_values_dict(Keys, Values, Tag, Dict) :-
    pairs_keys_values(Pairs, Keys, Values),
    dict_pairs(Dict, Tag, Pairs).

%!  dict_fill(+Filler, +Key, +Dict, -Value)
%   An OnEmpty closure that gives a copy of Filler.
dict_fill(Filler, _, _, Value) :-
    copy_term(Filler, Value).

%!  dict_no_fill(+Key, +Dict, -Value)
%   An OnEmpty closure that raises an existence error.
dict_no_fill(Key, Dict, Value) :-
    get_dict_ex(Key, Dict, Value).

%!  dicts_join(+Key, +Dicts0, -Dicts)
%   Merges the dicts that have the same value for Key, and sorts by that value.
%   Fails if two of them disagree on another key.
dicts_join(Key, Dicts0, Dicts) :-
    sort(Key, @=<, Dicts0, Sorted),
    join_neighbours(Sorted, Key, Dicts).

join_neighbours([], _, []).
join_neighbours([First|Others], Key, Dicts) :-
    (   Others = [Second|Rest],
        key_order(=, Key, First, Second)
    ->  joined(First, Second, Both),
        join_neighbours([Both|Rest], Key, Dicts)
    ;   Dicts = [First|More],
        join_neighbours(Others, Key, More)
    ).

%!  dicts_join(+Key, +Dicts1, +Dicts2, -Dicts)
%   As dicts_join/3, but a dict is merged with at most one of the other list.
dicts_join(Key, Dicts1, Dicts2, Dicts) :-
    sort(Key, @=<, Dicts1, Left),
    sort(Key, @=<, Dicts2, Right),
    join_sorted(Left, Right, Key, Dicts).

join_sorted(Left, Right, Key, Dicts) :-
    (   Left = [First|_],
        Right = [Second|_]
    ->  key_order(Order, Key, First, Second),
        Dicts = [Dict|More],
        take(Order, Left, Right, Dict, LeftRest, RightRest),
        join_sorted(LeftRest, RightRest, Key, More)
    ;   append(Left, Right, Dicts)
    ).

take(<, [Dict|Left], Right, Dict, Left, Right).
take(>, Left, [Dict|Right], Dict, Left, Right).
take(=, [First|Left], [Second|Right], Dict, Left, Right) :-
    joined(First, Second, Dict).

key_order(Order, Key, Left, Right) :-
    get_dict_ex(Key, Left, LeftValue),
    get_dict_ex(Key, Right, RightValue),
    compare(Order, LeftValue, RightValue).

joined(Left, Right, Both) :-
    Left >:< Right,
    put_dict(Left, Right, Both).

%!  dicts_slice(+Keys, +Dicts0, -Dicts)
%   Keeps in each dict only those of Keys that it has.
dicts_slice(Keys, Dicts0, Dicts) :-
    sort(Keys, Set),
    maplist(slice(Set), Dicts0, Dicts).

slice(Keys, Dict0, Dict) :-
    dict_pairs(Dict0, Tag, Pairs0),
    include(has_key_among(Keys), Pairs0, Pairs),
    dict_pairs(Dict, Tag, Pairs).

has_key_among(Keys, Key-_) :-
    ord_memberchk(Key, Keys).

%!  dicts_to_compounds(?Dicts, +Keys, :OnEmpty, ?Compounds)
%   Each compound has the tag of its dict as its name, and the values of Keys as
%   its arguments. An unbound tag becomes row.
dicts_to_compounds(Dicts, Keys, OnEmpty, Compounds) :-
    maplist(dict_row(Keys, OnEmpty), Dicts, Compounds).

dict_row(Keys, OnEmpty, Dict, Row) :-
    (   is_dict(Dict, Tag)
    ->  ignore(Tag = row),
        maplist(value(Dict, OnEmpty), Keys, Values),
        compound_name_arguments(Row, Tag, Values)
    ;   compound_name_arguments(Row, Tag, Values),
        keys_values_dict(Keys, Values, Tag, Dict)
    ).
