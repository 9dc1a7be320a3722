% Unlike a call, recorded/2 sees what is added while it runs.

main :-
    recordz(queue, 1), recordz(queue, 2),
    forall(recorded(queue, N), ( writeln(N), ( N < 4 -> Next is N + 2, recordz(queue, Next) ; true ) )).
