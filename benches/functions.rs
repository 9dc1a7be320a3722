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

/// A decision that asks Rust three times.
mod policy {
    use ferrolog::{Atom, Engine, Error, FromTerm, ToTerm};

    #[derive(ToTerm)]
    pub struct User {
        pub name: String,
        pub age: i64,
    }

    #[derive(ToTerm)]
    pub struct Edit(pub i64);

    #[derive(FromTerm, PartialEq, Debug)]
    pub enum Decision {
        Allow,
        Deny,
    }

    ferrolog::prolog! {
        pub static POLICY;
        :- dynamic suspended/1, team/2, owner/2.
        :- pred decide(User::in, Edit::in, Decision::out) is det.
        decide(user(Name, Age), edit(Page), Decision) :-
            (   Age >= 18, ~+ suspended(Name), team(Name, Team), owner(Page, Team)
            ->  Decision = allow
            ;   Decision = deny
            ).
    }

    pub fn engine() -> Result<Engine, Error> {
        let mut engine = Engine::builder().program(POLICY).time_limit(std::time::Duration::from_secs(1)).build()?;
        engine.define_test("suspended", |name: String| Ok(name == "eve"))?;
        engine.define_each("team", |name: String| Ok((name == "ann").then(|| Atom::from("docs"))))?;
        engine.define("owner", |_: i64| Ok(Atom::from("docs")))?;
        Ok(engine)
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

fn decisions(c: &mut Criterion) {
    use policy::{Decision, Edit, POLICY as _, User};

    let (user, edit) = (User { name: "ann".to_owned(), age: 30 }, Edit(7));
    let mut engine = policy::engine().expect("there is room for an engine");
    let pool = ferrolog::Pool::new(policy::engine).expect("there is room for an engine");
    let mut bench = |name: &str, decide: &mut dyn FnMut() -> Result<Decision, ferrolog::Error>| {
        assert_eq!(decide(), Ok(Decision::Allow));
        c.bench_function(name, |b| b.iter(&mut *decide));
    };
    bench("decision/query from text", &mut || {
        let query = engine.query("decide(User, Action, Decision)").bind("User", &user).bind("Action", &edit);
        query.first()?.expect("there is a decision").get("Decision")
    });
    bench("decision/typed", &mut || engine.decide(&user, &edit));
    bench("decision/typed, in a request of a pool", &mut || pool.request()?.decide(&user, &edit));
}

criterion_group!(benches, loops, queries, decisions);
criterion_main!(benches);
