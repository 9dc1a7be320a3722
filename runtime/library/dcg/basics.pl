% Grammar rules for everyday text, over lists of character codes.
%
% A rule for a run of characters takes as many as it can and leaves no choice
% point. A rule for a number writes the number when it is given.

:- module(dcg_basics,
          [ alpha_to_lower/3, atom/3, blank/2, blanks/2, blanks_to_nl/2,
            digit/3, digits/3, eol/2, eos/2, float/3, integer/3, nonblank/3,
            nonblanks/3, number/3, prolog_var_name/3, remainder/3, string/3,
            string_without/4, white/2, whites/2, xdigit/3, xdigits/3,
            xinteger/3
          ]).

%!  string(-Codes)//
%   Any codes: none at first, then one more on each retry.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%!  string_without(+Stops, -Codes)//
%   The codes up to the first that is among Stops, a list or a string.
string_without(Stops, Codes) -->
    (   { string(Stops) }
    ->  { string_codes(Stops, StopCodes) },
        up_to(StopCodes, Codes)
    ;   up_to(Stops, Codes)
    ).

up_to(Stops, Codes) -->
    (   { Codes = [Code|More] }, [Code], { \+ memberchk(Code, Stops) }
    ->  up_to(Stops, More)
    ;   { Codes = [] }
    ).

%!  remainder(-Codes)//
%   All the input that is left.
remainder(Codes, Codes, []).

%!  eos//
%   The end of the input.
eos([], []).

%!  eol//
%   A line break, with or without a carriage return, or the end of the input.
eol -->
    (   [0'\n]
    ->  []
    ;   [0'\r, 0'\n]
    ->  []
    ;   eos
    ).

% The next code is already known, and has Type.
known(Type) -->
    [Code],
    { nonvar(Code), code_type(Code, Type) },
    !.

% A run of codes that have Type.
run(Type, Codes) -->
    (   { Codes = [Code|More] }, [Code], { code_type(Code, Type) }
    ->  run(Type, More)
    ;   { Codes = [] }
    ).

%!  blank//
%   One layout character, which may be a line break.
blank --> known(space).

%!  blanks//
%   Any amount of layout.
blanks --> ( blank -> blanks ; [] ).

%!  white//
%   One space or tab.
white --> known(white).

%!  whites//
%   Any number of spaces and tabs.
whites --> ( white -> whites ; [] ).

%!  blanks_to_nl//
%   Nothing but layout up to and including a line break, or up to the end.
blanks_to_nl -->
    (   [0'\n]
    ->  []
    ;   blank
    ->  blanks_to_nl
    ;   eos
    ).

%!  nonblank(-Code)//
%   One visible character.
nonblank(Code) --> [Code], { code_type(Code, graph) }.

%!  nonblanks(-Codes)//
%   Any number of visible characters.
nonblanks(Codes) --> run(graph, Codes).

%!  alpha_to_lower(?Lower)//
%   A letter of either case, whose lower case is Lower.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, upper(Lower))
    ->  true
    ;   Code \== 0'_,
        code_type(Code, csymf)
    ->  Lower = Code
    }.

%!  prolog_var_name(-Name)//
%   The name of a Prolog variable, as an atom.
prolog_var_name(Name) -->
    [First],
    { code_type(First, prolog_var_start) },
    !,
    run(prolog_identifier_continue, Rest),
    { atom_codes(Name, [First|Rest]) }.

%!  atom(+Term)//
%   The text that write/1 gives for Term.
atom(Term) -->
    (   { var(Term) }
    ->  { instantiation_error(Term) }
    ;   formatted('~w', Term)
    ).

formatted(Format, Term, Codes, Rest) :-
    format(codes(Text), Format, [Term]),
    append(Text, Rest, Codes).

%!  digit(?Code)//
%   One decimal digit.
digit(Code) --> [Code], { code_type(Code, digit) }.

%!  digits(?Codes)//
%   Any number of decimal digits.
digits(Codes) --> run(digit, Codes).

%!  integer(?Integer)//
%   Decimal digits, with or without a sign.
integer(Integer) -->
    (   { var(Integer) }
    ->  signed_digits(Codes),
        { number_codes(Integer, Codes) }
    ;   { integer(Integer) }
    ->  formatted('~d', Integer)
    ;   { must_be(integer, Integer), fail }
    ).

signed_digits(Codes) -->
    sign(Sign),
    { Digits = [_|_] },
    digits(Digits),
    {   Sign < 0
    ->  Codes = [0'-|Digits]
    ;   Codes = Digits
    }.

sign(Sign) -->
    (   [0'-]
    ->  { Sign = -1 }
    ;   [0'+]
    ->  { Sign = 1 }
    ;   { Sign = 1 }
    ).

%!  float(?Float)//
%   A number that has a fraction or an exponent.
float(Float) -->
    { var(Float) -> true ; float(Float) },
    number(Float),
    { float(Float) }.

%!  number(?Number)//
%   An integer, or a float if a fraction or an exponent follows it.
number(Number) -->
    (   { var(Number) }
    ->  signed_digits(Whole),
        fraction(Fraction),
        exponent(Exponent),
        { number_parts(Whole, Fraction, Exponent, Number) }
    ;   { number(Number) }
    ->  formatted('~w', Number)
    ;   { must_be(number, Number), fail }
    ).

fraction(Digits) -->
    (   [0'.], digit(First)
    ->  digits(Rest),
        { Digits = [First|Rest] }
    ;   { Digits = [] }
    ).

exponent(Codes) -->
    (   ( [0'e] ; [0'E] )
    ->  signed_digits(Digits),
        { Codes = [0'e|Digits] }
    ;   { Codes = [] }
    ).

number_parts(Whole, Fraction, Exponent, Number) :-
    (   Fraction \== []
    ->  append([Whole, [0'.], Fraction, Exponent], Codes)
    ;   Exponent \== []
    ->  append(Whole, [0'., 0'0|Exponent], Codes)
    ;   Codes = Whole
    ),
    number_codes(Number, Codes).

%!  xdigit(?Weight)//
%   One hexadecimal digit, whose value is Weight.
xdigit(Weight) --> [Code], { code_type(Code, xdigit(Weight)) }.

%!  xdigits(?Weights)//
%   Any number of hexadecimal digits.
xdigits(Weights) -->
    (   { Weights = [Weight|More] }, xdigit(Weight)
    ->  xdigits(More)
    ;   { Weights = [] }
    ).

%!  xinteger(?Integer)//
%   Hexadecimal digits, with or without a sign.
xinteger(Integer) -->
    (   { var(Integer) }
    ->  sign(Sign),
        xdigits([First|Rest]),
        { foldl(shift_in, Rest, First, Magnitude),
          Integer is Sign * Magnitude
        }
    ;   { must_be(integer, Integer) },
        formatted('~16r', Integer)
    ).

shift_in(Weight, Value0, Value) :-
    Value is Value0 * 16 + Weight.
