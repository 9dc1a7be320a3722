% N queens with constraints. Each column's queen is a variable for her row.

:- use_module(library(clpfd)).

queens(Size, Rows) :-
    length(Rows, Size),
    Rows ins 1..Size,
    safe(Rows),
    labeling([ff], Rows).

safe([]).
safe([Queen|Others]) :-
    foldl(no_attack(Queen), Others, 1, _),
    safe(Others).

no_attack(Queen, Other, Distance, Next) :-
    Queen #\= Other,
    abs(Queen - Other) #\= Distance,
    Next #= Distance + 1.

main :-
    aggregate_all(count, queens(8, _), Count),
    format("8 queens: ~d solutions~n", [Count]),
    once(queens(30, Rows)),
    format("30 queens: ~w~n", [Rows]).
