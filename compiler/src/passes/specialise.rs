//! Specialisation: copying a predicate for an argument that is written out, which is a closure that it calls or a
//! pattern that it searches for.
//!
//! The copy has the argument put in, and takes its variables instead. Its own calls are rewritten in their turn, so a
//! recursive one finds the same copy:
//!
//! ```text
//! each(Xs, Ys, add(N))          'each(add)'(N, Xs, Ys)
//!
//! each([], [], _).              'each(add)'(_, [], []).
//! each([X|Xs], [Y|Ys], G) :-    'each(add)'(N, [X|Xs], [Y|Ys]) :-
//!     call(G, X, Y),                add(N, X, Y),
//!     each(Xs, Ys, G).              'each(add)'(N, Xs, Ys).
//! ```
//!
//! The pass assumes that meta arguments have been [qualified](super::qualify), so that a closure means the same in the
//! callee's module, and that terms have been [hoisted](super::hoist). In a program that may change its code, it
//! guarantees that each copy can fall back on the call that it stands for.
//!
//! It is safe because it is only unification done early: the argument is a variable in every head, so the same clauses
//! apply in the same order, and `call/N` is [expanded](super::expand) only where no cut can tell. A pattern may come to
//! be built more than once, so it is not put in where a program can tell a term from its copy. It ends because copies
//! of copies are limited in depth.

use ferrolog_runtime::Functor;
use ferrolog_runtime::database::{ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal, Var};
use rustc_hash::FxHashMap;

use super::closures::Closures;
use super::expand;
use super::site::{CallGoal, Site, rewrite_calls};
use crate::program::clause::{VariableNames, new_var};
use crate::program::terms::{as_terms, callable, has_open_part, is_known_closure, rename, variables_of};
use crate::program::{Clause, Fallback, Lineage, Name, Predicate, Provenance, Resolver};

const MAX_DEPTH: usize = 8;
/// The most copies of one of the program's own predicates for closures, as it may be large.
const MAX_COPIES: usize = 12;
/// In a large program that limit also holds for the copies of a library's predicate for closures with more compound
/// terms than this, such as the conjunctions that are given to `when/2`.
const MAX_SMALL_COMPOUNDS: usize = 4;
/// The most compound terms in an argument that is put in. Without a limit each copy of a copy could multiply the size.
const MAX_COMPOUNDS: usize = 50;
/// The most clauses, and goals in each, of a predicate that is copied for a pattern.
const MAX_SEARCH_SIZE: usize = 3;

/// What tells one copy from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct CopyKey {
    original: PredicateId,
    /// The module from which it is called, if the name may come to mean something else there.
    caller: Option<ModuleId>,
    /// The arguments that are put in. Their variables are numbered from zero: those that the copy takes, then the rest.
    known: Vec<Option<Expr>>,
    /// How many variables the copy takes.
    taken: usize,
}

#[derive(Default)]
pub(super) struct Specialiser {
    copies: FxHashMap<CopyKey, Name>,
    /// How many copies of each predicate count towards [`MAX_COPIES`].
    counts: FxHashMap<PredicateId, usize>,
    /// Whether a predicate searches for the argument at a position.
    searches: FxHashMap<(PredicateId, usize), bool>,
}

fn compounds(term: &Expr) -> usize {
    if let Expr::Compound(_, parts) = term { 1 + parts.iter().map(compounds).sum::<usize>() } else { 0 }
}

impl Specialiser {
    pub(super) fn run(&mut self, predicate: &mut Predicate, resolver: &mut Resolver<'_>, closures: &mut Closures) {
        rewrite_calls(predicate, |call, site| {
            if let Some(specialised) = self.specialise(call, resolver, closures, site) {
                *call = specialised;
            }
        });
    }

