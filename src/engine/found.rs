//! The solutions of a typed call on an engine.

use std::fmt;
use std::iter::FusedIterator;

use super::Worker;
use crate::Error;
use crate::functions::{Declared, Get};

/// The [`Solutions`](crate::Solutions) of a `multi` or `nondet` predicate that is called on an engine or in a request,
/// which it borrows. Dropping it ends the call.
#[must_use = "nothing runs until a solution is asked for"]
pub struct Found<'a, T> {
    worker: Worker<'a>,
    /// None once it has ended.
    opened: Option<Result<(), Error>>,
    get: Get<T>,
    /// The predicate, while it has promised a solution and given none.
    owes_one: Option<&'static Declared>,
}

impl<'a, T> Found<'a, T> {
    pub(crate) fn new(
        opened: Result<(), Error>,
        worker: Worker<'a>,
        get: Get<T>,
        owes_one: Option<&'static Declared>,
    ) -> Found<'a, T> {
        Found { worker, opened: Some(opened), get, owes_one }
    }
}

impl<T> Iterator for Found<'_, T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Result<T, Error>> {
        match (self.opened.take()?.and_then(|()| self.worker.solve()), self.owes_one.take()) {
            (Ok(true), _) => {
                self.opened = Some(Ok(()));
                Some(self.worker.session().read(self.get))
            }
            (ended, owed) => self.worker.finish(ended).err().or(owed.map(Declared::failure)).map(Err),
        }
    }
}

impl<T> FusedIterator for Found<'_, T> {}

impl<T> Drop for Found<'_, T> {
    fn drop(&mut self) {
        // Nobody is left to tell of an error in a cleanup handler.
        let _ = self.worker.finish(Ok(()));
    }
}

impl<T> fmt::Debug for Found<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Found").field("has_ended", &self.opened.is_none()).finish_non_exhaustive()
    }
}
