//! Rust closures as predicates.
//!
//! A closure's predicate has one clause, which calls the built-ins here with the closure's number. An iterator lives as
//! long as the choice point of a `setup_call_cleanup/3`, so a cut or an exception drops it.
//!
//! No panic unwinds through the machine. It is caught, the query halts, and the engine resumes it afterwards.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ferrolog_runtime::builtins::Builtin;
use ferrolog_runtime::database::{Definition, ModuleId};
use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::machine::Extension;
use ferrolog_runtime::term::AtomMarks;
use ferrolog_runtime::{Fallible, Functor, Machine, Solved, Stop, Term as Raw};
use rustc_hash::FxHashMap;

use super::Engine;
use crate::transfer::{Reader, Writer};
use crate::{Error, FromTerm, Term, ToTerm};

/// A closure of up to eight [`FromTerm`] arguments that returns `Result<R, Error>`.
pub trait Closure<Inputs, R>: Send + 'static {
    /// The number of its arguments.
    #[doc(hidden)]
    const INPUTS: usize;

    /// Calls it with so many terms.
    #[doc(hidden)]
    fn apply(&mut self, inputs: &[Term]) -> Result<R, Error>;
}

macro_rules! closures {
    ($($count:literal: ($($input:ident $position:literal),*);)*) => {$(
        impl<Function, R, $($input: FromTerm),*> Closure<($($input,)*), R> for Function
        where
            Function: FnMut($($input),*) -> Result<R, Error> + Send + 'static,
        {
            const INPUTS: usize = $count;

            fn apply(&mut self, _inputs: &[Term]) -> Result<R, Error> {
                self($($input::from_term(&_inputs[$position])?),*)
            }
        }
    )*};
}

closures! {
    0: ();
    1: (A 0);
    2: (A 0, B 1);
    3: (A 0, B 1, C 2);
    4: (A 0, B 1, C 2, D 3);
    5: (A 0, B 1, C 2, D 3, E 4);
    6: (A 0, B 1, C 2, D 3, E 4, F 5);
    7: (A 0, B 1, C 2, D 3, E 4, F 5, G 6);
    8: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
}

/// The outputs of each solution of a call.
type Rows = Box<dyn Iterator<Item = Vec<Term>> + Send>;

/// A closure, with its conversions.
type Call = dyn FnMut(&[Term]) -> Result<Rows, Error> + Send;

struct Function {
    inputs: usize,
    call: Box<Call>,
}

/// The closures of one machine.
#[derive(Default)]
pub(super) struct Host {
    /// By the number that their clauses have, which a new definition of the same predicate takes over.
    functions: FxHashMap<i64, Function>,
    numbers: FxHashMap<(String, usize), i64>,
    open: FxHashMap<i64, Rows>,
    opened: i64,
    pub(super) panic: Option<Box<dyn Any + Send>>,
}

impl Extension for Host {
    fn keep_atoms(&self, _: &mut AtomMarks) {}
}

static BUILTINS: [Builtin; 4] = [
    Builtin::semidet("$rust_call(+,+,?)", call_once).does(Effects::UNKNOWN),
    Builtin::semidet("$rust_open(+,+,-)", open).does(Effects::UNKNOWN),
    Builtin::semidet("$rust_next(+,-)", next).does(Effects::UNKNOWN),
    Builtin::det("$rust_close(+)", close).does(Effects::UNKNOWN),
];

const ONCE: &str = "'$rust_call'(Number, Inputs, Outputs)";
/// At the end there is no row, and the list of one does not unify.
const EACH: &str = "setup_call_cleanup('$rust_open'(Number, Inputs, Rows), \
    (repeat, '$rust_next'(Rows, Found), (Found = [_] -> true ; !), Found = [Outputs]), '$rust_close'(Rows))";

pub(super) fn install(m: &mut Machine) {
    for builtin in &BUILTINS {
        let functor = Functor::new(m.atoms.intern(builtin.name()), builtin.arity());
        let id = m.database.entry(ModuleId::SYSTEM, functor);
        m.database.update(id, |predicate| predicate.definition = Definition::Builtin(builtin));
    }
}

/// Runs the user's code, and turns its error into an exception.
fn shielded<T>(m: &mut Machine, work: impl FnOnce(&mut Host) -> Result<T, Error>) -> Fallible<T> {
    let host = m.extension::<Host>();
    match catch_unwind(AssertUnwindSafe(|| work(host))) {
        Ok(result) => result.map_err(|error| throw(m, &error)),
        Err(panic) => {
            host.panic.get_or_insert(panic);
            m.signals().terminate();
            Err(Stop::Halt(1))
        }
    }
}

fn throw(m: &mut Machine, error: &Error) -> Stop {
    Writer::new(m).term(&error.ball()).map_or_else(|_| m.resource_error("memory"), Stop::Throw)
}

/// Calls the closure with this number, if there is one, and gives its rows to `then`.
fn call<T>(m: &mut Machine, arguments: &[Raw], then: impl FnOnce(&mut Host, Rows) -> T) -> Fallible<Option<T>> {
    let number = m.expect_integer(arguments[0])?;
    let inputs = Reader::new(m).list(arguments[1], Reader::term);
    shielded(m, |host| {
        let inputs = inputs?;
        let function = host.functions.get_mut(&number).filter(|function| function.inputs == inputs.len());
        let rows = function.map(|function| (function.call)(&inputs)).transpose()?;
        Ok(rows.map(|rows| then(host, rows)))
    })
}

