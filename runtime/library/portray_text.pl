% Printing lists of codes as text. Importing this library turns that on.

:- module(portray_text, [portray_text/1, set_portray_text/2, set_portray_text/3]).

%!  is_text_code(+Code)
%   A program's hook for the codes that are text, beside those of ASCII.
:- multifile is_text_code/1.
:- dynamic is_text_code/1, chosen/2.

%!  portray_text(+Bool)
portray_text(Enabled) :-
    set_portray_text(enabled, Enabled).

%!  set_portray_text(+Key, ?Old, +New)
%   Key is enabled, min_length, or ellipsis for the length above which a text is shortened.
set_portray_text(Key, New) :-
    set_portray_text(Key, _, New).

set_portray_text(Key, Old, New) :-
    must_be(oneof([enabled, min_length, ellipsis]), Key),
    value(Key, Old),
    key(Key, Type, _),
    must_be(Type, New),
    retractall(chosen(Key, _)),
    assertz(chosen(Key, New)).

key(enabled, boolean, true).
key(min_length, nonneg, 3).
key(ellipsis, nonneg, 30).

value(Key, Value) :-
    (   chosen(Key, Chosen)
    ->  Value = Chosen
    ;   key(Key, _, Value)
    ).

:- multifile user:portray/1.
:- dynamic user:portray/1.

user:portray(List) :-
    value(enabled, true),
    '$skip_list'(Length, List, Tail),
    ( Tail == [] ; var(Tail) ),
    value(min_length, Least),
    Length >= max(1, Least),
    length(Codes, Length),
    append(Codes, _, List),
    maplist(text_code, Codes),
    !,
    shortened(Codes, Length, Shown),
    (   current_prolog_flag(back_quotes, codes)
    ->  Quote = 0'`
    ;   Quote = 0'"
    ),
    put_code(Quote),
    maplist(put_escaped(Quote), Shown),
    (   var(Tail)
    ->  format('|~w', [Tail])
    ;   true
    ),
    put_code(Quote).

text_code(Code) :-
    integer(Code),
    once(( between(32, 126, Code) ; memberchk(Code, `\t\n\r`) ; is_text_code(Code) )).

shortened(Codes, Length, Shown) :-
    value(ellipsis, Most),
    (   Length > max(Most, 5)
    ->  Kept is max(0, Most - 5),
        length(Start, Kept),
        append(Start, _, Codes),
        End = [_, _, _, _, _],
        once(append(_, End, Codes)),
        append([Start, `...`, End], Shown)
    ;   Shown = Codes
    ).

put_escaped(Quote, Code) :-
    (   memberchk(Code-Letter, [Quote-Quote, 0'\\ - 0'\\, 0'\t-0't, 0'\n-0'n, 0'\r-0'r])
    ->  format('\\~c', [Letter])
    ;   put_code(Code)
    ).
