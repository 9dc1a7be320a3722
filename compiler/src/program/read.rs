//! Reading the loaded program into core form: the clauses of a predicate, if it is fit to compile, and what is inside
//! the literals that they hold.

use std::rc::Rc;

use ferrolog_runtime::arithmetic::Function;
use ferrolog_runtime::database::{ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal, Literal, Var, lower, running_form};
use ferrolog_runtime::load::Keeping;
use ferrolog_runtime::number::{Context, Number};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Term, database};
use rustc_hash::FxHashMap;

use super::terms::rename;
use super::{Clause, Interpreted, Resolver};

/// Argument positions are kept in 64-bit masks.
const MAX_ARITY: usize = 64;
const MAX_CLAUSES: usize = 2500;
/// More facts than this are a table.
pub(super) const MAX_FACTS: usize = 100;
pub(crate) const MAX_GOALS: usize = 160;
const MAX_VARIABLES: usize = 256;
/// Deeper control constructs would take rustc past its own limits.
const MAX_NESTING: usize = 48;

/// What an arithmetic operand that is not a variable comes to.
pub(crate) enum Operand {
    /// A finite float, such as `1.5` or `pi`.
    Float(f64),
    /// Any other number or constant.
    Constant,
    /// A function that may give another value each time, or one that is too large or too odd to be worth compiling.
    Opaque,
    /// Not a number or a function.
    Other,
}

fn nesting(goals: &[Goal]) -> usize {
    goals.iter().flat_map(Goal::branches).map(|branch| 1 + nesting(branch)).max().unwrap_or(0)
}

/// Whether a clause takes its cut barrier as a term, which only the interpreter can give.
fn needs_interpreter(clause: &Clause) -> bool {
    let mut found = false;
    clause.for_each_goal(&mut |goal| found |= matches!(goal, Goal::Barrier(_)));
    found
}

fn is_too_large(clause: &Clause) -> bool {
    let (mut goals, mut is_wide) = (0, false);
    clause.for_each_goal(&mut |goal| {
        goals += 1;
        is_wide |= matches!(goal, Goal::Call(_, functor, _) if functor.arity() > MAX_VARIABLES);
    });
    is_wide
        || goals > MAX_GOALS
        || clause.head.len() > MAX_ARITY
        || clause.names.len() > MAX_VARIABLES
        || nesting(&clause.body) > MAX_NESTING
}

/// Why these clauses cannot be compiled, if they cannot.
pub(super) fn obstacle(clauses: &[Clause]) -> Option<Interpreted> {
    if clauses.iter().any(needs_interpreter) {
        return Some(Interpreted::NeedsInterpreter);
    }
    clauses.iter().any(is_too_large).then_some(Interpreted::TooLarge)
}

impl Resolver<'_> {
    /// The clauses of a predicate that is not a built-in, before any pass has rewritten them, if it can be compiled.
    pub(crate) fn clauses(&mut self, id: PredicateId) -> Result<Rc<[Clause]>, Interpreted> {
        if !self.clauses.contains_key(&id) {
            let clauses = if self.is_foreign(id) { Err(Interpreted::Foreign) } else { self.read_predicate(id) };
            self.clauses.insert(id, clauses);
        }
        self.clauses[&id].clone()
    }

    pub(super) fn read_predicate(&mut self, id: PredicateId) -> Result<Rc<[Clause]>, Interpreted> {
        let predicate = self.m.database.predicate(id);
        if predicate.dynamic || self.effects.inference.redeclared.contains_key(&predicate.functor) {
            return Err(Interpreted::Dynamic);
        }
        if predicate.runs_in_callers_context() {
            return Err(Interpreted::Transparent);
        }
        let is_data = |&(file, keeping): &(_, Keeping)| {
            predicate.file == Some(file) && matches!(keeping, Keeping::Data | Keeping::DataWithCopy)
        };
        let is_guessed = predicate.file.is_some_and(|file| self.rehearsal.guessed.contains(&file));
        if self.rehearsal.kept.iter().any(is_data) || is_guessed && predicate.clauses().all(|clause| !clause.is_rule())
        {
            return Err(Interpreted::Data);
        }
        if predicate.clause_count() > MAX_FACTS && predicate.clauses().all(|clause| !clause.is_rule()) {
            return Err(Interpreted::Table);
        }
        if predicate.clause_count() > MAX_CLAUSES || predicate.functor.arity() > MAX_ARITY {
            return Err(Interpreted::TooLarge);
        }
        let stored: Vec<_> = predicate.clauses().cloned().collect();
        let clauses: Rc<[Clause]> = stored.iter().map(|clause| self.read_clause(clause)).collect();
        obstacle(&clauses).map_or(Ok(clauses), Err)
    }

    fn read_clause(&mut self, clause: &database::Clause) -> Clause {
        let m = &mut *self.m;
        let [head, body] = running_form(m, clause);
        let whole = m.structure(names::NECK, [head, body]);
        let source_names = self.rehearsal.variable_names.get(&clause.id()).into_iter().flatten();
        let named: FxHashMap<Term, &Box<str>> = m.variables(whole).into_iter().zip(source_names).collect();
        // Variables are numbered as they are met, so these take the first numbers.
        let reserved = head.arguments().len() + 1;
        let mut arguments: Vec<Term> = (0..reserved).map(|_| m.new_var()).collect();
        arguments.extend(head.arguments());
        let head = m.compound(names::TUPLE, &arguments);
        let (mut core, variables) = lower(m, [head, body], clause.module);
        Clause {
            head: core.head.split_off(reserved),
            body: core.body,
            names: variables.iter().map(|var| named.get(var).copied().cloned().unwrap_or_default()).collect(),
            place: clause.place,
            expanded: core.expanded,
        }
    }

    /// A literal that is a compound term, with its outermost functor written out.
    pub(crate) fn open_literal(&mut self, literal: &Literal) -> Option<Expr> {
        let values: Vec<Term> = literal.variables.iter().map(|_| self.m.new_var()).collect();
        let term = self.m.load_template(&literal.template, &values).deref();
        let functor = term.as_compound()?.functor();
        let (core, met) = lower(self.m, [term, names::TRUE.into()], ModuleId::USER);
        let own: FxHashMap<Term, Var> = values.into_iter().zip(literal.variables.iter().copied()).collect();
        let mut opened = Expr::Compound(functor, core.head);
        rename(&mut opened, &mut |var| own[&met[var.0 as usize]]);
        Some(opened)
    }

    /// The text of a literal that is a string.
    pub(crate) fn string(&mut self, literal: &Literal) -> Option<String> {
        let values = vec![Term::NIL; literal.variables.len()];
        let term = self.m.load_template(&literal.template, &values).deref();
        term.deref().as_str().map(str::to_owned)
    }

    /// Classifies a leaf of an arithmetic expression.
    pub(crate) fn operand(&mut self, leaf: &Expr) -> Operand {
        let term = leaf.build(self.m, &mut |m, _| m.new_var());
        let value = match term.functor().and_then(|functor| self.m.function(functor)) {
            // The code will run only while floats are plain, whatever the flags are now.
            Some(Function::Constant(constant)) if constant.is_pure() => constant.apply(&mut Context::default()).ok(),
            Some(_) => return Operand::Opaque,
            None if term.is_number() => term.as_number(),
            None => return Operand::Other,
        };
        match value {
            Some(Number::Float(value)) if value.is_finite() => Operand::Float(value),
            _ => Operand::Constant,
        }
    }
}
