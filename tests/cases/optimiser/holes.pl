% A loop that fills holes keeps its outputs when a later turn escapes and is backtracked into.

:- dynamic given/1, vague/1.

vague(Items) :- given(Items).

deal([7|Items], [a|Left], Right) :- !, ( 0 is 1 - 2 -> Right = [b|Left] ; Right = Left ), deal(Items, Left, _).
deal([_|Items], Left, [a|Right]) :- ( N is 1 + 2 -> Left = [N|Rest] ; Left = Rest ), deal(Items, Rest, Right).
deal([], _, 0).

dealt(Left) :- vague(Items), ( deal(Items, Left, _) -> true ; Left = none ).

main :-
    forall(member(Items, [[a, a], [_, f(U), f(U)], [7, a, _], [a, _, b]]),
           ( retractall(given(_)), assertz(given(Items)),
             dealt(Left), \+ \+ ( numbervars(Left, 0, _), print(Left), nl ) )).
