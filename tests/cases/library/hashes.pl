% library(crypto), library(sha) and library(uuid).
main :-
    forall(member(Name, [md5, ripemd160, sha1, sha224, sha384, sha3_256, blake2s256, blake2b512, none]),
           show(crypto_data_hash('caf\u00e9', Hash, [algorithm(Name)]), Hash)),
    show(crypto_data_hash(abc, A, [hmac(key), algorithm(Default)]), Default-A),
    crypto_context_new(Empty, [algorithm(md5)]),
    crypto_data_context(a, Empty, Longer),
    show(maplist(crypto_context_hash, [Empty, Longer], B), B),
    show(crypto_data_hkdf(abc, 34, C, [salt([1]), info(iv)]), C),
    show((crypto_n_random_bytes(5, Random), length(Random, Count)), Count),
    show((hex_bytes("0aFf", Bytes), hex_bytes(Hex, Bytes)), Hex-Bytes),
    show(hex_bytes(abc, _), _),
    show((hmac_sha('cl\u00e9', 'caf\u00e9', Code, []), hash_atom(Code, D)), D),
    show((sha_new_ctx(Start, []), sha_hash_ctx(Start, abc, _, Digest), sha_hash(abc, Digest, [])), Digest),
    show(uuid(E, [url('http://example.org')]), E),
    show(uuid(F, [dns('example.org'), version(5), format(integer)]), F),
    forall(member(Options, [[], [version(4)]]),
           show((uuid(Id, Options), uuid_property(Id, version(Version))), Version)).

show(Goal, Result) :-
    (   catch(Goal, error(Error, _), true)
    ->  ( var(Error) -> print(Result) ; print(Error) )
    ;   write(failed)
    ),
    nl.
