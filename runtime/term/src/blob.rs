//! Blobs: atomic terms that stand for something outside the heap, such as a stream.
//!
//! A blob is one word, with a kind and a number. The layer that owns the kind keeps the things themselves, by number,
//! and never uses a number twice, even after going back to a savepoint. So a blob whose thing is gone is an error to use,
//! and nothing worse. A collection of atoms notes the blobs that it meets, which tells the owner what it may free.

use std::fmt;

use crate::heap::Heap;
use crate::term::{Term, tag};

/// Declares the enum, the list of its variants and their names together, so that none can lack a kind.
macro_rules! blob_kinds {
    ($($kind:ident = $name:literal,)*) => {
        /// What a blob stands for. The standard order of blobs goes by this first.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub enum BlobKind {
            $(#[doc = concat!("`<", $name, ">`")] $kind,)*
        }

        impl BlobKind {
            /// Every kind, indexed by the number that a blob's word holds.
            const ALL: &[BlobKind] = &[$(BlobKind::$kind),*];

            /// The type that `blob/2` gives.
            pub fn name(self) -> &'static str {
                match self {
                    $(BlobKind::$kind => $name,)*
                }
            }
        }
    };
}

blob_kinds! {
    Engine = "engine",
    Stream = "stream",
    Trie = "trie",
    Clause = "clause",
    Record = "record",
    MessageQueue = "message_queue",
    Mutex = "mutex",
    Site = "continuation",
    Locale = "locale",
    MemoryFile = "memory_file",
    HashContext = "crypto_hash_context",
    Regex = "regex",
}

/// A handle on something outside the heap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Blob {
    /// What it stands for.
    pub kind: BlobKind,
    /// Which one of that kind, in 48 bits.
    pub number: u64,
}

impl BlobKind {
    /// The blob of this kind with a number.
    #[inline]
    pub const fn term(self, number: u64) -> Term {
        debug_assert!(number >> 48 == 0);
        Term(number << 16 | (self as u64) << 8 | tag::BLOB as u64)
    }
}

impl From<Blob> for Term {
    fn from(blob: Blob) -> Term {
        blob.kind.term(blob.number)
    }
}

impl Term {
    /// The blob, if this dereferenced term is one.
    #[inline]
    pub fn as_blob(self) -> Option<Blob> {
        let kind = BlobKind::ALL.get((self.0 >> 8) as u8 as usize).filter(|_| self.0 as u8 == tag::BLOB)?;
        Some(Blob { kind: *kind, number: self.0 >> 16 })
    }

    /// Whether this dereferenced term is an atom, a reserved symbol or a blob, which SWI-Prolog often takes alike.
    #[inline]
    pub fn is_symbol(self) -> bool {
        self.is_atom() || self.0 as u8 == tag::BLOB
    }

    /// The number of this dereferenced term, if it is a blob of that kind.
    #[inline(always)]
    pub fn blob_number(self, kind: BlobKind) -> Option<u64> {
        (self.0 as u16 == kind.term(0).0 as u16).then_some(self.0 >> 16)
    }
}

impl Heap {
    /// A number for a blob that this heap has not given before.
    pub fn new_blob_number(&mut self) -> u64 {
        self.blobs_made += 1;
        self.blobs_made
    }

    /// Notes that a blob has come to hold `bytes` more, which brings the collection that may free it nearer.
    #[inline]
    pub fn note_blob_growth(&mut self, bytes: usize) {
        self.atoms.note_blob_growth(bytes);
        if self.has_many_new_atoms() {
            self.signals.request_service();
        }
    }
}

impl fmt::Display for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>({:#x})", self.kind.name(), self.number)
    }
}
