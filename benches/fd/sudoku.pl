% Hard 9x9 Sudokus, each solved and shown to have no other solution.

:- use_module(library(clpfd)).

puzzle('8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..').
puzzle('1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..').
puzzle('1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1').
puzzle('..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9').
puzzle('4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......').

cell('.', _) :- !.
cell(Char, Digit) :- atom_number(Char, Digit).

sudoku(Cells) :-
    length(Rows, 9),
    maplist(same_length(Rows), Rows),
    append(Rows, Cells),
    Cells ins 1..9,
    maplist(all_distinct, Rows),
    transpose(Rows, Columns),
    maplist(all_distinct, Columns),
    bands(Rows).

bands([]).
bands([As, Bs, Cs|Rows]) :-
    boxes(As, Bs, Cs),
    bands(Rows).

boxes([], [], []).
boxes([A, B, C|As], [D, E, F|Bs], [G, H, I|Cs]) :-
    all_distinct([A, B, C, D, E, F, G, H, I]),
    boxes(As, Bs, Cs).

main :-
    forall(( puzzle(Puzzle),
             atom_chars(Puzzle, Chars),
             maplist(cell, Chars, Cells),
             sudoku(Cells),
             labeling([ff], Cells)
           ),
           ( atomic_list_concat(Cells, Solution), writeln(Solution) )).
