//! The machines that generated functions borrow. Each thread keeps those that it has used, for each program.
//!
//! A machine goes back to the state in which its program left it before it is lent again.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use ferrolog_runtime::native;

use crate::Error;
use crate::session::Session;

/// The most machines that a thread keeps for one program.
const MAX_IDLE: usize = 8;

/// The program of a machine that has only what every machine has.
static NO_PROGRAM: native::Program = native::Program::empty(&[]);

thread_local! {
    /// The most recently used is last.
    #[allow(clippy::vec_box, reason = "a session moves in and out on every call")]
    static IDLE: RefCell<Vec<Box<Session>>> = const { RefCell::new(Vec::new()) };
}

/// A borrowed session. When dropped, it ends its work and joins the pool of the thread that drops it.
pub(crate) struct Lease(Option<Box<Session>>);

impl Lease {
    pub(crate) fn of(program: &'static native::Program) -> Result<Lease, Error> {
        let idle = IDLE.try_with(|idle| {
            let mut idle = idle.borrow_mut();
            let newest = idle.iter().rposition(|session| std::ptr::eq(session.program, program))?;
            Some(idle.remove(newest))
        });
        Ok(Lease(Some(idle.ok().flatten().map_or_else(|| start(program), Ok)?)))
    }

    pub(crate) fn plain() -> Result<Lease, Error> {
        Lease::of(&NO_PROGRAM)
    }

    /// Ends the lease. The error is that of a cleanup handler, or of a file that the call has left open.
    #[inline]
    pub(crate) fn give_back(&mut self) -> Result<(), Error> {
        let Some(mut session) = self.0.take().filter(|session| !session.is_poisoned()) else { return Ok(()) };
        let result = session.end(None).and(session.restore());
        // A thread that is ending has no pool, and the machine goes with it.
        let _ = IDLE.try_with(|idle| {
            let mut idle = idle.borrow_mut();
            if idle.iter().filter(|other| std::ptr::eq(other.program, session.program)).count() < MAX_IDLE {
                idle.push(session);
            }
        });
        result
    }
}

#[cold]
fn start(program: &'static native::Program) -> Result<Box<Session>, Error> {
    let mut session = Box::new(Session::new(program, None)?);
    session.begin()?;
    session.load_program()?;
    session.end(None)?;
    session.machine().set_savepoint();
    Ok(session)
}

impl Drop for Lease {
    fn drop(&mut self) {
        // Nobody is left to tell of an error.
        let _ = self.give_back();
    }
}

impl Deref for Lease {
    type Target = Session;

    #[inline]
    fn deref(&self) -> &Session {
        self.0.as_ref().expect("a lease has its session until it is dropped")
    }
}

impl DerefMut for Lease {
    #[inline]
    fn deref_mut(&mut self) -> &mut Session {
        self.0.as_mut().expect("a lease has its session until it is dropped")
    }
}
