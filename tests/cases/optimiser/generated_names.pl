% The second goal that is named in one copy of try/1 must not take the name of the first in the next copy.

try(Goal) :-
    catch(Goal, Ball, ( write(caught(Ball)), nl )).

main :-
    try(( X = 1, throw(X) )),
    try(( Y = 2, write(Y), nl )).
