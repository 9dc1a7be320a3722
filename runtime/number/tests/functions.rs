//! Known values of the functions. The table in `values.txt` describes its own layout.

use std::str::SplitWhitespace;

use ferrolog_number::{Binary, Constant, Context, Error, IBig, Number, Ternary, Unary};

fn find<F: Copy>(table: &[(&str, F)], name: &str) -> F {
    table.iter().find(|entry| entry.0 == name).unwrap_or_else(|| panic!("no function {name}")).1
}

/// Evaluates prefix notation, in which a function is written `name:arity`.
fn evaluate(context: &mut Context, words: &mut SplitWhitespace) -> Result<Number, Error> {
    let word = words.next().unwrap();
    let Some((name, arity)) = word.split_once(':') else {
        return Ok(word.parse::<IBig>().map_or_else(|_| Number::Float(word.parse().unwrap()), Number::from));
    };
    let operands: Result<Vec<_>, _> = (0..arity.parse().unwrap()).map(|_: u8| evaluate(context, words)).collect();
    match &operands?[..] {
        [] => find(Constant::ALL, name).apply(context),
        [a] => find(Unary::ALL, name).apply(context, a),
        [a, b] => find(Binary::ALL, name).apply(context, a, b),
        [a, b, c] => find(Ternary::ALL, name).apply(context, a, b, c),
        _ => panic!("no function {word}"),
    }
}

fn outcome(mut context: Context, expression: &str) -> String {
    let result = evaluate(&mut context, &mut expression.split_whitespace());
    result.map_or_else(|error| error.to_string(), |number| number.to_string())
}

#[test]
fn known_values() {
    for line in include_str!("values.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('%')) {
        let (expression, results) = line.split_once(" = ").unwrap();
        let (default, iso) = results.split_once(" | ").unwrap_or((results, results));
        assert_eq!(outcome(Context::default(), expression), default, "{expression}");
        assert_eq!(outcome(Context { iso: true, ..Context::default() }, expression), iso, "{expression} in ISO mode");
    }
}

#[test]
fn the_context_limits_the_size_of_results() {
    let limited = |max_bytes, expression| outcome(Context { max_bytes, ..Context::default() }, expression);
    assert_eq!(limited(100, "msb:1 ^:2 2 790"), "790");
    assert_eq!(limited(0, "*:2 3 4"), "12");
    for expression in ["^:2 2 820", "<<:2 1 820", "*:2 <<:2 1 500 <<:2 1 500"] {
        assert_eq!(limited(100, expression), "resource_error(memory)");
    }
    assert_eq!(limited(usize::MAX, "<<:2 1 <<:2 1 70"), "resource_error(memory)");
}

#[test]
fn functions_describe_themselves() {
    assert_eq!(find(Unary::ALL, "ceil").name(), "ceiling");
    assert!(Binary::Mod.keeps_ints() && !Binary::Mod.keeps_floats());
    assert!(Binary::Divide.keeps_floats() && !Binary::Divide.keeps_ints());
    assert!(Unary::Atanh.keeps_floats() && !Unary::Floor.keeps_floats() && !Unary::Floor.keeps_ints());
    assert!(Constant::Pi.is_pure() && !Constant::Cputime.is_pure() && !Unary::Random.is_pure());
}
