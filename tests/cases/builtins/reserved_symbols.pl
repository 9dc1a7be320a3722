% The built-ins and libraries on `[]`, on compounds without arguments and on blobs.

:- include('../harness').

:- dynamic p/0, q/0.

main :- show_cases.

case(atom_length([], _)).
case(atom_length('[]', _)).
case(atom_codes([], _)).
case(atom_string([], _)).
case(atomic_list_concat([[], a], _)).
case(sub_atom([], 0, 1, _, _)).
case(is_list([a|'[]'])).
case(must_be(atom, [])).
case(functor([a], _, _)).
case(functor(f(), _, _, _)).
case(functor(_, f, 0, Type)) :- member(Type, [compound, callable, atom, atomic, _]).
case(f() = f()).
case(_ is []).
case(_ is foo()).
case(msort([f(), f, '[]', [], "s", 1, '', [a], a-b], _)).
case(term_string(_, "g(f( ), []())", [subterm_positions(_)])).
case(term_string(_, "'.'(a, [])", [dotlists(true)])).
case(( assertz((p() :- q())), clause(p, _), retract((p :- _)) )).
case(( assertz(q()), clause(q, true), predicate_property(q(), dynamic), retractall(q()), \+ q )).
case(( recorda(f(), a), recorded(f(), _) )).
case(mapsubterms([a, b]>>true, g(f(), a), _)).
case(occurrences_of_term(f(), g(f(), f), _)).
case(same_functor(f(), _)).
case(blob(Term, _)) :- member(Term, [[], '[]', f()]).
case(\+ \+ ( trie_new(Trie), blob(Trie, trie), atomic(Trie), \+ atom(Trie), flag(Trie, 0, 1), flag(Trie, 1, 1) )).
