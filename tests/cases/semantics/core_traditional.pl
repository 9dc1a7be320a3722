% options: --traditional
% The standard's lists with SWI-Prolog's other defaults, and with the libraries.

kind(X, atom) :- atom(X).
kind(X, callable) :- callable(X).
kind([], nil).
kind('.'(_, _), cell).

show(Term) :- print(Term), nl.

main :-
    forall(member(X, ['[]', [a], '[|]'(a, b)]), ( findall(K, kind(X, K), Kinds), show(Kinds) )),
    forall(member(Flag, [traditional, dialect, double_quotes, back_quotes, iso]),
           ( current_prolog_flag(Flag, Value), show(Flag = Value) )),
    show(f("ab", `+, f())),
    [a] =.. Parts, show(Parts),
    atom_codes([], Codes), show(Codes),
    Half is 6 / 2, show(Half),
    msort([a, [], 'A', [b], a-b], Sorted), show(Sorted),
    foldl([N, Before, After]>>(After is Before + N), "ab", 0, Sum), show(Sum),
    must_be(atom, []),
    catch(term_to_atom(_, 'X.key'), error(syntax_error(_), _), show(no_functional_notation)),
    format("~s ~a~n", ["text", []]),
    portray_clause((p([A|B]) :- q(A, B, []))).
