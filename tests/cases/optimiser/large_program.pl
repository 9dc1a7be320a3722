% A large program leaves error paths and searches of many facts to the interpreter.

term_expansion(bulk, (unused :- print(List))) :- numlist(1, 12000, List).
term_expansion(squares, Facts) :- findall(square(N, S), ( between(1, 20, N), S is N*N ), Facts).

bulk.
squares.
square(many, S) :- huge(S).

huge(lots).
huge(more).

excuse(N, negative(N)) :- N < 0.
excuse(N, small(N)) :- N < 5, N =\= 3.

% The error path is taken under a choice, in a condition and deep in a recursion, and it may fail.
checked(N, N) :- N >= 5, !.
checked(N, _) :- !, excuse(N, Why), throw(error(Why, _)).

sum([], 0).
sum([N|Ns], Sum) :- sum(Ns, Rest), ( checked(N, M) -> Sum is Rest + M ; Sum = Rest ).

root(S, N) :- ( square(N, S) -> true ; excuse(S, Why), domain_error(Why, S) ).

show(Goal) :- catch(findall(Goal, Goal, All), error(All, _), true), print(All), nl.

main :-
    show(sum([5,6,7], _)), show(sum([5,3,7], _)), show(sum([5,6,-1], _)),
    show(root(49, _)), show(root(more, _)), show(root(2, _)), show(root(3, _)),
    show(square(many, _)), show(square(4, _)),
    forall(( square(N, S), integer(S), S > 350 ), ( print(N), nl )).
