% Constraints on variables: waking, the history, and guards that would bind.

:- use_module(library(chr)).
:- use_module('chr/interval.chr').

:- chr_constraint leq/2, await/2, seen/1, one/1, lazy/1, link/2, typed(?list(colour)).

:- chr_type colour ---> red ; green.
:- chr_type list(T) ---> [] ; [T|list(T)].

leq(X, X) <=> true.
leq(X, Y), leq(Y, X) <=> X = Y.
leq(X, Y) \ leq(X, Y) <=> true.
leq(X, Y), leq(Y, Z) ==> leq(X, Z).

await(Term, Name) <=> ground(Term) | say(Name).

seen(X) ==> X \== stop | say(seen).
seen(X), link(X, Y) ==> Y \== stop | say(linked).

one(X) <=> is_one(X) | say(one).

lazy(X) # passive, await(X, _) <=> say(lazy).

is_one(1).

say(Term) :-
    print(Term),
    write(' ').

show_store :-
    findall(Constraint, find_chr_constraint(Constraint), Store),
    copy_term_nat(Store, Copy),
    numbervars(Copy, 0, _),
    print(Copy),
    nl.

main :-
    forall(query, show_store).

query :- leq(A, B), leq(B, C), leq(C, A), A == B, B == C, \+ attvar(A).
query :- leq(A, _), leq(_, D), leq(D, _), A = D.
query :- await(X, first), await(X, second), X = f(Y), say(half), Y = 1.
query :- await(X, first), await(Y, second), X = Y, ( X = 1 ; Y = 2 ).
query :- seen(X), link(X, Y), X = f(Z), Y = Z, Z = 1.
query :- one(X), say(waits), X = 1.
query :- await(X, name), lazy(X), say(passive), X = f(_).
query :- await(X, name), copy_term(X, _, Goals), say(Goals).
query :- catch(( typed([red|More]), More = [blue] ), error(Error, _), say(Error)).
query :- within(X, 1, 5), await(X, both_modules), within(X, 5, 9), say(X).
query :- within(X, 1, 5), ( X = 7 -> say(wrong) ; current_chr_constraint(Module:_), say(Module) ).
