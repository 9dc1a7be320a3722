//! The SHA-1 of a term, and the MD5 of a text. Neither depends on how the program is run.
//!
//! # The serialisation that `variant_sha1/2` hashes
//!
//! Programs store these hashes, so a change to this format breaks them. A term is a letter followed by its fields:
//!
//! | Term | Letter | Fields |
//! | --- | --- | --- |
//! | variable | `v` | *count* of the variables that first occur before it does; attributes are left out |
//! | atom, or the empty list | `a` | *bytes* of its name |
//! | blob | `b` | *bytes* of its text, such as `<stream>(0x3)` |
//! | string | `s` | *bytes* of its text |
//! | integer from -2⁶³ to 2⁶³ - 1 | `i` | 8 bytes of two's complement |
//! | greater integer | `p` | *bytes* of its magnitude, without leading zeros |
//! | lesser integer | `n` | the same |
//! | other rational number | `r` | its numerator and its denominator, each as a term |
//! | float | `f` | 8 bytes of IEEE 754, which for NaN are `7ff8000000000000` |
//! | compound, a list cell being `'.'/2` | `c` | *bytes* of its name, *count* of its arguments, each argument |
//!
//! Lists are spelt as the standard spells them, in every dialect. The terms that could then be taken for others have the
//! capital letter `A` or `C` instead: those named by an atom `'[]'` that is not the empty list, or by the reserved symbol
//! of dicts, and a `'.'/2` that is not a list cell.
//!
//! A *count* is 8 bytes, and *bytes* are their count followed by themselves. Numbers are big-endian and text is UTF-8.
//! The length of each field is fixed or given before it, so no serialisation is a prefix of another, and two terms have
//! the same one exactly when they are variants.

use dashu_int::ops::UnsignedAbs;
use ferrolog_builtins::spelling;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_number::Number;
use ferrolog_term::{Fallible, Functor, Heap, Solved, Term, View, names};
use md5::Md5;
use rustc_hash::FxHashMap;
use sha1::{Digest, Sha1};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("variant_hash(@,-)", |m, a| variant_digest(m, a, 12)).pure(),
    Builtin::det("variant_sha1(@,-)", |m, a| variant_digest(m, a, 20)).pure(),
    Builtin::det("$md5(+,+,-)", md5).pure(),
];

/// Gives the first `length` bytes of the SHA-1 of a term's serialisation.
fn variant_digest(m: &mut Machine, arguments: &[Term], length: usize) -> Solved {
    if !m.is_acyclic(arguments[0]) {
        return Err(m.type_error("acyclic_term", arguments[0]));
    }
    m.ensure_tree(arguments[0])?;
    let mut sha1 = Sha1::new();
    serialise(m, arguments[0], &mut sha1)?;
    let hash = hexadecimal(m, &sha1.finalize()[..length]);
    Ok(m.unify(arguments[1], hash))
}

/// How NaN is serialised. Rust does not promise the bits of `f64::NAN`.
const NAN_BITS: u64 = 0x7ff8 << 48;

/// Feeds `sha1` an acyclic term, in the format that the module's comment gives.
fn serialise(m: &mut Machine, term: Term, sha1: &mut Sha1) -> Fallible<()> {
    /// The bytes that are hashed between two polls.
    const POLL_INTERVAL: usize = 16 << 10;
    let mut unpolled = 0;
    let (mut waiting, mut variables) = (vec![term], FxHashMap::default());
    while let Some(part) = waiting.pop() {
        let name = part.deref().functor().map_or(0, |functor| m.atoms.name(functor.name()).len());
        unpolled += size_of::<Term>() + name + size_of_val(part.deref().box_words());
        while unpolled >= POLL_INTERVAL {
            unpolled -= POLL_INTERVAL;
            m.poll()?;
        }
        match part.view() {
            View::Var(variable) => {
                let fresh = variables.len();
                put_fixed(sha1, b'v', count(*variables.entry(variable).or_insert(fresh)));
            }
            View::Atom(atom) => put_name(m, sha1, b'a', Functor::new(atom, 0)),
            View::Blob(blob) => put_bytes(sha1, b'b', blob.to_string().as_bytes()),
            View::String(text) => put_bytes(sha1, b's', text.as_bytes()),
            View::Number(number) => put_number(sha1, &number),
            View::Compound(compound) => {
                put_name(m, sha1, b'c', compound.functor());
                sha1.update(count(compound.arity()));
                waiting.extend(compound.arguments().rev());
            }
        }
    }
    Ok(())
}

fn count(value: usize) -> [u8; 8] {
    (value as u64).to_be_bytes()
}

fn put_fixed(sha1: &mut Sha1, letter: u8, field: [u8; 8]) {
    sha1.update([letter]);
    sha1.update(field);
}

fn put_number(sha1: &mut Sha1, number: &Number) {
    match number {
        Number::Int(value) => put_fixed(sha1, b'i', value.to_be_bytes()),
        Number::Big(value) => {
            let letter = if number.is_negative() { b'n' } else { b'p' };
            put_bytes(sha1, letter, &(&**value).unsigned_abs().to_be_bytes());
        }
        Number::Rational(value) => {
            sha1.update(b"r");
            for part in [value.numerator(), value.denominator()] {
                put_number(sha1, &part.clone().into());
            }
        }
        Number::Float(value) if value.is_nan() => put_fixed(sha1, b'f', NAN_BITS.to_be_bytes()),
        Number::Float(value) => put_fixed(sha1, b'f', value.to_be_bytes()),
    }
}

fn put_bytes(sha1: &mut Sha1, letter: u8, bytes: &[u8]) {
    put_fixed(sha1, letter, count(bytes.len()));
    sha1.update(bytes);
}

/// Puts a letter, or its capital if another functor has the same spelling, and then that spelling.
fn put_name(heap: &Heap, sha1: &mut Sha1, letter: u8, functor: Functor) {
    let text = spelling(heap, functor);
    let is_homonym = match functor.name() {
        names::NIL => false,
        names::DICT => true,
        names::DOT => functor.arity() == 2,
        _ => text == "[]",
    };
    put_bytes(sha1, if is_homonym { letter.to_ascii_uppercase() } else { letter }, text.as_bytes());
}

/// `'$md5'(+Text, +Encoding, -Hash)`, where the encoding is `utf8` or `octet`.
fn md5(m: &mut Machine, arguments: &[Term]) -> Solved {
    let text = m.expect_any_text(arguments[0])?;
    let encoding = m.expect_atom(arguments[1])?;
    let digest = match m.atoms.name(encoding) {
        "utf8" => Md5::digest(text.as_bytes()),
        "octet" => {
            let octets: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
            Md5::digest(octets.map_err(|_| m.representation_error("encoding"))?)
        }
        _ => return Err(m.domain_error("encoding", arguments[1])),
    };
    let hash = hexadecimal(m, &digest);
    Ok(m.unify(arguments[2], hash))
}

/// The atom that has two hexadecimal digits for each byte.
fn hexadecimal(m: &mut Machine, bytes: &[u8]) -> Term {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    let digits: String = nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect();
    m.atom(&digits)
}
