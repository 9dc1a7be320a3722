//! The one error type.

use std::fmt;
use std::sync::Arc;

use ferrolog_runtime::load::backtrace::{Backtrace, Located};
use ferrolog_runtime::machine::Outcome;
use ferrolog_runtime::messages::{describe_exception, own_words};

use crate::transfer::Reader;
use crate::{Term, ToTerm};

use ferrolog_runtime::{Machine, Stop, Term as Raw};

/// How much of a term a message shows.
const DEPTH: usize = 10;

/// Why a call has no proper result.
///
/// An exception displays as one line, which starts with the program's predicate that raised it, and its file and line.
/// The alternate format, `{:#}`, also shows that line of the source and lists the [callers](Error::backtrace).
///
/// ```
/// ferrolog::prolog! {
///     :- pred ratio(int::in, int::in, int::out) is det.
///     ratio(A, B, R) :- R is A div B.
/// }
///
/// let error = ratio(1, 0).unwrap_err();
/// assert!(error.to_string().ends_with("division by zero"));
/// assert_eq!(error.backtrace()[0].predicate(), "ratio/3");
/// assert!(error.term().is_some_and(|ball| ball.to_string().starts_with("error(evaluation_error(zero_divisor),")));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    /// What it means, unless that follows from its kind.
    message: Option<String>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    backtrace: Vec<Frame>,
    /// The message with its backtrace, if it has one.
    report: Option<String>,
}

/// A predicate of the program that was running when an exception was raised.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Frame {
    predicate: String,
    file: Option<String>,
    line: Option<u32>,
    times: usize,
}

impl Frame {
    /// Its indicator, such as `ratio/3` or `prices:total/2`.
    pub fn predicate(&self) -> &str {
        &self.predicate
    }

    /// Its file. A clause that was asserted has none.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line of the goal that it was running, or else of the clause, if that is known.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// How many such calls were running: more than one in a recursion.
    pub fn times(&self) -> usize {
        self.times
    }
}

impl Details {
    fn new(kind: ErrorKind, message: Option<String>) -> Details {
        Details { kind, message, source: None, backtrace: Vec::new(), report: None }
    }
}

/// The kinds of [`Error`].
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Nothing caught this exception. Running out of memory is one: `error(resource_error(memory), _)`.
    Exception(Term),
    /// A term does not fit its Rust type.
    Mismatch {
        /// The name of the type.
        expected: &'static str,
        /// The term.
        found: Term,
    },
    /// A predicate that is declared `det` or `multi` has failed.
    Failed,
    /// Prolog text is wrong: a query, a name of a variable, or a program that is being loaded.
    Source,
    /// The program has called `halt/1` with this status.
    Halted(i32),
    /// The engine's time limit is passed.
    TimedOut,
    /// The engine's limit on steps is reached.
    OutOfSteps,
    /// A [`Canceller`](crate::Canceller) has stopped the work.
    Cancelled,
    /// The system has refused what an engine needs, or a panic has left the engine unusable.
    Unavailable,
}

/// Errors are equal when their kinds are.
impl PartialEq for Error {
    fn eq(&self, other: &Error) -> bool {
        self.kind() == other.kind()
    }
}

impl Eq for Error {}

impl Error {
    /// An exception. Returned by a closure, it is thrown as `ball`.
    pub fn exception(ball: impl ToTerm) -> Error {
        ErrorKind::Exception(ball.to_term()).into()
    }

    /// The error of a [`FromTerm`](crate::FromTerm) that has found something else than a term of its type. Returned by
    /// a closure, it is thrown as a type error.
    pub fn mismatch(expected: &'static str, found: &Term) -> Error {
        ErrorKind::Mismatch { expected, found: found.clone() }.into()
    }

    /// An error of another type, which is its [`source`](std::error::Error::source). Returned by a closure, it is thrown as
    /// `error(rust_error(Message), _)`. An `Error` stays as it is.
    pub fn other(source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        source.into().downcast::<Error>().map_or_else(
            |source| {
                let message = source.to_string();
                let formal = Term::compound("rust_error", [Term::String(message.clone())]);
                let kind = ErrorKind::Exception(Term::compound("error", [formal, Term::variable()]));
                Error(Details { source: Some(source.into()), ..Details::new(kind, Some(message)) }.into())
            },
            |own| *own,
        )
    }

    /// Gives an exception the source of the error that was thrown as it, if that is `thrown`.
    pub(crate) fn with_source_of(mut self, thrown: Option<Error>) -> Error {
        let formal = |error: &Error| error.term()?.parts()?.1.first().cloned();
        if let Some(thrown) = thrown.filter(|thrown| thrown.0.source.is_some() && formal(thrown) == formal(&self)) {
            self.0.source = thrown.0.source;
        }
        self
    }

