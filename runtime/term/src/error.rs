//! How a built-in ends other than by success or failure, and the ISO error terms.

use ferrolog_number::Error;

use crate::atom::{Atom, Functor};
use crate::heap::Heap;
use crate::names;
use crate::term::{Compound, Term};
use crate::walk::ListItems;

/// Why a built-in did not simply succeed or fail.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// It raises this exception. An unbound context in `error/2` is filled in with the built-in's name.
    Throw(Term),
    /// It behaves as this goal, called in the module of its caller. This is how one that is deterministic in its usual
    /// mode gives several solutions in another.
    Call(Term),
    /// It ends the program with this status.
    Halt(i32),
}

/// The result of anything that can raise a Prolog exception.
pub type Fallible<T> = Result<T, Stop>;

/// The result of a built-in: whether it succeeded.
pub type Solved = Fallible<bool>;

impl Stop {
    /// The exception of a [`Stop::Throw`].
    pub fn into_ball(self) -> Term {
        match self {
            Stop::Throw(term) | Stop::Call(term) => term,
            Stop::Halt(status) => Term::int(status.into()),
        }
    }
}

impl Heap {
    /// `error(name(words..., terms...), _)`.
    #[cold]
    pub fn error(&mut self, name: &str, words: &[&str], terms: &[Term]) -> Stop {
        let mut arguments: Vec<Term> = words.iter().map(|word| self.atom(word)).collect();
        arguments.extend(terms);
        let (formal, context) = (self.term(name, &arguments), self.new_var());
        Stop::Throw(self.structure(names::ERROR, [formal, context]))
    }

    /// An argument is unbound and must not be.
    pub fn instantiation_error(&mut self) -> Stop {
        self.error("instantiation_error", &[], &[])
    }

    /// An argument is bound and must not be.
    pub fn uninstantiation_error(&mut self, culprit: Term) -> Stop {
        self.error("uninstantiation_error", &[], &[culprit])
    }

    /// A type error, or an instantiation error if `culprit` is unbound.
    pub fn type_error(&mut self, expected: &str, culprit: Term) -> Stop {
        if culprit.deref().is_var() {
            self.instantiation_error()
        } else {
            self.error("type_error", &[expected], &[culprit])
        }
    }

    /// A domain error, or an instantiation error if `culprit` is unbound.
    pub fn domain_error(&mut self, domain: &str, culprit: Term) -> Stop {
        if culprit.deref().is_var() {
            self.instantiation_error()
        } else {
            self.error("domain_error", &[domain], &[culprit])
        }
    }

    /// There is no such object.
    pub fn existence_error(&mut self, kind: &str, culprit: Term) -> Stop {
        self.error("existence_error", &[kind], &[culprit])
    }

    /// The action is not allowed on the object.
    pub fn permission_error(&mut self, action: &str, kind: &str, culprit: Term) -> Stop {
        self.error("permission_error", &[action, kind], &[culprit])
    }

    /// A limit of the implementation is passed.
    pub fn representation_error(&mut self, limit: &str) -> Stop {
        self.error("representation_error", &[limit], &[])
    }

    /// A resource has run out.
    pub fn resource_error(&mut self, resource: &str) -> Stop {
        self.error("resource_error", &[resource], &[])
    }

