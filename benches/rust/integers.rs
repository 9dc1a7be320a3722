//! The loops of `integers.pl` in plain Rust. As in Prolog, overflow is checked and `mod` is never negative.

fn collatz(mut n: i64) -> i64 {
    let mut steps: i64 = 0;
    while n != 1 {
        n = if n.rem_euclid(2) == 0 { n / 2 } else { n.strict_mul(3).strict_add(1) };
        steps = steps.strict_add(1);
    }
    steps
}

fn euclid(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a.rem_euclid(b));
    }
    a
}

fn is_prime(n: i64) -> bool {
    let mut factor: i64 = 2;
    while factor.strict_mul(factor) <= n {
        if n.rem_euclid(factor) == 0 {
            return false;
        }
        factor = factor.strict_add(1);
    }
    n > 1
}

fn main() {
    let limit: i64 = std::env::args().nth(1).and_then(|size| size.parse().ok()).expect("the argument is a size");
    let mut sum: i64 = 0;
    for n in 1..=limit {
        let (steps, divisor) = (collatz(n), euclid(sum, n));
        let bonus = if is_prime(n) { n } else { 0 };
        sum = sum.strict_mul(31).strict_add(steps).strict_add(divisor).strict_add(bonus).rem_euclid(1_000_000_007);
    }
    println!("{sum}");
}
