//! Terms for the types that serde knows, in both directions.
//!
//! They are the terms of [`ToTerm`](trait@crate::ToTerm) and its derive: a struct or a variant is a compound term with its
//! name in snake case and its fields in order, and a map is a list of `Key-Value`. Beyond that:
//!
//! | Value | Term |
//! | --- | --- |
//! | A field that is skipped | A variable, which is read as a missing field |
//! | Bytes | A list of integers |
//! | `()`, and so JSON's `null` | The atom `null` |
//!
//! A map, a struct or a variant with named fields is read from a [`Dict`](crate::Dict) too.
//!
//! A type that goes by what it finds, such as `serde_json::Value`, takes a list of `Key-Value` for a map, any other list
//! for a sequence, any other atom for text, and a compound term for a map from its name to its arguments. So an empty map
//! comes back to it as an empty sequence.
//!
//! ```
//! use ferrolog::serde::{from_term, to_term};
//!
//! #[derive(serde::Serialize, serde::Deserialize, PartialEq, Debug)]
//! struct Order { item: String, count: u32 }
//!
//! let order = Order { item: "tea".into(), count: 2 };
//! assert_eq!(to_term(&order)?.to_string(), r#"order("tea",2)"#);
//! assert_eq!(from_term::<Order>(&"order(tea, 2)".parse()?)?, order);
//! # Ok::<(), ferrolog::Error>(())
//! ```

mod entry;
mod from;
mod to;

use std::fmt::Display;

use serde_core::{Deserialize, Serialize, de, ser};

use crate::{Error, Term};

/// The term for a value. The error is that of its `Serialize`.
pub fn to_term<T: Serialize + ?Sized>(value: &T) -> Result<Term, Error> {
    crate::convert::with_stack(|| value.serialize(to::Serializer))
}

/// The value of a term.
pub fn from_term<'a, T: Deserialize<'a>>(term: &'a Term) -> Result<T, Error> {
    T::deserialize(from::Deserializer(term))
}

impl ser::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::other(message.to_string())
    }
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::other(message.to_string())
    }
}
