//! Queries of an engine, and their answers.

use std::iter::FusedIterator;
use std::sync::Arc;

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::expand_functions;
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Machine, Term as Raw};

use super::{Canceller, Worker};
use crate::transfer::Writer;
use crate::{Error, ErrorKind, FromTerm, Term, ToTerm};

/// A goal that has not run yet. [`Engine::query`](crate::Engine::query) makes one, and iterating over it gives its [`Answers`].
#[must_use = "a query does nothing until its answers are asked for"]
#[derive(Debug)]
pub struct Query<'a> {
    worker: Worker<'a>,
    goal: &'a str,
    parameters: Vec<(&'a str, Term)>,
    canceller: Option<Canceller>,
}

fn unknown_variable(name: &str) -> Error {
    Error::new(ErrorKind::Source, format!("the query has no variable `{name}` that is free"))
}

/// Whether incremental tables follow the changes to the predicate of a clause or a head.
fn is_watched(m: &mut Machine, clause: Raw) -> bool {
    let (module, clause) = m.strip_module(clause, ModuleId::USER);
    let (module, head) = m.strip_module(clause.as_struct(names::NECK).map_or(clause, |[head, _]| head), module);
    let predicate = head.functor().and_then(|functor| m.database.visible(module, functor));
    predicate.is_some_and(|id| m.database.predicate(m.database.home(id)).is_watched())
}

impl Worker<'_> {
    /// Calls a predicate once, which changes what its one argument, a clause or a head, stands for.
    pub(super) fn apply(&mut self, name: &str, argument: &impl ToTerm) -> Result<bool, Error> {
        let m = self.begin()?;
        let mut writer = Writer::new(m);
        let goal = writer.value(argument).and_then(|argument| writer.compound(name, &[argument]));
        let is_tracked = goal.as_ref().is_ok_and(|goal| goal.arguments().all(|clause| is_watched(m, clause)));
        (if is_tracked { m.hooks.tabling.abolish_untracked } else { m.hooks.tabling.abolish_all })(m);
        let solved = goal.and_then(|goal| self.session().open(goal, ModuleId::USER)).and_then(|()| self.solve());
        self.finish(solved)
    }
}

impl<'a> Query<'a> {
    pub(super) fn new(worker: Worker<'a>, goal: &'a str) -> Query<'a> {
        Query { worker, goal, parameters: Vec::new(), canceller: None }
    }

    /// A handle through which another thread can stop this query, and no other.
    pub fn canceller(&mut self) -> Canceller {
        self.canceller.get_or_insert_with(|| self.worker.engine.brakes.new_canceller()).clone()
    }

    /// Gives a variable of the goal a value. The value is never read as Prolog text.
    pub fn bind(mut self, variable: &'a str, value: impl ToTerm) -> Query<'a> {
        self.parameters.push((variable, value.to_term()));
        self
    }

    /// Whether the goal has a solution.
    pub fn holds(mut self) -> Result<bool, Error> {
        let solved = self.open().and_then(|_| self.worker.solve());
        self.worker.finish(solved)
    }

    /// The first answer, if there is one.
    pub fn first(self) -> Result<Option<Answer>, Error> {
        let mut answers = self.into_iter();
        let first = answers.next().transpose();
        answers.worker.finish(first)
    }

    /// The value of one variable in each answer.
    pub fn values<T: FromTerm>(self, variable: &'a str) -> impl Iterator<Item = Result<T, Error>> + use<'a, T> {
        self.into_iter().map(move |answer| answer?.get(variable))
    }

    /// Opens it, and returns the names of the variables that its answers have.
    fn open(&mut self) -> Result<Arc<[String]>, Error> {
        let mut writer = Writer::new(self.worker.begin()?);
        let (goal, mut free) = writer.parse(self.goal)?;
        let goal = expand_functions(writer.m, goal, ModuleId::USER).map_err(|stop| Error::of_stop(writer.m, stop))?;
        for (name, value) in &self.parameters {
            let position = free.iter().position(|(known, _)| known == name).ok_or_else(|| unknown_variable(name))?;
            let value = writer.term(value)?;
            writer.m.unify(free.remove(position).1, value);
        }
        free.retain(|(name, _)| !name.starts_with('_'));
        self.worker.engine.brakes.query = self.canceller.take();
        self.worker.session().results.extend(free.iter().map(|(_, variable)| variable));
        self.worker.session().open(goal, ModuleId::USER)?;
        Ok(free.into_iter().map(|(name, _)| name.to_owned()).collect())
    }
}

impl<'a> IntoIterator for Query<'a> {
    type Item = Result<Answer, Error>;
    type IntoIter = Answers<'a>;

    fn into_iter(mut self) -> Answers<'a> {
        Answers { names: Some(self.open()), worker: self.worker }
    }
}

/// The answers of a [`Query`], each found when it is asked for. Dropping it ends the query.
#[must_use = "nothing runs until an answer is asked for"]
#[derive(Debug)]
pub struct Answers<'a> {
    worker: Worker<'a>,
    /// None once it has ended.
    names: Option<Result<Arc<[String]>, Error>>,
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Result<Answer, Error>> {
        let names = self.names.take()?;
        match names.and_then(|names| Ok(self.worker.solve()?.then_some(names))) {
            Ok(Some(names)) => {
                self.names = Some(Ok(names.clone()));
                let values =
                    self.worker.session().read(|reader, terms| terms.iter().map(|&t| reader.term(t)).collect());
                Some(values.map(|values| Answer { names, values }))
            }
            ended => self.worker.finish(ended).err().map(Err),
        }
    }
}

impl FusedIterator for Answers<'_> {}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        // Nobody is left to tell of an error in a cleanup handler.
        let _ = self.worker.finish(Ok(()));
    }
}

/// The values of a query's variables in one solution, but for those that were bound or start with `_`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Answer {
    names: Arc<[String]>,
    values: Vec<Term>,
}

impl Answer {
    /// The value of a variable.
    pub fn get<T: FromTerm>(&self, variable: &str) -> Result<T, Error> {
        T::from_term(self.bindings().find(|(name, _)| *name == variable).ok_or_else(|| unknown_variable(variable))?.1)
    }

    /// Each variable's name and value, in the order of the query's text.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.names.iter().map(String::as_str).zip(&self.values)
    }
}
