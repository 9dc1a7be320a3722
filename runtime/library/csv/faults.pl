% What is wrong with a CSV text, where, and what the likely cause is.
%
% A place is text(Source, Start) for a text that is held whole, or
% line(Stream, Number). A row is known by the codes from its start on.

:- module(csv_faults, [misquoted/2, wrong_width/4]).

% misquoted(+Place, +Row): as a grammar, csv//2 just fails.
misquoted(Place, Row) :-
    Place \= text(grammar, _),
    raise(syntax_error(illegal_quoted_field), Place, Row,
          'a quote is not closed, or text follows it; the option ignore_quotes(true) reads quotes as text').

% wrong_width(+Place, +Syntax, ?First-Expected, +Row-Found): First is unbound if
% the width was given.
wrong_width(Place, syntax(Separator, _, _), First-Expected, Row-Found) :-
    (   other_separator(Separator, First, Row, Expected, Other)
    ->  char_code(Other, Code),
        atom_string(Other, Shown),
        format(atom(Cause), 'the separator seems to be ~q: give the option separator(~d)', [Shown, Code])
    ;   nonvar(First),
        Found > Expected,
        ( Expected =:= 1 ; rest_of_line(First, _, Next), Next == Row )
    ->  rest_of_line(First, Title, _),
        format(atom(Cause), 'the line "~s" may be a title above the header', [Title])
    ;   Found > Expected
    ->  Cause = 'a field may hold the separator without quotes around it'
    ;   Cause = 'the row may be cut short, or be a note; the option match_arity(false) accepts it'
    ),
    raise(domain_error(row_arity(Expected), Found), Place, Row, Cause).

% With Other as the separator, the row would have the width of the first.
other_separator(Separator, First, Row, Expected, Other) :-
    member(Other, [;, '\t', '|', ',']),
    \+ char_code(Other, Separator),
    width(Row, Other, Width),
    Width > 1,
    (   var(First)
    ->  Width =:= Expected
    ;   width(First, Other, Width)
    ).

width(Row, Separator, Width) :-
    rest_of_line(Row, Codes, _),
    split_string(Codes, Separator, '', Fields),
    length(Fields, Width).

rest_of_line(Codes, Line, Next) :-
    string_without([0'\r, 0'\n], Line, Codes, Breaks),
    after_breaks(Breaks, Next).

after_breaks(Codes, Next) :-
    (   Codes = [Code|Rest],
        memberchk(Code, [0'\r, 0'\n])
    ->  after_breaks(Rest, Next)
    ;   Next = Codes
    ).

raise(Formal, Place, Row, Cause) :-
    position(Place, Row, Source, Line),
    (   file_of(Source, File)
    ->  format(atom(Reason), '~w, line ~d: ~w', [File, Line, Cause])
    ;   format(atom(Reason), 'line ~d: ~w', [Line, Cause])
    ),
    throw(error(Formal, context(_, Reason))).

position(line(Stream, Line), _, named(Stream), Line).
position(text(Source, Start), Row, Source, Line) :-
    breaks(Start, 0, All),
    breaks(Row, 0, Later),
    Line is All - Later + 1.

breaks(Codes, Count0, Count) :-
    (   Codes = [Code|Rest]
    ->  (   ( Code == 0'\n ; Code == 0'\r, Rest \= [0'\n|_] )
        ->  Count1 is Count0 + 1
        ;   Count1 = Count0
        ),
        breaks(Rest, Count1, Count)
    ;   Count = Count0
    ).

file_of(named(Source), File) :-
    (   is_stream(Source)
    ->  stream_property(Source, file_name(File))
    ;   File = Source
    ).
