% Constraints that leave finitely many values give a finite domain.

:- use_module(library(clpfd)).
:- include('../harness').

main :- show_cases.

values(X, Values) :- findall(X, label([X]), Values).

pairwise([]).
pairwise([X|Xs]) :- maplist(#\=(X), Xs), pairwise(Xs).

% The best solution is the first, and proving that would take years.
best_in_time(Max) :-
    length(Xs, 20),
    [Max|Xs] ins 1..40,
    pairwise(Xs),
    maplist(#>=(Max), Xs),
    append(Xs, [Max], All),
    call_with_time_limit(2, labeling([min(Max)], All)).

case(( X #= 1 #\/ X #= 5, fd_dom(X, _) )).
case(( X #= 1 #\/ X #= 5 #\/ X #= 9, values(X, _) )).
case(( X in 1..2 #\/ X in 7..8, values(X, _) )).
case(( X #= 1 #\/ _ #= 5, fd_dom(X, _) )).
case(( 2 #= 10 // X, values(X, _) )).
case(( 2 #= X // 3, values(X, _) )).
case(( -2 #= X div 3, values(X, _) )).
case(( 0 #= 10 // X, fd_size(X, _) )).
case(( X #= _ mod 3, values(X, _) )).
case(best_in_time(_)).
