//! Streams, the writer of terms, and messages for the user. This crate must not know of loading or of any built-in.

mod conversions;
pub mod messages;
pub mod stream;
pub mod write;

pub use conversions::{Conversions, conversions, convert_characters, converts_characters, restore_conversions};