fn unify_with(m: &mut Machine, pattern: Raw, value: &impl ToTerm) -> Solved {
    let term = Writer::new(m).value(value).map_err(|error| throw(m, &error))?;
    Ok(m.unify(pattern, term))
}

fn call_once(m: &mut Machine, arguments: &[Raw]) -> Solved {
    let row = call(m, arguments, |_, mut rows| rows.next())?.flatten();
    row.map_or(Ok(false), |row| unify_with(m, arguments[2], &row))
}

fn open(m: &mut Machine, arguments: &[Raw]) -> Solved {
    let handle = call(m, arguments, |host, rows| {
        host.opened += 1;
        host.open.insert(host.opened, rows);
        host.opened
    })?;
    handle.map_or(Ok(false), |handle| unify_with(m, arguments[2], &handle))
}

fn next(m: &mut Machine, arguments: &[Raw]) -> Solved {
    let handle = m.expect_integer(arguments[0])?;
    let row = shielded(m, |host| Ok(host.open.get_mut(&handle).and_then(Iterator::next)))?;
    unify_with(m, arguments[1], &row.as_slice())
}

fn close(m: &mut Machine, arguments: &[Raw]) -> Solved {
    let handle = m.expect_integer(arguments[0])?;
    shielded(m, |host| {
        host.open.remove(&handle);
        Ok(true)
    })
}

impl Host {
    /// Drops the iterators of a query that has ended without running its cleanup handlers.
    pub(super) fn forget_calls(&mut self) {
        self.open.clear();
    }
}

impl Engine {
    /// Defines a predicate with exactly one solution. Its arguments are the closure's, and then its result: none for
    /// `()`, and several for a tuple. An `Err` is thrown.
    ///
    /// This replaces the clauses of a dynamic predicate. A compiled program that calls it must declare it `dynamic`.
    /// If the closure panics, the query ends and the panic goes on in the code that ran it.
    ///
    /// ```
    /// let mut engine = ferrolog::Engine::new()?;
    /// engine.define("hypotenuse", |a: f64, b: f64| Ok(a.hypot(b)))?;
    /// assert!(engine.query("hypotenuse(3, 4, 5.0)").holds()?);
    /// # Ok::<(), ferrolog::Error>(())
    /// ```
    pub fn define<I, O: ToTerm, F: Closure<I, O>>(&mut self, name: &str, mut closure: F) -> Result<(), Error> {
        self.register(name, [F::INPUTS, O::output_count()], ONCE, move |inputs| {
            Ok(Box::new(std::iter::once(closure.apply(inputs)?.to_outputs())))
        })
    }

    /// Like [`Engine::define`], for a predicate without outputs that succeeds if the closure says `true`.
    pub fn define_test<I, F: Closure<I, bool>>(&mut self, name: &str, mut closure: F) -> Result<(), Error> {
        self.register(name, [F::INPUTS, 0], ONCE, move |inputs| {
            Ok(Box::new(closure.apply(inputs)?.then(Vec::new).into_iter()))
        })
    }

    /// Like [`Engine::define`], for a predicate with a solution for each item of an iterator or an `Option`. Items are
    /// taken on backtracking, and the iterator is dropped as soon as no more can be asked for.
    ///
    /// ```
    /// let mut engine = ferrolog::Engine::new()?;
    /// engine.define_each("multiple", |n: i64| Ok((1..).map(move |k| k * n)))?;
    /// let answer = engine.query("multiple(7, M), M mod 5 =:= 0").first()?.unwrap();
    /// assert_eq!(answer.get::<i64>("M")?, 35);
    /// # Ok::<(), ferrolog::Error>(())
    /// ```
    pub fn define_each<I, R, F>(&mut self, name: &str, mut closure: F) -> Result<(), Error>
    where
        R: IntoIterator<Item: ToTerm, IntoIter: Send + 'static>,
        F: Closure<I, R>,
    {
        self.register(name, [F::INPUTS, R::Item::output_count()], EACH, move |inputs| {
            Ok(Box::new(closure.apply(inputs)?.into_iter().map(|item| item.to_outputs())))
        })
    }

    fn register(
        &mut self,
        name: &str,
        counts: [usize; 2],
        body: &str,
        call: impl FnMut(&[Term]) -> Result<Rows, Error> + Send + 'static,
    ) -> Result<(), Error> {
        let [inputs, outputs] = counts.map(|count| (0..count).map(|_| Term::variable()).collect::<Vec<_>>());
        let head = Term::compound(name, inputs.iter().chain(&outputs).cloned());
        let numbers = &mut self.host().numbers;
        let unused = numbers.len() as i64;
        let number = *numbers.entry((name.to_owned(), inputs.len() + outputs.len())).or_insert(unused);
        let goal = format!("retractall(Head), assertz((Head :- system:({body})))");
        let query = self.query(&goal).bind("Head", head).bind("Number", number);
        query.bind("Inputs", &inputs).bind("Outputs", outputs).holds()?;
        self.host().functions.insert(number, Function { inputs: inputs.len(), call: Box::new(call) });
        Ok(())
    }
}
