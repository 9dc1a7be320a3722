//! Reading the test units of plunit, which the library of that name runs.
//!
//! A unit is a module that inherits from the one around it, and holds the fact `'$unit'(Name, Options)`. Each test
//! becomes a predicate of its own, which the compiler treats as any other, and a fact that describes it:
//!
//! ```text
//! test(sum, X == 3) :- X is 1 + 2.        '$test'(sum, X == 3, 'test 1'(X), 'sums.pl':7).
//!                                         'test 1'(X) :- X is 1 + 2.
//! ```

use ferrolog_engine::Machine;
use ferrolog_engine::database::{ModuleId, Origin, Place, PredicateId};
use ferrolog_term::{Fallible, Functor, Term, names};

use crate::reports::report_mistake;
use crate::{Loader, load_into};

/// A unit that has begun and not ended.
pub(crate) struct OpenUnit {
    name: String,
    outer: ModuleId,
}

/// `begin_tests/2`.
pub fn begin_unit(m: &mut Machine, unit: Term, options: Term) -> Fallible<()> {
    let name = m.expect_text(unit)?;
    m.expect_list(options)?;
    let Some(place) = Loader::of(m).place() else { return Err(m.permission_error("begin", "unit", unit)) };
    let fact = m.term("$unit", &[unit, options]);
    let (outer, module) = (Loader::of(m).module(), unit_module(m, &name));
    m.database.set_bases(module, vec![outer]);
    let owner = Loader::of_mut(m).load().file;
    m.add_clause(fact, module, Origin::Loaded { place, owner })?;
    // A unit without tests must not inherit those of one around it.
    let tests = tests_of(m, module);
    m.database.define(tests);
    Loader::of_mut(m).load().units.push(OpenUnit { name, outer });
    load_into(m, module);
    Ok(())
}

fn tests_of(m: &mut Machine, unit: ModuleId) -> PredicateId {
    m.database.entry(unit, Functor::new(m.heap.atoms.intern("$test"), 4))
}

/// The module `plunit_Name`, with a number added if another unit has that.
fn unit_module(m: &mut Machine, name: &str) -> ModuleId {
    let (mut candidate, header) = (format!("plunit_{name}"), Functor::new(m.atoms.intern("$unit"), 2));
    let mut number = 1;
    loop {
        let atom = m.atoms.intern(&candidate);
        let module = m.database.ensure_module(atom);
        if m.database.find(module, header).is_none_or(|id| m.database.predicate(id).clause_count() == 0) {
            return module;
        }
        number += 1;
        candidate = format!("plunit_{name}_{number}");
    }
}

/// `end_tests/1`.
pub fn end_unit(m: &mut Machine, unit: Term) -> Fallible<()> {
    let name = m.expect_text(unit)?;
    let Some(open) = Loader::of_mut(m).loads.last_mut().and_then(|load| load.units.pop()) else {
        return Err(m.existence_error("unit", unit));
    };
    load_into(m, open.outer);
    if open.name != name {
        let message = format!("`:- end_tests({name})` ends the unit {}", open.name);
        report_mistake(m, message, Loader::of(m).place())?;
    }
    Ok(())
}

/// The two clauses that `clause` stands for, if it is a test in a unit.
pub(crate) fn test_clauses(m: &mut Machine, clause: Term, place: Place) -> Option<[Term; 2]> {
    Loader::of_mut(m).load().units.last()?;
    let rule = clause.as_struct(names::NECK).or_else(|| clause.as_struct(names::SINGLE_SIDED));
    let [head, body] = rule.unwrap_or([clause, names::TRUE.into()]);
    let test = head.deref().as_compound().filter(|test| matches!(test.arity(), 1 | 2));
    let test = test.filter(|test| m.atoms.name(test.name()) == "test")?;
    let tests = tests_of(m, Loader::of(m).module());
    let name = format!("test {}", m.database.predicate(tests).clause_count() + 1);
    let goal = m.heap.term(&name, &m.variables(head));
    let file = m.heap.atom(&Loader::of(m).file(place.file).name.clone());
    let location = m.structure(names::COLON, [file, Term::int(place.line.into())]);
    let options = test.arguments().nth(1).unwrap_or(Term::NIL);
    Some([m.term("$test", &[test.arg(0), options, goal, location]), m.structure(names::NECK, [goal, body])])
}
