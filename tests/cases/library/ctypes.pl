:- include('../harness').

main :- show_cases.

case(is_digit(0'7, 8, _)).
case(is_digit(0'8, 8, _)).
case(is_digit(0'z, 36, _)).
case(is_digit(0'Z, 36, _)).
case(is_digit(0'z, 40, _)).
case(is_digit(_, 12, 11)).
case(is_digit(_, 3, _)).
