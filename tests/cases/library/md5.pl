main :-
    length(Long, 120),
    maplist(=(0'x), Long),
    forall(member(Text, ['', abc, "message digest", 'é€\x1F600\', Long]),
           ( md5_hash(Text, Hash, []),
             writeln(Hash)
           )),
    md5_hash('é', Octets, [encoding(octet)]),
    writeln(Octets),
    md5_hash([a, '\0\', b], Characters, [encoding(utf8)]),
    writeln(Characters),
    forall(member(Data-Encoding, ['€'-octet, a-ebcdic, _-utf8]),
           catch(md5_hash(Data, _, [encoding(Encoding)]), error(Error, _), writeln(Error))).
