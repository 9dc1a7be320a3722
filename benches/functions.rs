//! Generated functions against the same loops in Rust with checked arithmetic, and the cost of starting a query.
#![allow(missing_docs, reason = "criterion's macros make undocumented functions")]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};

mod prolog {
    ferrolog::include_prolog!("tests/programs/integers.pl");

    ferrolog::prolog! {
        :- pred divisor(int::in, int::out) is nondet.
        divisor(N, D) :- prime(D), N mod D =:= 0.

        prime(2). prime(3). prime(5). prime(7).
    }
}

mod rust {
    pub fn fact(mut n: i64) -> Option<i64> {
        let mut product: i64 = 1;
        while n > 1 {
            (product, n) = (product.checked_mul(n)?, n.checked_sub(1)?);
        }
        (n == 1).then_some(product)
    }

    pub fn gcd(mut a: i64, mut b: i64) -> Option<i64> {
        while b > 0 {
            (a, b) = (b, a.checked_rem(b)?);
        }
        (b == 0).then_some(a)
    }

    pub fn fib(mut n: i64) -> Option<i64> {
        let (mut a, mut b): (i64, i64) = (0, 1);
        while n > 0 {
            (n, a, b) = (n.checked_sub(1)?, b, a.checked_add(b)?);
        }
        (n == 0).then_some(a)
    }

    pub fn collatz(mut n: i64) -> Option<i64> {
        let mut steps: i64 = 0;
        while n != 1 {
            n = if n % 2 == 0 { n / 2 } else { n.checked_mul(3)?.checked_add(1)? };
            steps = steps.checked_add(1)?;
        }
        Some(steps)
    }
}

fn compare<I: Copy>(
    c: &mut Criterion,
    name: &str,
    input: I,
    prolog: impl Fn(I) -> Option<i64>,
    rust: impl Fn(I) -> Option<i64>,
) {
    assert!(rust(input).is_some() && prolog(input) == rust(input));
    let mut group = c.benchmark_group(name);
    group.bench_function("prolog", |b| b.iter(|| prolog(black_box(input))));
    group.bench_function("rust", |b| b.iter(|| rust(black_box(input))));
}

fn loops(c: &mut Criterion) {
    compare(c, "factorial", 20, |n| prolog::fact(n).ok()?, rust::fact);
    compare(c, "gcd", (1_836_311_903, 1_134_903_170), |(a, b)| prolog::gcd(a, b).ok(), |(a, b)| rust::gcd(a, b));
    compare(c, "fibonacci", 90, |n| prolog::fib(n).ok(), rust::fib);
    compare(c, "collatz", 837_799, |n| prolog::collatz(n).ok(), rust::collatz);
}

fn queries(c: &mut Criterion) {
    c.bench_function("query/first solution", |b| b.iter(|| prolog::divisor(black_box(210)).next()));
    c.bench_function("query/four solutions", |b| b.iter(|| prolog::divisor(black_box(210)).count()));
    let mut engine = ferrolog::Engine::new().expect("there is room for an engine");
    c.bench_function("engine/query from text", |b| b.iter(|| engine.query("X > 1").bind("X", 2).holds()));
    c.bench_function("engine/new", |b| b.iter(ferrolog::Engine::new));
}

criterion_group!(benches, loops, queries);
criterion_main!(benches);
