//! Input and output, a table per topic.
//!
//! Most predicates here come in two arities, with and without a stream as their first argument. One function serves
//! both, by way of [`optional_stream`].

pub(super) mod char_conversion;
pub(super) mod characters;
pub(super) mod environment;
pub(super) mod files;
pub(super) mod format;
pub(super) mod messages;
pub(super) mod opening;
pub(super) mod operators;
mod positions;
pub(super) mod properties;
pub(super) mod reading;
pub(super) mod temporary;
pub(super) mod writing;

use crate::stream::{Content, Direction, StreamId};
use crate::{Fallible, Machine, Term};

/// Splits arguments into the last `N`, and the stream before them if there is one.
#[inline]
fn optional_stream<const N: usize>(arguments: &[Term]) -> (Option<Term>, [Term; N]) {
    let (stream, rest) = arguments.split_last_chunk().expect("a built-in is given all its arguments");
    (stream.first().copied(), *rest)
}

/// The text stream to write to, and the `N` arguments after it.
#[inline]
fn text_output<const N: usize>(m: &mut Machine, arguments: &[Term]) -> Fallible<(StreamId, [Term; N])> {
    let (stream, rest) = optional_stream(arguments);
    Ok((m.stream_for(stream, Direction::Output, Content::Text)?, rest))
}

/// The text stream to read from, and the `N` arguments after it.
#[inline]
fn text_input<const N: usize>(m: &mut Machine, arguments: &[Term]) -> Fallible<(StreamId, [Term; N])> {
    let (stream, rest) = optional_stream(arguments);
    Ok((m.stream_for(stream, Direction::Input, Content::Text)?, rest))
}

/// Unifies `target` with the atom of that name.
fn unify_atom(m: &mut Machine, target: Term, name: &str) -> bool {
    let atom = m.atom(name);
    m.unify(target, atom)
}
