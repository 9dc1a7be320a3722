//! Evaluating terms as arithmetic expressions.

use std::cmp::Ordering;

use ferrolog_number::{Binary, Constant, Flags, Number, Rounding, Ternary, Unary};
use ferrolog_term::{Atom, Fallible, Functor, Term, View, names};

use crate::Machine;

/// An evaluable functor.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Function {
    /// Such as `pi`.
    Constant(Constant),
    /// Such as `abs/1`.
    Unary(Unary),
    /// Such as `+/2`.
    Binary(Binary),
    /// Such as `powm/3`.
    Ternary(Ternary),
    /// `roundtoward/2`, whose second argument is not evaluated, but says how the first is.
    RoundToward,
}

/// An arithmetic comparison.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(u8)]
pub enum Comparison {
    /// `<`
    Less = 0b0001,
    /// `=:=`
    Equal = 0b0010,
    /// `=<`
    AtMost = 0b0011,
    /// `>`
    Greater = 0b0100,
    /// `>=`
    AtLeast = 0b0110,
    /// `=\=`, the only one that holds of NaN.
    Unequal = 0b1101,
}

impl Comparison {
    /// Each comparison with the name of its predicate.
    pub const ALL: [(Atom, Comparison); 6] = [
        (names::LESS, Comparison::Less),
        (names::EQUAL, Comparison::Equal),
        (names::AT_MOST, Comparison::AtMost),
        (names::GREATER, Comparison::Greater),
        (names::AT_LEAST, Comparison::AtLeast),
        (names::UNEQUAL, Comparison::Unequal),
    ];

    /// The name of the predicate.
    pub fn name(self) -> Atom {
        Comparison::ALL.iter().find(|(_, comparison)| *comparison == self).map_or(names::EQUAL, |(name, _)| *name)
    }

    /// Whether it holds of operands in this order, which is none if one is NaN.
    #[inline(always)]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        let bit = order.map_or(3, |order| order as i8 + 1);
        (self as u8) >> bit & 1 == 1
    }
}

/// Expressions nested deeper than this are evaluated with an explicit stack.
const QUICK_DEPTH: u32 = 16;

