% Predicates that take numbers apart.

:- module('$numbers',
          [ bounded_number/3,
            float_class/2,
            float_parts/4,
            nth_integer_root_and_remainder/4,
            rational/3
          ]).

%!  rational(@Term, -Numerator, -Denominator)
%   Term is a rational number or an integer, with these parts in its lowest terms.
rational(Term, Numerator, Denominator) :-
    rational(Term),
    Numerator is numerator(Term),
    Denominator is denominator(Term).

%!  nth_integer_root_and_remainder(+N, +Integer, -Root, -Remainder)
%   Root^N + Remainder is Integer, with Root as far from zero as it can be.
nth_integer_root_and_remainder(N, Integer, Root, Remainder) :-
    must_be(positive_integer, N),
    must_be(integer, Integer),
    (   Integer < 0,
        N mod 2 =:= 0
    ->  throw(error(evaluation_error(undefined), _))
    ;   Integer =:= 0
    ->  Root = 0
    ;   Magnitude is abs(Integer),
        Above is 1 << (msb(Magnitude) // N + 1),
        newton_root(N, Magnitude, Above, Positive),
        Root is sign(Integer) * Positive
    ),
    Remainder is Integer - Root^N.

% From above the root, Newton's steps fall until they reach it.
newton_root(N, Integer, Guess, Root) :-
    Next is ((N - 1) * Guess + Integer // Guess^(N - 1)) // N,
    (   Next < Guess
    ->  newton_root(N, Integer, Next, Root)
    ;   Root = Guess
    ).

%!  float_class(+Float, -Class)
%   Class is nan, infinite, zero, subnormal or normal.
float_class(Float, Class) :-
    must_be(float, Float),
    current_prolog_flag(float_min, Least),
    (   Float =\= Float
    ->  Class = nan
    ;   ( Float =:= inf ; Float =:= -inf )
    ->  Class = infinite
    ;   Float =:= 0
    ->  Class = zero
    ;   abs(Float) < Least
    ->  Class = subnormal
    ;   Class = normal
    ).

%!  float_parts(+Float, -Mantissa, ?Base, -Exponent)
%   Float is Mantissa * 2^Exponent, and Mantissa is zero or at least a half.
float_parts(Number, Mantissa, 2, Exponent) :-
    must_be(number, Number),
    (   float(Number)
    ->  Float = Number
    ;   Float is float(Number)
    ),
    (   float_class(Float, Class),
        memberchk(Class, [normal, subnormal])
    ->  rational_parts(Float, Mantissa, Exponent)
    ;   Mantissa = Float,
        Exponent = 0
    ).

% The denominator of a float is a power of two.
rational_parts(Float, Mantissa, Exponent) :-
    Exact is rational(Float),
    rational(Exact, Numerator, Denominator),
    Bits is msb(abs(Numerator)) + 1,
    Mantissa is float(Numerator / (1 << Bits)),
    Exponent is Bits - msb(Denominator).

%!  bounded_number(?Low, ?High, +Number)
%   Low < Number < High. Unbound, they are its neighbours.
bounded_number(Low, High, Number) :-
    must_be(number, Number),
    (   nonvar(Low),
        nonvar(High)
    ->  Low < Number,
        Number < High
    ;   integer(Number)
    ->  Low is Number - 1,
        High is Number + 1
    ;   Number > -inf,
        Number < inf,
        Low is nexttoward(Number, -inf),
        High is nexttoward(Number, inf)
    ).
