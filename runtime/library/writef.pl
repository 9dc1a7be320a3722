% The formatted output of Edinburgh Prolog. format/2 has replaced it.

:- module(writef, [swritef/2, swritef/3, writef/1, writef/2]).

%!  writef(+Format)
%   As writef/2, with no arguments.
writef(Format) :-
    writef(Format, []).

%!  writef(+Format, +Arguments)
%   Writes Format, acting on its `%` directives and `\` escapes. One that is
%   unknown, or has no argument left, is written as it stands.
writef(Format, Arguments) :-
    text_to_string(Format, String),
    string_codes(String, Codes),
    emit(Codes, Arguments).

%!  swritef(-String, +Format)
%   As swritef/3, with no arguments.
swritef(String, Format) :-
    swritef(String, Format, []).

%!  swritef(-String, +Format, +Arguments)
%   String is what writef/2 would write.
swritef(String, Format, Arguments) :-
    with_output_to(string(String), writef(Format, Arguments)).

emit([], _).
emit([Code|Codes], Arguments) :-
    (   Code == 0'%,
        directive(Arguments, Unused, Codes, Rest)
    ->  emit(Rest, Unused)
    ;   Code == 0'\\,
        escape(Escaped, Codes, Rest)
    ->  put_code(Escaped),
        emit(Rest, Arguments)
    ;   put_code(Code),
        emit(Codes, Arguments)
    ).

directive(Arguments, Arguments) -->
    [0'f],
    { flush_output }.
directive([Term, Count|Unused], Unused) -->
    [0'r],
    { forall(between(1, Count, _), write(Term)) }.
directive([Term|Unused], Unused) -->
    [Letter],
    { write_as(Letter, Term) }.
directive([Term|Unused], Unused) -->
    digits([First|Digits]),
    [Letter],
    { number_codes(Width, [First|Digits]),
      justify(Letter, Width, Term)
    }.

write_as(0'w, Term) :- write(Term).
write_as(0'q, Term) :- writeq(Term).
write_as(0'p, Term) :- print(Term).
write_as(0't, Term) :- print(Term).
write_as(0'd, Term) :- write_canonical(Term).
write_as(0'n, Code) :- put_code(Code).
write_as(0's, Text) :- format('~s', [Text]).

% A padded side gets a space even when the text fills the column.
justify(Letter, Width, Term) :-
    format(string(Text), '~w', [Term]),
    string_length(Text, Length),
    Padding is Width - Length,
    (   memberchk(Letter, [0'l, 0'L])
    ->  Before = 0,
        After is max(1, Padding)
    ;   memberchk(Letter, [0'r, 0'R])
    ->  Before is max(1, Padding),
        After = 0
    ;   memberchk(Letter, [0'c, 0'C]),
        Before is max(1, (Padding + 1) // 2),
        After is max(1, Padding // 2)
    ),
    tab(Before),
    write(Text),
    tab(After).

escape(0'\n) --> [0'n].
escape(0'\n) --> [0'l].
escape(0'\r) --> [0'r].
escape(0'\t) --> [0't].
escape(0'\\) --> [0'\\].
escape(0'%) --> [0'%].
escape(Code) -->
    { member(Digits, [[_, _, _], [_, _], [_]]) },
    digits(Digits),
    { number_codes(Code, Digits) }.
