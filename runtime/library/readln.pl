% Reading a line as a list of words, numbers and punctuation.

:- module(readln, [readln/1, readln/2, readln/5]).

:- use_module(library(dcg/basics), [digit//1, digits//1]).

%!  readln(-Tokens, -Last, ?Stops, ?WordCodes, ?Case)
%   Reads the current input up to Last, which is one of the codes Stops or else
%   end_of_file. WordCodes may be in a word beside letters. Words keep their case
%   if Case is uppercase. The defaults are a line break, `_` and digits, and lowercase.
readln(Tokens) :-
    readln(Tokens, _).

readln(Tokens, Last) :-
    readln(Tokens, Last, _, _, uppercase).

readln(Tokens, Last, GivenStops, GivenWordCodes, Case) :-
    codes_or(GivenStops, `\n`, Stops),
    codes_or(GivenWordCodes, `_0123456789`, WordCodes),
    sentence(Stops, Codes, Stop),
    phrase(tokens(WordCodes, Case, Found), Codes),
    Tokens-Last = Found-Stop.

codes_or(Given, Default, Codes) :-
    (   var(Given)
    ->  Codes = Default
    ;   string_codes(Given, Codes)
    ).

sentence(Stops, Codes, Last) :-
    get_code(Code),
    (   Code == -1
    ->  Codes = [],
        Last = end_of_file
    ;   memberchk(Code, Stops)
    ->  Codes = [Code],
        Last = Code
    ;   Codes = [Code|Later],
        sentence(Stops, Later, Last)
    ).

tokens(WordCodes, Case, Tokens) -->
    [Code],
    { Code =< 0'\s },
    !,
    tokens(WordCodes, Case, Tokens).
tokens(WordCodes, Case, [Token|Tokens]) -->
    token(WordCodes, Case, Token),
    !,
    tokens(WordCodes, Case, Tokens).
tokens(_, _, []) -->
    [].

token(_, _, Number) -->
    digits(Whole),
    (   ".", digit(First)
    ->  digits(Others),
        { append([0'0|Whole], [0'., First|Others], Codes) }
    ;   { Whole = [_|_], Codes = Whole }
    ),
    { number_codes(Number, Codes) }.
token(WordCodes, Case, Word) -->
    word(WordCodes, Codes),
    { Codes = [_|_],
      atom_codes(Written, Codes),
      (   Case == uppercase
      ->  Word = Written
      ;   downcase_atom(Written, Word)
      )
    }.
token(_, _, Char) -->
    [Code],
    { char_code(Char, Code) }.

word(WordCodes, [Code|Codes]) -->
    [Code],
    { code_type(Code, csymf), Code \== 0'_ ; memberchk(Code, WordCodes) },
    !,
    word(WordCodes, Codes).
word(_, []) -->
    [].
