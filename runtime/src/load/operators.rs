//! The operators of modules.
//!
//! One table is in force at a time. While a module is being loaded that is a copy of the table of `user`, which the module keeps when it ends
//! for those who name it, as `module(M)` does among the options of `read_term/2`. So a running program reads and
//! writes with the operators of `user`.

use ferrolog_reader::{Operator, Operators};

use crate::database::ModuleId;
use crate::term::{Atom, Stored, names};
use crate::{Fallible, Machine, Term};

impl Machine {
    /// Defines an operator. One that is meant for `user` outlasts the modules being loaded.
    pub(crate) fn define_operator(&mut self, module: ModuleId, Operator { priority, specifier }: Operator, name: Atom) {
        let outer = self.loader.loads.iter_mut().filter_map(|load| load.outer_operators.as_mut());
        for table in outer.filter(|_| module == ModuleId::USER).chain([&mut self.operators]) {
            table.set(priority, specifier, self.atoms.name(name));
        }
    }

    /// Gives the module that the current file declares a table of its own, without the operators of the one that loads it.
    pub(super) fn start_module_operators(&mut self) {
        let of_user = self.loader.loads.iter().find_map(|load| load.outer_operators.as_ref());
        let own = of_user.unwrap_or(&self.operators).clone();
        self.loader.load().outer_operators = Some(std::mem::replace(&mut self.operators, own));
    }

    /// Defines in `into` the operators that `from` exports.
    pub(super) fn apply_operators(&mut self, from: ModuleId, into: ModuleId) -> Fallible<()> {
        self.define_operators(&self.database.module(from).operators.clone(), into)
    }

    /// Runs `op/3` goals in a module.
    pub(super) fn define_operators(&mut self, operators: &[Stored], into: ModuleId) -> Fallible<()> {
        for operator in operators {
            let goal = self.load(operator);
            self.once(goal, into)?;
        }
        Ok(())
    }

    /// The operators that were in force at the end of a module's file.
    pub fn operators_of(&self, module: ModuleId) -> &Operators {
        self.database.module(module).own_operators.as_ref().unwrap_or(&self.operators)
    }

    /// Does `work` with the operators that were in force at the end of the file of a module or of its base.
    pub(crate) fn with_operators_of<R>(&mut self, module: ModuleId, work: impl FnOnce(&mut Machine) -> R) -> R {
        let has_own = |&module: &ModuleId| self.database.module(module).own_operators.is_some();
        let module = self.database.lineage(module).find(has_own).unwrap_or(module);
        let own = self.database.module_mut(module).own_operators.take_if(|_| module != self.loader.module());
        let Some(own) = own else { return work(self) };
        let usual = std::mem::replace(&mut self.operators, own);
        let result = work(self);
        self.database.module_mut(module).own_operators = Some(std::mem::replace(&mut self.operators, usual));
        result
    }

    /// Does `work` with the operators of the module that `module(M)` names among `options`, if it is there.
    pub(crate) fn with_operators_for<R>(&mut self, options: Term, work: impl FnOnce(&mut Machine) -> R) -> R {
        let option = |option: Term| {
            let key = self.atoms.lookup("module")?;
            let paired = option.as_struct(names::EQUALS).filter(|[name, _]| name.deref() == key.into());
            paired.map(|[_, value]| [value]).or(option.as_struct(key)).and_then(|[name]| name.deref().as_atom())
        };
        let module = options.list_prefix().0.find_map(option).and_then(|name| self.database.find_module(name));
        self.with_operators_of(module.unwrap_or(ModuleId::USER), work)
    }
}
