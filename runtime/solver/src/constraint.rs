//! What a constraint says. Every one is a [`Kind`], a row of operands and a constant, so that storing, renaming and
//! describing constraints need not know one kind from another.

use std::sync::Arc;

use ferrolog_number::{Binary, Context, Error, Number, Unary};

use crate::{Failure, Outcome, Set, Var};

/// A variable in a constraint.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operand {
    /// Its factor in a sum, or as a [`Literal`] the value that makes it true. Other constraints use it as they like.
    pub coefficient: i64,
    /// The variable.
    pub var: Var,
}

impl Operand {
    /// The term `coefficient * var`.
    #[inline]
    pub fn new(coefficient: i64, var: Var) -> Operand {
        Operand { coefficient, var }
    }

    /// The operand read as a literal.
    #[inline(always)]
    pub fn literal(self) -> Literal {
        Literal { var: self.var, positive: self.coefficient == 1 }
    }
}

impl From<Var> for Operand {
    #[inline]
    fn from(var: Var) -> Operand {
        Operand::new(1, var)
    }
}

/// A variable whose domain lies within `0..1`, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Literal {
    /// The variable.
    pub var: Var,
    /// Whether the literal is true when the variable is 1.
    pub positive: bool,
}

impl Literal {
    /// The literal that always holds.
    pub const TRUE: Literal = Literal::of(Var(1));

    /// The literal that holds when `var` is 1.
    #[inline]
    pub const fn of(var: Var) -> Literal {
        Literal { var, positive: true }
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    #[inline(always)]
    fn not(self) -> Literal {
        Literal { var: self.var, positive: !self.positive }
    }
}

impl From<Literal> for Operand {
    #[inline]
    fn from(literal: Literal) -> Operand {
        Operand::new(literal.positive.into(), literal.var)
    }
}

/// How a sum compares with a constant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Relation {
    /// `=`
    Equal,
    /// `≠`
    Unequal,
    /// `≤`
    AtMost,
}

impl Relation {
    pub(crate) fn holds<T: Ord>(self, sum: &T, constant: &T) -> bool {
        match self {
            Relation::Equal => sum == constant,
            Relation::Unequal => sum != constant,
            Relation::AtMost => sum <= constant,
        }
    }
}

/// An arithmetic function from integers to integers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Function {
    /// It ignores its second operand.
    Unary(Unary),
    /// It uses both.
    Binary(Binary),
}

impl Function {
    /// The value. Where there is no integer value, as for a division by zero, that is an inconsistency.
    pub fn apply(self, x: &Number, y: &Number) -> Outcome<Number> {
        let context = &mut Context::default();
        let result = match self {
            Function::Unary(function) => function.apply(context, x),
            Function::Binary(function) => function.apply(context, x, y),
        };
        match result {
            Ok(value) if value.is_integer() => Ok(value),
            Err(Error::Resource | Error::Work) => Err(Failure::TooLarge),
            _ => Err(Failure::Inconsistent),
        }
    }
}

/// The meaning of a constraint, in terms of its operands and its constant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// The sum of the operands is in this relation to the constant.
    Linear(Relation),
    /// The first operand is a literal, true exactly when the others meet [`Kind::Linear`].
    Reified(Relation),
    /// The operands are literals, and the first is true exactly when one of the others is.
    Or,
    /// The operands are 0 or 1, and their sum is the constant, modulo 2.
    Xor,
    /// `[x, y, z]`: the function of `x` and `y` is `z`.
    Function(Function),
    /// `[literal, x]`: the literal is true exactly when `x` is in the [`Data::Set`].
    Member,
    /// The operands differ. The value of each is removed from the others.
    AllDifferent,
    /// The operands differ, and each value left in a domain is part of a solution.
    AllDistinct,
    /// `[index, value, items...]`: the item at that index, counted from 1, is the value.
    Element,
    /// The operands are a row of the [`Data::Table`].
    Table,
    /// `[count, items...]`: so many items equal the constant.
    Count,
    /// `[limit, items...]`: at most so many items equal the constant. The limit is known.
    AtMost,
    /// Operand `i` is the successor of node `i`, counted from 1, in one cycle through all nodes.
    Circuit,
    /// `[start, duration, use]` for each task: the use at any time is at most the constant. All are bounded,
    /// and no duration or use is negative.
    Cumulative,
}

/// The part of a constraint that is neither a variable nor one integer.
#[derive(Clone, Debug)]
pub enum Data {
    /// A set.
    Set(Set),
    /// A relation.
    Table {
        /// Its rows, one after another. No value is huge.
        cells: Arc<[i64]>,
        /// The numbers of the rows. As many as the constraint's constant come first and are still possible.
        rows: Vec<u32>,
    },
}

/// Names a constraint until the solver is undone or compacted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct ConstraintId(pub(crate) u32);

/// A constraint that the solver holds.
#[derive(Clone, Debug)]
pub struct Constraint {
    /// What it means.
    pub kind: Kind,
    /// Its variables.
    pub operands: Vec<Operand>,
    /// Its constant, or zero.
    pub constant: i64,
    /// Its set or table.
    pub data: Option<Box<Data>>,
}
