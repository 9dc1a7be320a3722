//! Input and output, a table per topic.
//!
//! Most predicates here come in two arities, with and without a stream as their first argument. One function serves
//! both, by way of [`optional_stream`].

pub(super) mod format;
pub(super) mod operators;
mod options;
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
