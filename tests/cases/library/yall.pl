:- include('../harness').
:- use_module(library(yall)).

main :- show_cases.

case(maplist([X, Y]>>(Y is X * X), [1, 2, 3], _)).
case(maplist([X]>>(X = 1 ; X = 2), [_, _])).
case(maplist([X, Y]>>(Y = X-_), [a, b], _)).
case(maplist({Z}/[X, Y]>>(Y = X-Z), [a, b], _)).
case(maplist([A-B, B-A]>>true, [1-a, 2-b], _)).
case(maplist([X]>>atom_concat(X, '!'), [a, b], _)).
case(foldl([X, S0, S]>>(S is S0 + X), [1, 2, 3], 0, _)).
case(call([]>>true)).
case(call([A, B, C, D, E, F, G]>>(G = [A, B, C, D, E, F]), 1, 2, 3, 4, 5, 6, _)).
case(call({X}/member(X-_, [1-a, 2-b]))).
case(call({}/succ, 1, _)).
case(call(a>>true, 1)).
case(call(_>>true, 1)).
case(call(a/[_]>>true, 1)).
case(too_few_arguments(_)).
case(is_lambda([X]>>atom(X))).
case(is_lambda({X}/atom(X))).
case(is_lambda(a>>b)).
case(lambda_calls([X]>>f(X), [a, b], _)).
case(lambda_calls([X]>>f(X), 2, _)).

too_few_arguments(Domain) :-
    catch(call([_, _]>>true, 1), error(domain_error(Domain, _), _), true).
