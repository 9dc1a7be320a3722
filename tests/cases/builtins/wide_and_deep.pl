% Copying and the search for variables change method for wide, deep and long terms.

main :-
    forall(( member(Shape, [wide, deep, long]), member(Size, [1, 23, 24, 25, 63, 64, 65, 128, 129, 300]) ),
           (   check(Shape, Size)
           ->  true
           ;   writeln(wrong(Shape, Size))
           )),
    writeln(checked),
    forall(( member(Text, [abcde, 'ab\xe9\de']), member(B-L-A, [1-2-_, 1-_-1, _-2-0, 5-0-_, 4-2-_, _-6-0, 3-_-3]) ),
           (   sub_atom(Text, B, L, A, Part)
           ->  atom_codes(Part, Codes), writeln(B-L-A-Codes)
           ;   writeln(none)
           )),
    (   sub_atom(abc, 1, 1, Same, Same)
    ->  writeln(Same)
    ;   writeln(none)
    ).

check(Shape, Size) :-
    length(Variables, Size),
    maplist(part, Variables, Parts),
    shape(Shape, Parts, Term),
    term_variables(Term, Found),
    Found == Variables,
    acyclic_term(Term),
    findall(Term, true, [Stored]),
    copy_term(Term, Copy),
    Stored =@= Term,
    Copy =@= Term,
    term_variables(Term-Stored-Copy, All),
    length(All, Count),
    Count =:= 3 * Size,
    Variables = [First|_],
    First = Term,
    cyclic_term(Term),
    term_variables(Term, Left),
    Variables = [_|Rest],
    Left == Rest.

part(Variable, p(1, Variable, "text", [a, Variable])).

shape(wide, Parts, Term) :-
    Term =.. [f|Parts].
shape(deep, Parts, Term) :-
    foldl([Part, Left, t(Left, Part)]>>true, Parts, leaf, Term).
shape(long, Parts, Parts).
