% Backtracking search: all the ways to reach a target from four numbers by
% arithmetic, to place queens beside a given one, and to make a knight's walk.
% options: -- 2

reach([Value-Expression], Value, Expression).
reach(Numbers, Target, Expression) :-
    select(A, Numbers, Rest),
    select(B, Rest, Others),
    combine(A, B, C),
    reach([C|Others], Target, Expression).

combine(A-X, B-Y, C-(X+Y)) :- A =< B, C is A + B.
combine(A-X, B-Y, C-(X-Y)) :- A > B, C is A - B.
combine(A-X, B-Y, C-(X*Y)) :- A =< B, C is A * B.
combine(A-X, B-Y, C-(X/Y)) :- A mod B =:= 0, C is A // B.

queens([], Queens, Queens).
queens(Free, Placed, Queens) :-
    select(Queen, Free, Rest),
    \+ attacks(Queen, 1, Placed),
    queens(Rest, [Queen|Placed], Queens).

attacks(Queen, Distance, [Other|_]) :-
    abs(Queen - Other) =:= Distance.
attacks(Queen, Distance, [_|Others]) :-
    Next is Distance + 1,
    attacks(Queen, Next, Others).

jump(1, 2).   jump(2, 1).   jump(2, -1).  jump(1, -2).
jump(-1, -2). jump(-2, -1). jump(-2, 1).  jump(-1, 2).

walk(0, Path, Path).
walk(Length, [X0/Y0|Visited], Path) :-
    Length > 0,
    jump(DX, DY),
    X is X0 + DX, X >= 1, X =< 5,
    Y is Y0 + DY, Y >= 1, Y =< 5,
    \+ member(X/Y, Visited),
    Left is Length - 1,
    walk(Left, [X/Y, X0/Y0|Visited], Path).

solution(Round, sum) :-
    A is Round mod 9 + 1,
    B is Round mod 7 + 2,
    Target is 20 + Round mod 30,
    reach([A-A, B-B, 4-4, 25-25], Target, _).
solution(Round, queens) :-
    numlist(1, 9, Rows),
    First is Round mod 9 + 1,
    selectchk(First, Rows, Free),
    queens(Free, [First], _).
solution(Round, walk) :-
    X is Round mod 5 + 1,
    Y is Round // 5 mod 5 + 1,
    walk(8, [X/Y], _).

main :-
    size(Rounds),
    forall(member(Kind, [sum, queens, walk]),
           ( aggregate_all(count, (between(1, Rounds, Round), solution(Round, Kind)), Count),
             format("~w ~d~n", [Kind, Count])
           )).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(80).
