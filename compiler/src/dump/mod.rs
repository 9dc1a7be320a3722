//! The program after each stage of the compiler, as text for a person to read.

mod clauses;
mod procedures;
mod terms;

use ferrolog_runtime::Machine;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::profiler::usage::Usage;

use crate::passes::{self, Pass};
use crate::{Level, Plan, Roots, executable};

/// A point in the compiler at which the program can be printed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Stage {
    /// What the command line calls it.
    pub name: &'static str,
    /// What its dump shows.
    pub description: &'static str,
    contents: Contents,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Contents {
    /// The clauses after a pass, or before any.
    Clauses(Option<Pass>),
    Procedures,
    Kernels,
    Rust,
}

impl Stage {
    /// The stages, in the order in which they run.
    pub fn all() -> impl Iterator<Item = Stage> {
        let rewrites = Pass::ALL.map(|pass| Contents::Clauses(Some(pass)));
        let later = [Contents::Procedures, Contents::Kernels, Contents::Rust];
        [Contents::Clauses(None)].into_iter().chain(rewrites).chain(later).map(Stage::of)
    }

    /// The stage that has this name.
    pub fn named(name: &str) -> Option<Stage> {
        Stage::all().find(|stage| stage.name == name)
    }

    fn of(contents: Contents) -> Stage {
        let (name, description) = match contents {
            Contents::Clauses(None) => ("collect", "The clauses as they are read or generated"),
            Contents::Clauses(Some(pass)) => match pass {
                Pass::Fuse => ("fuse", "After generators are fused with the goals that follow them"),
                Pass::Arithmetic => ("arithmetic", "After impure arithmetic is left to the built-ins"),
                Pass::Hoist => ("hoist", "After terms are moved out of closures"),
                Pass::Outline => ("outline", "After the goals of built-ins become predicates"),
                Pass::Lambda => ("lambda", "After lambda expressions become predicates"),
                Pass::Qualify => ("qualify", "After meta arguments get their modules"),
                Pass::Specialise => ("specialise", "After predicates are copied for closures and patterns"),
                Pass::SoftCut => ("soft-cut", "After soft cuts become disjunctions"),
            },
            Contents::Procedures => ("analyse", "The moded procedures"),
            Contents::Kernels => ("kernels", "The procedures that run on machine numbers"),
            Contents::Rust => ("rust", "The generated code"),
        };
        Stage { name, description, contents }
    }

    /// The text of the program that `m` has loaded in `rehearsal`, as it is after this stage.
    ///
    /// A dump of clauses has every predicate that ends up in the program, each as it left this stage. So it includes
    /// those that a later stage generated, which then went through the earlier ones.
    pub fn dump(self, m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots, usage: Option<&Usage>) -> String {
        let plan = |m: &mut Machine| Plan::guided(m, rehearsal, roots, usage, Level::Direct);
        let sections: Vec<String> = match self.contents {
            Contents::Clauses(wanted) => {
                let mut predicates = Vec::new();
                passes::run_observed(m, rehearsal, roots, usage, |pass, predicate| {
                    if pass == wanted {
                        predicates.push(predicate.clone());
                    }
                });
                predicates.iter().map(|predicate| clauses::predicate(m, predicate)).collect()
            }
            Contents::Procedures => {
                let plan = plan(m);
                plan.analysis.order.iter().map(|&id| procedures::procedure(m, &plan, id)).collect()
            }
            Contents::Kernels => {
                let plan = plan(m);
                plan.analysis.order.iter().filter_map(|&id| procedures::kernel(&plan, id)).collect()
            }
            Contents::Rust => vec![executable::formatted(plan(m).emit(m, rehearsal).items)],
        };
        sections.join("\n")
    }
}
