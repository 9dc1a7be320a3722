% Predicates that are compiled in each way, with calls that can be counted on paper.

:- dynamic stock/2.
:- table reach/1.

% A kernel.
fib(N, N) :- N < 2, !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y.

% A direct function and a loop.
nrev([], []).
nrev([H|T], R) :- nrev(T, S), app(S, [H], R).

app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).

% Blocks.
perm([], []).
perm([H|T], P) :- perm(T, Q), insert(Q, H, P).

insert(L, X, [X|L]).
insert([H|T], X, [H|R]) :- insert(T, X, R).

stock(nut, N) :- N is 2 + 3.

reach(1).
reach(2) :- reach(1).

main :-
    fib(10, F),
    nrev([1, 2, 3, 4, 5], R),
    msort(R, S),
    findall(P, perm([a, b, c], P), Ps),
    length(Ps, Count),
    stock(nut, N),
    reach(2),
    print([F, S, Count, N]),
    nl.

% Runs until a tenth of a second has gone, nearly all of it in app/3.
spin :- outer, writeln(spun).

outer :- statistics(cputime, Start), numlist(1, 100, L), again(Start, L), nl.

again(Start, L) :-
    inner(L),
    statistics(cputime, Now),
    ( Now - Start > 0.1 -> true ; again(Start, L) ).

inner(L) :- nrev(L, R), R = [_|_].