    /// The call of a copy that stands for `call`, if a copy is worth having.
    fn specialise(
        &mut self,
        call: &CallGoal,
        resolver: &mut Resolver<'_>,
        closures: &mut Closures,
        site: &Site<'_>,
    ) -> Option<CallGoal> {
        let original = resolver.resolve_fixed(call.name)?;
        let caller = resolver.effects.changes_code().then_some(call.name.0);
        // A copy must be able to fall back on a predicate that the executable has.
        if caller.is_some() && resolver.origin(original) != original {
            return None;
        }
        let (mut known, mut others, mut has_closure) = (Vec::new(), Vec::new(), false);
        for (position, argument) in call.arguments.iter().enumerate() {
            let is_closure = is_known_closure(argument)
                && !has_open_part(argument)
                && closures.calls_argument(resolver, original, position);
            let is_pattern = matches!(argument, Expr::Compound(functor, _) if *functor != Functor::CONS)
                && !variables_of([argument]).is_empty()
                && !resolver.effects.sees_identity()
                && self.searches_for(resolver, original, position);
            if (is_closure || is_pattern) && compounds(argument) <= MAX_COMPOUNDS {
                known.push(Some(argument.clone()));
                has_closure |= is_closure;
            } else {
                known.push(None);
                others.push(argument.clone());
            }
        }
        known.iter().flatten().next()?;

        // A variable that occurs nowhere else is as new in the copy as it would be here.
        let (taken, local): (Vec<Var>, Vec<Var>) =
            variables_of(known.iter().flatten()).into_iter().partition(|var| site.occurrences[var.0 as usize] > 1);
        let variables = [&taken[..], &local].concat();
        for argument in known.iter_mut().flatten() {
            rename(argument, &mut |var| Var(variables.iter().take_while(|&&other| other != var).count() as u32));
        }
        let key = CopyKey { original, caller, known, taken: taken.len() };
        let arguments = [as_terms(&taken), others].concat();
        if let Some(&name) = self.copies.get(&key) {
            return Some(CallGoal { name, arguments });
        }

        let count = self.counts.entry(original).or_default();
        let is_bulky =
            resolver.is_thrifty() && key.known.iter().flatten().any(|it| compounds(it) > MAX_SMALL_COMPOUNDS);
        let is_own = resolver.provenance(original) != Provenance::Library;
        *count += usize::from(has_closure && (is_own || is_bulky));
        if *count > MAX_COPIES && (is_own || is_bulky) || resolver.depth(site.owner) >= MAX_DEPTH {
            return None;
        }
        let names = variables.iter().map(|var| site.names[var.0 as usize].clone()).collect();
        let name = key.define(call.name, names, resolver.depth(site.owner) + 1, resolver)?;
        self.copies.insert(key, name);
        Some(CallGoal { name, arguments })
    }

    /// Whether a small predicate only hands its argument at `position` down a recursion, to unify it somewhere.
    fn searches_for(&mut self, resolver: &mut Resolver<'_>, id: PredicateId, position: usize) -> bool {
        if let Some(&known) = self.searches.get(&(id, position)) {
            return known;
        }
        self.searches.insert((id, position), false);
        let searches = self.follow_pattern(resolver, id, position) == Some(true);
        self.searches.insert((id, position), searches);
        searches
    }

    /// Whether the argument is handed on anywhere; none if anything else is done with it than unifying it once.
    fn follow_pattern(&mut self, resolver: &mut Resolver<'_>, id: PredicateId, position: usize) -> Option<bool> {
        if resolver.builtin(id).is_some() {
            return None;
        }
        let clauses = resolver.clauses(id).ok().filter(|clauses| clauses.len() <= MAX_SEARCH_SIZE)?;
        let mut is_handed_on = false;
        for clause in clauses.iter() {
            let parameter @ &Expr::Var(var) = &clause.head[position] else { return None };
            if clause.body.len() > MAX_SEARCH_SIZE || clause.occurrences()[var.0 as usize] > 2 {
                return None;
            }
            for goal in clause.body.iter().filter(|goal| !matches!(goal, Goal::Unify(..))) {
                let mut is_used = false;
                goal.for_each_var(&mut |other| is_used |= other == var);
                if !is_used {
                    continue;
                }
                let Goal::Call(module, functor, arguments) = goal else { return None };
                let next = (resolver.resolve((*module, *functor))?, arguments.iter().position(|it| it == parameter)?);
                if next != (id, position) && !self.searches_for(resolver, next.0, next.1) {
                    return None;
                }
                is_handed_on = true;
            }
        }
        Some(is_handed_on)
    }
}

impl CopyKey {
    /// Makes the copy, if it can be compiled. `called` is the original's name at the call, and `names` are those of the
    /// variables in the known arguments.
    fn define(
        &self,
        called: Name,
        mut names: VariableNames,
        depth: usize,
        resolver: &mut Resolver<'_>,
    ) -> Option<Name> {
        let taken: Vec<Expr> = (0..self.taken as u32).map(|var| Expr::Var(Var(var))).collect();
        let originals = resolver.clauses(self.original).ok()?;
        let copy = |clause: &Clause| {
            let mut draft = clause.instantiate(&self.known, &names);
            draft.head.splice(..0, taken.iter().cloned());
            expand::finish(draft, resolver)
        };
        let clauses = originals.iter().map(copy).collect::<Option<_>>()?;

        // The call that the copy stands for has a new variable for each argument that is not known.
        let mut head = taken;
        let argument =
            |known: &Option<Expr>| known.clone().unwrap_or_else(|| head.push_mut(new_var(&mut names)).clone());
        let call = Goal::Call(called.0, called.1, self.known.iter().map(argument).collect());

        let (_, first) = resolver.strip_module(self.known.iter().flatten().next()?, called.0);
        let title = format!("{}({})", resolver.name_of(self.original), resolver.text(callable(first)?.0));
        let name = resolver.reserve(title, head.len());
        let id =
            resolver.define(name, Lineage { provenance: Provenance::Specialised(self.original), depth }, clauses)?;
        if self.caller.is_some() {
            resolver.set_fallback(id, Fallback { head, body: vec![call], inlined: vec![called] });
        }
        Some(name)
    }
}
