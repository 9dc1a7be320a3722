//! The closures of an engine or a request, as the machine calls them.
//!
//! No panic unwinds through the machine. It is caught, the query halts, and the engine resumes it afterwards.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ferrolog_runtime::host::{Host, Reply, define_by_host};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::worker::{Caller, Worker};
use crate::transfer::{Reader, Writer};
use crate::{Error, Term};

use ferrolog_runtime::{Fallible, Functor, Machine, Stop, Term as Raw};

/// The outputs of one solution.
pub(super) type Row = Vec<Term>;

/// The solutions of a call.
pub(super) enum Rows<'a> {
    AtMostOne(Option<Row>),
    Many(Box<dyn Iterator<Item = Row> + Send + 'a>),
}

/// A closure, with its conversions.
type Call<'a> = dyn FnMut(&[Term]) -> Result<Rows<'a>, Error> + Send + 'a;

pub(super) struct Function<'a> {
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    pub(super) call: Box<Call<'a>>,
}

/// Whose closures they are. This is the lowest bit of the number of each function and search.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Engine = 0,
    Request = 1,
}

/// The closures of an engine or of a request.
pub(super) struct Closures<'a> {
    owner: Owner,
    /// Each with the name of its predicate. A new definition of that takes its place.
    functions: Vec<(String, Function<'a>)>,
    searches: FxHashMap<i64, Box<dyn Iterator<Item = Row> + Send + 'a>>,
    searches_begun: i64,
    left: Left,
}

/// What closures have left for the caller of a query.
#[derive(Default)]
pub(super) struct Left {
    panic: Option<Box<dyn Any + Send>>,
    /// The last error that one has returned.
    error: Option<Error>,
}

impl Left {
    /// Resumes any panic. If the query has ended with a closure's error, gives that its source again.
    pub(super) fn pass_on<T>(self, result: Result<T, Error>) -> Result<T, Error> {
        if let Some(panic) = self.panic.filter(|_| !std::thread::panicking()) {
            std::panic::resume_unwind(panic);
        }
        result.map_err(|error| error.with_source_of(self.error))
    }
}

/// Closures whose lifetime is hidden.
pub(super) trait Functions: Host + Send {
    /// Drops the iterators of a query that has ended, and returns what else it has left.
    fn settle(&mut self) -> Left;
}

impl Functions for Closures<'_> {
    fn settle(&mut self) -> Left {
        self.searches.clear();
        std::mem::take(&mut self.left)
    }
}

impl<'a> Closures<'a> {
    pub(super) fn new(owner: Owner) -> Closures<'a> {
        let searches = FxHashMap::default();
        Closures { owner, functions: Vec::new(), searches, searches_begun: 0, left: Left::default() }
    }

    fn position_of(&self, name: &str, function: &Function<'_>) -> usize {
        let arity = |function: &Function<'_>| function.inputs + function.outputs;
        let known = self.functions.iter().position(|(known, other)| known == name && arity(other) == arity(function));
        known.unwrap_or(self.functions.len())
    }

    /// Makes a predicate a call of `function`, which is kept among the `closures` of an engine or a request.
    pub(super) fn register<C: Caller>(
        caller: &mut C,
        closures: fn(&mut C) -> &mut Closures<'a>,
        name: &str,
        function: Function<'a>,
    ) -> Result<(), Error> {
        let position = closures(caller).position_of(name, &function);
        let number = (position as u32) << 1 | closures(caller).owner as u32;
        caller.worker().define(name, &function, number)?;
        let functions = &mut closures(caller).functions;
        match functions.get_mut(position) {
            Some((_, old)) => *old = function,
            None => functions.push((name.to_owned(), function)),
        }
        Ok(())
    }

    /// Runs the user's code, and turns its error into an exception.
    fn shielded<T>(&mut self, m: &mut Machine, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Fallible<T> {
        match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(result) => result.map_err(|error| throw(m, self.left.error.insert(error))),
            Err(panic) => {
                self.left.panic.get_or_insert(panic);
                m.signals().terminate();
                Err(Stop::Halt(1))
            }
        }
    }
}

