//! The code for arithmetic: a chain of fast paths, each for one guess at the kinds of the operands, and then the
//! general one.
//!
//! ```text
//! let m1 = if let Some(n) = n.small() && let Some(value) = n.minus(small(1)) { value.term() }
//!     else if let Some(value) = m.compute(formula::F0, [n]) { value } else { /* the interpreter raises the error */ };
//! ```

use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::form::Var;
use ferrolog_runtime::number::Binary;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::function::Emitter;
use super::goals::operator;
use super::path::Path;
use super::placeholders::SLOW;
use super::unit::{float, number};
use crate::analysis::{Numeric, Operation};
use crate::ir::{Formula, Goal};

/// The identifier of a variant of one of the runtime's enums.
pub(crate) fn variant(value: impl std::fmt::Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
}

/// Who makes sure that a float is finite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Check {
    /// The step that computes it.
    Own,
    /// A later step, whose result cannot be finite unless this is. The fast path still declines then, and the general
    /// one finds which step is to blame.
    Later,
}

impl Check {
    /// The check on each operand of a function.
    pub(super) fn of_operands(function: Binary) -> [Check; 2] {
        match function {
            Binary::Add | Binary::Sub | Binary::Mul => [Check::Later; 2],
            Binary::Divide => [Check::Later, Check::Own],
            _ => [Check::Own; 2],
        }
    }

    /// The Rust operator for a function of floats, if its result needs no check.
    pub(super) fn bare_operator(self, operation: Operation, function: Binary) -> Option<TokenStream> {
        let operator = match function {
            Binary::Add => quote!(+),
            Binary::Sub => quote!(-),
            Binary::Mul => quote!(*),
            Binary::Divide => quote!(/),
            _ => return None,
        };
        (self == Check::Later && operation == Operation::OnFloats).then_some(operator)
    }
}

/// One fast path, as the conditions of an `if let` chain.
struct FastPath {
    unknown: Numeric,
    conditions: Vec<TokenStream>,
    /// The variables that have been unpacked. Inside the chain each keeps its name.
    unpacked: Vec<(Var, Numeric)>,
}

