% Sudoku of any size with library(clpfd): state the rules, then search.

:- use_module(library(clpfd)).
:- include(sudoku_grids).

sudoku(BoxHeight, Rows) :-
    length(Rows, Size),
    append(Rows, Cells),
    Cells ins 1..Size,
    groups(BoxHeight, Rows, Groups),
    maplist(all_distinct, Groups),
    labeling([ff], Cells).
