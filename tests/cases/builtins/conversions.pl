% From one form of text to another.

:- encoding(utf8).
:- include('../harness').

main :- show_cases.

case(atom_codes(año, _)).
case(atom_codes(12, _)).
case(atom_codes([], _)).
case(atom_codes(_, "ab")).
case(atom_codes(_, [0'1, 0'2])).
case(atom_codes(_, [a, b])).
case(atom_codes(_, [0'a|_])).
case(atom_codes(_, [-1])).
case(atom_codes(abc, "abc")).
case(atom_codes(abc, [0'a|_])).
case(atom_codes(f(x), _)).
case(atom_chars(1.5, _)).
case(atom_chars(_, ['1'])).
case(atom_chars(_, [a, f(b)])).
case(atom_chars(_, [a, _])).
case(atom_chars(_, [])).
case(atom_chars(_, foo)).
case(atom_string(12, _)).
case(atom_string([], _)).
case(atom_string(_, "12")).
case(atom_string(_, 12)).
case(atom_string(a, a)).
case(atom_string(_, _)).
case(string_chars("añ", _)).
case(string_chars(_, [a, b])).
case(string_chars(12, _)).
case(string_codes(_, [0'a])).
case(string_codes(abc, _)).
case(string_code(1, "año", _)).
case(string_code(2, año, _)).
case(string_code(0, "a", _)).
case(string_code(2, "a", _)).
case(string_code(-1, "a", _)).
case(get_string_code(1, "a", _)).
case(get_string_code(2, "a", _)).
case(text_to_string([h, i], _)).
case(text_to_string([], _)).
case(text_to_string(1, _)).
case(text_to_string(_, _)).
case(char_code(a, _)).
case(char_code(_, 0x4e16)).
case(char_code(_, _)).
case(char_code(ab, _)).
case(char_code(_, -1)).
case(char_code(_, a)).
case(number_codes(_, " 12")).
case(number_codes(_, "12 ")).
case(number_codes(_, "0x1F")).
case(number_codes(_, "+1.5e3")).
case(number_codes(_, "0'a")).
case(number_codes(_, "123456789012345678901234567890")).
case(number_codes(_, "a")).
case(number_codes(_, [])).
case(number_codes(_, _)).
case(number_codes(1, "01")).
case(number_codes(-1.5, _)).
case(number_codes(a, _)).
case(number_chars(12, [_, _])).
case(number_chars(_, ['1', 2])).
case(atom_number('12', _)).
case(atom_number('-0x10', _)).
case(atom_number('+1', _)).
case(atom_number(' 1', _)).
case(atom_number('1 ', _)).
case(atom_number('- 1', _)).
case(atom_number("1.0e10", _)).
case(atom_number(a, _)).
case(atom_number('', _)).
case(atom_number(_, 1.5)).
case(atom_number(_, _)).
case(atom_number(1, _)).
case(number_string(_, "  42  ")).
case(number_string(_, "4 2")).
case(number_string(_, "x")).
case(number_string(1.0, _)).
case(number_string(_, _)).
case(name(_, "12")).
case(name(_, [0'a, 0'1])).
case(name(_, " 1")).
case(name(12, _)).
case(name(f(x), _)).
case(name(_, _)).
case(atom_length(año, _)).
case(atom_length(123, _)).
case(atom_length("", _)).
case(atom_length([], _)).
case(atom_length(_, _)).
case(atom_length(f(x), _)).
case(atom_length(a, a)).
case(atom_length(a, -1)).
case(string_length("世界", _)).
case(string_length([a, b], _)).
case(upcase_atom('año 1', _)).
case(upcase_atom(straße, _)).
case(downcase_atom('ÉTÉ', _)).
case(downcase_atom('ΟΔΟΣ', _)).
case(downcase_atom(12, _)).
case(upcase_atom(_, _)).
case(string_upper(abc, _)).
case(string_lower("ABC", _)).
case(string_lower("ABC", abc)).
case(number_codes(_, "/**/1")).
case(string_bytes("é世", _, utf8)).
case(string_bytes(_, [0, 233], utf16be)).
case(string_bytes(_, [233], utf16le)).
case(string_bytes("世", _, iso_latin_1)).
