//! The types that serde knows, and the standard collections.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use ferrolog::serde::{from_term, to_term};
use ferrolog::{FromTerm, Term, ToTerm};
use serde::{Deserialize, Serialize};

use crate::{Outcome, on_small_stack, term};

#[derive(Serialize, Deserialize, ToTerm, FromTerm, PartialEq, Debug)]
enum Event {
    LogOut,
    HTTPError(u16),
    Moved(i64, f32),
    Sent { to: Option<String>, sizes: BTreeMap<char, (u128, bool, Vec<i8>)> },
    Later(Box<Event>),
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct Note<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    text: &'a str,
}

#[test]
fn serde_gives_the_terms_of_the_derive() -> Outcome {
    let sizes = BTreeMap::from([('a', (u128::MAX, true, vec![-1]))]);
    for event in
        [Event::LogOut, Event::HTTPError(404), Event::Moved(-1, 0.5), Event::Sent { to: Some("x".into()), sizes }]
    {
        assert_eq!((to_term(&event)?, &from_term::<Event>(&event.to_term())?), (event.to_term(), &event));
    }
    for wrong in
        ["log_in", "log_out(1)", "http_error(65536)", "moved(1)", "moved(1, 0.1)", "moved(1, 2, 3)", "sent(x, [])", "_"]
    {
        assert!(from_term::<Event>(&term(wrong)).is_err() && Event::from_term(&term(wrong)).is_err(), "{wrong}");
    }
    let note = to_term(&Note { title: None, text: "hi" })?;
    assert_eq!((note.to_string(), from_term(&note)?), (r#"note(_,"hi")"#.to_owned(), Note { title: None, text: "hi" }));
    Ok(())
}

#[test]
fn json_goes_there_and_back() -> Outcome {
    let json = serde_json::json!({"a": [1, 2.5, null, true, "null", []], "b": {"c": u64::MAX}});
    assert_eq!(from_term::<serde_json::Value>(&to_term(&json)?)?, json);
    assert_eq!(from_term::<serde_json::Value>(&term("f(a, g(1))"))?, serde_json::json!({"f": ["a", {"g": 1}]}));
    Ok(())
}

#[test]
fn a_deep_value_is_converted_on_any_stack() -> Outcome {
    on_small_stack(|| {
        let deep = (0..100_000).fold(Event::LogOut, |inner, _| Event::Later(inner.into()));
        let (derived, serialised) = (deep.to_term(), to_term(&deep)?);
        // Dropping it would recurse.
        std::mem::forget(deep);
        assert!(derived == serialised && from_term::<Event>(&derived).is_err());
        Ok(())
    })
}

#[test]
fn collections_and_pointers_convert() -> Outcome {
    fn round_trip<T: ToTerm + FromTerm + PartialEq + std::fmt::Debug>(value: T, text: &str) {
        assert_eq!((value.to_term(), T::from_term(&term(text))), (term(text), Ok(value)));
    }
    round_trip(HashMap::from([('a', 1)]), "[a-1]");
    round_trip(BTreeSet::from([2, 1]), "[1, 2]");
    round_trip(VecDeque::from([[1, 2]]), "[[1, 2]]");
    round_trip((Rc::new(1), Arc::<str>::from("a"), Box::<[bool]>::from([true])), r#"1-"a"-[true]"#);
    round_trip(std::borrow::Cow::Borrowed("a"), r#""a""#);
    assert!(
        BTreeMap::<char, Term>::from_term(&term("[a-1, a-2]")).is_err() && <[u8; 2]>::from_term(&term("[1]")).is_err()
    );
    Ok(())
}
