//! A Prolog engine of one's own, for programs with state.

mod builder;
mod closures;
mod limits;
mod query;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub use builder::Builder;
pub use closures::Closure;
use closures::Host;
use ferrolog_runtime::Machine;
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::{FileId, LoadOptions, Reload};
pub use limits::Canceller;
pub use query::{Answer, Answers, Query};

use crate::session::Session;
use crate::{Error, ErrorKind, ToTerm};

/// A Prolog system with its own clauses, flags, operators and streams. It shares nothing with other engines, and can
/// move between threads.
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
    canceller: Canceller,
    captured: Arc<Mutex<Vec<u8>>>,
    time_limit: Option<Duration>,
    /// How long the work at hand may still run.
    time_left: Option<Duration>,
}

impl Engine {
    /// An engine with the built-in predicates and the libraries, the standard streams of the process, and no time
    /// limit.
    pub fn new() -> Result<Engine, Error> {
        Engine::builder().build()
    }

    /// The way to any other engine.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Loads clauses and runs directives, as if from a file of their own.
    ///
    /// The error lists every syntax error and every directive that raised. The other clauses are loaded all the same.
    pub fn consult(&mut self, text: &str) -> Result<(), Error> {
        self.perform(|session| {
            session.load(|m| {
                let name = format!("text {}", m.loader.files().count() + 1);
                let file = m.loader.add_text(name.clone(), Path::new(&name), text);
                load(m, file)
            })
        })
    }

    /// Like [`Engine::consult`], for a file. Loading one again replaces its clauses.
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let file = self.session.machine().loader.locate_file(path);
        let file = file.ok_or_else(|| Error::new(ErrorKind::Source, format!("`{}` does not exist", path.display())))?;
        self.perform(|session| session.load(|m| load(m, file)))
    }

    /// Adds a fact or a rule after the others of its predicate, as `assertz/1` does.
    pub fn assert(&mut self, clause: impl ToTerm) -> Result<(), Error> {
        self.query("assertz(Clause)").bind("Clause", clause).holds().map(drop)
    }

    /// Removes the first clause that unifies with `clause`, and says whether there was one.
    pub fn retract(&mut self, clause: impl ToTerm) -> Result<bool, Error> {
        self.query("retract(Clause)").bind("Clause", clause).holds()
    }

    /// Removes every clause whose head unifies with `head`.
    pub fn retract_all(&mut self, head: impl ToTerm) -> Result<(), Error> {
        self.query("retractall(Head)").bind("Head", head).holds().map(drop)
    }

    /// A query for the goal that a text spells. Give it data with [`Query::bind`], never by building the text.
    pub fn query<'a>(&'a mut self, goal: &'a str) -> Query<'a> {
        Query { engine: self, goal, parameters: Vec::new() }
    }

    /// What the program has written since the last call, if the engine was made with [`Builder::capture_output`].
    pub fn take_output(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *limits::lock(&self.captured))).into_owned()
    }

    /// A handle through which another thread can stop this engine's work.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// Changes the limit of [`Builder::time_limit`].
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.time_limit = limit;
    }

    fn host(&mut self) -> &mut Host {
        self.session.machine().extension()
    }

    fn begin(&mut self) -> Result<&mut Machine, Error> {
        self.finish(Ok(()))?;
        self.session.begin()
    }

    /// Runs Prolog within the limits.
    fn run<T>(&mut self, tidies_up: bool, work: impl FnOnce(&mut Session) -> Result<T, Error>) -> Result<T, Error> {
        let started = self.time_left.map(|left| (Instant::now(), left));
        let deadline = started.and_then(|(now, left)| now.checked_add(left));
        let result = self.canceller.oversee(deadline, tidies_up, || work(&mut self.session));
        self.time_left = started.map(|(then, left)| left.saturating_sub(then.elapsed()));
        result
    }

    fn solve(&mut self) -> Result<bool, Error> {
        // Answers that each come too quickly for the clock to catch use up the time all the same.
        if self.time_left == Some(Duration::ZERO) {
            return Err(ErrorKind::TimedOut.into());
        }
        self.run(false, Session::solve)
    }

    /// Ends the work at hand, which has had this result. Its cleanup handlers get a time limit of their own.
    fn finish<T>(&mut self, result: Result<T, Error>) -> Result<T, Error> {
        self.time_left = self.time_limit;
        let ended = if self.session.is_at_work() { self.run(true, Session::end) } else { Ok(()) };
        self.time_left = self.time_limit;
        self.host().forget_calls();
        if let Some(panic) = self.host().panic.take().filter(|_| !std::thread::panicking()) {
            std::panic::resume_unwind(panic);
        }
        result.and_then(|value| ended.map(|()| value))
    }

    /// Does a whole piece of work.
    fn perform(&mut self, work: impl FnOnce(&mut Session) -> Result<(), Error>) -> Result<(), Error> {
        self.begin()?;
        let result = self.run(false, work);
        self.finish(result)
    }
}

/// Loads a file, and if it is a module, makes its exports visible to queries.
fn load(m: &mut Machine, file: FileId) -> ferrolog_runtime::Fallible<()> {
    m.load_file(file, ModuleId::USER, LoadOptions::new(Reload::Always))
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}
