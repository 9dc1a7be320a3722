//! Keeping the terms in a closure the same terms, in a program that can tell one from an equal copy.
//!
//! A closure is built once, however often it is called. One that is put into the clauses that call it would be built for
//! each call, and `setarg/3` would never find what it left there. So its compound arguments are built beforehand:
//!
//! ```text
//! maplist(label(count(0)), Xs, Ys)        Count = count(0), maplist(label(Count), Xs, Ys)
//! ```

use ferrolog_runtime::Functor;
use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::database::{MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal};
use ferrolog_runtime::term::names;

use super::collect::{Collector, Site};

impl Collector<'_> {
    /// Replaces the compound terms in the closures of a call by variables, and adds the goals that bind those.
    pub(super) fn build_terms_first(
        &mut self,
        id: PredicateId,
        module: ModuleId,
        arguments: &mut [Expr],
        site: &mut Site<'_>,
        out: &mut Vec<Goal>,
    ) {
        for (position, argument) in arguments.iter_mut().enumerate() {
            if let Some(extra) = self.extra_arguments(id, position) {
                self.take_out_terms(argument, (module, extra), site, out);
            }
        }
    }

    /// How many more arguments a predicate is declared to give its closure at `position`; none if that is no closure.
    fn extra_arguments(&mut self, id: PredicateId, position: usize) -> Option<usize> {
        match self.m.meta_arguments(id).get(position) {
            Some(&MetaArgument::Closure(extra)) => Some(extra.into()),
            Some(MetaArgument::Grammar) => None,
            _ => self.calls_argument(id, position).then_some(0),
        }
    }

    fn take_out_terms(
        &mut self,
        closure: &mut Expr,
        (module, extra): (ModuleId, usize),
        site: &mut Site<'_>,
        out: &mut Vec<Goal>,
    ) {
        let Expr::Compound(functor, parts) = closure else { return };
        let name = functor.name();
        let callee = self.resolve((module, Functor::new(name, parts.len() + extra)));
        match &mut parts[..] {
            [Expr::Atomic(qualifier), inner] if name == names::COLON => {
                let module = qualifier.as_atom().and_then(|it| self.m.database.find_module(it)).unwrap_or(module);
                self.take_out_terms(inner, (module, extra), site, out);
            }
            [_, body] if callee.is_some_and(|id| self.is_lambda(id)) => {
                self.take_out_terms(body, (module, 0), site, out);
            }
            // An expression is only evaluated.
            [_, _] if name == names::IS || Comparison::ALL.iter().any(|known| known.0 == name) => {}
            parts => {
                for (position, part) in parts.iter_mut().enumerate().filter(|(_, it)| matches!(it, Expr::Compound(..)))
                {
                    if let Some(extra) = callee.and_then(|id| self.extra_arguments(id, position)) {
                        self.take_out_terms(part, (module, extra), site, out);
                    } else {
                        let var = site.lowered.new_var(self.m);
                        out.push(Goal::Unify(var.clone(), std::mem::replace(part, var)));
                    }
                }
            }
        }
    }
}
