//! One walk over a procedure's clauses: from core form to moded form.
//!
//! ```text
//! append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).     as append(ground, ground, out)
//!
//! match A against [X|Xs], read only;  call append(Xs, B) -> Zs;  build C = [X|Zs]
//! ```
//!
//! Goals keep their order. Only the unifications of a head, whose order nothing can see, are sorted so that tests come
//! before bindings.

use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::database::Place;
use ferrolog_runtime::form::{self, Arithmetic, Expr, TypeTest, Var};
use rustc_hash::FxHashSet;

use super::calls::CallPosition;
use super::plan::{self, Branch, ChoiceContext};
use super::state::{State, VarState, Vars};
use super::{Body, Mode, Solver, Summary};
use crate::ir::{Formula, Goal, Inst, ProcedureId};
use crate::program::terms::callable;
use crate::program::{Clause, Predicate, clause_barrier, parameter};

/// A last call is copied into the branches of the conditional before it if there are no more than this.
const MAX_COPIED_CALLS: usize = 6;
/// A first argument is speculated bound if at least this many clauses each commit on a key of their own in it.
const MIN_COMMITTED_KEYS: usize = 6;

pub(super) struct Walker<'a, 'p> {
    pub(super) solver: &'a mut Solver<'p>,
    pub(super) id: ProcedureId,
    pub(super) predicate: &'p Predicate,
    pub(super) by_name: Vec<ProcedureId>,
    /// The clause being walked.
    pub(super) place: Option<Place>,
    /// The instantiation of the template of the latest `findall/3`.
    pub(super) template_inst: Inst,
    next_var: u32,
}

/// What surrounds a conjunction in its clause.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// What its cuts go back to.
    barrier: Var,
    /// Whether all its solutions but the first will be cut.
    first: bool,
    /// Whether nothing follows it in the clause.
    last: bool,
    /// The variables that the goals after it need.
    later: &'a Vars,
}

/// A branch of a choice that has been walked.
struct WalkedBranch {
    goals: Vec<Goal>,
    /// The state at its end; none if that cannot be reached.
    end: Option<State>,
}

pub(super) fn procedure(solver: &mut Solver<'_>, id: ProcedureId) -> (Body, Summary) {
    let provisional = &solver.procedures[id.0];
    let (signature, mut entry) = (provisional.signature.clone(), provisional.entry.clone());
    let predicate = &solver.program[signature.predicate];
    if signature.modes.first() == Some(&Mode::Any) && commits_on_first_argument(predicate) {
        entry[0] = Inst::Bound;
    }
    let mut walker =
        Walker { solver, id, predicate, by_name: Vec::new(), place: None, template_inst: Inst::Any, next_var: 0 };
    let (mut branches, mut exit) = (Vec::new(), None::<Vec<Inst>>);
    for clause in &predicate.clauses {
        let (branch, end) = walker.clause(clause, &signature.modes, &entry, signature.first);
        if let Some(end) = end.filter(|end| !end.is_cold) {
            let insts = (0..entry.len()).map(|position| end.inst(&Expr::Var(parameter(position))));
            exit =
                Some(insts.enumerate().map(|(at, new)| exit.as_ref().map_or(new, |old| old[at].join(new))).collect());
        }
        if let Some(inst) = committed_if_unbound(&branch.goals).and_then(|var| entry.get_mut(var.0 as usize)) {
            *inst = Inst::Bound.min(*inst);
        }
        branches.push(branch);
    }
    let context = walker.choice_context(signature.first, true);
    let clauses = plan::choice(clause_barrier(entry.len()), branches, Vec::new(), context);
    let effects = clauses.effects;
    (Body { clauses, by_name: walker.by_name }, Summary { exit, effects })
}

/// Whether a call with an unbound first argument would only ever reach the first of many clauses.
fn commits_on_first_argument(predicate: &Predicate) -> bool {
    let keyed = || predicate.clauses.iter().filter_map(|clause| Some((clause.head[0].key()?, clause)));
    keyed().all(|(_, clause)| clause.body.contains(&form::Goal::Cut))
        && keyed().map(|(key, _)| key).collect::<FxHashSet<_>>().len() >= MIN_COMMITTED_KEYS
}

/// The variable that is bound in all later alternatives, if this one starts with `var(X), !`.
fn committed_if_unbound(goals: &[Goal]) -> Option<Var> {
    if let [Goal::Test(TypeTest::Var, var), Goal::Cut(_), ..] = goals { Some(*var) } else { None }
}

