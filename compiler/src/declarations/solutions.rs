//! Whether a declared predicate may have a second solution, and where that comes from.
//!
//! The causes that the analysis has found in a procedure are followed into its callees. The error points at the deepest
//! one in the program's own clauses. Some calls need continuations and yet add no solutions, so they are looked
//! through.

use ferrolog_runtime::Machine;
use ferrolog_runtime::builtin::Solutions;
use ferrolog_runtime::database::{Definition, MetaArgument, Place, PredicateId, Role};
use ferrolog_runtime::form::Expr;
use ferrolog_runtime::reader::{Diagnostic, Severity};
use ferrolog_runtime::term::names;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Declaration, is_in_solver};
use crate::explain::reasons::{Cause, ClauseOf, Inquiry, reread};
use crate::ir::{Callee, ProcedureId};
use crate::program::{Interpreted, Name, Target};
use crate::vocabulary::Determinism;
use crate::{Plan, naming};

/// Built-ins that have no more solutions than their goals.
const TRANSPARENT: &[&str] = &["catch", "catch_with_backtrace", "call_cleanup", "setup_call_cleanup", "with_output_to"];

/// The error, if the program does not keep a declaration. `procedure` is the one for its mode, if it is compiled.
pub(super) fn objection(
    m: &mut Machine,
    plan: &Plan,
    declaration: &Declaration,
    procedure: Option<ProcedureId>,
) -> Option<Diagnostic> {
    let target = &plan.program.targets[&(declaration.module, declaration.functor)];
    let indicator = naming::plain_indicator(m, declaration.functor);
    let unproved = |why: &str| {
        let hint = "declare it `nondet`, or declare another predicate that calls it in `once/1`";
        declaration.error(format!("{why}, so it can have several solutions")).with_hint(hint)
    };
    let mut error = match (procedure, target) {
        (_, Target::Interpreted { why: Interpreted::Undefined, .. }) => {
            let error = declaration.error(format!("`{indicator}` is declared, but has no clauses"));
            return Some(error.with_hint("if they are added while the program runs, declare it `dynamic` too"));
        }
        _ if matches!(declaration.determinism, Determinism::Multi | Determinism::Nondet) => return None,
        (Some(id), _) if is_tabled(m, plan, id) => unproved("it is tabled"),
        (Some(id), _) => {
            let inquiry = Inquiry::about_solutions(m, plan);
            let (clause, cause) = Search { m, plan, inquiry, seen: FxHashSet::default() }.procedure(id)?;
            inquiry.describe(clause, cause).with_hint(match cause {
                Cause::Overlap(..) => "make their tests exclusive, cut in the first, or declare the predicate `nondet`",
                Cause::Branches | Cause::SoftCut => {
                    "make it a conditional with `->`, or declare the predicate `nondet`"
                }
                Cause::Calls(_) => "wrap the call in `once/1`, or declare the predicate `nondet`",
            })
        }
        (None, &Target::Interpreted { id: Some(id), why: Interpreted::Table, .. }) => {
            let places = overlapping_facts(m, id, declaration)?;
            let facts = places.into_iter().filter_map(|place| reread(m, place?, Some(id), 0));
            let labels = facts.zip(["after this fact,", "backtracking finds this one"]);
            let error = Diagnostic::error("two of its facts can apply to the same call");
            labels.fold(error, |error, (fact, text)| error.with_label(fact.root().label(text)))
        }
        (None, Target::Interpreted { why: Interpreted::Dynamic, .. }) => unproved("it is dynamic"),
        (None, Target::Builtin(builtin, _)) if builtin.solutions != Solutions::Many => return None,
        (None, _) => unproved("it is not compiled"),
    };
    error.message = format!("`{indicator}` is declared {}, but {}", declaration.determinism, error.message);
    // Of two clauses, the later gives the second solution.
    let culprit = error.labels.last().map(|label| (label.source.clone(), label.span));
    error.location = culprit.or_else(|| Some((declaration.source.clone(), declaration.head)));
    Some(Diagnostic { severity: Severity::Error, code: Some(super::CODE), ..error })
}

fn is_tabled(m: &Machine, plan: &Plan, id: ProcedureId) -> bool {
    matches!(m.database.predicate(plan.program[plan.analysis[id].signature.predicate].id).role, Role::Tabled(_))
}

struct Search<'a> {
    m: &'a Machine,
    plan: &'a Plan,
    inquiry: Inquiry<'a>,
    /// The procedures that have been entered. Recursion only passes on what has its cause elsewhere.
    seen: FxHashSet<ProcedureId>,
}

