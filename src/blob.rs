//! Blobs that Rust code holds.
//!
//! A blob's word means something only in the machine that made it. So each machine has a table of those that it has
//! handed out, which tells its own from another machine's, and keeps the collector from freeing what Rust still holds.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use ferrolog_runtime::machine::Extension;
use ferrolog_runtime::term::AtomMarks;
use ferrolog_runtime::{Machine, Term as Raw};
use rustc_hash::FxHashMap;

use crate::{Error, Term};

/// A handle on something inside an engine, such as a stream, a trie or a clause.
///
/// It may be given back to the engine that it came from, and to no other. While a clone of it exists, the engine does
/// not free the thing as garbage. The program may still close or destroy it, and what a request has made ends with the
/// request. To use the blob after that is an existence error.
#[derive(Clone)]
pub struct Blob(Arc<Raw>);

impl Blob {
    /// Its type, as `blob/2` gives it: `stream`, `trie`, `clause` and so on.
    pub fn kind(&self) -> &'static str {
        self.0.as_blob().map_or("reserved_symbol", |blob| blob.kind.name())
    }

    /// Its word, which any machine can write, but only its own can use.
    pub(crate) fn word(&self) -> Raw {
        *self.0
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Blob) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Blob {}

impl Hash for Blob {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Term::Blob(self.clone()).fmt(f)
    }
}

/// The blobs that a machine has handed out, by their words.
#[derive(Default)]
pub(crate) struct HeldBlobs(RefCell<FxHashMap<Raw, Weak<Raw>>>);

impl HeldBlobs {
    /// The handle for a dereferenced blob or reserved symbol, which equals every other handle for it.
    pub(crate) fn hand_out(m: &Machine, word: Raw) -> Blob {
        let mut held = m.extensions.get::<HeldBlobs>().0.borrow_mut();
        if let Some(handle) = held.get(&word).and_then(Weak::upgrade) {
            return Blob(handle);
        }
        if held.len() == held.capacity() {
            held.retain(|_, handle| handle.strong_count() > 0);
            // As much room again puts off the next search for dropped handles.
            let alive = held.len();
            held.reserve(alive);
        }
        let handle = Arc::new(word);
        held.insert(word, Arc::downgrade(&handle));
        Blob(handle)
    }

    /// The word for a handle, which must have come from this machine.
    pub(crate) fn take_back(m: &Machine, blob: &Blob) -> Result<Raw, Error> {
        let held = m.extensions.get::<HeldBlobs>().0.borrow();
        match held.get(&blob.word()) {
            Some(own) if own.as_ptr() == Arc::as_ptr(&blob.0) => Ok(blob.word()),
            _ => Err(Error::standard("representation_error", "foreign_blob", "a blob belongs to another engine")),
        }
    }
}

impl Extension for HeldBlobs {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        let held = self.0.borrow();
        held.iter().filter(|(_, handle)| handle.strong_count() > 0).for_each(|(&word, _)| marks.words(&[word]));
    }

    /// What Rust holds does not change when the machine goes back.
    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}
