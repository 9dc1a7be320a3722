% Clauses whose tests look contrary, but both hold once the second has bound an argument that was believed ground.

:- dynamic given/1.

either(X, Y, _) :- X \== Y.
either(X, Y, a) :- X == Y.

main :-
    assertz(given([V, a, V])),
    given([X, Y, Z]),
    forall(either(X, Y, Z), ( var(X) -> writeln(apart) ; writeln(same) )).
