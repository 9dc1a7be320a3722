//! Printing moded procedures and kernels.
//!
//! ```text
//! app(ground, ground, out) is semidet: loop
//!     entry (ground, ground, any), exit (ground, ground, ground)
//!     clause 2:
//!         read #1 = [X|Xs]                                a unification that binds nothing
//!         call app(ground, ground, out): Xs, #2 => Zs     the inputs, and then the outputs
//!         build #3 = [X|Zs]
//! ```

use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::{Machine, Term};

use super::terms::TermWriter;
use crate::Plan;
use crate::analysis::Numeric;
use crate::ir::{Alternative, Call, Callee, Choice, Formula, Goal, Inst, ProcedureId, order_name};
use crate::vocabulary::{bracketed, headline, scheme};

/// Such as `(int, ground)`.
fn tuple<T>(items: &[T], word: impl Fn(&T) -> &'static str) -> String {
    format!("({})", items.iter().map(word).collect::<Vec<_>>().join(", "))
}

fn insts(insts: &[Inst]) -> String {
    tuple(insts, |inst| match inst {
        Inst::Int => "int",
        Inst::Float => "float",
        Inst::Ground => "ground",
        Inst::Spine => "list",
        Inst::Bound => "bound",
        Inst::Any => "any",
    })
}

pub(super) fn procedure(m: &mut Machine, plan: &Plan, id: ProcedureId) -> String {
    let (procedure, scheme) = (&plan.analysis[id], scheme(&plan.analysis, &plan.kernels, id));
    let exit = procedure.summary.exit.as_ref().map_or("no exit".to_owned(), |exit| format!("exit {}", insts(exit)));
    let mut text = format!("{}: {scheme}\n", headline(&plan.program, &plan.analysis, id));
    text += &format!("    entry {}, {exit}\n", insts(&procedure.entry));
    let choice = &procedure.body.clauses;
    for (index, clause) in plan.program[procedure.signature.predicate].clauses.iter().enumerate() {
        let mut printer = Printer { plan, writer: TermWriter::new(m, clause), text: &mut text, barriers: Vec::new() };
        printer.alternative(choice, index, 1);
    }
    text
}

/// The types of a procedure's kernel and how it runs, if it has one.
pub(super) fn kernel(plan: &Plan, id: ProcedureId) -> Option<String> {
    let kernel = plan.kernels.0.get(&id)?;
    let [inputs, outputs] = [&kernel.inputs, &kernel.outputs]
        .map(|kinds| tuple(kinds, |&kind| if kind == Numeric::Int { "i64" } else { "f64" }));
    let mut text = format!("{}\n    {inputs} => {outputs}\n", headline(&plan.program, &plan.analysis, id));
    match kernel.accumulator {
        Some(function) => text += &format!("    a loop with an accumulator for {}\n", function.name()),
        None if kernel.loops => text += "    a loop\n",
        None => {}
    }
    text += if kernel.has_recursion {
        "    tried by every caller\n"
    } else {
        "    used only by other kernels and by Rust\n"
    };
    Some(text)
}

