//! What an error says of where it was raised.

use ferrolog::{Engine, Frame};

use crate::Outcome;

ferrolog::prolog! {
    :- pred shares(int::in, int::out) is det.
    shares(People, Total) :- share(People, Each), Total is Each * People.
    share(People, Each) :- Each is 100 div People.
}

#[test]
fn a_typed_call_names_the_predicates_that_were_running() {
    let error = shares(0).unwrap_err();
    assert_eq!(error.backtrace().iter().map(Frame::predicate).collect::<Vec<_>>(), ["share/2", "shares/2"]);
    assert_eq!(error.message(), "arithmetic error: division by zero");
}

#[test]
fn a_query_names_the_clause_and_folds_a_recursion() -> Outcome {
    let mut engine = Engine::builder().build()?;
    // The text of a rule set is not kept, so its goals are placed at their clause.
    engine.load_rules("sums", "\nsum([X|Xs], S) :-\n    X > 0,\n    sum(Xs, T),\n    S is T + X.\n")?;
    let error = engine.query("sum([1, 2, a], _)").holds().unwrap_err();
    let frames: Vec<_> =
        error.backtrace().iter().map(|it| (it.predicate(), it.file(), it.line(), it.times())).collect();
    assert_eq!(frames, [("sum/2", Some("sums"), Some(2), 1), ("sum/2", Some("sums"), Some(2), 2)]);
    assert_eq!(error.to_string(), format!("in sum/2 at sums:2: {}", error.message()));
    let callers = "\n  = in sum/2 at sums:2\n  = called from sum/2 at sums:2, 2 times";
    assert_eq!(format!("{error:#}"), error.message() + callers);

    let error = engine.query("X is 1 / 0").holds().unwrap_err();
    assert!(error.backtrace().is_empty() && error.to_string() == error.message());
    Ok(())
}
