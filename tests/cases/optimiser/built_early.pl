% Where nb_setarg/3 may run, a resume clause builds its outputs before a call. Each branch must build its own.

:- dynamic given/1, vague/1.

vague(Items) :- given(Items).

deal([7|Items], [a|Left], Right) :-
    !,
    ( 0 is 1 + (-9223372036854775808 >> 1) -> Right = [b|Left] ; Right = Left ),
    deal(Items, Left, _).
deal([_|Items], Left, [a|Right]) :- ( N is 1 + 2 -> Left = [N|Rest] ; Left = Rest ), deal(Items, Rest, Right).
deal([], _, 0).

dealt(Left) :- vague(Items), ( deal(Items, Left, _) -> true ; Left = none ).

main :-
    Last = last(none),
    forall(member(Items, [[a, a], [_, b, b], [7, a, _], [a, _, b]]),
           ( retractall(given(_)), assertz(given(Items)),
             dealt(Left), nb_setarg(1, Last, Left), \+ \+ ( numbervars(Left, 0, _), print(Left), nl ) )).
