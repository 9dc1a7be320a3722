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

% The check and the first turn of each loop stand apart in a program that may
% define its own between/3, which then takes the place of a call but not of a
% loop under way.
start_between(Low, High, X) :-
    '$range'(Low, High),
    count_between(Low, High, X).

start_from(Low, High, X) :-
    '$range'(Low, High),
    count_from(Low, X).