/// Prints the goals of one clause.
struct Printer<'a> {
    plan: &'a Plan,
    writer: TermWriter<'a>,
    text: &'a mut String,
    /// The barriers of the choices that the goal at hand is in, from the outermost.
    barriers: Vec<Var>,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        *self.text += &format!("{}{line}\n", "    ".repeat(depth));
    }

    fn alternative(&mut self, choice: &Choice, index: usize, depth: usize) {
        let Alternative { goals, key, guard, overlaps, .. } = &choice.alternatives[index];
        let kind = if self.barriers.is_empty() { "clause" } else { "branch" };
        let switch = choice.switch.filter(|_| key.is_some());
        let switch = switch.map_or(String::new(), |switch| format!(", by a switch on {}", self.writer.var(switch.var)));
        self.line(depth, &format!("{kind} {}{switch}:", index + 1));

        self.barriers.push(choice.barrier);
        goals[..*guard].iter().for_each(|goal| self.goal(goal, depth + 1));
        if !overlaps.is_empty() {
            let overlaps: Vec<String> = overlaps.iter().map(|overlap| (overlap + 1).to_string()).collect();
            self.line(depth + 1, &format!("push a choice point for {}", overlaps.join(", ")));
        } else if index + 1 < choice.alternatives.len() {
            self.line(depth + 1, "commit");
        }
        goals[*guard..].iter().for_each(|goal| self.goal(goal, depth + 1));
        self.barriers.pop();
    }

    fn goal(&mut self, goal: &Goal, depth: usize) {
        let line = match goal {
            Goal::Build(var, term) if *term == Expr::Var(*var) => format!("new {}", self.writer.var(*var)),
            Goal::Build(var, term) => format!("build {} = {}", self.writer.var(*var), self.writer.term(term)),
            Goal::Match(var, pattern) => {
                let verb = if pattern.binds() { "unify" } else { "read" };
                format!("{verb} {} = {}", self.writer.var(*var), self.writer.term(&pattern.to_expr()))
            }
            Goal::Require(var) => format!("require atomic({})", self.writer.var(*var)),
            Goal::Is(var, formula, _) => format!("compute {} = {}", self.writer.var(*var), self.formula(formula)),
            Goal::Compare(comparison, left, right, _) => {
                let operator = self.writer.builder.m.atoms.name(comparison.name()).to_owned();
                format!("test {} {operator} {}", self.formula(left), self.formula(right))
            }
            Goal::Order(comparison, left, right) => {
                let operator = self.writer.builder.m.atoms.name(order_name(*comparison)).to_owned();
                format!("test {} {operator} {}", self.writer.term(left), self.writer.term(right))
            }
            Goal::Test(test, var) => {
                format!("test {}({})", self.writer.builder.m.atoms.name(test.name()), self.writer.var(*var))
            }
            Goal::Inline(intrinsic, inputs, outputs, _) => {
                format!("inline {}{}", intrinsic.predicate, self.arguments(inputs, outputs))
            }
            Goal::Call(call) => self.call(call),
            Goal::Cut(barrier) => match self.barriers.iter().position(|open| open == barrier) {
                Some(0) | None => "cut".to_owned(),
                Some(nesting) => format!("cut choice {nesting}"),
            },
            Goal::Fail => "fail".to_owned(),
            Goal::Unreachable => "unreachable".to_owned(),
            Goal::Choice(choice) => {
                let defines = self.arguments(&[], &choice.defines);
                self.line(depth, &format!("choice {}{defines}", self.barriers.len()));
                return (0..choice.alternatives.len()).for_each(|index| self.alternative(choice, index, depth + 1));
            }
        };
        self.line(depth, &line);
    }

    fn call(&mut self, call: &Call) -> String {
        let callee = match call.inferred_callee() {
            Callee::Procedure(id) => {
                let signature = &self.plan.analysis[id].signature;
                let name = self.plan.program[signature.predicate].name.escape_debug();
                let (verb, modes) = (if signature.first { "call once" } else { "call" }, bracketed(&signature.modes));
                format!("{verb} {name}{modes}{}", self.arguments(&call.inputs, &call.outputs))
            }
            Callee::Builtin(name) => format!("built-in {}", self.writer.call(name, &call.inputs)),
            Callee::Cold(name) => format!("deoptimise for {}", self.writer.call(name, &call.inputs)),
            Callee::Lookup(name) => format!("look up {}", self.writer.call(name, &call.inputs)),
            Callee::Named(name) => format!("call by name {}", self.writer.call(name, &call.inputs)),
        };
        let Some(handler) = &call.handler else { return callee };
        format!(
            "{callee}, catching {} with {}",
            self.writer.term(&handler.catcher),
            self.writer.term(&handler.recovery)
        )
    }

    /// Such as `: X, Y => Z`.
    fn arguments(&mut self, inputs: &[Expr], outputs: &[Var]) -> String {
        let inputs: Vec<String> = inputs.iter().map(|input| self.writer.term(input)).collect();
        let outputs: Vec<String> = outputs.iter().map(|&output| self.writer.var(output)).collect();
        let part = |prefix: &str, items: Vec<String>| match items.is_empty() {
            true => String::new(),
            false => format!("{prefix}{}", items.join(", ")),
        };
        part(": ", inputs) + &part(" => ", outputs)
    }

    fn formula(&mut self, formula: &Formula) -> String {
        let term = self.formula_term(formula);
        self.writer.text(term)
    }

    fn formula_term(&mut self, formula: &Formula) -> Term {
        let name = match *formula {
            Formula::Var(var, _) => return self.writer.builder.term(&Expr::Var(var)),
            Formula::Int(value) => return Term::int(value),
            Formula::Float(value, _) => return self.writer.builder.m.float(value),
            Formula::Unary(function, _) => function.name(),
            Formula::Binary(function, _) => function.name(),
        };
        let operands: Vec<Term> = formula.operands().iter().map(|operand| self.formula_term(operand)).collect();
        self.writer.builder.m.term(name, &operands)
    }
}
