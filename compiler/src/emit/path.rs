//! What the emitter knows at one point on one path through a procedure.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use ferrolog_runtime::form::Var;
use proc_macro2::{Ident, TokenStream};
use syn::Lifetime;

use super::choices::SplitChoice;
use crate::ir::{Alternative, Choice, Goal};

/// A defined variable.
#[derive(Clone, Debug)]
pub(super) struct Local {
    /// The Rust variable that holds its value as it was defined, which stays valid if bindings are undone.
    pub(super) original: Ident,
    /// The one that holds its value as dereferenced so far.
    pub(super) current: Ident,
    /// Whether `current` is known to be dereferenced and bound.
    pub(super) is_bound: bool,
}

/// What follows an alternative that has succeeded.
#[derive(Clone)]
pub(super) enum Exit {
    /// The procedure succeeds.
    Return,
    /// The block with this label ends, with the values of these variables.
    Join(Lifetime, Vec<Var>),
    /// This function is called with these variables.
    Goto(Ident, Vec<Var>),
}

/// Whether an alternative has passed its guard, and what has then become of the later ones.
#[derive(Clone)]
pub(super) enum Commitment {
    /// In its guard. The later alternatives exist only as code that failure jumps to.
    Guarding {
        checkpoint: Option<Ident>,
        /// How to fail once the guard has been passed.
        fail: TokenStream,
    },
    Committed,
    /// The later alternatives are in a choice point.
    Pushed,
}

/// A choice that is in progress.
#[derive(Clone)]
pub(super) struct ChoiceLevel<'a> {
    pub(super) choice: &'a Choice,
    pub(super) index: usize,
    pub(super) commitment: Commitment,
    /// The variables that were defined when it began.
    pub(super) before: Rc<BTreeSet<Var>>,
    /// The goals that follow it in the enclosing alternative.
    pub(super) after: &'a [Goal],
    pub(super) exit: Exit,
    /// The functions of its alternatives, if it pushes choice points.
    pub(super) split: Option<Rc<SplitChoice<'a>>>,
}

impl<'a> ChoiceLevel<'a> {
    pub(super) fn alternative(&self) -> &'a Alternative {
        &self.choice.alternatives[self.index]
    }

    pub(super) fn is_guarding(&self) -> bool {
        matches!(self.commitment, Commitment::Guarding { .. })
    }

    pub(super) fn checkpoint(&self) -> Option<&Ident> {
        if let Commitment::Guarding { checkpoint, .. } = &self.commitment { checkpoint.as_ref() } else { None }
    }
}

#[derive(Clone)]
pub(super) struct Path<'a> {
    pub(super) locals: BTreeMap<Var, Local>,
    /// The choices in progress. The first is among the clauses.
    pub(super) levels: Vec<ChoiceLevel<'a>>,
    /// An expression that fails.
    pub(super) fail: TokenStream,
}

impl<'a> Path<'a> {
    pub(super) fn level(&self) -> &ChoiceLevel<'a> {
        self.levels.last().expect("goals are inside a choice")
    }

    pub(super) fn level_mut(&mut self) -> &mut ChoiceLevel<'a> {
        self.levels.last_mut().expect("goals are inside a choice")
    }

    /// The goals of the innermost alternative.
    pub(super) fn goals(&self) -> &'a [Goal] {
        &self.level().alternative().goals
    }

    pub(super) fn is_defined(&self, var: Var) -> bool {
        self.locals.contains_key(&var)
    }

    pub(super) fn define(&mut self, var: Var, ident: Ident, is_bound: bool) {
        self.locals.insert(var, Local { original: ident.clone(), current: ident, is_bound });
    }

    pub(super) fn current(&self, vars: &[Var]) -> Vec<Ident> {
        vars.iter().map(|var| self.locals[var].current.clone()).collect()
    }

    pub(super) fn originals(&self, vars: &[Var]) -> Vec<Ident> {
        vars.iter().map(|var| self.locals[var].original.clone()).collect()
    }

    /// Whether bindings made now may be undone by a jump.
    pub(super) fn is_tentative(&self) -> bool {
        self.levels.iter().any(|level| level.checkpoint().is_some())
    }

    /// The variables that `goals` or anything after the innermost choice mention.
    pub(super) fn mentioned(&self, goals: &[Goal]) -> BTreeSet<Var> {
        let mut vars = BTreeSet::new();
        let afters = self.levels.iter().flat_map(|level| level.after);
        goals.iter().chain(afters).for_each(|goal| goal.for_each_var(&mut |var| _ = vars.insert(var)));
        vars
    }
}
