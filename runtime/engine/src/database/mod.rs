//! Modules, predicates and clauses.

mod attachment;
mod bucket;
mod changes;
mod clause;
mod clause_ref;
mod clause_set;
mod cursor;
mod dispatch;
mod gap;
mod index;
mod indexes;
mod inheritance;
mod journal;
mod lookup;
mod module;
mod occurs_check;
mod plan;
mod predicate;
mod resolve;
mod row;
mod seal;
mod shapes;
mod shortcut;
mod sweep;
mod transaction;
mod update;

pub use attachment::Meaning;
pub use changes::Change;
pub use clause::{Clause, FileId, Place};
pub use clause_ref::ClauseRef;
pub(crate) use clause_set::ClauseSet;
pub use cursor::Cursor;
pub(crate) use dispatch::Dispatch;
use ferrolog_term::{Atom, AtomMarks, Blob, BlobKind, Functor, Term, names};
pub(crate) use journal::undo_journal;
pub use lookup::retractable;
pub use module::{Module, ModuleId};
pub use predicate::{Definition, MetaArgument, Predicate, PredicateId, Properties, Role, TableOptions};
pub use resolve::is_iso_core;
use rustc_hash::FxHashMap;
pub(crate) use seal::despite_seal;
pub use seal::{
    check_erasable, check_unsealed, check_unshadowed, has_seal, is_foreign, is_sealed, is_sealed_module,
    seal_predicates,
};
pub use transaction::{Update, commit_transaction, roll_back_transaction};
pub use update::{Adoption, End, Origin};

use crate::Builtin;
use crate::interpreter::Code;
use crate::machine::Block;
use crate::native::Entries;

/// Picks some of the built-ins.
type BuiltinFilter = fn(&Builtin) -> bool;

/// All the modules and predicates of one engine.
pub struct Database {
    predicates: Vec<Predicate>,
    /// The entries that have been swept, and may be used again.
    vacant: Vec<PredicateId>,
    modules: Vec<Module>,
    /// The modules that have been swept, and may be used again.
    vacant_modules: Vec<ModuleId>,
    /// The entries of each module.
    entries: Vec<FxHashMap<Functor, PredicateId>>,
    module_names: FxHashMap<Atom, ModuleId>,
    /// Counts the changes. A call sees the clauses that were alive at the generation in which it began.
    generation: u64,
    /// Grows with each change to a rule, a static predicate, a property or the meaning of a name.
    code_version: u64,
    /// Roughly the bytes that the clauses take.
    clause_bytes: usize,
    /// Erased rules, whose code may still be running.
    erased: Vec<ClauseRef>,
    /// Code that has been replaced, and may still be running.
    outdated: Vec<Code>,
    /// The built-ins that such code calls, and that a program may since have overridden.
    overridden: Vec<PredicateId>,
    /// The clauses that a reference has been made to, by id.
    referenced: FxHashMap<u64, ClauseRef>,
    change_log: changes::ChangeLog,
    /// The block that stands in for every predicate of the program's own modules, while they are being traced.
    interceptor: Option<Block>,
    /// The block that stands in for the built-ins that a rehearsal or a sandbox must watch.
    guard: Option<(BuiltinFilter, Block)>,
    /// How many of ferrolog's own libraries are being read.
    pub providing: usize,
    /// The file that owns what is asserted now, if one does.
    pub adoption: Option<Adoption>,
    pub(crate) attachment: attachment::State,
    /// What has changed since each savepoint, the newest last.
    journals: Vec<journal::Journal>,
    /// The open transactions, the innermost last.
    transactions: Vec<transaction::Transaction>,
    seal: Option<seal::Seal>,
}

impl Default for Database {
    fn default() -> Database {
        let mut database = Database {
            predicates: Vec::with_capacity(1024),
            vacant: Vec::new(),
            modules: Vec::new(),
            vacant_modules: Vec::new(),
            entries: Vec::new(),
            module_names: FxHashMap::default(),
            generation: 0,
            code_version: 0,
            clause_bytes: 0,
            erased: Vec::new(),
            outdated: Vec::new(),
            overridden: Vec::new(),
            referenced: FxHashMap::default(),
            change_log: changes::ChangeLog::default(),
            interceptor: None,
            guard: None,
            providing: 0,
            adoption: None,
            attachment: attachment::State::default(),
            journals: Vec::new(),
            transactions: Vec::new(),
            seal: None,
        };
        database.ensure_module(names::SYSTEM);
        database.ensure_module(names::USER);
        database.modules[0].is_library = true;
        database.entries[0].reserve(768);
        database
    }
}

