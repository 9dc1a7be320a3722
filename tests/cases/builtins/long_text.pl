% Positions in long text that is not ASCII agree with those in the list of its codes.

:- dynamic kept/1.

codes(Length, Alphabet, Codes) :-
    length(Alphabet, Size),
    findall(Code, ( between(1, Length, I), At is I * I // 7 mod Size, nth0(At, Alphabet, Code) ), Codes).

agrees(Text, Codes) :-
    length(Codes, Length),
    string_length(Text, Length),
    forall(nth1(I, Codes, Code), string_code(I, Text, Code)),
    Beyond is Length + 1,
    \+ string_code(Beyond, Text, _),
    \+ sub_atom(Text, Beyond, _, _, _),
    forall(( member(Size, [0, 1, 40, 100]), length(Part, Size), append(Part, Rest, Suffix), append(Front, Suffix, Codes) ),
           ( length(Front, Before),
             length(Rest, After),
             sub_string(Text, Before, Size, After, Found),
             string_codes(Found, Part) )).

check(Length, Alphabet) :-
    codes(Length, Alphabet, Codes),
    atom_codes(Atom, Codes),
    string_codes(String, Codes),
    assertz(kept(String)),
    garbage_collect,
    retract(kept(Copy)),
    atom_string(Atom, Other),
    Copy == Other,
    agrees(Atom, Codes),
    agrees(Copy, Codes).

main :-
    forall(member(Length-Alphabet, [128-[233], 129-[233], 192-[233], 171-[8364], 260-[97, 233, 8364, 128512]]),
           (   check(Length, Alphabet)
           ->  writeln(Length)
           ;   writeln(differs(Length))
           )).
