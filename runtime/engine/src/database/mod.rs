//! Modules, predicates and clauses.

mod attachment;
mod bucket;
mod changes;
mod clause;
mod clause_set;
mod cursor;
mod gap;
mod index;
mod indexes;
mod inheritance;
mod journal;
mod lookup;
mod occurs_check;
mod plan;
mod resolve;
mod seal;
mod shapes;
mod shortcut;
mod sweep;
mod transaction;
mod update;

use std::rc::Rc;

pub use attachment::Meaning;
pub use changes::Change;
pub use clause::{Clause, FileId, Place};
pub(crate) use clause_set::ClauseSet;
pub use cursor::Cursor;
use ferrolog_term::{Atom, AtomMarks, Blob, BlobKind, Functor, Stored, Term, names};
pub(crate) use journal::undo_journal;
pub use lookup::retractable;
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
use crate::builtin::Implementation;
use crate::flags::Unknown;
use crate::interpreter::Code;
use crate::machine::Block;
use crate::native::Entries;

/// A module of one engine.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct ModuleId(pub(crate) u32);

/// A predicate of one engine, defined or not.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct PredicateId(pub(crate) u32);

impl ModuleId {
    /// The module of the built-ins.
    pub const SYSTEM: ModuleId = ModuleId(0);
    /// The module of programs that declare none.
    pub const USER: ModuleId = ModuleId(1);

    /// The module as an integer, to keep in a frame or a choice point.
    pub fn to_term(self) -> Term {
        Term::int(self.0.into())
    }

    /// The inverse of [`ModuleId::to_term`].
    pub fn from_term(term: Term) -> ModuleId {
        ModuleId(term.int_value() as u32)
    }
}

impl PredicateId {
    /// The predicate as an integer, to keep in a frame or a choice point.
    pub fn to_term(self) -> Term {
        Term::int(self.0.into())
    }

    /// The inverse of [`PredicateId::to_term`].
    pub fn from_term(term: Term) -> PredicateId {
        PredicateId(term.int_value() as u32)
    }
}

/// A name space of predicates.
#[derive(Clone)]
pub struct Module {
    /// Its name.
    pub name: Atom,
    /// The predicates that it exports.
    pub exports: Vec<Functor>,
    /// The operators that it exports, as `op/3` goals.
    pub operators: Vec<Stored>,
    /// The operators that were in force at the end of its file.
    pub own_operators: Option<ferrolog_reader::Operators>,
    /// The class that `set_module/1` has given it.
    pub class: Option<Atom>,
    /// Its reading flags, if it has set any.
    pub syntax: Option<ferrolog_reader::Syntax>,
    /// Its flag `unknown`, unless it inherits that.
    pub unknown: Option<Unknown>,
    /// Whether it is ferrolog's own. Such a module does not see the predicates of `user`.
    pub is_library: bool,
    /// The modules whose predicates it inherits, nearest first, if that is not the usual one.
    bases: Option<Vec<ModuleId>>,
    /// False once a savepoint has undone its creation. It keeps its id until a sweep, as code may refer to it.
    pub exists: bool,
}

impl Module {
    fn blank(name: Atom) -> Module {
        Module {
            name,
            exports: Vec::new(),
            operators: Vec::new(),
            own_operators: None,
            class: None,
            syntax: None,
            unknown: None,
            is_library: false,
            bases: None,
            exists: false,
        }
    }

    fn keep_atoms(&self, marks: &mut AtomMarks) {
        marks.atom(self.name);
        self.exports.iter().for_each(|functor| marks.atom(functor.name()));
        self.operators.iter().for_each(|operator| marks.stored(operator));
    }
}

/// What a predicate is.
#[derive(Clone, Copy)]
pub enum Definition {
    /// Only a name, so far.
    Undefined,
    /// Its clauses, of which there may be none.
    Clauses,
    /// Rust code.
    Builtin(&'static Builtin),
    /// A predicate of another module, imported by name.
    Imported(PredicateId),
    /// The predicate that an undefined name was found to mean, until a nearer one is defined.
    Inherited(PredicateId),
}

/// What a predicate does with an argument, as `meta_predicate/1` declares it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MetaArgument {
    /// Nothing that depends on a module.
    Plain,
    /// Calls it with this many more arguments.
    Closure(u8),
    /// Calls it as `bagof/3` does.
    Existential,
    /// Calls it as a grammar body.
    Grammar,
    /// Something else that depends on the caller's module.
    Qualified,
}

