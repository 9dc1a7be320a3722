% Cryptographic hashes, HMACs and random bytes.
%
% The options of a hash are algorithm(Name), by default sha256, encoding(utf8) or
% encoding(octet), and hmac(Key).

:- module(crypto,
          [ crypto_context_hash/2, crypto_context_new/2, crypto_data_context/3,
            crypto_data_hash/3, crypto_data_hkdf/4, crypto_file_hash/3,
            crypto_n_random_bytes/2, hex_bytes/2
          ]).

%!  crypto_data_hash(+Data, -Hash, +Options)
%   Hash is an atom of hexadecimal digits.
crypto_data_hash(Data, Hash, Options) :-
    method(Options, Method, Encoding),
    '$digest'(Method, Encoding, Data, Bytes),
    bytes_hex(Bytes, Hash).

method(Options, Method, Encoding) :-
    algorithm(Options, Algorithm),
    option(encoding(Encoding), Options, utf8),
    (   option(hmac(Key), Options)
    ->  Method = hmac(Algorithm, Key)
    ;   Method = Algorithm
    ).

% A variable in the option is bound to the default.
algorithm(Options, Algorithm) :-
    must_be(list, Options),
    option(algorithm(Algorithm), Options, _),
    ignore(Algorithm = sha256).

%!  crypto_file_hash(+File, -Hash, +Options)
%   Each byte of File is taken as a character, so encoding(octet) gives the hash
%   that other tools give.
crypto_file_hash(File, Hash, Options) :-
    crypto_context_new(Empty, Options),
    setup_call_cleanup(open(File, read, In, [type(binary)]),
                       stream_context(In, Empty, Context),
                       close(In)),
    crypto_context_hash(Context, Hash).

stream_context(In, Context0, Context) :-
    read_string(In, 65536, Chunk),
    (   Chunk == ""
    ->  Context = Context0
    ;   crypto_data_context(Chunk, Context0, Context1),
        stream_context(In, Context1, Context)
    ).

%!  crypto_context_new(-Context, +Options)
%   Context is the state of a hash that has had no data.
crypto_context_new(Context, Options) :-
    method(Options, Method, Encoding),
    '$new_digest'(Method, Encoding, Context).

%!  crypto_data_context(+Data, +Context0, -Context)
%   Context has had Data too. Context0 stays as it is.
crypto_data_context(Data, Context0, Context) :-
    '$extend_digest'(Context0, Data, Context).

%!  crypto_context_hash(+Context, -Hash)
%   Hash is that of all the data that Context has had.
crypto_context_hash(Context, Hash) :-
    '$finish_digest'(Context, Bytes),
    bytes_hex(Bytes, Hash).

%!  crypto_data_hkdf(+Data, +Length, -Bytes, +Options)
%   Bytes are derived from Data as in RFC 5869. The further options are
%   salt(Bytes) and info(Text).
crypto_data_hkdf(Data, Length, Bytes, Options) :-
    algorithm(Options, Algorithm),
    option(encoding(Encoding), Options, utf8),
    option(salt(Salt), Options, []),
    option(info(Info), Options, ''),
    '$digest'(hmac(Algorithm, Salt), Encoding, Data, Key),
    length(Key, Size),
    Most is 255 * Size,
    must_be(between(0, Most), Length),
    Count is (Length + Size - 1) // Size,
    findall(Number, between(1, Count, Number), Numbers),
    string_codes(Info, InfoBytes),
    scanl(key_block(hmac(Algorithm, Key), InfoBytes), Numbers, [], Blocks),
    append(Blocks, All),
    length(Bytes, Length),
    append(Bytes, _, All).

key_block(Method, Info, Number, Previous, Block) :-
    append([Previous, Info, [Number]], Input),
    '$digest'(Method, octet, Input, Block).

%!  crypto_n_random_bytes(+Count, -Bytes)
%   Bytes come from the operating system, and are fit for keys.
crypto_n_random_bytes(Count, Bytes) :-
    '$random_bytes'(Count, Bytes).

%!  hex_bytes(?Hex, ?Bytes)
%   The text Hex has two hexadecimal digits for each of Bytes.
hex_bytes(Hex, Bytes) :-
    (   ground(Hex)
    ->  string_chars(Hex, Digits),
        (   digits_bytes(Digits, Found)
        ->  Bytes = Found
        ;   domain_error(hex_encoding, Hex)
        )
    ;   must_be(list(between(0, 255)), Bytes),
        bytes_hex(Bytes, Hex)
    ).

digits_bytes([], []).
digits_bytes([First, Second|Digits], [Byte|Bytes]) :-
    char_type(First, xdigit(High)),
    char_type(Second, xdigit(Low)),
    Byte is High << 4 \/ Low,
    digits_bytes(Digits, Bytes).

bytes_hex(Bytes, Hex) :-
    foldl(byte_digits, Bytes, Codes, []),
    atom_codes(Atom, Codes),
    Hex = Atom.

byte_digits(Byte, [High, Low|Codes], Codes) :-
    digit(Byte >> 4, High),
    digit(Byte /\ 15, Low).

digit(Expression, Code) :-
    Value is Expression,
    (   Value < 10
    ->  Code is 0'0 + Value
    ;   Code is 0'a + Value - 10
    ).
