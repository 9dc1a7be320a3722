//! Turning a term into the goals that calling it would run, for the clauses that the passes generate.
//!
//! A goal that was an argument, or a closure that has just been put in for a variable, is a term in core form. This
//! gives it the form that it would have had if it had been written as the body of a clause:
//!
//! ```text
//! call(user:add(N), X, Y), \+ (X = 1, Y > 2)        add(N, X, Y), ( X = 1, Y > 2 -> fail ; true )
//! ```
//!
//! The rules are those by which the runtime lowers a clause. A goal argument is expanded only if it holds no variable
//! goal, so that nothing bound later can change what a cut in it means, and `call/N` only where no cut can tell.

use ferrolog_runtime::arithmetic::{Comparison, Function};
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::form::{
    Arithmetic, Conditional, Control, Expr, Goal, TypeTest, conditional, negation, system_call,
};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use crate::program::clause::{Draft, branches_mut};
use crate::program::terms::{arguments_of, callable, compound, control};
use crate::program::{Clause, MAX_GOALS, Name, Resolver};

/// The most goals and control constructs that are looked at for one clause. One with more is too large to compile.
const MAX_STEPS: usize = 4 * MAX_GOALS;
const MAX_ARITHMETIC_NODES: usize = 200;

/// The goals cannot be compiled: there are too many, they start the tracer, which must see each of them by name, or
/// they look at the choice points of their body.
struct Uncompilable;

/// The clause of a draft, with the calls expanded that can be; none if it cannot be compiled.
pub(super) fn finish(mut draft: Draft, resolver: &mut Resolver<'_>) -> Option<Clause> {
    let mut expander = Expander { resolver, expanded: &mut draft.expanded, steps: MAX_STEPS };
    expander.revisit(&mut draft.body, false).ok()?;
    Some(draft.finish())
}

/// The clause of a draft, with the goals of `body` added to it; none if they are not callable or cannot be compiled.
pub(super) fn finish_with(
    mut draft: Draft,
    module: ModuleId,
    body: &Expr,
    resolver: &mut Resolver<'_>,
) -> Option<Clause> {
    let body = unfold(body, resolver).filter(is_closed_body)?;
    let mut expander = Expander { resolver, expanded: &mut draft.expanded, steps: MAX_STEPS };
    expander.goal(&body, module, &mut draft.body).ok()?;
    Some(draft.finish())
}

/// A body with the literals among its control constructs and goals written out; none if it is too large to compile.
pub(super) fn unfold(body: &Expr, resolver: &mut Resolver<'_>) -> Option<Expr> {
    fn unfold_in_place(body: &mut Expr, resolver: &mut Resolver<'_>, steps: &mut usize) -> Option<()> {
        *steps = steps.checked_sub(1)?;
        if let Expr::Literal(literal) = body
            && let Some(opened) = resolver.open_literal(literal)
        {
            *body = opened;
        }
        match body {
            Expr::Compound(functor, parts) if Control::named(*functor).is_some() => {
                parts.iter_mut().try_for_each(|part| unfold_in_place(part, resolver, steps))
            }
            _ => Some(()),
        }
    }
    let mut body = body.clone();
    unfold_in_place(&mut body, resolver, &mut { MAX_STEPS })?;
    Some(body)
}

/// Whether every goal of an unfolded body is written out and callable.
fn is_closed_body(body: &Expr) -> bool {
    match control(body) {
        Some((Control::Qualified, [_, goal])) => is_closed_body(goal),
        Some((_, parts)) => parts.iter().all(is_closed_body),
        None => callable(body).is_some(),
    }
}

/// Whether a goal is a variable, with or without a module.
fn is_variable_goal(goal: &Expr) -> bool {
    matches!(arguments_of(goal, names::COLON).map_or(goal, |[_, inner]| inner), Expr::Var(_))
}

struct Expander<'a, 'm> {
    resolver: &'a mut Resolver<'m>,
    /// The built-ins whose calls have become control constructs.
    expanded: &'a mut Vec<Name>,
    steps: usize,
}

