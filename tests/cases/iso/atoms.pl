% Atoms and the spelling of numbers.
% options: --dialect iso

:- include(support).

case(atom_length('enchanted evening', _)).
case(atom_length('', _)).
case(atom_length([], _)).
case(atom_length(scarlet, 5)).
case(atom_length(_, 4)).
case(atom_length(1.23, _)).
case(atom_length([a], _)).
case(atom_length(a, '4')).
case(atom_length(a, -1)).
case(atom_concat(hello, ' world', _)).
case(atom_concat(_, ' world', 'small world')).
case(atom_concat(hello, ' world', 'small world')).
case(atom_concat(_, _, ab)).
case(atom_concat(small, _, _)).
case(atom_concat(_, a, _)).
case(atom_concat(f(a), b, _)).
case(atom_concat(a, 1, _)).
case(atom_concat(_, _, 12)).
case(sub_atom(abracadabra, 0, 5, _, _)).
case(sub_atom(abracadabra, _, 5, 0, _)).
case(sub_atom(abracadabra, 3, _, 3, _)).
case(sub_atom(abracadabra, _, 2, _, ab)).
case(sub_atom(ab, _, _, _, _)).
case(sub_atom(ab, 3, _, _, _)).
case(sub_atom(_, 0, 1, _, _)).
case(sub_atom(12, 0, 1, _, _)).
case(sub_atom(ab, _, _, _, 1)).
case(sub_atom(ab, a, _, _, _)).
case(sub_atom(ab, _, a, _, _)).
case(sub_atom(ab, _, _, -1, _)).
case(atom_chars([], _)).
case(atom_chars('', _)).
case(atom_chars(_, ['1'])).
case(atom_chars(ab, [a|_])).
case(atom_chars(ab, [b, a])).
case(atom_chars(_, _)).
case(atom_chars(_, [a|_])).
case(atom_chars(_, [a, _])).
case(atom_chars(_, [a, bc])).
case(atom_chars(_, [0'a])).
case(atom_chars(_, a)).
case(atom_chars(f(a), _)).
case(atom_chars(1, _)).
case(atom_codes(ab, _)).
case(atom_codes(_, "ab")).
case(atom_codes(_, [0'a|_])).
case(atom_codes(_, [-1])).
case(atom_codes(_, [a])).
case(atom_codes(_, a)).
case(atom_codes(1, _)).
case(char_code(a, _)).
case(char_code(_, 0'c)).
case(char_code(b, 0'a)).
case(char_code(_, _)).
case(char_code(ab, _)).
case(char_code(_, a)).
case(char_code(_, -2)).
case(number_chars(33, _)).
case(number_chars(3.5, _)).
case(number_chars(_, ['3', '.', '5', 'E', +, '0'])).
case(number_chars(3, ['0', '3'])).
case(number_chars(_, [-, '2', '5'])).
case(number_chars(_, ['\n', ' ', '3'])).
case(number_chars(_, ['0', x, f])).
case(number_chars(_, ['0', '''', a])).
case(number_chars(12, [_|_])).
case(\+ catch(number_chars(_, ['3', ' ']), error(syntax_error(_), _), fail)).
case(\+ catch(number_chars(_, [a]), error(syntax_error(_), _), fail)).
case(\+ catch(number_chars(_, []), error(syntax_error(_), _), fail)).
case(number_chars(_, _)).
case(number_chars(_, ['1', _])).
case(number_chars(_, ['1', 2])).
case(number_chars(_, 4)).
case(number_chars(a, _)).
case(number_codes(33, _)).
case(number_codes(_, " 0b101")).
case(number_codes(_, "/* comment */1")).
case(number_codes(_, [0'1|_])).
case(number_codes(_, [0'1, -1])).
case(number_codes(_, 4)).
case(number_codes(a, _)).
