//! A folder's autoload index: the file `INDEX.pl`, of facts `index(Name, Arity, Module, File)`.

use std::path::Path;

use ferrolog_reader::{Node, Operators, Syntax, read_clause};
use rustc_hash::FxHashMap;

/// The name and arity of a predicate.
pub(crate) type Key = (Box<str>, usize);

pub(super) struct Index(FxHashMap<Key, Box<str>>);

impl Index {
    /// The index of a folder, which is empty if there is none. Terms of any other form are passed over.
    pub(super) fn of(folder: &Path) -> Index {
        let text = std::fs::read_to_string(folder.join("INDEX.pl")).unwrap_or_default();
        let (operators, mut offset, mut entries) = (Operators::swi(), 0, FxHashMap::default());
        for parsed in std::iter::from_fn(|| read_clause(&text, &mut offset, &operators, Syntax::default())).flatten() {
            if let [Node::Atom(name), Node::Int(arity), _, Node::Atom(file), Node::Compound { name: fact, arity: 4 }] =
                &parsed.nodes[..]
                && fact == "index"
                && let Ok(arity) = usize::try_from(*arity)
            {
                entries.entry((name.as_ref().into(), arity)).or_insert_with(|| file.as_ref().into());
            }
        }
        Index(entries)
    }

    pub(super) fn exporter(&self, predicate: &Key) -> Option<&str> {
        self.0.get(predicate).map(|library| &**library)
    }
}