impl Expander<'_, '_> {
    /// Expands what substitution has made expandable in some goals, which may be those of a condition.
    fn revisit(&mut self, goals: &mut Vec<Goal>, is_condition: bool) -> Result<(), Uncompilable> {
        for (position, mut goal) in std::mem::take(goals).into_iter().enumerate() {
            let is_conditional = matches!(goal, Goal::If(_));
            for (index, branch) in branches_mut(&mut goal).into_iter().enumerate() {
                self.revisit(branch, is_conditional && index == 0)?;
            }
            match &mut goal {
                Goal::Call(module, functor, arguments) => {
                    // A cut at the start of a condition removes the same choice points as it would inside `call/1`.
                    let may_cut = is_condition && position == 0;
                    if let Some(expansion) = self.meta_call((*module, *functor), arguments, may_cut)? {
                        goals.extend(expansion);
                        continue;
                    }
                }
                Goal::Is(_, value) => self.reparse(value),
                Goal::Compare(_, left, right) => {
                    self.reparse(left);
                    self.reparse(right);
                }
                Goal::Unify(..) | Goal::Test(..) | Goal::Identical(..) | Goal::Or(_) | Goal::If(_) => {}
                Goal::Cut | Goal::Barrier(_) | Goal::Fail => {}
            }
            goals.push(goal);
        }
        Ok(())
    }

    /// Parses the terms that have been put in for the variables of an expression.
    fn reparse(&mut self, expression: &mut Arithmetic) {
        match expression {
            Arithmetic::Leaf(leaf @ Expr::Compound(..)) => *expression = self.arithmetic(leaf),
            Arithmetic::Leaf(_) => {}
            Arithmetic::Unary(_, operand) => self.reparse(operand),
            Arithmetic::Binary(_, operands) => operands.iter_mut().for_each(|operand| self.reparse(operand)),
        }
    }

    fn arithmetic(&mut self, term: &Expr) -> Arithmetic {
        self.operation(term, &mut { MAX_ARITHMETIC_NODES })
    }

    fn operation(&mut self, term: &Expr, nodes: &mut usize) -> Arithmetic {
        *nodes = nodes.saturating_sub(1);
        let opened = if let Expr::Literal(literal) = term { self.resolver.open_literal(literal) } else { None };
        if let Expr::Compound(functor, operands) = opened.as_ref().unwrap_or(term)
            && *nodes > 0
        {
            match self.resolver.function(*functor) {
                Some(Function::Unary(function)) => {
                    return Arithmetic::Unary(function, self.operation(&operands[0], nodes).into());
                }
                Some(Function::Binary(function)) => {
                    return Arithmetic::Binary(function, [0, 1].map(|at| self.operation(&operands[at], nodes)).into());
                }
                Some(Function::Constant(_) | Function::Ternary(_) | Function::RoundToward) | None => {}
            }
        }
        Arithmetic::Leaf(term.clone())
    }

    fn conjunction(&mut self, body: &Expr, module: ModuleId) -> Result<Vec<Goal>, Uncompilable> {
        let mut goals = Vec::new();
        self.goal(body, module, &mut goals)?;
        Ok(goals)
    }

    /// Adds the goals of an unfolded body to `out`.
    fn goal(&mut self, goal: &Expr, module: ModuleId, out: &mut Vec<Goal>) -> Result<(), Uncompilable> {
        self.steps = self.steps.checked_sub(1).ok_or(Uncompilable)?;
        let (module, goal) = self.resolver.strip_module(goal, module);
        let Some((name, arguments)) = callable(goal) else {
            out.push(Goal::Call(module, Functor::new(names::CALL, 1), vec![goal.clone()]));
            return Ok(());
        };
        let functor = Functor::new(name, arguments.len());
        let comparison = Comparison::ALL.iter().find(|known| known.0 == name).map(|known| known.1);
        let test = TypeTest::named(name, self.resolver.lists());
        let goal = match (name, arguments) {
            (names::TRUE, []) => return Ok(()),
            (names::COMMA, [first, second]) => {
                self.goal(first, module, out)?;
                return self.goal(second, module, out);
            }
            (names::TRACE | names::DOLLAR, []) | (names::SPY | names::DETERMINISTIC, [_])
                if self.resolver.is_inlinable_builtin((module, functor)) =>
            {
                return Err(Uncompilable);
            }
            (names::FAIL | names::FALSE, []) => Goal::Fail,
            (names::CUT, []) => Goal::Cut,
            (names::SEMICOLON | names::BAR | names::ARROW | names::SOFT_ARROW, [_, _]) => {
                self.disjunction(goal, module)?
            }
            (names::EQUALS, [left, right]) => Goal::Unify(left.clone(), right.clone()),
            (names::NOT_UNIFIABLE, [left, right]) => negation(vec![Goal::Unify(left.clone(), right.clone())]),
            (names::IDENTICAL | names::NOT_IDENTICAL, [left, right]) => {
                Goal::Identical(name == names::IDENTICAL, left.clone(), right.clone())
            }
            (names::IS, [result, value]) => Goal::Is(result.clone(), self.arithmetic(value)),
            (_, [left, right]) if let Some(comparison) = comparison => {
                Goal::Compare(comparison, self.arithmetic(left), self.arithmetic(right))
            }
            (_, [term]) if let Some(test) = test => Goal::Test(test, term.clone()),
            _ => match self.meta_call((module, functor), arguments, false)? {
                Some(expansion) => {
                    out.extend(expansion);
                    return Ok(());
                }
                None => Goal::Call(module, functor, arguments.to_vec()),
            },
        };
        out.push(goal);
        Ok(())
    }

