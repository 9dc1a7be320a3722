//! The textbook factorial, as a loop over `i64` and over integers of any size.

ferrolog::prolog! {
    :- pred fact(int::in, int::out) is semidet.
    :- pred fact(int::in, bigint::out) is semidet as big_fact.
    fact(1, 1).
    fact(N, F) :- N > 1, M is N - 1, fact(M, G), F is N * G.
}

fn main() -> Result<(), ferrolog::Error> {
    assert_eq!(fact(20)?, Some(2432902008176640000));
    assert_eq!(fact(0)?, None);
    println!("25! as an i64: {}", fact(25).unwrap_err());
    println!("25! as a BigInt: {}", big_fact(25)?.unwrap_or_default());
    Ok(())
}
