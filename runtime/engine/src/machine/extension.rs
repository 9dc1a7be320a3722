//! The state that the layers above keep in a machine. Each finds its own by its type.

use std::any::{Any, TypeId};
use std::hash::BuildHasher;
use std::io;

use ferrolog_term::AtomMarks;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::database::{Database, ModuleId, PredicateId};

/// State that a layer or a group of built-ins keeps in a machine, made on first use by
/// [`Machine::extension`](crate::Machine::extension).
pub trait Extension: Any + Send {
    /// Marks every atom held here, alone or in a stored term, that is not pinned.
    fn keep_atoms(&self, marks: &mut AtomMarks);

    /// Frees the things whose blobs `marks` do not hold, and returns the bytes of program space that they had reserved.
    fn sweep_blobs(&mut self, _marks: &AtomMarks) -> usize {
        0
    }

    /// A copy for a savepoint to go back to. There is none if no program can see this state after its query has ended,
    /// or if the extension follows savepoints itself, in [`Extension::on_savepoint`].
    fn save(&self) -> Option<Box<dyn Extension>>;

    /// Follows what happens to the machine's newest savepoint.
    fn on_savepoint(&mut self, _event: SavepointEvent) -> io::Result<()> {
        Ok(())
    }

    /// Drops what the directives of a rule set have left here, now that the set has been loaded.
    fn on_set_loaded(&mut self) {}

    /// What it takes of the limits on memory.
    fn footprint(&self) -> Footprint {
        Footprint::default()
    }

    /// Whether each of Prolog's engines has one of its own, as it has its own stacks.
    fn is_private(&self) -> bool {
        false
    }

    /// The bytes of a private one that count only while its engine is stopped, as the stacks then do.
    fn stack_bytes(&self) -> usize {
        0
    }

    /// Whether it holds continuations, which may lead into the code of erased rules.
    fn holds_code(&self) -> bool {
        false
    }

    /// Between queries: frees the names that it no longer needs, and notes those of the database that it still holds.
    fn sweep_names(&mut self, _database: &Database, _held: &mut HeldNames) {}
}

/// What happens to a savepoint.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SavepointEvent {
    /// A new one is set.
    Set,
    /// The machine goes back to the newest, which stays.
    Restore,
    /// The newest is removed, and what has changed since is kept.
    Release,
}

/// The size of an extension.
#[derive(Clone, Copy, Default, Debug)]
pub struct Footprint {
    /// The bytes that count as program space, beside those that it has reserved.
    pub program_space: usize,
    /// How many of those bytes [`Extension::sweep_blobs`] would free if no blob were in use.
    pub blob_space: usize,
    /// The bytes that count as table space.
    pub table_space: usize,
    /// How many things it has that [`Extension::sweep_names`] looks at.
    pub names: usize,
}

/// The entries and modules that a sweep of the database must keep.
#[derive(Default, Debug)]
pub struct HeldNames {
    /// The entries.
    pub predicates: FxHashSet<PredicateId>,
    /// The modules.
    pub modules: FxHashSet<ModuleId>,
}

type Constructor = fn() -> Box<dyn Extension>;

/// The extensions of a machine, in order of first use.
pub struct Extensions {
    list: Vec<(TypeId, Box<dyn Extension>)>,
    /// By [`bucket_of`] a type: the position of the first extension that fell there. It nearly always saves a search.
    hints: [u8; BUCKETS],
    /// The positions of the private ones, and how to make another of each.
    private: Vec<(usize, Constructor)>,
}

impl Default for Extensions {
    fn default() -> Extensions {
        Extensions { list: Vec::new(), hints: [NO_HINT; BUCKETS], private: Vec::new() }
    }
}

const BUCKETS: usize = 1024;
const NO_HINT: u8 = u8::MAX;

/// A hash of a type, which the optimiser makes a constant.
#[inline(always)]
fn bucket_of<E: Extension>() -> usize {
    FxBuildHasher.hash_one(TypeId::of::<E>()) as usize % BUCKETS
}

impl Extensions {
    #[inline(always)]
    pub(super) fn position<E: Extension>(&self) -> Option<usize> {
        let hint = usize::from(self.hints[bucket_of::<E>()]);
        match self.list.get(hint) {
            Some((id, _)) if *id == TypeId::of::<E>() => Some(hint),
            Some(_) => self.search(TypeId::of::<E>()),
            None => None,
        }
    }

    #[cold]
    fn search(&self, wanted: TypeId) -> Option<usize> {
        self.list.iter().position(|(id, _)| *id == wanted)
    }

    #[cold]
    #[inline(never)]
    fn search_made(&self, wanted: TypeId) -> &dyn Extension {
        &*self.list[self.search(wanted).expect("the extension has been made")].1
    }

    #[cold]
    #[inline(never)]
    fn search_made_mut(&mut self, wanted: TypeId) -> &mut dyn Extension {
        let index = self.search(wanted).expect("the extension has been made");
        &mut *self.list[index].1
    }

