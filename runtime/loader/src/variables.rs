//! What a goal expansion hook can learn of the variables of its clause: `var_property/2`.

use std::ops::ControlFlow;

use ferrolog_engine::Machine;
use ferrolog_engine::form::Control;
use ferrolog_engine::machine::Extension;
use ferrolog_term::{AtomMarks, Term, names};

use crate::Loader;

/// The terms that are being expanded. They are on the heap, so no engine may see those of another.
#[derive(Default)]
pub(crate) struct Expansion {
    /// While hooks run: the depth of the load, the term, and the list of its `Name = Variable`.
    pub(crate) terms: Vec<(usize, [Term; 2])>,
    /// While goals are expanded, the terms whose variables may be bound before the current one runs.
    preceding: Vec<Term>,
}

impl Extension for Expansion {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn is_private(&self) -> bool {
        true
    }
}

/// Does `work`, and then forgets the terms that it has [noted](note_preceding).
pub(crate) fn in_scope<T>(m: &mut Machine, work: impl FnOnce(&mut Machine) -> T) -> T {
    let outer = m.extension::<Expansion>().preceding.len();
    let result = work(m);
    m.extension::<Expansion>().preceding.truncate(outer);
    result
}

/// Notes that the variables of a head or a goal may be bound from here on.
pub(crate) fn note_preceding(m: &mut Machine, term: Term) {
    if term.deref().as_struct::<1>(names::NOT_PROVABLE).is_none() {
        m.extension::<Expansion>().preceding.push(term);
    }
}

/// Notes what may be bound when the goal argument of `call` at `position` runs. A meta-predicate may run its arguments
/// in any order, and more than once.
pub(crate) fn note_argument(m: &mut Machine, call: Term, position: usize) {
    match Control::of(call) {
        Some((Control::Conditional, [condition, _])) if position == 1 => note_preceding(m, condition),
        Some(_) => {}
        None => note_preceding(m, call),
    }
}

/// `fresh(Bool)`, and while a clause is expanded `singleton(Bool)` and `name(Name)`.
pub fn variable_properties(m: &mut Machine, variable: Term) -> Vec<Term> {
    let truth = |holds: bool| Term::from(if holds { names::TRUE } else { names::FALSE });
    let occurs = |&term: &Term| m.find_variable(term, |other| other == variable).is_some();
    let preceding = m.extensions.find::<Expansion>().map_or(&[][..], |expansion| &expansion.preceding);
    let is_fresh = variable.is_var() && !preceding.iter().any(occurs);
    let mut properties = vec![m.term("fresh", &[truth(is_fresh)])];
    if let Some([term, bindings]) = Loader::expanding(m) {
        let mut occurrences = 0;
        let _ = m.walk(term, |part| {
            occurrences += usize::from(part == variable);
            ControlFlow::<()>::Continue(())
        });
        properties.push(m.term("singleton", &[truth(occurrences == 1)]));
        let mut bindings = bindings.list_prefix().0.filter_map(|binding| binding.as_struct::<2>(names::EQUALS));
        let named = bindings.find(|[_, named]| named.deref() == variable);
        properties.extend(named.map(|[name, _]| m.term("name", &[name])));
    }
    properties
}
