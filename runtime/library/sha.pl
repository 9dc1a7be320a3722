% The SHA-1 and SHA-2 hashes, as lists of bytes.
%
% The options are algorithm(Name), by default sha1, and encoding(utf8) or encoding(octet).

:- module(crypto_hash,
          [file_sha1/2, hash_atom/2, hmac_sha/4, sha_hash/3, sha_hash_ctx/4, sha_new_ctx/2]).

:- use_module(library(crypto), [crypto_file_hash/3, hex_bytes/2]).

%!  sha_hash(+Data, -Hash, +Options)
%   Hash is that of the text Data.
sha_hash(Data, Hash, Options) :-
    method(Options, Algorithm, Encoding),
    '$digest'(Algorithm, Encoding, Data, Hash).

method(Options, Algorithm, Encoding) :-
    must_be(list, Options),
    option(algorithm(Algorithm), Options, sha1),
    option(encoding(Encoding), Options, utf8),
    must_be(atom, Algorithm),
    (   memberchk(Algorithm, [sha1, sha224, sha256, sha384, sha512])
    ->  true
    ;   domain_error(algorithm, Algorithm)
    ).

%!  sha_new_ctx(-Context, +Options)
%   Context is the state of a hash that has had no data.
sha_new_ctx(Context, Options) :-
    method(Options, Algorithm, Encoding),
    '$new_digest'(Algorithm, Encoding, Context).

%!  sha_hash_ctx(+Context0, +Data, -Context, -Hash)
%   Context has had Data too, and Hash is that of all its data.
sha_hash_ctx(Context0, Data, Context, Hash) :-
    '$extend_digest'(Context0, Data, Context),
    '$finish_digest'(Context, Hash).

%!  hmac_sha(+Key, +Data, -Code, +Options)
%   Code authenticates Data. Each character of Key and of Data is a byte.
hmac_sha(Key, Data, Code, Options) :-
    method(Options, Algorithm, _),
    '$digest'(hmac(Algorithm, Key), octet, Data, Code).

%!  hash_atom(+Hash, -Atom)
%   Atom has two hexadecimal digits for each byte of Hash.
hash_atom(Hash, Atom) :-
    hex_bytes(Hex, Hash),
    Atom = Hex.

%!  file_sha1(+File, -Atom)
%   Atom is the SHA-1 hash of the bytes of File, in hexadecimal.
file_sha1(File, Atom) :-
    crypto_file_hash(File, Atom, [algorithm(sha1), encoding(octet)]).
