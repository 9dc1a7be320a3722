% Comma-separated values (RFC 4180). A row is a compound term with one argument
% for each field. A line may end in LF, CR LF or CR, and one that is blank is
% not a row.
%
% Options: separator(Code), ignore_quotes(Bool), strip(Bool), convert(Bool),
% case(preserve | up | down), skip_header(CommentStart), functor(Name),
% arity(Arity) and match_arity(Bool).

:- module(csv,
          [ csv/3, csv/4, csv_options/2, csv_read_file/2, csv_read_file/3,
            csv_read_file_row/3, csv_read_row/3, csv_read_stream/3,
            csv_write_file/2, csv_write_file/3, csv_write_stream/3
          ]).

:- use_module(library(csv/faults)).

%!  csv_options(-Compiled, +Options)
%   Compiled is the form of Options that csv_read_row/3 takes.
%   Reading binds the arity, if it is open, and First to the first row's codes.
%   The last argument of the shape becomes the greatest width so far.
csv_options(csv_options(Syntax, Values, Shape, Preamble), Options) :-
    Syntax = syntax(Separator, IgnoreQuotes, Strip),
    Values = values(Convert, Case),
    Shape = shape(Name, Arity, MatchArity, _First, 0),
    setting(separator(Separator), Options, 0',, code),
    setting(ignore_quotes(IgnoreQuotes), Options, false, boolean),
    setting(strip(Strip), Options, false, boolean),
    setting(convert(Convert), Options, true, boolean),
    setting(case(Case), Options, preserve, oneof([preserve, up, down])),
    setting(functor(Name), Options, row, atom),
    setting(match_arity(MatchArity), Options, true, boolean),
    option(arity(Arity), Options, _),
    option(skip_header(Lead), Options, ''),
    atom_codes(Lead, Preamble).

setting(Option, Options, Default, Type) :-
    option(Option, Options, Default),
    arg(1, Option, Value),
    must_be(Type, Value).

% The name of a file may choose its separator.
file_options(File, Options0, Options) :-
    (   atomic(File),
        downcase_atom(File, Name),
        sub_atom(Name, _, _, 0, '.tsv'),
        \+ option(separator(_), Options0)
    ->  Options = [separator(0'\t)|Options0]
    ;   Options = Options0
    ).

open_options(Options, OpenOptions) :-
    '$options_named'([alias, bom, buffer, create, encoding, lock, newline, type, wait], Options, OpenOptions).

%!  csv(?Rows)//
%   As csv//2, with no options.
csv(Rows) -->
    csv(Rows, []).

%!  csv(?Rows, +Options)//
%   Writes Rows if they are ground, and otherwise reads the input as rows.
csv(Rows, Options) -->
    { csv_options(Compiled, Options) },
    (   { ground(Rows) }
    ->  { Compiled = csv_options(syntax(Separator, _, _), _, _, _) },
        emit_rows(Rows, Separator)
    ;   table(Compiled, grammar, Read),
        { Rows = Read }
    ).

% Source is what messages call the text: named(Name), or grammar.
table(Compiled, Source, Rows, Start, Rest) :-
    byte_order_mark(Start, Marked),
    preamble(Compiled, Marked, Body),
    rows(Compiled, text(Source, Start), Rows, Body, Rest).

byte_order_mark --> ( [0xFEFF] -> [] ; [] ).

preamble(Compiled) -->
    (   ( comment_line(Compiled) ; blank_line(Compiled), line_break )
    ->  preamble(Compiled)
    ;   []
    ).

comment_line(csv_options(_, _, _, [Code|Codes])) -->
    literal([Code|Codes]),
    string_without([0'\r, 0'\n], _),
    row_end.

% In a table of one column, white space is a value.
blank_line(Compiled) -->
    { Compiled = csv_options(syntax(Separator, _, _), _, shape(_, _, _, _, Widest), _) },
    (   { Widest \== 1 }, [Code], { ( Code == 0'\s ; Code == 0'\t ), Code \== Separator }
    ->  blank_line(Compiled)
    ;   \+ \+ row_end
    ).

literal(Codes, Input, Rest) :-
    append(Codes, Rest, Input).

line_break --> ( [0'\r, 0'\n] -> [] ; [0'\r] -> [] ; [0'\n] ).

row_end --> ( line_break -> [] ; eos ).

rows(Compiled, Place, Rows) -->
    (   eos
    ->  { Rows = [] }
    ;   blank_line(Compiled)
    ->  row_end,
        rows(Compiled, Place, Rows)
    ;   row(Compiled, Place, Row),
        { Rows = [Row|More] },
        rows(Compiled, Place, More)
    ).

row(csv_options(Syntax, Values, Shape, _), Place, Row, Here, Rest) :-
    (   fields(Syntax, Values, Fields, Here, Rest)
    ->  true
    ;   misquoted(Place, Here)
    ),
    Shape = shape(Name, Arity, MatchArity, First, Widest),
    (   var(Arity),
        MatchArity == true
    ->  First = Here
    ;   true
    ),
    length(Fields, Found),
    (   Found > Widest
    ->  '$nb_setarg'(5, Shape, Found)
    ;   true
    ),
    (   ( MatchArity == false ; Arity = Found )
    ->  Row =.. [Name|Fields]
    ;   wrong_width(Place, Syntax, First-Arity, Here-Found)
    ).

fields(Syntax, Values, [Field|Fields]) -->
    { Syntax = syntax(Separator, _, _) },
    field(Syntax, Codes),
    { field_value(Values, Codes, Field) },
    (   [Separator]
    ->  fields(Syntax, Values, Fields)
    ;   row_end,
        { Fields = [] }
    ).

field(syntax(Separator, IgnoreQuotes, Strip), Codes) -->
    { Stops = [Separator, 0'\r, 0'\n] },
    (   { IgnoreQuotes == false }, [0'"]
    ->  quoted(Codes),
        string_without(Stops, After),
        { stripped(Strip, After, []) }
    ;   string_without(Stops, Raw),
        { stripped(Strip, Raw, Codes) }
    ).

% The rest of a quoted field, where a doubled quote stands for one.
quoted(Codes) -->
    [Code],
    (   ( { Code \== 0'" } ; [0'"] )
    ->  { Codes = [Code|More] },
        quoted(More)
    ;   { Codes = [] }
    ).

stripped(false, Codes, Codes).
stripped(true, Raw, Codes) :-
    string_codes(Padded, Raw),
    split_string(Padded, '', ' \t', [Text]),
    string_codes(Text, Codes).

field_value(values(Convert, Case), Codes, Value) :-
    (   Convert == true
    ->  name(Plain, Codes)
    ;   atom_codes(Plain, Codes)
    ),
    (   atom(Plain)
    ->  in_case(Case, Plain, Value)
    ;   Value = Plain
    ).

in_case(preserve, Atom, Atom).
in_case(up, Atom, Upper) :- upcase_atom(Atom, Upper).
in_case(down, Atom, Lower) :- downcase_atom(Atom, Lower).

%!  csv_read_file(+File, -Rows)
%   As csv_read_file/3, with no options.
csv_read_file(File, Rows) :-
    csv_read_file(File, Rows, []).

%!  csv_read_file(+File, -Rows, +Options)
%   Rows are those of File. The separator defaults to a tab in a .tsv file.
csv_read_file(File, Rows, Options0) :-
    file_options(File, Options0, Options),
    read_file_to_codes(File, Codes, Options),
    read_rows(File, Codes, Rows, Options).

%!  csv_read_stream(+Stream, -Rows, +Options)
%   Rows are those in the rest of Stream.
csv_read_stream(Stream, Rows, Options) :-
    read_stream_to_codes(Stream, Codes),
    read_rows(Stream, Codes, Rows, Options).

read_rows(Source, Codes, Rows, Options) :-
    csv_options(Compiled, Options),
    table(Compiled, named(Source), Read, Codes, []),
    Rows = Read.

%!  csv_read_file_row(+File, -Row, +Options)
%   Row is each row of File in turn, read as needed, and of any arity unless one
%   is given. The option line(Number) counts them.
csv_read_file_row(File, Row, Options0) :-
    file_options(File, Options0, Options),
    csv_options(Compiled, Options),
    option(line(Number), Options, _),
    open_options(Options, OpenOptions),
    setup_call_cleanup(open(File, read, Stream, OpenOptions),
                       stream_row(Stream, Compiled, Number, Row),
                       close(Stream)).

stream_row(Stream, Compiled, Number, Row) :-
    between(1, inf, Count),
    csv_read_row(Stream, Read, Compiled),
    (   Read == end_of_file
    ->  !,
        fail
    ;   Number = Count,
        Row = Read
    ).

%!  csv_read_row(+Stream, -Row, +Compiled)
%   Row is the next row of Stream, or end_of_file. See csv_options/2.
csv_read_row(Stream, Row, Compiled) :-
    (   character_count(Stream, 0)
    ->  Stage = preamble
    ;   Stage = body
    ),
    next_row(Stage, Stream, Compiled, Read),
    Row = Read.

next_row(Stage, Stream, Compiled, Row) :-
    line_count(Stream, Number),
    next_line(Stream, Marked),
    (   Stage == preamble
    ->  byte_order_mark(Marked, Line)
    ;   Line = Marked
    ),
    (   Marked == []
    ->  Row = end_of_file
    ;   ( blank_line(Compiled, Line, _) ; Stage == preamble, comment_line(Compiled, Line, _) )
    ->  next_row(Stage, Stream, Compiled, Row)
    ;   Compiled = csv_options(Syntax, _, _, _),
        (   is_open(Syntax, Line)
        ->  later_lines(Stream, Syntax, Later),
            append(Line, Later, Codes)
        ;   Codes = Line
        ),
        row(Compiled, line(Stream, Number), Row, Codes, _)
    ).

% next_line(+Stream, -Codes): with its line break, and empty at the end.
next_line(Stream, Codes) :-
    read_string(Stream, '\r\n', '', Stop, Line),
    string_codes(Line, Text),
    (   Stop == -1
    ->  Codes = Text
    ;   Stop == 0'\n
    ->  append(Text, [0'\n], Codes)
    ;   peek_code(Stream, 0'\n)
    ->  get_code(Stream, _),
        append(Text, [0'\r, 0'\n], Codes)
    ;   '$count_line'(Stream),
        append(Text, [0'\r], Codes)
    ).

% Line ends inside a quoted field.
is_open(Syntax, Line) :-
    memberchk(0'", Line),
    Values = values(false, preserve),
    \+ fields(Syntax, Values, _, Line, _),
    append(Line, [0'"], Closed),
    \+ \+ fields(Syntax, Values, _, Closed, _).

% A row takes in the next line while one of its quotes is open. With a quote
% put before it, that line can be judged without the earlier ones.
later_lines(Stream, Syntax, Codes) :-
    next_line(Stream, Line),
    (   Line \== [],
        is_open(Syntax, [0'"|Line])
    ->  append(Line, Later, Codes),
        later_lines(Stream, Syntax, Later)
    ;   Codes = Line
    ).

%!  csv_write_file(+File, +Rows)
%   As csv_write_file/3, with no options.
csv_write_file(File, Rows) :-
    csv_write_file(File, Rows, []).

%!  csv_write_file(+File, +Rows, +Options)
%   Writes Rows to File. The separator defaults to a tab in a .tsv file.
csv_write_file(File, Rows, Options0) :-
    file_options(File, Options0, Options),
    open_options(Options, OpenOptions),
    setup_call_cleanup(open(File, write, Stream, OpenOptions),
                       csv_write_stream(Stream, Rows, Options),
                       close(Stream)).

%!  csv_write_stream(+Stream, +Rows, +Options)
%   Writes Rows to Stream.
csv_write_stream(Stream, Rows, Options) :-
    must_be(list, Rows),
    csv_options(csv_options(syntax(Separator, _, _), _, _, _), Options),
    forall(member(Row, Rows),
           (   emit_row(Row, Separator, Codes, []),
               format(Stream, '~s', [Codes])
           )).

emit_rows([], _) -->
    [].
emit_rows([Row|Rows], Separator) -->
    emit_row(Row, Separator),
    emit_rows(Rows, Separator).

emit_row(Row, Separator) -->
    { Row =.. [_|Fields] },
    (   { Fields = [Only], is_blank(Only) }
    ->  { name(Only, Codes) },
        [0'"], literal(Codes), [0'"]
    ;   emit_fields(Fields, Separator)
    ),
    [0'\r, 0'\n].

% Without quotes, the line of such a field would not be read as a row.
is_blank(Field) :-
    atomic(Field),
    split_string(Field, '', ' \t', [Text]),
    string_length(Text, 0).

emit_fields([], _) -->
    [].
emit_fields([Field|Fields], Separator) -->
    { must_be(atomic, Field),
      name(Field, Codes)
    },
    (   { intersection([Separator, 0'", 0'\r, 0'\n], Codes, []) }
    ->  literal(Codes)
    ;   [0'"], emit_quoted(Codes), [0'"]
    ),
    (   { Fields == [] }
    ->  []
    ;   [Separator],
        emit_fields(Fields, Separator)
    ).

emit_quoted([]) -->
    [].
emit_quoted([Code|Codes]) -->
    (   { Code == 0'" }
    ->  [Code, Code]
    ;   [Code]
    ),
    emit_quoted(Codes).
