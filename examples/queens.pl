% Place N queens on an N by N board so that none attacks another.
%
% A board lists the column of the queen in each row. Using every column once
% leaves only the diagonals to check.

% Generate and test: make a whole board, then see whether it is safe.
queens_by_testing(N, Board) :-
    numlist(1, N, Columns),
    permutation(Columns, Board),
    safe(Board).

safe([]).
safe([Queen|Queens]) :-
    clear(Queens, Queen, 1),
    safe(Queens).

% clear(+Queens, +Queen, +Distance): none of Queens is on a diagonal with
% Queen, the first of them being Distance rows away.
clear([], _, _).
clear([Other|Others], Queen, Distance) :-
    abs(Queen - Other) =\= Distance,
    Further is Distance + 1,
    clear(Others, Queen, Further).

% Stepwise: test each queen as it is placed. One clash rules out every board
% that starts the same way, so this is far faster.
queens_stepwise(N, Board) :-
    numlist(1, N, Columns),
    place(Columns, [], Board).

place([], Board, Board).
place(Free, Placed, Board) :-
    select(Queen, Free, StillFree),
    clear(Placed, Queen, 1),
    place(StillFree, [Queen|Placed], Board).

draw(Board) :-
    length(Board, N),
    forall(member(Queen, Board),
           (   forall(between(1, N, Column), draw_square(Column, Queen)),
               nl
           )).

draw_square(Column, Queen) :-
    (   Column =:= Queen
    ->  write(' Q')
    ;   write(' .')
    ).

main :-
    findall(Board, queens_by_testing(6, Board), Small),
    format("6 queens, by generate and test: ~w~n", [Small]),
    findall(Board, queens_stepwise(8, Board), [First|Others]),
    length([First|Others], Count),
    format("8 queens, stepwise: ~d solutions, of which the first is~n", [Count]),
    draw(First).
