% Evaluable functions that a program defines.

:- use_module(library(arithmetic)).
:- arithmetic_function(twice/1).
:- arithmetic_function(answer/0).

twice(X, Y) :- Y is 2 * X.
answer(42).

main :-
    X is 1 + twice(twice(1 + 2)),
    (   twice(X) < answer
    ->  Order = less
    ;   Order = not_less
    ),
    arithmetic_expression_value(answer - twice(4), Y),
    print([X, Order, Y]),
    nl.