impl Search<'_> {
    fn procedure(&mut self, id: ProcedureId) -> Option<(ClauseOf, Cause)> {
        if self.plan.analysis[id].summary.effects.many.is_none() || !self.seen.insert(id) {
            return None;
        }
        self.inquiry.causes(id).into_iter().find_map(|(clause, cause)| {
            let here = ((id, clause), cause);
            let callees = match cause {
                Cause::Calls(Callee::Procedure(callee)) => vec![callee],
                Cause::Calls(Callee::Named(name)) if self.is_transparent(id, name) => {
                    self.plan.analysis[id].body.by_name.clone()
                }
                Cause::Calls(Callee::Named(name)) if self.is_absent_constraint(name) => return None,
                Cause::Calls(_) | Cause::Overlap(..) | Cause::Branches | Cause::SoftCut => return Some(here),
            };
            callees.into_iter().find_map(|callee| {
                let deeper = self.procedure(callee)?;
                Some(if self.is_as_written(callee) { deeper } else { here })
            })
        })
    }

    /// Whether the clauses of a procedure are ones that the programmer wrote.
    fn is_as_written(&self, id: ProcedureId) -> bool {
        let database = &self.m.database;
        let is_own = |origin| !database.module(database.predicate(origin).module).is_library;
        naming::origin(self.m, self.plan, id).is_some_and(is_own) && !is_tabled(self.m, self.plan, id)
    }

    /// Whether this posts a constraint, and the compiler was built without the solver that would say so.
    fn is_absent_constraint(&self, name: Name) -> bool {
        let spelling = self.m.atoms.name(name.1.name());
        matches!(self.plan.program.targets[&name], Target::Interpreted { why: Interpreted::Undefined, .. })
            && is_in_solver(spelling)
            && !spelling.contains("label")
    }

    /// Whether all that a procedure's calls of `name` can repeat is the procedures that it calls by name.
    fn is_transparent(&self, id: ProcedureId, name: Name) -> bool {
        let Target::Builtin(builtin, usages) = &self.plan.program.targets[&name] else { return false };
        let mut is_transparent = TRANSPARENT.contains(&builtin.name());
        self.plan.analysis[id].body.clauses.for_each_call(&mut |call| {
            let mut goals = call.inputs.iter().zip(usages).filter(|(_, usage)| **usage == MetaArgument::Closure(0));
            is_transparent &= call.callee != Callee::Named(name) || goals.all(|(goal, _)| self.is_known(goal, name));
        });
        is_transparent
    }

    /// Whether a goal is compiled, or is a built-in with one solution at most.
    fn is_known(&self, goal: &Expr, (module, _): Name) -> bool {
        let Some(goal) = self.plan.program.known_goal(goal, module, MetaArgument::Closure(0)) else { return false };
        let (database, (module, functor)) = (&self.m.database, goal.name);
        let definition = database.visible(module, functor).map(|id| database.predicate(id).definition);
        matches!(self.plan.program.targets.get(&goal.name), Some(Target::Compiled(_)))
            || matches!(definition, Some(Definition::Builtin(builtin)) if builtin.solutions != Solutions::Many)
    }
}

/// The places of two facts of a table that the same inputs match.
fn overlapping_facts(m: &mut Machine, id: PredicateId, declaration: &Declaration) -> Option<[Option<Place>; 2]> {
    let (mut ground, mut open, mut all) = (FxHashMap::default(), Vec::new(), Vec::new());
    for clause in m.database.predicate(id).clauses().cloned().collect::<Vec<_>>() {
        let arguments = clause.load(m)[0].arguments().zip(&declaration.arguments);
        let inputs: Vec<_> = arguments.filter(|(_, declared)| !declared.is_output).map(|(input, _)| input).collect();
        let inputs = m.compound(names::TUPLE, &inputs);
        let is_ground = m.is_ground(inputs);
        let twin = if is_ground { ground.insert(m.store(inputs), clause.place) } else { None };
        let overlaps = if is_ground { &open } else { &all };
        let overlap = || overlaps.iter().find(|&&(other, _)| m.can_unify(other, inputs)).map(|&(_, place)| place);
        if let Some(earlier) = twin.or_else(overlap) {
            return Some([earlier, clause.place]);
        }
        all.push((inputs, clause.place));
        if !is_ground {
            open.push((inputs, clause.place));
        }
    }
    None
}
