//! The passes from core form to core form, and their driver.
//!
//! Each pass rewrites the clauses of one predicate, and may generate new predicates out of parts of them. Those are
//! collected like any other and go through every pass in their turn, which is how the passes come to work on each
//! other's results: a copy of `foldl/4` calls a lambda expression, whose body holds a generator, and so on. So the
//! driver takes each predicate through all the passes, and not each pass through the whole program.
//!
//! A pass sees the clauses of another predicate only as they were collected, never half rewritten. The claims about
//! every name in a clause are made when it is collected, so a pass that removes a call need not make any for it. The
//! driver ends because each new predicate is either a smaller part of a clause, or a copy, and copies are limited in
//! depth.

mod arithmetic;
mod closures;
mod count;
mod expand;
mod fuse;
mod grammar;
mod hoist;
mod lambda;
mod outline;
mod qualify;
mod site;
mod soft_cut;
mod specialise;

use ferrolog_runtime::Machine;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::profiler::usage::Usage;

use self::closures::Closures;
use self::fuse::Fusion;
use self::specialise::Specialiser;
use crate::Roots;
use crate::program::{Floats, Predicate, Program, Worklist};

/// A pass. Each is described in the module of its name.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Pass {
    Fuse,
    Arithmetic,
    Hoist,
    Outline,
    Lambda,
    Qualify,
    Specialise,
    SoftCut,
}

impl Pass {
    /// The passes, in the order in which they run.
    pub(crate) const ALL: [Pass; 8] = [
        Pass::Fuse,
        Pass::Arithmetic,
        Pass::Hoist,
        Pass::Outline,
        Pass::Lambda,
        Pass::Qualify,
        Pass::Specialise,
        Pass::SoftCut,
    ];
}

/// The part of a loaded program that `roots` can reach, or that a profile's `usage` finds hot, rewritten.
pub(crate) fn run(m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots, usage: Option<&Usage>) -> Program {
    run_observed(m, rehearsal, roots, usage, |_, _| {})
}

/// Like [`run`], and shows `observe` each predicate as it is collected and then after each pass.
pub(crate) fn run_observed(
    m: &mut Machine,
    rehearsal: &Rehearsal,
    roots: &Roots,
    usage: Option<&Usage>,
    mut observe: impl FnMut(Option<Pass>, &Predicate),
) -> Program {
    let mut worklist = Worklist::new(m, rehearsal, roots, usage);
    let (mut fusion, mut specialiser) = (Fusion::default(), Specialiser::default());
    // Any program may give a precompiled library floats.
    let mut floats = Floats { are_used: matches!(roots, Roots::Library(..)), ..Floats::default() };
    let mut closures = Closures::default();
    while let Some(mut predicate) = worklist.take() {
        observe(None, &predicate);
        for pass in Pass::ALL {
            let (predicate, resolver) = (&mut predicate, &mut worklist.resolver);
            match pass {
                Pass::Fuse => fusion.run(predicate, resolver),
                Pass::Arithmetic => arithmetic::run(predicate, resolver, &mut floats),
                Pass::Hoist => hoist::run(predicate, resolver, &mut closures),
                Pass::Outline => outline::run(predicate, resolver),
                Pass::Lambda => lambda::run(predicate, resolver, &mut closures),
                Pass::Qualify => qualify::run(predicate, resolver),
                Pass::Specialise => specialiser.run(predicate, resolver, &mut closures),
                Pass::SoftCut => soft_cut::run(predicate),
            }
            observe(Some(pass), predicate);
        }
        worklist.add(predicate);
    }
    worklist.into_program(floats)
}
