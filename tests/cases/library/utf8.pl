:- use_module(library(utf8)).
:- include('../harness').

main :- show_cases.

case(encoded([], _)).
case(encoded([0, 0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x10ffff], _)).
case(decoded([0, 127, 194, 128, 223, 191, 224, 160, 128, 239, 191, 191, 240, 144, 128, 128, 244, 143, 191, 191], _, _)).
case(phrase(utf8_codes([0xe9]), [195, 169])).
case(phrase(utf8_codes([0xe9]), [195, 168])).
case(phrase(utf8_codes([0xe9]), [_, _])).
case(phrase(utf8_codes([0xe9]), [195, 169, 33], _)).
case(phrase(utf8_codes([0xe9]), _, _)).
case(phrase(utf8_codes([_, 0xe9]), [97|_])).
case(phrase(utf8_codes(_), _)).

% Decoding stops before a stray byte, or a character that is cut short.
case(decoded([97, 169, 98], _, _)).
case(decoded([97, 226, 130], _, _)).
case(decoded([226, 130, 98], _, _)).

% SWI-Prolog accepts these, which are not UTF-8: an overlong form, a surrogate and a code beyond Unicode.
case(decoded([192, 128], _, _)).
case(decoded([237, 160, 128], _, _)).
case(encoded([0xd800], _)).
case(encoded([0x110000], _)).

case(lazily([226, 130, 172, 97], _)).

encoded(Codes, Bytes) :-
    phrase(utf8_codes(Codes), Bytes).

decoded(Bytes, Codes, Rest) :-
    phrase(utf8_codes(Codes), Bytes, Rest).

lazily(Bytes, Codes) :-
    lazy(Bytes, Lazy),
    phrase(utf8_codes(Codes), Lazy).

lazy([], []).
lazy([Byte|Bytes], Lazy) :-
    freeze(Lazy, ( Lazy = [Byte|Rest], lazy(Bytes, Rest) )).
