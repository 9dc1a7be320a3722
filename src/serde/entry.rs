//! The values of a dict, which are read like any other term except as an `Option`.

use serde_core::de::value::MapDeserializer;
use serde_core::de::{self, IntoDeserializer, Visitor};

use super::from::Deserializer;
use crate::convert::parts_within_stack;
use crate::dict::optional;
use crate::{Dict, Error, Term};

/// Gives the entries of a dict as a map.
pub(super) fn entries<'a, V: Visitor<'a>>(dict: &'a Dict, visitor: V) -> Result<V::Value, Error> {
    parts_within_stack(dict.tag())?;
    let entries = dict.entries().map(|(key, value)| (Deserializer(key), Entry(value)));
    de::Deserializer::deserialize_any(MapDeserializer::new(entries), visitor)
}

struct Entry<'a>(&'a Term);

impl<'a> IntoDeserializer<'a, Error> for Entry<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $ty:ty),*)),*) => {$(
        fn $method<V: Visitor<'a>>(self, $($argument: $ty,)* visitor: V) -> Result<V::Value, Error> {
            Deserializer(self.0).$method($($argument,)* visitor)
        }
    )*};
}

impl<'a> de::Deserializer<'a> for Entry<'a> {
    type Error = Error;

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match optional(self.0) {
            Some(value) => visitor.visit_some(Deserializer(value)),
            None => visitor.visit_none(),
        }
    }

    forward! {
        deserialize_any(), deserialize_ignored_any(), deserialize_bool(), deserialize_char(), deserialize_str(),
        deserialize_string(), deserialize_identifier(), deserialize_bytes(), deserialize_byte_buf(),
        deserialize_i8(), deserialize_i16(), deserialize_i32(), deserialize_i64(), deserialize_i128(),
        deserialize_u8(), deserialize_u16(), deserialize_u32(), deserialize_u64(), deserialize_u128(),
        deserialize_f32(), deserialize_f64(), deserialize_unit(), deserialize_seq(), deserialize_map(),
        deserialize_unit_struct(name: &'static str), deserialize_newtype_struct(name: &'static str),
        deserialize_tuple(length: usize), deserialize_tuple_struct(name: &'static str, length: usize),
        deserialize_struct(name: &'static str, fields: &'static [&'static str]),
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}
