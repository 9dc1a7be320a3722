% Sudoku on a 4 by 4 grid: every row, every column and every 2 by 2 box is a
% permutation of 1 to 4.

% The clues are numbers and the blanks are variables.
puzzle([[_, _, 4, _],
        [1, _, _, _],
        [_, _, _, 3],
        [_, 1, _, _]]).

% Each variable is shared by a row, a column and a box, so a choice made for
% one group is seen by the other two.
sudoku(Rows) :-
    Rows = [[A, B, C, D],
            [E, F, G, H],
            [I, J, K, L],
            [M, N, O, P]],
    Columns = [[A, E, I, M], [B, F, J, N], [C, G, K, O], [D, H, L, P]],
    Boxes = [[A, B, E, F], [C, D, G, H], [I, J, M, N], [K, L, O, P]],
    maplist(complete, Rows),
    maplist(complete, Columns),
    maplist(complete, Boxes).

complete(Group) :-
    permutation([1, 2, 3, 4], Group).

% Printing every solution shows that there is only one.
main :-
    puzzle(Rows),
    forall(sudoku(Rows),
           forall(member(Row, Rows), format("~d ~d ~d ~d~n", Row))).
