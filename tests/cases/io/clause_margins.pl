% Where portray_clause/1 breaks a goal, and a head that does not start its line.

% The least length of Padding at which Clause is broken after it.
breaks_at(Prefix, Padding, Clause, Length) :-
    between(50, 80, Length),
    format(atom(Padding), '~*c', [Length, 0'a]),
    with_output_to(string(Text), ( write(Prefix), portray_clause(Clause) )),
    sub_string(Text, _, _, _, "a,\n"),
    !.
breaks_at(_, _, _, never).

sample('', P, (p :- f(P, b))).
sample('', P, (p :- f(P, _))).
sample('', P, (p(X) :- f(P, X, X))).
sample('', P, (p :- f(P, 'A b', "s"))).
sample('', P, f(P, b)).
sample('% ', P, f(P, b)).
sample('% ', P, [P, b]).
sample('% ', P, (f(P, b) :- g)).

main :-
    forall(sample(Prefix, Padding, Clause),
           ( breaks_at(Prefix, Padding, Clause, Length),
             writeln(Length)
           )),
    format(atom(Long), '~*c', [40, 0'a]),
    write('Found: '),
    portray_clause(pair(Long, Long)).
