//! Checks the shortcuts against the definitions, and both against arithmetic laws, on seeded awkward operands.

use crate::{Binary, Context, Error, Flags, IBig, Number, Random, Rounding, Ternary, Unary, format};

fn contexts() -> [Context; 4] {
    let mut lenient = Flags::default();
    (lenient.prefers_rationals, lenient.allows_overflow) = (true, true);
    (lenient.allows_zero_divisor, lenient.allows_undefined) = (true, true);
    let mut unusual = Flags::default();
    unusual.set_rounding(Rounding::Negative);
    unusual.refuse_underflow(true);
    [(false, Flags::default()), (true, Flags::default()), (false, lenient), (false, unusual)]
        .map(|(iso, flags)| Context { iso, flags, max_bytes: 1024, random: Random::new(1), ..Context::default() })
}

/// Small integers, the neighbours of powers of two, and random integers of up to `max_bits` bits.
fn integers(max_bits: usize) -> Vec<Number> {
    let mut random = Random::new(2);
    let borders = [0, 2, 6, 31, 32, 53, 60, 61, 62, 63, 64, 127, 128, 192, 1024];
    let borders = borders.into_iter().filter(|&bits| bits <= max_bits);
    let mut magnitudes: Vec<_> = borders.flat_map(|bits| [-1, 0, 1].map(|step| (IBig::ONE << bits) + step)).collect();
    for _ in 0..12 {
        let bits = random.below(max_bits as u64) as usize;
        magnitudes.push(random.below_big(&(dashu_int::UBig::ONE << bits)).into());
    }
    magnitudes.into_iter().flat_map(|n| [-&n, n]).map(Number::from).collect()
}

fn floats() -> Vec<Number> {
    let mut random = Random::new(3);
    let mut magnitudes = vec![0.0, 0.5, 1.0, 2.0, 2.5, 3.0, 5e-324, f64::MAX, f64::INFINITY, f64::NAN];
    magnitudes.extend([53, 60, 63, 64].map(|bits| 2f64.powi(bits)));
    magnitudes.extend((0..8).flat_map(|_| [f64::from_bits(random.next_u64()), random.float() * 10.0]));
    magnitudes.into_iter().flat_map(|x| [x, -x]).map(Number::Float).collect()
}

fn fractions() -> Vec<Number> {
    let parts = [1, 2, 3, 8, 27, i64::MAX].map(Number::Int);
    let positive = pairs(&parts).map(|(a, b)| apply(Binary::Rdiv, a, b)).filter(|n| !n.is_integer());
    positive.flat_map(|n| [apply(Binary::Sub, &Number::Int(0), &n), n]).collect()
}

fn pairs(numbers: &[Number]) -> impl Iterator<Item = (&Number, &Number)> {
    numbers.iter().flat_map(move |a| numbers.iter().map(move |b| (a, b)))
}

fn apply(function: Binary, a: &Number, b: &Number) -> Number {
    function.apply(&mut Context::default(), a, b).unwrap()
}

fn assert_normal(result: &Result<Number, Error>) {
    if let Ok(Number::Big(n)) = result {
        assert!(i64::try_from(&**n).is_err(), "{n} fits a word");
    }
}

#[test]
fn unary_shortcuts_agree_with_the_definitions() {
    for mut context in contexts() {
        for a in [integers(1024), fractions(), floats()].concat() {
            for &(name, function) in Unary::ALL {
                let defined = function.in_general(&mut context.clone(), &a);
                assert_normal(&defined);
                assert_eq!(function.apply(&mut context, &a), defined, "{name}({a})");
            }
        }
    }
}

#[test]
fn binary_shortcuts_agree_with_the_definitions() {
    for mut context in contexts() {
        for (a, b) in pairs(&[integers(64), fractions()[..12].to_vec(), floats()].concat()) {
            for &(name, function) in Binary::ALL {
                let defined = function.in_general(&mut context, a, b);
                assert_normal(&defined);
                assert_eq!(function.apply(&mut context, a, b), defined, "{name}({a}, {b})");
            }
        }
    }
}

#[test]
fn quotients_and_remainders_rebuild_the_dividend() {
    for (a, b) in pairs(&integers(1024)).filter(|(_, b)| !b.is_zero()) {
        for (quotient, remainder, signed_as) in [(Binary::Div, Binary::Mod, b), (Binary::IntDivide, Binary::Rem, a)] {
            let (quotient, remainder) = (apply(quotient, a, b), apply(remainder, a, b));
            assert_eq!(&apply(Binary::Add, &apply(Binary::Mul, &quotient, b), &remainder), a);
            assert!(remainder.is_zero() || remainder.is_negative() == signed_as.is_negative(), "{a} by {b}");
        }
    }
}

#[test]
fn shifts_multiply_and_divide_by_powers_of_two() {
    for a in integers(1024) {
        for places in [0, 1, 31, 63, 64, 65, 127, 128, 129, 200, 2000].map(Number::Int) {
            let factor = apply(Binary::Caret, &Number::Int(2), &places);
            assert_eq!(apply(Binary::ShiftLeft, &a, &places), apply(Binary::Mul, &a, &factor));
            assert_eq!(apply(Binary::ShiftRight, &a, &places), apply(Binary::Div, &a, &factor));
        }
    }
}

