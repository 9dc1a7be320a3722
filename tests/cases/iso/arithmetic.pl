% Evaluation and comparison of numbers.
% options: --dialect iso

:- include(support).

case(_ is 7 + 35 * -2).
case(_ is 3 - 0.5).
case(_ is -(-(3))).
case(_ is +(3)).
case(_ is 7 / 2).
case(_ is 6 / 2).
case(_ is -7 // 2).
case(_ is -7 rem 2).
case(_ is -7 mod 2).
case(_ is 7 mod -2).
case(_ is -7 div 2).
case(_ is abs(-3) + sign(-2.5)).
case(_ is min(2, 3.0) + max(1, 2)).
case(_ is float(7)).
case(_ is floor(-0.5)).
case(_ is ceiling(-0.5)).
case(_ is round(7.5)).
case(_ is round(-0.6)).
case(_ is truncate(-1.5)).
case(_ is float_integer_part(-2.5)).
case(_ is float_fractional_part(-2.5)).
case(_ is 5 ** 3).
case(_ is 2 ** -1).
case(_ is 5 ^ 3).
case(_ is 0 ^ 0).
case(_ is 2.0 ^ -1).
case(_ is -1 ^ -3).
case(_ is sqrt(4) + exp(0) + log(1)).
case(_ is sin(0) + cos(0) + tan(0) + asin(0) + acos(1) + atan(0)).
case(atan2(1, 0) =:= pi / 2).
case(_ is 19 >> 2).
case(_ is -16 >> 2).
case(_ is 19 << 2).
case(_ is 10 /\ 12).
case(_ is 10 \/ 12).
case(_ is xor(10, 12)).
case(_ is \ 10).
case(3 is 3.0).
case(a is 1).
case(_ is _).
case(_ is 1 + _).
case(_ is foo).
case(_ is foo(1)).
case(_ is 1 / 0).
case(_ is 1 // 0).
case(_ is 1 mod 0).
case(_ is 7.5 mod 2).
case(_ is 1 // 2.0).
case(_ is 1.0 >> 2).
case(_ is \ 2.5).
case(_ is floor(3)).
case(_ is 2 ^ -1).
case(_ is sqrt(-1)).
case(_ is log(0)).
case(_ is asin(2)).
case(_ is atan2(0, 0)).
case(_ is exp(1000)).
case(1.0 =:= 1).
case(1 =\= 1.0).
case(3 * 2 < 7 - 1).
case(3 * 2 =< 7 - 1).
case(2 > 1.5).
case(1 >= 2).
case(_ < 1).
case(a =:= 1).