impl Machine {
    /// The evaluable function with this name and arity.
    pub fn function(&mut self, functor: Functor) -> Option<Function> {
        fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
            table.iter().find(|(known, _)| *known == name).map(|(_, function)| *function)
        }
        if let Some(&function) = self.functions.get(&functor) {
            return Some(function);
        }
        let name = self.atoms.name(functor.name());
        let function = match functor.arity() {
            0 => Function::Constant(find(Constant::ALL, name)?),
            1 => Function::Unary(find(Unary::ALL, name)?),
            2 if name == "roundtoward" => Function::RoundToward,
            2 => Function::Binary(find(Binary::ALL, name)?),
            3 => Function::Ternary(find(Ternary::ALL, name)?),
            _ => return None,
        };
        self.atoms.pin(functor.name());
        self.functions.insert(functor, function);
        Some(function)
    }

    /// Sets the flags for floats and rational numbers, and detaches the native code that they would make wrong.
    pub fn set_arithmetic_flags(&mut self, flags: Flags) {
        self.arithmetic.flags = flags;
        self.database.note_arithmetic(&self.heap.arithmetic);
    }

    /// The value of an expression. Operands are evaluated from left to right.
    #[inline]
    pub fn evaluate(&mut self, expression: Term) -> Fallible<Number> {
        self.evaluate_at(expression, 0)
    }

    #[inline]
    fn evaluate_at(&mut self, expression: Term, depth: u32) -> Fallible<Number> {
        let expression = expression.deref();
        expression.as_number().map_or_else(|| self.evaluate_function(expression, depth), Ok)
    }

    fn evaluate_function(&mut self, expression: Term, depth: u32) -> Fallible<Number> {
        if depth == QUICK_DEPTH {
            return self.evaluate_deep(expression);
        } else if depth == QUICK_DEPTH / 2 {
            self.poll()?;
        }
        let function = match self.classify(expression)? {
            Ok(Function::RoundToward) => return self.evaluate_deep(expression),
            Ok(function) => function,
            Err(value) => return Ok(value),
        };
        let mut operands = [Number::Int(0), Number::Int(0), Number::Int(0)];
        for (operand, argument) in operands.iter_mut().zip(expression.arguments()) {
            *operand = self.evaluate_at(argument, depth + 1)?;
        }
        self.apply(function, &operands)
    }

    #[cold]
    fn evaluate_deep(&mut self, expression: Term) -> Fallible<Number> {
        // No Prolog code runs while `roundtoward/2` has changed the flag, so native code need not hear of it.
        let rounding = self.arithmetic.flags.rounding();
        self.evaluate_on_stack(expression).inspect_err(|_| self.arithmetic.flags.set_rounding(rounding))
    }

    fn evaluate_on_stack(&mut self, expression: Term) -> Fallible<Number> {
        enum Work {
            Evaluate(Term),
            Apply(Function, usize),
            Restore(Rounding),
        }
        let (mut steps, mut values) = (vec![Work::Evaluate(expression)], Vec::new());
        while let Some(step) = steps.pop() {
            match step {
                // The steps waiting in a finite term are no more than its cells.
                Work::Evaluate(_) if steps.len() > self.heap_cells() => {
                    return Err(self.type_error("expression", expression));
                }
                Work::Evaluate(term) => match self.classify(term)? {
                    Ok(Function::RoundToward) => {
                        let [operand, direction] = [0, 1].map(|index| term.argument_cells()[index].deref());
                        let name = self.expect_atom(direction)?;
                        let rounding = Rounding::named(self.atoms.name(name))
                            .ok_or_else(|| self.domain_error("round", direction))?;
                        steps.extend([Work::Restore(self.arithmetic.flags.rounding()), Work::Evaluate(operand)]);
                        self.arithmetic.flags.set_rounding(rounding);
                    }
                    Ok(function) => {
                        steps.push(Work::Apply(function, term.arguments().len()));
                        steps.extend(term.arguments().rev().map(Work::Evaluate));
                    }
                    Err(value) => values.push(value),
                },
                Work::Restore(rounding) => self.arithmetic.flags.set_rounding(rounding),
                Work::Apply(function, arity) => {
                    // An expression that shares its parts may be far larger than the heap.
                    self.poll()?;
                    let first = values.len() - arity;
                    let value = self.apply(function, &values[first..])?;
                    values.truncate(first);
                    values.push(value);
                }
            }
        }
        Ok(values.swap_remove(0))
    }

    /// The function at the root of a dereferenced expression, or else its value.
    fn classify(&mut self, expression: Term) -> Fallible<Result<Function, Number>> {
        let functor = match expression.view() {
            View::Var(_) => return Err(self.instantiation_error()),
            View::Number(value) => return Ok(Err(value)),
            View::String(text) => return self.character_value(&text, expression).map(Err),
            View::Blob(_) => return Err(self.type_error("evaluable", expression)),
            View::Atom(name) => Functor::new(name, 0),
            View::Compound(compound) => compound.functor(),
        };
        if let Some(function) = self.function(functor) {
            return Ok(Ok(function));
        }
        if let Some([head, tail]) = expression.as_cons().map(|cell| cell.map(Term::deref)) {
            if tail != Term::NIL {
                return Err(self.type_error("[]", tail));
            }
            return match head.view() {
                View::Number(Number::Rational(_)) => Err(self.type_error("character", head)),
                View::Number(code) => Ok(Err(code)),
                View::Atom(name) => self.character_value(&self.atoms.shared_name(name), head).map(Err),
                View::Var(_) | View::Blob(_) | View::String(_) | View::Compound(_) => {
                    Err(self.type_error("character", head))
                }
            };
        }
        let is_reserved = expression.as_atom().is_some_and(|name| self.atoms.is_reserved(name));
        let culprit = if is_reserved || expression.is_empty_compound() { expression } else { self.indicator(functor) };
        Err(self.type_error("evaluable", culprit))
    }

    fn character_value(&mut self, text: &str, culprit: Term) -> Fallible<Number> {
        let mut characters = text.chars();
        match (characters.next(), characters.next()) {
            (Some(only), None) => Ok(Number::Int(u32::from(only).into())),
            _ => Err(self.type_error("character", culprit)),
        }
    }

    /// Applies a function to the first of `operands`.
    #[inline]
    pub fn apply(&mut self, function: Function, operands: &[Number]) -> Fallible<Number> {
        let context = &mut self.heap.arithmetic;
        let result = match function {
            Function::Constant(function) => function.apply(context),
            Function::Unary(function) => function.apply(context, &operands[0]),
            Function::Binary(function) => function.apply(context, &operands[0], &operands[1]),
            Function::Ternary(function) => function.apply(context, &operands[0], &operands[1], &operands[2]),
            Function::RoundToward => unreachable!("it is applied to an expression, not to a value"),
        };
        // Each operation on big integers may be long, and an expression may have many.
        if operands.first().is_some_and(Number::is_large) || result.as_ref().is_ok_and(Number::is_large) {
            self.poll()?;
        }
        result.map_err(|error| self.arithmetic_error(error))
    }

    /// Evaluates two expressions and compares their values.
    pub fn compare_values(&mut self, comparison: Comparison, left: Term, right: Term) -> Fallible<bool> {
        let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
        Ok(comparison.holds(left.compare(&right)))
    }
}
