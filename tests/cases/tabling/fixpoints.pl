% Tabled evaluation of random graphs agrees with a fixpoint computed bottom up, whichever call comes first.

:- dynamic edge/3.
:- table odd/2, even/2, distance(_, _, min).

% Walks of odd and of even length, by left, right and double recursion at once.
odd(X, Y) :- edge(X, Y, _).
odd(X, Y) :- edge(X, Z, _), even(Z, Y).
even(X, Y) :- odd(X, Z), odd(Z, Y).
even(X, Y) :- odd(X, Z), edge(Z, Y, _).

distance(X, Y, D) :- edge(X, Y, D).
distance(X, Y, D) :- edge(X, Z, A), distance(Z, Y, B), D is A + B.

% Walks are From-To-Parity-Length, the shortest for each of the first three.
walks(Known, All) :-
    findall(X-Y-P-D, ( edge(X, Y, D), P = odd
                     ; member(X-Z-Q-A, Known), edge(Z, Y, B), flip(Q, P), D is A + B ), Found),
    msort(Found, Sorted),
    sort(1, @<, Sorted, Next),
    ( Next == Known -> All = Known ; walks(Next, All) ).

flip(odd, even).
flip(even, odd).

agrees(Walks, X, Y) :-
    forall(member(Parity, [even, odd]),
           same(X-Y, call(Parity, X, Y), member(X-Y-Parity-_, Walks))),
    same(X-Y-D, distance(X, Y, D), aggregate(min(L), P^member(X-Y-P-L, Walks), D)).

same(Template, Tabled, Expected) :-
    findall(Template, Tabled, Answers),
    findall(Template, Expected, Others),
    msort(Answers, Sorted),
    msort(Others, Sorted).

node(N) :- random_between(1, 7, N).

trial(Edges) :-
    retractall(edge(_, _, _)),
    abolish_all_tables,
    forall(( between(1, Edges, _), node(X), node(Y), node(D) ), assertz(edge(X, Y, D))),
    walks([], Walks),
    forall(( between(1, 4, _), node(X), node(Y), random_member(From-To, [X-Y, X-_, _-Y, Z-Z, _-_]) ),
           agrees(Walks, From, To)).

main :-
    set_random(seed(1)),
    aggregate_all(count, ( between(1, 30, N), Edges is N // 2, trial(Edges) ), Agreed),
    format('~d of 30 graphs agree~n', [Agreed]).
