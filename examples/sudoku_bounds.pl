% Sudoku of any size with library(bounds).

:- use_module(library(bounds)).
:- include(sudoku_grids).

sudoku(BoxHeight, Rows) :-
    length(Rows, Size),
    append(Rows, Cells),
    Cells in 1..Size,
    groups(BoxHeight, Rows, Groups),
    maplist(all_different, Groups),
    labeling([], Cells).
