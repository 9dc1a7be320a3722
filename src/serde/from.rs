//! Terms as values.

use ferrolog_runtime::reader::chars::snake_case;
use serde_core::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde_core::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::entry::entries;
use crate::convert::parts_within_stack;
use crate::term::CONS;
use crate::{Error, FromTerm, Term};

#[derive(Clone, Copy)]
pub(super) struct Deserializer<'a>(pub(super) &'a Term);

impl<'a> IntoDeserializer<'a, Error> for Deserializer<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn sequence<'a, V: Visitor<'a>>(terms: impl IntoIterator<Item = &'a Term>, visitor: V) -> Result<V::Value, Error> {
    de::Deserializer::deserialize_any(SeqDeserializer::new(terms.into_iter().map(Deserializer)), visitor)
}

/// Gives the fields of a struct. One that is a variable is missing.
fn fields<'a, V: Visitor<'a>>(names: &'static [&str], terms: &'a [Term], visitor: V) -> Result<V::Value, Error> {
    let is_given = |term: &Term| !matches!(term, Term::Variable(_));
    // With aliases there are more names than fields.
    if terms.iter().all(is_given) || names.len() != terms.len() {
        return sequence(terms, visitor);
    }
    let given = names.iter().zip(terms).filter(|(_, term)| is_given(term));
    de::Deserializer::deserialize_any(
        MapDeserializer::new(given.map(|(&name, term)| (name, Deserializer(term)))),
        visitor,
    )
}

impl<'a> Deserializer<'a> {
    /// The arguments of the term, which must have the name of a Rust type.
    fn arguments(self, name: &'static str) -> Result<&'a [Term], Error> {
        let parts = parts_within_stack(self.0)?.filter(|(own, _)| *own == snake_case(name));
        parts.map(|(_, arguments)| arguments).ok_or_else(|| Error::mismatch(name, self.0))
    }

    fn items(self) -> Result<Vec<&'a Term>, Error> {
        parts_within_stack(self.0)?;
        self.0.items().ok_or_else(|| Error::mismatch("list", self.0))
    }

    fn pairs(self) -> Result<Vec<(Self, Self)>, Error> {
        let pair = |item: &'a Term| match item.parts() {
            Some(("-", [key, value])) => Ok((Deserializer(key), Deserializer(value))),
            _ => Err(Error::mismatch("pair", item)),
        };
        self.items()?.into_iter().map(pair).collect()
    }
}

macro_rules! plain {
    ($($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(FromTerm::from_term(self.0)?)
        }
    )*};
}

impl<'a> de::Deserializer<'a> for Deserializer<'a> {
    type Error = Error;

    plain! {
        deserialize_bool => visit_bool, deserialize_char => visit_char, deserialize_string => visit_string,
        deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128,
        deserialize_f32 => visit_f32, deserialize_f64 => visit_f64,
        deserialize_bytes => visit_byte_buf, deserialize_byte_buf => visit_byte_buf
    }

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match (self.0, parts_within_stack(self.0)?) {
            (Term::Variable(_), _) => Err(Error::mismatch("value", self.0)),
            (Term::Dict(dict), _) => entries(dict, visitor),
            (&Term::Int(value), _) => visitor.visit_i64(value),
            (Term::BigInt(value), _) if u64::try_from(value).is_ok() => self.deserialize_u64(visitor),
            (Term::BigInt(value), _) if u128::try_from(value).is_ok() => self.deserialize_u128(visitor),
            (Term::BigInt(_), _) => self.deserialize_i128(visitor),
            (&Term::Float(value), _) => visitor.visit_f64(value),
            (_, Some(("true" | "false", []))) => self.deserialize_bool(visitor),
            (_, Some(("null", []))) => visitor.visit_unit(),
            (_, Some((CONS, [_, _]))) if self.pairs().is_ok() => self.deserialize_map(visitor),
            (Term::Nil, _) | (_, Some((CONS, [_, _]))) => self.deserialize_seq(visitor),
            (_, None | Some((_, []))) => self.deserialize_str(visitor),
            (_, Some((name, [only]))) => {
                MapDeserializer::new([(name, Deserializer(only))].into_iter()).deserialize_any(visitor)
            }
            (_, Some((name, arguments))) => {
                let arguments: Vec<Self> = arguments.iter().map(Deserializer).collect();
                MapDeserializer::new([(name, arguments)].into_iter()).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Term::String(text) => visitor.visit_borrowed_str(text),
            Term::Atom(name) => visitor.visit_borrowed_str(name),
            _ => Err(Error::mismatch("string", self.0)),
        }
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match parts_within_stack(self.0)? {
            Some(("none", [])) => visitor.visit_none(),
            Some(("some", [value])) => visitor.visit_some(Deserializer(value)),
            _ => Err(Error::mismatch("option", self.0)),
        }
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_unit_struct("null", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        if self.arguments(name)?.is_empty() { visitor.visit_unit() } else { Err(Error::mismatch(name, self.0)) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        let [value] = self.arguments(name)? else { return Err(Error::mismatch(name, self.0)) };
        visitor.visit_newtype_struct(Deserializer(value))
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        sequence(self.items()?, visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        let (mut rest, mut parts) = (self.0, Vec::new());
        for _ in 1..length {
            let Some(("-", [left, right])) = parts_within_stack(rest)? else {
                return Err(Error::mismatch("pair", rest));
            };
            rest = left;
            parts.push(right);
        }
        sequence([rest].into_iter().chain(parts.into_iter().rev()).take(length), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        sequence(self.arguments(name)?, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Term::Dict(dict) => entries(dict, visitor),
            _ => MapDeserializer::new(self.pairs()?.into_iter()).deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Term::Dict(dict) => entries(dict, visitor),
            _ => fields(names, self.arguments(name)?, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let variant = |&name| match self.0 {
            Term::Dict(dict) => {
                dict.has_tag(&snake_case(name)).then_some(Variant { name, term: self.0, arguments: &[] })
            }
            _ => Some(Variant { name, term: self.0, arguments: self.arguments(name).ok()? }),
        };
        parts_within_stack(self.0)?;
        visitor.visit_enum(variants.iter().find_map(variant).ok_or_else(|| Error::mismatch(name, self.0))?)
    }
}

struct Variant<'a> {
    /// Its name in Rust.
    name: &'static str,
    term: &'a Term,
    arguments: &'a [Term],
}

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'a> de::VariantAccess<'a> for Variant<'a> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        if matches!(self.term.parts(), Some((_, []))) { Ok(()) } else { Err(Error::mismatch(self.name, self.term)) }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Error> {
        let [value] = self.arguments else { return Err(Error::mismatch(self.name, self.term)) };
        seed.deserialize(Deserializer(value))
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        sequence(self.arguments, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, names: &'static [&'static str], visitor: V) -> Result<V::Value, Error> {
        match self.term {
            Term::Dict(dict) => entries(dict, visitor),
            _ => fields(names, self.arguments, visitor),
        }
    }
}
