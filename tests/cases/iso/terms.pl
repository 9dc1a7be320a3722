% Unification, type tests, comparison, and the making of terms.
% options: --dialect iso

:- include(support).

case(f(X, b) = f(a, X)).
case(f(_, b) = f(a, _)).
case(1 = 1.0).
case(f(_) \= f(a)).
case(a \= b).
case(unify_with_occurs_check(X, f(X))).
case(unify_with_occurs_check(f(X, _), f(a, g(X)))).
case(subsumes_term(f(_, _), f(Z, Z))).
case(subsumes_term(g(X), X)).
case(( member(T, [_, a, [], 1, 1.5, f(_), [a], "ab"]), findall(P, ( type_test(P), call(P, T) ), _) )).
case(1.0 @< 1).
case(2.0 @< 1).
case(a @< 'B').
case(f(b) @< g(a)).
case(f(a, a) @> g(b)).
case(_ @=< 1.0).
case(a @>= a).
case(f(X) == f(X)).
case(f(_) \== f(_)).
case(compare(_, 1, a)).
case(compare(<, <, <)).
case(compare(1, a, b)).
case(compare(>=, a, b)).
case(sort([b, 1, 2.0, f(a), a, b], _)).
case(sort([a|_], _)).
case(sort([a|b], _)).
case(sort([a], [a|b])).
case(keysort([b-1, a-2, b-0], _)).
case(keysort([_], _)).
case(keysort([a], _)).
case(keysort([a-1], [b])).
case(keysort(a, _)).

case(functor(f(a, b), _, _)).
case(functor([a], _, _)).
case(functor(1.5, _, _)).
case(functor(f(a), g, 1)).
case(functor(_, f, 2)).
case(functor(_, '.', 2)).
case(functor(_, 1, 0)).
case(functor(_, _, 1)).
case(functor(_, f, _)).
case(functor(_, f, a)).
case(functor(_, 1.5, 1)).
case(functor(_, f(a), 1)).
case(functor(_, f, -1)).
case(arg(1, f(a, b), _)).
case(arg(2, [a|b], _)).
case(arg(0, f(a), _)).
case(arg(2, f(a), _)).
case(arg(_, f(a), _)).
case(arg(1, _, _)).
case(arg(a, f(a), _)).
case(arg(1, a, _)).
case(arg(-1, f(a), _)).
case(f(a, _) =.. _).
case([a] =.. _).
case(_ =.. [f, a]).
case(_ =.. [1]).
case(f(a) =.. [g|_]).
case(_ =.. _).
case(_ =.. [f|_]).
case(_ =.. [_, a]).
case(_ =.. [f|a]).
case(_ =.. []).
case(_ =.. [f(a)]).
case(_ =.. [1, a]).
case(_ =.. [f(a), b]).
case(_ =.. 4).
case(copy_term(f(X, _, X), _)).
case(copy_term(f(X, X), f(a, b))).
case(term_variables(f(X, g(_), X), _)).
case(term_variables(f(_), [a|b])).

type_test(P) :- member(P, [var, nonvar, atom, number, integer, float, atomic, compound, callable, ground, acyclic_term]).
