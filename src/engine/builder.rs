//! The settings of a new engine.

use std::fmt;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::limits::lock;
use super::{Canceller, Engine, closures};
use crate::pool::NO_PROGRAM;
use crate::session::Session;
use crate::{Error, Program};

/// Makes an [`Engine`].
///
/// ```
/// use std::time::Duration;
/// use ferrolog::{Engine, ErrorKind};
///
/// ferrolog::prolog! {
///     static GREETER;
///     greet(Name) :- format("Hello, ~w!~n", [Name]).
/// }
///
/// let builder = Engine::builder().program(GREETER).capture_output();
/// let mut engine = builder.memory_limit(64 << 20).time_limit(Duration::from_millis(500)).build()?;
/// engine.query("greet(Who)").bind("Who", "world").holds()?;
/// assert_eq!(engine.take_output(), "Hello, world!\n");
/// assert_eq!(engine.query("repeat, fail").holds(), Err(ErrorKind::TimedOut.into()));
/// # Ok::<(), ferrolog::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder {
    program: Option<Program>,
    memory_limit: Option<usize>,
    time_limit: Option<Duration>,
    input: Option<Box<dyn Read + Send>>,
    output: Destination,
    messages: Option<Box<dyn Write + Send>>,
}

#[derive(Default)]
enum Destination {
    #[default]
    Standard,
    Captured,
    Writer(Box<dyn Write + Send>),
}

impl Builder {
    /// Starts with a compiled program, whose directives run when the engine is made.
    pub fn program(self, program: Program) -> Builder {
        Builder { program: Some(program), ..self }
    }

    /// Limits the bytes that the stacks of a query may take. Passing it raises `error(resource_error(memory), _)`.
    pub fn memory_limit(self, bytes: usize) -> Builder {
        Builder { memory_limit: Some(bytes), ..self }
    }

    /// Limits the time that each query or load may run. The time between two answers does not count.
    pub fn time_limit(self, limit: Duration) -> Builder {
        Builder { time_limit: Some(limit), ..self }
    }

    /// Takes `user_input` from a reader, instead of standard input.
    pub fn input(self, reader: impl Read + Send + 'static) -> Builder {
        Builder { input: Some(Box::new(reader)), ..self }
    }

    /// Sends `user_output` to a writer, instead of standard output.
    pub fn output(self, writer: impl Write + Send + 'static) -> Builder {
        Builder { output: Destination::Writer(Box::new(writer)), ..self }
    }

    /// Keeps `user_output` for [`Engine::take_output`], up to as many bytes as the memory limit.
    pub fn capture_output(self) -> Builder {
        Builder { output: Destination::Captured, ..self }
    }

    /// Sends `user_error`, and so all warnings, to a writer instead of standard error.
    pub fn messages(self, writer: impl Write + Send + 'static) -> Builder {
        Builder { messages: Some(Box::new(writer)), ..self }
    }

    /// Makes the engine.
    pub fn build(self) -> Result<Engine, Error> {
        let mut session = Session::new(self.program.map_or(&NO_PROGRAM, |program| program.0), self.memory_limit)?;
        let (m, captured) = (session.machine(), Arc::default());
        closures::install(m);
        self.input.into_iter().for_each(|reader| m.streams.set_standard_input(reader));
        self.messages.into_iter().for_each(|writer| m.streams.set_standard_error(writer));
        match self.output {
            Destination::Standard => {}
            Destination::Writer(writer) => m.streams.set_standard_output(writer),
            Destination::Captured => {
                let capture = Capture { bytes: Arc::clone(&captured), limit: m.memory_limit() };
                m.streams.set_standard_output(Box::new(capture));
            }
        }
        let (canceller, time_limit) = (Canceller::new(m.signals()), self.time_limit);
        let mut engine = Engine { session, canceller, captured, time_limit, time_left: time_limit };
        engine.perform(Session::load_program)?;
        Ok(engine)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Builder");
        fields.field("memory_limit", &self.memory_limit).field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}

struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    limit: usize,
}

impl Write for Capture {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = lock(&self.bytes);
        if bytes.len() + more.len() > self.limit { Err(io::ErrorKind::OutOfMemory.into()) } else { bytes.write(more) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
