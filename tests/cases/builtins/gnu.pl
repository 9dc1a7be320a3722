% GNU Prolog's extras.
% options: --dialect gnu

:- include('../harness').

main :- show_cases.

case(g_read(unset, _)).
case(( g_assign(v, f(X)), X = 1, g_read(v, _) )).
case(( g_assignb(v, 2), g_read(v, _) )).
case(( g_link(v, f(X)), X = 1, g_read(v, _) )).
case(g_read(v, _)).
case(( g_assign(n, 5), g_inc(n), g_inco(n, _), g_dec(n, _, _), g_read(n, _) )).
case(g_inc(v)).
case(( g_assign(n, 0), g_set_bit(n, 3), g_set_bit(n, 0), g_reset_bit(n, 0), g_test_set_bit(n, 3), g_read(n, _) )).
case(( g_assign(a, g_array(2, g_array(3))), g_assign(a(1, 2), x), g_read(a, _), g_array_size(a(0), _) )).
case(( g_assign(i, 1), g_read(a(i), _) )).
case(g_read(a(2), _)).
case(g_read(n(0), _)).
case(( g_assign(b, g_array([p, q(_)])), g_assign(b, g_array_extend(3, r)), g_read(b, _) )).
case(( g_assign(c, g_array_auto(2, z)), g_assign(c(5), y), g_read(c, _) )).
case(g_assign(_, 1)).
case(g_assign(1, 1)).
case(for(_, 1, 2)).
case(call_det(member(_, [a]), _)).
case(number_atom(_, '12')).
case(number_atom(1.5, _)).
case(lower_upper(a, _)).
case(lower_upper(_, 'B')).
case(suffix(_, [a, b])).
case(sublist(_, [a, b, c])).
case(partial_list([a|_])).
case(list_or_partial_list([a|b])).
case(( copy_term(List, L), sort(L) )) :- List = [c, a, b, a].
case(argument_list(_)).
case(argument_counter(_)).
case(argument_value(1, _)).
case(( set_seed(3), get_seed(_) )).
case(writeq_to_atom(_, f('A'))).
case(format_to_atom(_, '~a-~d', [a, 1])).
case(read_from_atom('f(X, X).', _)).
case(( read_integer(_), read_number(_), read_atom(_), read_integer(_), get_char(_) )).
