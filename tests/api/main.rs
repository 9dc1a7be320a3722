//! The macros and the engine, as a Rust program uses them. One binary holds all, because each takes seconds to link.
// Generated code has an `unsafe` block, which must not count as the user's.
#![forbid(unsafe_code)]

mod backtraces;
mod closures;
mod dicts;
mod engine;
mod every_builtin;
mod functions;
mod limits;
mod requests;
mod rule_sets;
mod sandbox;
mod serde;
mod tabling;
mod terms;
mod tokens;

use ferrolog::{Error, Term};

/// What a test returns.
type Outcome = Result<(), Error>;

fn term(text: &str) -> Term {
    text.parse().unwrap()
}

fn all<T>(solutions: impl IntoIterator<Item = Result<T, Error>>) -> Vec<T> {
    solutions.into_iter().map(Result::unwrap).collect()
}

/// The first argument of the `error/2` that a call has raised.
fn formal<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    let error = result.unwrap_err();
    let Some(("error", [formal, _])) = error.term().and_then(Term::parts) else { panic!("{error:?}") };
    formal.to_string()
}

fn on_small_stack(work: impl FnOnce() -> Outcome + Send + 'static) -> Outcome {
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap()
}
