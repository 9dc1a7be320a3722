% Left, double and mutual recursion, grammars, and the forms that answers take.
:- include('../support.pl').

:- table left/2, right/2, double/2, (even/1, odd/1) as variant.
:- table sum//1, same_generation/2, shape/1, count/2, first_proof/0.

edge(a, b). edge(b, c). edge(c, a). edge(c, d).

left(X, Y) :- left(X, Z), edge(Z, Y).
left(X, Y) :- edge(X, Y).
right(X, Y) :- edge(X, Z), right(Z, Y).
right(X, Y) :- edge(X, Y).
double(X, Y) :- double(X, Z), double(Z, Y).
double(X, Y) :- edge(X, Y).

even(0).
even(N) :- odd(M), M < 7, N is M + 1.
odd(N) :- even(M), N is M + 1.

sum(A - B) --> sum(A), [-], [B].
sum(A) --> [A], { integer(A) }.

parent(b, a). parent(c, a). parent(d, b). parent(e, c).
same_generation(X, X).
same_generation(X, Y) :- parent(X, P), same_generation(P, Q), parent(Y, Q).

shape(f(X, X)). shape(f(_, _)). shape(f(Y, Y)). shape("text"). shape("text"). shape([1.5, 1.0e100]).
shape(N) :- member(E, [80, 80, 81]), N is 2 ** E.
shape(g(T, T)) :- T = h(1).
shape(g(h(1), h(1))).

count(0, 0).
count(N, C) :- N > 0, M is N - 1, count(M, B), C is B + 1.

first_proof :- writeln(first).
first_proof :- writeln(second).

% Declared after its clauses.
late(X) :- late(X).
late(1).
:- table late/1.

sorted(Goal) :-
    findall(Goal, Goal, Found),
    maplist(with_letters, Found, Lettered),
    msort(Lettered, Sorted),
    print(Sorted), nl.

main :-
    forall(member(Name, [left, right, double]),
           forall(member(Arguments, [[a, _], [_, d], [X, X], [d, _], [a, d]]),
                  ( Goal =.. [Name|Arguments], sorted(Goal) ))),
    sorted(even(_)), sorted(odd(_)),
    show(phrase(sum(_), [1, -, 2, -, 3])),
    sorted(same_generation(d, _)),
    sorted(shape(_)),
    show(count(20000, _)),
    show(first_proof), show(first_proof),
    show(late(_)),
    show(clause(left(_, _), _)),
    show(predicate_property(left(_, _), tabled)),
    show(predicate_property(left(_, _), number_of_clauses(_))).