/// Builds the pending terms that one branch of a choice could change for another to see.
fn build_shared_terms(choice: &form::Goal, state: &mut State, out: &mut Vec<Goal>) {
    let form::Goal::If(conditional) = choice else { return state.define_compounds(out) };
    let mut seen = Vars::new();
    conditional.condition.iter().for_each(|goal| goal.for_each_var(&mut |var| _ = seen.insert(var)));
    state.close(&mut seen);
    state.pending_compounds().into_iter().filter(|var| seen.contains(var)).for_each(|var| state.define(var, out));
}

/// The number of ways through a goal that end in a unification, which may be one that makes an output.
fn ways_that_unify(goal: &form::Goal) -> Option<usize> {
    let branches = goal.branches();
    let branches =
        branches.get(usize::from(matches!(goal, form::Goal::If(_)))..).filter(|branches| !branches.is_empty())?;
    let unifies = branches.iter().copied().flatten().any(|goal| matches!(goal, form::Goal::Unify(..)));
    unifies.then(|| branches.iter().map(|branch| branch.last().and_then(ways_that_unify).unwrap_or(1)).sum())
}

impl Walker<'_, '_> {
    pub(super) fn temporary(&mut self) -> Var {
        self.next_var += 1;
        Var(self.next_var - 1)
    }

    fn choice_context(&self, first: bool, are_clauses: bool) -> ChoiceContext {
        ChoiceContext {
            first,
            are_clauses,
            suspends: self.solver.program.effects.suspends(),
            mutates: self.predicate.mutates,
            changes_flags: self.solver.program.effects.changes_code(),
        }
    }

    pub(super) fn unify(&mut self, left: &Expr, right: &Expr, state: &mut State, out: &mut Vec<Goal>) {
        state.unify(left, right, || self.temporary(), out);
    }

