:- include('../harness').

main :- show_cases.

case(distinct(member(_, [a, b, a]))).
case(distinct(X, member(X-_, [1-a, 2-b, 1-c]))).
case(distinct(X, member(X, [f(_), f(_), f(a)]))).
case(reduced(member(_, [a, b, a]))).
case(reduced(X, member(X, [a, b, a, c, a]), [size_limit(2)])).
case(limit(2, between(1, inf, _))).
case(limit(0, true)).
case(limit(infinite, member(_, [a, b]))).
case(limit(_, true)).
case(offset(2, between(1, 4, _))).
case(offset(-1, true)).
case(call_nth(member(_, [a, b]), _)).
case(call_nth(between(5, inf, _), 3)).
case(call_nth(true, 2)).
case(call_nth(true, 0)).
case(call_nth(true, a)).
case(order_by([desc(X)], member(X-_, [1-a, 2-b, 1-c]))).
case(order_by([asc(X), desc(Y)], member(X-Y, [1-a, 2-b, 1-c]))).
case(order_by([], true)).
case(order_by([up], true)).
case(group_by(X, Y, member(X-Y-_, [b-1-p, a-2-q, b-3-r]), _)).
