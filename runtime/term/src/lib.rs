//! Terms and the heap that they live on: building, unifying, comparing, copying and compacting them, and the error
//! terms. This crate must not know of predicates or of choice points.
//!
//! A term is one tagged 64-bit word.
//!
//! | Low bits | Term | Rest of the word |
//! | --- | --- | --- |
//! | `000` | reference | address of a cell; an unbound variable refers to itself |
//! | `100` | attributed variable | address of a cell like the above, followed by its attributes |
//! | `001` | compound | address of a [`Functor`], followed by the arguments |
//! | `010` | list cell | address of the head, followed by the tail |
//! | `011` | small integer | 61 bits |
//! | `101` | box | address of a header and raw words: big integer, string, or float of extreme size |
//! | `110` | float | the float's own bits, see [`Term::small_float`] |
//! | `111` | other | told apart by the low byte: atom, blob, functor, box header, cut barrier, signal |
//!
//! # Invariant
//!
//! A [`Term`] that holds an address points at live cells of the [`Heap`] that made it. The types ensure that this is so
//! when the term is made: only a heap or an `unsafe` function makes such a word, and a cell is written only through a
//! [`PlainVar`], a [`Compound`] or a checked tag.
//!
//! They cannot ensure that the cells stay live. A term, and the [`Text`](text::Text) of one, stays valid until the heap
//! backtracks past its creation or collects it, and has no lifetime that says so. A collection happens only in the
//! driver's loop, and spares everything older than the running query. So a built-in may hold terms for as long as it
//! runs, even across a nested query, but must keep them as [`Stored`] after that. Every `unsafe` block here relies on
//! this.
#![allow(unsafe_code)]

mod atom;
mod attributes;
mod blob;
mod boxed;
mod build;
mod bytes;
mod characters;
mod compiled;
mod copier;
mod dict;
mod digest;
mod error;
mod generations;
mod heap;
mod marks;
mod matching;
pub mod names;
mod order;
mod parcel;
mod parse;
mod rename;
mod ruler;
mod shape;
mod small;
mod stamp;
mod stored;
mod switching;
mod term;
pub mod text;
mod trail;
mod unify;
mod variables;
mod variant;
mod walk;

pub use atom::{Atom, AtomMarks, AtomTable, Functor, Lists};
pub use attributes::attribute_links;
pub use blob::{Blob, BlobKind};
pub use boxed::BoxHeader;
pub use characters::{CLASSES, CharOrEof, Class, ClassArgument, character_set};
pub use dict::{Dict, DictFunction};
pub use digest::{DigestIndex, digest};
pub use error::{Fallible, Solved, Stop};
pub use generations::OldGeneration;
pub use heap::{Heap, Stacks};
pub use marks::Marks;
pub use parcel::Parcel;
pub use ruler::Ruler;
pub use shape::{Head, Profile, Shape, for_each_leading_key};
pub use small::{Small, exact_float, exact_quotient, int, small};
pub use stored::{Stored, StoredList, StoredTerm};
pub use switching::Tops;
pub use term::{Compound, PlainVar, Term, View, tag};
pub use trail::{Checkpoint, OVERWRITTEN, TrailMark};
pub use unify::Unified;
pub use variables::Variables;
pub use variant::{Canonical, flat_form};
pub use walk::{CycleGuard, ListEnd, ListItems};
