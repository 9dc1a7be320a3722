% Loops that keep nothing run in little memory, and those that keep adding meet a limit that can be caught.

:- dynamic kept/1.

captured(0) :- !.
captured(N) :- with_output_to(string(_), write(N)), M is N - 1, captured(M).

formatted(0) :- !.
formatted(N) :- format(atom(_), '~@', [write(N)]), M is N - 1, formatted(M).

atoms(N, Atoms) :- format(atom(Atom), '~d~*c', [N, 1000, 0'x]), M is N + 1, atoms(M, [Atom|Atoms]).

streams(Streams) :- open_string(text, Stream), streams([Stream|Streams]).

endless(clauses, forall(between(1, inf, N), assertz(kept(N))), retractall(kept(_))).
endless(records, forall(between(1, inf, N), recordz(k, N)), forall(recorded(k, _, R), erase(R))).
endless(atoms, atoms(0, []), true).
endless(tries, ( trie_new(T), nb_setval(trie, T), forall(between(1, inf, N), trie_insert(T, f(N), N)) ), ( nb_getval(trie, U), trie_destroy(U) )).
endless(streams, streams([]), true).

main :-
    set_prolog_flag(stack_limit, 4_000_000),
    captured(100000),
    formatted(100000),
    set_prolog_flag(program_space_limit, 3_000_000),
    forall(endless(What, Goal, Release),
           (   catch(Goal, error(Error, _), true),
               call(Release),
               writeln(What-Error)
           )).
