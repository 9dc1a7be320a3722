:- include('../harness').

main :- show_cases.

case(stamp_date_time(951782400.5, _, 'UTC')).
case(stamp_date_time(-1, _, -3600)).
case(date_time_stamp(date(2000, 2, 29, 0, 0, 0.5, 0, -, -), _)).
case(date_time_stamp(date(1999, 14, 31, 25, 0, 0, 3600, -, -), _)).
case(day_of_the_week(date(1600, 1, 1), _)).
case(findall(K-V, date_time_value(K, date(2001, 2, 3, 4, 5, 6.0, 0, -, -), V), _)).
case(( call_cleanup(date_time_value(year, date(2001, 2, 3, 4, 5, 6.0, 0, -, -), _), Exit = det), nonvar(Exit) )).
case(format_time(atom(_), '%a %A %b %B %d %e %j %m %y %Y %C %F %D', Date)) :- date(Date).
case(format_time(atom(_), '%H %k %I %l %M %S %3f %f %p %P %T %R %s %z %:z %%', Date)) :- date(Date).
case(format_time(atom(_), '%u %w %U %W %V %G %g', Date)) :- date(Date).
case(local_round_trip(1720000000.0)).

date(date(2021, 1, 3, 0, 5, 9.25, -19800, -, -)).
date(date(2024, 12, 30, 13, 0, 0, 3600, -, -)).

local_round_trip(Stamp) :-
    stamp_date_time(Stamp, date(Y, M, D, H, Min, S, _, _, _), local),
    date_time_stamp(date(Y, M, D, H, Min, S, _, _, _), Stamp).
