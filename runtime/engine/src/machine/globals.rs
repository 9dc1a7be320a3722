//! Global variables, changes to terms that outlast backtracking, and the attributes of variables.

use ferrolog_term::{Atom, Compound, Term, names};

use super::Machine;

/// Counts of changes that backtracking does not undo, by which one can tell that there have been none.
#[derive(Clone, Copy, Default, Debug)]
pub struct LastingChanges {
    /// Those to terms, global variables and flags, but for the terms that libraries keep to themselves.
    pub by_program: u64,
    /// Those to global variables, and to terms that are older than the running query.
    pub outside_query: u64,
}

impl Machine {
    /// `nb_linkarg/3`. A term that has just been built keeps the values that it was built from.
    pub fn link_term(&mut self, compound: Compound, index: usize, value: Term) {
        self.lasting_changes.by_program += 1;
        self.settle_new_parts(value);
        self.link_argument(compound, index, value);
    }

    /// Changes an argument: the change, and `value` with it, survive backtracking.
    #[inline]
    pub fn link_argument(&mut self, compound: Compound, index: usize, value: Term) {
        let cell = self.replace_argument(compound, index, value);
        if cell < self.driver.base() {
            self.lasting_changes.outside_query += 1;
            self.savepoints.has_changed_globals = true;
            if value.deref().is_pointer() {
                self.collector.note_link(cell);
            }
        }
    }

    /// The compound whose sole argument is the global variable `key`.
    #[inline]
    pub fn global(&self, key: Atom) -> Option<Compound> {
        self.globals.get(&key)?.as_compound()
    }

    /// Like [`Machine::global`], but makes a missing variable, with the value `[]`.
    pub fn ensure_global(&mut self, key: Atom) -> Compound {
        self.global(key).unwrap_or_else(|| {
            let holder = self.structure(names::TUPLE, [Term::NIL]);
            self.freeze_heap();
            self.globals.insert(key, holder);
            self.lasting_changes.outside_query += 1;
            self.savepoints.has_changed_globals = true;
            holder.as_compound().expect("a structure is a compound")
        })
    }

    /// Forgets a global variable.
    pub fn remove_global(&mut self, key: Atom) {
        self.globals.remove(&key);
        self.lasting_changes.by_program += 1;
        self.savepoints.has_changed_globals = true;
    }

    /// The names of the global variables.
    pub fn global_names(&self) -> impl Iterator<Item = Atom> {
        self.globals.keys().copied()
    }

    /// `nb_setarg/3`, with `index` counted from zero.
    pub fn link_copy(&mut self, compound: Compound, index: usize, value: Term) {
        self.lasting_changes.by_program += 1;
        self.link_own_copy(compound, index, value);
    }

    /// The same, for a term that a library keeps to itself.
    pub fn link_own_copy(&mut self, compound: Compound, index: usize, value: Term) {
        let copy = self.duplicate(value, true);
        self.link_argument(compound, index, copy);
    }

    /// Gives an unbound variable an attribute, or with `None` takes it away, until backtracking.
    pub fn put_attribute(&mut self, var: Term, module: Atom, value: Option<Term>) {
        let (mut before, mut chain) = (Vec::new(), var.attributes().unwrap_or(Term::NIL));
        while let Some([name, old, more]) = chain.as_struct(names::ATT) {
            chain = more.deref();
            if name.deref() == module.into() {
                break;
            }
            before.push((name, old));
        }
        for (name, value) in value.map(|value| (module.into(), value)).into_iter().chain(before.into_iter().rev()) {
            chain = self.structure(names::ATT, [name, value, chain]);
        }
        self.replace_attributes(var, chain);
    }

    /// Sets the attributes, and adds the variable to the list that a running `call_residue_vars/2` keeps.
    pub fn replace_attributes(&mut self, var: Term, chain: Term) {
        self.set_attributes(var, chain);
        if let Some(residue) = self.global(names::RESIDUE).filter(|residue| residue.arg(0).is_cons()) {
            let longer = self.cons(var, residue.arg(0));
            self.set_argument(residue, 0, longer);
        }
    }
}
