//! A propagation solver for constraints over integers. It knows nothing of terms.
//!
//! A [`Solver`] holds variables, each with a domain, and propagators, each of which removes values that one constraint
//! rules out. A change to a domain wakes the propagators that watch for that kind of change, until none has more to
//! say. Every propagator decides its constraint once its variables are known, so search finds exactly the solutions.
//!
//! Changes are grouped in *levels*. [`Solver::begin`] opens one and gives its [`Stamp`], and [`Solver::undo_to`] goes
//! back to the state at the end of that level.
//!
//! ```
//! use ferrolog_solver::{Operand, Relation, Solver};
//!
//! let mut solver = Solver::default();
//! let posted = solver.begin();
//! let (x, y) = (solver.new_var(0, 9), solver.new_var(0, 9));
//! solver.post_linear(&[Operand::new(2, x), Operand::new(1, y)], Relation::Equal, 25)?;
//! solver.propagate()?;
//! assert_eq!(solver.domains.bounds(x), (8, 9));
//!
//! solver.begin();
//! solver.domains.fix(x, 8)?;
//! solver.propagate()?;
//! assert_eq!(solver.domains.value(y), Some(9));
//!
//! solver.undo_to(posted);
//! assert_eq!(solver.domains.bounds(y), (7, 9));
//! # Ok::<(), ferrolog_solver::Failure>(())
//! ```
//!
//! # Large integers
//!
//! Domains tell apart the integers strictly between `-INFINITY` and [`INFINITY`]. Each of those two stands for all
//! the integers from there outwards, so a domain that reaches one is unbounded, and a domain that holds nothing else
//! belongs to a *huge* variable. A huge variable is known only once it has been given an exact value, which arithmetic
//! constraints work out with big integers when their other variables are known. Nothing ever wraps.

mod compact;
mod constraint;
mod domains;
mod engine;
mod holes;
mod post;
mod propagators;
mod search;
mod set;
mod tally;

pub use compact::Compaction;
pub use constraint::{Constraint, ConstraintId, Data, Function, Kind, Literal, Operand, Relation};
pub use domains::{Domains, Var};
pub use engine::{Solver, Stamp};
pub use search::{Decision, Selection, ValueOrder};
pub use set::Set;

/// The bound that stands for every integer from 2<sup>60</sup> up.
pub const INFINITY: i64 = 1 << 60;

/// The greatest magnitude of a coefficient in a linear constraint. A larger factor must be a [`Solver::constant`] in a
/// product.
pub const MAX_COEFFICIENT: i64 = 1 << 40;

/// Why propagation stopped. The level that was open must be undone.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Failure {
    /// The constraints have no solution.
    Inconsistent,
    /// An integer would not fit in memory.
    TooLarge,
    /// The function given to [`Solver::poll_with`] asked for a stop.
    Interrupted,
}

/// The result of anything that narrows a domain.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Fails unless `holds`.
#[inline(always)]
pub fn require(holds: bool) -> Outcome {
    if holds { Ok(()) } else { Err(Failure::Inconsistent) }
}
