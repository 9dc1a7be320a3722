% Counts the 4x4 magic squares, apart from rotations and reflections.

:- use_module(library(clpfd)).

magic_square(Size, Cells) :-
    length(Rows, Size),
    maplist(same_length(Rows), Rows),
    append(Rows, Cells),
    Greatest is Size * Size,
    Cells ins 1..Greatest,
    all_different(Cells),
    transpose(Rows, Columns),
    numlist(1, Size, Rising),
    reverse(Rising, Falling),
    maplist(nth1, Rising, Rows, Diagonal),
    maplist(nth1, Falling, Rows, Antidiagonal),
    append(Rows, Columns, Lines),
    Total is Size * (Greatest + 1) // 2,
    maplist(adds_up_to(Total), [Diagonal, Antidiagonal|Lines]),
    ends(Diagonal, TopLeft, BottomRight),
    ends(Antidiagonal, TopRight, BottomLeft),
    TopLeft #< BottomRight,
    chain([TopLeft, TopRight, BottomLeft], #<),
    labeling([ff], Cells).

adds_up_to(Total, Line) :-
    sum(Line, #=, Total).

ends([First|Rest], First, Last) :-
    last(Rest, Last).

main :-
    aggregate_all(count, magic_square(4, _), Count),
    writeln(Count).
