% A comparison that has passed does not show that a constraint on the same operands would only fail.

:- use_module(library(clpfd)).

order(X, Y, greater) :- X > Y.
order(X, Y, equal) :- X #= Y.

orders(X, Y) :-
    catch(forall(order(X, Y, Order), writeln(Order)), error(Error, _), writeln(Error)).

main :-
    orders(2, 1),
    orders(1, 1),
    orders(2.5, 1).
