% Coloured output.

:- module(ansi_term, [ansi_format/3]).

:- meta_predicate ansi_format(+, +, :).

%!  ansi_format(+Attributes, +Format, :Arguments)
%   format/2, with attributes such as `bold`, `fg(red)` and `bg(blue)` if the output is a terminal.
ansi_format(Attributes, Format, Module:Arguments) :-
    current_output(Stream),
    (   stream_property(Stream, tty(true)),
        findall(Code, ( one_of(Attributes, Attribute), code(Attribute, Code) ), [First|Others])
    ->  atomic_list_concat([First|Others], ;, Codes),
        setup_call_cleanup(format("\e[~wm", [Codes]), Module:format(Format, Arguments), format("\e[0m"))
    ;   Module:format(Format, Arguments)
    ).

one_of(Attributes, Attribute) :-
    (   is_list(Attributes)
    ->  member(Attribute, Attributes)
    ;   Attribute = Attributes
    ).

code(bold, 1).
code(faint, 2).
code(italic, 3).
code(underline, 4).
code(negative, 7).
code(crossed_out, 9).
code(fg(Colour), Code) :- colour(Colour, 30, Code).
code(bg(Colour), Code) :- colour(Colour, 40, Code).
code(hfg(Colour), Code) :- colour(Colour, 90, Code).
code(hbg(Colour), Code) :- colour(Colour, 100, Code).

colour(Colour, Black, Code) :-
    nth0(Offset, [black, red, green, yellow, blue, magenta, cyan, white], Colour),
    Code is Black + Offset.
