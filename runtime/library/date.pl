% Dates and times, in the Gregorian calendar.
%
% A stamp is a number of seconds since 1970 began in UTC. A date is
% date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, Summer), where
% Offset is in seconds west of Greenwich, and - stands for what is not known.

:- module(date,
          [ date_time_stamp/2,
            date_time_value/3,
            day_of_the_week/2,
            day_of_the_year/2,
            format_time/3,
            format_time/4,
            parse_time/2,
            parse_time/3,
            stamp_date_time/3
          ]).

:- use_module(library(date/parsing), [written_date//2]).

%!  parse_time(+Text, ?Format, -Stamp)
%   Text is a time in Format, which is iso_8601 or rfc_1123.
parse_time(Text, Stamp) :-
    parse_time(Text, _, Stamp).

parse_time(Text, Format, Stamp) :-
    atom_codes(Text, Codes),
    once(phrase(written_date(Format, Date), Codes)),
    date_time_stamp(Date, Stamp).

%!  stamp_date_time(+Stamp, -Date, ?Zone)
%   Zone is local, 'UTC' or an offset. Unbound, it is local.
stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Second, Offset, Name, Summer), Zone) :-
    must_be(number, Stamp),
    Whole is floor(float(Stamp)),
    zone(Zone, Whole, Offset, Name, Summer),
    Clock is Whole - Offset,
    divmod(Clock, 86400, Days, InDay),
    civil_date(Days, Year, Month, Day),
    Hour is InDay // 3600,
    Minute is InDay // 60 mod 60,
    Second is InDay mod 60 + float(Stamp - Whole).

zone(local, Stamp, Offset, Name, Summer) :-
    !,
    '$local_zone'(Stamp, Offset, Name, Summer).
zone('UTC', _, 0, 'UTC', -) :-
    !.
zone(Offset, _, Offset, -, -) :-
    must_be(integer, Offset).

%!  date_time_stamp(+Date, -Stamp)
%   Date may be date(Year, Month, Day). Fields may overflow into the larger
%   ones. Without an offset, it is a local time unless its zone is 'UTC'.
date_time_stamp(date(Year, Month, Day), Stamp) :-
    !,
    date_time_stamp(date(Year, Month, Day, 0, 0, 0, _, _, _), Stamp).
date_time_stamp(date(Year, Month, Day, Hour, Minute, Second, Offset, Name, Summer), Stamp) :-
    !,
    maplist(or_default, [Month-1, Day-1, Hour-0, Minute-0, Second-0], [M, D, H, Min, S]),
    maplist(must_be(integer), [Year, M, D, H, Min]),
    day_number(Year, M, D, Days),
    Clock is Days * 86400 + H * 3600 + Min * 60,
    (   nonvar(Offset)
    ->  must_be(integer, Offset)
    ;   Name == 'UTC'
    ->  Offset = 0
    ;   '$local_zone'(Clock, Guess, _, _),
        Near is Clock + Guess,
        '$local_zone'(Near, Offset, LocalName, LocalSummer),
        ignore(Name = LocalName),
        ignore(Summer = LocalSummer)
    ),
    Stamp is float(Clock + Offset + S).
date_time_stamp(Date, _) :-
    type_error(time, Date).

or_default(Given-Default, Value) :-
    (   var(Given)
    ->  Value = Default
    ;   Value = Given
    ).

% Days are counted from 1970-01-01. Both directions let a year start in March,
% so that its leap day comes last; 400 years have 146097 days.
day_number(Year, Month, Day, Days) :-
    Y is Year + (Month - 3) div 12,
    M is (Month - 3) mod 12,
    Days is 365 * Y + Y div 4 - Y div 100 + Y div 400 + (153 * M + 2) // 5 + Day - 719469.

