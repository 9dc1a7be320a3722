//! Which native code may run.
//!
//! Native code is a cache of the predicates that a build saw. Each [`Group`] of them lists the [`Claim`]s under which
//! it was compiled, and is *attached* while those hold and the groups that it calls are attached. Every change to a
//! predicate reviews the claims about its name at once, so code attaches as soon as its clauses have been loaded,
//! whenever that is, and a change detaches only what depends on it.

use ferrolog_number::Context;
use ferrolog_term::{Atom, Functor, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Clause, Database, Definition, MetaArgument, ModuleId, Predicate, PredicateId};
use crate::flags::OccursCheck;
use crate::machine::Block;
use crate::native::{Claim, Entries, Group, Name, Program, Reliance};

/// What a name means, as far as can be told without reading a library.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Meaning {
    /// A predicate of the program's own.
    Own(PredicateId),
    /// Whatever it means in this module of ferrolog's, which is `system` for a built-in.
    Provided(ModuleId),
    /// Whatever a library exports under it, if any does.
    Autoloaded,
}

#[derive(Default)]
pub(crate) struct State {
    reliances: Vec<&'static Reliance>,
    /// The groups by their numbers. There is none for those of a unit that is not in use.
    groups: Vec<Option<&'static Group>>,
    /// The positions of the claims about each name.
    about: FxHashMap<Functor, SmallVec<[u32; 2]>>,
    holds: Vec<bool>,
    /// For each group, the number of its claims that do not hold and of its callees that are not attached.
    unmet: Vec<u32>,
    /// How often a group has been detached.
    pub(crate) detachments: u64,
    arithmetic: ArithmeticMode,
    /// Whether clauses count their calls.
    is_counting: bool,
    /// Whether the program has changed what one of ferrolog's libraries does.
    libraries_altered: bool,
    /// Whether steps are being counted, which only the interpreter does.
    is_metered: bool,
    /// Whether a profiler is running that the native code has no probes for.
    lacks_probes: bool,
    /// The flag `occurs_check`, which only the interpreter obeys.
    occurs_check: OccursCheck,
}

/// What the fast paths of compiled arithmetic depend on.
#[derive(Clone, Copy, PartialEq, Default)]
struct ArithmeticMode {
    iso: bool,
    has_unusual_floats: bool,
}

