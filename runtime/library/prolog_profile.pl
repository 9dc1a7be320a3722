% The profiler's predicates.

:- module(prolog_profile, [profile/1, profile/2, profiler/2, reset_profiler/0, show_profile/1]).

:- meta_predicate profile(0), profile(0, +).

%!  profile(:Goal)
%!  profile(:Goal, +Options)
%   Runs Goal as once/1 does, and shows its profile however it ends. Options
%   are time(cpu) or time(wall), and those of show_profile/1.
profile(Goal) :-
    profile(Goal, []).

profile(Goal, Options) :-
    layout(Options, _, _),
    option(time(Time), Options, cpu),
    must_be(oneof([cpu, wall, cputime, walltime]), Time),
    clock(Time, Clock),
    (   '$profiler_status'(false)
    ->  reset_profiler,
        setup_call_cleanup('$set_profiler'(Clock), once(Goal), finish(Options))
    ;   once(Goal)
    ).

clock(cpu, cputime).
clock(wall, walltime).
clock(cputime, cputime).
clock(walltime, walltime).

finish(Options) :-
    '$set_profiler'(false),
    show_profile(Options).

%!  profiler(-Old, +New)
%   The status is false, cputime or walltime. A New of true means cputime.
profiler(Old, New) :-
    '$profiler_status'(Old),
    (   New == true
    ->  '$set_profiler'(cputime)
    ;   '$set_profiler'(New)
    ).

%!  reset_profiler
%   Stops the profiler, and forgets what it has found.
reset_profiler :-
    '$set_profiler'(false),
    '$clear_profile'.

%!  show_profile(+Options)
%   Writes the report to the current output. top(N) gives the number of rows,
%   and cumulative(true) orders them by their time with that of their callees.
show_profile(Options) :-
    layout(Options, Top, Cumulative),
    '$profile_report'(Top, Cumulative, Text),
    write(Text).

layout(Options, Top, Cumulative) :-
    must_be(list, Options),
    option(top(Top), Options, 25),
    must_be(nonneg, Top),
    option(cumulative(Cumulative), Options, false),
    must_be(boolean, Cumulative).