civil_date(Days, Year, Month, Day) :-
    Shifted is Days + 719468,
    divmod(Shifted, 146097, Era, InEra),
    Y is (InEra - InEra // 1460 + InEra // 36524 - InEra // 146096) // 365,
    InYear is InEra - (365 * Y + Y // 4 - Y // 100),
    M is (5 * InYear + 2) // 153,
    Year is 400 * Era + Y + M // 10,
    Month is (M + 2) mod 12 + 1,
    Day is InYear - (153 * M + 2) // 5 + 1.

%!  day_of_the_week(+Date, -Weekday)
%   Monday is 1 and Sunday is 7.
day_of_the_week(date(Year, Month, Day), Weekday) :-
    day_number(Year, Month, Day, Days),
    Weekday is (Days + 3) mod 7 + 1.

%!  day_of_the_year(+Date, -Day)
%   The first of January is 1.
day_of_the_year(Date, Day) :-
    days_past(Date, Past),
    Day is Past + 1.

%!  date_time_value(?Key, +Date, ?Value)
date_time_value(Key, Date, Value) :-
    (   nonvar(Key)
    ->  once(date_part(Key, Date, Value))
    ;   date_part(Key, Date, Value)
    ).

date_part(Key, Date, Value) :-
    field(Key, Position),
    arg(Position, Date, Field),
    Field \== (-),
    Value = Field.
date_part(date, Date, date(Year, Month, Day)) :-
    Date =.. [date, Year, Month, Day|_].
date_part(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

field(year, 1).
field(month, 2).
field(day, 3).
field(hour, 4).
field(minute, 5).
field(second, 6).
field(utc_offset, 7).
field(time_zone, 8).
field(daylight_saving, 9).

%!  format_time(+Sink, +Format, +StampOrDate)
%   Format has the directives of C's strftime() in the POSIX locale, and %Nf
%   for N digits of the fraction of a second.
format_time(Sink, Format, Time) :-
    full_date(Time, Date),
    string_chars(Format, Chars),
    phrase(formatted(Chars, Date), Parts),
    atomic_list_concat(Parts, Text),
    format(Sink, '~w', [Text]).

format_time(Sink, Format, Time, Locale) :-
    must_be(oneof([posix]), Locale),
    format_time(Sink, Format, Time).

full_date(Time, Date) :-
    (   number(Time)
    ->  stamp_date_time(Time, Date, local)
    ;   must_be(nonvar, Time),
        date_time_stamp(Time, Stamp),
        (   Time = date(_, _, _, _, _, _, Offset, Name, Summer)
        ->  stamp_date_time(Stamp, date(Y, M, D, H, Min, S, _, _, _), Offset),
            Date = date(Y, M, D, H, Min, S, Offset, Name, Summer)
        ;   stamp_date_time(Stamp, Date, local)
        )
    ).

formatted([], _) -->
    [].
formatted([Char|Chars], Date) -->
    (   { Char == '%' }
    ->  directive(Chars, Date, Rest)
    ;   [Char],
        { Rest = Chars }
    ),
    formatted(Rest, Date).

directive([f|Rest], Date, Rest) -->
    !,
    directive(['6', f], Date, _).
directive([Digit, f|Rest], Date, Rest) -->
    { char_type(Digit, digit(Width)) },
    !,
    { arg(6, Date, Second),
      Fraction is min(round((Second - floor(Second)) * 10^Width), 10^Width - 1)
    },
    padded(Fraction, Width, '0').
directive([:, z|Rest], Date, Rest) -->
    !,
    offset(Date, :).
directive([z|Rest], Date, Rest) -->
    !,
    offset(Date, '').
directive([Letter|Rest], Date, Rest) -->
    (   { abbreviation(Letter, Format) }
    ->  { atom_chars(Format, Chars) },
        formatted(Chars, Date)
    ;   { numeric(Letter, Date, Expression, Width, Pad) }
    ->  padded(Expression, Width, Pad)
    ;   { word(Letter, Date, Word) }
    ->  [Word]
    ;   ['%', Letter]
    ).
directive([], _, []) -->
    ['%'].

offset(Date, Separator) -->
    { arg(7, Date, Offset) },
    (   { Offset > 0 }
    ->  [-]
    ;   [+]
    ),
    padded(abs(Offset) // 3600, 2, '0'),
    [Separator],
    padded(abs(Offset) // 60 mod 60, 2, '0').

padded(Expression, Width, Pad) -->
    { Value is Expression,
      char_code(Pad, Fill),
      format(atom(Text), '~*t~d~*|', [Fill, Value, Width])
    },
    [Text].

abbreviation(c, '%a %b %e %H:%M:%S %Y').
abbreviation('D', '%m/%d/%y').
abbreviation('F', '%Y-%m-%d').
abbreviation(h, '%b').
abbreviation(r, '%I:%M:%S %p').
abbreviation('R', '%H:%M').
abbreviation('T', '%H:%M:%S').
abbreviation(x, '%D').
abbreviation('X', '%T').
abbreviation(+, '%c').

% numeric(+Letter, +Date, -Expression, -Width, -Pad)
numeric('Y', Date, Year, 1, '0') :- arg(1, Date, Year).
numeric(y, Date, Year mod 100, 2, '0') :- arg(1, Date, Year).
numeric('C', Date, Year // 100, 2, '0') :- arg(1, Date, Year).
numeric(m, Date, Month, 2, '0') :- arg(2, Date, Month).
numeric(d, Date, Day, 2, '0') :- arg(3, Date, Day).
numeric(e, Date, Day, 2, ' ') :- arg(3, Date, Day).
numeric('H', Date, Hour, 2, '0') :- arg(4, Date, Hour).
numeric(k, Date, Hour, 2, ' ') :- arg(4, Date, Hour).
numeric('I', Date, (Hour + 11) mod 12 + 1, 2, '0') :- arg(4, Date, Hour).
numeric(l, Date, (Hour + 11) mod 12 + 1, 2, ' ') :- arg(4, Date, Hour).
numeric('M', Date, Minute, 2, '0') :- arg(5, Date, Minute).
numeric('S', Date, floor(Second), 2, '0') :- arg(6, Date, Second).
numeric(s, Date, floor(Stamp), 1, '0') :- date_time_stamp(Date, Stamp).
numeric(u, Date, Weekday, 1, '0') :- weekday(Date, Weekday).
numeric(w, Date, Weekday mod 7, 1, '0') :- weekday(Date, Weekday).
numeric(j, Date, Past + 1, 3, '0') :- days_past(Date, Past).
numeric('U', Date, (Past + 7 - Weekday mod 7) // 7, 2, '0') :- days_past(Date, Past), weekday(Date, Weekday).
numeric('W', Date, (Past + 8 - Weekday) // 7, 2, '0') :- days_past(Date, Past), weekday(Date, Weekday).
numeric('V', Date, Past // 7 + 1, 2, '0') :- thursday(Date, Thursday), days_past(Thursday, Past).
numeric('G', Date, Year, 1, '0') :- thursday(Date, date(Year, _, _)).
numeric(g, Date, Year mod 100, 2, '0') :- thursday(Date, date(Year, _, _)).

word('A', Date, Name) :-
    weekday(Date, Weekday),
    arg(Weekday, days('Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'), Name).
word('B', Date, Name) :-
    arg(2, Date, Month),
    arg(Month,
        months('January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September',
               'October', 'November', 'December'),
        Name).
word(a, Date, Short) :- word('A', Date, Name), sub_atom(Name, 0, 3, _, Short).
word(b, Date, Short) :- word('B', Date, Name), sub_atom(Name, 0, 3, _, Short).
word('P', Date, Half) :- arg(4, Date, Hour), ( Hour < 12 -> Half = am ; Half = pm ).
word(p, Date, Half) :- word('P', Date, Small), upcase_atom(Small, Half).
word('Z', Date, Name) :- arg(8, Date, Zone), ( atom(Zone), Zone \== (-) -> Name = Zone ; Name = '' ).
word(n, _, '\n').
word(t, _, '\t').
word('%', _, '%').

weekday(Date, Weekday) :-
    date_time_value(date, Date, Day),
    day_of_the_week(Day, Weekday).

% The days of the year before Date.
days_past(Date, Past) :-
    date_time_value(date, Date, date(Year, Month, Day)),
    day_number(Year, Month, Day, Today),
    day_number(Year, 1, 1, First),
    Past is Today - First.

% In ISO 8601 a week belongs to the year of its Thursday.
thursday(Date, date(Year, Month, Day)) :-
    date_time_value(date, Date, date(Y, M, D)),
    day_number(Y, M, D, Today),
    Thursday is Today - (Today + 3) mod 7 + 3,
    civil_date(Thursday, Year, Month, Day).
