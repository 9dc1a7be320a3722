//! A grammar that parses a `&str` into a Rust enum.

#[derive(ferrolog::FromTerm, Debug)]
enum Expr {
    Number(i64),
    #[prolog(name = "+")]
    Add(Box<Expr>, Box<Expr>),
    #[prolog(name = "*")]
    Multiply(Box<Expr>, Box<Expr>),
}

ferrolog::prolog! {
    :- use_module(library(dcg/basics)).

    :- pred parse(codes::in, Expr::out) is semidet.
    parse(Text, Expr) :- phrase(sum(Expr), Text), !.

    sum(Sum) --> product(A), ( "+", sum(B), { Sum = A + B } ; { Sum = A } ).
    product(Product) --> blanks, factor(A), blanks, ( "*", product(B), { Product = A * B } ; { Product = A } ).
    factor(number(N)) --> integer(N).
    factor(Expr) --> "(", sum(Expr), ")".
}

impl Expr {
    fn value(&self) -> i64 {
        match self {
            Expr::Number(value) => *value,
            Expr::Add(left, right) => left.value() + right.value(),
            Expr::Multiply(left, right) => left.value() * right.value(),
        }
    }
}

fn main() -> Result<(), ferrolog::Error> {
    let expr = parse("2 * (3 + 4) + 1")?;
    println!("{expr:?}");
    assert_eq!(expr.as_ref().map(Expr::value), Some(15));
    assert!(parse("2 +")?.is_none());
    Ok(())
}
