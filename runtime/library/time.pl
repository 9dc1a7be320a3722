% Time limits and alarms.

:- module(time,
          [ alarm/3, alarm/4, alarm_at/3, alarm_at/4, call_with_time_limit/2,
            current_alarm/4, install_alarm/1, install_alarm/2, remove_alarm/1,
            uninstall_alarm/1
          ]).

:- meta_predicate
    alarm(+, 0, -),
    alarm(+, 0, -, +),
    alarm_at(+, 0, -),
    alarm_at(+, 0, -, +),
    call_with_time_limit(+, 0),
    current_alarm(?, :, ?, ?).

% alarm(Number, Time, Goal, Status, RemoveWhenDone)
:- dynamic alarm/5.

%!  call_with_time_limit(+Seconds, :Goal)
%   Calls Goal once, and throws time_limit_exceeded if it takes longer.
call_with_time_limit(Seconds, Goal) :-
    Delay is float(Seconds),
    (   Delay > 0
    ->  fresh_number(Number),
        call_cleanup(( '$set_alarm'(Number, Delay, throw(time_limit_exceeded)), once(Goal) ),
                     '$clear_alarm'(Number))
    ;   throw(time_limit_exceeded)
    ).

fresh_number(Number) :-
    flag('$alarms', Number, Number + 1).

%!  alarm(+Seconds, :Goal, -Id)
%!  alarm(+Seconds, :Goal, -Id, +Options)
%   Interrupts the program with Goal after so many seconds. With remove(true)
%   the alarm is forgotten then; with install(false) it waits to be installed.
alarm(Seconds, Goal, Id) :-
    alarm(Seconds, Goal, Id, []).

alarm(Seconds, Goal, Id, Options) :-
    get_time(Now),
    Time is Now + Seconds,
    alarm_at(Time, Goal, Id, Options).

%!  alarm_at(+Time, :Goal, -Id)
%!  alarm_at(+Time, :Goal, -Id, +Options)
%   As alarm/4, at a time such as get_time/1 gives.
alarm_at(Time, Goal, Id) :-
    alarm_at(Time, Goal, Id, []).

alarm_at(Time, Goal, '$alarm'(Number), Options) :-
    must_be(number, Time),
    option(remove(Remove), Options, false),
    fresh_number(Number),
    assertz(alarm(Number, Time, Goal, inactive, Remove)),
    (   option(install(false), Options)
    ->  true
    ;   install_alarm('$alarm'(Number))
    ).

%!  install_alarm(+Id)
%!  install_alarm(+Id, +Seconds)
%   Schedules an alarm, for its own time or for so many seconds from now.
install_alarm(Id) :-
    known(Id, Number),
    alarm(Number, Time, _, _, _),
    install(Number, Time).

install_alarm(Id, Seconds) :-
    known(Id, Number),
    get_time(Now),
    Time is Now + Seconds,
    install(Number, Time).

install(Number, Time) :-
    '$clear_alarm'(Number),
    once(retract(alarm(Number, _, Goal, _, Remove))),
    assertz(alarm(Number, Time, Goal, scheduled, Remove)),
    get_time(Now),
    Delay is Time - Now,
    '$set_alarm'(Number, Delay, ring(Number)).

ring(Number) :-
    once(retract(alarm(Number, Time, Goal, _, Remove))),
    (   Remove == true
    ->  true
    ;   assertz(alarm(Number, Time, Goal, done, Remove))
    ),
    call(Goal).

%!  uninstall_alarm(+Id)
%   Stops an alarm, which can be installed again.
uninstall_alarm(Id) :-
    known(Id, Number),
    '$clear_alarm'(Number),
    once(retract(alarm(Number, Time, Goal, _, Remove))),
    assertz(alarm(Number, Time, Goal, inactive, Remove)).

%!  remove_alarm(+Id)
%   Stops an alarm and forgets it.
remove_alarm(Id) :-
    known(Id, Number),
    '$clear_alarm'(Number),
    retractall(alarm(Number, _, _, _, _)).

%!  current_alarm(?Time, :Goal, ?Id, ?Status)
%   Status is scheduled, inactive or done.
current_alarm(Time, Goal, '$alarm'(Number), Status) :-
    alarm(Number, Time, Goal, Status, _).

known(Id, Number) :-
    must_be(nonvar, Id),
    (   Id = '$alarm'(Number),
        integer(Number),
        alarm(Number, _, _, _, _)
    ->  true
    ;   domain_error(alarm, Id)
    ).
