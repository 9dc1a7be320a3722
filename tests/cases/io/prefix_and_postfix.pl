% A name that is both a prefix and a postfix operator is written as a prefix one, and read back.

:- op(500, fy, !).
:- op(300, xf, !).
:- op(300, xf, twice).

main :-
    forall(member(Term, [!(a), !(!(a)), !(a) = b, twice(a), !(twice(a))]),
           ( format(string(Text), '~q', [Term]),
             term_string(Read, Text),
             (   Read == Term
             ->  writeln(Text)
             ;   writeln(changed(Text))
             )
           )).