    fn disjunction(&mut self, goal: &Expr, module: ModuleId) -> Result<Goal, Uncompilable> {
        let (mut branches, mut remaining) = (Vec::new(), Some(goal));
        while let Some(goal) = remaining {
            let first;
            (first, remaining) = match control(goal) {
                Some((Control::Disjunction, [first, rest])) => (first, Some(rest)),
                _ => (goal, None),
            };
            let Some((Control::Conditional, [condition, then])) = control(first) else {
                branches.push(self.conjunction(first, module)?);
                continue;
            };
            // A conditional takes the remaining branches for its own last part.
            let last = Goal::If(Box::new(Conditional {
                condition: self.conjunction(condition, module)?,
                then: self.conjunction(then, module)?,
                otherwise: remaining.take().map_or(Ok(vec![Goal::Fail]), |rest| self.conjunction(rest, module))?,
                soft: arguments_of::<2>(first, names::SOFT_ARROW).is_some(),
            }));
            if branches.is_empty() {
                return Ok(last);
            }
            branches.push(vec![last]);
        }
        Ok(Goal::Or(branches))
    }

    /// A goal argument, unfolded, if it means the same in place as it does when it is called.
    fn expandable(&mut self, goal: &Expr) -> Option<Expr> {
        unfold(goal, self.resolver).filter(|goal| is_variable_goal(goal) || is_closed_body(goal))
    }

    /// The goals for a call, if it is of a built-in that calls goals and can be expanded. With `may_cut`, they may hold
    /// a cut.
    fn meta_call(
        &mut self,
        name @ (module, functor): Name,
        arguments: &[Expr],
        may_cut: bool,
    ) -> Result<Option<Vec<Goal>>, Uncompilable> {
        let called = match (functor.name(), arguments) {
            (names::NOT_PROVABLE | names::NOT | names::ONCE | names::IGNORE, [_]) | (names::FORALL, [_, _]) => {
                arguments
            }
            (names::FINDALL, [_, _, _] | [_, _, _, _]) => &arguments[1..2],
            (names::CALL, [closure, extra @ ..]) => {
                let Some((module, goal)) = self.apply(closure, extra, module) else { return Ok(None) };
                let goals = self.conjunction(&goal, module)?;
                return Ok((may_cut || !goals.iter().any(Goal::cuts)).then_some(goals));
            }
            _ => return Ok(None),
        };
        let called: Option<Vec<Expr>> = called.iter().map(|goal| self.expandable(goal)).collect();
        let Some(called) = called.filter(|_| self.resolver.is_inlinable_builtin(name)) else { return Ok(None) };
        self.expanded.push(name);
        // Each becomes the condition of an if-then-else, which is opaque to cuts as the built-in is.
        let mut condition = self.conjunction(&called[0], module)?;
        Ok(Some(match functor.name() {
            names::ONCE => vec![conditional(condition, Vec::new(), vec![Goal::Fail])],
            names::IGNORE => vec![conditional(condition, Vec::new(), Vec::new())],
            names::FORALL => {
                condition.push(negation(self.conjunction(&called[1], module)?));
                vec![negation(condition)]
            }
            names::FINDALL => {
                condition.extend([system_call(names::BAG_ADD, vec![arguments[0].clone()]), Goal::Fail]);
                let tail = arguments.get(3).cloned().unwrap_or(Expr::Atomic(Term::NIL));
                let close = system_call(names::BAG_CLOSE, vec![tail, arguments[2].clone()]);
                vec![system_call(names::BAG_OPEN, Vec::new()), negation(condition), close]
            }
            _ => vec![negation(condition)],
        }))
    }

    /// The goal that a closure makes with `extra` more arguments, and its module, if that is known and expandable.
    fn apply(&mut self, closure: &Expr, extra: &[Expr], module: ModuleId) -> Option<(ModuleId, Expr)> {
        let closure = unfold(closure, self.resolver)?;
        let (module, closure) = self.resolver.strip_module(&closure, module);
        let (name, arguments) =
            callable(closure).filter(|(name, _)| !matches!(*name, names::COLON | names::RESUMPTION))?;
        Some((module, self.expandable(&compound(name, [arguments, extra].concat()))?))
    }
}
