% Float loops over plain numbers: the area of the Mandelbrot set from evenly
% spread samples, and pi by the midpoint rule.
% options: -- 500

iterations(X, Y, CX, CY, Count0, Count) :-
    (   Count0 < 200,
        X * X + Y * Y =< 4.0
    ->  X1 is X * X - Y * Y + CX,
        Y1 is 2.0 * X * Y + CY,
        Count1 is Count0 + 1,
        iterations(X1, Y1, CX, CY, Count1, Count)
    ;   Count = Count0
    ).

sample(Samples, Samples, Inside, Inside, Total, Total) :- !.
sample(I, Samples, Inside0, Inside, Total0, Total) :-
    CX is -2.0 + 2.5 * (I + 0.5) / Samples,
    CY is 1.25 * (I * 618 mod 1001) / 1001.0,
    iterations(0.0, 0.0, CX, CY, 0, Count),
    (   Count =:= 200
    ->  Inside1 is Inside0 + 1
    ;   Inside1 = Inside0
    ),
    Total1 is Total0 + Count,
    Next is I + 1,
    sample(Next, Samples, Inside1, Inside, Total1, Total).

integrate(Steps, Steps, _, Sum, Sum) :- !.
integrate(I, Steps, Width, Sum0, Sum) :-
    X is (I + 0.5) * Width,
    Sum1 is Sum0 + 4.0 * sqrt(1.0 - X * X) * Width,
    Next is I + 1,
    integrate(Next, Steps, Width, Sum1, Sum).

main :-
    size(Samples),
    sample(0, Samples, 0, Inside, 0, Total),
    Area is 6.25 * Inside / Samples,
    Steps is 20 * Samples,
    Width is 1.0 / Steps,
    integrate(0, Steps, Width, 0.0, Pi),
    format("~d ~6f ~12f~n", [Total, Area, Pi]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(80000).
