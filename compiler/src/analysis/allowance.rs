//! How many procedures a predicate may have. Each costs rustc's time, so they go where they gain the most.
//!
//! A mode gains the most where it makes a procedure direct. Procedures that need blocks differ less from each other, and
//! are the larger, so a predicate may have fewer of those.

use ferrolog_runtime::form::Expr;
use rustc_hash::FxHashSet;

use super::Mode;
use crate::program::{Heat, Predicate, Program};

/// The greatest [`size`] of a small predicate, and of one that is not huge.
const SMALL: usize = 24;
const MIDDLING: usize = 120;

/// The most modes for one predicate.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub(super) all: usize,
    /// Of those, the most that need blocks.
    pub(super) blocks: usize,
    /// Whether two that need blocks may differ only in a [slight](slight_differences) way.
    pub(super) is_generous: bool,
}

/// The argument positions at which a predicate takes anything, so that it needs fewer procedures.
#[derive(Clone, Copy, Default)]
pub(super) struct Widened {
    pub(super) all: u64,
    /// The further ones, in a procedure that would need blocks without them too.
    pub(super) blocks: u64,
}

/// The number of a predicate's clauses, of their goals, and of the tests in their heads.
fn size(predicate: &Predicate) -> usize {
    fn tests(term: &Expr) -> usize {
        match term {
            Expr::Var(_) => 0,
            Expr::Atomic(_) | Expr::Literal(_) => 1,
            Expr::Compound(_, parts) => 1 + parts.iter().map(tests).sum::<usize>(),
        }
    }
    let mut size = 0;
    for clause in &predicate.clauses {
        size += 1 + clause.head.iter().map(tests).sum::<usize>();
        clause.for_each_goal(&mut |_| size += 1);
    }
    size
}

/// The allowance of each predicate, by its index.
pub(super) fn allowances(program: &Program) -> Vec<Allowance> {
    let compiled = program.predicates.iter().filter(|predicate| predicate.heat > Heat::Cold);
    let clauses: usize = compiled.map(|predicate| predicate.clauses.len()).sum();
    let allowance = |predicate: &Predicate| {
        let size = size(predicate);
        let (all, blocks) = match (predicate.heat, size) {
            _ if predicate.is_large() => (1, 1),
            // It is compiled once, and for the modes of many programs.
            _ if program.is_library => (16, 16),
            _ if clauses <= 400 => (6, 6),
            _ if clauses <= 1500 && !program.is_selective => (3, 3),
            (Heat::Hot, ..=SMALL) => (4, 3),
            (Heat::Hot, ..=MIDDLING) => (3, 2),
            (_, ..=SMALL) => (3, 1),
            (Heat::Hot, _) | (_, ..=MIDDLING) => (2, 1),
            (Heat::Warm | Heat::Cold, _) => (1, 1),
        };
        Allowance { all, blocks, is_generous: size <= SMALL || clauses <= 100 || program.is_library }
    };
    program.predicates.iter().map(allowance).collect()
}

/// The positions after the first at which some of `modes` are `bound` and all the others `any`. A procedure with blocks
/// saves only a test by knowing that, whereas the first argument decides its choice points.
pub(super) fn slight_differences(modes: &[&[Mode]]) -> u64 {
    let is_slight = |&at: &usize| {
        let has = |mode| modes.iter().any(|row| row[at] == mode);
        has(Mode::Bound) && has(Mode::Any) && !has(Mode::Ground) && !has(Mode::Out)
    };
    (1..modes.first().map_or(0, |row| row.len())).filter(is_slight).map(|at| 1 << at).sum()
}

/// Widens a predicate: adds positions to `mask` until no more than `most` of `modes` differ outside it. Says whether it
/// added any.
pub(super) fn widen(modes: &[&[Mode]], most: usize, mask: &mut u64) -> bool {
    let distinct = |mask: u64| {
        let seen = |modes: &[Mode]| (0..modes.len()).filter(|&at| mask >> at & 1 == 0).map(|at| modes[at]).collect();
        modes.iter().map(|&modes| seen(modes)).collect::<FxHashSet<Vec<Mode>>>().len()
    };
    let before = *mask;
    while distinct(*mask) > most {
        let varying =
            (0..modes[0].len()).filter(|&at| *mask >> at & 1 == 0 && modes.iter().any(|row| row[at] != modes[0][at]));
        // Of equally good positions the last goes, as the first ones are those that clauses tend to switch on.
        *mask |=
            1 << varying.rev().min_by_key(|at| distinct(*mask | 1 << at)).expect("modes that differ do so somewhere");
    }
    *mask != before
}
