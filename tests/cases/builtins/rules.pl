% Clauses as they were written, copies of them, and making them static.

:- include('../support').

:- dynamic plain/1.

plain(1).
plain(X) :- X > 1.

shape(f(X, [a|X])) => true.
shape(g(X)), X > 0, X < 9 => X = 1.
shape(_) => fail.

main :-
    show(rule(plain(_), _)),
    show(rule(shape(_), _)),
    show(rule(atom(_), _)),
    once(rule(plain(_), _, Reference)),
    rule(_, Rule, Reference),
    writeq(Rule),
    nl,
    show(( copy_predicate_clauses(plain/1, copy/1), rule(copy(_), _) )),
    show(( copy_predicate_clauses(shape/1, form/1), form(g(1)), \+ form(g(0)) )),
    show(copy_predicate_clauses(plain/1, shape/1)),
    show(( compile_predicates([copy/1]), copy(2) )),
    show(assertz(copy(0))).
