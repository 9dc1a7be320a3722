% Base64, as in RFC 4648.

:- module(base64, [base64/2, base64//1, base64_encoded/3, base64_encoded//2, base64url/2, base64url//1]).

%!  base64(?Plain, ?Encoded)
%   Both are atoms, and each character of Plain is a byte.
base64(Plain, Encoded) :-
    base64_encoded(Plain, Encoded, [as(atom), encoding(iso_latin_1)]).

%!  base64url(?Plain, ?Encoded)
%   The same with the alphabet for URLs, and Plain in UTF-8.
base64url(Plain, Encoded) :-
    base64_encoded(Plain, Encoded, [as(atom), charset(url)]).

%!  base64_encoded(?Plain, ?Encoded, +Options)
%   Options are charset(classic or url), padding(Bool), encoding(Encoding) and as(string or atom).
base64_encoded(Plain, Encoded, Options) :-
    option(as(Type), Options, string),
    must_be(oneof([atom, string]), Type),
    option(encoding(Encoding), Options, utf8),
    (   nonvar(Plain)
    ->  must_be(text, Plain),
        string_bytes(Plain, Bytes, Encoding),
        phrase(base64_encoded(Bytes, Options), Codes),
        text_as(Type, Codes, Encoded)
    ;   string_codes(Encoded, Codes),
        phrase(base64_encoded(Bytes, Options), Codes),
        string_bytes(String, Bytes, Encoding),
        text_as(Type, String, Plain)
    ).

text_as(Type, Text, Result) :-
    Sink =.. [Type, Result],
    format(Sink, '~s', [Text]).

%!  base64(?Bytes)//
%!  base64url(?Bytes)//
%!  base64_encoded(?Bytes, +Options)//
%   The codes that encode Bytes. base64url//1 has no padding.
base64(Bytes) -->
    base64_encoded(Bytes, []).

base64url(Bytes) -->
    base64_encoded(Bytes, [charset(url), padding(false)]).

base64_encoded(Bytes, Options) -->
    { option(charset(Charset), Options, classic),
      option(padding(Padding), Options, true),
      alphabet(Charset, Alphabet)
    },
    (   { nonvar(Bytes) }
    ->  encoded(Bytes, Alphabet, Padding)
    ;   decoded(Padding, Bytes)
    ).

alphabet(classic, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/").
alphabet(url, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_").

encoded([], _, _) -->
    [].
encoded([A|Bytes], Alphabet, Padding) -->
    (   { Bytes = [B, C|Rest] }
    ->  digits(4, A, B, C, Alphabet),
        encoded(Rest, Alphabet, Padding)
    ;   { Bytes = [B] }
    ->  digits(3, A, B, 0, Alphabet),
        padding(Padding, `=`)
    ;   digits(2, A, 0, 0, Alphabet),
        padding(Padding, `==`)
    ).

% The first Count digits of three bytes.
digits(Count, A, B, C, Alphabet) -->
    {   (A \/ B \/ C) >> 8 =:= 0
    ->  Group is A << 16 \/ B << 8 \/ C
    ;   representation_error(encoding)
    },
    group_digits(Count, Group, Alphabet).

group_digits(0, _, _) -->
    !.
group_digits(Count, Group, Alphabet) -->
    { Position is ((Group >> 18) /\ 63) + 1,
      string_code(Position, Alphabet, Code),
      Left is Count - 1,
      Rest is Group << 6
    },
    [Code],
    group_digits(Left, Rest, Alphabet).

padding(true, Codes, List, Rest) :- append(Codes, Rest, List).
padding(false, _, List, List).

decoded(Padding, Bytes) -->
    quantum(Padding, Codes),
    !,
    { foldl(add_digit, Codes, 0, Group),
      group_bytes(Codes, Group, Bytes, Later)
    },
    decoded(Padding, Later).
decoded(_, []) -->
    [].

quantum(_, [A, B]) --> [A, B], "==".
quantum(_, [A, B, C]) --> [A, B, C], "=".
quantum(_, [A, B, C, D]) --> [A, B, C, D].
quantum(false, [A, B, C]) --> [A, B, C].
quantum(false, [A, B]) --> [A, B].

group_bytes([_, _], Group, [A|Tail], Tail) :-
    !,
    A is Group >> 4.
group_bytes([_, _, _], Group, [A, B|Tail], Tail) :-
    !,
    A is Group >> 10,
    B is (Group >> 2) /\ 255.
group_bytes(_, Group, [A, B, C|Tail], Tail) :-
    A is Group >> 16,
    B is (Group >> 8) /\ 255,
    C is Group /\ 255.

% Both alphabets are read.
add_digit(Code, Before, Group) :-
    (   between(0'A, 0'Z, Code)
    ->  Value is Code - 0'A
    ;   between(0'a, 0'z, Code)
    ->  Value is Code - 0'a + 26
    ;   between(0'0, 0'9, Code)
    ->  Value is Code - 0'0 + 52
    ;   memberchk(Code-Value, [0'+ - 62, 0'- - 62, 0'/ - 63, 0'_ - 63])
    ->  true
    ;   syntax_error(base64_char(_, Code))
    ),
    Group is Before << 6 \/ Value.
