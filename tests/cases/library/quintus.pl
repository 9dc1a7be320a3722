:- include('../harness').

main :- show_cases.

case(otherwise).
case(abs(-1, _)).
case(pow(2, 3, _)).
case(sqrt(4, _)).
case(round(2.5, _)).
case(sign(-2, _)).
case(log10(100, _)).
case(atom_char(_, 97)).
case(genarg(_, f(a, b), _)).
case(simple(_)).
case(simple(f(x))).
case(prolog_flag(bounded, _)).
case(on_exception(ball, raise_exception(ball), _ = caught)).
case(midstring(ab, _, _)).
case(midstring(_, b, ac)).
case(midstring(abc, _, _, 1, 1)).
