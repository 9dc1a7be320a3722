//! Term expansion, grammar rules and goal expansion.

use super::read::directive_of;
use crate::database::{Definition, MetaArgument, ModuleId, PredicateId};
use crate::term::{Atom, Functor, names};
use crate::{Fallible, Machine, Term};

/// Goals nested deeper than this in control constructs or in their own expansions are left as they are.
const MAX_DEPTH: usize = 100;

impl Machine {
    /// The definitions of a hook that apply to `module`, nearest first.
    pub(super) fn hooks(&self, name: Atom, module: ModuleId) -> Vec<PredicateId> {
        let found = self
            .database
            .lineage(module)
            .filter(|_| !self.database.module(module).is_library)
            .flat_map(|module| [4, 2].map(|arity| self.database.find(module, Functor::new(name, arity))))
            .flatten();
        found.filter(|&id| self.database.predicate(id).clause_count() > 0).collect()
    }

    /// Whether any hook applies to the module that is being loaded.
    pub(super) fn has_expansion_hooks(&self) -> bool {
        [names::TERM_EXPANSION, names::GOAL_EXPANSION]
            .iter()
            .any(|&name| !self.hooks(name, self.loader.module()).is_empty())
    }

    fn call_hook(&mut self, hook: PredicateId, term: Term) -> Fallible<Option<Term>> {
        let (result, predicate) = (self.new_var(), self.database.predicate(hook));
        let (functor, module) = (predicate.functor, predicate.module);
        // With four arguments, each of the two terms is followed by its layout, which is left unbound.
        let goal = self.build(functor, |index, layout| match index {
            0 => term,
            _ if index == functor.arity() / 2 => result,
            _ => layout,
        });
        Ok(self.ask(goal, module)?.then(|| result.deref()))
    }

    /// The clauses and directives that a term read in `module` stands for.
    pub fn expand_term(&mut self, term: Term, module: ModuleId) -> Fallible<Vec<Term>> {
        let mut terms = vec![term.deref()];
        for hook in self.hooks(names::TERM_EXPANSION, module) {
            for term in std::mem::take(&mut terms) {
                let expanded = if term.is_var() { None } else { self.call_hook(hook, term)? };
                match expanded.and_then(Term::as_list) {
                    Some(list) => terms.extend(list),
                    None => terms.push(expanded.unwrap_or(term)),
                }
            }
        }
        for term in &mut terms {
            if let Some([head, body]) = term.as_struct(names::GRAMMAR_ARROW) {
                *term = self.translate_rule(head, body)?;
            }
            if self.hooks(names::GOAL_EXPANSION, module).is_empty() {
                continue;
            }
            if let Some([head, body]) = term.as_struct(names::NECK) {
                let body = self.expand_goal(body, module)?;
                *term = self.structure(names::NECK, [head, body]);
            } else if let Some(goal) = directive_of(*term) {
                let goal = self.expand_goal(goal, module)?;
                *term = self.structure(names::NECK, [goal]);
            }
        }
        Ok(terms)
    }

    /// `expand_goal/2`.
    pub fn expand_goal(&mut self, goal: Term, module: ModuleId) -> Fallible<Term> {
        self.expand_body(goal, module, &mut Vec::new(), 0)
    }

    /// `ancestors` are the goals that `body` is an expansion of, which are not expanded again.
    fn expand_body(&mut self, body: Term, module: ModuleId, ancestors: &mut Vec<Term>, depth: usize) -> Fallible<Term> {
        let (mut goals, mut rest) = (Vec::new(), body.deref());
        if depth == MAX_DEPTH || !self.is_acyclic(body) {
            return Ok(body);
        }
        while let Some([first, second]) = rest.as_struct(names::COMMA) {
            goals.push(self.expand_body(first, module, ancestors, depth + 1)?);
            rest = second.deref();
        }
        let last = self.expand_one(rest, module, ancestors, depth + 1)?;
        Ok(goals.into_iter().rev().fold(last, |rest, goal| self.structure(names::COMMA, [goal, rest])))
    }

    fn expand_one(&mut self, goal: Term, module: ModuleId, ancestors: &mut Vec<Term>, depth: usize) -> Fallible<Term> {
        let Some(functor) = goal.functor() else { return Ok(goal) };
        let (inner_module, inner) = self.strip_module(goal, module);
        if inner != goal {
            let inner = self.expand_body(inner, inner_module, ancestors, depth)?;
            return Ok(self.qualified(inner_module, inner));
        }
        for hook in self.hooks(names::GOAL_EXPANSION, module) {
            if ancestors.iter().any(|&ancestor| self.identical(ancestor, goal)) {
                break;
            }
            if let Some(expanded) = self.call_hook(hook, goal)? {
                ancestors.push(goal);
                let expanded = self.expand_body(expanded, module, ancestors, depth);
                ancestors.pop();
                return expanded;
            }
        }
        let meta = self.resolve(module, functor)?.map(|id| self.meta_arguments(id)).unwrap_or_default();
        let mut arguments: Vec<Term> = goal.arguments().collect();
        for (argument, _) in arguments
            .iter_mut()
            .zip(meta)
            .filter(|(_, meta)| matches!(meta, MetaArgument::Closure(0) | MetaArgument::Existential))
        {
            *argument = self.expand_body(*argument, module, ancestors, depth)?;
        }
        Ok(self.compound(functor.name(), &arguments))
    }

    /// What a predicate does with each argument; nothing if it has no declaration.
    pub fn meta_arguments(&self, id: PredicateId) -> Vec<MetaArgument> {
        let predicate = self.database.predicate(id);
        let Definition::Builtin(builtin) = predicate.definition else {
            return predicate.meta.as_deref().unwrap_or_default().to_vec();
        };
        let meta = |mode: char| match (mode, mode.to_digit(10)) {
            (_, Some(2)) if predicate.functor.name() == names::PHRASE => MetaArgument::Grammar,
            (_, Some(extra)) => MetaArgument::Closure(extra as u8),
            ('^', None) => MetaArgument::Existential,
            (':', None) => MetaArgument::Qualified,
            _ => MetaArgument::Plain,
        };
        builtin.modes().map(meta).collect()
    }
}
