% What portray_clause/1 writes reads back as the same clause, whatever operators it is made of.

atom_part(Atom) :- member(Atom, [a, -, table, mod, (:-), (','), '|', [], {}, \+, 'A b', *]).

part(Part) :- atom_part(Part).
part(Part) :- member(Part, [- 1, -(1), -(-), \+ (-), 1 - (-), (a :- b), (a, b), {-}, [-], "s", (- ; -), f(:-), (-) = (-)]).

clause_of(X, _, X).
clause_of(X, _, (:- X)).
clause_of(X, Y, (X :- Y)).
clause_of(X, Y, (X --> Y)).
clause_of(X, Y, (X => Y)).
clause_of(X, Y, (h :- \+ X, Y)).
clause_of(X, Y, (h :- ( X -> Y ; X ))).
clause_of(X, Y, (h :- forall(( X ; Y ), Y))).
clause_of(X, Y, (h --> { X }, Y)).

% Conjunctions are written flat.
flat(Term, Flat) :-
    (   compound(Term)
    ->  (   Term = (( A, B ), C)
        ->  flat(( A, B, C ), Flat)
        ;   mapargs(flat, Term, Flat)
        )
    ;   Flat = Term
    ).

reads_back(Clause) :-
    with_output_to(string(Text), portray_clause(Clause)),
    catch(term_string(Read, Text), error(syntax_error(_), _), fail),
    flat(Read, Flat),
    flat(Clause, Flat).

main :-
    setof(Clause, X^Y^( part(X), part(Y), clause_of(X, Y, Clause) ), Clauses),
    partition(reads_back, Clauses, Good, Bad),
    forall(member(Clause, Bad), portray_clause(Clause)),
    length(Good, Count),
    format('~d clauses read back~n', [Count]).
