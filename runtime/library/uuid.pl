% Universally unique identifiers (RFC 9562).

:- module(uuid, [uuid/1, uuid/2, uuid_property/2]).

%!  uuid(-Id)
%!  uuid(-Id, +Options)
%   Id is an atom, or with format(integer) a number. It has version(1), from the
%   time, unless dns(Name), url(Name), oid(Name) or x500(Name) gives it version(3),
%   an MD5 hash. version(5) takes SHA-1 instead, and version(4) is random.
uuid(Id) :-
    uuid(Id, []).

uuid(Id, Options) :-
    must_be(list, Options),
    (   named(Options, _, _)
    ->  Default = 3
    ;   Default = 1
    ),
    option(version(Version), Options, Default),
    option(format(Format), Options, atom),
    must_be(integer, Version),
    must_be(oneof([atom, integer]), Format),
    bits(Version, Options, Bits),
    Number is Bits /\ \ (0xf << 76 \/ 3 << 62) \/ Version << 76 \/ 2 << 62,
    (   Format == integer
    ->  Id = Number
    ;   number_uuid(Number, Id)
    ).

% The node is random, which its multicast bit says.
bits(1, _, Bits) :-
    !,
    get_time(Now),
    epoch(Epoch),
    Time is integer(Now * 1.0e7) + Epoch,
    random_number(8, Node),
    Bits is (Time /\ 0xffffffff) << 96 \/ (Time >> 32 /\ 0xffff) << 80 \/ (Time >> 48) << 64 \/ Node \/ 1 << 40.
bits(3, Options, Bits) :-
    !,
    hashed(md5, Options, Bits).
bits(4, _, Bits) :-
    !,
    random_number(16, Bits).
bits(5, Options, Bits) :-
    !,
    hashed(sha1, Options, Longer),
    Bits is Longer >> 32.
bits(Version, _, _) :-
    domain_error(uuid_version, Version).

% The tenths of microseconds from the start of the Gregorian calendar to 1970.
epoch(122192928000000000).

random_number(Size, Number) :-
    '$random_bytes'(Size, Bytes),
    foldl(add_byte, Bytes, 0, Number).

add_byte(Byte, Number0, Number) :-
    Number is Number0 << 8 \/ Byte.

hashed(Algorithm, Options, Number) :-
    (   named(Options, Space, Name)
    ->  string_bytes(Name, Bytes, utf8),
        Prefix = [0x6b, 0xa7, 0xb8, Space, 0x9d, 0xad, 0x11, 0xd1, 0x80, 0xb4, 0, 0xc0, 0x4f, 0xd4, 0x30, 0xc8],
        append(Prefix, Bytes, Input),
        '$digest'(Algorithm, octet, Input, Digest),
        foldl(add_byte, Digest, 0, Number)
    ;   existence_error(uuid_context, Options)
    ).

% The identifiers of the name spaces differ in one byte.
named(Options, Space, Name) :-
    member(Option-Space, [dns(Name)-0x10, url(Name)-0x11, oid(Name)-0x12, x500(Name)-0x14]),
    option(Option, Options),
    !.

number_uuid(Number, Id) :-
    maplist(field(Number), [96-8, 80-4, 64-4, 48-4, 0-12], Fields),
    atomic_list_concat(Fields, -, Atom),
    Id = Atom.

% A leading 1 keeps the zeros.
field(Number, Shift-Digits, Field) :-
    Padded is (Number >> Shift) mod 16 ^ Digits + 16 ^ Digits,
    format(string(Text), '~16r', [Padded]),
    sub_string(Text, 1, _, 0, Field).

%!  uuid_property(+Id, ?Property)
%   Property is version(Version), or for versions 1 and 2 time(Stamp).
uuid_property(Id, Property) :-
    split_string(Id, "-", "", Fields),
    maplist(string_length, Fields, [8, 4, 4, 4, 12]),
    maplist(hexadecimal, Fields, [Low, Middle, High|_]),
    Version is High >> 12,
    (   Property = version(Version)
    ;   Property = time(Stamp),
        between(1, 2, Version),
        epoch(Epoch),
        Stamp is (((High /\ 0xfff) << 48 \/ Middle << 32 \/ Low) - Epoch) / 1.0e7
    ).

hexadecimal(Digits, Number) :-
    string_concat("0x", Digits, Text),
    atom_number(Text, Number).
