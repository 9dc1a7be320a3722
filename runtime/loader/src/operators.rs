//! The operators of modules.
//!
//! One table is in force at a time. While a module is being loaded, that is a copy of the table of `user`. The module
//! keeps its copy when its file ends, for options such as `module(M)` of `read_term/2`. So a running program reads and
//! writes with the operators of `user`.

use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_reader::{Fixity, Operator, Operators};
use ferrolog_term::{Atom, Fallible, Stored, Term, names};

use crate::Loader;

/// Defines an operator. One that is meant for `user` outlasts the modules being loaded.
pub fn define_operator(m: &mut Machine, module: ModuleId, Operator { priority, specifier }: Operator, name: Atom) {
    let outer = m.extensions.get_mut::<Loader>().loads.iter_mut().filter_map(|load| load.outer_operators.as_mut());
    for table in outer.filter(|_| module == ModuleId::USER).chain([&mut m.operators]) {
        table.set(priority, specifier, m.heap.atoms.name(name));
    }
}

/// The definition of `name` that a module has from `user` if it makes none of its own.
pub fn inherited_operator(m: &Machine, fixity: Fixity, name: Atom) -> Option<Operator> {
    let (table, name) = (operators_of_user(m), m.atoms.name(name));
    match fixity {
        Fixity::Prefix => table.prefix(name),
        Fixity::Infix => table.infix(name),
        Fixity::Postfix => table.postfix(name),
    }
}

fn operators_of_user(m: &Machine) -> &Operators {
    Loader::of(m).loads.iter().find_map(|load| load.outer_operators.as_ref()).unwrap_or(&m.operators)
}

/// Gives the module that the current file declares a table of its own, without the operators of the one that loads it.
/// A module of the system does not get those of `user` either.
pub(crate) fn start_module_operators(m: &mut Machine, is_system: bool) {
    let own = if is_system { Operators::swi() } else { operators_of_user(m).clone() };
    Loader::of_mut(m).load().outer_operators = Some(std::mem::replace(&mut m.operators, own));
}

/// Defines in `into` the operators that `from` exports.
pub(crate) fn apply_operators(m: &mut Machine, from: ModuleId, into: ModuleId) -> Fallible<()> {
    define_operators(m, &m.database.module(from).operators.clone(), into)
}

/// Runs `op/3` goals in a module.
pub(crate) fn define_operators(m: &mut Machine, operators: &[Stored], into: ModuleId) -> Fallible<()> {
    for operator in operators {
        let goal = m.load(operator);
        m.once(goal, into)?;
    }
    Ok(())
}

/// The operators that were in force at the end of a module's file.
pub fn operators_of(m: &Machine, module: ModuleId) -> &Operators {
    m.database.module(module).own_operators.as_ref().unwrap_or(&m.operators)
}

/// Does `work` with the operators that were in force at the end of the file of a module or of its base.
pub fn with_operators_of<R>(m: &mut Machine, module: ModuleId, work: impl FnOnce(&mut Machine) -> R) -> R {
    let has_own = |&module: &ModuleId| m.database.module(module).own_operators.is_some();
    let module = m.database.lineage(module).find(has_own).unwrap_or(module);
    let own = m.database.module_mut(module).own_operators.take_if(|_| module != m.extensions.get::<Loader>().module());
    let Some(own) = own else { return work(m) };
    let usual = std::mem::replace(&mut m.operators, own);
    let result = work(m);
    m.database.module_mut(module).own_operators = Some(std::mem::replace(&mut m.operators, usual));
    result
}

/// Does `work` with the operators of the module that `module(M)` names among `options`, if it is there.
pub fn with_operators_for<R>(m: &mut Machine, options: Term, work: impl FnOnce(&mut Machine) -> R) -> R {
    let option = |option: Term| {
        let key = m.atoms.lookup("module")?;
        let paired = option.as_struct(names::EQUALS).filter(|[name, _]| name.deref() == key.into());
        paired.map(|[_, value]| [value]).or(option.as_struct(key)).and_then(|[name]| name.deref().as_atom())
    };
    let module = options.list_prefix().0.find_map(option).and_then(|name| m.database.find_module(name));
    with_operators_of(m, module.unwrap_or(ModuleId::USER), work)
}
