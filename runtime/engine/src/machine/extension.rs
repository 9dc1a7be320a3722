//! The state that the layers above keep in a machine. Each finds its own by its type.

use std::any::{Any, TypeId};
use std::io;

use ferrolog_term::AtomMarks;
use rustc_hash::FxHashSet;

use crate::database::{Database, ModuleId, PredicateId};

/// State that a layer or a group of built-ins keeps in a machine, made on first use by [`Machine::extension`].
pub trait Extension: Any + Send {
    /// Marks every atom held here, alone or in a stored term, that is not pinned.
    fn keep_atoms(&self, marks: &mut AtomMarks);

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

/// The extensions of a machine, in order of first use.
#[derive(Default)]
pub struct Extensions(Vec<(TypeId, Box<dyn Extension>)>);

impl Extensions {
    #[inline(always)]
    pub(super) fn position<E: Extension>(&self) -> Option<usize> {
        self.0.iter().position(|(id, _)| *id == TypeId::of::<E>())
    }

    /// The one of type `E`, if it has been made.
    #[inline]
    pub fn find<E: Extension>(&self) -> Option<&E> {
        let (_, extension) = self.0.iter().find(|(id, _)| *id == TypeId::of::<E>())?;
        // SAFETY: an extension is filed under its own type.
        Some(unsafe { &*std::ptr::from_ref(&**extension).cast() })
    }

    /// The one of type `E`, if it has been made, for a change that no savepoint needs a copy for.
    #[inline]
    pub fn find_mut<E: Extension>(&mut self) -> Option<&mut E> {
        let (_, extension) = self.0.iter_mut().find(|(id, _)| *id == TypeId::of::<E>())?;
        // SAFETY: an extension is filed under its own type.
        Some(unsafe { &mut *std::ptr::from_mut(&mut **extension).cast() })
    }

    /// The one at `index`.
    ///
    /// # Safety
    /// It has the type `E`.
    #[inline(always)]
    pub(super) unsafe fn typed<E: Extension>(&mut self, index: usize) -> &mut E {
        // SAFETY: the contract above.
        unsafe { &mut *std::ptr::from_mut(&mut *self.0[index].1).cast() }
    }

    #[cold]
    pub(super) fn add<E: Extension + Default>(&mut self) -> usize {
        assert!(self.0.len() < u64::BITS as usize, "a savepoint has a bit for each extension");
        self.0.push((TypeId::of::<E>(), Box::new(E::default())));
        self.0.len() - 1
    }

    pub(super) fn save(&self, index: usize) -> Option<Box<dyn Extension>> {
        self.0[index].1.save()
    }

    /// Puts back a copy that [`Extensions::save`] has made.
    pub(super) fn restore(&mut self, index: usize, copy: Box<dyn Extension>) {
        assert_eq!((&*copy as &dyn Any).type_id(), self.0[index].0, "a copy has the type of its original");
        self.0[index].1 = copy;
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &dyn Extension> {
        self.0.iter().map(|(_, extension)| &**extension)
    }

    /// Tells them all, and returns the first error.
    #[inline]
    pub(super) fn on_savepoint(&mut self, event: SavepointEvent) -> io::Result<()> {
        let mut result = Ok(());
        for (_, extension) in &mut self.0 {
            if let Err(error) = extension.on_savepoint(event) {
                result = result.and(Err(error));
            }
        }
        result
    }

    /// Tells them all that a rule set has been loaded.
    pub fn on_set_loaded(&mut self) {
        self.0.iter_mut().for_each(|(_, extension)| extension.on_set_loaded());
    }

    pub(super) fn sweep_names(&mut self, database: &Database, held: &mut HeldNames) {
        self.0.iter_mut().for_each(|(_, extension)| extension.sweep_names(database, held));
    }

    /// The sum of their footprints.
    #[inline]
    pub(super) fn footprint(&self) -> Footprint {
        self.iter().map(Extension::footprint).fold(Footprint::default(), |sum, own| Footprint {
            program_space: sum.program_space + own.program_space,
            table_space: sum.table_space + own.table_space,
            names: sum.names + own.names,
        })
    }

    /// Like [`Extensions::find`], for one that every machine is made with.
    #[inline]
    pub fn get<E: Extension>(&self) -> &E {
        self.find().expect("every machine is made with this extension")
    }

    /// Like [`Extensions::find_mut`], for one that every machine is made with.
    #[inline]
    pub fn get_mut<E: Extension>(&mut self) -> &mut E {
        self.find_mut().expect("every machine is made with this extension")
    }
}
