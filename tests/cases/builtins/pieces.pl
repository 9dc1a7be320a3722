% Joining and splitting text.

:- encoding(utf8).
:- include('../harness').

main :- show_cases.

case(atom_concat(a, 1, _)).
case(atom_concat("a", b, _)).
case(atom_concat(_, _, añ)).
case(atom_concat(a, _, abc)).
case(atom_concat(_, c, abc)).
case(atom_concat(_, b, abc)).
case(atom_concat(X, X, abab)).
case(atom_concat(1, 2, 12)).
case(atom_concat(a, _, _)).
case(atom_concat(f(x), a, _)).
case(atom_concat([], a, _)).
case(string_concat(a, 1.5, _)).
case(string_concat(_, _, "ab")).
case(string_concat("a", _, abc)).
case(string_concat(_, "c", "abc")).
case(string_concat(a, b, ab)).
case(string_concat([a], b, _)).
case(text_concat(a, b, _)).
case(text_concat(a, "b", _)).
case(text_concat([a], [b], _)).
case(text_concat([0'a], [0'b], _)).
case(text_concat([a], b, _)).
case(text_concat(_, [c], [a, b, c])).
case(text_concat(_, _, "a")).
case(sub_atom(añb, _, _, _, _)).
case(sub_atom(hello, 1, 3, _, _)).
case(sub_atom(hello, 1, _, 1, _)).
case(sub_atom(hello, _, 2, 0, _)).
case(sub_atom(año, 1, _, _, _)).
case(sub_atom(año, _, 2, _, _)).
case(sub_atom(año, _, _, 1, _)).
case(sub_atom(ñañaña, _, _, _, ñaña)).
case(sub_atom(ab, _, _, _, '')).
case(sub_atom(hello, 0, _, _, he)).
case(sub_atom(hello, _, _, 0, lo)).
case(sub_atom(hello, _, _, 0, he)).
case(sub_atom(hello, _, 1, _, he)).
case(sub_atom(hello, 4, 2, _, _)).
case(sub_atom(hello, 1, 1, 1, _)).
case(sub_atom(abcd, N, _, N, _)).
case(sub_atom(123, _, 1, 0, _)).
case(sub_atom(a12, _, _, _, 12)).
case(sub_atom(abc, _, _, _, "b")).
case(sub_atom(abc, -1, _, _, _)).
case(sub_atom(abc, a, _, _, _)).
case(sub_atom(_, _, _, _, _)).
case(sub_atom(f(x), _, _, _, _)).
case(sub_atom(abc, _, _, _, f(x))).
case(sub_string("hello world", 6, 5, _, _)).
case(sub_string(abab, _, _, _, b)).
case(sub_string([a, b], 0, 1, _, _)).
case(sub_atom_icasechk('Hello', _, ell)).
case(sub_atom_icasechk('HELLO', _, ell)).
case(sub_atom_icasechk('HELLO', 0, ell)).

case(deterministic(sub_atom(abc, _, _, 0, bc))).
case(atomic_list_concat([a, 1, "s", 2.5], _)).
case(atomic_list_concat([], _)).
case(atomic_list_concat([a, _], _)).
case(atomic_list_concat([a|_], _)).
case(atomic_list_concat([f(x)], _)).
case(atomic_list_concat(a, _)).
case(atomic_list_concat([1, 2], 12)).
case(atomic_list_concat([a, b], "ab")).
case(atomic_list_concat([a, b, c], ', ', _)).
case(atomic_list_concat([a, b], 1, _)).
case(atomic_list_concat(_, ',', 'a,1,,b')).
case(atomic_list_concat(_, "--", "a--b")).
case(atomic_list_concat(_, ',', '')).
case(atomic_list_concat([_, b], ',', 'a,b')).
case(atomic_list_concat([1, _], ',', '1,2')).
case(atomic_list_concat([a|_], ',', 'a,b')).
case(atomic_list_concat(_, '', abc)).
case(atomic_list_concat(_, _, abc)).
case(atomic_list_concat(_, ',', _)).
case(atomic_concat(a, 1, _)).
case(atomics_to_string([a, 1, "b"], _)).
case(atomics_to_string([a, 1], ", ", _)).
case(split_string("a,b,,c", ",", "", _)).
case(split_string("/home//me/", "/", "", _)).
case(split_string("«ab»→ñ»,»", "→,", "«»", _)).
case(split_string("  a  b ", " ", " ", _)).
case(split_string("//a//b//", "/", "/", _)).
case(split_string(" a , b;c ", ",;", " ", _)).
case(split_string("  padded\n", "", " \n", _)).
case(split_string("", ",", "", _)).
case(split_string("a , b,  c", ", ", " ", _)).
case(split_string("   ", " ", " ", _)).
case(split_string("a·b", "·", [], _)).
case(split_string(_, "", "", _)).
case(split_string(f(x), "", "", _)).
case(string_lines("a\nb\n", _)).
case(string_lines(_, ["a", "b"])).
case(normalize_space(atom(_), '  a \n b  ')).
case(normalize_space(string(_), "a  b")).
case(normalize_space(codes(_), [' ', a])).
case(normalize_space(chars(_), 'a\tb')).

deterministic(Goal) :- call_cleanup(Goal, Done = true), ( Done == true -> true ; !, fail ).
