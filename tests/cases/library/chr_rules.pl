% The three kinds of rule, and the order in which rules and partners are tried.

:- use_module(library(chr)).

:- chr_constraint gcd/1, edge/2, path/2, pair/1, duel/1, keep/1, trio/1, ask/1, fact/2, coin/1, sum(+int), clear/0,
   item(+), shape/1.

zero @ gcd(0) <=> true.
step @ gcd(N) \ gcd(M) <=> N =< M | Rest is M mod N, gcd(Rest).

path(X, Y) \ path(X, Y) <=> true.
edge(X, Y) ==> path(X, Y).
edge(X, Y), path(Y, Z) ==> path(X, Z).

pair(X), pair(Y) ==> say(X-Y).
duel(X), duel(Y) <=> say(X-Y).
keep(X) \ keep(Y) <=> say(X-Y).
trio(X), trio(Y), trio(Z) ==> say(X-Y-Z).

ask(Key), fact(Key, Value) # Id ==> say(Value) pragma passive(Id).

coin(Side) <=> ( Side = heads ; Side = tails ), item(Side).

sum(A), sum(B) <=> C is A + B, sum(C).

clear \ item(X) <=> say(X).
clear <=> true.

shape(box(Side, Side)) <=> say(square).
shape(box(_, _)) <=> say(oblong).

say(Term) :-
    print(Term),
    write(' ').

show_store :-
    findall(Constraint, find_chr_constraint(Constraint), Store),
    print(Store),
    nl.

% The store is empty again after this.
:- initialization(item(early)).

main :-
    forall(query, show_store).

query :- gcd(1071), gcd(462).
query :- edge(a, b), edge(b, a).
query :- pair(1), pair(2), pair(3).
query :- duel(1), duel(2), duel(3).
query :- keep(1), keep(2), keep(3).
query :- trio(1), trio(2), trio(3).
query :- fact(k, 1), fact(j, 2), fact(k, 3), ask(k), fact(k, 4).
query :- coin(_).
query :- sum(1), sum(2), \+ \+ sum(100), catch(( sum(200), throw(up) ), up, true), sum(3).
query :- item(1), item(2), item(3), clear.
query :- shape(box(1, 1)), shape(box(1, 1.0)), shape(dot).
query :- item(1), gcd(4), chr_show_store(user), current_chr_constraint(gcd(N)), say(N).
