% The second goal that is named in one copy of try/1 must not take the name of the first in the next copy.

try(Goal) :-
    catch(Goal, Ball, ( write(caught(Ball)), nl )).

% Nor must a variable take the name of a list that a loop is making.
down(0, []) :- !.
down(Arg2_slot_root, [Arg2_slot_root|Rest]) :-
    Next is Arg2_slot_root - 1,
    down(Next, Rest).

main :-
    down(2, List),
    writeln(List),
    try(( X = 1, throw(X) )),
    try(( Y = 2, write(Y), nl )).
