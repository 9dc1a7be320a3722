:- include('../harness').

main :- show_cases.

case(gensym(a, _)).
case(gensym(a, _)).
case(gensym("a", _)).
case(gensym(b, _)).
case(reset_gensym(a)).
case(gensym(a, _)).
case(gensym(b, _)).
case(reset_gensym).
case(gensym(b, _)).
case(gensym(_, _)).
case(gensym(f(x), _)).
