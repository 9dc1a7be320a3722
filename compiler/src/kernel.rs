//! Kernels: direct procedures that do nothing but arithmetic, on numbers whose kinds are known.
//!
//! Such a procedure gets a second function, over `i64` and `f64`, that needs no machine. Where it is not sure of its
//! answer (an overflow, an error, a deep stack, an interrupt) it gives up, and the call is made again with the ordinary
//! function. That is safe because a kernel has no effects, so nothing can tell that it ran.
//!
//! For the same reason a kernel may reorder exact arithmetic. Linear recursion over integer `+` or `*` gets an
//! accumulator, and so becomes a loop:
//!
//! ```text
//! fact(N, F) :- N > 1, M is N-1, fact(M, G), F is N*G.        product = product * n; n = n - 1; continue
//! ```
//!
//! The search takes the call graph one strongly connected component at a time, callees first. It assumes the final
//! moded forms, and guarantees that a kernel calls only kernels. It ends because each component is typed at most twice.

use ferrolog_runtime::Term;
use ferrolog_runtime::form::{Expr, TypeTest, Var};
use ferrolog_runtime::number::Binary;
use rustc_hash::FxHashMap;

use crate::analysis::{Analysis, Graph, Numeric, Procedure};
use crate::ir::{Call, Callee, Choice, Formula, Goal, Inst, Pattern, ProcedureId};
use crate::program::{Program, parameter};
use crate::tail::{are_builds, for_each_last_goals, passes_through};

pub(crate) type Kinds = FxHashMap<Var, Numeric>;

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Kernel {
    pub(crate) inputs: Vec<Numeric>,
    pub(crate) outputs: Vec<Numeric>,
    /// The kinds of each clause's variables.
    pub(crate) clauses: Vec<Kinds>,
    /// The function by which its accumulator combines results, if it has one.
    pub(crate) accumulator: Option<Binary>,
    pub(crate) loops: bool,
    /// Whether it or a callee is recursive, so that it repays the unpacking of its arguments.
    pub(crate) has_recursion: bool,
}

#[derive(Default)]
pub(crate) struct Kernels(pub(crate) FxHashMap<ProcedureId, Kernel>);

/// How a call of a kernel by itself can become the next iteration of a loop.
pub(crate) enum SelfCall<'a> {
    /// It is last.
    Last,
    /// Its result is only combined with this operand.
    Accumulating(Binary, &'a Formula),
}

/// The kind of a recursive call, if it can become an iteration. `rest` are the goals after the call, up to the end of
/// its clause.
pub(crate) fn self_call<'a>(call: &Call, rest: &'a [Goal], outputs: &[Var]) -> Option<SelfCall<'a>> {
    if are_builds(rest) {
        let passes =
            outputs.iter().zip(&call.outputs).all(|(&output, &result)| passes_through(output, result, rest, outputs));
        return passes.then_some(SelfCall::Last);
    }
    let (
        [Goal::Is(value, Formula::Binary(function @ (Binary::Add | Binary::Mul), operands), _), builds @ ..],
        [output],
        [result],
    ) = (rest, outputs, &call.outputs[..])
    else {
        return None;
    };
    let ([Formula::Var(var, _), operand] | [operand, Formula::Var(var, _)]) = &**operands else { return None };
    let (var, operand) = if let Formula::Var(other, _) = operand
        && other == result
    {
        (other, &operands[0])
    } else {
        (var, operand)
    };
    let mut is_apart = true;
    operand.for_each_leaf(&mut |leaf, _| is_apart &= leaf != *result);
    (var == result && is_apart && are_builds(builds) && passes_through(*output, *value, builds, outputs))
        .then_some(SelfCall::Accumulating(*function, operand))
}

