//! Arithmetic constraints.
//!
//! A comparison becomes one linear constraint. Each part of it that is not linear is given a variable and a
//! [`Equation`], whose own operands may need more. They are found outermost first, with no recursion, and posted
//! innermost first, so that each finds its operands bounded.

use std::ops::Range;

use ferrolog_engine::arithmetic::Comparison;
use ferrolog_engine::{Dialect, Machine, arithmetic};
use ferrolog_number::{Binary, Number, Unary};
use ferrolog_solver::{Function, Kind, Literal, MAX_COEFFICIENT, Operand, Relation, Var};
use ferrolog_term::{Compound, Solved, Term, names};

use crate::{GNU_MAX_INTEGER, PostError, Posted, SolverContext, Steps, post};

/// A ground expression nested deeper than this is left to the solver.
const GROUND_DEPTH: u32 = 32;
/// So is one with more functions than this, each counted as often as it occurs.
const GROUND_SIZE: u32 = 1 << 10;

const TIMES: Function = Function::Binary(Binary::Mul);

#[derive(Default)]
pub(crate) struct Buffers {
    /// The terms of the sums, one sum after another.
    terms: Vec<Operand>,
    /// The parts of a sum that are still to be taken apart, with their factors.
    summands: Vec<(Term, i64)>,
    definitions: Vec<(Var, Equation)>,
    /// What must be true for every function in a reified comparison to have a value.
    conditions: Vec<Literal>,
}

/// What a variable is equal to.
#[derive(Clone)]
enum Equation {
    Expression(Term),
    /// These terms, which include the variable's own, add up to the constant.
    Sum(Range<usize>, i128),
    Apply(Function, Var, Var),
}

/// The function at the root of an expression, if constraints know it and it is the same in every dialect.
#[inline]
fn common_function(m: &mut Machine, expression: Compound) -> Option<Function> {
    use {Binary as B, Unary as U};
    let function = match (expression.name(), expression.arity()) {
        (names::PLUS, 2) => return Some(Function::Binary(B::Add)),
        (names::MINUS, 2) => return Some(Function::Binary(B::Sub)),
        (names::STAR, 2) => return Some(TIMES),
        _ => m.function(expression.functor())?,
    };
    match function {
        arithmetic::Function::Unary(it @ (U::Neg | U::Abs | U::BitNot | U::Msb | U::Lsb | U::Popcount)) => {
            Some(Function::Unary(it))
        }
        arithmetic::Function::Binary(
            it @ (B::IntDivide | B::Div | B::Mod | B::Rem | B::Min | B::Max | B::Caret)
            | it @ (B::ShiftLeft | B::ShiftRight | B::BitAnd | B::BitOr | B::Xor),
        ) => Some(Function::Binary(it)),
        _ => None,
    }
}

/// The value of a dereferenced expression, if it is ground, not too large, and has one.
#[inline]
fn ground(m: &mut Machine, expression: Term) -> Option<Number> {
    let mut budget = GROUND_SIZE;
    ground_part(m, expression, 0, &mut budget)
}

#[inline]
fn ground_part(m: &mut Machine, expression: Term, depth: u32, budget: &mut u32) -> Option<Number> {
    match expression.as_compound() {
        Some(compound) if depth < GROUND_DEPTH => ground_compound(m, compound, depth, budget),
        _ => expression.as_number().filter(Number::is_integer),
    }
}

fn ground_compound(m: &mut Machine, expression: Compound, depth: u32, budget: &mut u32) -> Option<Number> {
    *budget = budget.checked_sub(1)?;
    // Sums lean to the left, so a variable is soonest found on the right.
    let last = ground_part(m, expression.arguments().next_back()?, depth + 1, budget)?;
    match common_function(m, expression)? {
        function @ Function::Unary(_) => function.apply(&last, &last).ok(),
        function => function.apply(&ground_part(m, expression.arg(0), depth + 1, budget)?, &last).ok(),
    }
}

