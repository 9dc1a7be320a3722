//! Writing the terms of one clause with the names of its variables.

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::term::names;
use ferrolog_runtime::write::{ARGUMENT_PRIORITY, WriteOptions, term_text};
use ferrolog_runtime::{Machine, Term};

use crate::program::terms::{atom, compound};
use crate::program::{Clause, GENERATED_MODULE, Name, TermBuilder};

pub(super) struct TermWriter<'a> {
    pub(super) builder: TermBuilder<'a>,
    clause: &'a Clause,
}

impl<'a> TermWriter<'a> {
    pub(super) fn new(m: &'a mut Machine, clause: &'a Clause) -> TermWriter<'a> {
        TermWriter { builder: TermBuilder::new(m), clause }
    }

    /// `#1` for the first argument. Any other variable has its name, with its number unless that is unambiguous.
    pub(super) fn var(&self, var: Var) -> String {
        let (index, names) = (var.0 as usize, &self.clause.names);
        match names.get(index).map_or("", |name| name) {
            _ if index < self.clause.head.len() => format!("#{}", index + 1),
            "_" => "_".to_owned(),
            name if name.is_empty() || names[..index].iter().any(|other| **other == *name) => format!("{name}_{index}"),
            name => name.to_owned(),
        }
    }

    /// The text of a term that the builder has made.
    pub(super) fn text(&self, term: Term) -> String {
        let variable_names = self.builder.variables.iter().map(|(&var, &term)| (term, self.var(var))).collect();
        let options = WriteOptions {
            quoted: true,
            spaced: true,
            priority: ARGUMENT_PRIORITY,
            variable_names,
            ..Default::default()
        };
        term_text(self.builder.m, term, &options)
    }

    pub(super) fn term(&mut self, term: &Expr) -> String {
        let term = self.builder.term(term);
        self.text(term)
    }

    /// A goal or a head, with its module unless that is `user` or the compiler's own.
    pub(super) fn call(&mut self, (module, functor): Name, arguments: &[Expr]) -> String {
        let (goal, name) = (compound(functor.name(), arguments), self.builder.m.database.module(module).name);
        let is_implied = module == ModuleId::USER || self.builder.m.atoms.name(name) == GENERATED_MODULE;
        self.term(&if is_implied { goal } else { compound(names::COLON, [atom(name), goal]) })
    }
}
