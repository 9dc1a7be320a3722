% Comma-separated values (RFC 4180). A row is a compound term with one argument
% for each field.
%
% Options: separator(Code), ignore_quotes(Bool), strip(Bool), convert(Bool),
% case(preserve | up | down), skip_header(CommentStart), functor(Name),
% arity(Arity) and match_arity(Bool).

:- module(csv,
          [ csv/3, csv/4, csv_options/2, csv_read_file/2, csv_read_file/3,
            csv_read_file_row/3, csv_read_row/3, csv_read_stream/3,
            csv_write_file/2, csv_write_file/3, csv_write_stream/3
          ]).

%!  csv_options(-Compiled, +Options)
%   Compiled is the form of Options that csv_read_row/3 takes.
csv_options(csv_options(Syntax, Values, Shape), Options) :-
    Syntax = syntax(Separator, IgnoreQuotes, Strip),
    Values = values(Convert, Case),
    Shape = shape(Name, Arity, MatchArity),
    setting(separator(Separator), Options, 0',, code),
    setting(ignore_quotes(IgnoreQuotes), Options, false, boolean),
    setting(strip(Strip), Options, false, boolean),
    setting(convert(Convert), Options, true, boolean),
    setting(case(Case), Options, preserve, oneof([preserve, up, down])),
    setting(functor(Name), Options, row, atom),
    setting(match_arity(MatchArity), Options, true, boolean),
    option(arity(Arity), Options, _).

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
    include(for_open, Options, OpenOptions).

for_open(bom(_)).
for_open(encoding(_)).

%!  csv(?Rows)//
%   As csv//2, with no options.
csv(Rows) -->
    csv(Rows, []).

%!  csv(?Rows, +Options)//
%   Writes Rows if they are ground, and otherwise reads the input as rows.
csv(Rows, Options) -->
    { csv_options(Compiled, Options) },
    (   { ground(Rows) }
    ->  { Compiled = csv_options(syntax(Separator, _, _), _, _) },
        emit_rows(Rows, Separator)
    ;   (   { option(skip_header(Lead), Options) }
        ->  { atom_codes(Lead, LeadCodes) },
            header(LeadCodes)
        ;   []
        ),
        rows(Compiled, Read),
        { Rows = Read }
    ).

header(Lead) -->
    (   { Lead \== [] }, literal(Lead)
    ->  string_without([0'\r, 0'\n], _),
        row_end,
        header(Lead)
    ;   empty_lines
    ).

literal(Codes, Input, Rest) :-
    append(Codes, Rest, Input).

empty_lines --> ( line_break -> empty_lines ; [] ).

line_break --> ( [0'\r, 0'\n] -> [] ; [0'\r] -> [] ; [0'\n] ).

row_end --> ( line_break -> [] ; eos ).

rows(Compiled, Rows) -->
    (   eos
    ->  { Rows = [] }
    ;   row(Compiled, Row),
        { Rows = [Row|More] },
        rows(Compiled, More)
    ).

row(csv_options(Syntax, Values, shape(Name, Arity, MatchArity)), Row) -->
    fields(Syntax, Values, Fields),
    { length(Fields, Found),
      (   ( MatchArity == false ; Arity = Found )
      ->  Row =.. [Name|Fields]
      ;   domain_error(row_arity(Arity), Found)
      )
    }.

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
    read_rows(Codes, Rows, Options).

%!  csv_read_stream(+Stream, -Rows, +Options)
%   Rows are those in the rest of Stream.
csv_read_stream(Stream, Rows, Options) :-
    read_stream_to_codes(Stream, Codes),
    read_rows(Codes, Rows, Options).

read_rows(Codes, Rows, Options) :-
    csv(Read, Options, Codes, []),
    Rows = Read.

%!  csv_read_file_row(+File, -Row, +Options)
%   Row is each row of File in turn, read as needed and of any arity. The option
%   line(Number) counts them.
csv_read_file_row(File, Row, Options0) :-
    file_options(File, Options0, Options),
    csv_options(Compiled, [match_arity(false)|Options]),
    option(line(Number), Options, _),
    open_options(Options, OpenOptions),
    setup_call_cleanup(open(File, read, Stream, OpenOptions),
                       stream_row(Stream, Compiled, Number, Row),
                       close(Stream)).

stream_row(Stream, Compiled, Number, Row) :-
    between(1, inf, Count),
    (   csv_read_row(Stream, Read, Compiled),
        Read \== end_of_file
    ->  Number = Count,
        Row = Read
    ;   !,
        fail
    ).

%!  csv_read_row(+Stream, -Row, +Compiled)
%   Row is the next row of Stream, or end_of_file. See csv_options/2.
csv_read_row(Stream, Row, Compiled) :-
    read_line_to_codes(Stream, Line),
    (   is_list(Line)
    ->  complete_row(Line, Stream, Compiled, Read),
        Row = Read
    ;   Row = end_of_file
    ).

complete_row(Line, Stream, Compiled, Row) :-
    (   row(Compiled, Row, Line, _)
    ->  true
    ;   Compiled = csv_options(Syntax, Values, _),
        later_lines(Line, Stream, Syntax, Values, Later),
        append(Line, Later, Codes),
        row(Compiled, Row, Codes, _)
    ).

% A row takes in the next line while one of its quotes is open. With a quote
% put before it, that line can be judged without the earlier ones.
later_lines(Open, Stream, Syntax, Values, [0'\n|Codes]) :-
    append(Open, [0'"], Closed),
    fields(Syntax, Values, _, Closed, _),
    read_line_to_codes(Stream, Line),
    is_list(Line),
    append(Line, Later, Codes),
    (   fields(Syntax, Values, _, [0'"|Line], _)
    ->  Later = []
    ;   later_lines([0'"|Line], Stream, Syntax, Values, Later)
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
    csv_options(csv_options(syntax(Separator, _, _), _, _), Options),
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
    emit_fields(Fields, Separator),
    [0'\r, 0'\n].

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
