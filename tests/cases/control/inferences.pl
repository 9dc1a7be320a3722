% statistics(inferences, _) counts calls, the same however the program runs.

down(0) :- !.
down(N) :- M is N - 1, down(M).

pair(X, Y) :- member(X, [1, 2]), member(Y, [a, b]).

:- dynamic rule/0.
rule :- down(10).

count(Goal) :-
    statistics(inferences, Before),
    call(Goal),
    statistics(inferences, After),
    Count is After - Before,
    writeln(Count).

main :-
    count(true),
    count(down(1000)),
    count(rule),
    count(findall(X-Y, pair(X, Y), _)).
