//! Input and output, a table per topic.
//!
//! Most predicates here come in two arities, with and without a stream as their first argument. One function serves
//! both, by way of [`optional_stream`].

pub(crate) mod char_conversion;
pub(crate) mod characters;
pub(crate) mod environment;
pub(crate) mod file_attributes;
pub(crate) mod files;
pub(crate) mod format;
pub(crate) mod locales;
pub(crate) mod messages;
pub(crate) mod opening;
pub(crate) mod operators;
mod positions;
pub(crate) mod properties;
pub(crate) mod reading;
pub(crate) mod temporary;
pub(crate) mod terminal;
pub(crate) mod time_zones;
pub(crate) mod writing;

use ferrolog_engine::Machine;
use ferrolog_io::stream::{Content, Direction, StreamId, stream_for};
use ferrolog_term::{Fallible, Heap, Term};

pub(crate) use properties::position_term;
pub(crate) use temporary::{remove_temporary_files, temporary_directory};
pub use writing::write_options_of;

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
    Ok((stream_for(m, stream, Direction::Output, Content::Text)?, rest))
}

/// The text stream to read from, and the `N` arguments after it.
#[inline]
fn text_input<const N: usize>(m: &mut Machine, arguments: &[Term]) -> Fallible<(StreamId, [Term; N])> {
    let (stream, rest) = optional_stream(arguments);
    Ok((stream_for(m, stream, Direction::Input, Content::Text)?, rest))
}

/// Unifies `target` with the atom of that name.
fn unify_atom(heap: &mut Heap, target: Term, name: &str) -> bool {
    let atom = heap.atom(name);
    heap.unify(target, atom)
}
