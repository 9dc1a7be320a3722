//! Term expansion, grammar rules and goal expansion.

use super::read::directive_of;
use crate::database::{Definition, Meaning, MetaArgument, ModuleId, PredicateId};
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
            if self.drops_debugging() || !self.hooks(names::GOAL_EXPANSION, module).is_empty() {
                *term = self.expand_goals_in(*term, module)?;
            }
        }
        Ok(terms)
    }

    /// Expands the goals of a rule or a directive.
    fn expand_goals_in(&mut self, term: Term, module: ModuleId) -> Fallible<Term> {
        let (home, plain) = self.strip_module(term, module);
        let expanded = if let Some([head, body]) = plain.as_struct(names::NECK) {
            let body = self.expand_goal(body, home)?;
            self.structure(names::NECK, [head, body])
        } else if let Some([mut left, body]) = plain.as_struct(names::SINGLE_SIDED) {
            if let Some([head, guard]) = left.deref().as_struct(names::COMMA) {
                let guard = self.expand_goal(guard, home)?;
                left = self.structure(names::COMMA, [head, guard]);
            }
            let body = self.expand_goal(body, home)?;
            self.structure(names::SINGLE_SIDED, [left, body])
        } else if let Some(goal) = directive_of(plain) {
            let goal = self.expand_goal(goal, home)?;
            self.structure(names::NECK, [goal])
        } else {
            return Ok(term);
        };
        Ok(if plain == term { expanded } else { self.qualified(home, expanded) })
    }

    /// `expand_goal/2`.
    pub fn expand_goal(&mut self, goal: Term, module: ModuleId) -> Fallible<Term> {
        if self.fits_as_tree(goal) { self.expand_body(goal, module, &mut Vec::new(), 0) } else { Ok(goal) }
    }

    /// `body` fits as a tree. `ancestors` are the goals that it is an expansion of, which are not expanded again.
    fn expand_body(&mut self, body: Term, module: ModuleId, ancestors: &mut Vec<Term>, depth: usize) -> Fallible<Term> {
        let (mut goals, mut rest) = (Vec::new(), body.deref());
        if depth == MAX_DEPTH {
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
                if !self.fits_as_tree(expanded) {
                    return Ok(expanded);
                }
                ancestors.push(goal);
                let expanded = self.expand_body(expanded, module, ancestors, depth);
                ancestors.pop();
                return expanded;
            }
        }
        if let Some(constant) = self.optimised_away(module, functor) {
            return Ok(constant.into());
        }
        let meta = self.resolve(module, functor)?.map(|id| self.meta_arguments(id)).unwrap_or_default();
        let mut arguments: Vec<Term> = goal.arguments().collect();
        for (argument, usage) in arguments.iter_mut().zip(meta) {
            *argument = match usage {
                MetaArgument::Closure(0) => self.expand_body(*argument, module, ancestors, depth)?,
                MetaArgument::Closure(extra) => self.expand_closure((*argument, extra), module, ancestors, depth)?,
                MetaArgument::Existential => {
                    let expanded = self.expand_body(*argument, module, ancestors, depth)?;
                    let new = self.new_variables(expanded, *argument);
                    new.into_iter().fold(expanded, |goal, variable| self.structure(names::CARET, [variable, goal]))
                }
                MetaArgument::Plain | MetaArgument::Grammar | MetaArgument::Qualified => continue,
            };
        }
        Ok(self.compound(functor.name(), &arguments))
    }

    /// The variables of an expansion that its original lacks.
    fn new_variables(&mut self, expanded: Term, original: Term) -> Vec<Term> {
        let both = self.cons(original, expanded);
        self.variables(both).split_off(self.variables(original).len())
    }

    /// Expands a closure that is called with `extra` more arguments. If those are not simply the last of its expansion,
    /// the result is a lambda expression.
    fn expand_closure(
        &mut self,
        (closure, extra): (Term, u8),
        module: ModuleId,
        ancestors: &mut Vec<Term>,
        depth: usize,
    ) -> Fallible<Term> {
        let (home, plain) = self.strip_module(closure, module);
        let Some(functor) = plain.functor().filter(|functor| functor.name() != names::COLON) else {
            return Ok(closure);
        };
        let parameters: Vec<Term> = (0..extra).map(|_| self.new_var()).collect();
        let goal = self.compound(functor.name(), &[plain.arguments().collect(), parameters.clone()].concat());
        let expanded = self.expand_body(goal, home, ancestors, depth)?;
        if self.identical(expanded, goal) {
            return Ok(closure);
        }
        let arguments: Vec<Term> = expanded.arguments().collect();
        let shortened = expanded.functor().zip(arguments.strip_suffix(&parameters[..]));
        let shortened = shortened.map(|(functor, leading)| self.compound(functor.name(), leading));
        let result = shortened.filter(|&short| self.new_variables(short, plain).is_empty()).unwrap_or_else(|| {
            let shared = self.list(self.variables(plain));
            let head = [self.structure(names::CURLY, [shared]), self.list(parameters)];
            let head = self.structure(names::SLASH, head);
            self.term(">>", &[head, expanded])
        });
        Ok(if home == module { result } else { self.qualified(home, result) })
    }

    /// What the flag `optimise` makes of a goal that is imported from `library(debug)`.
    fn optimised_away(&mut self, module: ModuleId, functor: Functor) -> Option<Atom> {
        let constant = match (self.atoms.name(functor.name()), functor.arity()) {
            ("debug", 3) | ("assertion", 1) => names::TRUE,
            ("debugging", 1) => names::FAIL,
            _ => return None,
        };
        let is_provided = matches!(self.database.meaning(module, functor), Meaning::Provided(_));
        (is_provided && self.drops_debugging()).then_some(constant)
    }

    fn drops_debugging(&mut self) -> bool {
        let choice = self.changed_flag("optimise_debug");
        choice == Some(names::TRUE.into()) || self.flags.file.optimise && choice != Some(names::FALSE.into())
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
