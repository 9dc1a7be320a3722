//! How Rust code outside a program's module enters its exports.

use ferrolog_runtime::Machine;
use proc_macro2::Ident;

use super::layout::Layout;
use super::unit::{Form, Unit};
use crate::analysis::Numeric;
use crate::ir::ProcedureId;
use crate::program::Target;
use crate::{Export, Given, Plan};

/// The compiled code for an [`Export`].
pub struct Entrance {
    /// The position of its procedure in the program's table.
    pub procedure: u32,
    /// The position of each of the predicate's arguments among the procedure's, which has its inputs first.
    pub registers: Vec<usize>,
    /// Its kernel, if it has one that takes just the export's inputs.
    pub kernel: Option<KernelEntrance>,
}

/// A public function of the program's module, which takes a `Safepoint` and numbers, and needs no machine.
pub struct KernelEntrance {
    /// Its name.
    pub function: Ident,
    /// For each output, [`Given::Int`] or [`Given::Float`].
    pub outputs: Vec<Given>,
}

fn given(kind: Numeric) -> Given {
    if kind == Numeric::Int { Given::Int } else { Given::Float }
}

impl Plan {
    /// The procedure of each export that is compiled. The plan's roots begin with `exports`.
    pub(crate) fn procedures_of(&self, exports: &[Export]) -> Vec<Option<ProcedureId>> {
        let mut roots = self.analysis.roots.iter().copied();
        let procedure = |export: &Export| match self.program.targets[&(export.module, export.functor)] {
            Target::Compiled(_) => roots.next(),
            Target::Builtin(..) | Target::Interpreted { .. } => None,
        };
        exports.iter().map(procedure).collect()
    }

    /// The entrance of each export; none for one that must be called by name. The plan's roots begin with `exports`.
    pub fn entrances(&self, m: &mut Machine, exports: &[Export]) -> Vec<Option<Entrance>> {
        let unit = Unit::new(m, self, Form::Whole, &Layout::default());
        let entrance = |export: &Export, id: ProcedureId| {
            let procedure = &self.analysis[id];
            // Only a call by name qualifies meta arguments.
            if unit.m.database.predicate(self.program[procedure.signature.predicate].id).meta.is_some() {
                return None;
            }
            let (inputs, outputs) = procedure.positions();
            let mut registers = vec![0; export.arguments.len()];
            inputs.iter().chain(&outputs).enumerate().for_each(|(register, &position)| registers[position] = register);
            // No machine checks the claims of a kernel that is called on its own.
            let claims_hold = self.program.effects.is_fixed && unit.m.arithmetic.flags.has_plain_floats();
            let kernel = self.kernels.0.get(&id).filter(|_| claims_hold).filter(|kernel| {
                inputs.iter().zip(&kernel.inputs).all(|(&position, &kind)| export.arguments[position] == given(kind))
            });
            let kernel = kernel.map(|kernel| KernelEntrance {
                function: unit.companion(id, "kernel"),
                outputs: kernel.outputs.iter().copied().map(given).collect(),
            });
            Some(Entrance { procedure: unit.position(id), registers, kernel })
        };
        exports.iter().zip(self.procedures_of(exports)).map(|(export, id)| entrance(export, id?)).collect()
    }
}
