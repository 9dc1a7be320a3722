% What sudoku_clpfd.pl, sudoku_bounds.pl and sudoku_gnu.pl share: three puzzles,
% the groups of a grid, and printing one. Each of them defines sudoku/2.

:- multifile(sudoku/2).

% puzzle(BoxHeight, Rows)
puzzle(2, [[_, _, 4, _],
           [1, _, _, _],
           [_, _, _, 3],
           [_, 1, _, _]]).
puzzle(2, [[_, _, 3, _, 1, _],
           [5, 6, _, 3, 2, _],
           [_, 5, 4, 2, _, 3],
           [2, _, 6, 4, 5, _],
           [_, 1, 2, _, 4, 5],
           [_, 4, _, 1, _, _]]).
puzzle(3, [[8, _, _, _, _, _, _, _, _],
           [_, _, 3, 6, _, _, _, _, _],
           [_, 7, _, _, 9, _, 2, _, _],
           [_, 5, _, _, _, 7, _, _, _],
           [_, _, _, _, 4, 5, 7, _, _],
           [_, _, _, 1, _, _, _, 3, _],
           [_, _, 1, _, _, _, _, 6, 8],
           [_, _, 8, 5, _, _, _, 1, _],
           [_, 9, _, _, _, _, 4, _, _]]).

main :-
    forall(( puzzle(BoxHeight, Rows), once(sudoku(BoxHeight, Rows)) ),
           print_grid(BoxHeight, Rows)).

% The rows, the columns and the boxes.
groups(BoxHeight, Rows, Groups) :-
    columns(Rows, Columns),
    chunks(BoxHeight, Rows, Bands),
    maplist(boxes, Bands, Boxes),
    append([Rows, Columns|Boxes], Groups).

% Read column by column, a band is its boxes one after another.
boxes(Band, Boxes) :-
    Band = [Row|_],
    length(Row, Size),
    columns(Band, Columns),
    append(Columns, Cells),
    chunks(Size, Cells, Boxes).

columns([[]|_], []) :-
    !.
columns(Rows, [Column|Columns]) :-
    maplist(first_and_rest, Rows, Column, Rests),
    columns(Rests, Columns).

first_and_rest([First|Rest], First, Rest).

chunks(_, [], []) :-
    !.
chunks(Size, Items, [Chunk|Chunks]) :-
    length(Chunk, Size),
    append(Chunk, Rest, Items),
    chunks(Size, Rest, Chunks).

print_grid(BoxHeight, Rows) :-
    length(Rows, Size),
    BoxWidth is Size // BoxHeight,
    chunks(BoxHeight, Rows, Bands),
    forall(member(Band, Bands),
           ( print_rule(BoxHeight, BoxWidth), maplist(print_row(BoxWidth), Band) )),
    print_rule(BoxHeight, BoxWidth),
    nl.

print_rule(Boxes, BoxWidth) :-
    Dashes is 2 * BoxWidth + 1,
    forall(between(1, Boxes, _), format("+~*c", [Dashes, 0'-])),
    format("+~n").

print_row(BoxWidth, Row) :-
    chunks(BoxWidth, Row, Parts),
    forall(member(Part, Parts),
           ( atomic_list_concat(Part, ' ', Digits), format("| ~w ", [Digits]) )),
    format("|~n").
