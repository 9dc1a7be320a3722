//! The names that users see for modes, determinisms and the ways of compiling a procedure.

use std::fmt;

use crate::analysis::{Analysis, Mode};
use crate::ir::ProcedureId;
use crate::kernel::Kernels;
use crate::program::Program;
use crate::tail::Loop;

/// Whether a procedure can fail, and whether it can have several solutions, by Mercury's names.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Determinism {
    /// Exactly one solution.
    Det,
    /// One or none.
    Semidet,
    /// One or more.
    Multi,
    /// Any number.
    Nondet,
}

/// What a procedure is compiled to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scheme {
    /// A Rust function whose recursion, or some of it, is a `loop`.
    Loop,
    /// A Rust function.
    Function,
    /// Blocks that pass continuations.
    Blocks,
    /// An indexed table that the interpreter searches.
    Table,
    /// Clauses that the interpreter runs.
    Interpreted,
}

impl fmt::Display for Determinism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Determinism::Det => "det",
            Determinism::Semidet => "semidet",
            Determinism::Multi => "multi",
            Determinism::Nondet => "nondet",
        })
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Scheme::Loop => "loop",
            Scheme::Function => "function",
            Scheme::Blocks => "continuation-passing",
            Scheme::Table => "table of facts",
            Scheme::Interpreted => "interpreted",
        })
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Mode::Ground => "ground",
            Mode::Bound => "bound",
            Mode::Out => "out",
            Mode::Any => "any",
        })
    }
}

pub(crate) fn determinism(analysis: &Analysis, id: ProcedureId) -> Determinism {
    let effects = analysis[id].summary.effects;
    match (effects.can_fail, effects.many) {
        (false, None) => Determinism::Det,
        (true, None) => Determinism::Semidet,
        (false, Some(_)) => Determinism::Multi,
        (true, Some(_)) => Determinism::Nondet,
    }
}

pub(crate) fn scheme(analysis: &Analysis, kernels: &Kernels, id: ProcedureId) -> Scheme {
    if Loop::of(id, &analysis[id]).is_some() || kernels.0.get(&id).is_some_and(|kernel| kernel.loops) {
        Scheme::Loop
    } else if analysis[id].is_direct() {
        Scheme::Function
    } else {
        Scheme::Blocks
    }
}

/// Such as `(ground, out)`, or nothing if there are no arguments.
pub(crate) fn bracketed(modes: &[Mode]) -> String {
    let modes: Vec<String> = modes.iter().map(Mode::to_string).collect();
    if modes.is_empty() { String::new() } else { format!("({})", modes.join(", ")) }
}

/// Such as `append(ground, ground, out) is semidet`.
pub(crate) fn headline(program: &Program, analysis: &Analysis, id: ProcedureId) -> String {
    let signature = &analysis[id].signature;
    let modes = bracketed(&signature.modes);
    let (name, first) = (program[signature.predicate].name.escape_debug(), signature.first);
    format!("{name}{modes} is {}{}", determinism(analysis, id), if first { ", for its first solution" } else { "" })
}