/// A variable or an integer without the mark, `?(X)` or `#(X)`, that says it must be one.
#[inline]
fn unmarked(expression: Term) -> Term {
    let marked = expression.as_struct(names::QUESTION).or_else(|| expression.as_struct(names::HASH));
    marked.map(|[inner]| inner.deref()).filter(|inner| inner.is_var() || inner.is_integer()).unwrap_or(expression)
}

/// `#=/2` and its relatives. Ground sides never reach the solver.
pub(crate) fn compare(m: &mut Machine, comparison: Comparison, left: Term, right: Term) -> Solved {
    let (is_equation, left, right) = (comparison == Comparison::Equal, unmarked(left), unmarked(right));
    let (left, right) =
        if is_equation && right.is_plain_var() && !left.is_var() { (right, left) } else { (left, right) };
    if is_equation && left.is_var() && right.is_var() {
        return Ok(post(m, |cx| cx.var(left).and(cx.var(right)).map(|_| ()))? && m.unify(left, right));
    }
    if (!left.is_var() || is_equation && left.is_plain_var())
        && let Some(value) = ground(m, right)
    {
        if left.is_var() {
            let fits = m.flags.dialect != Dialect::Gnu || matches!(value, Number::Int(0..=GNU_MAX_INTEGER));
            let value = m.number(&value);
            return Ok(fits && m.unify(left, value));
        } else if let Some(other) = ground(m, left) {
            return Ok(comparison.holds(other.compare(&value)));
        }
    }
    post(m, |cx| cx.post_comparison(comparison, left, right, Literal::TRUE))
}

