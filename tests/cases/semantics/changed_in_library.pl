% Changes that a library makes to the program's terms outlast backtracking like any others.

main :-
    empty_nb_set(Set),
    maplist({Set}/[Item]>>add_nb_set(Item, Set), [f(_), g, h]),
    size_nb_set(Set, Size), print(Size), nl,
    empty_nb_set(Seen),
    findall(Stage, stage(Seen, Stage), Stages), print(Stages), nl.

stage(Seen, empty) :- size_nb_set(Seen, 0), add_nb_set(one, Seen).
stage(Seen, filled) :- size_nb_set(Seen, 1).
