//! The moded form of a procedure, which the analysis makes and the emitter translates to Rust.
//!
//! Here each unification has a direction, each call has inputs and outputs, and clauses, disjunctions and conditionals
//! are all one construct, the [`Choice`], with a plan for trying its alternatives.
//!
//! A variable is *defined* by the first goal that mentions it. One that first occurs in an [`Expr`] is a new unbound
//! variable.

use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::database::{ModuleId, Place};
use ferrolog_runtime::form::{Expr, TypeTest, Var};
use ferrolog_runtime::number::{Binary, Unary};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Functor, Term};

use crate::program::Name;

/// A procedure's position in the analysis.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(crate) struct ProcedureId(pub(crate) usize);

/// An instantiation: how far a term is speculated to be bound, from the most to the least precise. Code checks a
/// speculation where it relies on it, and deoptimises if it is wrong, so that costs time and nothing else.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(crate) enum Inst {
    Int,
    Float,
    Ground,
    /// Bound, and if it is a list cell then so is its tail: a list of anything.
    Spine,
    Bound,
    Any,
}

impl Inst {
    /// The instantiation of a term that has one or the other.
    pub(crate) fn join(self, other: Inst) -> Inst {
        if self == other { self } else { self.max(other).max(Inst::Ground) }
    }

    pub(crate) fn is_ground(self) -> bool {
        self <= Inst::Ground
    }

    /// The instantiation of the argument at `position` of such a term.
    pub(crate) fn of_argument(self, functor: Functor, position: usize) -> Inst {
        match self {
            Inst::Int | Inst::Float | Inst::Ground => Inst::Ground,
            Inst::Spine if functor == Functor::CONS && position == 1 => Inst::Spine,
            Inst::Spine | Inst::Bound | Inst::Any => Inst::Any,
        }
    }
}

/// What a unification does if it meets an unbound variable.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Access {
    /// It expects none, and deoptimises.
    Read,
    /// It binds it.
    Write,
}

/// The side of a unification that is written out.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Pattern {
    /// Anything, which becomes the value of a variable.
    Define(Var),
    /// An atom or a number that needs no heap.
    Constant(Term, Access),
    Compound(Functor, Vec<Pattern>, Access),
    /// A term that is built, if need be, and then unified.
    Equal(Expr, Access),
}

/// A pure arithmetic expression.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Formula {
    Var(Var, Inst),
    /// An integer that needs no heap.
    Int(i64),
    /// A float, with its name if it is a constant such as `pi`, which other flags would round another way.
    Float(f64, Option<Atom>),
    Unary(Unary, Box<Formula>),
    Binary(Binary, Box<[Formula; 2]>),
}

/// The constraint that some arithmetic stands for, which it does only as long as its operands are integers.
pub(crate) type Constraint = Name;

/// A built-in in one mode, which a method of the machine runs in line without binding anything.
#[derive(PartialEq, Debug)]
pub(crate) struct Intrinsic {
    pub(crate) predicate: &'static str,
    /// For each argument, whether it is an output.
    pub(crate) outputs: &'static [bool],
    pub(crate) method: &'static str,
    pub(crate) can_fail: bool,
    /// Whether it may be run again: it has no effect, and binding a variable in its inputs cannot change its result.
    pub(crate) is_stable: bool,
    /// The instantiation of its inputs once it has succeeded.
    pub(crate) shows: Inst,
}

/// What a call calls.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Callee {
    Procedure(ProcedureId),
    /// A built-in that is expected to return.
    Builtin(Name),
    /// A search of the database, by a predicate of facts or by `retract/1`, whose other solutions will be cut.
    Lookup(Name),
    /// Anything else, by name and with a continuation.
    Named(Name),
    /// Anything that is not expected to be called at all. The code deoptimises before it.
    Cold(Name),
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Call {
    pub(crate) callee: Callee,
    /// The procedure for the call's own mode, if the callee is the twin that has its code.
    pub(crate) inferred: Option<ProcedureId>,
    pub(crate) inputs: Vec<Expr>,
    pub(crate) outputs: Vec<Var>,
    pub(crate) effects: Effects,
    /// For a procedure, the name by which it is called, unless that is its own.
    pub(crate) alias: Option<Name>,
    /// The variables whose terms are built after the call though the clause has them before it. Should the call have
    /// several solutions after all, they must be built once, as a change to them may outlast backtracking.
    pub(crate) pending: Vec<Var>,
    pub(crate) handler: Option<Box<Handler>>,
}

