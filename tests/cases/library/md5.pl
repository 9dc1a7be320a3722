main :-
    length(Long, 120),
    maplist(=(0'x), Long),
    forall(member(Text, ['', abc, "message digest", 'é€\x1F600\', Long]),
           ( md5_hash(Text, Hash, []),
             writeln(Hash)
           )),
    md5_hash('é', Octets, [encoding(octet)]),
    writeln(Octets).
