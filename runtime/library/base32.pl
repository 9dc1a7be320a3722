% Base32, as in RFC 4648.

:- module(base32, [base32/2, base32//1]).

%!  base32(?Plain, ?Encoded)
%   Both are atoms, and each character of Plain is a byte.
base32(Plain, Encoded) :-
    (   nonvar(Plain)
    ->  atom_codes(Plain, Bytes),
        phrase(base32(Bytes), Codes),
        atom_codes(Encoded, Codes)
    ;   atom_codes(Encoded, Codes),
        phrase(base32(Bytes), Codes),
        atom_codes(Plain, Bytes)
    ).

%!  base32(?Bytes)//
base32(Bytes) -->
    (   { nonvar(Bytes) }
    ->  { must_be(list(between(0, 255)), Bytes) },
        encoded(Bytes, 0, 0, 0)
    ;   decoded(Bytes, 0, 0, 0)
    ).

% The low Count bits of Bits are waiting, and Digits have been passed.
encoded(Bytes, Bits, Count, Digits) -->
    (   { Count >= 5 }
    ->  { Left is Count - 5, Value is (Bits >> Left) /\ 31, digit(Value, Code), Next is Digits + 1 },
        [Code],
        encoded(Bytes, Bits, Left, Next)
    ;   { Bytes = [Byte|Others] }
    ->  { More is (Bits /\ 31) << 8 \/ Byte, Total is Count + 8 },
        encoded(Others, More, Total, Digits)
    ;   { Count > 0 }
    ->  { Filled is Bits << (5 - Count) },
        encoded([], Filled, 5, Digits)
    ;   padding(Digits)
    ).

decoded(Bytes, Bits, Count, Digits) -->
    (   { Count >= 8 }
    ->  { Left is Count - 8, Byte is (Bits >> Left) /\ 255, Bytes = [Byte|Others] },
        decoded(Others, Bits, Left, Digits)
    ;   [Code],
        { digit(Value, Code) }
    ->  { More is (Bits /\ 255) << 5 \/ Value, Total is Count + 5, Next is Digits + 1 },
        decoded(Bytes, More, Total, Next)
    ;   { Count < 5, Bytes = [] },
        padding(Digits)
    ).

padding(Digits) -->
    { Count is -Digits mod 8, format(codes(Codes), '~*c', [Count, 0'=]) },
    Codes.

digit(Value, Code) :-
    once(nth0(Value, `ABCDEFGHIJKLMNOPQRSTUVWXYZ234567`, Code)).