impl ArithmeticMode {
    fn of(context: &Context) -> ArithmeticMode {
        ArithmeticMode { iso: context.iso, has_unusual_floats: !context.flags.has_plain_floats() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct ExecutionModes {
    arithmetic: ArithmeticMode,
    is_counting: bool,
    libraries_altered: bool,
    occurs_check: OccursCheck,
    interceptor: Option<Block>,
}

impl State {
    #[inline(always)]
    pub(crate) fn is_attached(&self, group: usize) -> bool {
        self.unmet.get(group) == Some(&0)
    }
}

impl Database {
    /// Starts to keep track of the claims of a unit.
    pub fn attach(&mut self, unit: &'static Program, context: &Context) {
        self.note_arithmetic(context);
        let (state, groups, first) = (&mut self.attachment, unit.groups(), unit.first.group as usize);
        let count = state.groups.len().max(first + groups.all.len());
        state.groups.resize(count, None);
        state.unmet.resize(count, u32::MAX);
        for (number, group) in (first..).zip(groups.all) {
            (state.groups[number], state.unmet[number]) = (Some(group), group.needs);
        }
        let known = state.reliances.len();
        state.reliances.extend(groups.reliances);
        state.holds.resize(state.reliances.len(), false);
        for (position, reliance) in (known as u32..).zip(groups.reliances) {
            if let Some(name) = reliance.claim.name() {
                state.about.entry(name.functor).or_default().push(position);
            }
        }
        (known..state.reliances.len()).for_each(|position| self.review(position));
    }

    /// What `functor` means in `module`.
    pub fn meaning(&self, module: ModuleId, functor: Functor) -> Meaning {
        let follow = |mut id: PredicateId| loop {
            let entry = self.predicate(id);
            match entry.definition {
                Definition::Clauses | Definition::Builtin(_) if entry.provided => {
                    return Some(Meaning::Provided(entry.module));
                }
                Definition::Clauses | Definition::Builtin(_) => return Some(Meaning::Own(id)),
                Definition::Imported(target) => match self.predicate(target) {
                    exported if self.module(exported.module).is_library && exported.is_unread_or_provided() => {
                        return Some(Meaning::Provided(exported.module));
                    }
                    _ => id = target,
                },
                Definition::Undefined | Definition::Inherited(_) => return None,
            }
        };
        self.lineage(module).find_map(|module| follow(self.find(module, functor)?)).unwrap_or(Meaning::Autoloaded)
    }

    /// The clauses that the program has given a predicate.
    pub fn own_clauses(&self, id: PredicateId) -> impl Iterator<Item = &Clause> {
        self.predicate(id).clauses().map(|clause| &**clause).filter(|clause| !clause.provided)
    }

    /// A hash of all that the program has given a predicate and that its code is made from, with its atoms renamed.
    pub fn fingerprint(&self, id: PredicateId, mut rename: impl FnMut(Atom) -> Atom) -> u64 {
        let mut hasher = Xxh3Default::new();
        let predicate = self.predicate(id);
        for &usage in predicate.meta.iter().flatten().filter(|_| !predicate.provided) {
            hasher.update(&[u8::from(usage == MetaArgument::Plain)]);
        }
        if predicate.is_det {
            hasher.update(b"det");
        }
        if predicate.keeps_goal {
            hasher.update(b"keeps its goal");
        }
        if predicate.runs_in_callers_context() {
            hasher.update(b"transparent");
        }
        for clause in self.own_clauses(id) {
            let words = clause.term().to_words(&mut rename);
            let header = [rename(self.module(clause.module).name).index().into(), words.len() as u64];
            hasher
                .update(header.iter().chain(&words).map(|word| word.to_le_bytes()).collect::<Vec<_>>().as_flattened());
        }
        hasher.digest()
    }

    fn meaning_of(&self, name: Name) -> Meaning {
        // A module that does not exist yet will inherit all its names.
        self.meaning(self.find_module(name.module).unwrap_or(ModuleId::USER), name.functor)
    }

    fn holds(&self, claim: &Claim) -> bool {
        let name_of = |module: ModuleId| Term::atom(self.module(module).name);
        match *claim {
            Claim::Undisturbed { counts } => {
                let State { libraries_altered, is_metered, lacks_probes, is_counting, .. } = self.attachment;
                !self.is_intercepted()
                    && !self.checks_occurrence()
                    && !libraries_altered
                    && !is_metered
                    && !lacks_probes
                    && is_counting == counts
            }
            Claim::Arithmetic { iso } => {
                self.attachment.arithmetic == ArithmeticMode { iso, has_unusual_floats: false }
            }
            Claim::Means { name, home } => {
                matches!(self.meaning_of(name), Meaning::Own(id) if name_of(self.predicate(id).module) == home)
            }
            Claim::Provided { name, by, autoloaded } => match self.meaning_of(name) {
                Meaning::Own(_) => false,
                Meaning::Provided(module) => by.contains(&name_of(module)),
                Meaning::Autoloaded => autoloaded,
            },
            Claim::Defined { name, clauses, fingerprint } => {
                let Some(module) = self.find_module(name.module) else { return false };
                let id = self.find(module, name.functor);
                let Some(id) = id.filter(|&id| matches!(self.predicate(id).definition, Definition::Clauses)) else {
                    // A library that has not been read has been given no clauses.
                    return self.module(module).is_library && clauses == 0;
                };
                let predicate = self.predicate(id);
                let count = if predicate.provided { self.own_clauses(id).count() } else { predicate.clause_count() };
                !predicate.dynamic && count == clauses as usize && self.fingerprint(id, |atom| atom) == fingerprint
            }
        }
    }

    /// Checks the claims again, and attaches or detaches groups accordingly. A fingerprint that has matched is left, as
    /// any change to its predicate is reviewed by itself.
    pub(super) fn review_claims(&mut self) {
        for position in 0..self.attachment.reliances.len() {
            let claim = &self.attachment.reliances[position].claim;
            if !(self.attachment.holds[position] && matches!(claim, Claim::Defined { clauses: 1.., .. })) {
                self.review(position);
            }
        }
    }

    /// Looks again at the claims that a change to an entry can affect.
    pub(super) fn review_claims_on(&mut self, id: PredicateId) {
        let (functor, module) = (self.predicate(id).functor, self.module(self.predicate(id).module).name);
        for position in self.attachment.about.get(&functor).cloned().unwrap_or_default() {
            let claim = &self.attachment.reliances[position as usize].claim;
            if !matches!(claim, Claim::Defined { name, .. } if name.module != module) {
                self.review(position as usize);
            }
        }
    }

    fn review(&mut self, position: usize) {
        let Reliance { claim, groups } = self.attachment.reliances[position];
        let holds = self.holds(claim);
        if std::mem::replace(&mut self.attachment.holds[position], holds) == holds {
            return;
        }
        let mut waiting = groups.to_vec();
        while let Some(index) = waiting.pop() {
            let group = self.attachment.groups[index as usize].expect("a claim is about the groups of its own unit");
            let unmet = &mut self.attachment.unmet[index as usize];
            *unmet = if holds { *unmet - 1 } else { *unmet + 1 };
            if *unmet == u32::from(!holds) {
                self.set_attached(group, holds);
                waiting.extend(group.callers);
            }
        }
    }

    fn set_attached(&mut self, group: &'static Group, is_attached: bool) {
        self.attachment.detachments += u64::from(!is_attached);
        for member in group.members {
            let module = self.ensure_module(member.name.module);
            let id = self.entry(module, member.name.functor);
            self.predicates[id.0 as usize].native = Entries::new(if is_attached { member.entries } else { &[] });
            self.choose_dispatch(id);
        }
    }

    /// Notes the flags that arithmetic now follows.
    pub fn note_arithmetic(&mut self, context: &Context) {
        let mode = ArithmeticMode::of(context);
        if std::mem::replace(&mut self.attachment.arithmetic, mode) != mode {
            self.review_claims();
        }
    }

    /// The flag `occurs_check`.
    #[inline]
    pub fn occurs_check(&self) -> OccursCheck {
        self.attachment.occurs_check
    }

    /// Whether unification refuses to make cyclic terms.
    #[inline(always)]
    pub fn checks_occurrence(&self) -> bool {
        self.attachment.occurs_check != OccursCheck::Off
    }

    pub(super) fn note_occurs_check(&mut self, check: OccursCheck) {
        self.attachment.occurs_check = check;
        self.review_claims();
    }

    /// Whether clauses count their calls, for `statistics(inferences, _)`.
    #[inline]
    pub fn is_counting(&self) -> bool {
        self.attachment.is_counting
    }

    /// Counts inferences from now on.
    pub fn start_counting(&mut self) {
        if !std::mem::replace(&mut self.attachment.is_counting, true) {
            self.outdate_code();
            self.review_claims();
        }
    }

    pub(crate) fn note_metering(&mut self, is_metered: bool) {
        if std::mem::replace(&mut self.attachment.is_metered, is_metered) != is_metered {
            self.review_claims();
        }
    }

    /// Notes whether a profiler is running that the native code has no probes for.
    pub(crate) fn note_missing_probes(&mut self, lacks_probes: bool) {
        if std::mem::replace(&mut self.attachment.lacks_probes, lacks_probes) != lacks_probes {
            self.review_claims();
        }
    }

    /// The settings that native code must have been compiled for, or that keep it from running. A savepoint restores
    /// them.
    #[inline]
    pub(super) fn execution_modes(&self) -> ExecutionModes {
        let State { arithmetic, is_counting, libraries_altered, occurs_check, .. } = self.attachment;
        ExecutionModes { arithmetic, is_counting, libraries_altered, occurs_check, interceptor: self.interceptor }
    }

    #[inline]
    pub(super) fn restore_execution_modes(&mut self, earlier: ExecutionModes) {
        if earlier.occurs_check != self.occurs_check() {
            self.note_occurs_check(earlier.occurs_check);
        }
        let flags =
            |it: ExecutionModes| (it.arithmetic, it.is_counting, it.libraries_altered, it.interceptor.is_some());
        if flags(earlier) != flags(self.execution_modes()) {
            let state = &mut self.attachment;
            (state.arithmetic, state.is_counting, state.libraries_altered, _) = flags(earlier);
            self.outdate_code();
            self.intercept(earlier.interceptor);
        }
    }

    /// Notes a change to a static predicate, in case it is a library's and not meant to be added to.
    pub(super) fn note_library_change(&mut self, id: PredicateId) {
        if self.predicate(id).provided && !self.predicate(id).multifile && self.providing == 0 {
            self.alter_libraries();
        }
    }

    pub(super) fn alter_libraries(&mut self) {
        if !std::mem::replace(&mut self.attachment.libraries_altered, true) {
            self.review_claims();
        }
    }
}

impl Predicate {
    /// Whether an entry of a library's module is not one that the program has defined there.
    fn is_unread_or_provided(&self) -> bool {
        self.provided || !matches!(self.definition, Definition::Clauses)
    }
}
