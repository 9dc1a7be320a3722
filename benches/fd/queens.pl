% The first 200 ways to place 30 queens, choosing the tightest column first.

:- use_module(library(clpfd)).

queens(Size, Rows) :-
    length(Rows, Size),
    Rows ins 1..Size,
    safe(Rows),
    labeling([ff], Rows).

safe([]).
safe([Queen|Queens]) :-
    no_attack(Queens, Queen, 1),
    safe(Queens).

no_attack([], _, _).
no_attack([Other|Others], Queen, Distance) :-
    Queen #\= Other,
    abs(Queen - Other) #\= Distance,
    Next is Distance + 1,
    no_attack(Others, Queen, Next).

main :-
    findall(Rows, limit(200, queens(30, Rows)), [First|Others]),
    last(Others, Last),
    writeln(First),
    writeln(Last).
