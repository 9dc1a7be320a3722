% What SWI-Prolog 9.0.4 lacks or leaves undefined.

:- include('../support').

main :-
    forall(case(Goal), show(Goal)),
    portray_clause((wide :- use(t{name: "a text that takes up so much of the line that the dict is broken", offset: -1}))).

keys(Dict, Keys) :- findall(Key, get_dict(Key, Dict, _), Keys).

expansion_error(Text, Error) :-
    term_string(Clause, Text),
    catch(expand_term(Clause, _), error(Error, _), true).

case(keys(t{zebra: 1, apple: 2, 10: 3, 9: 4}, _)).
case(get_dict_ex(Key, t{a: 1}, _)) :- member(Key, [a, b]).
case(dict_same_keys(t{a: 1}, Other)) :- member(Other, [u{a: 2}, t{b: 1}, _]).
case(term_string(_, "\\+{a}")).
case(expansion_error("a(1).b(2)", _)).
