//! Packages: the parts of the runtime that a compiled program carries only if it can reach them.
//!
//! A program lists its packages in its [description](crate::native::Description). Nothing else refers to them, so the
//! linker drops the code and the text of all others.

use ferrolog_term::Fallible;

use crate::hooks::{SolverHooks, TablingHooks, TracerHooks};
use crate::{Builtin, Machine};

/// A library in Prolog.
pub struct Library {
    /// Its name in `library(Name)`.
    pub name: &'static str,
    /// Its source, which starts with its `module/2` directive.
    pub text: &'static str,
    /// Whether its exports can be called without `use_module/1`.
    pub autoload: bool,
}

/// Some libraries, and the Rust code that they need.
pub struct Package {
    /// What generated code calls it.
    pub name: &'static str,
    /// Its libraries.
    pub libraries: &'static [Library],
    /// Those of them that define expansion hooks, and so are read as soon as they are imported.
    pub expanders: &'static [&'static str],
    /// Its built-ins, by crate and topic.
    pub builtins: &'static [&'static [&'static [Builtin]]],
    /// The hooks of its constraint solver.
    pub solver: Option<SolverHooks>,
    /// The hooks of its tabling.
    pub tabling: Option<TablingHooks>,
    /// The hooks of its tracer.
    pub tracer: Option<TracerHooks>,
    /// Its interactive prompt.
    pub toplevel: Option<fn(&mut Machine) -> Fallible<()>>,
    /// Whether some of it is there only if the runtime is compiled with a Cargo feature.
    pub needs_feature: bool,
}

impl Package {
    /// A package with nothing in it.
    pub const fn named(name: &'static str) -> Package {
        Package {
            name,
            libraries: &[],
            expanders: &[],
            builtins: &[],
            solver: None,
            tabling: None,
            tracer: None,
            toplevel: None,
            needs_feature: false,
        }
    }

    /// Each of its built-ins.
    pub fn builtins(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        self.builtins.iter().copied().flatten().copied().flatten()
    }
}
