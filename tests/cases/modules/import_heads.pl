% import/1 takes a head as well as an indicator.

tools:double(X, Y) :- Y is 2 * X.
tools:ready.

:- tools:export(double/2), tools:export(ready/0).
:- import(tools:double(_, _)), import(tools:ready).

main :-
    ready,
    double(2, X),
    writeln(X),
    forall(member(Bad, [1, _]), catch(import(Bad), error(Error, _), writeln(Error))).
