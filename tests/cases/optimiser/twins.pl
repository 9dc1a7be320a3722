% Procedures that share their code still serve each of their modes.

% These modes call each other, and become one loop.
swap(0, A, B, A-B) :- !.
swap(N, A, B, Pair) :- M is N - 1, swap(M, B, A, Pair).

% The same, where the recursion is deep.
depth(0, _, _, 0) :- !.
depth(N, A, B, Depth) :- M is N - 1, depth(M, B, A, Below), Depth is Below + 1.

% This looks the same in both modes, but its callee does not.
outer(X, Y) :- inner(X, Y), print(X), nl.
inner(a, _).
inner(b, _).

% A guard that fails after binding is undone, and one that fails before has nothing to undo.
kind(f(a, b), pair) :- !.
kind(g(_), box) :- !.
kind(_, other).

show(Term) :- \+ \+ ( numbervars(Term, 0, _), print(Term), nl ).

main :-
    arg(1, f(_), X),
    swap(3, X, a, Odd), swap(4, a, X, Even), show(Odd/Even),
    depth(300000, X, a, Depth), show(Depth),
    forall(outer(X, c), true), forall(outer(b, X), true),
    forall(member(Term, [f(_, c), f(_, _), g(1), _]), ( kind(Term, Kind), show(Term-Kind) )),
    freeze(Frozen, Frozen = g(_)), kind(Frozen, Late), show(Late).
