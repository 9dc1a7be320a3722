% The ways in which parse_time/3 reads a time.

:- module(date_parsing, [written_date//2]).

:- use_module(library(dcg/basics), [digit//1, digits//1, whites//0]).

%!  written_date(?Format, -Date)//
%   Date is a date/9, whose day may overflow its month.
written_date(iso_8601, date(Year, Month, Day, Hour, Minute, Second, Offset, _, _)) -->
    year(Year),
    day(Year, Month, Day),
    (   ( "T" ; " " )
    ->  iso_time(Hour, Minute, Second),
        zone(Offset)
    ;   { Hour = 0, Minute = 0, Second = 0, Offset = 0 }
    ).
written_date(rfc_1123, date(Year, Month, Day, Hour, Minute, Second, Offset, _, _)) -->
    name(['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'], _), ",", whites,
    ( field(2, 1, 31, Day) ; field(1, 1, 9, Day) ), whites,
    name(['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'], Month), whites,
    year(Year), whites,
    field(2, 0, 23, Hour), ":", field(2, 0, 59, Minute), ":", field(2, 0, 60, Second),
    zone(Offset).

year(Year) -->
    (   "-"
    ->  field(4, 0, 9999, Before),
        { Year is -Before }
    ;   field(4, 0, 9999, Year)
    ).

day(_, Month, Day) -->
    separator(`-`, Dash), field(2, 1, 12, Month), Dash, field(2, 1, 31, Day).
day(_, 1, Day) -->
    separator(`-`, _), field(3, 1, 366, Day).
% SWI-Prolog takes a month alone for the day before its first.
day(_, Month, 0) -->
    "-", field(2, 1, 12, Month).
% The first week is the one that has the fourth of January.
day(Year, 1, Day) -->
    separator(`-`, Dash), "W", field(2, 1, 53, Week), Dash, field(1, 1, 7, Weekday),
    { day_of_the_week(date(Year, 1, 4), Fourth),
      Day is 4 - Fourth + 7 * (Week - 1) + Weekday
    }.

iso_time(Hour, Minute, Second) -->
    field(2, 0, 23, Hour),
    (   separator(`:`, Colon), field(2, 0, 59, Minute)
    ->  (   Colon, field(2, 0, 60, Whole)
        ->  fraction(Fraction),
            { Second is Whole + Fraction }
        ;   { Second = 0 }
        )
    ;   { Minute = 0, Second = 0 }
    ).

fraction(Fraction) -->
    (   ( "." ; "," )
    ->  digit(First), digits(Others),
        { number_codes(Fraction, [0'0, 0'., First|Others]) }
    ;   { Fraction = 0 }
    ).

% A time without a zone is in UTC.
zone(Offset) -->
    whites,
    (   ( "Z" ; "UTC" ; "GMT" )
    ->  { Offset = 0 }
    ;   ( "+", { Sign = -1 } ; "-", { Sign = 1 } )
    ->  field(2, 0, 23, Hours),
        (   separator(`:`, _), field(2, 0, 59, Minutes)
        ->  []
        ;   { Minutes = 0 }
        ),
        { Offset is Sign * (Hours * 3600 + Minutes * 60) }
    ;   { Offset = 0 }
    ).

separator(Codes, Codes) --> Codes.
separator(_, []) --> [].

name(Names, Position) -->
    [A, B, C],
    { atom_codes(Name, [A, B, C]), nth1(Position, Names, Name) }.

field(Width, Low, High, Value) -->
    { length(Codes, Width) },
    foldl(digit, Codes),
    { number_codes(Value, Codes), between(Low, High, Value) }.
