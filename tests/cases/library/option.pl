:- include('../harness').

main :- show_cases.

case(option(a(_), [b(1), a(2), a(3)])).
case(option(a(_), [a = 1])).
case(option(a(_), [a = 1, a(2)])).
case(option(a(3), [a(2), a(3)])).
case(option(a(_), [])).
case(option(a, [a])).
case(option(_, [a(1)])).
case(option(a(_), [b(1)], default)).
case(option(a(1), [a(2)], 1)).
case(select_option(a(_), [b, a(1), a(2)], _)).
case(select_option(a(_), [b], _, default)).
case(merge_options([b(1), a = 2], [c(1), b(3)], _)).
case(merge_options([b(1), a = 2], [], _)).
case(merge_options([b(1, 2)], [b(1)], _)).
case(meta_options(=(a), [a(x), b = y, a = z, a(m:k)], _)).
