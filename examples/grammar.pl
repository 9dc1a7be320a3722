% A grammar for a little English. One argument builds the parse tree. Another,
% Number, makes a noun agree with its determiner and a verb with its subject.

sentence(s(Subject, Predicate)) -->
    noun_phrase(Number, Subject),
    verb_phrase(Number, Predicate).

noun_phrase(Number, np(det(Determiner), n(Noun))) -->
    [Determiner], { determiner(Determiner, Number) },
    [Noun], { noun(Noun, Number) }.

% The object need not agree with anything.
verb_phrase(Number, vp(v(Verb), Object)) -->
    [Verb], { verb(Verb, Number, transitive) },
    noun_phrase(_, Object).
verb_phrase(Number, vp(v(Verb))) -->
    [Verb], { verb(Verb, Number, intransitive) }.

determiner(the, _).
determiner(a, singular).
determiner(some, plural).

noun(fox, singular).
noun(foxes, plural).
noun(goose, singular).
noun(geese, plural).

verb(chases, singular, transitive).
verb(chase, plural, transitive).
verb(sleeps, singular, intransitive).
verb(sleep, plural, intransitive).

parse(Words) :-
    (   phrase(sentence(Tree), Words)
    ->  format("~w~n  ~w~n", [Words, Tree])
    ;   format("~w~n  is not a sentence~n", [Words])
    ).

main :-
    parse([a, fox, chases, the, geese]),
    parse([the, geese, sleep]),
    parse([the, geese, sleeps]),
    parse([a, foxes, sleep]),
    % The same rules generate sentences.
    Words = [some, _, _],
    forall(phrase(sentence(_), Words), format("generated ~w~n", [Words])).
