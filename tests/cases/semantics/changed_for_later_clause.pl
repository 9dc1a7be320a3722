% A test of what is inside a term does not rule out a later clause, if the term may have changed by then.

main :-
    Light = light(red),
    findall(Step, step(Light, Light, Step), Steps), print(Steps), nl,
    Level = level(0),
    findall(Side, side(Level, level(0), Side), Sides), print(Sides), nl,
    findall(Count, counted(_, Count), Counts), print(Counts), nl.

step(light(Colour), Light, stop) :- Colour == red, nb_setarg(1, Light, green).
step(light(Colour), _, go) :- Colour \== red.

side(Left, Right, same) :- Left == Right, nb_setarg(1, Left, 1).
side(Left, Right, other) :- Left \== Right.

% length/2 is expected to have one solution, and here has many. They all share one term.
counted(List, Count) :-
    State = count(0),
    length(List, Length),
    arg(1, State, Old), Count is Old + 1, nb_setarg(1, State, Count),
    ( Length >= 2 -> ! ; true ).
