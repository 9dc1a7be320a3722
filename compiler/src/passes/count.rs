//! Enumerations as counting, which [fusion](super::fuse) can make a loop of.
//!
//! ```text
//! between(1, N, X)        '$range'(1, N), count_between(1, N, X)
//!
//! digit(D)                count_between(1, 3, Row), 'digit by number'(Row, D)
//! digit(0).               'digit by number'(1, 0).
//! digit(2).               'digit by number'(2, 2).
//! digit(4).               'digit by number'(3, 4).
//! ```
//!
//! This is safe because the rows are tried in the order of the facts, and each unifies with the arguments as its fact
//! did. It pays only if the call would have tried every one, so it is not done where an argument could select facts.

use ferrolog_runtime::database::{ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal, Var};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::clause::{Draft, VariableNames, new_var};
use crate::program::{Clause, Lineage, Name, Provenance, Resolver};

/// Fewer facts than this are as quick to backtrack through.
const MIN_FACTS: usize = 3;

/// The goals that stand for an enumeration, in order.
pub(super) struct Counting {
    /// Raises the errors that bad bounds would.
    pub(super) check: Option<Goal>,
    /// Calls a generator of integers.
    pub(super) counter: Goal,
    /// Finds the fact for an integer.
    pub(super) select: Option<Goal>,
}

/// A call that may be an enumeration.
pub(super) struct Enumeration<'a> {
    pub(super) callee: PredicateId,
    pub(super) arguments: &'a [Expr],
    /// The variables that occur before it in its clause.
    pub(super) seen: &'a FxHashSet<Var>,
}

impl Enumeration<'_> {
    /// Whether a term is a variable that is unbound when the call is made, and is in no other argument.
    fn is_new(&self, term: &Expr) -> bool {
        let Expr::Var(var) = term else { return false };
        let mut occurrences = 0;
        for argument in self.arguments {
            argument.for_each_var(&mut |other| occurrences += usize::from(other == *var));
        }
        occurrences == 1 && !self.seen.contains(var)
    }

    /// Whether a part of an argument could rule out some facts, which have the terms of `column` in its place.
    fn may_select(&self, term: &Expr, column: &[&Expr]) -> bool {
        if self.is_new(term) || column.iter().all(|own| matches!(own, Expr::Var(_))) {
            return false;
        }
        let Expr::Compound(functor, parts) = term else { return true };
        let inside = column.iter().map(|own| match own {
            Expr::Compound(other, parts) if other == functor => Some(parts),
            _ => None,
        });
        let Some(rows) = inside.collect::<Option<Vec<_>>>() else { return true };
        self.any_selects(parts, &rows)
    }

    fn any_selects(&self, terms: &[Expr], rows: &[&Vec<Expr>]) -> bool {
        let column = |position: usize| rows.iter().map(|row| &row[position]).collect::<Vec<_>>();
        terms.iter().enumerate().any(|(position, term)| self.may_select(term, &column(position)))
    }
}

/// A call of one of the generators that count.
fn counter(name: &str, arguments: &[Expr], resolver: &mut Resolver<'_>) -> Option<Goal> {
    let library = resolver.library("system/counting")?;
    Some(Goal::Call(library, Functor::new(resolver.atom(name), arguments.len()), arguments.to_vec()))
}

/// The goals for a call, if it is of `between/3` with a new variable to count in.
pub(super) fn between(call: &Enumeration<'_>, resolver: &mut Resolver<'_>) -> Option<Counting> {
    let [low, high, value] = call.arguments else { return None };
    if resolver.builtin(call.callee)?.name() != "between" || !call.is_new(value) {
        return None;
    }
    let is_endless = matches!(high, Expr::Atomic(high) if high.is_atom());
    if resolver.effects.changes_code() {
        // These check the bounds themselves, so that the whole call can fall back on a new `between/3`.
        let name = if is_endless { "start_from" } else { "start_between" };
        return Some(Counting { check: None, counter: counter(name, call.arguments, resolver)?, select: None });
    }
    let check = Goal::Call(ModuleId::SYSTEM, Functor::new(names::IS_RANGE, 2), vec![low.clone(), high.clone()]);
    let count = match is_endless {
        true => counter("count_from", &[low.clone(), value.clone()], resolver)?,
        false => counter("count_between", call.arguments, resolver)?,
    };
    Some(Counting { check: Some(check), counter: count, select: None })
}

/// The numbered copy of each predicate of facts that has one.
#[derive(Default)]
pub(super) struct NumberedFacts(FxHashMap<PredicateId, Name>);

impl NumberedFacts {
    /// The goals for a call, if it goes through all the facts of a predicate. `names` are the variables of its clause,
    /// and `depth` is that of the clause's predicate.
    pub(super) fn enumerate(
        &mut self,
        call: &Enumeration<'_>,
        names: &mut VariableNames,
        depth: usize,
        resolver: &mut Resolver<'_>,
    ) -> Option<Counting> {
        // The count would outlast a change to the facts.
        if resolver.effects.changes_code() || !resolver.is_fixed(call.callee) {
            return None;
        }
        let facts = resolver.clauses(call.callee).ok()?;
        if facts.len() < MIN_FACTS
            || facts.iter().any(|clause| !clause.body.is_empty())
            || !resolver.meta_arguments(call.callee).is_empty()
            || call.any_selects(call.arguments, &facts.iter().map(|fact| &fact.head).collect::<Vec<_>>())
        {
            return None;
        }
        let (module, numbered) = self.numbered(call.callee, &facts, depth, resolver)?;
        let row = new_var(names);
        let bounds = [Expr::Atomic(Term::int(1)), Expr::Atomic(Term::count(facts.len())), row.clone()];
        let select = Goal::Call(module, numbered, [&[row], call.arguments].concat());
        Some(Counting { check: None, counter: counter("count_between", &bounds, resolver)?, select: Some(select) })
    }

    /// The predicate that has these facts, each with its number as a new first argument.
    fn numbered(
        &mut self,
        id: PredicateId,
        facts: &[Clause],
        depth: usize,
        resolver: &mut Resolver<'_>,
    ) -> Option<Name> {
        if let Some(&name) = self.0.get(&id) {
            return Some(name);
        }
        let row = |(number, fact): (usize, &Clause)| {
            let head = [&[Expr::Atomic(Term::count(number))], &fact.head[..]].concat();
            Draft { head, body: Vec::new(), names: fact.names.clone(), place: fact.place, expanded: Vec::new() }
                .finish()
        };
        let functor = resolver.functor_of(id);
        let name = resolver.reserve(format!("{} by number", resolver.name_of(id)), functor.arity() + 1);
        let lineage = Lineage { provenance: Provenance::Fragment { origin: id, generator: functor }, depth: depth + 1 };
        resolver.define(name, lineage, (1..).zip(facts).map(row).collect())?;
        self.0.insert(id, name);
        Some(name)
    }
}
