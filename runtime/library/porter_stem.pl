% English words and their stems (Porter, "An algorithm for suffix stripping", 1980, with
% his later rules for -bli and -logi).

:- module(porter_stem, [atom_to_stem_list/2, porter_stem/2, tokenize_atom/2, unaccent_atom/2]).

%!  atom_to_stem_list(+Text, -Stems)
%   Stems has the stem of each word of Text, and each number.
atom_to_stem_list(Text, Stems) :-
    tokenize_atom(Text, Tokens),
    convlist(token_stem, Tokens, Stems).

token_stem(Token, Stem) :-
    (   number(Token)
    ->  Stem = Token
    ;   sub_atom(Token, 0, 1, _, First),
        is_of_word(First),
        porter_stem(Token, Stem)
    ).

%!  tokenize_atom(+Text, -Tokens)
%   Tokens are the numbers and words of Text, and each other character but layout.
tokenize_atom(Text, Tokens) :-
    string_chars(Text, Characters),
    phrase(tokens(Found), Characters),
    Tokens = Found.

tokens(Tokens) -->
    [Character],
    { char_type(Character, space) },
    !,
    tokens(Tokens).
tokens([Token|Tokens]) -->
    token(Token),
    !,
    tokens(Tokens).
tokens([]) --> [].

token(Number) -->
    (   [-] -> { Sign = [-] } ; { Sign = [] } ),
    run(is_digit, Whole),
    (   ['.'], run(is_digit, Digits) -> { Fraction = ['.'|Digits] } ; { Fraction = [] } ),
    (   exponent(Exponent) -> [] ; { Exponent = [] } ),
    { append([Sign, Whole, Fraction, Exponent], Characters),
      number_chars(Number, Characters)
    }.
token(Word) -->
    run(is_of_word, Characters),
    { atom_chars(Word, Characters) }.
token(Character) -->
    [Character].

exponent([e, Sign|Digits]) -->
    ( [e] ; ['E'] ),
    (   [Sign], { memberchk(Sign, [+, -]) } -> [] ; { Sign = (+) } ),
    run(is_digit, Digits).

run(Test, [Character|Characters]) -->
    [Character],
    { call(Test, Character) },
    (   run(Test, Characters) -> [] ; { Characters = [] } ).

is_digit(Character) :-
    Character @>= '0',
    Character @=< '9'.

is_of_word(Character) :-
    Character \== '_',
    char_type(Character, alnum).

%!  unaccent_atom(+Text, -Plain)
%   Plain is Text without the accents of Latin-1, or Text itself if it has none.
unaccent_atom(Text, Plain) :-
    string_chars(Text, Characters),
    maplist(unaccented, Characters, Pieces),
    (   Pieces == Characters
    ->  Plain = Text
    ;   atomic_list_concat(Pieces, Plain)
    ).

unaccented(Character, Plain) :-
    (   Character @> z,
        accented(Letters, Found),
        sub_atom(Letters, _, 1, _, Character)
    ->  Plain = Found
    ;   Plain = Character
    ).

accented('ÀÁÂÃÄÅ', 'A').   accented('àáâãäå', a).
accented('Æ', 'AE').       accented('æ', ae).
accented('Ç', 'C').        accented('ç', c).
accented('Ð', 'D').        accented('ð', d).
accented('ÈÉÊË', 'E').     accented('èéêë', e).
accented('ÌÍÎÏ', 'I').     accented('ìíîï', i).
accented('Ñ', 'N').        accented('ñ', n).
accented('ÒÓÔÕÖ', 'O').    accented('òóôõö', o).
accented('ÙÚÛÜ', 'U').     accented('ùúûü', u).
accented('Ý', 'Y').        accented('ýÿ', y).
accented('ß', ss).

%!  porter_stem(+Word, -Stem)
%   Stem is that of Word in lower case and without accents.
porter_stem(Word, Stem) :-
    string_lower(Word, Lower),
    unaccent_atom(Lower, Plain),
    atom_string(Atom, Plain),
    (   atom_length(Atom, Length),
        Length =< 2
    ->  Stem = Atom
    ;   foldl(step, [plural, participle, final_y, 2, 3, 4, final_e, final_l], Atom, Found),
        Stem = Found
    ).

