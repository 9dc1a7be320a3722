:- include('../harness').
:- use_module(library(dcg/high_order)).

main :- show_cases.

case(phrase(sequence(item, _), [1, 2, x], _)).
case(phrase(sequence(item, [1, 2]), _)).
case(phrase(sequence(item, [and], _), [1, and, 2, x], _)).
case(phrase(sequence(item, [and], _), [1, and], _)).
case(phrase(sequence(item, [and], _), [x], _)).
case(phrase(sequence(item, [and], [1, 2, 3]), _)).
case(phrase(sequence([open], item, [and], [close], _), [open, 1, and, 2, close])).
case(phrase(sequence([open], item, [and], [close], _), [open, close])).
case(phrase(optional(item(X), {X = 0}), [7], _)).
case(phrase(optional(item(X), {X = 0}), [x], _)).
case(phrase(foreach(between(1, 3, X), item(X)), _)).
case(phrase(foreach(between(1, 2, X), [X, _], [and]), _)).
case(phrase(foreach(fail, [x], [and]), _)).

item(N) --> [N], { integer(N) }.
