% Tokens and stems.
main :-
    show(tokenize_atom('it\'s -1.5e3, 3x', A), A),
    show(atom_to_stem_list('Ponies agreed: 2 hopping, filing, controlling generalizations', B), B),
    show(unaccent_atom('Stra\u00dfe caf\u00e9', C), C).

show(Goal, Result) :-
    (   catch(Goal, error(Error, _), true)
    ->  ( var(Error) -> print(Result) ; print(Error) )
    ;   write(failed)
    ),
    nl.
