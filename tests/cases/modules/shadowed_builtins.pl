% A built-in that the standard does not define gives way to asserted clauses, and a name alone finds what is visible.

shared(1).
shared(1, 2).

try(Goal) :-
    catch(( Goal -> writeq(Goal) ; write(no) ), error(Error, _), writeq(Error)),
    nl.

arities(Module, Name) :-
    findall(Arity, Module:current_predicate(Name/Arity), Arities),
    msort(Arities, Sorted),
    writeq(Module:Name-Sorted),
    nl.

main :-
    try(assertz(plus(zero, one, one))),
    try(plus(zero, one, _)),
    try(system:plus(1, 2, _)),
    try(assertz(atom_length(a, b))),
    try(assertz(system:succ(a, b))),
    arities(user, sort),
    arities(user, nowhere),
    assertz(inner:shared(a, b, c)),
    arities(inner, shared),
    arities(user, shared),
    findall(Arity, current_predicate(inner:shared/Arity), Own),
    writeq(Own),
    nl.
