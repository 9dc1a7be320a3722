% Parallel search: all the ways to place queens, with a task for each row of the
% first queen. The arguments are the number of queens and of cores.
% options: -- 7 2

queens([], _).
queens(Free, Placed) :-
    select(Queen, Free, Rest),
    \+ attacks(Queen, 1, Placed),
    queens(Rest, [Queen|Placed]).

attacks(Queen, Distance, [Other|_]) :-
    abs(Queen - Other) =:= Distance.
attacks(Queen, Distance, [_|Others]) :-
    Next is Distance + 1,
    attacks(Queen, Next, Others).

placings(Rows, First, Count) :-
    selectchk(First, Rows, Free),
    aggregate_all(count, queens(Free, [First]), Count).

main :-
    current_prolog_flag(argv, Arguments),
    maplist(atom_number, Arguments, [Size, Cores]),
    set_prolog_flag(cpu_count, Cores),
    numlist(1, Size, Rows),
    concurrent_maplist(placings(Rows), Rows, Counts),
    sum_list(Counts, Total),
    writeln(Total).