impl Database {
    /// A predicate.
    #[inline(always)]
    pub fn predicate(&self, id: PredicateId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }

    /// Every predicate, in order of first mention.
    pub fn predicates(&self) -> impl Iterator<Item = PredicateId> + use<> {
        (0..self.predicates.len() as u32).map(PredicateId)
    }

    /// The entries of one module, in no order.
    pub fn entries_of(&self, module: ModuleId) -> impl Iterator<Item = PredicateId> {
        self.entries[module.0 as usize].values().copied()
    }

    /// The entry for `functor` in `module` itself, if there is one.
    #[inline]
    pub fn find(&self, module: ModuleId, functor: Functor) -> Option<PredicateId> {
        self.entries[module.0 as usize].get(&functor).copied()
    }

    /// The entry for `functor` in `module` itself, made undefined if need be.
    #[inline]
    pub fn entry(&mut self, module: ModuleId, functor: Functor) -> PredicateId {
        self.find(module, functor).unwrap_or_else(|| self.make_entry(module, functor))
    }

    #[cold]
    fn make_entry(&mut self, module: ModuleId, functor: Functor) -> PredicateId {
        let id = self.anonymous(module, functor);
        self.entries[module.0 as usize].insert(functor, id);
        id
    }

    /// A new predicate that no name leads to.
    pub(crate) fn anonymous(&mut self, module: ModuleId, functor: Functor) -> PredicateId {
        let predicate = Predicate {
            dispatch: self.interceptor_in(module).map_or(Dispatch::Resolve, Dispatch::Control),
            clauses: ClauseSet::default(),
            native: Entries::default(),
            inlined: false,
            is_watched: false,
            last_change: 0,
            changes: 0,
            properties: Properties::undefined(module, functor),
        };
        if let Some(id) = self.vacant.pop() {
            self.predicates[id.0 as usize] = predicate;
            return id;
        }
        self.predicates.push(predicate);
        PredicateId(self.predicates.len() as u32 - 1)
    }

    /// Notes what an undefined entry has been found to mean, or with none forgets it. That is no change to the program.
    pub(crate) fn inherit(&mut self, id: PredicateId, target: Option<PredicateId>) {
        self.predicates[id.0 as usize].properties.definition =
            target.map_or(Definition::Undefined, Definition::Inherited);
        self.choose_dispatch(id);
    }

    /// Changes the properties of a predicate.
    pub fn update(&mut self, id: PredicateId, change: impl FnOnce(&mut Properties)) {
        self.journal_properties(id);
        self.code_version += 1;
        let is_static =
            |predicate: &Properties| matches!(predicate.definition, Definition::Clauses) && !predicate.dynamic;
        let predicate = &mut self.predicates[id.0 as usize].properties;
        let was_static = is_static(predicate);
        change(predicate);
        let (module, is_defined) = (predicate.module, !matches!(predicate.definition, Definition::Undefined));
        if was_static && !is_static(predicate) {
            self.note_library_change(id);
        }
        if is_defined {
            self.make_exist(module);
        }
        self.choose_dispatch(id);
        self.review_claims_on(id);
    }

    /// The number of changes made to clauses so far.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// A number that stays the same while nothing changes but the facts of dynamic predicates.
    pub fn code_version(&self) -> u64 {
        self.code_version
    }

    /// The predicate that holds the clauses written for `id`.
    #[inline]
    pub fn home(&self, id: PredicateId) -> PredicateId {
        if let Role::Tabled(worker) = self.predicate(id).role { worker } else { id }
    }

    /// Drops a predicate's indexes, so that erasing all its clauses need not update them. `top` is the newest choice
    /// point.
    pub fn drop_indexes(&mut self, id: PredicateId, top: *const Term) {
        self.predicates[id.0 as usize].clauses.drop_indexes(top);
    }