% A step applies its first rule whose suffix the word has, if the stem before that passes.
step(Step, Word0, Word) :-
    (   rules(Step, Rules),
        member(Suffix-Replacement, Rules),
        atom_concat(Stem, Suffix, Word0)
    ->  (   passes(Step, Suffix, Stem)
        ->  replaced(Replacement, Stem, Word)
        ;   Word = Word0
        )
    ;   Word = Word0
    ).

rules(plural, [sses-ss, ies-i, ss-ss, s-'']).
rules(participle, [eed-ee, ed-restored(ending), ing-restored(ending)]).
rules(final_y, [y-i]).
rules(2, [ ational-ate, tional-tion, enci-ence, anci-ance, izer-ize, bli-ble, alli-al, entli-ent,
           eli-e, ousli-ous, ization-ize, ation-ate, ator-ate, alism-al, iveness-ive, fulness-ful,
           ousness-ous, aliti-al, iviti-ive, biliti-ble, logi-log
         ]).
rules(3, [icate-ic, ative-'', alize-al, iciti-ic, ical-ic, ful-'', ness-'']).
rules(4, [ al-'', ance-'', ence-'', er-'', ic-'', able-'', ible-'', ant-'', ement-'', ment-'',
           ent-'', ion-'', ou-'', ism-'', ate-'', iti-'', ous-'', ive-'', ize-''
         ]).
rules(final_e, [e-'']).
rules(final_l, [ll-l]).

passes(plural, _, _).
passes(participle, Suffix, Stem) :-
    (   Suffix == eed
    ->  exceeds(Stem, 0)
    ;   has_vowel(Stem)
    ).
passes(final_y, _, Stem) :-
    has_vowel(Stem).
passes(2, _, Stem) :-
    exceeds(Stem, 0).
passes(3, _, Stem) :-
    exceeds(Stem, 0).
passes(4, Suffix, Stem) :-
    exceeds(Stem, 1),
    (   Suffix == ion
    ->  ends_in(Stem, [s, t])
    ;   true
    ).
passes(final_e, _, Stem) :-
    (   exceeds(Stem, 1)
    ;   exceeds(Stem, 0),
        \+ ends_short(Stem)
    ).
passes(final_l, _, Stem) :-
    atom_concat(Stem, l, Word),
    exceeds(Word, 1).

% What is left of a participle may need its e back, or a doubled letter taken off.
replaced(Replacement, Stem, Word) :-
    (   atom(Replacement)
    ->  atom_concat(Stem, Replacement, Word)
    ;   ends_in(Stem, [at, bl, iz])
    ->  atom_concat(Stem, e, Word)
    ;   sub_atom(Stem, _, 1, 0, Last),
        sub_atom(Stem, _, 1, 1, Last),
        shape(Stem, [consonant|_])
    ->  (   ends_in(Stem, [l, s, z])
        ->  Word = Stem
        ;   sub_atom(Stem, 0, _, 1, Word)
        )
    ;   ends_short(Stem),
        \+ exceeds(Stem, 1)
    ->  atom_concat(Stem, e, Word)
    ;   Word = Stem
    ).

ends_in(Stem, Endings) :-
    member(Ending, Endings),
    sub_atom(Stem, _, _, 0, Ending).

% Whether each letter is a vowel or a consonant, from the last to the first.
shape(Stem, Shape) :-
    atom_chars(Stem, Letters),
    foldl(add_letter, Letters, [], Found),
    Shape = Found.

add_letter(Letter, Shape, [Kind|Shape]) :-
    (   ( memberchk(Letter, [a, e, i, o, u]) ; Letter == y, Shape = [consonant|_] )
    ->  Kind = vowel
    ;   Kind = consonant
    ).

has_vowel(Stem) :-
    shape(Stem, Shape),
    memberchk(vowel, Shape).

% Porter's measure, the number of times that a consonant follows a vowel, exceeds Least.
exceeds(Stem, Least) :-
    shape(Stem, Shape),
    aggregate_all(count, nextto(consonant, vowel, Shape), Measure),
    Measure > Least.

ends_short(Stem) :-
    shape(Stem, [consonant, vowel, consonant|_]),
    \+ ends_in(Stem, [w, x, y]).
