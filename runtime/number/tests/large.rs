//! Identities over integers of up to a million bits, with a size for each algorithm that long arithmetic switches to.
//!
//! Results are checked by their residues modulo a prime, which are worked out here with machine arithmetic alone.
//! `FERROLOG_SEEDS=0..1000` tries other operands.

use dashu_int::UBig;
use ferrolog_number::{Binary, Context, IBig, Number, Random, Ternary, format};

/// The largest prime that fits a word.
const PRIME: u128 = (1 << 64) - 59;

/// Lengths in words. Each operand is up to a quarter longer.
const LENGTHS: [u64; 8] = [2, 7, 30, 110, 400, 1_100, 4_200, 12_000];

/// How the bits of an operand are laid out. Runs of ones and of zeros provoke the carries that random bits do not.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Dense,
    Ones,
    Sparse,
    Runs,
}

const SHAPES: [Shape; 4] = [Shape::Dense, Shape::Ones, Shape::Sparse, Shape::Runs];

fn operand(random: &mut Random, shape: Shape, length: u64) -> Number {
    let length = length + random.below(length / 4 + 1);
    let mut words = match shape {
        Shape::Dense => (0..length).map(|_| random.next_u64()).collect(),
        Shape::Ones | Shape::Runs => vec![u64::MAX; length as usize],
        Shape::Sparse => vec![0; length as usize],
    };
    if let Shape::Sparse | Shape::Runs = shape {
        for _ in 0..3 {
            words[random.below(length) as usize] ^= 1 << random.below(64);
        }
    }
    if let Shape::Runs = shape {
        words[..random.below(length) as usize].fill(0);
    }
    words.push(1 + random.below(3));
    IBig::from(UBig::from_words(&words)).into()
}

/// Calls `check` on pairs of positive operands of up to about `longest` words, alike and unlike in length.
fn for_pairs(longest: u64, check: impl Fn(&Number, &Number, &str)) {
    let seeds = std::env::var("FERROLOG_SEEDS").unwrap_or_else(|_| "0..1".to_owned());
    let (first, end) = seeds.split_once("..").expect("FERROLOG_SEEDS is a range");
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let mut random = Random::new(seed);
        for length in LENGTHS.into_iter().filter(|&length| length <= longest) {
            for shape in SHAPES {
                let a = operand(&mut random, shape, length);
                let (other, shorter) = (SHAPES[random.below(4) as usize], length.div_ceil(1 + random.below(8)));
                for (second, second_length) in [(shape, length), (other, shorter)] {
                    let b = operand(&mut random, second, second_length);
                    check(&a, &b, &format!("seed {seed}: {length} words {shape:?}, {second_length} words {second:?}"));
                }
            }
        }
    }
}

fn apply(function: Binary, a: &Number, b: &Number) -> Number {
    function.apply(&mut Context::default(), a, b).unwrap()
}

/// The residue of the natural number that has these digits, the most significant first.
fn residue_of_digits(digits: impl Iterator<Item = u64>, base: u128) -> u128 {
    digits.fold(0, |high, digit| (high * base + u128::from(digit)) % PRIME)
}

fn residue(n: &Number) -> u128 {
    assert!(!n.is_negative());
    residue_of_digits(n.to_big().unwrap().as_sign_words().1.iter().rev().copied(), 1 << 64)
}

#[test]
fn products_and_powers_have_the_right_residues() {
    for_pairs(12_000, |a, b, case| {
        assert_eq!(residue(&apply(Binary::Mul, a, b)), residue(a) * residue(b) % PRIME, "{case}");
        assert_eq!(residue(&apply(Binary::Caret, b, &Number::Int(2))), residue(b).pow(2) % PRIME, "{case}");
    });
}

#[test]
fn division_undoes_multiplication() {
    for_pairs(4_200, |a, b, case| {
        // The largest remainder is the one that an estimate of the quotient is most likely to miss.
        let remainder = apply(Binary::Sub, b, &Number::Int(1));
        let dividend = apply(Binary::Add, &apply(Binary::Mul, a, b), &remainder);
        assert!(apply(Binary::Div, &dividend, b) == *a, "{case}");
        assert!(apply(Binary::Rem, &dividend, b) == remainder, "{case}");
    });
}

#[test]
fn a_common_factor_is_the_divisor_of_its_coprime_multiples() {
    for_pairs(1_100, |a, b, case| {
        // A number is coprime to any multiple of it plus one.
        let coprime = apply(Binary::Add, &apply(Binary::Mul, a, b), &Number::Int(1));
        assert!(apply(Binary::Gcd, &coprime, a) == Number::Int(1), "{case}");
        assert!(apply(Binary::Gcd, &apply(Binary::Mul, &coprime, b), &apply(Binary::Mul, a, b)) == *b, "{case}");
    });
}

#[test]
fn close_operands_have_the_divisor_of_their_difference() {
    for_pairs(1_100, |a, b, case| {
        let divisor = apply(Binary::Gcd, &apply(Binary::Add, a, b), a);
        assert!(apply(Binary::Rem, a, &divisor).is_zero() && apply(Binary::Rem, b, &divisor).is_zero(), "{case}");
        assert!(divisor == apply(Binary::Gcd, a, b), "{case}");
    });
}

#[test]
fn modular_powers_are_remainders_of_powers() {
    for_pairs(1_100, |a, b, case| {
        let exponent = Number::Int(3);
        let power = Ternary::PowMod.apply(&mut Context::default(), a, &exponent, b).unwrap();
        assert!(power == apply(Binary::Mod, &apply(Binary::Caret, a, &exponent), b), "{case}");
    });
}

#[test]
fn digits_have_the_right_residues_and_read_back() {
    for_pairs(1_100, |_, b, case| {
        for base in [10, 16, 35] {
            let text = format::radix(b, base, false).unwrap();
            let digits = text.chars().map(|digit| digit.to_digit(base).unwrap().into());
            assert_eq!(residue_of_digits(digits, base.into()), residue(b), "{case}");
            assert!(Number::from(IBig::from_str_radix(&text, base).unwrap()) == *b, "{case}");
        }
    });
}
