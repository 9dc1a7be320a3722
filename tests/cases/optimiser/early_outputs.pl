% An output that was made before a condition escaped keeps its value when that condition fails.

noisy(X) :- freeze(X, write('.')).

own(_, first).
own(X, Box) :- Box = box(Y), same_term(Box, Box), ( X = 1, X > 1 -> Y = then ; Y = else ).

refuse(X, Y) :- ( X = 1, X > 1 -> Y = then ; Y = else ).

callers(_, first).
callers(X, Box) :- Box = box(Y), same_term(Box, Box), refuse(X, Y).
callers(_, last).

guarded(X, Box) :- Box = box(Y), same_term(Box, Box), ( X = 1, X > 1 -> Y = then ; Y = else ).
guarded(_, last).

main :-
    forall(( noisy(X), own(X, Box) ), writeln(Box)),
    forall(( noisy(X), callers(X, Box) ), writeln(Box)),
    forall(( noisy(X), guarded(X, Box) ), writeln(Box)).
