//! Terms that Rust owns.

use std::collections::HashSet;

use ferrolog::{Atom, BigInt, Blob, Engine, FromTerm, Rational, Term, ToTerm};

use crate::{Outcome, formal, on_small_stack, term};

#[derive(ToTerm, FromTerm, PartialEq, Debug)]
struct HTTPRequest {
    #[prolog(atom)]
    method: String,
    port: Option<u16>,
    headers: Vec<(Atom, String)>,
    range: (i8, u128, char),
    mark: Mark,
}

#[derive(ToTerm, FromTerm, PartialEq, Debug)]
#[prolog(name = "!")]
struct Mark;

#[test]
fn derived_values_go_there_and_back() -> Outcome {
    let headers = vec![("host".into(), "a".to_owned())];
    let request =
        HTTPRequest { method: "GET".into(), port: Some(80), headers, range: (-1, u128::MAX, 'x'), mark: Mark };
    let text = r#"http_request('GET',some(80),[host-"a"],-1-340282366920938463463374607431768211455-x,!)"#;
    assert_eq!(request.to_term().to_string(), text);
    assert_eq!(HTTPRequest::from_term(&term(text))?, request);
    Ok(())
}

#[test]
fn an_integer_is_a_float_if_one_equals_it() {
    let float = |integer: BigInt| f64::from_term(&integer.to_term()).ok();
    for bits in [53, 63, 70, 1023] {
        assert_eq!(float(-(BigInt::ONE << bits)), Some(-2f64.powi(bits as i32)));
        assert_eq!(float((BigInt::ONE << bits) + 1), None);
    }
    assert_eq!((float(BigInt::ZERO), float(i64::MAX.into()), float(BigInt::ONE << 1024)), (Some(0.0), None, None));
}

#[test]
fn rational_numbers_go_there_and_back() -> Outcome {
    let (mut engine, third) = (Engine::new()?, Rational::new(-2, -6).unwrap());
    let answer = engine.query("Y is X / -2, Z is X * 3").bind("X", &third).first()?.unwrap();
    assert_eq!((answer.get::<Rational>("Y").ok(), answer.get("Z").ok()), (Rational::new(-1, 6), Rational::new(1, 1)));
    assert_eq!((third.to_term(), third.to_term().to_string()), (term("1r3"), "1r3".to_owned()));
    assert_eq!(Term::Rational(Rational::new(4, 2).unwrap().into()), term("2"));
    assert!(Rational::new(1, 0).is_none() && Rational::from_term(&term("0.5")).is_err());
    Ok(())
}

#[test]
fn equality_is_identity() {
    let variable = Term::variable();
    let terms =
        [term("1"), Term::BigInt(BigInt::ONE), term("1.0"), term("a"), term("\"a\""), variable.clone(), variable];
    assert_eq!(HashSet::from(terms).len(), 5);
    assert_ne!(term("f(X)"), term("f(X)"));
    assert_eq!(term("f(X, Y, X)").to_string(), "f(A,_,A)");
    assert!("f(".parse::<Term>().is_err());
}

#[test]
fn deep_shared_and_cyclic_terms_are_safe() -> Outcome {
    on_small_stack(|| {
        let mut engine = Engine::new()?;
        let deep = (0..300_000).fold(term("z"), |inner, _| Term::compound("s", [inner]));
        let copy: Term = engine.query("X = Y").bind("X", &deep).first()?.unwrap().get("Y")?;
        assert!(copy == deep && copy.to_string().len() == 900_001);

        let shared = (0..200).fold(term("z"), |inner, _| Term::compound("f", [inner.clone(), inner]));
        let copy: Term = engine.query("X = Y").bind("X", shared).first()?.unwrap().get("Y")?;
        let depth = std::iter::successors(Some(&copy), |term| term.parts()?.1.last()).count();
        assert_eq!(depth, 201);

        assert_eq!(formal(engine.query("X = f(X)").first()), "representation_error(acyclic_term)");
        assert_eq!(formal(engine.query("X = [a|X], throw(X)").holds()), "representation_error(acyclic_term)");
        // The names of the machine's own terms are ordinary atoms here.
        assert!(formal(engine.query("G").bind("G", term("'$$record'(0, 1)")).holds()).starts_with("existence_error"));
        Ok(())
    })
}

