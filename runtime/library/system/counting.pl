% The loops that the compiler makes of between/3, once it has checked the bounds.

:- module('$counting', []).

count_between(N, _, N).
count_between(N, High, X) :-
    N < High,
    Next is N + 1,
    count_between(Next, High, X).

count_from(N, N).
count_from(N, X) :-
    Next is N + 1,
    count_from(Next, X).
