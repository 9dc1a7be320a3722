//! A Prolog engine of one's own, for programs with state.

mod builder;
mod closures;
mod found;
mod host;
mod limits;
mod pool;
mod query;
mod request;
mod worker;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use builder::Builder;
pub use closures::{Callback, Closure, Fallible};
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::{LoadOptions, Loader, Reload, check_sets, load_file, load_nameless, load_set, unload_set};
use ferrolog_runtime::stream::Position;
pub use found::Found;
use host::Closures;
use limits::Brakes;
pub use limits::Canceller;
pub use pool::Pool;
pub use query::{Answer, Answers, Query};
pub use request::Request;
use request::Stage;
pub use worker::{Caller, Worker};

use crate::session::Session;
use crate::{Error, ErrorKind, ToTerm};

/// About the nanoseconds that a step takes.
const STEP_TIME: u64 = 50;

/// A Prolog system with its own clauses, flags, operators and streams. It shares nothing with other engines, and can
/// move between threads. It is confined until its [`Builder`] grants it more.
///
/// ```
/// use ferrolog::{Atom, Engine, Term};
///
/// let mut engine = Engine::new()?;
/// engine.consult("ancestor(A, D) :- parent(A, C), ( D = C ; ancestor(C, D) ).")?;
/// for (parent, child) in [("tom", "bob"), ("bob", "ann")] {
///     engine.assert(Term::compound("parent", [Term::atom(parent), Term::atom(child)]))?;
/// }
///
/// let query = engine.query("ancestor(Who, D)").bind("Who", Atom::from("tom"));
/// assert_eq!(query.values("D").collect::<Result<Vec<String>, _>>()?, ["bob", "ann"]);
/// # Ok::<(), ferrolog::Error>(())
/// ```
pub struct Engine {
    session: Session,
    closures: Closures<'static>,
    brakes: Brakes,
    stage: Stage,
    captured: Arc<Mutex<Vec<u8>>>,
    captures_output: bool,
    /// The position and the last character of the captured output, as each request finds them.
    output_mark: Option<(Position, Option<char>)>,
    time_limit: Option<Duration>,
    /// How long the work at hand may still run.
    time_left: Option<Duration>,
    step_limit: Option<u64>,
    steps_taken: Option<u64>,
}

impl Engine {
    /// An engine with the built-in predicates and the libraries, which writes to the standard streams of the process,
    /// has been granted nothing, and has no limit on time.
    pub fn new() -> Result<Engine, Error> {
        Engine::builder().build()
    }

    /// The way to any other engine.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Loads clauses and runs directives, as if from a file of their own.
    ///
    /// The error lists every syntax error and every directive that raised, and then the engine is as it was before.
    pub fn consult(&mut self, text: &str) -> Result<(), Error> {
        self.worker().load_atomically(|m| load_nameless(m, text))
    }

    /// Like [`Engine::consult`], for a file, which may be in any folder. Loading one again replaces its clauses.
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, options) = (path.as_ref(), LoadOptions::new(Reload::Always));
        let loaded = self.worker().load_atomically(|m| {
            Loader::of_mut(m).locate_file(path).map(|file| load_file(m, file, ModuleId::USER, options)).transpose()
        });
        loaded?.ok_or_else(|| Error::new(ErrorKind::Source, format!("`{}` does not exist", path.display())))
    }

    /// Loads a named rule set, in place of any that had the name. After an error the old one is still there.
    ///
    /// It is an error if a directive fails, if any rule set is left calling a predicate that nothing defines, or if the set
    /// has clauses for another's predicate that is neither dynamic nor multifile.
    ///
    /// ```
    /// let mut engine = ferrolog::Engine::new()?;
    /// engine.load_rules("staff", "may(ann, read). may(bob, read).")?;
    /// assert!(engine.load_rules("staff", "may(Who, read) :- emploeyd(Who).").is_err());
    /// assert!(engine.query("may(bob, read)").holds()?);
    /// engine.load_rules("staff", "may(ann, read).")?;
    /// assert!(!engine.query("may(bob, read)").holds()?);
    /// # Ok::<(), ferrolog::Error>(())
    /// ```
    pub fn load_rules(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.worker().load_atomically(|m| load_set(m, name, text).map(|()| check_sets(m)))
    }

    /// Unloads a rule set, and says whether there was one. It is an error if another calls what only this one defines.
    pub fn unload_rules(&mut self, name: &str) -> Result<bool, Error> {
        self.worker().load_atomically(|m| unload_set(m, name).inspect(|_| check_sets(m)))
    }

    /// Adds a fact or a rule after the others of its predicate, as `assertz/1` does.
    pub fn assert(&mut self, clause: impl ToTerm) -> Result<(), Error> {
        self.worker().apply("assertz", &clause).map(drop)
    }

    /// Removes the first clause that unifies with `clause`, and says whether there was one.
    pub fn retract(&mut self, clause: impl ToTerm) -> Result<bool, Error> {
        self.worker().apply("retract", &clause)
    }

    /// Removes every clause whose head unifies with `head`.
    pub fn retract_all(&mut self, head: impl ToTerm) -> Result<(), Error> {
        self.worker().apply("retractall", &head).map(drop)
    }

    /// Says that a closure may now have other solutions for the calls that unify with `head`. Tables that have used those
    /// are evaluated again when they are next called. If its predicate is declared `dynamic ... as incremental`, the
    /// other incremental tables stay.
    pub fn invalidate(&mut self, head: impl ToTerm) -> Result<(), Error> {
        self.worker().apply("incr_invalidate_calls", &head).map(drop)
    }

    /// A query for the goal that a text spells. Give it data with [`Query::bind`], never by building the text.
    pub fn query<'a>(&'a mut self, goal: &'a str) -> Query<'a> {
        Query::new(self.worker(), goal)
    }

    /// What the program has written since the last call, if the engine was made with [`Builder::capture_output`].
    pub fn take_output(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *limits::lock(&self.captured))).into_owned()
    }

    /// A handle through which another thread can stop whatever this engine is doing at that moment.
    pub fn canceller(&self) -> Canceller {
        self.brakes.engine.get_or_init(|| self.brakes.new_canceller()).clone()
    }

    /// Changes the limit of [`Builder::time_limit`].
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.time_limit = limit;
        self.limit_arithmetic();
    }

    /// Changes the limit of [`Builder::step_limit`].
    pub fn set_step_limit(&mut self, limit: Option<u64>) {
        self.step_limit = limit;
        self.limit_arithmetic();
    }

    /// The steps that the last query or load has taken, if there was a limit on them.
    pub fn steps_taken(&self) -> Option<u64> {
        self.steps_taken
    }

    fn limit_arithmetic(&mut self) {
        let steps = self.step_limit.map(|steps| u128::from(steps) * u128::from(STEP_TIME));
        let nanoseconds = self.time_limit.map(|limit| limit.as_nanos()).into_iter().chain(steps).min();
        self.session.machine().limit_arithmetic(nanoseconds.map(|time| time.try_into().unwrap_or(usize::MAX)));
    }
}

impl Caller for Engine {
    fn worker(&mut self) -> Worker<'_> {
        self.leave_requests();
        Worker { engine: self, lent: None }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}