    /// The variable for a goal to put its result in, and the term to unify it with afterwards unless it is that term.
    pub(super) fn result<'e>(&mut self, term: &'e Expr, inst: Inst, state: &mut State) -> (Var, Option<&'e Expr>) {
        let (var, term) = state.fresh(term).map_or_else(|| (self.temporary(), Some(term)), |var| (var, None));
        state.know(var, inst);
        (var, term)
    }

    fn clause(&mut self, clause: &Clause, modes: &[Mode], entry: &[Inst], first: bool) -> (Branch, Option<State>) {
        (self.place, self.next_var) = (clause.place, clause.names.len() as u32);
        let (mut state, mut goals) = (State::default(), Vec::new());
        let (mut inputs, outputs): (Vec<usize>, Vec<usize>) = (0..modes.len()).partition(|&at| modes[at] != Mode::Out);
        inputs.iter().for_each(|&position| state.know(parameter(position), entry[position]));
        inputs.sort_by_key(|&position| entry[position].max(Inst::Ground));
        for &position in &inputs {
            self.unify(&Expr::Var(parameter(position)), &clause.head[position], &mut state, &mut goals);
        }
        let head = goals.len();
        outputs.iter().for_each(|&at| state.set(parameter(at), VarState::Pending(clause.head[at].clone().into())));

        let later = outputs.into_iter().map(parameter).collect();
        let context = Context { barrier: clause_barrier(modes.len()), first, last: true, later: &later };
        let mut end = self.conjunction(&clause.body.iter().collect::<Vec<_>>(), state, context, &mut goals);
        if let Some(end) = &mut end {
            later.iter().for_each(|&output| end.define(output, &mut goals));
        }
        (Branch { goals, head, place: clause.place }, end)
    }

    /// Returns the state after the goals, unless they cannot all succeed.
    fn conjunction(
        &mut self,
        goals: &[&form::Goal],
        mut state: State,
        context: Context<'_>,
        out: &mut Vec<Goal>,
    ) -> Option<State> {
        for (index, &goal) in goals.iter().enumerate() {
            let rest = &goals[index + 1..];
            let first = rest.first().map_or(context.first, |next| **next == form::Goal::Cut);
            match goal {
                form::Goal::Unify(left, right) => self.unify(left, right, &mut state, out),
                form::Goal::Is(result, value) => self.is(result, value, &mut state, out),
                form::Goal::Compare(comparison, left, right) => {
                    let [left, right] = [left, right].map(|side| self.formula(side, &mut state, out));
                    out.push(Goal::Compare(*comparison, left, right, None));
                }
                form::Goal::Identical(same, left, right) => {
                    let comparison = if *same { Comparison::Equal } else { Comparison::Unequal };
                    Walker::order(comparison, &[left.clone(), right.clone()], &mut state, out);
                }
                form::Goal::Test(test, term) => self.test(*test, term, &mut state, out)?,
                form::Goal::Call(module, functor, arguments) => {
                    let site = CallPosition { first, last: context.last && rest.is_empty() };
                    self.call((*module, *functor), arguments, site, &mut state, out)?;
                }
                form::Goal::Cut => out.push(Goal::Cut(context.barrier)),
                form::Goal::Fail => {
                    out.push(Goal::Fail);
                    return None;
                }
                form::Goal::Barrier(_) => unreachable!("a clause with a barrier goal is interpreted"),
                form::Goal::Or(_) | form::Goal::If(_) => {
                    // With the last call inside each branch, what a branch leaves unbound can be that call's output.
                    let is_copied = matches!(rest, [form::Goal::Call(..)])
                        && context.last
                        && ways_that_unify(goal).is_some_and(|ways| ways <= MAX_COPIED_CALLS);
                    if is_copied {
                        return self.choice(goal, rest, state, context, out);
                    }
                    let mut later = context.later.clone();
                    rest.iter().for_each(|goal| goal.for_each_var(&mut |var| _ = later.insert(var)));
                    let inner = Context { first, last: context.last && rest.is_empty(), later: &later, ..context };
                    state = self.choice(goal, &[], state, inner, out)?;
                }
            }
        }
        Some(state)
    }

    fn is(&mut self, result: &Expr, value: &Arithmetic, state: &mut State, out: &mut Vec<Goal>) {
        let formula = self.formula(value, state, out);
        let program = self.solver.program;
        let (var, term) = self.result(result, formula.inst(program.floats.are_used, program.iso), state);
        out.push(Goal::Is(var, formula, None));
        if let Some(term) = term {
            self.unify(term, &Expr::Var(var), state, out);
        }
    }

    fn formula(&mut self, expression: &Arithmetic, state: &mut State, out: &mut Vec<Goal>) -> Formula {
        match expression {
            Arithmetic::Leaf(leaf) => match state.substitute(leaf, out) {
                Expr::Atomic(constant) if constant.is_small_int() => Formula::Int(constant.int_value()),
                constant if self.solver.program.floats.constants.contains_key(&constant) => {
                    let name = callable(&constant).map(|(name, _)| name);
                    Formula::Float(self.solver.program.floats.constants[&constant], name)
                }
                leaf => {
                    let var = state.variable(&leaf, || self.temporary(), out);
                    let inst = state.inst(&Expr::Var(var));
                    state.learn(&Expr::Var(var), Inst::Ground);
                    Formula::Var(var, inst)
                }
            },
            Arithmetic::Unary(function, operand) => Formula::Unary(*function, self.formula(operand, state, out).into()),
            Arithmetic::Binary(function, operands) => {
                Formula::Binary(*function, operands.each_ref().map(|operand| self.formula(operand, state, out)).into())
            }
        }
    }

    pub(super) fn order(comparison: Comparison, sides: &[Expr], state: &mut State, out: &mut Vec<Goal>) {
        for var in sides.iter().filter_map(|side| state.fresh(side)).collect::<Vec<_>>() {
            state.define(var, out);
        }
        let sides = state.values(sides, out);
        if comparison == Comparison::Equal {
            let inst = state.inst(&sides[0]).min(state.inst(&sides[1]));
            sides.iter().for_each(|side| state.learn(side, inst));
        }
        out.push(Goal::Order(comparison, sides[0].clone(), sides[1].clone()));
    }

    /// Returns none if the test is bound to fail.
    fn test(&mut self, test: TypeTest, term: &Expr, state: &mut State, out: &mut Vec<Goal>) -> Option<()> {
        if state.fresh(term).is_some() {
            if test == TypeTest::Var {
                return Some(());
            }
            out.push(Goal::Fail);
            return None;
        }
        let var = state.variable(term, || self.temporary(), out);
        out.push(Goal::Test(test, var));
        match test {
            TypeTest::Var => state.know(var, Inst::Any),
            TypeTest::Integer => state.know(var, Inst::Int),
            TypeTest::Float => state.know(var, Inst::Float),
            TypeTest::Atom | TypeTest::AtomOrNil | TypeTest::Number | TypeTest::Atomic => {
                state.learn(&Expr::Var(var), Inst::Ground)
            }
            TypeTest::Nonvar | TypeTest::Compound | TypeTest::Callable | TypeTest::CallableOrNil => {
                state.learn(&Expr::Var(var), Inst::Bound)
            }
        }
        Some(())
    }

    /// Walks a disjunction or a conditional, with `tail` at the end of each branch.
    fn choice(
        &mut self,
        goal: &form::Goal,
        tail: &[&form::Goal],
        mut state: State,
        context: Context<'_>,
        out: &mut Vec<Goal>,
    ) -> Option<State> {
        if self.predicate.mutates {
            build_shared_terms(goal, &mut state, out);
        }
        let barrier = self.temporary();
        let branch = |walker: &mut Self, goals: &[form::Goal], state: Option<State>, mut before: Vec<Goal>| {
            let goals: Vec<&form::Goal> = goals.iter().chain(tail.iter().copied()).collect();
            let end = state.and_then(|state| walker.conjunction(&goals, state, context, &mut before));
            WalkedBranch { goals: before, end }
        };
        let walked = match goal {
            // The condition of a soft cut, alone: its cuts are local, and it keeps its solutions.
            form::Goal::If(scope) if scope.soft => {
                let (mut goals, condition) = (Vec::new(), scope.condition.iter().collect::<Vec<_>>());
                let end = self.conjunction(
                    &condition,
                    state.clone(),
                    Context { barrier, last: false, ..context },
                    &mut goals,
                );
                vec![WalkedBranch { goals, end }]
            }
            form::Goal::If(conditional) => {
                let mut later = context.later.clone();
                conditional
                    .then
                    .iter()
                    .chain(tail.iter().copied())
                    .for_each(|goal| goal.for_each_var(&mut |var| _ = later.insert(var)));
                let (mut goals, passed) = self.condition(&conditional.condition, state.clone(), &later);
                if passed.is_some() {
                    goals.push(Goal::Cut(barrier));
                }
                let mut failed = state.clone();
                if let Some(var) = committed_if_unbound(&goals) {
                    failed.learn(&Expr::Var(var), Inst::Bound);
                }
                // A condition that is known to hold leaves nothing to the other branch.
                let always_holds = goals.first() == Some(&Goal::Cut(barrier));
                let mut walked = vec![branch(self, &conditional.then, passed, goals)];
                if !always_holds {
                    walked.push(branch(self, &conditional.otherwise, Some(failed), Vec::new()));
                }
                walked
            }
            _ => {
                goal.branches().into_iter().map(|goals| branch(self, goals, Some(state.clone()), Vec::new())).collect()
            }
        };
        self.join(barrier, walked, state, context, out)
    }

    fn condition(&mut self, goals: &[form::Goal], state: State, later: &Vars) -> (Vec<Goal>, Option<State>) {
        let (barrier, mut out) = (self.temporary(), Vec::new());
        let context = Context { barrier, first: true, last: false, later };
        let end = self.conjunction(&goals.iter().collect::<Vec<_>>(), state.clone(), context, &mut out);
        if !goals.iter().any(form::Goal::cuts) {
            return (out, end);
        }
        let mut scope = Vec::new();
        let end = self.join(barrier, vec![WalkedBranch { goals: out, end }], state, context, &mut scope);
        (scope, end)
    }

    /// Makes a choice of the `walked` branches, which all began at `state`, and has them agree on the variables needed
    /// later.
    fn join(
        &mut self,
        barrier: Var,
        mut walked: Vec<WalkedBranch>,
        mut state: State,
        context: Context<'_>,
        out: &mut Vec<Goal>,
    ) -> Option<State> {
        let mut needed = context.later.clone();
        state.close(&mut needed);
        needed.retain(|&var| !matches!(state.get(var), VarState::Known(..)));
        // At the end of a clause the outputs are built inside, where a last call can leave a hole in them.
        let mut defines: Vars = context.later.intersection(&needed).copied().filter(|_| context.last).collect();
        loop {
            for WalkedBranch { goals, end } in &mut walked {
                if let Some(end) = end {
                    defines.iter().for_each(|&var| end.define(var, goals));
                }
            }
            let ends = || walked.iter().filter_map(|branch| branch.end.as_ref());
            let is_changed = |var: &Var| !context.last && ends().any(|end| end.get(*var) != state.get(*var));
            let changed: Vec<Var> = needed.difference(&defines).copied().filter(is_changed).collect();
            if changed.is_empty() {
                break;
            }
            defines.extend(changed);
        }
        let mut ends: Vec<State> = walked.iter_mut().filter_map(|branch| branch.end.take()).collect();
        state.is_cold = ends.iter().all(|end| end.is_cold);
        ends.retain(|end| end.is_cold == state.is_cold);
        let branches =
            walked.into_iter().map(|branch| Branch { goals: branch.goals, head: 0, place: self.place }).collect();
        let choice_context = self.choice_context(context.first, false);
        out.push(Goal::Choice(plan::choice(barrier, branches, defines.iter().copied().collect(), choice_context)));
        if ends.is_empty() {
            out.push(Goal::Unreachable);
            return None;
        }
        for var in (0..self.next_var).map(Var) {
            let shape = match state.get(var) {
                VarState::Known(_, shape) => shape.clone(),
                _ if defines.contains(&var) => None,
                _ => continue,
            };
            let insts = ends.iter().map(|end| end.inst(&Expr::Var(var)));
            state.set(var, VarState::Known(insts.reduce(Inst::join).unwrap_or(Inst::Any), shape));
        }
        Some(state)
    }
}
