% Coloured output, and links, on a terminal.

:- module(ansi_term, [ansi_format/3, ansi_get_color/2, ansi_hyperlink/2, ansi_hyperlink/3]).

:- use_module(library(dcg/basics), [string_without//2, xinteger//1]).

:- meta_predicate ansi_format(+, +, :).

:- multifile hyperlink/2.
:- dynamic hyperlink/2.

%!  ansi_format(+Attributes, +Format, :Arguments)
%   format/2, with attributes such as `bold`, `fg(red)` and `bg(blue)` if the output is
%   a terminal and the flag color_term is true. Attributes may be a class, such as `warning`.
ansi_format(Class, Format, Module:Arguments) :-
    current_output(Stream),
    (   stream_property(Stream, tty(true)),
        current_prolog_flag(color_term, true)
    ->  class_attributes(Class, Attributes),
        maplist(attribute_code, Attributes, Codes),
        atomic_list_concat(Codes, ;, Joined),
        setup_call_cleanup(escape(Stream, "\e[~wm", [Joined]),
                           Module:format(Format, Arguments),
                           escape(Stream, "\e[0m", []))
    ;   Module:format(Format, Arguments)
    ).

% An escape sequence takes no room on the line.
escape(Stream, Format, Arguments) :-
    line_position(Stream, Column),
    format(Stream, Format, Arguments),
    set_stream(Stream, line_position(Column)).

class_attributes(Class, Attributes) :-
    must_be(nonvar, Class),
    (   is_list(Class)
    ->  Attributes = Class
    ;   ( current_predicate(prolog:console_color/2), prolog:console_color(Class, Given) ; class(Class, Given) )
    ->  flatten(Given, Attributes)
    ;   Attributes = [Class]
    ).

class(code, fg(blue)).
class(comment, fg(green)).
class(var, fg(red)).
class(warning, fg(red)).
class(error, [bold, fg(red)]).
class(truth(true), bold).
class(truth(false), [bold, fg(red)]).
class(message(informational), fg(green)).
class(message(warning), fg(red)).
class(message(error), [bold, fg(red)]).

attribute_code(Attribute, Code) :-
    must_be(ground, Attribute),
    (   code(Attribute, Found)
    ->  Code = Found
    ;   domain_error(sgr_code, Attribute)
    ).

code(Attribute, Code) :-
    memberchk(Attribute-Code,
              [ reset-0, bold-1, faint-2, italic-3, underline-4, blink(slow)-5, blink(rapid)-6, negative-7,
                conceal-8, crossed_out-9, font(primary)-10, fraktur-20, underline(double)-21,
                intensity(normal)-22, -(underline)-24, -(blink)-25, -(negative)-27, -(conceal)-28,
                -(crossed_out)-29, framed-51, encircled-52, overlined-53, -(framed)-54, -(encircled)-54,
                -(overlined)-55, ideogram(underline)-60, right_side_line-60, ideogram(underline(double))-61,
                right_side_line(double)-61, ideogram(overlined)-62, left_side_line-62,
                ideogram(stress_marking)-64
              ]).
code(font(Number), Code) :- integer(Number), between(1, 9, Number), Code is 10 + Number.
code(fg(Colour), Code) :- colour(Colour, 30, Code) ; wide_colour(Colour, 38, Code).
code(bg(Colour), Code) :- colour(Colour, 40, Code) ; wide_colour(Colour, 48, Code).
code(hfg(Colour), Code) :- colour(Colour, 90, Code).
code(hbg(Colour), Code) :- colour(Colour, 100, Code).
code(fg8(Colour), Code) :- wide_colour(Colour, 38, Code).
code(bg8(Colour), Code) :- wide_colour(Colour, 48, Code).
code(fg(Red, Green, Blue), Code) :- wide_colour(rgb(Red, Green, Blue), 38, Code).
code(bg(Red, Green, Blue), Code) :- wide_colour(rgb(Red, Green, Blue), 48, Code).

colour(default, Black, Code) :-
    Code is Black + 9.
colour(Colour, Black, Code) :-
    nth0(Offset, [black, red, green, yellow, blue, magenta, cyan, white], Colour),
    Code is Black + Offset.

wide_colour(Colour, Plane, Code) :-
    colour_parameters(Colour, Parameters),
    maplist(is_of_type(between(0, 255)), Parameters),
    atomic_list_concat([Plane|Parameters], ;, Code).

colour_parameters(rgb(Red, Green, Blue), [2, Red, Green, Blue]).
colour_parameters(h(Colour), [5, Index]) :- colour(Colour, 8, Index).
colour_parameters(Colour, [5, Index]) :- colour(Colour, 0, Index).
colour_parameters(Index, [5, Index]) :- integer(Index).
colour_parameters(Colour, [2|Levels]) :-
    atom(Colour),
    atom_codes(Colour, [0'#|Digits]),
    (   Digits = [R, G, B]
    ->  Pairs = [[R, R], [G, G], [B, B]]
    ;   Digits = [R1, R2, G1, G2, B1, B2],
        Pairs = [[R1, R2], [G1, G2], [B1, B2]]
    ),
    maplist(hexadecimal, Pairs, Levels).

hexadecimal(Digits, Value) :-
    phrase(xinteger(Value), Digits).

%!  ansi_hyperlink(+Stream, +Location, +Label)
%   Writes a link if the flag hyperlink_term is true, and otherwise Location.
%   That is a URL, File, File:Line or File:Line:Column.
ansi_hyperlink(Stream, Location) :-
    (   hyperlink(Stream, url(Location))
    ->  true
    ;   link(Stream, Location, Location)
    ).

ansi_hyperlink(Stream, Location, Label) :-
    (   hyperlink(Stream, url(Location, Label))
    ->  true
    ;   link(Stream, Location, Label)
    ).

link(Stream, Location, Label) :-
    (   current_prolog_flag(hyperlink_term, true)
    ->  target(Location, URL),
        escape(Stream, "\e]8;;~w\e\\", [URL]),
        write(Stream, Label),
        escape(Stream, "\e]8;;\e\\", [])
    ;   write(Stream, Location)
    ).

target(File:Place, URL) :-
    !,
    target(File, Start),
    format(atom(URL), '~w#~w', [Start, Place]).
target(Location, URL) :-
    (   is_absolute_url(Location)
    ->  URL = Location
    ;   file_name_to_url(Location, Plain),
        url_iri(URL, Plain)
    ).

%!  ansi_get_color(+Which, -RGB)
%   Asks the terminal for its foreground, its background or a numbered colour,
%   as rgb(Red, Green, Blue). Fails if there is no terminal, or no answer.
ansi_get_color(Which, rgb(Red, Green, Blue)) :-
    (   memberchk(Which-Query, [foreground-10, background-11])
    ->  true
    ;   must_be(between(0, 15), Which),
        atom_concat('4;', Which, Query)
    ),
    stream_property(user_input, tty(true)),
    stream_property(user_output, tty(true)),
    with_tty_raw(( escape(user_output, "\e]~w;?\a", [Query]), flush_output(user_output), reply(Codes) )),
    phrase(( string_without(`:`, _), ":", xinteger(Red), "/", xinteger(Green), "/", xinteger(Blue) ), Codes, _).

reply(Codes) :-
    wait_for_input([user_input], [_], 0.05),
    get_code(user_input, Code),
    (   memberchk(Code, [0'\a, 0'\\, -1])
    ->  Codes = []
    ;   Codes = [Code|Later],
        reply(Later)
    ).
