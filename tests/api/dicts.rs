//! Dicts between Prolog and Rust.

use std::collections::{BTreeMap, HashMap};

use ferrolog::serde::from_term;
use ferrolog::{Engine, FromTerm, Term, ToTerm};
use serde::Deserialize;

use crate::{Outcome, on_small_stack, term};

#[derive(ToTerm, FromTerm, Deserialize, PartialEq, Debug)]
struct Order {
    item: String,
    r#type: Delivery,
    discount: Option<u8>,
}

#[derive(ToTerm, FromTerm, Deserialize, PartialEq, Debug)]
enum Delivery {
    Fetched,
    Posted { days: u8 },
    Flown { days: u8 },
}

#[test]
fn a_dict_is_made_and_taken_apart() -> Outcome {
    let entries = [(Term::atom("b"), 1), ("a".to_term(), 2), (Term::Int(7), 3), (term("[]"), 4), ("A".to_term(), 5)];
    let made = Term::dict(Term::atom("t"), entries)?;
    assert_eq!(made, term("t{a: 2, b: 1, 7: 3, []: 4, 'A': 5}"));
    assert_eq!(made.to_string(), "t{7:3,[]:4,'A':5,a:2,b:1}");
    assert_ne!(term("t{a: 1}"), term("dict(t, 1, a)"));
    let Term::Dict(dict) = &made else { panic!("{made} is no dict") };
    assert_eq!((dict.get("a"), dict.get(7), dict.get("c")), (Some(&Term::Int(2)), Some(&Term::Int(3)), None));
    assert!(Term::dict(Term::variable(), [("a", 1), ("a", 2)]).is_err());
    assert!(Term::dict(Term::variable(), [(1.5, 1)]).is_err());
    assert!(Term::dict(Term::variable(), [(i64::MAX, 1)]).is_err());
    Ok(())
}

#[test]
fn a_query_has_functional_notation() -> Outcome {
    let given = Term::dict(Term::variable(), HashMap::from([("x", 1), ("y", 2)]))?;
    let mut engine = Engine::new()?;
    let answer = engine.query("Sum is D.x + D.y, E = D.put(z, Sum)").bind("D", &given).first()?.unwrap();
    let map: BTreeMap<String, i64> = answer.get("E")?;
    assert_eq!(map.to_term().to_string(), r#"["x"-1,"y"-2,"z"-3]"#);
    Ok(())
}

#[test]
fn structs_and_variants_are_read_by_the_names_of_their_fields() -> Outcome {
    for (rest, discount) in
        [("other: 1", None), ("discount: null", None), ("discount: 5", Some(5)), ("discount: some(5)", Some(5))]
    {
        let dict = term(&format!("_{{item: tea, type: flown{{days: 2}}, {rest}}}"));
        let order = Order { item: "tea".into(), r#type: Delivery::Flown { days: 2 }, discount };
        assert_eq!(Order::from_term(&dict)?, order);
        assert_eq!(from_term::<Order>(&dict)?, order);
    }
    for wrong in ["_{type: fetched}", "_{item: tea, type: _{days: 2}}", "_{item: tea, type: fetched{}}"].map(term) {
        assert!(Order::from_term(&wrong).is_err() && from_term::<Order>(&wrong).is_err(), "{wrong}");
    }
    assert_eq!(from_term::<HashMap<u8, bool>>(&term("_{1: true}"))?, HashMap::from([(1, true)]));
    Ok(())
}

#[test]
fn clauses_among_tokens_have_dicts() -> Outcome {
    ferrolog::prolog! {
        :- pred posted(int::in, Order::out) is det.
        posted(Days, Order) :-
            Base = _{item: "tea", type: posted{days: 0}, extra: _{1: 2}},
            Sum is Days + Base.extra.1,
            Order = Base.put(type/days, Sum).
        :- pred delivery(Delivery::out) is det.
        delivery(_{usual: fetched}.usual).
    }
    assert_eq!(posted(1)?, Order { item: "tea".into(), r#type: Delivery::Posted { days: 3 }, discount: None });
    assert_eq!(delivery()?, Delivery::Fetched);
    Ok(())
}

#[test]
fn a_deep_dict_needs_no_stack() -> Outcome {
    on_small_stack(|| {
        let nest = |inner, _| Term::dict(Term::atom("t"), [("next", inner)]).unwrap();
        let deep = (0..20_000).fold(Term::Int(0), nest);
        assert!(deep == term(&deep.to_string()));
        Ok(())
    })
}