/// The value of `X` in the first answer.
fn value_of(engine: &mut Engine, query: &str) -> Result<Term, ferrolog::Error> {
    engine.query(query).values("X").next().unwrap()
}

#[test]
fn lists_and_empty_compounds_keep_their_identity() -> Outcome {
    let texts = ["[]", "'[]'", "[](a)", "'[]'(a)", "f", "f()", "[a]", "[a|'[]']"];
    assert_eq!(HashSet::from(texts.map(term)).len(), texts.len());
    let mut engine = Engine::new()?;
    for text in texts {
        assert_eq!(term(text).to_string(), text);
        assert!(engine.query(&format!("X == {text}")).bind("X", term(text)).holds()?, "{text}");
    }
    assert_eq!([term("[]"), term("'[]'"), term("f()")], [Term::Nil, Term::atom("[]"), Term::empty_compound("f")]);
    assert_eq!(term("[a]"), Term::compound("[|]", [Term::atom("a"), Term::Nil]));
    assert_eq!(Vec::<i64>::from_term(&Term::Nil)?, Vec::<i64>::new());
    assert!(Vec::<i64>::from_term(&term("'[]'")).is_err() && Atom::from_term(&Term::Nil).is_err());
    Ok(())
}

/// Makes enough garbage for the tries and streams to be swept several times.
const CHURN: &str = "forall(between(1, 40000, _), (trie_new(_), open_string(\"\", _)))";

#[test]
fn a_blob_that_rust_holds_is_kept_for_its_own_engine() -> Outcome {
    let (mut engine, mut other) = (Engine::builder().memory_limit(4 << 20).build()?, Engine::new()?);
    let make = "trie_new(X), trie_insert(X, key, 1)";
    let (trie, twin) = (value_of(&mut engine, make)?, value_of(&mut other, make)?);
    let stream = Blob::from_term(&value_of(&mut engine, "open_string(\"a.\", X)")?)?;
    assert!(engine.query(CHURN).holds()?);
    assert!(engine.query("trie_lookup(T, key, 1), read(S, a)").bind("T", &trie).bind("S", &stream).holds()?);
    assert_eq!(engine.query("X = T").bind("T", &trie).values("X").next(), Some(Ok(trie.clone())));
    assert_eq!((stream.kind(), trie.to_string()), ("stream", twin.to_string()));
    assert_ne!(trie, twin);
    assert_eq!(formal(other.query("is_trie(T)").bind("T", &trie).holds()), "representation_error(foreign_blob)");
    Ok(())
}

#[test]
fn a_blob_from_a_past_request_names_nothing() -> Outcome {
    let mut engine = Engine::new()?;
    let make = "trie_new(T), open_string(\"\", S), assertz(p, R), X = [T, S, R]";
    let stale: Term = engine.request()?.query(make).values("X").next().unwrap()?;
    let test = format!("{make}, Stale = [A, B, C], \\+ is_trie(A), \\+ is_stream(B), \\+ instance(C, _)");
    assert!(engine.request()?.query(&test).bind("Stale", stale).holds()?);
    Ok(())
}

#[test]
fn a_blob_that_only_a_savepoint_holds_is_kept() -> Outcome {
    let mut engine = Engine::builder().memory_limit(4 << 20).build()?;
    assert!(engine.query("trie_new(T), nb_setval(kept, T), open_string(\"a.\", S), set_input(S)").holds()?);
    assert!(engine.request()?.query(&format!("nb_setval(kept, 0), set_input(user_input), {CHURN}")).holds()?);
    assert!(engine.request()?.query("nb_getval(kept, T), is_trie(T), read(a)").holds()?);
    Ok(())
}