    /// SWI-Prolog has this option, flag or directive, and ferrolog cannot do what it asks.
    pub fn not_implemented(&mut self, kind: &str, culprit: Term) -> Stop {
        self.error("not_implemented", &[kind], &[culprit])
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Term {
        self.structure(names::SLASH, [functor.name().into(), Term::count(functor.arity())])
    }

    /// Says which predicate raised `ball`, if it is an error that does not say so yet.
    #[cold]
    pub fn blame(&mut self, ball: Term, culprit: Functor) {
        // What a program throws arrives as it was thrown.
        let error = ball.deref().as_struct(names::ERROR).filter(|_| culprit.name() != names::THROW);
        let Some([_, context]) = error else { return };
        if let Some([place, _]) = context.deref().as_struct(names::CONTEXT)
            && let Some(place) = place.deref().as_plain_var()
        {
            let indicator = self.indicator(culprit);
            self.bind(place, indicator);
        } else if let Some(context) = context.deref().as_plain_var() {
            let (indicator, message) = (self.indicator(culprit), self.new_var());
            let filled = self.structure(names::CONTEXT, [indicator, message]);
            self.bind(context, filled);
        }
    }

    /// Adds words to the context of a new error.
    #[cold]
    pub fn with_reason(&mut self, stop: Stop, reason: &str) -> Stop {
        let Some([formal, _]) = stop.into_ball().as_struct(names::ERROR) else { return stop };
        let (culprit, reason) = (self.new_var(), self.atom(reason));
        let context = self.structure(names::CONTEXT, [culprit, reason]);
        Stop::Throw(self.structure(names::ERROR, [formal, context]))
    }

    /// The atom that `term` must be.
    #[inline]
    pub fn expect_atom(&mut self, term: Term) -> Fallible<Atom> {
        term.deref().as_atom().ok_or_else(|| self.type_error("atom", term))
    }

    /// The integer that `term` must be. One beyond 64 bits counts as the nearest that is not.
    #[inline(always)]
    pub fn expect_integer(&mut self, term: Term) -> Fallible<i64> {
        term.as_small_int().map_or_else(|| self.expect_any_integer(term), Ok)
    }

    fn expect_any_integer(&mut self, term: Term) -> Fallible<i64> {
        use ferrolog_number::Number;
        match term.deref().as_number() {
            Some(Number::Int(value)) => Ok(value),
            Some(Number::Big(value)) => Ok(if value.sign() == dashu_int::Sign::Negative { i64::MIN } else { i64::MAX }),
            Some(Number::Rational(_) | Number::Float(_)) | None => Err(self.type_error("integer", term)),
        }
    }

    /// The integer that `term` must be, which must not be negative.
    #[inline(always)]
    pub fn expect_count(&mut self, term: Term) -> Fallible<usize> {
        let count = term.as_small_int().and_then(|value| usize::try_from(value).ok());
        count.map_or_else(|| self.expect_any_count(term), Ok)
    }

    fn expect_any_count(&mut self, term: Term) -> Fallible<usize> {
        let value = self.expect_integer(term)?;
        usize::try_from(value).map_err(|_| self.domain_error("not_less_than_zero", term))
    }

    /// The truth value that `term` must be: `true`, `false`, `on` or `off`.
    pub fn expect_switch(&mut self, term: Term) -> Fallible<bool> {
        match term.deref().as_atom().map(|atom| self.atoms.name(atom)) {
            Some("true" | "on") => Ok(true),
            Some("false" | "off") => Ok(false),
            _ => Err(self.type_error("bool", term)),
        }
    }

    /// Name and arity of the callable term that `term` must be.
    #[inline]
    pub fn expect_callable(&mut self, term: Term) -> Fallible<Functor> {
        term.deref().functor().ok_or_else(|| self.type_error("callable", term))
    }

    /// The elements of the proper list that `term` must be.
    #[inline]
    pub fn expect_list(&mut self, term: Term) -> Fallible<ListItems> {
        match term.list_prefix() {
            (items, Term::NIL) => Ok(items),
            (_, tail) if tail.is_var() => Err(self.instantiation_error()),
            _ => Err(self.type_error("list", term)),
        }
    }

    /// Checks that `term` is a list or a partial list.
    #[inline]
    pub fn expect_partial_list(&mut self, term: Term) -> Fallible<()> {
        let tail = term.list_end().tail;
        if tail == Term::NIL || tail.is_var() { Ok(()) } else { Err(self.type_error("list", term)) }
    }

    /// Unifies `pattern` with each of `solutions` in turn, on backtracking.
    pub fn solutions(&mut self, pattern: Term, solutions: &[Term]) -> Solved {
        match solutions {
            [] => Ok(false),
            [only] => Ok(self.unify(pattern, *only)),
            _ => {
                let list = self.list(solutions.iter().copied());
                Err(Stop::Call(self.structure(names::MEMBER, [pattern, list])))
            }
        }
    }

    /// The compound that `term` must be.
    pub fn expect_compound(&mut self, term: Term) -> Fallible<Compound> {
        term.deref().as_compound().ok_or_else(|| self.type_error("compound", term))
    }

    /// The ISO error term for an arithmetic error.
    #[cold]
    pub fn arithmetic_error(&mut self, error: Error) -> Stop {
        match error {
            Error::Type { expected, culprit } => {
                let culprit = self.number(&culprit);
                self.type_error(expected, culprit)
            }
            Error::Domain { domain, culprit } => {
                let culprit = self.number(&culprit);
                self.domain_error(domain, culprit)
            }
            Error::Evaluation(what) => self.error("evaluation_error", &[what], &[]),
            Error::Resource => self.resource_error("memory"),
            Error::Work => self.resource_error("integer_work"),
            Error::RationalSize(result) => {
                let details = [self.atom("max_rational_size"), self.number(&result)];
                let tripwire = self.term("tripwire", &details);
                self.error("resource_error", &[], &[tripwire])
            }
        }
    }
}
