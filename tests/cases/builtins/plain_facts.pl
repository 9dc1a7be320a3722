% A term that is a fact of a dynamic predicate is stored and found by a short way. Its look-alikes are not.

:- include('../support').
:- dynamic fact/2, (=>)/2, other:fact/2.
:- table counted/1 as dynamic.

main :-
    X = 3,
    maplist(assertz, [fact(1, a), fact(X, 2.5), fact("text", 1.0e300), fact(Y, Y), fact(f(Z), [Z]), other:fact(2, b)]),
    assertz((fact(rule, R) :- R = 1)),
    show(fact(_, _)),
    show(retract(fact(_, 2.5))),
    show(retract(fact(rule, _))),
    show(retract(other:fact(_, _))),
    assertz((matched(a) => true)),
    show(matched(a)),
    show(matched(_)),
    assertz(counted(1)),
    show(counted(_)),
    show(findall(T, member(T, [a, 1.5, f(a, 1), f(a, _), f(a, g(b)), [a], "text"]), _)).