/// The part that a predicate plays in tabling.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// None.
    Plain,
    /// It is tabled: its one clause looks in the tables, and this worker has the clauses that the program wrote.
    Tabled(PredicateId),
    /// It is the worker of this tabled predicate.
    Worker(PredicateId),
    /// It combines the answers of a moded table.
    Auxiliary,
}

bitflags::bitflags! {
    /// The options of `table/1` and `dynamic/1` that concern tables.
    #[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
    pub struct TableOptions: u8 {
        /// Its tables follow changes, or changes to its clauses reach such tables.
        const INCREMENTAL = 1;
        /// A call may take its answers from the table of a more general one.
        const SUBSUMPTIVE = 1 << 1;
        /// A table that calls it depends on all its clauses.
        const ABSTRACT = 1 << 2;
        /// It is declared `monotonic`, which is one way of being incremental.
        const MONOTONIC = 1 << 3;
        /// It is declared `lazy`.
        const LAZY = 1 << 4;
    }
}

/// What a call does, worked out from the other properties of a predicate.
#[derive(Clone, Copy)]
pub(crate) enum Dispatch {
    Interpret,
    Forward(PredicateId),
    Simple(&'static Builtin),
    Control(Block),
    /// Calls this function of the host.
    Host(u32),
    /// Has meta arguments or native code, or is declared `det` or transparent.
    Prepare,
    Resolve,
}

/// A predicate. Change its properties through [`Database::update`].
pub struct Predicate {
    pub(crate) dispatch: Dispatch,
    pub(crate) clauses: ClauseSet,
    /// The compiled procedures that can stand in for its clauses.
    pub(crate) native: Entries,
    /// Whether interpreted code has this built-in compiled in, and so would miss a program's own version.
    pub(crate) inlined: bool,
    is_watched: bool,
    /// The generation at which its clauses last changed.
    pub last_change: u64,
    /// How often its clauses have changed.
    pub changes: u64,
    properties: Properties,
}

impl std::ops::Deref for Predicate {
    type Target = Properties;

    #[inline(always)]
    fn deref(&self) -> &Properties {
        &self.properties
    }
}

/// What has been said of a predicate, apart from its clauses.
#[derive(Clone)]
pub struct Properties {
    /// The module that it belongs to.
    pub module: ModuleId,
    /// Its name and arity.
    pub functor: Functor,
    /// What it is.
    pub definition: Definition,
    /// Whether a program may change its clauses.
    pub dynamic: bool,
    /// Whether its clauses may be apart.
    pub discontiguous: bool,
    /// Whether its clauses may be in several files.
    pub multifile: bool,
    /// Whether it is made of `=>` rules, followed by a clause that raises an error.
    pub single_sided: bool,
    /// Whether it is declared to succeed exactly once.
    pub is_det: bool,
    /// Whether a rule looks for its goals among its own callers, so that each call has to keep its goal.
    pub keeps_goal: bool,
    /// Whether it is declared by `module_transparent/1`.
    pub is_transparent: bool,
    /// Whether the reader may call it to parse a quasi quotation.
    pub parses_quotations: bool,
    /// Whether it is an import that was asked for by name.
    pub is_imported_by_name: bool,
    /// Its part in tabling.
    pub role: Role,
    /// What has been declared of its tables, or of those that depend on it.
    pub table_options: TableOptions,
    /// Whether `prolog_listen/2` has given it closures to be told of changes to its clauses.
    pub has_listeners: bool,
    /// Whether it is declared `thread_local`.
    pub is_thread_local: bool,
    /// Its `meta_predicate/1` declaration.
    pub meta: Option<Box<[MetaArgument]>>,
    /// The file that gave it its clauses.
    pub file: Option<FileId>,
    /// The rule set that has made it, if one has. No other set may change its declarations.
    pub maker: Option<FileId>,
    /// The host's function that its one clause calls.
    pub(crate) host: Option<u32>,
    /// Whether it is the host's, so that Prolog text may change no more of it than it is declared open to.
    pub(crate) is_sealed: bool,
    /// Whether it is ferrolog's own: a built-in, or a predicate of one of its libraries.
    pub provided: bool,
}

impl Properties {
    /// Whether its clauses have the context module of their caller. Meta arguments get that module instead.
    #[inline]
    pub fn runs_in_callers_context(&self) -> bool {
        self.is_transparent
            && self.role == Role::Plain
            && self.meta.iter().flatten().all(|&usage| usage == MetaArgument::Plain)
    }

