:- use_module(library(clpfd)).

from_head(X, Y) :- Y is X + 1.
from_goal(Y) :- between(1, 3, X), Y is X + 1.
from_one_branch(Y) :- ( Y = 0 ; X = 1 ), Y is X + 1.
from_condition(Y) :- ( member(X, [1]) -> Y is X ; Y = 0 ).
inside(Xs, Ys) :- findall(Y, ( member(X, Xs), Y is X * 2 ), Ys), forall(member(Z, Ys), Z > 0).
delayed(Y) :- freeze(X, Y is X + 1), X = 1.
constrained(Y) :- Y #= X + 1, X = 1.
lambda(Ys) :- maplist([X, Y]>>(Y is X + 1), [1], Ys).
caught :- catch(_ is _ + 1, _, true).
successor(N) --> [D], { N is D + 1 }.
guarded(X, Y), Z = X => Y is Z.

:- begin_tests(errors).
test(unbound, error(instantiation_error)) :- _ is _ + 1.
:- end_tests(errors).
