//! Calls whose goal arguments are written out. The goals of built-ins such as `catch/3` and `phrase/2` become predicates
//! of their own, so that they get compiled, and other predicates are [specialised](super::specialise).

use ferrolog_runtime::database::{Definition, MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use super::Name;
use super::collect::{Collector, Site};
use super::generate::variables_of;

/// Built-ins that only run their goals, so that no program can tell a goal from a name for it.
#[rustfmt::skip]
const RUN_GOALS: &[&str] = &[
    "catch", "catch_with_backtrace", "call_cleanup", "setup_call_cleanup", "bagof", "setof", "with_output_to",
];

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

pub(super) fn is_callable(closure: &Expr) -> bool {
    match innermost(&mut closure.clone(), false) {
        Expr::Atomic(term) => term.is_atom(),
        Expr::Compound(..) => true,
        Expr::Var(_) | Expr::Literal(_) => false,
    }
}

/// The variables that stand for a goal or a module in a body. What they are bound to when it is called, such as a cut,
/// becomes a part of it, which is not so for the body of a clause.
pub(super) fn open_parts(body: Term, is_grammar: bool) -> Vec<Term> {
    let (mut open, mut waiting) = (Vec::new(), vec![body]);
    while let Some(part) = waiting.pop().map(Term::deref) {
        let is_control = part.functor().is_some_and(|functor| match (functor.name(), functor.arity()) {
            (names::COMMA | names::SEMICOLON | names::ARROW | names::SOFT_ARROW | names::COLON, 2) => true,
            (names::BAR, 2) | (names::NOT_PROVABLE | names::CURLY, 1) => is_grammar,
            _ => false,
        });
        if is_control {
            waiting.extend(part.arguments());
        }
        open.extend(part.is_var().then_some(part));
    }
    open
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
        self.note_mutation(name);
        let rewritten = self.resolve(name).and_then(|id| {
            if self.mentions.changes_terms() {
                self.build_terms_first(id, name.0, &mut arguments, site, out);
            }
            if matches!(self.m.database.predicate(id).definition, Definition::Builtin(_)) {
                return self.rewrite_builtin(id, name, &mut arguments, site);
            }
            self.lowered(id).ok()?;
            if let Some(call) = self.apply_lambda(id, name.0, &arguments, site) {
                return Some(call);
            }
            self.qualify_arguments(id, name.0, &mut arguments, site, out);
            self.specialise(id, &mut arguments, site)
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
            let qualifier = match &*argument {
                Expr::Compound(functor, parts) if *functor == Functor::new(names::COLON, 2) => Some(&parts[0]),
                Expr::Atomic(_) | Expr::Compound(..) => None,
                unknown @ (Expr::Var(_) | Expr::Literal(_)) => Some(unknown),
            };
            match qualifier {
                None => *argument = self.qualify(module, argument.clone()),
                Some(Expr::Atomic(name)) if name.is_atom() => {}
                Some(_) => {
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
        id: PredicateId,
        (module, functor): Name,
        arguments: &mut [Expr],
        site: &Site<'_>,
    ) -> Option<(Name, Vec<Expr>)> {
        if functor.name() == names::PHRASE {
            return self.expand_phrase(module, arguments, site);
        }
        if RUN_GOALS.contains(&self.name_of(id)) {
            for (argument, usage) in arguments.iter_mut().zip(self.m.meta_arguments(id)) {
                if matches!(usage, MetaArgument::Closure(0) | MetaArgument::Existential) {
                    self.name_goal(argument, module, usage == MetaArgument::Existential, site);
                }
            }
        }
        None
    }

    /// Replaces a goal that is more than one call by the call of a new predicate, so that it gets compiled.
    fn name_goal(
        &mut self,
        argument: &mut Expr,
        mut module: ModuleId,
        existential: bool,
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
        let is_plain = self.m.meta_arguments(id).iter().all(|&usage| usage == MetaArgument::Plain);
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
