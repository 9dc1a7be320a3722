% A predicate that is imported before it is defined gets its clauses in the module that exports it.

:- export(user:word/1), @(import(user:word/1), reader).
:- export(user:mark/1), @(import(user:mark/1), reader).

main :-
    assertz(reader:word(one)),
    forall(user:word(Word), writeln(Word)),
    retractall(reader:mark(_)),
    (   user:mark(_)
    ->  writeln(some)
    ;   writeln(none)
    ).