impl<'a> Emitter<'_, 'a> {
    pub(super) fn is(
        &mut self,
        var: Var,
        formula: &Formula,
        integral: bool,
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) {
        let value = self.chain(&[formula], integral, path, code, None, |_, values| match &values[0] {
            (value, Numeric::Int) => quote!(#value.term()),
            (value, Numeric::Float) => quote!(m.float(#value)),
        });
        let ident = self.ident(var, path);
        code.extend(quote!(let #ident = #value;));
        path.define(var, ident, true);
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        sides: [&Formula; 2],
        integral: bool,
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) {
        let holds = self.chain(&sides, integral, path, code, Some(comparison), |fast, values| {
            let is_mixed = values[0].1 != values[1].1;
            let [left, right] = [0, 1].map(|side| match &values[side] {
                (value, Numeric::Int) if is_mixed => fast.step(quote!(#value.exact_float())),
                (value, _) => value.clone(),
            });
            let operator = operator(comparison);
            quote!(#left #operator #right)
        });
        let fail = &path.fail;
        code.extend(quote!(let holds = #holds; if !holds { #fail; }));
    }

    /// A quick test that holds only if a goal is a comparison of the integers in `vars` that would fail.
    pub(super) fn is_bound_to_fail(&self, goal: Option<&Goal>, vars: &[Var], path: &Path<'a>) -> Option<TokenStream> {
        let goal @ Goal::Compare(comparison, left, right, _) = goal? else { return None };
        let (mut before, mut is_known) = (path.clone(), true);
        before.locals.values_mut().for_each(|local| local.current = local.original.clone());
        goal.for_each_var(&mut |var| is_known &= vars.contains(&var));
        let mut fast = FastPath { unknown: Numeric::Int, conditions: Vec::new(), unpacked: Vec::new() };
        let sides = [left, right]
            .map(|side| is_known.then(|| fast.value(side, Check::Own, self.unit.program.iso, &before)).flatten());
        let [Some((left, Numeric::Int)), Some((right, Numeric::Int))] = sides else { return None };
        let (conditions, operator) = (fast.conditions, operator(*comparison));
        (!conditions.is_empty()).then(|| quote!(if #(#conditions)&&* { !(#left #operator #right) } else { false }))
    }

    /// An expression that evaluates `formulas`. `finish` makes its value from theirs on a fast path. If
    /// `integral`, operands other than integers are left to the interpreter.
    fn chain(
        &mut self,
        formulas: &[&Formula],
        integral: bool,
        path: &mut Path<'a>,
        code: &mut TokenStream,
        comparison: Option<Comparison>,
        finish: impl Fn(&mut FastPath, &[(TokenStream, Numeric)]) -> TokenStream,
    ) -> TokenStream {
        let (mut operands, mut has_unknown) = (Vec::new(), false);
        for formula in formulas {
            formula.for_each_leaf(&mut |var, inst| {
                if !operands.contains(&var) {
                    operands.push(var);
                }
                has_unknown |= Numeric::of(inst, Numeric::Int) != Numeric::of(inst, Numeric::Float);
            });
        }
        for &var in &operands {
            self.dereferenced(var, true, path, code);
        }

        let (program, mut chain) = (self.unit.program, TokenStream::new());
        let guesses: &[Numeric] =
            if program.floats.are_used && has_unknown { &[Numeric::Int, Numeric::Float] } else { &[Numeric::Int] };
        for &unknown in guesses {
            let mut fast = FastPath { unknown, conditions: Vec::new(), unpacked: Vec::new() };
            let values: Option<Vec<_>> =
                formulas.iter().map(|formula| fast.value(formula, Check::Own, program.iso, path)).collect();
            let Some(value) = values.map(|values| finish(&mut fast, &values)) else { continue };
            let conditions = fast.conditions;
            if conditions.is_empty() {
                return value;
            }
            chain.extend(quote!(if #(#conditions)&&* { #value } else));
        }
        let mut steps = Vec::new();
        formulas.iter().for_each(|formula| postfix(formula, &operands, &mut steps));
        let (steps, operands) = (self.unit.formula(&steps), path.current(&operands));
        let general = match comparison.map(variant) {
            Some(comparison) => quote!(m.decide(Comparison::#comparison, #steps, [#(#operands),*])),
            None => quote!(m.compute(#steps, [#(#operands),*])),
        };
        let checked = operands.iter().filter(|_| integral);
        quote!(#chain if #(#checked.is_integer() &&)* let Some(value) = #general { value } else { #SLOW })
    }
}

fn postfix(formula: &Formula, operands: &[Var], steps: &mut Vec<TokenStream>) {
    formula.operands().iter().for_each(|operand| postfix(operand, operands, steps));
    let (kind, value) = match formula {
        Formula::Var(var, _) => {
            let position = number(operands.iter().take_while(|&operand| operand != var).count());
            (quote!(Operand), quote!(#position))
        }
        Formula::Int(value) => (quote!(Int), quote::ToTokens::into_token_stream(number(*value))),
        Formula::Float(value, _) => (quote!(Float), float(*value)),
        Formula::Unary(function, _) => {
            let function = variant(function);
            (quote!(Unary), quote!(Unary::#function))
        }
        Formula::Binary(function, _) => {
            let function = variant(function);
            (quote!(Binary), quote!(Binary::#function))
        }
    };
    steps.push(quote!(Operation::#kind(#value)));
}

impl FastPath {
    /// Adds a step that may decline, and returns its value.
    fn step(&mut self, expression: TokenStream) -> TokenStream {
        let ident = format_ident!("V{}", self.conditions.len());
        self.conditions.push(quote!(let Some(#ident) = #expression));
        quote!(#ident)
    }

    fn value(&mut self, formula: &Formula, check: Check, iso: bool, path: &Path<'_>) -> Option<(TokenStream, Numeric)> {
        let as_float = |(value, kind): &(TokenStream, Numeric)| {
            if *kind == Numeric::Int { quote!(#value.float()) } else { value.clone() }
        };
        let (operation, expression) = match formula {
            Formula::Var(var, inst) => return Some(self.unpack(*var, Numeric::of(*inst, self.unknown), path)),
            Formula::Int(value) => {
                let value = number(*value);
                return Some((quote!(small(#value)), Numeric::Int));
            }
            Formula::Float(value, _) => return Some((float(*value), Numeric::Float)),
            Formula::Unary(function, operand) => {
                let operand = self.value(operand, Check::Own, iso, path)?;
                let (operation, name, value) =
                    (Operation::unary(*function, operand.1, iso)?, variant(function), &operand.0);
                let converted = as_float(&operand);
                (
                    operation,
                    match operation {
                        Operation::OnInts => quote!(#value.unary(Unary::#name)),
                        Operation::OnFloats => quote!(Unary::#name.on_floats(#converted)),
                        Operation::Rounding => quote!(round_to_int(Unary::#name, #value).and_then(Small::new)),
                        Operation::Identity | Operation::ExactQuotient => return Some(operand),
                    },
                )
            }
            Formula::Binary(function, operands) => {
                let [first, second] = Check::of_operands(*function);
                let operands =
                    [self.value(&operands[0], first, iso, path)?, self.value(&operands[1], second, iso, path)?];
                let (operation, function) = Operation::binary(*function, [operands[0].1, operands[1].1], iso)?;
                let (name, [(left, _), (right, _)]) = (variant(function), &operands);
                let converted @ [a, b] = &operands.each_ref().map(as_float);
                if let Some(operator) = check.bare_operator(operation, function) {
                    return Some((quote!((#a #operator #b)), Numeric::Float));
                }
                (
                    operation,
                    match (operation, function) {
                        (Operation::OnFloats, _) => quote!(Binary::#name.on_floats(#(#converted),*)),
                        (Operation::ExactQuotient, _) => quote!(#left.exact_quotient(#right)),
                        (_, Binary::Add) => quote!(#left.plus(#right)),
                        (_, Binary::Sub) => quote!(#left.minus(#right)),
                        (_, Binary::Mul) => quote!(#left.times(#right)),
                        _ => quote!(#left.binary(Binary::#name, #right)),
                    },
                )
            }
        };
        Some((self.step(expression), operation.result()))
    }

    fn unpack(&mut self, var: Var, kind: Numeric, path: &Path<'_>) -> (TokenStream, Numeric) {
        let ident = &path.locals[&var].current;
        if let Some(&(_, kind)) = self.unpacked.iter().find(|(known, _)| *known == var) {
            return (quote!(#ident), kind);
        }
        let method = if kind == Numeric::Int { quote!(small) } else { quote!(as_float) };
        self.conditions.push(quote!(let Some(#ident) = #ident.#method()));
        self.unpacked.push((var, kind));
        (quote!(#ident), kind)
    }
}
