% The types of characters.

:- encoding(utf8).
:- include('../harness').

main :- show_cases.

case(( member(C, [a, 'G', '7', '_', '(', ' ', +, é, 世]), findall(T, char_type(C, T), _) )).
case(findall(T, code_type(10, T), _)).
case(char_type(_, digit(5))).
case(findall(C-W, char_type(C, digit(W)), _)).
case(char_type(_, white)).
case(limit(3, code_type(_, upper))).
case(limit(2, char_type(_, lower(_)))).
case(char_type(_, paren(')'))).
case(char_type(_, upper(é))).
case(char_type(_, upper('A'))).
case(char_type(_, lower('A'))).
case(char_type('A', lower(_))).
case(( member(C, [a, 'A']), member(D, [a, 'A']), char_type(C, to_lower(D)) )).
case(( member(C, [a, 'A']), member(D, [a, 'A']), char_type(C, to_upper(D)) )).
case(( member(D, [a, 'A', +]), char_type(_, to_lower(D)), code_type(_, to_upper(D)) )).
case(char_type(f, xdigit(_))).
case(char_type('٣', decimal(_))).
case(char_type(178, decimal)).
case(char_type(0'a, alpha)).
case(code_type("a", csym)).
case(code_type(-1, space)).
case(code_type(_, end_of_file)).
case(char_type(end_of_file, _)).
case(char_type(a, digit(a))).
case(char_type(ab, alpha)).
case(char_type(a, colour)).
case(char_type(_, _)).
case(( member(C, `aZ7 `), findall(P, ( member(P, [is_alpha, is_digit, is_upper, is_space]), call(P, C) ), _) )).
case(( to_lower(0'A, _), to_upper(0'a, _), upper_lower(_, 0'b), is_digit(0'f, 16, _) )).