/// The number of leading tests of the last alternative, if it is recursive and can be tried first, to save each
/// iteration of a loop the tests for its end. Every other alternative rules it out, so at most one applies in either
/// order.
pub(crate) fn tests_of_promoted(choice: &Choice) -> Option<usize> {
    let (last, others) = choice.alternatives.split_last()?;
    let call = last.goals.iter().position(|goal| matches!(goal, Goal::Call(_) | Goal::Cut(_) | Goal::Choice(_)))?;
    let tests = last.goals[..call].iter().rposition(|goal| goal.effects().can_fail)? + 1;
    let is_ruled_out = !others.is_empty() && others.iter().all(|other| other.is_exclusive);
    (is_ruled_out && matches!(last.goals[call], Goal::Call(_))).then_some(tests)
}

pub(crate) fn kind_of(constant: Term) -> Option<Numeric> {
    let float = constant.as_float().filter(|value| !value.is_nan());
    constant.is_small_int().then_some(Numeric::Int).or(float.map(|_| Numeric::Float))
}

impl Kernels {
    pub(crate) fn of(program: &Program, analysis: &Analysis, graph: &Graph) -> Kernels {
        let mut kernels = Kernels::default();
        for component in &graph.components {
            let guesses = [Numeric::Int, Numeric::Float].into_iter().take(1 + usize::from(program.floats.are_used));
            if guesses.into_iter().all(|unknown| kernels.add(component, unknown, program, analysis).is_none()) {
                for id in component {
                    kernels.0.remove(id);
                }
            }
        }
        kernels
    }

    /// Makes kernels of procedures that call each other, taking each output of unknown kind to be `unknown`.
    fn add(
        &mut self,
        component: &[ProcedureId],
        unknown: Numeric,
        program: &Program,
        analysis: &Analysis,
    ) -> Option<()> {
        for &id in component {
            let procedure = Some(&analysis[id]).filter(|procedure| procedure.is_direct())?;
            let ((inputs, outputs), exit) = (procedure.positions(), procedure.summary.exit.as_ref()?);
            let kind = |inst: Inst, unknown: Numeric| inst.is_ground().then(|| Numeric::of(inst, unknown));
            let inputs = inputs.into_iter().map(|at| kind(procedure.entry[at], Numeric::Int)).collect::<Option<_>>()?;
            let outputs = outputs.into_iter().map(|at| kind(exit[at], unknown)).collect::<Option<_>>()?;
            let has_recursion =
                procedure.callees().iter().any(|callee| component.contains(callee) || self.has_recursion(*callee));
            self.0.insert(
                id,
                Kernel { inputs, outputs, clauses: Vec::new(), accumulator: None, loops: false, has_recursion },
            );
        }
        for &id in component {
            let kernel = self.complete(id, &analysis[id], program.iso)?;
            self.0.insert(id, kernel);
        }
        Some(())
    }

    pub(crate) fn has_recursion(&self, id: ProcedureId) -> bool {
        self.0.get(&id).is_some_and(|kernel| kernel.has_recursion)
    }

    fn complete(&self, id: ProcedureId, procedure: &Procedure, iso: bool) -> Option<Kernel> {
        let (mut kernel, (inputs, outputs)) = (self.0[&id].clone(), procedure.positions());
        let declared = inputs.iter().zip(&kernel.inputs).chain(outputs.iter().zip(&kernel.outputs));
        let declared: Kinds = declared.map(|(&position, &kind)| (parameter(position), kind)).collect();
        for clause in &procedure.body.clauses.alternatives {
            let mut typing = Typing { kernels: self, kinds: declared.clone(), iso };
            clause.goals.iter().try_for_each(|goal| typing.goal(goal))?;
            kernel.clauses.push(typing.kinds);
        }
        let outputs: Vec<Var> = outputs.into_iter().map(parameter).collect();
        for_each_last_goals(&procedure.body.clauses, &mut |goals| {
            let last_call = goals.iter().rposition(|goal| matches!(goal, Goal::Call(_))).map(|at| &goals[at..]);
            let Some([Goal::Call(call), rest @ ..]) = last_call else { return };
            match self_call(call, rest, &outputs).filter(|_| call.callee == Callee::Procedure(id)) {
                Some(SelfCall::Last) => kernel.loops = true,
                // Float arithmetic in another order gives other results.
                Some(SelfCall::Accumulating(function, _)) if kernel.outputs == [Numeric::Int] => {
                    (kernel.loops, kernel.accumulator) = (true, kernel.accumulator.or(Some(function)));
                }
                Some(SelfCall::Accumulating(..)) | None => {}
            }
        });
        Some(kernel)
    }
}

