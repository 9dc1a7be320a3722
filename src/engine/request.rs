//! Requests: work on an engine that leaves no trace in it.
//!
//! The first request sets a savepoint, and each goes back to it. It stands until the engine itself is changed, so a run of
//! requests pays for it once.

use std::fmt;

use ferrolog_runtime::load::load_nameless;
use ferrolog_runtime::stream::{StreamId, Streams};

use super::host::{Closures, Function, Owner};
use super::limits::lock;
use super::pool::Loan;
use super::{Callback, Caller, Canceller, Engine, Query, Worker};
use crate::{Error, ToTerm};

/// How an engine stands with requests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// It has no savepoint for them.
    Open,
    /// It is at that savepoint.
    Ready,
    /// It is serving one, before which it had captured so many bytes.
    Serving(usize),
}

impl Engine {
    /// Begins a request. When that is dropped, the engine is as it was before.
    ///
    /// ```
    /// use ferrolog::{Atom, Engine, Term};
    ///
    /// let mut engine = Engine::new()?;
    /// engine.consult(":- dynamic caller/1, owner/2.\nmay_edit(Page) :- caller(Who), owner(Page, Who).")?;
    /// let owners = std::collections::HashMap::from([("home", "ann")]);
    ///
    /// let mut request = engine.request()?;
    /// request.assert(Term::compound("caller", [Term::atom("ann")]))?;
    /// request.define_each("owner", |page: Atom| Ok(owners.get(&*page).map(|&who| Atom::from(who))))?;
    /// assert!(request.query("may_edit(home)").holds()?);
    /// drop(request);
    /// assert!(!engine.query("caller(_)").holds()?);
    /// # Ok::<(), ferrolog::Error>(())
    /// ```
    pub fn request(&mut self) -> Result<Request<'_>, Error> {
        self.begin_request()?;
        Ok(Request::new(Served::Borrowed(self)))
    }

    pub(super) fn begin_request(&mut self) -> Result<(), Error> {
        self.end_request();
        Worker { engine: self, lent: None }.finish(Ok(()))?;
        let m = self.session.check_usable()?;
        if self.stage == Stage::Open {
            m.set_request_savepoint();
            let output = Streams::of_mut(m).output(StreamId::OUTPUT).filter(|_| self.captures_output);
            self.output_mark = output.map(|output| (output.state.position, output.last));
        }
        self.stage = Stage::Serving(lock(&self.captured).len());
        Ok(())
    }

    /// Undoes the request that is being served, if there is one. It may have been leaked.
    pub(super) fn end_request(&mut self) {
        if let Stage::Serving(captured) = self.stage {
            // Nobody is left to tell of an error in a cleanup handler, or in closing a file.
            let _ = (Worker { engine: self, lent: None }.finish(Ok(())), self.session.restore());
            lock(&self.captured).truncate(captured);
            if let Some(mark) = self.output_mark
                && let Some(output) = Streams::of_mut(self.session.machine()).output(StreamId::OUTPUT)
            {
                (output.state.position, output.last) = mark;
            }
            (self.stage, self.brakes.request) = (Stage::Ready, None);
        }
    }

    /// Makes ready for work that is to last.
    #[inline]
    pub(super) fn leave_requests(&mut self) {
        if self.stage != Stage::Open {
            self.end_request();
            if let Ok(m) = self.session.check_usable() {
                m.release_savepoint();
            }
            self.stage = Stage::Open;
        }
    }
}

pub(super) enum Served<'a> {
    Borrowed(&'a mut Engine),
    Pooled(Loan<'a>),
}

impl Served<'_> {
    fn engine(&mut self) -> &mut Engine {
        match self {
            Served::Borrowed(engine) => engine,
            Served::Pooled(loan) => loan.engine(),
        }
    }
}

/// An engine, for as long as one request takes. [`Engine::request`] and [`Pool::request`](crate::Pool::request) make one.
///
/// It has the engine's clauses, closures and limits, and the typed calls of its program. All that it changes is undone when
/// it is dropped: clauses, closures, tables, global variables, flags, operators, open streams and captured output.
pub struct Request<'a> {
    served: Served<'a>,
    closures: Closures<'a>,
}

impl<'a> Request<'a> {
    pub(super) fn new(served: Served<'a>) -> Request<'a> {
        Request { served, closures: Closures::new(Owner::Request) }
    }

    /// As [`Engine::assert`].
    pub fn assert(&mut self, clause: impl ToTerm) -> Result<(), Error> {
        self.worker().apply("assertz", &clause).map(drop)
    }

    /// As [`Engine::retract`].
    pub fn retract(&mut self, clause: impl ToTerm) -> Result<bool, Error> {
        self.worker().apply("retract", &clause)
    }

    /// As [`Engine::retract_all`].
    pub fn retract_all(&mut self, head: impl ToTerm) -> Result<(), Error> {
        self.worker().apply("retractall", &head).map(drop)
    }

    /// As [`Engine::consult`].
    pub fn consult(&mut self, text: &str) -> Result<(), Error> {
        self.worker().load_atomically(|m| load_nameless(m, text))
    }

    /// As [`Engine::query`].
    pub fn query<'q>(&'q mut self, goal: &'q str) -> Query<'q> {
        Query::new(self.worker(), goal)
    }

    /// As [`Engine::define`], with a closure that may borrow.
    pub fn define<I, O: ToTerm>(&mut self, name: &str, closure: impl Callback<I, O> + 'a) -> Result<(), Error> {
        Closures::register(self, |it| &mut it.closures, name, Function::once(closure))
    }

    /// As [`Engine::define_test`], with a closure that may borrow.
    pub fn define_test<I>(&mut self, name: &str, closure: impl Callback<I, bool> + 'a) -> Result<(), Error> {
        Closures::register(self, |it| &mut it.closures, name, Function::test(closure))
    }

    /// As [`Engine::define_each`], with a closure and an iterator that may borrow.
    pub fn define_each<I, R>(&mut self, name: &str, closure: impl Callback<I, R> + 'a) -> Result<(), Error>
    where
        R: IntoIterator<Item: ToTerm, IntoIter: Send + 'a>,
    {
        Closures::register(self, |it| &mut it.closures, name, Function::each(closure))
    }

    /// As [`Engine::take_output`], for what this request has written.
    pub fn take_output(&mut self) -> String {
        let engine = self.served.engine();
        let Stage::Serving(earlier) = engine.stage else { return String::new() };
        String::from_utf8_lossy(&lock(&engine.captured).split_off(earlier)).into_owned()
    }

    /// A handle through which another thread can stop all that is left of this request, and nothing else.
    pub fn canceller(&mut self) -> Canceller {
        let brakes = &mut self.served.engine().brakes;
        let canceller = brakes.request.take().unwrap_or_else(|| brakes.new_canceller());
        brakes.request.insert(canceller).clone()
    }

    /// As [`Engine::steps_taken`].
    pub fn steps_taken(&mut self) -> Option<u64> {
        self.served.engine().steps_taken()
    }
}

impl Caller for Request<'_> {
    fn worker(&mut self) -> Worker<'_> {
        Worker { engine: self.served.engine(), lent: Some(&mut self.closures) }
    }
}

impl Drop for Request<'_> {
    fn drop(&mut self) {
        // The cleanup handlers of a leaked query may call this request's closures.
        let _ = self.worker().finish(Ok(()));
        self.served.engine().end_request();
    }
}

impl fmt::Debug for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").finish_non_exhaustive()
    }
}
