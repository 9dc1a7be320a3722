% An output that was made before a condition escaped keeps its value when that condition fails.

noisy(X) :- freeze(X, write('.')).

% It leaves a choice point, so that binding the output is trailed.
twice.
twice.

own(X, box(Y)) :- twice, ( X = 1, X > 1 -> Y = then ; Y = else ).

refuse(X, Y) :- ( X = 1, X > 1 -> Y = then ; Y = else ).

callers(X, box(Y)) :- twice, refuse(X, Y), nl.

main :-
    % Where nb_setarg/3 is used, outputs are made before any choice.
    nb_setarg(1, count(0), 1),
    forall(( noisy(X), own(X, Box) ), writeln(Box)),
    forall(( noisy(X), callers(X, Box) ), writeln(Box)).
