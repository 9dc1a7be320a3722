% A term that stands after a call is new for each of its solutions, so a change to one does not show in the next.

main :-
    findall(Old, ( fresh(Cell), arg(1, Cell, Old), nb_setarg(1, Cell, used) ), Olds), print(Olds), nl.

fresh(Cell) :- turn(_), Cell = cell(new).

turn(first).
turn(second).