    /// What kind of error it is.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The term that was thrown, if this is an exception.
    pub fn term(&self) -> Option<&Term> {
        if let ErrorKind::Exception(ball) = self.kind() { Some(ball) } else { None }
    }

    /// The program's predicates that were running when the exception was raised, the innermost first. It has a few
    /// dozen at most, and may lack those that had come to their last call.
    pub fn backtrace(&self) -> &[Frame] {
        &self.0.backtrace
    }

    /// What it means, without the place.
    pub fn message(&self) -> String {
        self.0.message.clone().unwrap_or_else(|| self.to_string())
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error(Details::new(kind, Some(message.to_string())).into())
    }

    /// The exception `error(class(what), _)`.
    pub(crate) fn standard(class: &str, what: &str, message: &str) -> Error {
        let ball = Term::compound("error", [Term::compound(class, [Term::atom(what)]), Term::variable()]);
        Error::new(ErrorKind::Exception(ball), message)
    }

    /// The error of a step that is under no limit, and so must run none of the program's hooks.
    #[cold]
    pub(crate) fn of_stop(m: &mut Machine, stop: Stop) -> Error {
        Error::worded(m, stop, |m, ball| own_words(m, ball))
    }

    /// The error that has ended a goal or a load, in the program's words if it has any.
    #[cold]
    pub(crate) fn of_ending(m: &mut Machine, stop: Stop) -> Error {
        let Stop::Throw(ball) = stop else { return Error::worded(m, stop, describe_exception) };
        let backtrace = Backtrace::take(m, ball);
        let mut error = Error::worded(m, stop, describe_exception);
        if !backtrace.callers.is_empty() {
            error.0.report = Some(backtrace.report(error.message()).to_string());
            let frame = |Located { predicate, file, line, times, .. }| Frame { predicate, file, line, times };
            error.0.backtrace = backtrace.callers.into_iter().map(frame).collect();
        }
        error
    }

    fn worded(m: &mut Machine, stop: Stop, words: fn(&mut Machine, Raw) -> String) -> Error {
        match stop {
            Stop::Halt(status) => ErrorKind::Halted(status).into(),
            Stop::Throw(ball) | Stop::Call(ball) => match Reader::new(m).term(ball) {
                Ok(copy) => Error::new(ErrorKind::Exception(copy), words(m, ball.deref())),
                Err(cyclic) => cyclic,
            },
        }
    }

    /// Whether a query has succeeded, or else its error.
    #[inline]
    pub(crate) fn unless_solved(m: &mut Machine, outcome: Outcome) -> Result<bool, Error> {
        let stop = match outcome {
            Outcome::Succeeded => return Ok(true),
            Outcome::Failed => return Ok(false),
            Outcome::Raised(ball) => Stop::Throw(m.load(&ball)),
            Outcome::Halted(status) => Stop::Halt(status),
        };
        Err(Error::of_ending(m, stop))
    }

    /// What Prolog sees of it.
    pub(crate) fn ball(&self) -> Term {
        let formal = match self.kind() {
            ErrorKind::Exception(ball) => return ball.clone(),
            ErrorKind::Mismatch { found: Term::Variable(_), .. } => Term::atom("instantiation_error"),
            ErrorKind::Mismatch { expected, found } => {
                Term::compound("type_error", [Term::atom(*expected), found.clone()])
            }
            _ => Term::compound("system_error", [Term::String(self.to_string())]),
        };
        Term::compound("error", [formal, Term::variable()])
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Error {
        Error(Details::new(kind, None).into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(report) = self.0.report.as_ref().filter(|_| f.alternate()) {
            return f.write_str(report.strip_prefix("error: ").unwrap_or(report));
        }
        if let Some(Frame { predicate, file, line, .. }) = self.backtrace().first() {
            write!(f, "in {predicate}")?;
            file.iter().try_for_each(|file| write!(f, " at {file}"))?;
            line.iter().try_for_each(|line| write!(f, ":{line}"))?;
            f.write_str(": ")?;
        }
        match (&self.0.message, self.kind()) {
            (Some(message), _) => f.write_str(message),
            (None, ErrorKind::Exception(ball)) => write!(f, "unhandled exception: {}", ball.text(DEPTH)),
            (None, ErrorKind::Mismatch { expected, found }) => {
                write!(f, "expected a term of type {expected}, but found {}", found.text(DEPTH))
            }
            (None, ErrorKind::Failed) => f.write_str("the goal failed"),
            (None, ErrorKind::Source) => f.write_str("the Prolog text is wrong"),
            (None, ErrorKind::Halted(status)) => write!(f, "the program halted with status {status}"),
            (None, ErrorKind::TimedOut) => f.write_str("the time limit is passed"),
            (None, ErrorKind::OutOfSteps) => f.write_str("the limit on steps is reached"),
            (None, ErrorKind::Cancelled) => f.write_str("the work was cancelled"),
            (None, ErrorKind::Unavailable) => f.write_str("no engine is available"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
