//! Telling hot code from cold, so that rustc's time goes where the program's does.
//!
//! A small program is compiled whole. In a large one the heat of a predicate is estimated from its text, and a
//! [profile](super::profile) replaces that estimate with counts. Heat affects only speed: every predicate keeps its
//! clauses for the interpreter.

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::{Definition, PredicateId};
use ferrolog_runtime::form::Goal;
use ferrolog_runtime::load::decides_loading;
use ferrolog_runtime::profiler::usage::Usage;

use super::profile::Profile;
use super::read::MAX_FACTS;
use super::{Clause, Predicate, Program, Provenance, Resolver};
use crate::Roots;

/// A program is large if its own static clauses take more words than this, which is about 500 rules.
const LARGE_PROGRAM: usize = 20_000;
/// With this many facts, and few rules, the interpreter's indexes serve a search about as well as a block for each.
pub(super) const MANY_FACTS: usize = 16;

/// How much code a predicate deserves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Heat {
    /// Only the direct procedures that compiled code calls, without which its callers would not be direct themselves.
    /// Any other call of it is interpreted.
    Cold,
    Warm,
    /// More procedures than the rest.
    Hot,
}

/// What the choice of code goes by.
pub(crate) enum Guide<'a> {
    /// Nothing: all that may be called is compiled.
    Whole,
    /// The text of a large program.
    Estimate,
    Profile(Profile<'a>),
}

impl<'a> Guide<'a> {
    pub(super) fn new(m: &mut Machine, roots: &Roots, usage: Option<&'a Usage>) -> Guide<'a> {
        if let Some(usage) = usage {
            return Guide::Profile(Profile::new(m, usage));
        }
        let code = m.database.predicates().filter(|&id| is_own_static(m, id));
        let code = code.filter(|&id| facts_and_rules(m, id).1 > 0 || facts_and_rules(m, id).0 <= MAX_FACTS);
        let is_large = code.map(|id| size(m, id)).sum::<usize>() > LARGE_PROGRAM;
        if is_large && !matches!(roots, Roots::Declared(_)) { Guide::Estimate } else { Guide::Whole }
    }
}

/// Whether a predicate is the program's own, and has clauses that could be compiled.
pub(super) fn is_own_static(m: &Machine, id: PredicateId) -> bool {
    let predicate = m.database.predicate(id);
    matches!(predicate.definition, Definition::Clauses)
        && !predicate.provided
        && !predicate.dynamic
        && m.database.find(predicate.module, predicate.functor) == Some(id)
}

/// The words that a predicate's clauses take, which is a fair measure of the Rust for one procedure.
pub(super) fn size(m: &Machine, id: PredicateId) -> usize {
    m.database.predicate(id).clauses().map(|clause| clause.term().size()).sum()
}

fn facts_and_rules(m: &Machine, id: PredicateId) -> (usize, usize) {
    let predicate = m.database.predicate(id);
    let rules = predicate.clauses().filter(|clause| clause.is_rule()).count();
    (predicate.clause_count() - rules, rules)
}

/// Whether a predicate is mostly facts, and has many.
pub(super) fn is_like_table(m: &Machine, id: PredicateId) -> bool {
    let (facts, rules) = facts_and_rules(m, id);
    facts >= MANY_FACTS && facts >= 4 * rules
}

/// Whether a predicate is a hook for loading or for messages.
pub(super) fn is_hook(m: &Machine, id: PredicateId) -> bool {
    let predicate = m.database.predicate(id);
    let module = m.atoms.name(m.database.module(predicate.module).name);
    decides_loading(m, predicate.functor) || predicate.multifile && module == "prolog"
}

impl Program {
    /// Whether the code of a predicate is to be small rather than fast, which takes rustc less time.
    pub(crate) fn is_compact(&self, predicate: &Predicate) -> bool {
        self.is_selective && predicate.heat < Heat::Hot
    }
}

impl Resolver<'_> {
    /// Whether code is to be saved where that costs little speed.
    pub(crate) fn is_thrifty(&self) -> bool {
        matches!(self.guide, Guide::Estimate)
    }

    /// Whether a predicate is [`Heat::Cold`]. One that the compiler has made, or a library's, never is.
    pub(super) fn is_cold(&self, id: PredicateId) -> bool {
        self.provenance(id) == Provenance::Source
            && match &self.guide {
                Guide::Whole => false,
                Guide::Estimate => is_like_table(self.m, id) || is_hook(self.m, id),
                Guide::Profile(profile) => profile.heat(id) == Heat::Cold,
            }
    }

    /// The heat of a predicate with these clauses. Without a profile, it is the loops that are taken to be hot.
    pub(super) fn heat(&mut self, id: PredicateId, clauses: &[Clause]) -> Heat {
        if self.is_cold(id) {
            return Heat::Cold;
        }
        if let Guide::Profile(profile) = &self.guide {
            return profile.heat(self.author(id).predicate).max(Heat::Warm);
        }
        let (own, mut loops) = (self.functor_of(id), false);
        for clause in clauses {
            clause.for_each_goal(&mut |goal| loops |= matches!(goal, Goal::Call(_, functor, _) if *functor == own));
        }
        if loops { Heat::Hot } else { Heat::Warm }
    }
}