    /// Roughly the bytes that modules, predicates and clauses take.
    #[inline]
    pub fn bytes(&self) -> usize {
        // The vectors may be half empty.
        let predicates = (self.predicates.len() - self.vacant.len()) * size_of::<Predicate>();
        let modules = (self.modules.len() - self.vacant_modules.len()) * size_of::<Module>();
        self.clause_bytes + 2 * (predicates + modules)
    }

    /// Has the interpreter make new code for every rule when it next needs it.
    fn outdate_code(&mut self) {
        let clauses = self.predicates.iter().flat_map(|predicate| predicate.clauses.iter());
        let rules = clauses.chain(self.hidden_clauses()).filter(|clause| clause.is_rule());
        let mut outdated: Vec<Code> = rules.filter_map(|rule| rule.set_code(None)).collect();
        self.outdated.append(&mut outdated);
    }

    /// Outdates the code that has these built-ins compiled in, as their names may now mean something else.
    fn note_overridden(&mut self, builtins: impl IntoIterator<Item = PredicateId>) {
        let mut is_inlined = false;
        for id in builtins {
            if std::mem::take(&mut self.predicates[id.0 as usize].inlined) {
                is_inlined = true;
                if !self.overridden.contains(&id) {
                    self.overridden.push(id);
                }
            }
        }
        if is_inlined {
            self.outdate_code();
        }
    }

    /// Lets [`Database::recall`] find a clause, unless it has been erased for good.
    pub fn remember(&mut self, clause: &ClauseRef) {
        if !clause.is_discarded() {
            self.referenced.entry(clause.id()).or_insert_with(|| clause.clone());
        }
    }

    /// Forgets the remembered clauses whose references `marks` do not hold.
    pub(crate) fn sweep_references(&mut self, marks: &AtomMarks) {
        let kinds = [BlobKind::Clause, BlobKind::Record];
        self.referenced.retain(|&number, _| kinds.iter().any(|&kind| marks.holds(Blob { kind, number })));
        self.referenced.shrink_to_fit();
    }

    /// The remembered clause with this id, unless it has been erased.
    pub fn recall(&self, id: u64) -> Option<ClauseRef> {
        self.referenced.get(&id).filter(|clause| !clause.is_erased()).cloned()
    }

    /// The same, even if it has been erased by a transaction that is still open.
    pub fn recall_hidden(&self, id: u64) -> Option<ClauseRef> {
        self.referenced.get(&id).filter(|clause| !clause.is_discarded()).cloned()
    }

    /// Whether code may still be running that inlines this built-in, although the program has since overridden it.
    #[inline(always)]
    pub(crate) fn may_be_overridden(&self, builtin: PredicateId) -> bool {
        !self.overridden.is_empty() && self.overridden.contains(&builtin)
    }

    pub(crate) fn erased_count(&self) -> usize {
        self.erased.len()
    }

    /// Frees the erased rules that no call can still select and no word of `stacks` points into.
    pub(crate) fn free_erased(&mut self, stacks: &[&[Term]]) {
        let extent = |clause: &ClauseRef| clause.code_extent();
        self.erased.sort_unstable_by_key(|clause| extent(clause).start);
        let extents: Vec<_> = self.erased.iter().map(extent).collect();
        let mut running = vec![false; extents.len()];
        for word in stacks.iter().flat_map(|stack| stack.iter()).filter(|word| word.is_small_int()) {
            let address = word.bits() as usize;
            if let Some(index) = extents.partition_point(|extent| extent.start <= address).checked_sub(1) {
                running[index] |= extents[index].contains(&address);
            }
        }
        let mut running = running.into_iter();
        self.erased.retain(|clause| running.next() == Some(true) || clause.is_shared());
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.modules.iter().for_each(|module| module.keep_atoms(marks));
        for predicate in &self.predicates {
            marks.atom(predicate.functor.name());
            predicate.clauses.for_each_held(|clause| marks.stored(clause.term()));
        }
        self.erased.iter().for_each(|clause| marks.stored(clause.term()));
        self.journals.iter().for_each(|journal| journal.keep_atoms(marks));
        self.change_log.keep_atoms(marks);
    }
}
