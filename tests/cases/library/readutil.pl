:- include('../harness').

main :- show_cases.

case(lines("a\nb", _)).
case(rest("ab", _, _)).
case(from_file('f(X, X).\n"b".\n', read_file_to_terms, [], _)).
case(from_file('a.', read_file_to_terms, [tail(_)], _)).
case(from_file('ab\n', read_file_to_codes, [], _)).
case(from_file('ab', read_file_to_codes, [tail(_)], _)).
case(from_file('ab\n', read_file_to_string, [encoding(utf8)], _)).
case(read_file_to_string('no such file', _, [])).

lines(Text, Codes) :-
    open_string(Text, Stream),
    read_line_to_codes(Stream, Codes, Tail),
    read_line_to_codes(Stream, Tail, _),
    close(Stream).

rest(Text, Codes, Tail) :-
    open_string(Text, Stream),
    read_stream_to_codes(Stream, Codes, Tail),
    close(Stream).

from_file(Text, Read, Options, Result) :-
    tmp_file(readutil, File),
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)),
    call(Read, File, Result, Options),
    delete_file(File).