#[test]
fn bit_operations_and_divisors_obey_their_laws() {
    for (a, b) in pairs(&integers(192)) {
        let (both, either) = (apply(Binary::BitAnd, a, b), apply(Binary::BitOr, a, b));
        assert_eq!(apply(Binary::Add, &both, &either), apply(Binary::Add, a, b));
        assert_eq!(apply(Binary::Sub, &either, &both), apply(Binary::Xor, a, b));
        let product = apply(Binary::Mul, &apply(Binary::Gcd, a, b), &apply(Binary::Lcm, a, b));
        assert_eq!(product, apply(Binary::CopySign, &apply(Binary::Mul, a, b), &Number::Int(1)));
    }
}

#[test]
fn modular_powers_are_remainders_of_powers() {
    let naturals: Vec<_> = integers(192).into_iter().filter(|n| !n.is_negative()).collect();
    for (base, modulus) in pairs(&naturals).filter(|(_, modulus)| !modulus.is_zero()) {
        for exponent in [0, 1, 2, 7].map(Number::Int) {
            let expected = apply(Binary::Mod, &apply(Binary::Caret, base, &exponent), modulus);
            assert_eq!(Ternary::PowMod.apply(&mut Context::default(), base, &exponent, modulus), Ok(expected));
        }
    }
}

#[test]
fn a_number_takes_two_words() {
    assert_eq!(size_of::<Number>(), 16);
}

#[test]
fn exact_operations_undo_each_other() {
    for (a, b) in pairs(&[integers(64), fractions()].concat()).filter(|(_, b)| !b.is_zero()) {
        for (there, back) in [(Binary::Add, Binary::Sub), (Binary::Mul, Binary::Rdiv)] {
            assert_eq!(apply(back, &apply(there, a, b), b).to_string(), a.to_string());
        }
    }
}

#[test]
fn floats_survive_becoming_rational() {
    for x in floats().iter().filter(|x| x.to_f64().is_ok_and(f64::is_finite)) {
        for function in [Unary::Rational, Unary::Rationalize] {
            assert_eq!(function.apply(&mut Context::default(), x).unwrap().to_f64(), x.to_f64());
        }
    }
}

#[test]
fn directed_results_are_the_neighbours_of_the_exact_one() {
    let exact = |x| Unary::Rational.apply(&mut Context::default(), x);
    let floats = floats();
    for (a, b) in pairs(&floats) {
        let (Ok(p), Ok(q)) = (exact(a), exact(b)) else { continue };
        for function in [Binary::Add, Binary::Sub, Binary::Mul, Binary::Divide] {
            let [mut context, _, mut exactly, _] = contexts();
            exactly.max_bytes = usize::MAX;
            let [Ok(low), Ok(high)] = [Rounding::Negative, Rounding::Positive].map(|rounding| {
                context.flags.set_rounding(rounding);
                function.apply(&mut context, a, b)?.to_f64()
            }) else {
                continue;
            };
            let result = function.apply(&mut exactly, &p, &q).unwrap();
            let sides = [low, high].map(|bound| result.compare_exactly(&Number::Float(bound)).unwrap() as i8);
            assert!(sides == [0, 0] || sides == [1, -1] && low.next_up() == high, "{a} {} {b}", function.name());
        }
    }
}

#[test]
fn the_standard_order_is_total() {
    let mut numbers = [integers(1024), fractions(), floats()].concat();
    numbers.sort_by(Number::standard_order);
    numbers.dedup_by_key(|n| n.to_string());
    for (i, a) in numbers.iter().enumerate() {
        for (j, b) in numbers.iter().enumerate() {
            assert_eq!(a.standard_order(b), i.cmp(&j), "{a} against {b}");
        }
    }
}

#[test]
fn integers_convert_to_the_nearest_float() {
    let ties = [54, 65, 200].map(|bits| (IBig::ONE << bits) + (IBig::ONE << (bits - 53)));
    let near_ties = ties.into_iter().flat_map(|tie| [-1, 0, 1].map(|step| Number::from(&tie + step)));
    for n in integers(1024).into_iter().chain(near_ties) {
        let parsed: f64 = n.to_string().parse().unwrap();
        assert_eq!(n.to_f64().ok(), parsed.is_finite().then_some(parsed), "{n}");
    }
}

#[test]
fn floats_read_back_and_format_like_equal_integers() {
    let mut random = Random::new(4);
    for _ in 0..2000 {
        let x = f64::from_bits(random.next_u64());
        if !x.is_finite() {
            continue;
        }
        assert_eq!(Number::Float(x).to_string().parse(), Ok(x));
        let float = Number::Float(x.abs().ceil());
        let integer = Unary::Truncate.apply(&mut Context::default(), &float).unwrap();
        let digits = random.below(20) as usize;
        for directive in [format::fixed, format::exponent, format::general] {
            assert_eq!(directive(&integer, digits), directive(&float, digits));
        }
    }
}

#[test]
fn random_numbers_repeat_by_seed_and_fill_their_range() {
    let (mut first, mut second) = (Random::new(5), Random::default());
    second.seed(5);
    assert_eq!(first.next_u64(), second.next_u64());
    let mut counts = [0; 6];
    for _ in 0..6000 {
        counts[first.below(6) as usize] += 1;
        assert!((f64::MIN_POSITIVE..1.0).contains(&first.float()));
    }
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    let [mut context, ..] = contexts();
    for bound in integers(1024).iter().filter(|n| !n.is_negative() && !n.is_zero()) {
        let draw = Unary::Random.apply(&mut context, bound).unwrap();
        assert!(!draw.is_negative() && draw.standard_order(bound).is_lt(), "{draw} below {bound}");
    }
}