impl SolverContext<'_> {
    /// Makes `truth` say whether the comparison holds. It does not if a side has no value.
    pub(crate) fn post_comparison(
        &mut self,
        comparison: Comparison,
        left: Term,
        right: Term,
        truth: Literal,
    ) -> Posted {
        let is_required = self.store.solver.domains.truth(truth) == Some(true);
        let buffers = &mut self.store.expressions;
        buffers.terms.clear();
        buffers.definitions.clear();
        buffers.conditions.clear();
        let (left, right) = (left.deref(), right.deref());
        let whole = &mut Expressions { sides: [left, right], steps: Steps::default() };
        if is_required {
            for (one, other) in [(left, right), (right, left)] {
                if self.post_special_case(comparison, one, other, whole)? {
                    return Ok(());
                }
            }
        }
        let (relation, sign, mut constant) = match comparison {
            Comparison::Equal => (Relation::Equal, 1, 0),
            Comparison::Unequal => (Relation::Unequal, 1, 0),
            Comparison::AtMost => (Relation::AtMost, 1, 0),
            Comparison::Less => (Relation::AtMost, 1, -1),
            Comparison::AtLeast => (Relation::AtMost, -1, 0),
            Comparison::Greater => (Relation::AtMost, -1, -1),
        };
        constant -= self.flatten(left, sign, whole)? + self.flatten(right, -sign, whole)?;
        let count = self.store.expressions.terms.len();
        self.post_definitions(!is_required, whole)?;

        let (solver, Buffers { terms, conditions, .. }) = (&mut self.store.solver, &mut self.store.expressions);
        if is_required {
            return Ok(solver.post_linear(&terms[..count], relation, constant)?);
        }
        let mut holds = truth;
        if !conditions.is_empty() {
            holds = Literal::of(solver.new_var(0, 1));
            let all = [truth, holds].into_iter().chain(conditions.iter().copied());
            solver.post(Kind::Or, all.map(|literal| (!literal).into()), 0)?;
        }
        let operands = std::iter::once(holds.into()).chain(terms[..count].iter().copied());
        Ok(solver.post(Kind::Reified(relation), operands, constant)?)
    }

    /// Posts `X #= f(...)` and `abs(...) #\= N` with no variable in between, and says whether it was one of those.
    #[inline]
    fn post_special_case(
        &mut self,
        comparison: Comparison,
        one: Term,
        other: Term,
        whole: &mut Expressions,
    ) -> Posted<bool> {
        let Some(compound) = other.as_compound().filter(|it| !matches!(it.name(), names::PLUS | names::MINUS)) else {
            return Ok(false);
        };
        if comparison == Comparison::Equal && (one.is_var() || one.is_integer()) {
            let var = self.var(one)?;
            self.store.expressions.definitions.push((var, Equation::Expression(other)));
            self.post_definitions(false, whole)?;
            return Ok(true);
        }
        let (Comparison::Unequal, Some(distance @ 0..)) = (comparison, one.as_small_int()) else { return Ok(false) };
        if common_function(self.m, compound) != Some(Function::Unary(Unary::Abs)) {
            return Ok(false);
        }
        let offset = self.flatten(compound.arg(0), 1, whole)?;
        let count = self.store.expressions.terms.len();
        self.post_definitions(false, whole)?;
        for value in [distance, -distance].map(i128::from) {
            self.store.solver.post_linear(&self.store.expressions.terms[..count], Relation::Unequal, value - offset)?;
        }
        Ok(true)
    }

    /// If an expression is a product with a constant factor that is small enough: the other factor, and `factor`
    /// multiplied by the constant.
    #[inline]
    fn scaled(&mut self, expression: Term, factor: i64) -> Option<(Term, i64)> {
        let [a, b] = expression.as_struct(names::STAR)?.map(Term::deref);
        [(a, b), (b, a)].into_iter().find_map(|(constant, rest)| match ground(self.m, constant)? {
            Number::Int(constant) => {
                let product = constant.checked_mul(factor)?;
                (product.unsigned_abs() <= MAX_COEFFICIENT as u64).then_some((rest, product))
            }
            _ => None,
        })
    }

    /// Adds the terms of `factor * expression` to the buffer, and returns its constant part.
    fn flatten(&mut self, expression: Term, factor: i64, whole: &mut Expressions) -> Posted<i128> {
        self.store.expressions.summands.clear();
        let (mut next, mut constant) = (Some((expression, factor)), 0);
        while let Some((part, factor)) = next.take().or_else(|| self.store.expressions.summands.pop()) {
            let part = part.deref();
            if let Some(value) = part.as_small_int() {
                constant += i128::from(value) * i128::from(factor);
                continue;
            } else if !part.is_compound() {
                let var = self.operand(part)?;
                self.store.expressions.terms.push(Operand::new(factor, var));
                continue;
            }
            whole.step(self)?;
            if let Some([a, b]) = part.as_struct(names::PLUS) {
                self.store.expressions.summands.push((b, factor));
                next = Some((a, factor));
            } else if let Some([a, b]) = part.as_struct(names::MINUS) {
                self.store.expressions.summands.push((b, -factor));
                next = Some((a, factor));
            } else if let Some([a]) = part.as_struct(names::MINUS) {
                next = Some((a, -factor));
            } else if let Some(scaled) = self.scaled(part, factor) {
                next = Some(scaled);
            } else {
                let var = self.operand(part)?;
                self.store.expressions.terms.push(Operand::new(factor, var));
            }
        }
        Ok(constant)
    }

    /// A variable for the value of a dereferenced expression.
    #[inline]
    fn operand(&mut self, expression: Term) -> Posted<Var> {
        if expression.is_var() || expression.is_integer() {
            self.var(expression)
        } else {
            self.compound_operand(expression)
        }
    }

    fn compound_operand(&mut self, expression: Term) -> Posted<Var> {
        if let Some(value) = ground(self.m, expression) {
            return Ok(self.store.solver.constant(&value));
        }
        match expression.as_compound() {
            Some(marked) if marked.arity() == 1 && matches!(marked.name(), names::QUESTION | names::HASH) => {
                self.var(marked.arg(0))
            }
            Some(_) => Ok(self.define(Equation::Expression(expression))),
            None => Err(self.not_an_expression(expression)),
        }
    }

    fn define(&mut self, definition: Equation) -> Var {
        let var = self.auxiliary();
        self.store.expressions.definitions.push((var, definition));
        var
    }

    /// Takes apart the expression that `var` is equal to.
    fn expand(&mut self, var: Var, expression: Term, whole: &mut Expressions) -> Posted<Equation> {
        whole.step(self)?;
        let compound = expression.as_compound().expect("only compounds are put off");
        let function = match (compound.name(), compound.arity()) {
            (names::PLUS, 2) | (names::MINUS, 1 | 2) | (names::QUESTION | names::HASH, 1) => None,
            _ if self.scaled(expression, 1).is_some() => None,
            (name, arity) => match (common_function(self.m, compound), self.m.atoms.name(name), arity) {
                (Some(function), ..) => Some(function),
                (None, "**", 2) if self.is_gnu() => Some(Function::Binary(Binary::Caret)),
                (None, "/", 2) if self.is_gnu() => Some(Function::Binary(Binary::Divide)),
                (None, "dist", 2) | (None, "quot_rem", 3) if self.is_gnu() => return self.expand_gnu(compound),
                (None, ..) => return Err(self.not_an_expression(expression)),
            },
        };
        let Some(function) = function else {
            let start = self.store.expressions.terms.len();
            let constant = self.flatten(expression, 1, whole)?;
            self.store.expressions.terms.push(Operand::new(-1, var));
            return Ok(Equation::Sum(start..self.store.expressions.terms.len(), -constant));
        };
        let x = self.operand(compound.arg(0))?;
        let y = if compound.arity() == 2 { self.operand(compound.arg(1))? } else { self.constant(0) };
        Ok(Equation::Apply(function, x, y))
    }

    /// `dist(A, B)` is `abs(A - B)`. `quot_rem(A, B, R)` is `A // B`, and makes `R` the remainder.
    fn expand_gnu(&mut self, expression: Compound) -> Posted<Equation> {
        let (a, b) = (expression.arg(0), expression.arg(1));
        if expression.arity() == 2 {
            let difference = self.m.structure(names::MINUS, [a, b]);
            return Ok(Equation::Apply(Function::Unary(Unary::Abs), self.operand(difference)?, self.constant(0)));
        }
        let left = self.operand(expression.arg(2))?;
        let position = self.store.expressions.definitions.len();
        let (x, y) = (self.operand(a)?, self.operand(b)?);
        let remainder = Equation::Apply(Function::Binary(Binary::Rem), x, y);
        self.store.expressions.definitions.insert(position, (left, remainder));
        Ok(Equation::Apply(Function::Binary(Binary::IntDivide), x, y))
    }

    #[inline]
    fn post_definitions(&mut self, is_reified: bool, whole: &mut Expressions) -> Posted {
        let mut position = 0;
        while let Some((var, definition)) = self.store.expressions.definitions.get(position) {
            if let (&var, &Equation::Expression(expression)) = (var, definition) {
                self.store.expressions.definitions[position].1 = self.expand(var, expression, whole)?;
            }
            position += 1;
        }
        while let Some((var, definition)) = self.store.expressions.definitions.pop() {
            match definition {
                Equation::Sum(terms, constant) => {
                    self.store.solver.post_linear(&self.store.expressions.terms[terms], Relation::Equal, constant)?;
                }
                Equation::Apply(function, x, y) if is_reified => self.post_total_function(function, x, y, var)?,
                Equation::Apply(function, x, y) => self.post_function(function, x, y, var)?,
                Equation::Expression(_) => unreachable!("every expression has been expanded"),
            }
        }
        Ok(())
    }

    fn post_function(&mut self, function: Function, x: Var, y: Var, z: Var) -> Posted {
        let shift = self.store.solver.domains.value(y).filter(|shift| (0..60).contains(shift));
        let (function, operands) = match (function, shift) {
            (Function::Binary(Binary::ShiftLeft), Some(shift)) => (TIMES, [x, self.constant(1 << shift), z]),
            (Function::Binary(Binary::ShiftRight), Some(shift)) => {
                (Function::Binary(Binary::Div), [x, self.constant(1 << shift), z])
            }
            (Function::Binary(Binary::Divide), _) => {
                self.store.solver.domains.remove(y, 0)?;
                (TIMES, [z, y, x])
            }
            _ => (function, [x, y, z]),
        };
        Ok(self.store.solver.post(Kind::Function(function), operands.map(Operand::from), 0)?)
    }

    fn apply(&mut self, function: Binary, x: Var, y: Var) -> Posted<Var> {
        let z = self.auxiliary();
        self.post_function(Function::Binary(function), x, y, z)?;
        Ok(z)
    }

    /// A literal that says whether `coefficient * var` is in `relation` to `constant`.
    fn test(&mut self, coefficient: i64, var: Var, relation: Relation, constant: i128) -> Posted<Literal> {
        let literal = Literal::of(self.store.solver.new_var(0, 1));
        self.store.solver.post(Kind::Reified(relation), [literal.into(), Operand::new(coefficient, var)], constant)?;
        Ok(literal)
    }

    /// Like [`SolverContext::post_function`], but never fails: where the function has no value, it is given harmless
    /// operands instead, and a condition is false.
    fn post_total_function(&mut self, mut function: Function, mut x: Var, mut y: Var, z: Var) -> Posted {
        use Binary::{Caret, Div, Divide, IntDivide, Max, Mod, Mul, Rem};
        let mut conditions = [None; 2];
        match function {
            Function::Binary(IntDivide | Div | Mod | Rem | Divide) if self.store.solver.domains.contains(y, 0) => {
                let (is_zero, divisor) = (self.test(1, y, Relation::Equal, 0)?, self.auxiliary());
                let terms = [y.into(), is_zero.var.into(), Operand::new(-1, divisor)];
                self.store.solver.post_linear(&terms, Relation::Equal, 0)?;
                (y, conditions[0]) = (divisor, Some(!is_zero));
            }
            Function::Binary(Caret) if self.store.solver.domains.min(y) < 0 => {
                let has_value = Literal::of(self.store.solver.new_var(0, 1));
                let cases = [
                    has_value,
                    self.test(-1, y, Relation::AtMost, 0)?,
                    self.test(1, x, Relation::Equal, 1)?,
                    self.test(1, x, Relation::Equal, -1)?,
                ];
                self.store.solver.post(Kind::Or, cases.map(Operand::from), 0)?;
                (y, conditions[0]) = (self.apply(Mul, y, has_value.var)?, Some(has_value));
            }
            Function::Unary(unary @ (Unary::Msb | Unary::Lsb | Unary::Popcount)) => {
                let least = i64::from(unary != Unary::Popcount);
                conditions[0] = Some(self.test(-1, x, Relation::AtMost, (-least).into())?);
                let least = self.constant(least);
                x = self.apply(Max, x, least)?;
            }
            _ => {}
        }
        if function == Function::Binary(Divide) {
            let remainder = self.apply(Rem, x, y)?;
            (function, conditions[1]) =
                (Function::Binary(IntDivide), Some(self.test(1, remainder, Relation::Equal, 0)?));
        }
        self.store.expressions.conditions.extend(conditions.into_iter().flatten());
        self.post_function(function, x, y, z)
    }

    #[cold]
    fn not_an_expression(&mut self, culprit: Term) -> PostError {
        self.malformed(culprit, "clpfd_expression", "fd_evaluable")
    }

    /// The error for a term that is not of the right form, as SWI-Prolog or GNU Prolog gives it.
    pub(crate) fn malformed(&mut self, culprit: Term, swi_domain: &str, gnu_type: &str) -> PostError {
        if !self.is_gnu() {
            return self.m.domain_error(swi_domain, culprit).into();
        }
        let culprit = culprit.functor().map_or(culprit, |functor| self.m.indicator(functor));
        self.m.type_error(gnu_type, culprit).into()
    }
}

/// The two sides of the comparison being posted.
struct Expressions {
    sides: [Term; 2],
    steps: Steps,
}

impl Expressions {
    #[inline]
    fn step(&mut self, cx: &mut SolverContext<'_>) -> Posted {
        if self.steps.find_cycle(cx.m, &self.sides) {
            let cyclic = if cx.m.fits_as_tree(self.sides[0]) { self.sides[1] } else { self.sides[0] };
            return Err(cx.not_an_expression(cyclic));
        }
        Ok(())
    }
}
