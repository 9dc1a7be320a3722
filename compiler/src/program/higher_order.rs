//! Calls whose goal arguments are written out. The goals of built-ins such as `catch/3` and `phrase/2` become predicates
//! of their own, so that they get compiled, and other predicates are [specialised](super::specialise).

use ferrolog_runtime::builtins::Goals;
use ferrolog_runtime::database::{Definition, MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal, open_parts};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use super::Name;
use super::collect::{Collector, Site};
use super::generate::variables_of;

/// Takes off `Module:` and, if `existential`, `Variables^`.
fn innermost(goal: &mut Expr, existential: bool) -> &mut Expr {
    let is_prefix = |functor: Functor| {
        functor == Functor::new(names::COLON, 2) || existential && functor == Functor::new(names::CARET, 2)
    };
    match goal {
        Expr::Compound(functor, _) if is_prefix(*functor) => {
            let Expr::Compound(_, parts) = goal else { unreachable!("just matched") };
            innermost(&mut parts[1], existential)
        }
        _ => goal,
    }
}

/// The goal of `Module:Goal`, if the module is an atom.
fn qualified_goal(term: &Expr) -> Option<&Expr> {
    let Expr::Compound(functor, parts) = term else { return None };
    let is_named = matches!(parts[0], Expr::Atomic(name) if name.is_atom());
    (*functor == Functor::new(names::COLON, 2) && is_named).then(|| &parts[1])
}

pub(super) fn is_callable(closure: &Expr) -> bool {
    match innermost(&mut closure.clone(), false) {
        Expr::Atomic(term) => term.is_atom(),
        Expr::Compound(..) => true,
        Expr::Var(_) | Expr::Literal(_) => false,
    }
}

impl Collector<'_> {
    /// Adds the goals that stand for a call, and brings what they call into the program.
    pub(super) fn rewrite_call(
        &mut self,
        name: Name,
        mut arguments: Vec<Expr>,
        site: &mut Site<'_>,
        out: &mut Vec<Goal>,
    ) {
        let rewritten = self.rely_on(name).and_then(|id| {
            if self.program.outlook.sees_identity() {
                self.build_terms_first(id, name.0, &mut arguments, site, out);
            }
            if let Definition::Builtin(builtin) = self.m.database.predicate(id).definition {
                return self.rewrite_builtin((id, builtin.goals), name, &mut arguments, site);
            }
            self.is_fixed(id).then_some(())?;
            if let Some(call) = self.apply_lambda(id, name.0, &arguments, site) {
                return Some(call);
            }
            self.qualify_arguments(id, name.0, &mut arguments, site, out);
            self.specialise(id, name, &mut arguments, site)
        });
        let (name, arguments) = rewritten.unwrap_or((name, arguments));
        self.target(name);
        out.push(Goal::Call(name.0, name.1, arguments));
    }

    /// Does what entering a predicate by name would do for its meta arguments.
    fn qualify_arguments(
        &mut self,
        id: PredicateId,
        module: ModuleId,
        arguments: &mut [Expr],
        site: &mut Site<'_>,
        out: &mut Vec<Goal>,
    ) {
        let usages = self.m.meta_arguments(id);
        for (argument, _) in arguments.iter_mut().zip(usages).filter(|(_, usage)| *usage != MetaArgument::Plain) {
            while let Some(inner) = qualified_goal(argument).filter(|inner| qualified_goal(inner).is_some()) {
                *argument = inner.clone();
            }
            // What may turn out to be qualified is left to the run.
            let is_plain = |goal: &Expr| goal.key().is_some_and(|key| key != Functor::new(names::COLON, 2).key());
            match qualified_goal(argument) {
                None if is_plain(argument) && !matches!(argument, Expr::Literal(_)) => {
                    *argument = self.qualify(module, argument.clone())
                }
                Some(goal) if is_plain(goal) => {}
                _ => {
                    let (qualified, functor) = (site.lowered.new_var(self.m), Functor::new(names::QUALIFY, 2));
                    self.target((module, functor));
                    out.push(Goal::Call(
                        module,
                        functor,
                        vec![std::mem::replace(argument, qualified.clone()), qualified],
                    ));
                }
            }
        }
    }

    fn rewrite_builtin(
        &mut self,
        (id, goals): (PredicateId, Goals),
        (module, functor): Name,
        arguments: &mut [Expr],
        site: &Site<'_>,
    ) -> Option<(Name, Vec<Expr>)> {
        if functor.name() == names::PHRASE {
            return self.expand_phrase(module, arguments, site);
        }
        if goals != Goals::Inspected {
            for (position, usage) in self.m.meta_arguments(id).into_iter().enumerate() {
                // Only a compiled predicate can be caught in line.
                let is_forced = goals == Goals::Caught && position == 0;
                if matches!(usage, MetaArgument::Closure(0) | MetaArgument::Existential) {
                    self.name_goal(
                        &mut arguments[position],
                        (module, usage == MetaArgument::Existential),
                        is_forced,
                        site,
                    );
                }
            }
        }
        None
    }

    /// Replaces a goal that is more than one call by the call of a new predicate, so that it gets compiled. With
    /// `is_forced`, so is one call.
    fn name_goal(
        &mut self,
        argument: &mut Expr,
        (mut module, existential): (ModuleId, bool),
        is_forced: bool,
        site: &Site<'_>,
    ) -> Option<()> {
        let mut goal = site.lowered.term(self.m, argument);
        loop {
            (module, goal) = self.m.strip_module(goal, module);
            match goal.as_struct(names::CARET).filter(|_| existential) {
                Some([_, inner]) => goal = inner,
                None => break,
            }
        }
        let slot = innermost(argument, existential);
        let id = self.resolve((module, goal.functor()?))?;
        let is_plain = !is_forced && self.m.meta_arguments(id).iter().all(|&usage| usage == MetaArgument::Plain);
        // A literal may hide a `^`.
        if is_plain || !open_parts(goal, false).is_empty() || existential && matches!(slot, Expr::Literal(_)) {
            return None;
        }
        let variables = variables_of([&*slot]);
        let (_, functor) = self.outline("goal", site, site.draft(site.terms_of(&variables), module, goal))?;
        *slot = self.closure(functor.name(), &variables);
        Some(())
    }

    /// Translates the grammar body of `phrase/2,3` now.
    fn expand_phrase(&mut self, module: ModuleId, arguments: &[Expr], site: &Site<'_>) -> Option<(Name, Vec<Expr>)> {
        let (body, lists) = arguments.split_first().filter(|(body, _)| is_callable(body))?;
        let (term, ends) = (site.lowered.term(self.m, body), [self.m.new_var(), self.m.new_var()]);
        let (module, term) = self.m.strip_module(term, module);
        open_parts(term, true).is_empty().then_some(())?;
        let mut goal = self.m.translate_body(term, ends[0], ends[1]).ok()?;
        // A list that is not written out is checked as `phrase/3` would.
        for (list, &end) in lists.iter().zip(&ends).rev() {
            if list.key().is_none_or(|key| key != Functor::CONS.key() && key != Term::NIL.key()) {
                let check = self.m.structure(names::GRAMMAR_LIST, [end]);
                goal = self.m.structure(names::COMMA, [check, goal]);
            }
        }
        let variables = variables_of([body]);
        let name =
            self.outline("phrase", site, site.draft([site.terms_of(&variables), ends.into()].concat(), module, goal))?;
        let lists = lists.iter().cloned().chain([Expr::Atomic(Term::NIL)]).take(2);
        Some((name, variables.into_iter().map(Expr::Var).chain(lists).collect()))
    }
}
