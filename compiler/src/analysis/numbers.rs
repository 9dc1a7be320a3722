//! Which arithmetic keeps to machine integers and floats.

use ferrolog_runtime::form::Var;
use ferrolog_runtime::number::{Binary, Unary};

use crate::ir::{Formula, Inst};

/// A kind of number that fits a register.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Numeric {
    Int,
    Float,
}

/// How a function is quickly applied to operands of known kinds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Operation {
    /// From integers to an integer.
    OnInts,
    /// From floats to a float, after integer operands have been converted.
    OnFloats,
    /// From a float to an integer.
    Rounding,
    /// From an integer to itself.
    Identity,
    /// `/` of integers, if they divide exactly.
    ExactQuotient,
}

impl Operation {
    pub(crate) fn unary(function: Unary, operand: Numeric, iso: bool) -> Option<Operation> {
        let rounds =
            matches!(function, Unary::Truncate | Unary::Floor | Unary::Ceiling | Unary::Round | Unary::Integer);
        match (function, operand) {
            (_, Numeric::Int) if function.keeps_ints() => Some(Operation::OnInts),
            (_, Numeric::Int) if rounds => (!iso).then_some(Operation::Identity),
            (_, Numeric::Float) if rounds => Some(Operation::Rounding),
            (Unary::FloatIntegerPart | Unary::FloatFractionalPart, Numeric::Int) => None,
            _ => function.keeps_floats().then_some(Operation::OnFloats),
        }
    }

    /// The operation, and the function that it applies.
    pub(crate) fn binary(function: Binary, operands: [Numeric; 2], iso: bool) -> Option<(Operation, Binary)> {
        let operation = match (function, operands) {
            (_, [Numeric::Int, Numeric::Int]) if function.keeps_ints() => Operation::OnInts,
            (Binary::Divide, [Numeric::Int, Numeric::Int]) if !iso => Operation::ExactQuotient,
            (Binary::Power, [Numeric::Int, Numeric::Int]) => {
                return (!iso).then_some((Operation::OnInts, Binary::Caret));
            }
            (_, [Numeric::Float, Numeric::Float]) if function.keeps_floats() => Operation::OnFloats,
            (Binary::Add | Binary::Sub | Binary::Mul | Binary::Divide, _) => Operation::OnFloats,
            (Binary::Power | Binary::Caret, [Numeric::Float, Numeric::Int]) => Operation::OnFloats,
            _ => return None,
        };
        Some((operation, function))
    }

    pub(crate) fn result(self) -> Numeric {
        if self == Operation::OnFloats { Numeric::Float } else { Numeric::Int }
    }
}

impl Numeric {
    /// The kind that an instantiation names, or else `unknown`.
    pub(crate) fn of(inst: Inst, unknown: Numeric) -> Numeric {
        match inst {
            Inst::Int => Numeric::Int,
            Inst::Float => Numeric::Float,
            Inst::Ground | Inst::Spine | Inst::Bound | Inst::Any => unknown,
        }
    }
}

impl Formula {
    /// The kind of number that the fast path gives if it takes each variable of unknown kind to be `unknown`.
    fn numeric(&self, unknown: Numeric, iso: bool) -> Option<Numeric> {
        self.numeric_by(&|_, inst| Some(Numeric::of(inst, unknown)), iso)
    }

    /// The kind of number that the fast path gives, if there is one for variables of these kinds.
    pub(crate) fn numeric_by(&self, kind: &impl Fn(Var, Inst) -> Option<Numeric>, iso: bool) -> Option<Numeric> {
        Some(match self {
            Formula::Var(var, inst) => kind(*var, *inst)?,
            Formula::Int(_) => Numeric::Int,
            Formula::Float(..) => Numeric::Float,
            Formula::Unary(function, operand) => {
                Operation::unary(*function, operand.numeric_by(kind, iso)?, iso)?.result()
            }
            Formula::Binary(function, operands) => {
                let kinds = [operands[0].numeric_by(kind, iso)?, operands[1].numeric_by(kind, iso)?];
                Operation::binary(*function, kinds, iso)?.0.result()
            }
        })
    }

    /// The instantiation of the value.
    pub(super) fn inst(&self, uses_floats: bool, iso: bool) -> Inst {
        let guesses = [Numeric::Int, if uses_floats { Numeric::Float } else { Numeric::Int }];
        let kinds = guesses.into_iter().filter_map(|unknown| self.numeric(unknown, iso));
        let insts = kinds.map(|kind| match kind {
            Numeric::Int if self.has_quotient() => Inst::Ground,
            Numeric::Int => Inst::Int,
            Numeric::Float => Inst::Float,
        });
        insts.reduce(Inst::join).unwrap_or(Inst::Ground)
    }

    /// Whether a flag could change the value or make it an error. Any variable may turn out to be a float.
    pub(super) fn depends_on_flags(&self) -> bool {
        let (keeps_ints, keeps_floats) = match *self {
            Formula::Var(..) | Formula::Int(_) | Formula::Float(_, None) => return false,
            Formula::Float(_, Some(_)) | Formula::Binary(Binary::Caret, _) => return true,
            Formula::Unary(function, _) => (function.keeps_ints(), function.keeps_floats()),
            Formula::Binary(function, _) => (function.keeps_ints(), function.keeps_floats()),
        };
        let depends = |operand: &Formula| keeps_floats && operand.may_be_float() || operand.depends_on_flags();
        !keeps_ints || self.operands().iter().any(depends)
    }

    /// Whether a formula that [depends on no flag](Formula::depends_on_flags) may have a float as its value.
    fn may_be_float(&self) -> bool {
        matches!(self, Formula::Var(..) | Formula::Float(..))
    }

    /// Whether the value may be a float because integers do not divide exactly.
    fn has_quotient(&self) -> bool {
        match self {
            Formula::Binary(Binary::Divide, _) => true,
            Formula::Unary(function, _) if !function.keeps_floats() => false,
            _ => self.operands().iter().any(Formula::has_quotient),
        }
    }
}
