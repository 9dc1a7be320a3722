% "Do what I mean": names that differ by a slip.

:- module('$dwim', [dwim_match/2, dwim_match/3, dwim_predicate/2]).

:- meta_predicate
    dwim_predicate(:, -).

%!  dwim_match(+Text1, +Text2, -Difference)
%   The texts are equal, or differ by one mismatched_char, inserted_char or
%   transposed_char, by how their words are separated, or by a transposed_word.
dwim_match(Text1, Text2) :-
    dwim_match(Text1, Text2, _).

dwim_match(Text1, Text2, Difference) :-
    atom_chars(Text1, Chars1),
    atom_chars(Text2, Chars2),
    once(difference(Chars1, Chars2, Found)),
    Difference = Found.

difference(Chars, Chars, equal).
difference(Chars1, Chars2, Slip) :-
    Chars1 = [_, _, _|_],
    Chars2 = [_, _, _|_],
    after_common_start(Chars1, Chars2, Rest1, Rest2),
    slip(Rest1, Rest2, Slip).
difference(Chars1, Chars2, Difference) :-
    words(Chars1, Words1),
    words(Chars2, Words2),
    ( Words1 = [_, _|_] ; Words2 = [_, _|_] ),
    (   append(Words1, Letters),
        append(Words2, Letters)
    ->  Difference = separated
    ;   after_common_start(Words1, Words2, [A, B|Rest], [B, A|Rest]),
        Difference = transposed_word
    ).

after_common_start(List1, List2, Rest1, Rest2) :-
    (   List1 = [Same|More1],
        List2 = [Same|More2]
    ->  after_common_start(More1, More2, Rest1, Rest2)
    ;   Rest1 = List1,
        Rest2 = List2
    ).

slip([_|Rest], [_|Rest], mismatched_char).
slip([_|Rest], Rest, inserted_char).
slip(Rest, [_|Rest], inserted_char).
slip([A, B|Rest], [B, A|Rest], transposed_char).

% words(+Chars, -Words): a word ends at an underscore, or before a capital that follows a small letter.
words(Chars, [Word|Words]) :-
    word(Chars, Word, Rest),
    (   Rest == []
    ->  Words = []
    ;   words(Rest, Words)
    ).

word([], [], []).
word([Char|Chars], Word, Rest) :-
    downcase_atom(Char, Small),
    (   Char == '_'
    ->  Word = [],
        Rest = Chars
    ;   char_type(Char, lower),
        Chars = [Next|_],
        char_type(Next, upper)
    ->  Word = [Small],
        Rest = Chars
    ;   Word = [Small|More],
        word(Chars, More, Rest)
    ).

%!  dwim_predicate(:Term, -Head)
%   Head is that of a predicate, of any arity, whose name is like that of Term.
dwim_predicate(Module:Term, Module:Head) :-
    must_be(callable, Term),
    functor(Term, Wanted, _),
    current_predicate(Module:Name/Arity),
    \+ sub_atom(Name, 0, _, _, $),
    dwim_match(Wanted, Name),
    functor(Head, Name, Arity).
