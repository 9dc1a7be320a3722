:- include('../harness').

main :- show_cases.

case(member(_, [a, b, c])).
case(member(a, [a, b, a])).
case(limit(2, member(a, _))).
case(append(_, _, [a, b])).
case(append([[a], [], [b, c]], _)).
case(append([_, _], [a])).
case(append(a, _)).
case(append([[a]|_], _)).
case(prefix(_, [a, b])).
case(select(_, [a, b, c], _)).
case(select(a, _, [b, c])).
case(selectchk(b, [a, b, c, b], _)).
case(selectchk(z, [a], _)).
case(select(b, [a, b, c, b], 2, _)).
case(selectchk(b, [a, b, c, b], 2, _)).
case(nextto(_, _, [a, b, c])).
case(delete([f(1), g, _, f(2)], f(_), _)).
case(nth0(_, [a, b], _)).
case(nth0(1, _, x)).
case(nth0(-1, [a], _)).
case(nth1(2, [a, b, c], _)).
case(nth1(4, [a, b, c], _)).
case(nth1(a, [a], _)).
case(nth0(_, [a, b], _, _)).
case(nth1(_, _, x, [a, b])).
case(nth1(2, _, x, [a, b])).
case(nth0(-1, [a], _, _)).
case(nth1(0, [a], _, _)).
case(last([a, b, c], _)).
case(last([], _)).
case(proper_length([a, b], _)).
case(proper_length([a|_], _)).
case(same_length(_, [a, b])).
case(reverse([a, b, c], _)).
case(reverse(_, [a, b, c])).
case(limit(2, reverse([a|_], _))).
case(permutation([1, 2, 3], _)).
case(permutation(_, [1, 2, 3])).
case(permutation([1, 2], [_, _, _])).
case(limit(4, permutation(_, _))).
case(permutation([a|b], _)).
case(permutation([a], b)).
case(flatten([a, [_, []], [[b]]|c], _)).
case(flatten(a, _)).
case(flatten([[a]], [[a]])).
case(clumped([a, a, b, a], _)).
case(max_member(_, [1, f(x), a])).
case(min_member(_, [b, 2, a])).
case(max_member(_, [])).
case(max_member(@>=, _, [2, 1, 3])).
case(min_member(@>=, _, [2, 3, 1])).
case(sum_list([1, 2.5, 3], _)).
case(sum_list([], _)).
case(sum_list([a], _)).
case(max_list([1, 3, 2], _)).
case(min_list([2, 1.5, 3], _)).
case(max_list([], _)).
case(numlist(-1, 3, _)).
case(numlist(2, 1, _)).
case(numlist(1, _, _)).
case(numlist(1, 2.0, _)).
case(is_set([a, _, _])).
case(is_set([a, b, a])).
case(list_to_set([b, 1, 1.0, X, a, X, b, _], _)).
case(list_to_set([a|_], _)).
case(intersection([a, b, c], [c, a], _)).
case(intersection([a], [a], [])).
case(union([a, b, c], [c, d, a], _)).
case(subtract([a, b, c, b], [b], _)).
case(subset([_, b], [a, b])).
case(subset([z], [a, b])).
