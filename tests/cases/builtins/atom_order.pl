% Atoms that their first eight bytes do and do not tell apart.

main :-
    msort([abcdefghz, b, 'é', abcdefgh, '', 'a\x0\', abcdefgha, a, 'Z', abcdefg], Sorted),
    forall(member(Atom, Sorted), ( atom_codes(Atom, Codes), print(Codes), nl )).
