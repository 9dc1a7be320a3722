:- include('../harness').

main :- show_cases.

age(ann, 11). age(bob, 8). age(cat, 11). age(dan, 5).
twin(1, f(_)). twin(2, f(_)). twin(3, g(X, X)). twin(4, g(Y, Y)).
endless_prefix :- Goal = _^Goal, bagof(a, Goal, _).

case(bagof(N, age(N, _), _)).
case(bagof(N, A^age(N, A), _)).
case(bagof(N, user:(A^age(N, A)), _)).
case(bagof(N, age(N, 99), _)).
case(bagof(N, age(N, _), [_, _])).
case(bagof(N, twin(N, _), _)).
case(bagof(X, member(X, [_, b, _]), _)).
case(bagof(X, ( X = Y ; X = _ ; Y = 1 ), [_, _])).
case(bagof(_, _, _)).
case(bagof(_, _^1, _)).
case(endless_prefix).
case(setof(A, N^age(N, A), _)).
case(setof(A-Ns, setof(N, age(N, A), Ns), _)).
case(setof(X-Y, ( member(X, [2, 1, 2]), member(Y-_, [b-1, a-1, c-2]) ), _)).
case(findall(X, member(X, [1, 2]), _, [end])).
case(findnsols(2, X, member(X, [a, b, c, d, e]), _)).
case(findnsols(2, X, member(X, [a, b, c, d]), _)).
case(findnsols(2, X, member(X, [a]), _, [end])).
case(findnsols(0, X, member(X, [a]), _)).
case(findnsols(2, _, fail, _)).
case(findnsols(-1, _, true, _)).
case(once(findnsols(3, X, between(1, inf, X), _))).
case(catch(throw(error(mine, _)), _, true)).
case(apply(append([a]), [[b], _])).
