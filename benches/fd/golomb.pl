% The shortest ruler with 8 marks on which no two pairs are equally far apart.

:- use_module(library(clpfd)).

ruler(Count, Marks) :-
    length(Marks, Count),
    Marks = [0, Second|_],
    Longest is Count * Count,
    Marks ins 0..Longest,
    chain(Marks, #<),
    distances(Marks, Distances),
    Distances ins 1..Longest,
    all_different(Distances),
    last(Distances, LastGap),
    Second #< LastGap,
    last(Marks, Length),
    once(labeling([min(Length)], Marks)).

distances([], []).
distances([Mark|Marks], Distances) :-
    maplist(distance(Mark), Marks, Own),
    append(Own, Others, Distances),
    distances(Marks, Others).

distance(From, To, Distance) :-
    Distance #= To - From.

main :-
    ruler(8, Marks),
    writeln(Marks).
