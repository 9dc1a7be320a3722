% Grammars over files and streams, in constant space.
%
% The input is a list whose tail is an attributed variable. Binding that variable
% reads the next block, which is kept so that backtracking need not read again.

:- module(pure_input,
          [ lazy_list_character_count//1, lazy_list_location//1,
            phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2,
            stream_to_lazy_list/2, syntax_error//1
          ]).

:- meta_predicate
    phrase_from_file(//, +),
    phrase_from_file(//, +, +),
    phrase_from_stream(//, +).

%!  phrase_from_file(:Grammar, +File)
%!  phrase_from_file(:Grammar, +File, +Options)
%   Grammar describes the codes of File. Options are those of open/4.
phrase_from_file(Grammar, File) :-
    phrase_from_file(Grammar, File, []).

phrase_from_file(Grammar, File, Options) :-
    setup_call_cleanup(open(File, read, Stream, Options),
                       phrase_from_stream(Grammar, Stream),
                       close(Stream)).

%!  phrase_from_stream(:Grammar, +Stream)
%   Grammar describes the codes that are left in Stream.
phrase_from_stream(Grammar, Stream) :-
    stream_to_lazy_list(Stream, Codes),
    phrase(Grammar, Codes).

%!  stream_to_lazy_list(+Stream, -Codes)
%   Codes is what is left of Stream, read as far as it is looked at.
stream_to_lazy_list(Stream, Codes) :-
    lazy_tail(Stream, [], Codes).

% unread(Stream, Position, Before, Block): Before has the position and the text of
% the previous block, and Block is none until this one has been read.
lazy_tail(Stream, Before, Tail) :-
    once(stream_property(Stream, position(Position))),
    put_attr(Tail, pure_input, unread(Stream, Position, Before, none)).

attr_unify_hook(Unread, Codes) :-
    Unread = unread(Stream, Position, _, Block),
    (   Block == none
    ->  read_pending_codes(Stream, Read, Tail),
        (   Tail == []
        ->  true
        ;   \+ \+ ( Tail = [], string_codes(Text, Read), nb_setarg(4, Unread, Text) ),
            arg(4, Unread, Text),
            lazy_tail(Stream, Position-Text, Tail)
        ),
        nb_setarg(4, Unread, Read),
        arg(4, Unread, Codes)
    ;   Codes = Block
    ).

attribute_goals(_) -->
    [].

%!  lazy_list_character_count(-Count)//
%   Count characters come before this point, or it is end_of_file-Left if the
%   input has been read to its end and Left characters remain.
lazy_list_character_count(Count, Here, Here) :-
    '$skip_list'(Left, Here, Tail),
    (   get_attr(Tail, pure_input, unread(_, Position, _, _))
    ->  stream_position_data(char_count, Position, Read),
        Count is Read - Left
    ;   Count = end_of_file-Left
    ).

%!  lazy_list_location(-Location)//
%   Location is file(Name, Line, Column, Count) or stream(Stream, Line, Column,
%   Count). If the line is no longer known, it is as for
%   lazy_list_character_count//1.
lazy_list_location(Location, Here, Here) :-
    lazy_list_character_count(Count, Here, _),
    '$skip_list'(Left, Here, Tail),
    (   get_attr(Tail, pure_input, unread(Stream, Position, Before, _)),
        line_and_column(Left, Position, Before, Line, Column)
    ->  (   stream_property(Stream, file_name(Name))
        ->  Location = file(Name, Line, Column, Count)
        ;   Location = stream(Stream, Line, Column, Count)
        )
    ;   Location = Count
    ).

line_and_column(0, Position, _, Line, Column) :-
    !,
    stream_position_data(line_count, Position, Line),
    stream_position_data(line_position, Position, Column).
line_and_column(Left, _, Start-Text, Line, Column) :-
    sub_string(Text, 0, _, Left, Passed),
    split_string(Passed, "\n", "", Lines),
    length(Lines, Count),
    last(Lines, Last),
    string_length(Last, Width),
    line_and_column(0, Start, [], FirstLine, FirstColumn),
    Line is FirstLine + Count - 1,
    (   Count =:= 1
    ->  Column is FirstColumn + Width
    ;   Column = Width
    ).

%!  syntax_error(+Error)//
%   Raises a syntax error that points here.
syntax_error(Error) -->
    lazy_list_location(Location),
    { throw(error(syntax_error(Error), Location)) }.
