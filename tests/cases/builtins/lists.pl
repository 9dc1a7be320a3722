% Length, membership and sorting.

:- include('../harness').

main :- show_cases.

case(length([a, b], _)).
case(length([a, b], 3)).
case(length(_, 2)).
case(length([a|_], 3)).
case(length([a, b|_], 1)).
case(limit(3, length([a|_], _))).
case(length(_, -1)).
case(length([a], -1)).
case(length(_, a)).
case(length([a|b], _)).
case(length(L, L)).
case(\+ catch(length(_, 10000000000), error(resource_error(_), _), fail)).
case('$skip_list'(_, [a, b|c], _)).
case(memberchk(b, [a, b, b])).
case(memberchk(c, [a, b])).
case(memberchk(f(_, 2), [f(a, 1), f(b, 2), f(c, 2)])).
case(memberchk(c, [a|_])).
case(memberchk(c, [a|b])).
case(( dif(X, a), memberchk(X, [a, b, c]) )).
case(sort([c, 1, "s", f(x), 2.0, a, 1, _, 1.0, c], _)).
case(sort([3, -1, 2, 3], _)).
case(sort([a|_], _)).
case(sort(a, _)).
case(msort([b, a, c, a], _)).
case(keysort([b-1, a-2, b-0, a-1], _)).
case(keysort([2-b, 1-b, 2-a], _)).
case(keysort([a-1, b], _)).
case(keysort([a-1, _], _)).
case(sort(0, @>=, [1, 3, 2, 3], _)).
case(sort(0, @>, [a, c, b, c], _)).
case(sort(1, @<, [f(2, a), f(1, b), f(2, c), f(1, d)], _)).
case(sort(1, @>, [f(2, a), f(1, b), f(2, c), f(1, d)], _)).
case(sort(1, @>=, [f(x, a), f(w, b), f(x, c), f(w, d)], _)).
case(sort([2, 1], @=<, [f(1, g(b)), f(2, g(a))], _)).
case(sort(3, @<, [f(1), f(2)], _)).
case(sort(1, @<, [a, b], _)).
case(sort(-1, @<, [a], _)).
case(sort(0, up, [a], _)).
case(sorts_many).
case(sorts_a_cycle).

sorts_many :-
    scrambled(500, Numbers),
    findall(k(Key)-N, ( member(N, Numbers), Key is N mod 7 ), Pairs),
    keysort(Pairs, Sorted),
    findall(k(Key)-N, ( between(0, 6, Key), member(k(Key)-N, Pairs) ), Sorted).

sorts_a_cycle :- List = [b, a, c|List], sort(List, [a, b, c]).
