:- include('../harness').

main :- show_cases.

case(aggregate(count, age(_, _), _)).
case(aggregate(count, N^age(N, _), _)).
case(aggregate(bag(N), age(N, _), _)).
case(aggregate(sum(A), N^age(N, A), _)).
case(aggregate(sum(A), N, age(N, A), _)).
case(aggregate(max(A, N), age(N, A), _)).
case(aggregate(min(A + 1, N), age(N, A), _)).
case(aggregate(r(count, min(A), set(A)), N^age(N, A), _)).
case(aggregate(count, fail, _)).
case(aggregate_all(count, age(_, _), _)).
case(aggregate_all(count, fail, _)).
case(aggregate_all(sum(A / 2), age(_, A), _)).
case(aggregate_all(max(A), age(_, A), _)).
case(aggregate_all(min(A * 2), age(_, A), _)).
case(aggregate_all(min(A, N), age(N, A), _)).
case(aggregate_all(max(A), fail(A), _)).
case(aggregate_all(max(N), age(N, _), _)).
case(aggregate_all(bag(A), N^age(N, A), _)).
case(aggregate_all(set(A), age(_, A), _)).
case(aggregate_all(count-max(A), age(_, A), _)).
case(aggregate_all(r(count, max(A)), fail(A), _)).
case(aggregate_all(count, A, age(_, A), _)).
case(aggregate_all(_, true, _)).
case(aggregate_all(total, true, _)).
case(aggregate_all(r(1), true, _)).
case(foreach(member(X, [1, 2]), member(_, [X, a]))).
case(foreach(between(1, 2, X), _ = X)).
case(foreach(fail, fail)).
case(foreach(between(1, 3, X), push(X, Stack))) :- Stack = stack([], _).
case(free_variables(f(X, _, Z^g(Z), \+ _), X, [], _)).

age(sara, 25).
age(john, 25).
age(bob, 41).
age(bob, 41).

fail(_) :- fail.

push(X, Stack) :- arg(1, Stack, Xs), setarg(1, Stack, [X|Xs]).
