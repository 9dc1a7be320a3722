:- include('../harness').

main :- show_cases.

case(variant(f(X, X), f(_, _))).
case(subsumes(f(_), f(a))).
case(subsumes_chk(f(a), f(_))).
case(same_functor(_, f(x), _)).
case(same_functor(_, _, f, 2)).
case(same_functor(_, _)).
case(mapargs(succ, f(1, 2), _)).
case(mapargs(succ, _, f(1, 2))).
case(mapsubterms(swap, f(a, [a, _|a], g(c)), _)).
case(mapsubterms_var(swap, f(a, c, _), _)).
case(foldsubterms(add, f(1, [2, a], g(3)), 0, _)).
case(foldsubterms(number_atoms, f(a, [1, b]), _, 0, _)).
case(term_subsumer(f(a, a, b, g(1)), f(c, c, b, g(2)), _)).
case(term_factorized(f(g(a), g(a), h(g(a)), h(g(a)), a), _, _)).
case(factorized_cycle(_, _)).

swap(a, b).

add(X, Sum0, Sum) :- integer(X), Sum is Sum0 + X.

number_atoms(Atom, Atom-N, N0, N) :- atom(Atom), N is N0 + 1.

factorized_cycle(Skeleton, Bindings) :-
    X = a(X),
    term_factorized(b(X, X), Skeleton, Bindings).
