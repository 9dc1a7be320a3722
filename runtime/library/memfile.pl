% Files in memory. One that nothing refers to is freed.

:- module(memory_file,
          [ atom_to_memory_file/2, delete_memory_file/3, free_memory_file/1,
            insert_memory_file/3, memory_file_line_position/4, memory_file_substring/5,
            memory_file_to_atom/2, memory_file_to_atom/3, memory_file_to_codes/2,
            memory_file_to_codes/3, memory_file_to_string/2, memory_file_to_string/3,
            new_memory_file/1, open_memory_file/3, open_memory_file/4,
            size_memory_file/2, size_memory_file/3, utf8_position_memory_file/3
          ]).

%!  new_memory_file(-File)
%   File is empty, and its encoding is UTF-8.
new_memory_file(File) :-
    '$new_memory_file'("", utf8, false, File).

%!  atom_to_memory_file(+Text, -File)
%   File holds Text, and can only be read.
atom_to_memory_file(Text, File) :-
    text_to_string(Text, String),
    string_codes(String, Codes),
    (   max_member(Largest, Codes),
        Largest > 255
    ->  Encoding = utf8
    ;   Encoding = iso_latin_1
    ),
    '$new_memory_file'(String, Encoding, true, File).

%!  free_memory_file(+File)
%   Discards File, and closes its stream if it has one.
free_memory_file(File) :-
    '$free_memory_file'(File).

%!  open_memory_file(+File, +Mode, -Stream)
%!  open_memory_file(+File, +Mode, -Stream, +Options)
%   Mode is read, write, append, update or insert. The options are
%   encoding(Encoding), which File keeps, and free_on_close(Boolean).
open_memory_file(File, Mode, Stream) :-
    open_memory_file(File, Mode, Stream, []).

open_memory_file(File, Mode, Stream, Options) :-
    encoding(File, Default),
    option(encoding(Encoding), Options, Default),
    option(free_on_close(Frees), Options, false),
    '$open_memory_file'(File, Mode, Encoding, Frees, Stream).

encoding(File, Encoding) :-
    '$memory_file_property'(File, Encoding, _).

text(File, Action, String) :-
    encoding(File, Encoding),
    '$memory_file_text'(File, Action, Encoding, String).

%!  size_memory_file(+File, -Size)
%!  size_memory_file(+File, -Size, +Encoding)
%   Size is the number of characters in a closed file.
size_memory_file(File, Size) :-
    encoding(File, Encoding),
    size_memory_file(File, Size, Encoding).

size_memory_file(File, Size, Encoding) :-
    '$memory_file_text'(File, size, Encoding, String),
    string_length(String, Size).

%!  memory_file_to_string(+File, -String)
%!  memory_file_to_string(+File, -String, +Encoding)
%   String is the text of a closed file, read in its own encoding or in another.
memory_file_to_string(File, String) :-
    text(File, to_atom, String).

memory_file_to_string(File, String, Encoding) :-
    '$memory_file_text'(File, to_atom, Encoding, String).

%!  memory_file_to_atom(+File, -Atom)
%!  memory_file_to_atom(+File, -Atom, +Encoding)
%   As memory_file_to_string/2,3, for an atom.
memory_file_to_atom(File, Atom) :-
    memory_file_to_string(File, String),
    atom_string(Atom, String).

memory_file_to_atom(File, Atom, Encoding) :-
    memory_file_to_string(File, String, Encoding),
    atom_string(Atom, String).

%!  memory_file_to_codes(+File, -Codes)
%!  memory_file_to_codes(+File, -Codes, +Encoding)
%   As memory_file_to_string/2,3, for a list of codes.
memory_file_to_codes(File, Codes) :-
    memory_file_to_string(File, String),
    string_codes(String, Codes).

memory_file_to_codes(File, Codes, Encoding) :-
    memory_file_to_string(File, String, Encoding),
    string_codes(String, Codes).

%!  insert_memory_file(+File, +Offset, +Data)
%   Inserts text, or any other term as writeq/1 writes it, after Offset characters.
insert_memory_file(File, Offset, Data) :-
    must_be(nonvar, Data),
    (   is_of_type(text, Data)
    ->  Text = Data
    ;   format(string(Text), '~q', [Data])
    ),
    '$splice_memory_file'(File, Offset, 0, Text).

%!  delete_memory_file(+File, +Offset, +Length)
%   Deletes at most Length characters after Offset.
delete_memory_file(File, Offset, Length) :-
    '$splice_memory_file'(File, Offset, Length, "").

%!  memory_file_substring(+File, ?Before, ?Length, ?After, -String)
%   As sub_string/5, for the text of File.
memory_file_substring(File, Before, Length, After, String) :-
    text(File, substring, Whole),
    sub_string(Whole, Before, Length, After, String).

%!  memory_file_line_position(+File, ?Line, ?Column, ?Offset)
%   The character at Offset has Column characters before it in line Line.
memory_file_line_position(File, Line, Column, Offset) :-
    text(File, line, Whole),
    split_string(Whole, "\n", "", Lines),
    (   var(Offset)
    ->  must_be(nonneg, Line),
        must_be(nonneg, Column)
    ;   must_be(nonneg, Offset)
    ),
    line_span(Lines, 1, 0, Line, Start, End),
    plus(Start, Column, Offset),
    between(Start, End, Offset),
    !.

line_span([Text|Lines], Number, Offset, Line, Start, End) :-
    string_length(Text, Length),
    (   Line = Number,
        Start = Offset,
        End is Offset + Length
    ;   Next is Number + 1,
        After is Offset + Length + 1,
        line_span(Lines, Next, After, Line, Start, End)
    ).

%!  utf8_position_memory_file(+File, -Here, -Size)
%   The stream of File is at byte Here, of Size.
utf8_position_memory_file(File, Here, Size) :-
    '$memory_file_property'(File, Encoding, Size),
    (   Encoding \== utf8
    ->  permission_error(utf8_position, memory_file, File)
    ;   '$memory_file_stream'(File, Stream)
    ->  byte_count(Stream, Here)
    ;   Here = 0
    ).
