//! The module in which queries are read and run.

use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::machine::Extension;
use ferrolog_term::{Atom, AtomMarks, Solved, Term};

/// The name that `module/1` was last given.
#[derive(Clone, Default)]
struct Typein(Option<Atom>);

impl Extension for Typein {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.into_iter().for_each(|name| marks.atom(name));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// `module/1`.
pub(crate) fn set_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.extension::<Typein>().0 = Some(m.expect_atom(arguments[0])?);
    Ok(true)
}

/// `'$current_typein_module'/1`.
pub(crate) fn current_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    let module = module(m);
    Ok(m.heap.unify(arguments[0], m.database.module(module).name.into()))
}

/// The module of the next query.
pub(crate) fn module(m: &mut Machine) -> ModuleId {
    m.extension::<Typein>().0.map_or(ModuleId::USER, |name| m.database.ensure_module(name))
}