    /// The one of type `E`, if it has been made.
    #[inline]
    pub fn find<E: Extension>(&self) -> Option<&E> {
        let (_, extension) = &self.list[self.position::<E>()?];
        // SAFETY: an extension is filed under its own type.
        Some(unsafe { &*std::ptr::from_ref(&**extension).cast() })
    }

    /// The one of type `E`, if it has been made, for a change that no savepoint needs a copy for.
    #[inline]
    pub fn find_mut<E: Extension>(&mut self) -> Option<&mut E> {
        let index = self.position::<E>()?;
        // SAFETY: an extension is filed under its own type.
        Some(unsafe { self.typed(index) })
    }

    /// The one at `index`.
    ///
    /// # Safety
    /// It has the type `E`.
    #[inline(always)]
    pub(super) unsafe fn typed<E: Extension>(&mut self, index: usize) -> &mut E {
        // SAFETY: the contract above.
        unsafe { &mut *std::ptr::from_mut(&mut *self.list[index].1).cast() }
    }

    // rustc shares a generic function between crates only if it is never inlined. With this one go the methods of `E`.
    #[cold]
    #[inline(never)]
    pub(super) fn add<E: Extension + Default>(&mut self) -> usize {
        assert!(self.list.len() < u64::BITS as usize, "a savepoint has a bit for each extension");
        let hint = &mut self.hints[bucket_of::<E>()];
        if *hint == NO_HINT {
            *hint = self.list.len() as u8;
        }
        let extension = Box::new(E::default());
        if extension.is_private() {
            self.private.push((self.list.len(), || Box::new(E::default())));
        }
        self.list.push((TypeId::of::<E>(), extension));
        self.list.len() - 1
    }

    /// Exchanges the private ones for `others`, which an earlier exchange has left. Any that those lack start afresh.
    pub(super) fn exchange_private(&mut self, others: &mut Vec<Box<dyn Extension>>) {
        others.extend(self.private[others.len()..].iter().map(|(_, make)| make()));
        for (&(index, _), other) in self.private.iter().zip(others) {
            std::mem::swap(&mut self.list[index].1, other);
        }
    }

    pub(super) fn save(&self, index: usize) -> Option<Box<dyn Extension>> {
        self.list[index].1.save()
    }

    /// Puts back a copy that [`Extensions::save`] has made.
    pub(super) fn restore(&mut self, index: usize, copy: Box<dyn Extension>) {
        assert_eq!((&*copy as &dyn Any).type_id(), self.list[index].0, "a copy has the type of its original");
        self.list[index].1 = copy;
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &dyn Extension> {
        self.list.iter().map(|(_, extension)| &**extension)
    }

    /// Passes the event to every extension, and returns the first error.
    #[inline]
    pub(super) fn on_savepoint(&mut self, event: SavepointEvent) -> io::Result<()> {
        let mut result = Ok(());
        for (_, extension) in &mut self.list {
            if let Err(error) = extension.on_savepoint(event) {
                result = result.and(Err(error));
            }
        }
        result
    }

    /// Tells them all that a rule set has been loaded.
    pub fn on_set_loaded(&mut self) {
        self.list.iter_mut().for_each(|(_, extension)| extension.on_set_loaded());
    }

    pub(super) fn sweep_blobs(&mut self, marks: &AtomMarks) -> usize {
        self.list.iter_mut().map(|(_, extension)| extension.sweep_blobs(marks)).sum()
    }

    pub(super) fn sweep_names(&mut self, database: &Database, held: &mut HeldNames) {
        self.list.iter_mut().for_each(|(_, extension)| extension.sweep_names(database, held));
    }

    /// The sum of their footprints.
    #[inline]
    pub(super) fn footprint(&self) -> Footprint {
        self.iter().map(Extension::footprint).fold(Footprint::default(), |sum, own| Footprint {
            program_space: sum.program_space + own.program_space,
            blob_space: sum.blob_space + own.blob_space,
            table_space: sum.table_space + own.table_space,
            names: sum.names + own.names,
        })
    }

    /// Like [`Extensions::find`], for one that is known to have been made.
    #[inline]
    pub fn get<E: Extension>(&self) -> &E {
        let extension = match self.list.get(usize::from(self.hints[bucket_of::<E>()])) {
            Some((id, extension)) if *id == TypeId::of::<E>() => &**extension,
            _ => self.search_made(TypeId::of::<E>()),
        };
        // SAFETY: an extension is filed under its own type.
        unsafe { &*std::ptr::from_ref(extension).cast() }
    }

    /// Like [`Extensions::find_mut`], for one that is known to have been made.
    #[inline]
    pub fn get_mut<E: Extension>(&mut self) -> &mut E {
        let extension = match self.list.get_mut(usize::from(self.hints[bucket_of::<E>()])) {
            Some((id, extension)) if *id == TypeId::of::<E>() => &raw mut **extension,
            _ => self.search_made_mut(TypeId::of::<E>()),
        };
        // SAFETY: an extension is filed under its own type, and the result borrows from `self`.
        unsafe { &mut *extension.cast() }
    }
}
