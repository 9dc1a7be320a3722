% Reports of the time and memory that a program takes.

:- module(prolog_statistics, [statistics/0, time/1]).

:- meta_predicate time(0).

%!  time(:Goal)
%   Calls Goal, and reports how long each solution, its failure or its
%   exception took.
time(Goal) :-
    now(Start),
    Watch = watch(Start),
    (   catch(call_cleanup(Goal, Finished = true), Ball, ( report(Watch), throw(Ball) )),
        report(Watch),
        (   Finished == true
        ->  !
        ;   restart_on_backtracking(Watch)
        )
    ;   report(Watch),
        fail
    ).

restart_on_backtracking(_).
restart_on_backtracking(Watch) :-
    now(Start),
    '$nb_setarg'(1, Watch, Start),
    fail.

report(watch(time(Cpu0, Wall0))) :-
    now(time(Cpu1, Wall1)),
    Cpu is Cpu1 - Cpu0,
    Wall is Wall1 - Wall0,
    Share is round(100 * Cpu / max(max(Wall, Cpu), 1.0e-9)),
    flush_output(user_output),
    format(user_error, "% ~3f CPU in ~3f seconds (~d% CPU)~n", [Cpu, Wall, Share]).

now(time(Cpu, Wall)) :-
    statistics(cputime, Cpu),
    get_time(Wall).

%!  statistics
%   Reports the time and the memory in use.
statistics :-
    maplist(statistics,
            [cputime, atoms, predicates, modules, globalused, trailused, localused, stack_limit, collections],
            Values),
    flush_output(user_output),
    format(user_error,
           "% ~3f seconds of CPU time~n\c
            % ~D atoms, ~D predicates, ~D modules~n\c
            % ~D bytes of heap, ~D of trail and ~D of choice points, out of ~D~n\c
            % ~D garbage collections~n",
           Values).
