//! Lambda expressions of `library(yall)`, as predicates.
//!
//! ```text
//! {Sum}/[X]>>plus(X, N, Sum)      lambda(Sum, N, X) :- copy_term_nat(Sum-N, Sum-M), plus(X, M, Sum).
//! ```
//!
//! yall copies the expression for each call. A variable that occurs nowhere else in the clause is still unbound then, so
//! a clause's own variable is such a copy. The others are copied as yall would, unless they are atomic.

use ferrolog_runtime::database::{ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Var, open_parts};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use super::Name;
use super::collect::{Collector, Site};
use super::generate::variables_of;

impl Collector<'_> {
    pub(super) fn is_lambda(&self, id: PredicateId) -> bool {
        let module = self.m.database.module(self.m.database.predicate(id).module);
        module.is_library && self.name_of(id) == ">>"
    }

    /// Rewrites `>>(Parameters, Body, Arguments...)`, which is what calling a known lambda expression comes to.
    pub(super) fn apply_lambda(
        &mut self,
        id: PredicateId,
        module: ModuleId,
        arguments: &[Expr],
        site: &Site<'_>,
    ) -> Option<(Name, Vec<Expr>)> {
        let (lambda, extra) = arguments.split_first_chunk().filter(|_| self.is_lambda(id))?;
        let (name, shared) = self.outline_lambda(lambda, module, extra.len(), site)?;
        Some((name, shared.into_iter().map(Expr::Var).chain(extra.iter().cloned()).collect()))
    }

    /// Replaces `Module:(Parameters>>Body)`, which will be given `extra` arguments, by a closure of a new predicate.
    pub(super) fn name_lambda(&mut self, closure: &mut Expr, extra: usize, site: &Site<'_>) -> Option<()> {
        let Expr::Compound(_, qualified) = &*closure else { return None };
        let [Expr::Atomic(module), Expr::Compound(functor, lambda)] = &qualified[..] else { return None };
        let (module, lambda) = (self.m.database.find_module(module.as_atom()?)?, lambda.as_array()?);
        self.rely_on((module, Functor::new(functor.name(), 2 + extra))).filter(|&id| self.is_lambda(id))?;
        let ((_, functor), shared) = self.outline_lambda(lambda, module, extra, site)?;
        *closure = self.closure(functor.name(), &shared);
        Some(())
    }

    /// Returns the new predicate, and the variables that it takes first.
    fn outline_lambda(
        &mut self,
        lambda: &[Expr; 2],
        module: ModuleId,
        extra: usize,
        site: &Site<'_>,
    ) -> Option<(Name, Vec<Var>)> {
        let free = match &lambda[0] {
            Expr::Compound(functor, parts) if *functor == Functor::new(names::SLASH, 2) => match &parts[0] {
                Expr::Compound(braces, _) if *braces == Functor::new(names::CURLY, 1) => variables_of([&parts[0]]),
                _ => return None,
            },
            Expr::Literal(_) => return None,
            _ => Vec::new(),
        };
        // What is left of each count is the number of occurrences outside the expression.
        let mut outside = site.original.occurrences();
        outside.resize(site.lowered.variables.len(), 0);
        lambda.iter().for_each(|part| {
            part.for_each_var(&mut |var| outside[var.0 as usize] = outside[var.0 as usize].wrapping_sub(1))
        });
        let mut copied = variables_of(lambda);
        // yall copies the term that a free variable is bound to as well, which only a change in place can show.
        let copies_free = self.program.outlook.sees_identity();
        copied.retain(|var| outside[var.0 as usize] != 0 && (copies_free || !free.contains(var)));

        let mut values = site.lowered.variables.clone();
        copied.iter().for_each(|var| values[var.0 as usize] = self.m.new_var());
        let [head, body] = lambda.each_ref().map(|part| part.build(self.m, &mut |_, var| values[var.0 as usize]));
        (body.is_var() || open_parts(body, false).is_empty()).then_some(())?;
        let parameters = head.as_struct(names::SLASH).map_or(head, |[_, parameters]| parameters);
        let parameters: Vec<Term> = parameters.as_list().filter(|parameters| parameters.len() <= extra)?.collect();
        let actual: Vec<Term> = (0..extra).map(|_| self.m.new_var()).collect();
        let mut body = self.m.compound(names::CALL, &[&[body], &actual[parameters.len()..]].concat());
        for (&formal, &actual) in parameters.iter().zip(&actual).rev() {
            let binding = self.m.structure(names::EQUALS, [formal, actual]);
            body = self.m.structure(names::COMMA, [binding, body]);
        }
        if !copied.is_empty() {
            let copies: Vec<Term> = copied.iter().map(|var| values[var.0 as usize]).collect();
            let copy = self.copy_unless_atomic(&site.terms_of(&free), &site.terms_of(&copied), &copies);
            body = self.m.structure(names::COMMA, [copy, body]);
        }
        copied.retain(|var| !free.contains(var));
        let shared = [free, copied].concat();
        let draft = site.draft([site.terms_of(&shared), actual].concat(), module, body);
        Some((self.outline("lambda", site, draft)?, shared))
    }

    /// The goal that makes `copies` copies of `originals` which share only the variables of `free`.
    fn copy_unless_atomic(&mut self, free: &[Term], originals: &[Term], copies: &[Term]) -> Term {
        let m = &mut *self.m;
        let (mut test, mut alias) = (Term::from(names::TRUE), Term::from(names::TRUE));
        for (&original, &copy) in originals.iter().zip(copies) {
            let parts = [m.structure(names::ATOMIC, [original]), m.structure(names::EQUALS, [copy, original])];
            (test, alias) = (m.structure(names::COMMA, [parts[0], test]), m.structure(names::COMMA, [parts[1], alias]));
        }
        let tuples = [originals, copies].map(|terms| m.compound(names::MINUS, &[free, terms].concat()));
        let (quick, copy) = (m.structure(names::ARROW, [test, alias]), m.term("copy_term_nat", &tuples));
        let copy = m.qualified(ModuleId::SYSTEM, copy);
        m.structure(names::SEMICOLON, [quick, copy])
    }
}
