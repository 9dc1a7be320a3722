% Reading a whole stream or file at once.
%
% The file predicates take one list of options, and give absolute_file_name/3,
% open/4 and read_term/3 those that are theirs.

:- module(read_util,
          [ read_file_to_codes/3, read_file_to_string/3, read_file_to_terms/3,
            read_line_to_codes/3, read_stream_to_codes/2,
            read_stream_to_codes/3
          ]).

%!  read_line_to_codes(+Stream, -Codes, ?Tail)
%   Codes is the next line with its line break, followed by Tail. Tail is bound
%   to [] when the input ends instead.
read_line_to_codes(Stream, Codes, Tail) :-
    get_code(Stream, Code),
    (   Code =:= -1
    ->  Codes = [],
        Tail = []
    ;   Code =:= 0'\n
    ->  Codes = [Code|Tail]
    ;   Codes = [Code|More],
        read_line_to_codes(Stream, More, Tail)
    ).

%!  read_stream_to_codes(+Stream, -Codes)
%   Codes is all that is left of Stream.
read_stream_to_codes(Stream, Codes) :-
    read_stream_to_codes(Stream, Codes, []).

%!  read_stream_to_codes(+Stream, -Codes, ?Tail)
%   As read_stream_to_codes/2, with Codes ending in Tail.
read_stream_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, _, String),
    string_codes(String, Read),
    append(Read, Tail, Codes).

%!  read_file_to_string(+File, -String, +Options)
%   String is the text of File.
read_file_to_string(File, String, Options) :-
    with_file(File, Options, Stream, read_string(Stream, _, String)).

%!  read_file_to_codes(+File, -Codes, +Options)
%   Codes is the text of File, ending in Tail if there is an option tail(Tail).
read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    with_file(File, Options, Stream, read_stream_to_codes(Stream, Codes, Tail)).

%!  read_file_to_terms(+File, -Terms, +Options)
%   Terms has the terms in File, ending in Tail if there is an option tail(Tail).
read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    options_of(read_term, Options, ReadOptions),
    with_file(File, Options, Stream, read_terms(Stream, ReadOptions, Terms, Tail)).

read_terms(Stream, Options, Terms, Tail) :-
    copy_term(Options, Fresh),
    read_term(Stream, Term, Fresh),
    (   Term == end_of_file
    ->  Terms = Tail
    ;   Terms = [Term|More],
        read_terms(Stream, Options, More, Tail)
    ).

with_file(File, Options, Stream, Goal) :-
    options_of(absolute_file_name, Options, PathOptions),
    options_of(open, Options, OpenOptions),
    absolute_file_name(File, Path, [access(read)|PathOptions]),
    setup_call_cleanup(open(Path, read, Stream, OpenOptions),
                       once(Goal),
                       close(Stream)).

options_of(Predicate, Options, Chosen) :-
    option_names(Predicate, Names),
    '$options_named'(Names, Options, Chosen).

option_names(absolute_file_name,
             [access, expand, extensions, file_errors, file_type, relative_to]).
option_names(open,
             [ alias, bom, buffer, encoding, eof_action, locale, lock, newline,
               type, wait
             ]).
option_names(read_term,
             [ back_quotes, backquoted_string, character_escapes, comments,
               cycles, dotlists, double_quotes, module, quasi_quotations,
               singletons, subterm_positions, syntax_errors, term_position,
               var_prefix, variable_names, variables
             ]).
