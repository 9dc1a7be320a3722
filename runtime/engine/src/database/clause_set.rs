//! The clauses of a predicate, and those that a call may match.

use ferrolog_platform::sorting::sort_by_key;
use ferrolog_term::{Term, for_each_leading_key};
use rustc_hash::FxHashSet;

use super::bucket::{Bucket, Candidate, Digest, LANES, PINNED, Retired, SMALL, Upkeep};
use super::cursor::Extent;
use super::indexes::Indexes;
use super::shortcut::Shortcut;
use super::{Clause, ClauseRef, Cursor, Database, PredicateId};
use crate::Machine;

/// A predicate gets a shortcut when the interpreter has called it this often without a change.
const CALLS_BEFORE_SHORTCUT: u8 = 16;

/// The clauses of one predicate.
#[derive(Default)]
pub(crate) struct ClauseSet {
    shortcut: Shortcut,
    /// It stops at [`CALLS_BEFORE_SHORTCUT`].
    calls_since_change: u8,
    all: Option<Box<Bucket>>,
    /// The number of arguments up to the last in whose lane any clause has had a key.
    lanes: u8,
    /// Whether a bound first argument can match two clauses.
    first_is_ambiguous: bool,
    /// Whether any clause has been a rule.
    pub(super) has_had_rules: bool,
    /// None until a call has found many clauses.
    indexes: Option<Box<Indexes>>,
    retired: Retired,
    /// How many of the clauses that its buckets count as live are hidden by transactions.
    hidden: usize,
}

impl ClauseSet {
    pub(crate) fn len(&self) -> usize {
        self.all.as_ref().map_or(0, |all| all.live) - self.hidden
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &ClauseRef> {
        self.all.iter().flat_map(|all| all.entries()).map(|entry| &entry.clause).filter(|clause| !clause.is_erased())
    }

    /// Visits every clause that a cursor may still reach.
    pub(super) fn for_each_held(&self, mut visit: impl FnMut(&Clause)) {
        let mut visit = |bucket: &Bucket| bucket.entries().iter().for_each(|entry| visit(&entry.clause));
        self.all.iter().chain(&self.retired.0).for_each(|bucket| visit(bucket));
        self.indexes.iter().for_each(|indexes| indexes.for_each_bucket(&mut visit));
    }

    pub(super) fn add(&mut self, clause: ClauseRef, arity: usize, in_front: bool, top: *const Term) {
        self.has_had_rules |= clause.is_rule();
        let entry @ Candidate { digest, .. } = Candidate::new(clause);
        self.lanes = self.lanes.max(digest.first_lanes(arity).lanes());
        let all = self.all.get_or_insert_default();
        let first = digest.first_lanes(1);
        self.first_is_ambiguous = all.live >= SMALL
            || (all.live > 0
                && (self.first_is_ambiguous || all.entries().iter().any(|entry| entry.digest.may_match(first))));
        if let Some(indexes) = &mut self.indexes {
            indexes.add(&entry, in_front, all.live, &mut Upkeep { retired: &mut self.retired, top });
        }
        all.add(entry, in_front, top);
        self.drop_shortcut();
    }

    #[inline]
    pub(super) fn drop_shortcut(&mut self) {
        if std::mem::take(&mut self.calls_since_change) == CALLS_BEFORE_SHORTCUT {
            self.shortcut = Shortcut::default();
        }
    }

    /// Accounts for a clause that has just been marked as erased.
    pub(super) fn note_erasure(&mut self, clause: &ClauseRef, top: *const Term) {
        self.drop_shortcut();
        let (Some(all), upkeep) = (&mut self.all, &mut Upkeep { retired: &mut self.retired, top }) else { return };
        if let Some(indexes) = &mut self.indexes {
            indexes.note_erasure(clause, all.live, upkeep);
        }
        upkeep.note_erasure(all, clause);
    }

    /// Hides an erased clause for a transaction, or ends that.
    pub(super) fn set_hidden(&mut self, clause: &Clause, is_hidden: bool) {
        clause.is_hidden.set(is_hidden);
        self.hidden = if is_hidden { self.hidden + 1 } else { self.hidden - 1 };
        self.drop_shortcut();
    }

    pub(super) fn drop_indexes(&mut self, top: *const Term) {
        if let Some(indexes) = self.indexes.take() {
            indexes.retire(&mut Upkeep { retired: &mut self.retired, top });
        }
    }

    /// Makes the set empty, apart from what cursors may still reach.
    pub(super) fn clear(&mut self, top: *const Term) {
        self.drop_indexes(top);
        let ClauseSet { all, retired, .. } = std::mem::take(self);
        self.retired = retired;
        all.into_iter().for_each(|all| Upkeep { retired: &mut self.retired, top }.retire(all));
    }

    /// Frees the retired buckets that an engine has pinned, unless their addresses are among `words`.
    pub(super) fn free_pinned(&mut self, words: &FxHashSet<Term>) {
        self.retired.0.retain(|bucket| bucket.holder.get() != PINNED || words.contains(&bucket.address()));
    }

    pub(super) fn sort_by_key<K: Ord>(&mut self, key: impl Fn(&Clause) -> K, top: *const Term) {
        self.drop_indexes(top);
        let Some(old) = self.all.take() else { return };
        let mut entries: Vec<&Candidate> = old.entries().iter().collect();
        sort_by_key(&mut entries, |entry| key(&entry.clause));
        self.all = Some(Bucket::of(entries.into_iter(), old.live));
        Upkeep { retired: &mut self.retired, top }.retire(old);
    }

    /// The digest of the arguments of a call, as far as they can rule out clauses.
    #[inline(always)]
    fn digest_of(&self, arguments: &[Term]) -> Digest {
        let (mut digest, lanes) = (Digest::NO_KEYS, usize::from(self.lanes).min(arguments.len()));
        for lane in 0..LANES {
            let Some(argument) = arguments[..lanes].get(lane) else { break };
            if let Some(key) = argument.key_if_bound() {
                digest.add(lane, key);
                if lane == 0 && !self.first_is_ambiguous {
                    break;
                }
            }
        }
        digest
    }

    /// A cursor over the clauses that are alive at `generation` and that a call with these arguments may match.
    #[inline(always)]
    fn candidates(&mut self, arguments: &[Term], generation: u64) -> Cursor {
        let Some(all) = self.all.as_deref() else { return Cursor::SPENT };
        let (extent, digest) = match all.live {
            ..=SMALL => (all.extent(), self.digest_of(arguments)),
            _ => narrowest(&mut self.indexes, arguments, all),
        };
        Cursor::new(extent, digest, generation)
    }
}

/// The entries to look through among many, and the digest to look for. As an index may, that looks inside arguments.
/// It is kept out of line, as [`ClauseSet::candidates`] is copied into each caller.
#[inline(never)]
fn narrowest(indexes: &mut Option<Box<Indexes>>, arguments: &[Term], all: &Bucket) -> (Extent, Digest) {
    #[cold]
    fn new() -> Box<Indexes> {
        Box::default()
    }
    let (extent, mut digest) = (indexes.get_or_insert_with(new).narrowest(arguments, all), Digest::NO_KEYS);
    if extent.has_several() {
        for_each_leading_key::<LANES>(arguments, |lane, key| digest.add(lane, key));
    }
    (extent, digest)
}

impl Database {
    /// [`Machine::candidates`], for a predicate that is not watched.
    #[inline(always)]
    pub(crate) fn unwatched_candidates(&mut self, predicate: PredicateId, arguments: &[Term]) -> Cursor {
        self.predicates[predicate.0 as usize].clauses.candidates(arguments, self.generation)
    }
}

impl Machine {
    /// The only clause of `predicate` that a call may match, if the predicate's [`Shortcut`] finds one. It stays valid
    /// until the database changes.
    #[inline(always)]
    pub(crate) fn sole_candidate(&self, predicate: PredicateId, arguments: &[Term]) -> Option<*const Clause> {
        self.database.predicate(predicate).clauses.shortcut.find(arguments).map(|clause| std::ptr::from_ref(&**clause))
    }

