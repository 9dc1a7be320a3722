//! Values as terms.

use ferrolog_runtime::reader::chars::snake_case;
use serde_core::ser::{self, Serialize};

use super::to_term;
use crate::{Error, Term, ToTerm};

pub(super) struct Serializer;

/// How the parts of a value make its term.
enum Joint {
    List,
    Tuple,
    Named(&'static str),
}

/// The parts of a value so far.
pub(super) struct Parts(Joint, Vec<Term>);

impl Parts {
    fn add<T: Serialize + ?Sized>(&mut self, part: &T) -> Result<(), Error> {
        to_term(part).map(|term| self.1.push(term))
    }

    fn join(self) -> Result<Term, Error> {
        let pair = |left, right| Term::compound("-", [left, right]);
        Ok(match self {
            Parts(Joint::List, parts) => Term::list(parts),
            Parts(Joint::Tuple, parts) => parts.into_iter().reduce(pair).unwrap_or_else(|| ().to_term()),
            Parts(Joint::Named(name), parts) => Term::compound(snake_case(name), parts),
        })
    }
}

fn named(name: &'static str) -> Result<Parts, Error> {
    Ok(Parts(Joint::Named(name), Vec::new()))
}

macro_rules! plain {
    ($($method:ident: $ty:ty),*) => {$(
        fn $method(self, value: $ty) -> Result<Term, Error> {
            Ok(value.to_term())
        }
    )*};
}

impl ser::Serializer for Serializer {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    plain! {
        serialize_bool: bool, serialize_char: char, serialize_str: &str, serialize_bytes: &[u8],
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128,
        serialize_f32: f32, serialize_f64: f64
    }

    fn serialize_none(self) -> Result<Term, Error> {
        Ok(Term::atom("none"))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Term, Error> {
        self.serialize_newtype_struct("some", value)
    }

    fn serialize_unit(self) -> Result<Term, Error> {
        Ok(Term::atom("null"))
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<Term, Error> {
        named(name)?.join()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result<Term, Error> {
        named(name)?.join()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<Term, Error> {
        Parts(Joint::Named(name), vec![to_term(value)?]).join()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<Term, Error> {
        self.serialize_newtype_struct(name, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts, Error> {
        Ok(Parts(Joint::List, Vec::new()))
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts, Error> {
        Ok(Parts(Joint::Tuple, Vec::new()))
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Parts, Error> {
        named(name)
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Parts, Error> {
        named(name)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Parts, Error> {
        self.serialize_seq(length)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Parts, Error> {
        named(name)
    }

    fn serialize_struct_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Parts, Error> {
        named(name)
    }
}

macro_rules! in_order {
    ($($kind:ident::$method:ident($($key:ident)?)),*) => {$(
        impl ser::$kind for Parts {
            type Ok = Term;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? part: &T) -> Result<(), Error> {
                self.add(part)
            }

            $(
                // The later fields must keep their positions.
                fn skip_field(&mut self, $key: &'static str) -> Result<(), Error> {
                    self.1.push(Term::variable());
                    Ok(())
                }
            )?

            fn end(self) -> Result<Term, Error> {
                self.join()
            }
        }
    )*};
}

in_order! {
    SerializeSeq::serialize_element(), SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(), SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(_key), SerializeStructVariant::serialize_field(_key)
}

impl ser::SerializeMap for Parts {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.add(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let key = self.1.pop().ok_or_else(|| Error::other("a map has a value without a key"))?;
        to_term(value).map(|value| self.1.push(Term::compound("-", [key, value])))
    }

    fn end(self) -> Result<Term, Error> {
        self.join()
    }
}
