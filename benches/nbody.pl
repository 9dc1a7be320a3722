% Float loops over structures: the orbits of the four giant planets, in steps of
% a hundredth of a year. The result is the energy before and after.
% options: -- 100

% Position in astronomical units, velocity in those a day, and mass in suns.
planet(vec(4.841431442, -1.160320044, -0.103622044), vec(0.001660077, 0.007699011, -0.000069046), 0.000954792).
planet(vec(8.343366718, 4.124798564, -0.403523417), vec(-0.002767425, 0.004998528, 0.000023042), 0.000285886).
planet(vec(12.894369562, -15.111151402, -0.223307579), vec(0.002964601, 0.002378472, -0.000029659), 0.000043662).
planet(vec(15.379697115, -25.919314610, 0.179258773), vec(0.002680678, 0.001628242, -0.000095159), 0.000051514).

system([body(vec(0.0, 0.0, 0.0), Velocity, Sun)|Planets]) :-
    Sun is 4 * pi * pi,
    findall(body(Position, Yearly, Mass),
            ( planet(Position, Daily, Suns),
              add_scaled(vec(0.0, 0.0, 0.0), 365.24, Daily, Yearly),
              Mass is Suns * Sun
            ),
            Planets),
    foldl(recoil(Sun), Planets, vec(0.0, 0.0, 0.0), Velocity).

recoil(Sun, body(_, Velocity, Mass), Recoil0, Recoil) :-
    Factor is -Mass / Sun,
    add_scaled(Recoil0, Factor, Velocity, Recoil).

add_scaled(vec(X0, Y0, Z0), Factor, vec(DX, DY, DZ), vec(X, Y, Z)) :-
    X is X0 + Factor * DX,
    Y is Y0 + Factor * DY,
    Z is Z0 + Factor * DZ.

difference(vec(X1, Y1, Z1), vec(X2, Y2, Z2), vec(X, Y, Z)) :-
    X is X1 - X2,
    Y is Y1 - Y2,
    Z is Z1 - Z2.

square(vec(X, Y, Z), Square) :-
    Square is X * X + Y * Y + Z * Z.

advance([], _, []).
advance([Body0|Others0], Time, [body(Position, Velocity, Mass)|Bodies]) :-
    attract(Others0, Time, Body0, body(Position0, Velocity, Mass), Others),
    add_scaled(Position0, Time, Velocity, Position),
    advance(Others, Time, Bodies).

attract([], _, Body, Body, []).
attract([body(P2, V2, M2)|Others0], Time, body(P1, V1, M1), Body, [body(P2, W2, M2)|Others]) :-
    difference(P1, P2, Offset),
    square(Offset, Square),
    Magnitude is Time / (Square * sqrt(Square)),
    Pull1 is -M2 * Magnitude,
    Pull2 is M1 * Magnitude,
    add_scaled(V1, Pull1, Offset, W1),
    add_scaled(V2, Pull2, Offset, W2),
    attract(Others0, Time, body(P1, W1, M1), Body, Others).

energy([], 0.0).
energy([body(Position, Velocity, Mass)|Others], Energy) :-
    square(Velocity, Square),
    foldl(potential(Position, Mass), Others, 0.0, Potential),
    energy(Others, Rest),
    Energy is Rest + 0.5 * Mass * Square - Potential.

potential(P1, M1, body(P2, _, M2), Sum0, Sum) :-
    difference(P1, P2, Offset),
    square(Offset, Square),
    Sum is Sum0 + M1 * M2 / sqrt(Square).

simulate(0, Bodies, Bodies) :- !.
simulate(Steps, Bodies0, Bodies) :-
    advance(Bodies0, 0.01, Bodies1),
    Left is Steps - 1,
    simulate(Left, Bodies1, Bodies).

main :-
    size(Steps),
    system(Start),
    energy(Start, Before),
    simulate(Steps, Start, End),
    energy(End, After),
    format("~9f ~9f~n", [Before, After]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(80000).