    /// [`Machine::candidates`], where [`Machine::sole_candidate`] has found nothing.
    #[inline(always)]
    pub(crate) fn several_candidates(&mut self, predicate: PredicateId, arguments: &[Term]) -> Cursor {
        if self.database.predicate(predicate).clauses.calls_since_change < CALLS_BEFORE_SHORTCUT {
            self.note_early_call(predicate, arguments);
        }
        self.database.unwatched_candidates(predicate, arguments)
    }

    /// Notes a call of a predicate that has no shortcut yet. One that is watched never gets any.
    #[cold]
    fn note_early_call(&mut self, id: PredicateId, arguments: &[Term]) {
        let predicate = &mut self.database.predicates[id.0 as usize];
        if predicate.is_watched {
            return (self.hooks.tabling.note_call)(self, id, arguments);
        }
        let clauses = &mut predicate.clauses;
        clauses.calls_since_change += 1;
        if clauses.calls_since_change == CALLS_BEFORE_SHORTCUT && clauses.len() <= SMALL {
            clauses.shortcut = Shortcut::of(&clauses.iter().collect::<Vec<_>>(), arguments.len());
        }
    }

    /// A cursor over the clauses of `predicate` that a call with these arguments may match.
    #[inline(always)]
    pub fn candidates(&mut self, predicate: PredicateId, arguments: &[Term]) -> Cursor {
        if self.database.predicate(predicate).is_watched {
            (self.hooks.tabling.note_call)(self, predicate, arguments);
        }
        self.database.unwatched_candidates(predicate, arguments)
    }
}
