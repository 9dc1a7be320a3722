% The MD5 digest (RFC 1321). It is broken as a cryptographic hash.

:- module(md5, [md5_hash/3]).

%!  md5_hash(+Text, -Hash, +Options)
%   Hash is an atom of 32 hexadecimal digits. The option encoding(utf8), the
%   default, or encoding(octet) says which bytes Text stands for.
md5_hash(Text, Hash, Options) :-
    option(encoding(Encoding), Options, utf8),
    must_be(oneof([utf8, octet]), Encoding),
    text_to_string(Text, String),
    string_codes(String, Codes),
    foldl(encoded(Encoding), Codes, Bytes, []),
    padded(Bytes, Message),
    blocks(Message, [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476], Words),
    foldl(little_endian(4), Words, Digest, []),
    maplist(hexadecimal, Digest, Pairs),
    atomic_list_concat(Pairs, Hash).

encoded(octet, Code) -->
    { must_be(between(0, 255), Code) },
    [Code].
encoded(utf8, Code) -->
    (   { Code < 0x80 }
    ->  [Code]
    ;   { More is (msb(Code) - 1) // 5,
          First is (0xff80 >> More) /\ 0xff \/ Code >> (6 * More)
        },
        [First],
        continuation_bytes(More, Code)
    ).

continuation_bytes(Count, Code) -->
    (   { Count =:= 0 }
    ->  []
    ;   { Rest is Count - 1,
          Byte is 0x80 \/ (Code >> (6 * Rest) /\ 0x3f)
        },
        [Byte],
        continuation_bytes(Rest, Code)
    ).

little_endian(Count, Number) -->
    (   { Count =:= 0 }
    ->  []
    ;   { Byte is Number /\ 0xff,
          Higher is Number >> 8,
          Rest is Count - 1
        },
        [Byte],
        little_endian(Rest, Higher)
    ).

hexadecimal(Byte, Digits) :-
    format(atom(Digits), '~`0t~16r~2|', [Byte]).

% A one bit, zeros, and the length in bits fill the last block of 64 bytes.
padded(Bytes, Message) :-
    length(Bytes, Length),
    Gap is (55 - Length) mod 64,
    Bits is 8 * Length,
    phrase(( little_endian(Gap, 0), little_endian(8, Bits) ), Padding),
    append(Bytes, [0x80|Padding], Message).

blocks([], State, State).
blocks([Byte|Bytes], Before, After) :-
    length(Words, 16),
    foldl(word, Words, [Byte|Bytes], Rest),
    Block =.. [block|Words],
    numlist(0, 63, Steps),
    foldl(step(Block), Steps, Before, Mixed),
    maplist(sum, Before, Mixed, State),
    blocks(Rest, State, After).

word(Word) -->
    [A, B, C, D],
    { Word is A \/ B << 8 \/ C << 16 \/ D << 24 }.

sum(X, Y, Sum) :-
    Sum is (X + Y) /\ 0xffffffff.

step(Block, Step, [A, B, C, D], [D, New, B, C]) :-
    Round is Step // 16,
    round(Round, Step, B, C, D, Mix, Index, Shifts),
    WordPosition is Index mod 16 + 1,
    arg(WordPosition, Block, Word),
    ShiftPosition is Step mod 4 + 1,
    arg(ShiftPosition, Shifts, Shift),
    Sum is (A + Mix + floor(abs(sin(Step + 1)) * 0x100000000) + Word) /\ 0xffffffff,
    New is (B + (Sum << Shift \/ Sum >> (32 - Shift))) /\ 0xffffffff.

round(0, I, B, C, D, (B /\ C) \/ (\B /\ D), I, shifts(7, 12, 17, 22)).
round(1, I, B, C, D, (D /\ B) \/ (\D /\ C), 5 * I + 1, shifts(5, 9, 14, 20)).
round(2, I, B, C, D, xor(B, xor(C, D)), 3 * I + 5, shifts(4, 11, 16, 23)).
round(3, I, B, C, D, xor(C, B \/ \D), 7 * I, shifts(6, 10, 15, 21)).
