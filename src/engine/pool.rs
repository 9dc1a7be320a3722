//! Engines of one making, for the requests of many threads.
//!
//! Each engine has a savepoint from before its rule sets. When those have changed, it goes back there and loads them all in
//! order, so engines that have missed different changes end up the same.

use std::fmt;
use std::sync::{Arc, Mutex};

use ferrolog_runtime::Machine;
use ferrolog_runtime::load::{check_sets, load_set};

use super::limits::lock;
use super::request::Served;
use super::{Caller, Engine, Request};
use crate::Error;

/// The name and the text of each rule set, in the order in which they were first loaded.
type Sets = Arc<Vec<(Arc<str>, Arc<str>)>>;

/// Lends each request an engine that has one program, its closures and its rule sets. Threads share it by reference or in
/// an `Arc`.
///
/// It makes an engine whenever all that it has are in use, and keeps it.
///
/// ```
/// use ferrolog::{Engine, Pool};
///
/// let pool = Pool::new(|| Engine::builder().memory_limit(16 << 20).build())?;
/// pool.load_rules("prices", "price(tea, 3).")?;
/// std::thread::scope(|scope| {
///     for _ in 0..4 {
///         scope.spawn(|| assert_eq!(pool.request().unwrap().query("price(tea, 3)").holds(), Ok(true)));
///     }
/// });
/// # Ok::<(), ferrolog::Error>(())
/// ```
pub struct Pool {
    make: Box<dyn Fn() -> Result<Engine, Error> + Send + Sync>,
    shelf: Mutex<Shelf>,
    /// Held while the rule sets are being changed. Requests do not wait for it.
    changing: Mutex<()>,
}

#[derive(Default)]
struct Shelf {
    /// The most recently used is last.
    #[allow(clippy::vec_box, reason = "an engine moves in and out on every request")]
    idle: Vec<Box<Member>>,
    sets: Sets,
}

struct Member {
    engine: Engine,
    /// The rule sets that it has loaded.
    sets: Sets,
}

impl Member {
    /// Replaces all its rule sets. After an error it has none.
    fn load(&mut self, sets: &Sets, is_checked: bool) -> Result<(), Error> {
        self.engine.leave_requests();
        self.engine.session.restore()?;
        self.sets = Sets::default();
        let mut worker = self.engine.worker();
        let loaded = sets.iter().try_for_each(|(name, text)| worker.load(|m| load_set(m, name, text)));
        let check = |m: &mut Machine| {
            check_sets(m);
            Ok(())
        };
        let checked = loaded.and_then(|()| if is_checked { worker.load(check) } else { Ok(()) });
        checked.inspect_err(|_| _ = self.engine.session.restore())?;
        self.engine.take_output();
        self.sets = sets.clone();
        Ok(())
    }
}

/// An engine that goes back to its pool when it is dropped.
pub(super) struct Loan<'a> {
    pool: &'a Pool,
    member: Option<Box<Member>>,
}

impl Loan<'_> {
    fn member(&mut self) -> &mut Member {
        self.member.as_mut().expect("a loan has its engine until it is dropped")
    }

    pub(super) fn engine(&mut self) -> &mut Engine {
        &mut self.member().engine
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let Some(member) = self.member.take().filter(|_| !std::thread::panicking()) else { return };
        if !member.engine.session.is_poisoned() {
            lock(&self.pool.shelf).idle.push(member);
        }
    }
}

impl Pool {
    /// A pool of the engines that `make` returns, which should all be alike. It makes the first at once.
    pub fn new(make: impl Fn() -> Result<Engine, Error> + Send + Sync + 'static) -> Result<Pool, Error> {
        let pool = Pool { make: Box::new(make), shelf: Mutex::default(), changing: Mutex::default() };
        pool.borrow()?;
        Ok(pool)
    }

    /// An engine, and the rule sets that are in force unless it has them.
    fn borrow(&self) -> Result<(Loan<'_>, Option<Sets>), Error> {
        let mut shelf = lock(&self.shelf);
        let idle = shelf.idle.pop();
        let is_current = idle.as_ref().is_some_and(|member| Arc::ptr_eq(&member.sets, &shelf.sets));
        let newer = (!is_current).then(|| shelf.sets.clone());
        drop(shelf);
        let member = idle.map_or_else(|| self.new_member(), Ok)?;
        Ok((Loan { pool: self, member: Some(member) }, newer))
    }

    fn new_member(&self) -> Result<Box<Member>, Error> {
        let mut member = Box::new(Member { engine: (self.make)()?, sets: Sets::default() });
        member.engine.worker().finish(Ok(()))?;
        member.engine.session.check_usable()?.set_savepoint();
        Ok(member)
    }

    /// Begins a request, which has the rule sets that are in force now for as long as it lasts.
    pub fn request(&self) -> Result<Request<'_>, Error> {
        let (mut loan, newer) = self.borrow()?;
        if let Some(sets) = newer {
            loan.member().load(&sets, false)?;
        }
        loan.engine().begin_request()?;
        Ok(Request::new(Served::Pooled(loan)))
    }

    /// As [`Engine::load_rules`], for every later request. Each engine then loads all the pool's rule sets again, with
    /// their directives, before it next serves one.
    pub fn load_rules(&self, name: &str, text: &str) -> Result<(), Error> {
        self.change(|sets| match sets.iter_mut().find(|(known, _)| **known == *name) {
            Some((_, old)) => *old = text.into(),
            None => sets.push((name.into(), text.into())),
        })
    }

    /// As [`Engine::unload_rules`], for every later request.
    pub fn unload_rules(&self, name: &str) -> Result<bool, Error> {
        self.change(|sets| sets.extract_if(.., |(known, _)| **known == *name).count() > 0)
    }

    /// Tries a change to the rule sets on one engine, and puts it in force if it is sound.
    fn change<T>(&self, change: impl FnOnce(&mut Vec<(Arc<str>, Arc<str>)>) -> T) -> Result<T, Error> {
        let _turn = lock(&self.changing);
        let mut sets = lock(&self.shelf).sets.clone();
        let value = change(Arc::make_mut(&mut sets));
        let (mut loan, _) = self.borrow()?;
        loan.member().load(&sets, true)?;
        lock(&self.shelf).sets = sets;
        Ok(value)
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shelf = lock(&self.shelf);
        let names: Vec<&str> = shelf.sets.iter().map(|(name, _)| &**name).collect();
        f.debug_struct("Pool").field("idle", &shelf.idle.len()).field("rule_sets", &names).finish_non_exhaustive()
    }
}
