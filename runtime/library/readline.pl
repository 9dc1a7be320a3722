% A history of input lines, in files of GNU Readline's format.

:- module(readline, [rl_add_history/1, rl_read_history/1, rl_write_history/1]).

:- dynamic line/1, last_added/1.

%!  rl_add_history(+Line) is semidet.
%   Fails if Line repeats the one that was added last.
rl_add_history(Text) :-
    (   string(Text)
    ->  atom_string(Line, Text)
    ;   must_be(atom, Text),
        Line = Text
    ),
    \+ last_added(Line),
    retractall(last_added(_)),
    assertz(last_added(Line)),
    assertz(line(Line)).

%!  rl_read_history(+File)
%   Adds the lines of File that are not empty.
rl_read_history(File) :-
    setup_call_cleanup(open_history(File, read, Stream), read_string(Stream, _, Text), close(Stream)),
    split_string(Text, "\n", "", Lines),
    forall(( member(Line, Lines), Line \== "" ), assertz(line(Line))).

%!  rl_write_history(+File)
%   Replaces File with the whole history.
rl_write_history(File) :-
    setup_call_cleanup(open_history(File, write, Stream), forall(line(Line), writeln(Stream, Line)), close(Stream)).

open_history(File, Mode, Stream) :-
    text_to_string(File, Name),
    catch(open(Name, Mode, Stream), error(existence_error(source_sink, _), _), existence_error(file, File)).