/// Finds the kind of each variable of a clause. Its methods return none for what a kernel cannot do.
struct Typing<'a> {
    kernels: &'a Kernels,
    kinds: Kinds,
    iso: bool,
}

impl Typing<'_> {
    fn assign(&mut self, var: Var, kind: Numeric) -> Option<()> {
        (*self.kinds.entry(var).or_insert(kind) == kind).then_some(())
    }

    fn expr(&self, expr: &Expr) -> Option<Numeric> {
        match expr {
            Expr::Var(var) => self.kinds.get(var).copied(),
            Expr::Atomic(constant) => kind_of(*constant),
            Expr::Compound(..) | Expr::Literal(_) => None,
        }
    }

    fn formula(&self, formula: &Formula) -> Option<Numeric> {
        formula.numeric_by(&|var, _| self.kinds.get(&var).copied(), self.iso)
    }

    /// Unification and `==` are equality only for integers: `0.0` is not `-0.0`.
    fn are_ints(&self, left: &Expr, right: &Expr) -> Option<()> {
        (self.expr(left)? == Numeric::Int && self.expr(right)? == Numeric::Int).then_some(())
    }

    fn has_float(&self, goal: &Goal) -> bool {
        let mut found = false;
        goal.for_each_var(&mut |var| found |= self.kinds.get(&var) == Some(&Numeric::Float));
        found
    }

    fn goal(&mut self, goal: &Goal) -> Option<()> {
        match goal {
            Goal::Build(var, expr) => self.assign(*var, self.expr(expr).filter(|_| *expr != Expr::Var(*var))?),
            Goal::Match(var, pattern @ (Pattern::Constant(..) | Pattern::Equal(..))) => {
                self.are_ints(&Expr::Var(*var), &pattern.to_expr())
            }
            Goal::Order(_, left, right) => self.are_ints(left, right),
            Goal::Is(.., Some(_)) | Goal::Compare(.., Some(_)) if self.has_float(goal) => None,
            Goal::Is(var, formula, _) => self.assign(*var, self.formula(formula)?),
            Goal::Compare(_, left, right, _) => self.formula(left).and(self.formula(right)).map(drop),
            Goal::Test(_, var) | Goal::Require(var) => self.kinds.get(var).map(drop),
            Goal::Call(Call { callee: Callee::Procedure(id), inputs, outputs, handler: None, .. }) => {
                let callee = self.kernels.0.get(id)?;
                if inputs.iter().zip(&callee.inputs).any(|(input, &kind)| self.expr(input) != Some(kind)) {
                    return None;
                }
                outputs.iter().zip(&callee.outputs).try_for_each(|(&output, &kind)| self.assign(output, kind))
            }
            Goal::Choice(choice) => self.choice(choice),
            Goal::Cut(_) | Goal::Fail | Goal::Unreachable => Some(()),
            Goal::Match(..) | Goal::Inline(..) | Goal::Call(_) => None,
        }
    }

    fn choice(&mut self, choice: &Choice) -> Option<()> {
        let mut all = self.kinds.clone();
        for alternative in &choice.alternatives {
            // What another alternative has defined is an unbound variable in this one.
            let mut typing = Typing { kinds: self.kinds.clone(), ..*self };
            alternative.goals.iter().try_for_each(|goal| typing.goal(goal))?;
            if typing.kinds.into_iter().any(|(var, kind)| *all.entry(var).or_insert(kind) != kind) {
                return None;
            }
        }
        self.kinds = all;
        Some(())
    }
}

/// Whether a number of this kind passes a type test.
pub(crate) fn passes(test: TypeTest, kind: Numeric) -> bool {
    test.holds(if kind == Numeric::Int { Term::int(0) } else { Term::float(0.0) })
}
