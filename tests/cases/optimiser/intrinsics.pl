% A built-in that runs in line for a bound argument keeps its other modes.

:- include('../support').
:- dynamic given/1.

is_pair(Term) :- given(Term), functor(Term, -, 2).
alike(Term, Other) :- given(Term), functor(Other, Name, Arity), functor(Term, Name, Arity).

main :-
    forall(member(Term, [a-b, f(a), 1.5, _]), assertz(given(Term))),
    show(is_pair(_)),
    forall(member(Other, [f(b), 1.5]), show(alike(_, Other))).
