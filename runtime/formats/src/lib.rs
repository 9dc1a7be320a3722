//! The built-ins behind `library(json)` and `library(yaml)`. This crate must not know of loading or of other built-ins.
//!
//! No built-in here calls a goal. The libraries call the hooks, so the compiler sees what those may do.

mod json;
mod yaml;

use ferrolog_engine::Builtin;
use ferrolog_io::stream::{Position, StreamId, stream_term};
use ferrolog_term::{Heap, Stop, Term};

/// The built-ins of `library(json)`.
pub static JSON: &[&[Builtin]] = &[json::BUILTINS];

/// The built-ins of `library(yaml)`.
pub static YAML: &[&[Builtin]] = &[yaml::BUILTINS];

/// An error whose context is a place in a stream.
fn error_at(heap: &mut Heap, formal: Term, stream: StreamId, place: Position) -> Stop {
    let [line, column, offset] = [place.line, place.column, place.chars].map(|count| Term::count(count as usize));
    let context = heap.term("stream", &[stream_term(stream), line, column, offset]);
    Stop::Throw(heap.term("error", &[formal, context]))
}
