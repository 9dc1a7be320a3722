% Terms that are deep, cyclic or huge, and deep stacks.

:- dynamic kept/1, pair/2.

main :-
    forall(member(Side, [left, right]), deep(Side, 30000)),
    cyclic,
    numlist(1, 30000, List),
    check(recursion, sum(List, 450015000)),
    check(choice_points, ( choices(30000, [], Path), length(Path, 29990) )),
    check(sort, ( reverse(List, Reversed), sort(Reversed, List) )),
    check(index, ( forall(between(1, 5000, I), ( K is -I, assertz(pair(I, K)) )),
                   forall(between(1, 5000, I), ( K is -I, pair(J, K), J == I )) )),
    check(digits, ( Power is 2^30000, number_codes(Power, Codes), length(Codes, 9031), number_codes(Power, Codes) )).

check(Name, Goal) :-
    (   \+ \+ Goal
    ->  writeln(Name)
    ;   writeln(failed(Name))
    ).

deep(Side, N) :-
    nest(Side, N, 0, A), nest(Side, N, 0, B), nest(Side, N, 1, C), nest(Side, N, X, Open),
    check(unify(Side), ( A = B, A \= C, Open = C, X == 1 )),
    check(compare(Side), ( A == B, A @< C )),
    check(copy(Side), ( copy_term(Open-X, Copy-0), Copy == A, findall(A, true, [B]) )),
    check(assert(Side), ( assertz(kept(A)), kept(B), retract(kept(_)) )),
    check(variables(Side), ( ground(A), term_variables(Open, [Y]), Y == X )),
    check(evaluate(Side), C =:= N + 1),
    check(text(Side), ( term_to_atom(A, Text), term_to_atom(Read, Text), Read == A )).

nest(_, 0, Term, Term) :- !.
nest(Side, N, Term0, Term) :- wrap(Side, Term0, Term1), M is N - 1, nest(Side, M, Term1, Term).

wrap(left, Term, Term + 1).
wrap(right, Term, 1 + Term).

cyclic :-
    A = f(A), B = f(f(B)), C = f(g(C)),
    maplist(ring, [5000, 5000, 4999], [Ring, Same, Other]),
    check(cyclic_unify, ( A = B, A \= C, Ring = Same, Ring \= Other )),
    check(cyclic_compare, ( A == B, A \== C, Ring == Same )),
    check(cyclic_copy, ( findall(B, true, [D]), D == A, copy_term(Ring-_, Copy-_), Copy == Same )).

ring(N, Ring) :- numlist(1, N, List), append(List, Ring, Ring).

sum([], 0).
sum([X|Xs], Sum) :- sum(Xs, Rest), Sum is Rest + X.

choices(N, Path0, Path) :- N > 0, M is N - 1, choices(M, [N|Path0], Path).
choices(N, Path, Path) :- N >= 10.
