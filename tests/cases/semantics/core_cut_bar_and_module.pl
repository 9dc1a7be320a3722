% A cut passes through | as it does through ;. A variable goal is opaque to it, under a module too.
n(1). n(2).
in_bar(X) :- ( n(X), ! | X = other ).
in_bar(last).
in_called_bar(X) :- G = (n(X), ( ! | true )), call(G).
in_qualified_bar(X) :- user:( n(X), ! | X = other ).
in_qualified_bar(last).
conditional_bar(X) :- ( n(X) -> ! | X = other ).
conditional_bar(last).
negated_bar(X) :- n(X), \+ ( !, fail | true ).
in_module(X) :- G = (n(X), C = !, user:C), call(G).
in_any_module(X) :- G = (n(X), C = !, M = user, M:C), call(G).
deep_in_module(X) :- G = (n(X), C = !, user:(C, true)), call(G).
in_clause(X) :- n(X), C = !, user:C.
in_findall(L) :- M = user, G = (n(X), !), findall(X, M:G, L).

user:inner:greeting --> [hello].
nested_head(Rest) :- phrase(inner:greeting, [hello, you], Rest).

main :-
    forall(member(Name, [ in_bar, in_called_bar, in_qualified_bar, conditional_bar, negated_bar, in_module,
                          in_any_module, deep_in_module, in_clause, in_findall, nested_head ]),
           ( findall(X, call(Name, X), Xs), format('~w: ~w~n', [Name, Xs]) )).
