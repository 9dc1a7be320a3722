//! A tabled call, and what its caller wants of the table.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{ModuleId, PredicateId, Role};
use ferrolog_term::{Canonical, Fallible, Functor, Term, names};

use crate::forms::load_form;

/// Stands in a call for each moded argument.
pub(crate) const MODED: Term = Term::atom(names::TABLED);

/// The arguments of the built-in that is the body of a [tabled predicate](crate::declare).
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub(crate) module: ModuleId,
    /// The goal under which its table is filed.
    pub(crate) key: Term,
    /// The goal that runs its clauses.
    pub(crate) worker: Term,
    pub(crate) aggregation: Option<Aggregation>,
}

/// The moded arguments of a call.
#[derive(Clone, Copy)]
pub(crate) struct Aggregation {
    /// A term that holds their values.
    pub(crate) value: Term,
    /// A closure that combines two such terms, or for `min` and `max` the integer -1 or 1.
    pub(crate) update: Term,
}

impl Call {
    /// The call that a goal makes, which is read from the clause of its predicate. Its moded arguments must be unbound.
    pub(crate) fn of(m: &mut Machine, Goal { module, term }: Goal) -> Fallible<Call> {
        let predicate = term.functor().and_then(|functor| m.database.find(module, functor));
        let tabled = predicate.map(|id| m.database.predicate(id)).filter(|it| matches!(it.role, Role::Tabled(_)));
        let Some(clause) = tabled.and_then(|predicate| predicate.clauses().next()).cloned() else {
            let goal = m.qualified(module, term);
            return Err(m.existence_error("tabled_procedure", goal));
        };
        let [head, body] = clause.load(m);
        m.unify(head, term.as_goal());
        let [body, equation] = body.as_struct(names::COMMA).map_or([body, Term::NIL], |goals| goals.map(Term::deref));
        if let Some([wanted, found]) = equation.as_struct(names::EQUALS) {
            m.unify(wanted, found);
        }
        let part = |position: usize| body.arguments().nth(position);
        let (key, worker) = part(0).zip(part(1)).expect("the clause of a tabled predicate calls the tables");
        let aggregation = part(2).zip(part(3)).map(|(value, update)| Aggregation { value, update });
        Ok(Call { module, key, worker, aggregation })
    }

    pub(crate) fn predicate(&self, m: &mut Machine) -> Fallible<PredicateId> {
        let functor = m.expect_callable(self.key)?;
        Ok(m.database.entry(self.module, functor))
    }

    /// Puts its canonical form in `form`, and returns its *template*: the tuple of its variables and then its moded
    /// value. An answer is an instance of that.
    pub(crate) fn canonicalise(&self, m: &mut Machine, form: &mut Canonical) -> Fallible<Term> {
        m.canonicalise([self.module.to_term(), self.key].into_iter(), form)?;
        let (variables, value) = (&form.variables, self.aggregation.map(|aggregation| aggregation.value));
        if variables.len() >= Functor::MAX_ARITY {
            return Err(m.representation_error("max_arity"));
        }
        let shape = Functor::new(names::TUPLE, variables.len() + usize::from(value.is_some()));
        Ok(m.build(shape, |index, _| variables.get(index).copied().or(value).unwrap_or(Term::NIL)))
    }
}

/// A goal, in the module of its predicate.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub(crate) module: ModuleId,
    pub(crate) term: Term,
}

impl Goal {
    /// The goal that a term means in the running built-in, and its predicate if it has one.
    pub(crate) fn resolve(m: &mut Machine, term: Term) -> (Goal, Option<PredicateId>) {
        let (module, term) = m.strip_module(term, m.context);
        let predicate = term.functor().and_then(|functor| m.database.visible(module, functor));
        let Some(id) = predicate else { return (Goal { module, term }, None) };
        // It may have been imported under another name.
        (Goal { module: m.database.predicate(id).module, term: m.head_for(id, term) }, predicate)
    }

    pub(crate) fn qualified(self, m: &mut Machine) -> Term {
        m.qualified(self.module, self.term)
    }
}

/// A copy of the goal whose form is `call`, with variables for its moded arguments.
pub(crate) fn goal_of(m: &mut Machine, call: &[Term]) -> Goal {
    let roots = load_form(m, call, 2);
    let (module, key) = (ModuleId::from_term(roots[0]), roots[1]);
    let Some(key) = key.as_compound().filter(|key| key.arguments().any(|part| part == MODED)) else {
        return Goal { module, term: key };
    };
    let term = m.build(key.functor(), |index, fresh| if key.arg(index) == MODED { fresh } else { key.arg(index) });
    Goal { module, term }
}

/// A copy of the goal whose form is `call`, and its template.
pub(crate) fn goal_and_template(m: &mut Machine, call: &[Term]) -> Option<(Goal, Term)> {
    let goal = goal_of(m, call);
    let mut form = Canonical::default();
    let template = Call::of(m, goal).and_then(|call| call.canonicalise(m, &mut form)).ok()?;
    // The predicate of an abolished table may have been given other modes, so that the answers would not fit.
    (form.cells == call).then_some((goal, template))
}

/// What a caller wants of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    /// Its answers, for this template.
    Answers(Term),
    /// The answers that match this instance of its template.
    Matches(Term),
    /// To succeed if it has no answer.
    Negation,
    /// To fail, once it is up to date.
    Nothing,
}

impl Request {
    /// The request as a term, to keep in a choice point.
    #[inline]
    pub(crate) fn to_term(self, m: &mut Machine) -> Term {
        match self {
            Request::Answers(template) => template,
            Request::Matches(instance) => m.cons(instance, Term::NIL),
            Request::Negation => Term::int(0),
            Request::Nothing => Term::NIL,
        }
    }

    /// The inverse of [`Request::to_term`].
    #[inline]
    pub(crate) fn from_term(term: Term) -> Request {
        match term.as_cons() {
            Some([instance, _]) => Request::Matches(instance),
            None if term.is_small_int() => Request::Negation,
            None if term == Term::NIL => Request::Nothing,
            None => Request::Answers(term),
        }
    }
}
