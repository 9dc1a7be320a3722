% Rational numbers are read, computed with, compared and written. Floats follow their flags.

:- include('../harness').

main :- show_cases.

value(Expression, Value) :-
    catch(Value is Expression, error(Value, _), true).

values(Flags, Expressions, Values) :-
    findall(Flag-Old, ( member(Flag-_, Flags), current_prolog_flag(Flag, Old) ), Before),
    setup_call_cleanup(set_flags(Flags), maplist(value, Expressions, Values), set_flags(Before)).

set_flags(Flags) :-
    forall(member(Flag-Value, Flags), set_prolog_flag(Flag, Value)).

case(values(Flags, Expressions, _)) :-
    member(Flags-Expressions,
           [ []-[1r3 + 1r6, 1r2 - 1r2, 7r2 * 2, 1r2 / 3, 1r2 + 0.25, -(1r2), abs(-1r2), sign(-1r2), 1r2 mod 2, 1r2 / 0],
             []-[3 rdiv -9, 1 rdiv 0, 1.0 rdiv 2, numerator(-2r3), denominator(2r3), denominator(5), numerator(0.5)],
             []-[2r3 ** -2, 8 ^ 2r3, -1r8 ** -1r3, 2 ** 1r2, -4 ** 1r2, -8.0 ** 1r3, 0 ** -1r2, 2.5 ** 0],
             []-[rational(0.1), rationalize(0.1), rationalize(pi), rationalize(-1.0e-20), rational(inf), float(1r3)],
             []-[floor(-5r2), ceiling(-5r2), round(-5r2), truncate(-5r2), float_fractional_part(-5r2)],
             []-[max(1r2, 0.5), min(1r3, 0.5), copysign(1r3, -0.0), nexttoward(1r2, 1)],
             []-[roundtoward(1 / 3.0, to_positive), roundtoward(1.0e308 * 10, to_zero), roundtoward(1, up)],
             []-[roundtoward(1 / 0.0, to_positive), 1 / 3.0, roundtoward(roundtoward(pi, to_zero) - pi, to_positive)],
             [prefer_rationals-true]-[2 / 4, 4 / 2, 2 ^ -1, -2 ** -3, 2 / 4.0],
             [float_overflow-infinity]-[1.0e308 * 10, float(-(10 ** 400)), log(0), floor(inf), 1 / 0.0, inf - inf],
             [float_zero_div-infinity]-[1 / 0, 1 / -0.0, -0.0 ** -1, 1 // 0, 0 / 0.0],
             [float_undefined-nan]-[0 / 0.0, sqrt(-1), nan + 1, -2 ** 0.5],
             [float_underflow-error]-[1.0e-308 / 10, 1.0e-300 / 10, exp(-720)],
             [float_rounding-to_negative]-[0.1 + 0.2, 1.0 - 1.0, sqrt(2), sqrt(4), 1 / 10, float(1r10), exp(1)]
           ]).
case(msort([1, 0.5, 1r2, 1r3, -2r3, 0.3333333333333333, a], _)).
case(( 1r3 < 1r2, 1r2 =:= 0.5, 1r2 \== 0.5, 2r4 == 1r2, 0.1 =:= rationalize(0.1) )).
case(( rational(1r2), rational(1), number(1r2), atomic(1r2), \+ integer(1r2), \+ float(1r2), \+ rational(0.5) )).
case(rational(-6r4, _, _)).
case(( is_of_type(rational, 1r2), \+ is_of_type(positive_integer, 1r2) )).
case(succ(1r2, _)).
case(plus(A, B, C)) :- member([A, B, C], [[1r2, 1, _], [_, 1, 2.5], [1, 1, 2.0]]).
case(( sum_list([1r2, 1r3, 1], _), max_list([1r2, 1r3], _), aggregate_all(sum(X), member(X, [1r2, 1r4]), _) )).
case(( atom_number('-1_000r3_000', _), atom_length(1r3, _), number_codes(_, "4r2"), \+ atom_number('1r0', _) )).
case(term_to_atom(f(1 - -1r2, -(1r2), -1r2 ^ 2), _)).
case(format(atom(_), "~2f ~0f ~20f ~3e ~3e ~g", [-1r8, 5r2, 1r3, 1r300, 99999r10000, 100001r3])).
case(\+ \+ ( variant_sha1(1r2, Hash), variant_sha1(2r4, Hash), \+ variant_sha1(-1r2, Hash) )).
case(( X is -(2 ** 70) rdiv 3 ** 50, assertz(kept(X)), kept(X), \+ kept(1r2) )).
case(( bounded_number(_, _, 1r2), float_parts(-5.0e-324, _, _, _) )).
