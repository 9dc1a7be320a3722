% Measuring a goal. This is apart from library(statistics), as loading it starts the counting of inferences.

:- module('$timing', [call_time/2, call_time/3]).

:- meta_predicate call_time(0, -), call_time(0, -, -).

%!  call_time(:Goal, -Time)
%!  call_time(:Goal, -Time, -Result)
%   Time is a dict of the cpu and wall seconds and the inferences that each
%   solution took. Result is true, or false when there are no more.
call_time(Goal, Time) :-
    call_time(Goal, Time, true).

call_time(Goal, Time, Result) :-
    usage(Start),
    Watch = watch(Start),
    (   call_cleanup(Goal, Finished = true),
        used_since(Watch, Used),
        (   Finished == true
        ->  !
        ;   ( true ; usage(Restart), '$nb_setarg'(1, Watch, Restart), fail )
        ),
        Result = true
    ;   used_since(Watch, Used),
        Result = false
    ),
    Time = Used.

usage(usage(Cpu, Wall, Inferences)) :-
    statistics(cputime, Cpu),
    get_time(Wall),
    statistics(inferences, Inferences).

used_since(watch(usage(Cpu0, Wall0, Inferences0)), Time) :-
    usage(usage(Cpu1, Wall1, Inferences1)),
    Cpu is Cpu1 - Cpu0,
    Wall is Wall1 - Wall0,
    Inferences is Inferences1 - Inferences0,
    dict_pairs(Time, time, [cpu-Cpu, inferences-Inferences, wall-Wall]).