/// The rest of a `catch/3` around a call. An exception deoptimises, so only a resume clause has any use for it.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Handler {
    pub(crate) module: ModuleId,
    pub(crate) catcher: Expr,
    pub(crate) recovery: Expr,
}

impl Call {
    pub(crate) fn new(callee: Callee, inputs: Vec<Expr>, effects: Effects) -> Call {
        let (outputs, pending) = Default::default();
        Call { callee, inferred: None, inputs, outputs, effects, alias: None, pending, handler: None }
    }

    /// The callee as the analysis chose it, which is the one to tell a person of.
    pub(crate) fn inferred_callee(&self) -> Callee {
        self.inferred.map_or(self.callee, Callee::Procedure)
    }
}

impl Handler {
    pub(crate) fn for_each_var(&self, visit: &mut impl FnMut(Var)) {
        [&self.catcher, &self.recovery].into_iter().for_each(|part| part.for_each_var(visit));
    }
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Goal {
    /// Defines a variable as a term. It is a new unbound variable if the term is the variable itself.
    Build(Var, Expr),
    /// Unifies a defined variable with a pattern.
    Match(Var, Pattern),
    /// Deoptimises unless a variable is atomic.
    Require(Var),
    /// Defines a variable as a number.
    Is(Var, Formula, Option<Constraint>),
    Compare(Comparison, Formula, Formula, Option<Constraint>),
    /// Compares in the standard order of terms.
    Order(Comparison, Expr, Expr),
    Test(TypeTest, Var),
    /// Runs an intrinsic with inputs and outputs, for a call in a module.
    Inline(&'static Intrinsic, Vec<Expr>, Vec<Var>, ModuleId),
    Call(Call),
    /// Cuts back to the start of the choice that has this barrier.
    Cut(Var),
    Fail,
    /// Follows a goal that never succeeds.
    Unreachable,
    Choice(Choice),
}

/// The name of the built-in that makes a comparison in the standard order of terms.
pub(crate) fn order_name(comparison: Comparison) -> Atom {
    match comparison {
        Comparison::Less => names::BEFORE,
        Comparison::Equal => names::IDENTICAL,
        Comparison::AtMost => names::NOT_AFTER,
        Comparison::Greater => names::AFTER,
        Comparison::AtLeast => names::NOT_BEFORE,
        Comparison::Unequal => names::NOT_IDENTICAL,
    }
}

/// Alternatives, tried in order.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Choice {
    pub(crate) barrier: Var,
    pub(crate) alternatives: Vec<Alternative>,
    /// The variables that every alternative defines for the goals that follow.
    pub(crate) defines: Vec<Var>,
    pub(crate) switch: Option<Switch>,
    pub(crate) effects: Effects,
}

/// The variable whose key rules alternatives out before they are tried.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Switch {
    pub(crate) var: Var,
    pub(crate) access: Access,
}

/// The principal functor or the constant by which a switch tells terms apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Key {
    Constant(Term),
    Compound(Functor),
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Alternative {
    pub(crate) goals: Vec<Goal>,
    /// How many goals are the unifications of a clause's head.
    pub(crate) head: usize,
    /// The key that the switch variable must have.
    pub(crate) key: Option<Key>,
    /// How many goals run before any choice point is pushed. If one fails, control goes straight to the next
    /// alternative.
    pub(crate) guard: usize,
    /// Whether its guard is tests that rule out all later alternatives.
    pub(crate) is_exclusive: bool,
    /// The later alternatives that may still succeed after the guard has. A choice point is pushed only for these.
    pub(crate) overlaps: Vec<usize>,
}

/// Why code may have several solutions, or needs continuations.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Reason {
    /// Two clauses may both apply.
    Overlap([Option<Place>; 2]),
    /// A clause holds a disjunction whose branches may both apply.
    Branches(Option<Place>),
    /// A clause makes a call.
    Calls(Option<Place>, Callee),
    /// Direct code is switched off, or the predicate is too large for it.
    Level,
}

/// The determinism of some code, and whether it binds anything.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub(crate) struct Effects {
    pub(crate) can_fail: bool,
    /// It may bind or change a term that existed before it.
    pub(crate) binds: bool,
    /// It may have more than one solution.
    pub(crate) many: Option<Reason>,
    /// It needs frames or choice points, so it cannot be direct code.
    pub(crate) blocks: Option<Reason>,
}

