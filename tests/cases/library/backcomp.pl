:- include('../harness').

main :- show_cases.

case(concat(a, b, _)).
case(concat_atom([a, 1], _)).
case(concat_atom(_, ',', 'a,b')).
case(merge([a, c], [a, b], _)).
case(merge_set([a, c], [a, b], _)).
case(string_to_atom(_, a)).
case(string_to_list("ab", _)).
case(substring("hello", 2, 3, _)).
case(sformat(_, '~w!', [a])).
case(sumlist([1, 2], _)).
case(sublist(atom, [a, 1], _)).
case(checklist(atom, [a, 1])).
case('C'([a, b], _, _)).
case(feature(bounded, _)).
case(free_variables(f(X, _, X), _)).
case(proper_list([a|_])).
case(write_ln('a b')).
case(setup_and_call_cleanup(true, displayq('A' + 1), nl)).
case(pending_after_one("abc", _)).

pending_after_one(Text, Codes) :-
    setup_call_cleanup(open_string(Text, In), ( get_char(In, _), read_pending_input(In, Codes, []) ), close(In)).
