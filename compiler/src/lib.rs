//! The Prolog-to-Rust compiler of ferrolog.
//!
//! It starts from a machine into which a program has been loaded, and does no I/O.
//!
//! | Stage | Module | Makes |
//! | --- | --- | --- |
//! | Collect | `program` | the reachable static predicates in core form |
//! | Rewrite | `passes` | core form again, with generators fused and known goals and closures put in |
//! | Analyse | `analysis` | a procedure in moded form (`ir`) for each mode of each, with its determinism |
//! | Find kernels | `kernel` | the procedures that can run on machine numbers alone |
//! | Merge twins | `analysis` | one copy of the code of procedures that are alike |
//! | Link | `precompiled` | calls of the precompiled libraries, in place of copies that would be no better |
//! | Emit | `emit` | Rust, and the image that holds everything else |
//!
//! [`dump`] prints the program after any stage, [`explain`] puts the results into words, and [`check`] warns of
//! mistakes while the program is loaded.

mod analysis;
pub mod check;
pub mod declarations;
pub mod dump;
mod emit;
pub mod executable;
pub mod explain;
mod ir;
mod kernel;
mod naming;
mod passes;
pub mod precompiled;
mod program;
mod spelling;
mod tail;
mod vocabulary;
mod written;

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::profiler::usage::Usage;
use ferrolog_runtime::term::Stored;
use ferrolog_runtime::{Functor, Machine};
use proc_macro2::TokenStream;
use quote::quote;

use crate::analysis::{Analysis, Graph, Root};
pub use crate::emit::exports::{Entrance, KernelEntrance};
pub use crate::emit::layout::{Layout, LayoutRecord};
use crate::ir::Inst;
use crate::kernel::Kernels;
use crate::precompiled::{Library, Linkage};
pub use crate::program::Fit;
use crate::program::{PredicateIndex, Program, Target};

/// How much the compiler makes of what it can infer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Level {
    /// One continuation-passing procedure for each predicate, which takes any arguments.
    Blocks,
    /// A procedure for each mode, and direct functions where they are deterministic.
    Direct,
}

/// How a program will be started, beside its directives.
#[derive(Clone, Debug)]
pub enum Roots {
    /// By this goal.
    Goal(Stored),
    /// By these calls.
    Predicates(Vec<Export>),
    /// By these calls, or by any query or text that an engine is given.
    Engine(Vec<Export>),
    /// By these calls, taking goals that are not known to have no effects. Declarations are judged so, and so are
    /// predicates that nothing calls. No code is made.
    Declared(Vec<Export>),
    /// By these calls of a library's module, from any program. Nothing of another library is compiled with it.
    Library(ModuleId, Vec<Export>),
    /// By a call of any of its predicates.
    Everything,
}

impl Roots {
    /// The calls that are made from outside the program.
    fn exports(&self) -> &[Export] {
        match self {
            Roots::Predicates(exports) | Roots::Engine(exports) | Roots::Declared(exports) => exports,
            Roots::Library(_, exports) => exports,
            Roots::Goal(_) | Roots::Everything => &[],
        }
    }
}

/// A predicate that is called from Rust.
#[derive(Clone, Debug)]
pub struct Export {
    /// The module in which its name is understood.
    pub module: ModuleId,
    /// Its name and arity.
    pub functor: Functor,
    /// What it is given for each argument.
    pub arguments: Vec<Given>,
}

/// What a call from Rust gives for an argument.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Given {
    /// An integer.
    Int,
    /// A float.
    Float,
    /// Any ground term.
    Ground,
    /// Any term but a variable or a partial list.
    Bound,
    /// Any term.
    Any,
    /// A new variable that nothing else refers to.
    Output,
}

/// A program that has been analysed.
pub struct Plan {
    program: Program,
    analysis: Analysis,
    graph: Graph,
    kernels: Kernels,
    linkage: Linkage,
}

/// A program in Rust.
pub struct Compiled {
    /// The items of a module that defines `pub static PROGRAM`. They expect the runtime's `native::prelude`, its
    /// `packages` and a constant `IMAGE`.
    pub items: TokenStream,
    /// The value for `IMAGE`.
    pub image: Vec<u8>,
    /// The precompiled libraries whose crates the root of the executable must link.
    pub libraries: Vec<&'static Library>,
}