impl Effects {
    #[must_use]
    pub(crate) fn or(self, other: Effects) -> Effects {
        Effects {
            can_fail: self.can_fail || other.can_fail,
            binds: self.binds || other.binds,
            many: self.many.or(other.many),
            blocks: self.blocks.or(other.blocks),
        }
    }

    /// The effects of a conjunction.
    pub(crate) fn of(goals: &[Goal]) -> Effects {
        goals.iter().fold(Effects::default(), |before, goal| match goal {
            Goal::Cut(_) | Goal::Unreachable => Effects { many: None, ..before },
            Goal::Fail => Effects { many: None, can_fail: true, ..before },
            _ => before.or(goal.effects()),
        })
    }
}

impl Pattern {
    /// Whether matching may bind a variable.
    pub(crate) fn binds(&self) -> bool {
        match self {
            Pattern::Define(_) => false,
            Pattern::Constant(_, access) | Pattern::Equal(_, access) => *access == Access::Write,
            Pattern::Compound(_, parts, access) => *access == Access::Write || parts.iter().any(Pattern::binds),
        }
    }

    /// Whether matching neither binds nor builds.
    fn only_reads(&self) -> bool {
        match self {
            Pattern::Define(_) | Pattern::Constant(_, Access::Read) => true,
            Pattern::Compound(_, parts, Access::Read) => parts.iter().all(Pattern::only_reads),
            Pattern::Constant(..) | Pattern::Compound(..) | Pattern::Equal(..) => false,
        }
    }

    pub(crate) fn key(&self) -> Option<(Key, Access)> {
        match *self {
            Pattern::Constant(constant, access) => Some((Key::Constant(constant), access)),
            Pattern::Compound(functor, _, access) => Some((Key::Compound(functor), access)),
            Pattern::Define(_) | Pattern::Equal(..) => None,
        }
    }

    pub(crate) fn to_expr(&self) -> Expr {
        match self {
            Pattern::Define(var) => Expr::Var(*var),
            Pattern::Constant(constant, _) => Expr::Atomic(*constant),
            Pattern::Compound(functor, parts, _) => {
                Expr::Compound(*functor, parts.iter().map(Pattern::to_expr).collect())
            }
            Pattern::Equal(expr, _) => expr.clone(),
        }
    }

    pub(crate) fn for_each_var(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Pattern::Define(var) => visit(*var),
            Pattern::Constant(..) => {}
            Pattern::Compound(_, parts, _) => parts.iter().for_each(|part| part.for_each_var(visit)),
            Pattern::Equal(expr, _) => expr.for_each_var(visit),
        }
    }
}

impl Formula {
    pub(crate) fn operands(&self) -> &[Formula] {
        match self {
            Formula::Var(..) | Formula::Int(_) | Formula::Float(..) => &[],
            Formula::Unary(_, operand) => std::slice::from_ref(operand),
            Formula::Binary(_, operands) => &operands[..],
        }
    }

    pub(crate) fn for_each_leaf(&self, visit: &mut impl FnMut(Var, Inst)) {
        if let Formula::Var(var, inst) = self {
            visit(*var, *inst);
        }
        self.operands().iter().for_each(|operand| operand.for_each_leaf(visit));
    }
}

impl Goal {
    pub(crate) fn effects(&self) -> Effects {
        let (can_fail, binds) = match self {
            Goal::Call(call) => return call.effects,
            Goal::Choice(choice) => return choice.effects,
            Goal::Build(..) | Goal::Require(_) | Goal::Is(..) | Goal::Cut(_) | Goal::Unreachable => (false, false),
            Goal::Compare(..) | Goal::Order(..) | Goal::Test(..) | Goal::Fail => (true, false),
            Goal::Inline(intrinsic, ..) => (intrinsic.can_fail, false),
            Goal::Match(_, pattern) => (true, pattern.binds()),
        };
        Effects { can_fail, binds, ..Effects::default() }
    }

