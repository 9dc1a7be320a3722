% The profiler changes no result, and counts calls. Its times are not looked at.

:- include('../harness').

main :- show_cases.

quietly(Goal) :- with_output_to(string(_), Goal).

walk([]).
walk([_|T]) :- walk(T).

% The rows of a report, as lists of words.
rows(Text, Rows) :-
    split_string(Text, "\n", "", Lines),
    findall(Row, (member(Line, Lines), row(Line, Row)), Rows).

row(Line, [Calls, Name]) :-
    split_string(Line, " ", " ", Parts),
    exclude(==(""), Parts, [_, Total, Calls, _, Name]),
    sub_string(Total, _, _, 0, "%").

walks(Text, Calls) :-
    rows(Text, Rows),
    ( memberchk([Count, "walk/1"], Rows) -> Calls = Count ; Calls = none ).

shown(Calls) :-
    with_output_to(string(Text), show_profile([top(1000)])),
    walks(Text, Calls).

profiled(Calls) :-
    numlist(1, 1500, List),
    with_output_to(string(Text), profile(walk(List), [top(1000), cumulative(true)])),
    walks(Text, Calls).

% Only the calls that are made while it is on are counted, and they add up.
switched([First, Second, Third]) :-
    reset_profiler,
    profiler(_, cputime), walk([a, b]), profiler(_, false),
    walk([a, b, c]),
    shown(First),
    profiler(_, true), walk([a]), shown(Second),
    reset_profiler,
    shown(Third).

case(quietly(profile(member(_, [a, b])))).
case(quietly(profile(fail))).
case(catch(quietly(profile(throw(up))), _, true)).
case(profiler(Status, Status)).
case(quietly(profile(profiler(Status, Status)))).
case(quietly(profile(profiler(Status, Status), [time(wall)]))).
case(quietly(profile(profile(_ = nested)))).
case(profiled(_)).
case(switched(_)).
case(profile(true, [top(-1)])).
case(profile(true, [time(never)])).
case(profiler(_, sometimes)).
case(profiler(_, _)).
