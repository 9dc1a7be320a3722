:- use_module(parts/shapes).
:- use_module(library(clpfd)).
:- dynamic seen/1.
:- multifile hook/1.

later :- defined_below, seen(_), hook(_), area(square(1), _), shapes:side(_, _), sum_list([], _), label([]).
defined_below.

remember(X) :- assertz(fact(X)), assertz((rule(Y) :- fact(Y))).
recall(X) :- fact(X), rule(X).

store(Term) :- assertz(Term).
colours :- store(colour(red)), colour(_).

optional :- ( current_predicate(plugin/0) -> plugin ; true ).
probe :- catch(only_elsewhere, _, true).
data(X) :- X = not_a_call(1), member(nor_this, [X]).
unknown(Module, Goal) :- Module:anything, call(Goal, 1).

digits([D|Ds]) --> [D], { integer(D) }, !, "", digits(Ds).
digits([]) --> call(finished), \+ [_].
finished(S, S).
pairs(Pairs) :- bagof(K, V^member(K-V, Pairs), _), foldl([X, A, B]>>plus(X, A, B), [], 0, _).

goal_expansion(macro(X), X = 1).
expanded(X) :- macro(X).