/// A program in Rust, as crates that are compiled each on its own.
pub struct Divided {
    /// The text of the items that define `PROGRAM`. They expect what those of a [`Compiled`] do, and that the parts
    /// are linked.
    pub root: String,
    /// The crates that have its code.
    pub parts: Vec<Part>,
    /// The precompiled libraries whose crates the root must link.
    pub libraries: Vec<&'static Library>,
    /// What the root holds, and then what each part does.
    pub shares: Vec<Vec<Share>>,
    /// The value for `IMAGE`.
    pub image: Vec<u8>,
    /// Whether the program needs a runtime that has its features on.
    pub needs_whole_runtime: bool,
    /// What to give the next build of the program.
    pub layout: Layout,
}

/// A crate of a [`Divided`] program, which depends on none but the runtime.
#[derive(PartialEq)]
pub struct Part {
    /// Its Rust.
    pub text: String,
    /// Whether none of its code is hot, so that rustc should optimise it for size, which is quicker.
    pub is_compact: bool,
}

/// Some code in a crate of a [`Divided`] program.
pub struct Share {
    /// The predicate that it was made from.
    pub predicate: String,
    /// Its size.
    pub words: usize,
}

impl Plan {
    /// Analyses the program that `m` has loaded in `rehearsal`.
    pub fn new(m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots, level: Level) -> Plan {
        Plan::guided(m, rehearsal, roots, None, level)
    }

    /// The same, but given the `usage` of a profiled run, it plans code only for what was hot there.
    pub fn guided(m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots, usage: Option<&Usage>, level: Level) -> Plan {
        let program = passes::run(m, rehearsal, roots, usage);
        let exported =
            roots.exports().iter().filter_map(|export| match program.targets[&(export.module, export.functor)] {
                Target::Compiled(predicate) => Some(Root::given(predicate, &export.arguments)),
                Target::Builtin(..) | Target::Interpreted { .. } => None,
            });
        let roots: Vec<Root> = exported.chain(program.roots.iter().cloned()).collect();
        Plan::of(program, &roots, level)
    }

    fn of(program: Program, roots: &[Root], level: Level) -> Plan {
        let mut analysis = analysis::analyse(&program, roots, level);
        let kernels = Kernels::of(&program, &analysis, &Graph::of(&analysis));
        analysis.merge_twins(|id| kernels.0.contains_key(&id));
        // Merging may have made a cycle shorter, and each must still have a poll.
        let graph = Graph::of(&analysis);
        Plan { program, analysis, graph, kernels, linkage: Linkage::default() }
    }

    /// Translates the program to Rust. `m` and `rehearsal` are those that the plan was made from.
    pub fn emit(&self, m: &mut Machine, rehearsal: &Rehearsal) -> Compiled {
        let (items, image) = emit::program(m, rehearsal, self, false);
        Compiled { items, image, libraries: self.linkage.libraries.clone() }
    }

    /// The same, with the profiler's probes. The items also define `EXPLANATIONS`, for its report.
    pub fn emit_profiled(&self, m: &mut Machine, rehearsal: &Rehearsal) -> Compiled {
        let explanations = self.explanations(m, rehearsal);
        let (items, image) = emit::program(m, rehearsal, self, true);
        Compiled { items: quote!(#items #explanations), image, libraries: self.linkage.libraries.clone() }
    }

    /// Either of those, in parts. The code that has not changed since the build that left the `earlier` layout gives
    /// the same parts as it did then.
    pub fn emit_divided(&self, m: &mut Machine, rehearsal: &Rehearsal, is_profiled: bool, earlier: Layout) -> Divided {
        let explanations = is_profiled.then(|| self.explanations(m, rehearsal).to_string());
        let mut divided = emit::divided(m, rehearsal, self, is_profiled, earlier);
        divided.root.extend(explanations);
        divided
    }

    fn explanations(&self, m: &mut Machine, rehearsal: &Rehearsal) -> TokenStream {
        let (names, texts): (Vec<_>, Vec<_>) = explain::digests(m, rehearsal, self).into_iter().unzip();
        quote!(const EXPLANATIONS: &[(&str, &str)] = &[#((#names, #texts)),*];)
    }
}

impl Root {
    fn given(predicate: PredicateIndex, arguments: &[Given]) -> Root {
        Root { predicate, arguments: arguments.iter().map(|given| given.inst()).collect(), is_rare: false }
    }
}

impl Given {
    fn inst(self) -> Option<Inst> {
        match self {
            Given::Int => Some(Inst::Int),
            Given::Float => Some(Inst::Float),
            Given::Ground => Some(Inst::Ground),
            Given::Bound => Some(Inst::Spine),
            Given::Any => Some(Inst::Any),
            Given::Output => None,
        }
    }
}
