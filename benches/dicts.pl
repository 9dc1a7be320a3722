% Dicts: moves a particle in a box, reading its fields by name and making a new dict at each step.
% options: -- 300

reflected(Position, Speed0, Limit, Speed) :-
    (   ( Position < 0 ; Position > Limit )
    ->  Speed is -Speed0
    ;   Speed = Speed0
    ).

step(Box, P0, P) :-
    X is P0.x + P0.dx,
    Y is P0.y + P0.dy,
    reflected(X, P0.dx, Box.width, DX),
    reflected(Y, P0.dy, Box.height, DY),
    (   get_dict(weight, Box, Weight)
    ->  true
    ;   Weight = 1
    ),
    Trace is (P0.trace * 31 + X * Y * Weight) mod 1000000007,
    P = P0.put(_{x: X, y: Y, dx: DX, dy: DY}).put(trace, Trace).

steps(0, _, P, P) :- !.
steps(N, Box, P0, P) :-
    step(Box, P0, P1),
    M is N - 1,
    steps(M, Box, P1, P).

main :-
    size(Size),
    steps(Size, box{width: 640, height: 480}, particle{name: dust, x: 1, y: 2, dx: 7, dy: 3, trace: 0}, P),
    format("~d ~d ~d~n", [P.x, P.y, P.trace]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(1000000).
