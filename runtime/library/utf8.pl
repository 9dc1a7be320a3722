% UTF-8 on lists of codes.

:- module(utf8, [utf8_codes//1]).

%!  utf8_codes(?Codes)//
%   The bytes are the UTF-8 form of Codes. Bytes that are given are decoded, as
%   far as they are valid UTF-8. Otherwise Codes are encoded.
utf8_codes([Code|Codes]) -->
    character(Code),
    !,
    utf8_codes(Codes).
utf8_codes([]) -->
    [].

character(Code) -->
    [Byte],
    { nonvar(Byte) },
    !,
    decoded([Byte], Code).
character(Code) -->
    { nonvar(Code),
      '$utf8_encode'(Code, Bytes)
    },
    bytes(Bytes).

% Takes one byte at a time, so that a lazy list is read as far as it is needed.
decoded(Bytes, Code) -->
    { '$utf8_decode'(Bytes, Result) },
    (   { Result == incomplete }
    ->  [Byte],
        { append(Bytes, [Byte], Longer) },
        decoded(Longer, Code)
    ;   { Code = Result }
    ).

bytes([]) -->
    [].
bytes([Byte|Bytes]) -->
    [Byte],
    bytes(Bytes).
