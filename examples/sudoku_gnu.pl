% Sudoku of any size with GNU Prolog's predicates, which need no import.

:- include(sudoku_grids).

sudoku(BoxHeight, Rows) :-
    length(Rows, Size),
    append(Rows, Cells),
    fd_domain(Cells, 1, Size),
    groups(BoxHeight, Rows, Groups),
    maplist(fd_all_different, Groups),
    fd_labeling(Cells, [variable_method(first_fail)]).
