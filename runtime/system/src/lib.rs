//! The built-ins under `library(process)`, `library(memfile)` and the libraries of hashes, and `variant_sha1/2`. Each
//! table goes in a package of its own.
//!
//! This crate must not know of tabling, constraints or the tracer.

mod children;
mod digests;
mod hashes;
mod memory_buffer;
mod memory_files;
mod spawning;

use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::Encoding;
use ferrolog_term::{Fallible, Term};

/// The built-ins of `library(process)`.
pub static PROCESSES: &[&[Builtin]] = &[spawning::BUILTINS, children::BUILTINS];
/// The built-ins of `library(memfile)`.
pub static MEMORY_FILES: &[&[Builtin]] = &[memory_files::BUILTINS];
/// The built-ins of `library(crypto)`, `library(sha)` and `library(uuid)`.
pub static HASHES: &[&[Builtin]] = &[hashes::BUILTINS];
/// `variant_sha1/2`, `variant_hash/2` and the built-in of `library(md5)`.
pub static DIGESTS: &[&[Builtin]] = &[digests::BUILTINS];

/// The encoding that `term` must name.
fn expect_encoding(m: &mut Machine, term: Term) -> Fallible<Encoding> {
    let name = m.expect_atom(term)?;
    Encoding::from_name(m.atoms.name(name)).ok_or_else(|| m.domain_error("encoding", term))
}

/// The bytes of the text that `term` must be.
fn expect_encoded(m: &mut Machine, term: Term, encoding: Encoding) -> Fallible<Vec<u8>> {
    let text = m.expect_text(term)?;
    if encoding == Encoding::Utf8 {
        return Ok(text.into_bytes());
    }
    let mut bytes = Vec::with_capacity(text.len());
    if text.chars().all(|c| encoding.encode(c, &mut bytes)) {
        Ok(bytes)
    } else {
        Err(m.representation_error("encoding"))
    }
}
