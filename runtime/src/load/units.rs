//! Reading the test units of plunit, which the library of that name runs.
//!
//! A unit is a module that inherits from the one around it, and holds the fact `'$unit'(Name, Options)`. Each test
//! becomes a predicate of its own, which the compiler treats as any other, and a fact that describes it:
//!
//! ```text
//! test(sum, X == 3) :- X is 1 + 2.        '$test'(sum, X == 3, 'test 1'(X), 'sums.pl':7).
//!                                         'test 1'(X) :- X is 1 + 2.
//! ```

use crate::database::{ModuleId, Origin, Place, PredicateId};
use crate::term::{Functor, names};
use crate::{Fallible, Machine, Term};

/// A unit that has begun and not ended.
pub(super) struct OpenUnit {
    name: String,
    outer: ModuleId,
}

impl Machine {
    /// `begin_tests/2`.
    pub(crate) fn begin_unit(&mut self, unit: Term, options: Term) -> Fallible<()> {
        let name = self.expect_text(unit)?;
        self.expect_list(options)?;
        let Some(place) = self.loader.place() else { return Err(self.permission_error("begin", "unit", unit)) };
        let fact = self.term("$unit", &[unit, options]);
        let (outer, module) = (self.loader.module(), self.unit_module(&name));
        self.database.set_base(module, outer);
        let owner = self.loader.load().file;
        self.add_clause(fact, module, Origin::Loaded { place, owner })?;
        // A unit without tests must not inherit those of one around it.
        let tests = self.tests_of(module);
        self.database.define(tests);
        self.loader.load().units.push(OpenUnit { name, outer });
        self.load_into(module);
        Ok(())
    }

    fn tests_of(&mut self, unit: ModuleId) -> PredicateId {
        self.database.entry(unit, Functor::new(self.atoms.intern("$test"), 4))
    }

    /// The module `plunit_Name`, with a number added if another unit has that.
    fn unit_module(&mut self, name: &str) -> ModuleId {
        let (mut candidate, header) = (format!("plunit_{name}"), Functor::new(self.atoms.intern("$unit"), 2));
        let mut number = 1;
        loop {
            let atom = self.atoms.intern(&candidate);
            let module = self.database.ensure_module(atom);
            if self.database.find(module, header).is_none_or(|id| self.database.predicate(id).clause_count() == 0) {
                return module;
            }
            number += 1;
            candidate = format!("plunit_{name}_{number}");
        }
    }

    /// `end_tests/1`.
    pub(crate) fn end_unit(&mut self, unit: Term) -> Fallible<()> {
        let name = self.expect_text(unit)?;
        let Some(open) = self.loader.loads.last_mut().and_then(|load| load.units.pop()) else {
            return Err(self.existence_error("unit", unit));
        };
        self.load_into(open.outer);
        if open.name != name {
            let message = format!("`:- end_tests({name})` ends the unit {}", open.name);
            self.report_mistake(message, self.loader.place())?;
        }
        Ok(())
    }

    /// The two clauses that `clause` stands for, if it is a test in a unit.
    pub(super) fn test_clauses(&mut self, clause: Term, place: Place) -> Option<[Term; 2]> {
        self.loader.load().units.last()?;
        let rule = clause.as_struct(names::NECK).or_else(|| clause.as_struct(names::SINGLE_SIDED));
        let [head, body] = rule.unwrap_or([clause, names::TRUE.into()]);
        let test = head.deref().as_compound().filter(|test| matches!(test.arity(), 1 | 2));
        let test = test.filter(|test| self.atoms.name(test.name()) == "test")?;
        let tests = self.tests_of(self.loader.module());
        let name = format!("test {}", self.database.predicate(tests).clause_count() + 1);
        let goal = self.term(&name, &self.variables(head));
        let file = self.atom(&self.loader.file(place.file).name.clone());
        let location = self.structure(names::COLON, [file, Term::int(place.line.into())]);
        let options = test.arguments().nth(1).unwrap_or(Term::NIL);
        Some([self.term("$test", &[test.arg(0), options, goal, location]), self.structure(names::NECK, [goal, body])])
    }
}
