
% Writes a file for a program to load while it runs.
:- dynamic write_source/2.
write_source(File, Text) :-
    open(File, write, Stream, [encoding(utf8)]),
    write(Stream, Text),
    close(Stream).
