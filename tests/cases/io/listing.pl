% The layout of clauses.

:- dynamic fact/2, empty/0.
:- multifile fact/2.
:- meta_predicate rule(0, ?).

fact("s", 'A b').
fact(_, [1, 2|_]).

rule(G, X) :-
    ( X = 1 -> G ; \+ a(X), \+ (b, c) *-> true ; forall(member(Z, [1, 2]), (p(Z), q(Z))) ),
    !,
    findall(A-B, (x(A) ; y(B)), _),
    ((a ; b) ; (c -> d) -> e),
    X = - .

main :-
    listing([fact, empty/0]),
    listing(rule/2),
    listing(fact("s", _)),
    portray_clause((:- dynamic(a/1), b)),
    portray_clause((a, [x] --> b, {c, d}, "e")),
    portray_clause((s(X), X > 1 => true)),
    portray_clause([Y, _, Y, '$VAR'(1)]),
    portray_clause(+),
    portray_clause((a :- b = +++)),
    length(Long, 3),
    maplist(=(an_atom_of_some_thirty_letters), Long),
    Wide =.. [f|Long],
    append(Long, _, Open),
    portray_clause((h :- g(Open, Wide, [a]), \+ Wide)).