impl Worker<'_> {
    /// Makes a predicate a call of the function with this number.
    fn define(&mut self, name: &str, function: &Function<'_>, number: u32) -> Result<(), Error> {
        let m = self.begin()?;
        let functor = Functor::new(m.atoms.intern(name), function.inputs + function.outputs);
        let defined = define_by_host(m, functor, number).map_err(|stop| Error::of_stop(m, stop));
        self.finish(defined)
    }
}

fn throw(m: &mut Machine, error: &Error) -> Stop {
    Writer::new(m).term(&error.ball()).map_or_else(|_| m.resource_error("memory"), Stop::Throw)
}

/// The terms of a row on the heap.
fn written(m: &mut Machine, row: &[Term]) -> Fallible<SmallVec<[Raw; 4]>> {
    let mut writer = Writer::new(m);
    let terms: Result<_, Error> = row.iter().map(|term| writer.term(term)).collect();
    terms.map_err(|error| throw(m, &error))
}

impl Host for Closures<'_> {
    fn call(&mut self, m: &mut Machine, number: u32, arguments: &[Raw]) -> Fallible<Reply> {
        let position = number as usize >> 1;
        let function = self.functions.get(position).filter(|(_, it)| it.inputs + it.outputs == arguments.len());
        let Some((inputs, outputs)) = function.map(|(_, function)| arguments.split_at(function.inputs)) else {
            return Err(m.existence_error("host_function", Raw::int(number.into())));
        };
        let mut reader = Reader::new(m);
        let inputs: Result<SmallVec<[Term; 4]>, Error> = inputs.iter().map(|&input| reader.term(input)).collect();
        match self.shielded(m, |closures| (closures.functions[position].1.call)(&inputs?))? {
            Rows::AtMostOne(None) => Ok(Reply::Done(false)),
            Rows::AtMostOne(Some(row)) => {
                let values = written(m, &row)?;
                Ok(Reply::Done(outputs.iter().zip(values).all(|(&output, value)| m.unify(output, value))))
            }
            Rows::Many(rows) => {
                self.searches_begun += 1;
                let search = self.searches_begun << 1 | self.owner as i64;
                self.searches.insert(search, rows);
                Ok(Reply::Searching { search, outputs: m.list(outputs.iter().copied()) })
            }
        }
    }

    fn next(&mut self, m: &mut Machine, search: i64) -> Fallible<Option<Raw>> {
        let row = self.shielded(m, |closures| Ok(closures.searches.get_mut(&search).and_then(Iterator::next)))?;
        row.map(|row| written(m, &row).map(|values| m.list(values))).transpose()
    }

    fn close(&mut self, m: &mut Machine, search: i64) -> Fallible<()> {
        self.shielded(m, |closures| Ok(_ = closures.searches.remove(&search)))
    }
}

/// The closures of an engine, and those of its request.
pub(super) struct Both<'r, 'a>(pub(super) &'r mut Closures<'static>, pub(super) Option<&'r mut (dyn Functions + 'a)>);

impl Both<'_, '_> {
    fn owner_of(&mut self, m: &mut Machine, number: i64) -> Fallible<&mut dyn Host> {
        match &mut self.1 {
            _ if number & 1 == Owner::Engine as i64 => Ok(self.0),
            Some(lent) => Ok(*lent),
            None => Err(m.existence_error("host_function", Raw::int(number & i64::from(u32::MAX)))),
        }
    }
}

impl Host for Both<'_, '_> {
    fn call(&mut self, m: &mut Machine, number: u32, arguments: &[Raw]) -> Fallible<Reply> {
        self.owner_of(m, number.into())?.call(m, number, arguments)
    }

    fn next(&mut self, m: &mut Machine, search: i64) -> Fallible<Option<Raw>> {
        self.owner_of(m, search)?.next(m, search)
    }

    fn close(&mut self, m: &mut Machine, search: i64) -> Fallible<()> {
        self.owner_of(m, search)?.close(m, search)
    }
}
