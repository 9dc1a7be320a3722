//! What the function of a `:- pred` declaration runs on.

use std::fmt;
use std::iter::FusedIterator;

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::native::is_attached;
use ferrolog_runtime::native::prelude::{Resumption, Safepoint};
use ferrolog_runtime::platform::stack::stack_pointer;
use ferrolog_runtime::term::names;

use crate::engine::{Caller, Found};
use crate::lease::Lease;
use crate::session::{STACK_BUDGET, Session};
use crate::transfer::{Reader, Writer};
use crate::{Error, ErrorKind};

use ferrolog_runtime::{Functor, Term as Raw, native};

/// The safepoint for a kernel that Rust code calls directly, without a machine. Nothing can interrupt such a kernel, so
/// this checks only the depth of the stack.
#[derive(Clone, Copy)]
pub struct Unattended(usize);

impl Unattended {
    /// The safepoint for a kernel that the caller is about to call.
    #[inline(always)]
    pub fn here() -> Unattended {
        Unattended(stack_pointer().wrapping_sub(STACK_BUDGET))
    }
}

impl Safepoint for Unattended {
    #[inline(always)]
    fn is_interrupted(self) -> bool {
        false
    }

    #[inline(always)]
    fn stack_limit(self) -> usize {
        self.0
    }
}

/// Makes a result of the arguments of a solution.
pub(crate) type Get<T> = fn(&mut Reader<'_>, &[Raw]) -> Result<T, Error>;

/// A predicate in one mode.
pub struct Declared {
    /// The program that has it.
    pub program: &'static native::Program,
    /// The module in which its name is understood.
    pub module: &'static str,
    /// Its name.
    pub name: &'static str,
    /// Its procedure, if it is compiled, with the position there of each argument.
    pub procedure: Option<(u32, &'static [usize])>,
    /// What to say if it fails, if it is declared not to.
    pub if_failed: Option<&'static str>,
}

impl Declared {
    /// The error for its failure.
    #[cold]
    pub fn failure(&self) -> Error {
        self.if_failed.map_or_else(|| ErrorKind::Failed.into(), |message| Error::new(ErrorKind::Failed, message))
    }

    fn start<const N: usize>(
        &self,
        put: impl FnOnce(&mut Writer<'_>) -> Result<[Raw; N], Error>,
    ) -> Result<Lease, Error> {
        let mut lease = Lease::of(self.program)?;
        let arguments = put(&mut Writer::new(lease.begin()?))?;
        self.open(&mut lease, &arguments)?;
        Ok(lease)
    }

    pub(crate) fn open(&self, session: &mut Session, arguments: &[Raw]) -> Result<(), Error> {
        session.results.extend_from_slice(arguments);
        let m = session.machine();
        let Some((procedure, registers)) = self.procedure.filter(|&(procedure, _)| is_attached(m, procedure)) else {
            let (goal, module) = (m.term(self.name, arguments), m.atoms.intern(self.module));
            let module = m.database.ensure_module(module);
            return session.open(goal, module);
        };
        let goal = m.build(Functor::new(names::RESUMPTION, 1 + arguments.len()), |index, _| {
            let position = registers.iter().position(|&register| 1 + register == index);
            position.map_or(Resumption::Procedure(procedure).id(), |position| arguments[position])
        });
        session.open(goal, ModuleId::USER)
    }

    /// Its first solution for the arguments that `put` makes.
    #[inline(never)]
    pub fn first<T, const N: usize>(
        &self,
        put: impl FnOnce(&mut Writer<'_>) -> Result<[Raw; N], Error>,
        get: Get<T>,
    ) -> Result<Option<T>, Error> {
        let mut lease = self.start(put)?;
        let value = if lease.solve(None)? { Some(lease.read(get)?) } else { None };
        lease.give_back()?;
        Ok(value)
    }

    /// All its solutions for the arguments that `put` makes.
    pub fn all<T, const N: usize>(
        &'static self,
        put: impl FnOnce(&mut Writer<'_>) -> Result<[Raw; N], Error>,
        get: Get<T>,
    ) -> Solutions<T> {
        Solutions { search: Some(self.start(put)), get, owes_one: self.if_failed.map(|_| self) }
    }

    /// As [`Declared::first`], on an engine or in a request.
    #[inline(never)]
    pub fn first_on<T, const N: usize>(
        &self,
        caller: &mut (impl Caller + ?Sized),
        put: impl FnOnce(&mut Writer<'_>) -> Result<[Raw; N], Error>,
        get: Get<T>,
    ) -> Result<Option<T>, Error> {
        let mut worker = caller.worker();
        let solved = worker.call(self, put).and_then(|()| worker.solve());
        let value = solved.and_then(|is_solved| is_solved.then(|| worker.session().read(get)).transpose());
        worker.finish(value)
    }

    /// As [`Declared::all`], on an engine or in a request.
    pub fn all_on<'a, T, const N: usize>(
        &'static self,
        caller: &'a mut (impl Caller + ?Sized),
        put: impl FnOnce(&mut Writer<'_>) -> Result<[Raw; N], Error>,
        get: Get<T>,
    ) -> Found<'a, T> {
        let mut worker = caller.worker();
        Found::new(worker.call(self, put), worker, get, self.if_failed.map(|_| self))
    }
}

/// The solutions of a `multi` or `nondet` predicate, each found when it is asked for.
///
/// It borrows nothing, may be endless, and may be dropped at any point or sent to another thread. It ends after an
/// exception, but goes on after a solution that does not fit its type.
///
/// ```
/// ferrolog::prolog! {
///     :- pred square(int::out) is nondet.
///     square(S) :- between(1, inf, N), S is N * N.
/// }
///
/// assert_eq!(square().take(4).collect::<Result<Vec<_>, _>>()?, [1, 4, 9, 16]);
/// # Ok::<(), ferrolog::Error>(())
/// ```
#[must_use = "nothing runs until a solution is asked for"]
pub struct Solutions<T> {
    /// None once it has ended.
    search: Option<Result<Lease, Error>>,
    get: Get<T>,
    /// The predicate, while it has promised a solution and given none.
    owes_one: Option<&'static Declared>,
}

impl<T> Iterator for Solutions<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Result<T, Error>> {
        let mut lease = match self.search.take()? {
            Ok(lease) => lease,
            Err(error) => return Some(Err(error)),
        };
        match (lease.solve(None), self.owes_one.take()) {
            (Ok(true), _) => {
                let value = lease.read(self.get);
                self.search = Some(Ok(lease));
                Some(value)
            }
            (Ok(false), owed) => owed.map(|declared| Err(declared.failure())),
            (Err(error), _) => Some(Err(error)),
        }
    }
}

impl<T> FusedIterator for Solutions<T> {}

impl<T> fmt::Debug for Solutions<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("has_ended", &self.search.is_none()).finish_non_exhaustive()
    }
}

/// A compiled program, for [`Builder::program`](crate::Builder::program). `static NAME;` at the start of a macro makes
/// one.
#[derive(Clone, Copy)]
pub struct Program(pub(crate) &'static native::Program);

/// Wraps what the compiler has made.
pub const fn program(native: &'static native::Program) -> Program {
    Program(native)
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").finish_non_exhaustive()
    }
}
