//! The control constructs: the terms whose arguments are parts of the body that they stand in.

use ferrolog_term::{Functor, Term, names};

/// A construct through which a cut reaches the clause, as far as it is not in a condition.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Control {
    /// `,/2`.
    Conjunction,
    /// `;/2` and `|/2`.
    Disjunction,
    /// `->/2` and `*->/2`.
    Conditional,
    /// `Module:Goal`.
    Qualified,
}

impl Control {
    /// The construct with this name and arity.
    #[inline]
    pub fn named(functor: Functor) -> Option<Control> {
        match (functor.name(), functor.arity()) {
            (names::COMMA, 2) => Some(Control::Conjunction),
            (names::SEMICOLON | names::BAR, 2) => Some(Control::Disjunction),
            (names::ARROW | names::SOFT_ARROW, 2) => Some(Control::Conditional),
            (names::COLON, 2) => Some(Control::Qualified),
            _ => None,
        }
    }

    /// The construct that a dereferenced goal is, and its two arguments.
    #[inline]
    pub fn of(goal: Term) -> Option<(Control, [Term; 2])> {
        let compound = goal.as_compound()?;
        Some((Control::named(compound.functor())?, [compound.arg(0), compound.arg(1)]))
    }
}
