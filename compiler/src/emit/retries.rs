//! Describing the clauses that a choice point has left, so that the runtime can remove one that could only fail.

use ferrolog_runtime::form::Var;
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Machine, Term};
use proc_macro2::Ident;
use quote::quote;
use rustc_hash::FxHashMap;

use super::unit::{Unit, number};
use crate::ir::{Alternative, Choice, Goal};

/// A term whose arguments are what the first unifications of a clause require of `saved`.
fn head(m: &mut Machine, clause: &Alternative, saved: &[Var]) -> Term {
    let mut values = FxHashMap::default();
    let mut value = |m: &mut Machine, var: Var| *values.entry(var).or_insert_with(|| m.new_var());
    for goal in clause.goals.iter().take_while(|goal| matches!(goal, Goal::Match(..) | Goal::Require(_))) {
        if let Goal::Match(var, pattern) = goal {
            let (term, required) = (value(m, *var), pattern.to_expr().build(m, &mut value));
            m.unify(term, required);
        }
    }
    let arguments: Vec<Term> = saved.iter().map(|&var| value(m, var)).collect();
    m.compound(names::TUPLE, &arguments)
}

impl Unit<'_> {
    /// Adds to the program's table the `blocks` that go on at each of some clauses, whose choice points save `saved`.
    pub(super) fn describe_retries(&mut self, clauses: &Choice, saved: &[Var], blocks: Vec<(usize, Ident)>) {
        let heads: Vec<Term> = clauses.alternatives.iter().map(|clause| head(self.m, clause, saved)).collect();
        // A clause that requires nothing can always be tried.
        let open = heads.iter().rposition(|head| head.arguments().all(Term::is_var));
        let blocks: Vec<_> = blocks.into_iter().filter(|&(first, _)| Some(first) > open).collect();
        if blocks.is_empty() {
            return;
        }
        let heads = self.m.list(heads);
        let heads = self.m.store_plain(heads);
        let heads = self.embed(&heads);
        for (first, block) in blocks {
            let first = number(first);
            self.retries.push(quote!(Retry { block: #block, heads: #heads, first: #first }));
        }
    }
}
