% Runs of plain text are read and counted in bulk, and a short seek stays in the buffer.

main :-
    tmp_file(lines, File),
    setup_call_cleanup(open(File, write, Out, [encoding(utf8)]), write_lines(Out), close(Out)),
    forall(member(Goal, [in_pieces, rereading, fields]),
           setup_call_cleanup(open(File, read, In, [encoding(utf8)]), call(Goal, In), close(In))),
    delete_file(File).

write_lines(Out) :-
    forall(between(1, 2000, N),
           ( Width is N mod 70, format(Out, "~d,~*c\xe9\\x3b1\\t~*c;~n", [N, Width, 0'x, Width, 0'y]) )),
    format(Out, "no line break\tat the end of this line", []),
    show_position(Out).

show_position(Stream) :-
    line_count(Stream, Line),
    line_position(Stream, Column),
    character_count(Stream, Characters),
    byte_count(Stream, Bytes),
    writeln(Line:Column/Characters/Bytes).

in_pieces(In) :-
    forall(member(Count, [0, 1, 3, 16, 17, 40000, 100000, 100000]),
           ( read_string(In, Count, Text), string_length(Text, Length), write(Length), write(' '), show_position(In) )).

rereading(In) :-
    stream_property(In, position(Start)),
    reread(In, 0, Count),
    writeln(Count),
    set_stream_position(In, Start),
    read_line_to_codes(In, First),
    writeln(First).

reread(In, Count0, Count) :-
    stream_property(In, position(Position)),
    read_line_to_string(In, Line),
    (   Line == end_of_file
    ->  Count = Count0
    ;   set_stream_position(In, Position),
        read_line_to_string(In, Again),
        Again == Line,
        Count1 is Count0 + 1,
        reread(In, Count1, Count)
    ).

fields(In) :-
    forall(between(1, 80, _), read_string(In, ",;", "", _, _)),
    read_string(In, "\x3b1\", "\n41,x", Separator, Field),
    string_codes(Field, Codes),
    writeln(Separator-Codes),
    show_position(In).
