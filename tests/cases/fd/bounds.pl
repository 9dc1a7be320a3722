% library(bounds).

:- use_module(library(bounds)).
:- include('../harness').

main :-
    forall(case_key([Answer], _, Key), ( findall(Answer, run_case(Key), Answers), writeq(Answers), nl )).

case(L, ( L = [A, B], L in 1..3, all_different(L), A #< B, labeling([], L) )).
case(X, ( N = 2, X in N - 1..N + 1, indomain(X) )).
case(X-Y, ( Y in 5..7, X #= Y / 2, label([Y]) )).
case(X-B, ( X in 1..3, X #> 1 #<=> B, label([X]) )).
case(X, ( X in 1..4, X #> 2 #=> X #= 4, X #\= 1 #<= X #< 2, label([X]) )).
case(X, sum([1 + 1, 2], #=, X)).
case(X, ( X in 1..3, labeling([max(X)], [X]) )).
case(L, ( L = [_, _], L in 0..2, serialized(L, [1, 2]), label(L) )).
case(X-Y, ( tuples_in([[X, Y]], [[1, 2], [2, 1]]), lex_chain([[X], [Y]]), label([X, Y]) )).
