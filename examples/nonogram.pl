% Solves nonograms, which a grammar reads from text.
%
% The clues of a line give the lengths of its runs of filled cells. A line is
% narrowed to what all its remaining arrangements agree on; when no line tells
% any more, the solver guesses a cell and backtracks.
%
% With a number as its argument, it also solves that many generated puzzles.
% Benchmark size: 250

:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

book("
# Lines are separated by commas, and a line with no filled cell is 0.

puzzle Heart (7 x 6)
rows:    2 2, 7, 7, 5, 3, 1
columns: 3, 4, 4, 5, 4, 4, 3

puzzle Sailing boat (9 x 9)
rows:    1, 2, 3, 4, 1, 9, 7, 5, 0
columns: 1, 2, 3, 3, 8, 3 3, 2 3, 1 2, 1

puzzle Two diagonals (2 x 2)
rows:    1, 1
columns: 1, 1

puzzle Misprint (3 x 2)
rows:    3, 1
columns: 2, 2, 1
").

% Reading

puzzles([]) --> layout, eos, !.
puzzles([Puzzle|Puzzles]) --> layout, puzzle(Puzzle), !, puzzles(Puzzles).

puzzle(puzzle(Title, Rows, Columns)) -->
    "puzzle", whites, string(Codes), whites, "(", integer(Width), " x ", integer(Height), ")",
    clues(`rows`, Rows),
    clues(`columns`, Columns),
    { string_codes(Title, Codes),
      length(Rows, Height),
      length(Columns, Width)
    }.

clues(Heading, Clues) -->
    layout, Heading, ":", whites,
    sequence(clue, (",", whites), Clues),
    blanks_to_nl.

clue([]) --> "0", !.
clue([Run|Runs]) --> integer(Run), whites, ( clue(Runs) -> [] ; { Runs = [] } ).

layout --> blank, !, layout.
layout --> "#", !, string_without(`\n`, _), layout.
layout --> [].

read_puzzles(Text, Puzzles) :-
    string_codes(Text, Codes),
    (   phrase(puzzles(Puzzles), Codes)
    ->  true
    ;   syntax_error(puzzle_expected)
    ).

% Solving

arrangement([]) --> gap.
arrangement([Run|Runs]) -->
    gap,
    filled(Run),
    (   { Runs == [] }
    ->  gap
    ;   ['.'],
        arrangement(Runs)
    ).

gap --> [].
gap --> ['.'], gap.

filled(0) --> !.
filled(N) --> [#], { M is N - 1 }, filled(M).

%!  solve(+Puzzle, -Grid) is nondet.
solve(puzzle(_, RowClues, ColumnClues), Rows) :-
    same_length(RowClues, Rows),
    maplist(same_length(ColumnClues), Rows),
    columns(Rows, Columns),
    append(RowClues, ColumnClues, Clues),
    append(Rows, Columns, Lines),
    maplist(line, Clues, Lines, Open),
    search(Open).

columns([[]|_], []) :- !.
columns(Rows, [Column|Columns]) :-
    maplist([[Cell|Cells], Cell, Cells]>>true, Rows, Column, Rests),
    columns(Rests, Columns).

line(Clue, Cells, Cells-Candidates) :-
    findall(Cells, phrase(arrangement(Clue), Cells), Candidates).

search([]) :- !.
search(Open0) :-
    term_variables(Open0, Before),
    maplist(narrow, Open0, Open1),
    exclude(ground, Open1, Open),
    term_variables(Open1, After),
    (   After \== [],
        same_length(Before, After)
    ->  After = [Cell|_],
        member(Cell, [#, '.']),
        search(Open1)
    ;   maplist(consistent, Open1),
        search(Open)
    ).

consistent(Cells-Candidates) :-
    \+ \+ memberchk(Cells, Candidates).

narrow(Cells-Candidates0, Cells-[First|Others]) :-
    include(subsumes_term(Cells), Candidates0, [First|Others]),
    foldl(maplist(agreement), Others, First, Cells0),
    Cells = Cells0.

agreement(Cell, Known, Agreed) :-
    (   Cell == Known
    ->  Agreed = Cell
    ;   true
    ).

report(Puzzle) :-
    Puzzle = puzzle(Title, RowClues, _),
    findall(Grid, limit(2, solve(Puzzle, Grid)), Grids),
    (   Grids = [Grid|Others]
    ->  (   Others == []
        ->  format("~s~n", [Title])
        ;   format("~s, one of several solutions~n", [Title])
        ),
        maplist(print_row, Grid, RowClues)
    ;   format("~s has no solution~n", [Title])
    ).

print_row(Cells, Clue) :-
    atomic_list_concat(Cells, ' ', Picture),
    atomic_list_concat(Clue, ' ', Runs),
    format("  ~w~t~22|| ~w~n", [Picture, Runs]).

% Generating

generated(Seed, Text) :-
    length(Rows, 10),
    maplist(same_length(Rows), Rows),
    foldl(foldl(random_cell), Rows, Seed, _),
    columns(Rows, Columns),
    maplist(clues_text, [Rows, Columns], [Across, Down]),
    format(string(Text), "puzzle No. ~d (10 x 10)~nrows: ~w~ncolumns: ~w~n", [Seed, Across, Down]).

random_cell(Cell, Seed0, Seed) :-
    Seed is Seed0 * 48271 mod 2147483647,
    (   Seed mod 100 < 55
    ->  Cell = #
    ;   Cell = '.'
    ).

clues_text(Lines, Text) :-
    maplist(clue_text, Lines, Clues),
    atomic_list_concat(Clues, ', ', Text).

clue_text(Cells, Text) :-
    clumped(Cells, Clumps),
    findall(Run, member((#)-Run, Clumps), Runs),
    (   Runs == []
    ->  Text = '0'
    ;   atomic_list_concat(Runs, ' ', Text)
    ).

solution_count(Seed, Count) :-
    generated(Seed, Text),
    read_puzzles(Text, [Puzzle]),
    aggregate_all(count, solve(Puzzle, _), Count).

main :-
    book(Text),
    read_puzzles(Text, Puzzles),
    maplist(report, Puzzles),
    (   current_prolog_flag(argv, [Argument])
    ->  atom_number(Argument, Size)
    ;   Size = 2
    ),
    numlist(1, Size, Seeds),
    maplist(solution_count, Seeds, Counts),
    include(==(1), Counts, Unique),
    length(Unique, Fair),
    sum_list(Counts, Total),
    format("~d generated puzzles have ~d solutions; ~d have only one~n", [Size, Total, Fair]).
