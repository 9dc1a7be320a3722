% The MD5 digest (RFC 1321). It is broken as a cryptographic hash.

:- module(md5, [md5_hash/3]).

%!  md5_hash(+Text, -Hash, +Options)
%   Hash is an atom of 32 hexadecimal digits. The option encoding(utf8), the
%   default, or encoding(octet) says which bytes Text stands for.
md5_hash(Text, Hash, Options) :-
    option(encoding(Encoding), Options, utf8),
    text_to_string(Text, String),
    '$md5'(String, Encoding, Hash).
