:- include('../harness').

main :- show_cases.

case(pairs_keys_values([a-1, b-2], _, _)).
case(pairs_keys_values(_, [a, b], _)).
case(pairs_keys([a-1, b-2], _)).
case(pairs_values([a-1, b-2], _)).
case(pairs_values([a], _)).
case(group_pairs_by_key([a-1, a-2, b-3, a-4], _)).
case(group_pairs_by_key([], _)).
case(transpose_pairs([b-2, c-1, a-2], _)).
case(map_list_to_pairs(atom_length, [abc, d], _)).