    /// Visits each occurrence of a variable, barriers included.
    pub(crate) fn for_each_var(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Goal::Build(var, expr) => {
                expr.for_each_var(visit);
                visit(*var);
            }
            Goal::Match(var, pattern) => {
                visit(*var);
                pattern.for_each_var(visit);
            }
            Goal::Require(var) | Goal::Test(_, var) | Goal::Cut(var) => visit(*var),
            Goal::Is(var, formula, _) => {
                formula.for_each_leaf(&mut |var, _| visit(var));
                visit(*var);
            }
            Goal::Compare(_, left, right, _) => {
                [left, right].iter().for_each(|side| side.for_each_leaf(&mut |var, _| visit(var)))
            }
            Goal::Order(_, left, right) => [left, right].iter().for_each(|side| side.for_each_var(visit)),
            Goal::Inline(_, inputs, outputs, _) | Goal::Call(Call { inputs, outputs, .. }) => {
                inputs.iter().for_each(|input| input.for_each_var(visit));
                outputs.iter().for_each(|&output| visit(output));
                if let Goal::Call(Call { handler: Some(handler), .. }) = self {
                    handler.for_each_var(visit);
                }
            }
            Goal::Fail | Goal::Unreachable => {}
            Goal::Choice(choice) => choice.goals().for_each(|goal| goal.for_each_var(visit)),
        }
    }

    /// Visits the variables that a unification or `is/2` may be the one to define.
    pub(crate) fn for_each_definition(&self, visit: &mut impl FnMut(Var)) {
        fn in_pattern(pattern: &Pattern, visit: &mut impl FnMut(Var)) {
            match pattern {
                Pattern::Compound(_, parts, _) => parts.iter().for_each(|part| in_pattern(part, visit)),
                Pattern::Constant(..) | Pattern::Equal(Expr::Var(_), _) => {}
                Pattern::Define(_) | Pattern::Equal(..) => pattern.for_each_var(visit),
            }
        }
        match self {
            Goal::Match(_, pattern) => in_pattern(pattern, visit),
            Goal::Is(var, _, _) => visit(*var),
            _ => {}
        }
    }

    /// Whether the goal holds a cut that reaches outside it.
    pub(crate) fn cuts(&self) -> bool {
        fn reaches_out(goal: &Goal, inside: &mut Vec<Var>) -> bool {
            match goal {
                Goal::Cut(barrier) => !inside.contains(barrier),
                Goal::Choice(choice) => {
                    inside.push(choice.barrier);
                    choice.goals().any(|goal| reaches_out(goal, inside))
                }
                _ => false,
            }
        }
        reaches_out(self, &mut Vec::new())
    }
}

impl Alternative {
    /// Whether control can get past its last goal.
    pub(crate) fn can_succeed(&self) -> bool {
        !matches!(self.goals.last(), Some(Goal::Fail | Goal::Unreachable))
    }

    /// Whether failing in the guard has anything to undo.
    pub(crate) fn guard_binds(&self) -> bool {
        Effects::of(&self.goals[..self.guard]).binds
    }

    /// Whether its guard can fail only before it has bound or built anything. Then there is nothing to undo after all.
    pub(crate) fn guard_fails_cleanly(&self) -> bool {
        let guard = &self.goals[..self.guard];
        let last_test = guard.iter().rposition(|goal| !matches!(goal, Goal::Build(..))).unwrap_or(0);
        let only_reads = |goal: &Goal| match goal {
            Goal::Match(_, pattern) => pattern.only_reads(),
            _ => matches!(goal, Goal::Test(..) | Goal::Require(_)),
        };
        // A match that binds a variable has built the whole term, and succeeds.
        let binds_last = match &guard[last_test] {
            Goal::Match(_, Pattern::Compound(_, parts, _)) => parts.iter().all(Pattern::only_reads),
            goal => matches!(goal, Goal::Match(_, Pattern::Constant(..))),
        };
        binds_last && guard[..last_test].iter().all(only_reads)
    }
}

impl Choice {
    /// The goals of all its alternatives.
    pub(crate) fn goals(&self) -> impl Iterator<Item = &Goal> {
        self.alternatives.iter().flat_map(|alternative| &alternative.goals)
    }

    /// Whether any of its alternatives pushes a choice point.
    pub(crate) fn pushes(&self) -> bool {
        self.alternatives.iter().any(|alternative| !alternative.overlaps.is_empty())
    }

    /// Visits each goal inside it, and a choice before its own goals.
    pub(crate) fn for_each_goal_mut(&mut self, visit: &mut impl FnMut(&mut Goal)) {
        for goal in self.alternatives.iter_mut().flat_map(|alternative| &mut alternative.goals) {
            visit(goal);
            if let Goal::Choice(choice) = goal {
                choice.for_each_goal_mut(visit);
            }
        }
    }

    /// Visits each call inside it.
    pub(crate) fn for_each_call<'a>(&'a self, visit: &mut impl FnMut(&'a Call)) {
        for goal in self.goals() {
            match goal {
                Goal::Call(call) => visit(call),
                Goal::Choice(choice) => choice.for_each_call(visit),
                _ => {}
            }
        }
    }
}