    /// The properties of a name that is not defined yet.
    fn undefined(module: ModuleId, functor: Functor) -> Properties {
        Properties {
            module,
            functor,
            definition: Definition::Undefined,
            dynamic: false,
            discontiguous: false,
            multifile: false,
            single_sided: false,
            is_det: false,
            keeps_goal: false,
            is_transparent: false,
            parses_quotations: false,
            is_imported_by_name: false,
            role: Role::Plain,
            table_options: TableOptions::empty(),
            has_listeners: false,
            is_thread_local: false,
            meta: None,
            file: None,
            maker: None,
            host: None,
            is_sealed: false,
            provided: false,
        }
    }
}

impl Predicate {
    /// Whether it is incremental and can change, so that tabling is told of its calls and of changes to its clauses.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// The number of its clauses.
    pub fn clause_count(&self) -> usize {
        self.clauses.len()
    }

    /// False if all its clauses are facts, unless it once had a rule.
    pub fn may_have_rules(&self) -> bool {
        self.clauses.has_had_rules
    }

    /// Roughly the bytes that it takes, with its clauses.
    pub fn bytes(&self) -> usize {
        size_of::<Predicate>() + self.clauses().map(|clause| clause.bytes()).sum::<usize>()
    }

    /// Its clauses, in order.
    pub fn clauses(&self) -> impl DoubleEndedIterator<Item = &Rc<Clause>> {
        self.clauses.iter()
    }
}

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
    erased: Vec<Rc<Clause>>,
    /// Code that was compiled with a built-in since overridden, and may still be running.
    outdated: Vec<Code>,
    /// The clauses that a reference has been made to, by id.
    referenced: FxHashMap<u64, Rc<Clause>>,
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
    /// A module.
    pub fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.0 as usize]
    }

    /// A module, to change.
    pub fn module_mut(&mut self, id: ModuleId) -> &mut Module {
        self.journal_module(id);
        &mut self.modules[id.0 as usize]
    }

    /// Every module, and the places of those that no longer exist.
    pub fn modules(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.modules.len() as u32).map(ModuleId)
    }

    /// The module with this name, if there is one.
    pub fn find_module(&self, name: Atom) -> Option<ModuleId> {
        self.module_names.get(&name).copied()
    }

    /// The module with this name, made if need be.
    pub fn ensure_module(&mut self, name: Atom) -> ModuleId {
        let id = *self.module_names.entry(name).or_insert_with(|| {
            let id = self.vacant_modules.pop().unwrap_or_else(|| {
                self.entries.push(FxHashMap::default());
                self.modules.push(Module::blank(name));
                ModuleId(self.modules.len() as u32 - 1)
            });
            self.modules[id.0 as usize].name = name;
            id
        });
        self.make_exist(id);
        id
    }

    /// Takes back all that has been said of a module, apart from its predicates and its exports.
    pub fn reset_module(&mut self, id: ModuleId) {
        let module = self.module_mut(id);
        (module.syntax, module.unknown, module.class, module.own_operators) = (None, None, None, None);
        if module.bases.is_some() && self.set_bases(id, vec![ModuleId::USER]) {
            self.module_mut(id).bases = None;
        }
    }

    /// Lets a sweep free the modules that have no predicates and no settings, and are not among `declared`.
    pub fn retire_modules(&mut self, declared: &[ModuleId]) {
        for id in self.modules().filter(|id| *id != ModuleId::USER && !declared.contains(id)) {
            let module = self.module(id);
            let has_flags = module.syntax.is_some() || module.unknown.is_some() || module.own_operators.is_some();
            let has_settings = has_flags || module.bases.is_some() || module.class.is_some();
            let is_defined = |&entry: &PredicateId| {
                !matches!(self.predicate(entry).definition, Definition::Undefined | Definition::Inherited(_))
            };
            let is_bare = !module.is_library && !has_settings && module.exports.is_empty();
            if module.exists && is_bare && !self.entries[id.0 as usize].values().any(is_defined) {
                self.module_mut(id).exists = false;
            }
        }
    }

    #[inline]
    fn make_exist(&mut self, id: ModuleId) {
        if !self.module(id).exists {
            self.module_mut(id).exists = true;
        }
    }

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
        self.find(module, functor).unwrap_or_else(|| {
            let id = self.anonymous(module, functor);
            self.entries[module.0 as usize].insert(functor, id);
            id
        })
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

    fn choose_dispatch(&mut self, id: PredicateId) {
        let interceptor = self.interceptor_in(self.predicate(id).module);
        let predicate = &mut self.predicates[id.0 as usize];
        let can_change = predicate.dynamic || predicate.host.is_some();
        predicate.is_watched = can_change && predicate.table_options.contains(TableOptions::INCREMENTAL);
        if predicate.is_watched {
            predicate.clauses.drop_shortcut();
        }
        if let Some(block) = interceptor.filter(|_| !matches!(predicate.definition, Definition::Builtin(_))) {
            predicate.dispatch = Dispatch::Control(block);
            return;
        }
        predicate.dispatch = match predicate.definition {
            Definition::Undefined => Dispatch::Resolve,
            Definition::Clauses if let Some(function) = predicate.host.filter(|_| !predicate.is_watched) => {
                Dispatch::Host(function)
            }
            Definition::Clauses if predicate.is_transparent || predicate.keeps_goal => Dispatch::Prepare,
            Definition::Clauses if predicate.meta.is_none() && predicate.native.is_empty() && !predicate.is_det => {
                Dispatch::Interpret
            }
            Definition::Clauses => Dispatch::Prepare,
            Definition::Imported(target) | Definition::Inherited(target) => Dispatch::Forward(target),
            Definition::Builtin(builtin) => match (builtin.implementation, self.guard) {
                (_, Some((is_watched, guard))) if is_watched(builtin) => Dispatch::Control(guard),
                (Implementation::Simple(_), _) => Dispatch::Simple(builtin),
                (Implementation::Control(block), _) => Dispatch::Control(block),
            },
        };
    }

    /// Sends every call by name in the program's own modules to `block`, or with none to its predicate again.
    pub fn intercept(&mut self, block: Option<Block>) {
        self.interceptor = block;
        self.predicates().for_each(|id| self.choose_dispatch(id));
        self.review_claims();
    }

    /// Sends every call of the built-ins that `is_watched` picks to `block`.
    pub fn guard(&mut self, is_watched: BuiltinFilter, block: Block) {
        self.guard = Some((is_watched, block));
        self.predicates().for_each(|id| self.choose_dispatch(id));
    }

    /// Whether calls are being sent to the tracer.
    pub fn is_intercepted(&self) -> bool {
        self.interceptor.is_some()
    }

    fn interceptor_in(&self, module: ModuleId) -> Option<Block> {
        self.interceptor.filter(|_| !self.module(module).is_library)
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

    /// Lets [`Database::recall`] find a clause, unless it has been erased for good.
    pub fn remember(&mut self, clause: &Rc<Clause>) {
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
    pub fn recall(&self, id: u64) -> Option<Rc<Clause>> {
        self.referenced.get(&id).filter(|clause| !clause.is_erased()).cloned()
    }

    /// The same, even if it has been erased by a transaction that is still open.
    pub fn recall_hidden(&self, id: u64) -> Option<Rc<Clause>> {
        self.referenced.get(&id).filter(|clause| !clause.is_discarded()).cloned()
    }

    /// Whether any code may still be running that inlines a built-in which the program has since overridden.
    #[inline(always)]
    pub(crate) fn has_outdated_code(&self) -> bool {
        !self.outdated.is_empty()
    }

    pub(crate) fn erased_count(&self) -> usize {
        self.erased.len()
    }

    /// Frees the erased rules that no call can still select and no word of `stacks` points into.
    pub(crate) fn free_erased(&mut self, stacks: &[&[Term]]) {
        let extent = |clause: &Rc<Clause>| clause.code_extent();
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
        self.erased.retain(|clause| running.next() == Some(true) || Rc::strong_count(clause) > 1);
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
