% What retract/1, abolish/1 and the recorded database leave behind.

:- include('../harness').

main :- show_cases.

:- dynamic job/1, gone/1.
gone(1).
fixed(1).

jobs :-
    retractall(job(_)),
    forall(member(X, [a, b, c]), assertz(job(X))).

% A goal goes on with the clauses that there were when it was called.
case(( jobs, findall(X, ( retract(job(X)), ignore(retract(job(b))) ), _) )).
case(( jobs, findall(X, ( retract(job(X)), retractall(job(_)) ), _) )).
case(( jobs, findall(X, ( job(X), retractall(job(_)) ), _) )).
case(( jobs, findall(X, ( clause(job(X), true), retractall(job(_)) ), _) )).
case(( jobs, findall(X, ( retract(job(X)), assertz(job(new)) ), _) )).

case(( abolish(gone/1), gone(_) )).
case(current_predicate(gone/1)).
case(predicate_property(gone(_), dynamic)).
case(( assertz(gone(2)), gone(_) )).
case(( abolish(fixed/1), fixed(_) )).
case(abolish(never/3)).

case(( dif(X, a), recordz(k1, f(X)), recorded(k1, f(a)) )).
case(\+ \+ ( dif(X, a), recordz(k3, X, R), instance(R, Y), \+ Y = a, recorded(k3, Z, R), \+ Z = a, Z = b )).
