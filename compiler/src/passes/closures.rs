//! Which arguments a predicate calls, whether or not it has a `meta_predicate` declaration.

use ferrolog_runtime::database::{MetaArgument, PredicateId};
use ferrolog_runtime::form::{Expr, Goal};
use rustc_hash::FxHashMap;

use crate::program::Resolver;

/// The answers so far, by predicate and position.
#[derive(Default)]
pub(super) struct Closures(FxHashMap<(PredicateId, usize), bool>);

impl Closures {
    /// Whether a predicate may call its argument at `position`, and has a variable for it in every head.
    pub(super) fn calls_argument(&mut self, resolver: &mut Resolver<'_>, id: PredicateId, position: usize) -> bool {
        if let Some(&known) = self.0.get(&(id, position)) {
            return known;
        }
        // Passing the argument round a recursion does not call it.
        self.0.insert((id, position), false);
        let calls = self.follow(resolver, id, position);
        self.0.insert((id, position), calls);
        calls
    }

    fn follow(&mut self, resolver: &mut Resolver<'_>, id: PredicateId, position: usize) -> bool {
        let usage = resolver.meta_arguments(id).get(position).copied().unwrap_or(MetaArgument::Plain);
        let is_declared = !matches!(usage, MetaArgument::Plain | MetaArgument::Qualified);
        if resolver.builtin(id).is_some() {
            return is_declared;
        }
        let Ok(clauses) = resolver.clauses(id) else { return false };
        let mut passed_to = Vec::new();
        for clause in clauses.iter() {
            let parameter @ Expr::Var(_) = &clause.head[position] else { return false };
            clause.for_each_goal(&mut |goal| {
                if let Goal::Call(module, functor, arguments) = goal {
                    let positions = (0..arguments.len()).filter(|&index| arguments[index] == *parameter);
                    passed_to.extend(positions.map(|index| ((*module, *functor), index)));
                }
            });
        }
        let is_called =
            |(name, index)| resolver.resolve(name).is_some_and(|id| self.calls_argument(resolver, id, index));
        is_declared || passed_to.into_iter().any(is_called)
    }
}
