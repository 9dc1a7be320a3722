//! The settings of a new engine.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, io};

use ferrolog_runtime::load::Loader;
use ferrolog_runtime::load::image::load_image;
use ferrolog_runtime::load::sandbox::{Grants, enter_sandbox};
use ferrolog_runtime::load::seal;
use ferrolog_runtime::stream::Streams;

use super::host::{Closures, Owner};
use super::limits::{Brakes, lock};
use super::{Caller, Engine, Stage};
use crate::session::Session;
use crate::{Access, Error, ErrorKind, Program};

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
    step_limit: Option<u64>,
    grants: Grants,
    libraries: Vec<PathBuf>,
    is_unconfined: bool,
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

    /// Limits the bytes that stacks, clauses, atoms and tables may take together, beside the compiled program and the
    /// libraries. Passing it raises a `resource_error`.
    pub fn memory_limit(self, bytes: usize) -> Builder {
        Builder { memory_limit: Some(bytes), ..self }
    }

    /// Limits the time that each query or load may run. The time between two answers does not count.
    pub fn time_limit(self, limit: Duration) -> Builder {
        Builder { time_limit: Some(limit), ..self }
    }

    /// Limits the steps that each query or load may take, with the same result on every run. A call and a success are
    /// about a step each. While there is such a limit, compiled code is interpreted.
    pub fn step_limit(self, limit: u64) -> Builder {
        Builder { step_limit: Some(limit), ..self }
    }

    /// Lets the engine read and load the files in a folder and those below it. A link that leads out is refused.
    pub fn allow_reading(mut self, folder: impl Into<PathBuf>) -> Builder {
        self.grants.readable.push(folder.into());
        self
    }

    /// Looks for libraries that ferrolog lacks in a folder, as `--library` does. Their code has the engine's limits.
    pub fn library(mut self, folder: impl Into<PathBuf>) -> Builder {
        self.libraries.push(folder.into());
        self
    }

    /// Like [`Builder::allow_reading`], and lets it make, change and remove files there.
    pub fn allow_writing(mut self, folder: impl Into<PathBuf>) -> Builder {
        self.grants.writable.push(folder.into());
        self
    }

    /// Lets the engine use something else of the process.
    pub fn allow(mut self, access: Access) -> Builder {
        self.grants.accesses.push(access);
        self
    }

    /// Lets the engine do all that the process can, and read its standard input.
    pub fn unconfined(self) -> Builder {
        Builder { is_unconfined: true, ..self }
    }

    /// Takes `user_input` from a reader. A confined engine has no other.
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
        let mut session =
            Session::new(self.program.map_or(&ferrolog_runtime::INTERPRETER, |program| program.0), self.memory_limit)?;
        let (m, captured) = (session.machine(), Arc::default());
        for folder in &self.libraries {
            let unreadable =
                |error| Error::new(ErrorKind::Unavailable, format!("cannot read {}: {error}", folder.display()));
            Loader::of_mut(m).add_library_folder(folder).map_err(unreadable)?;
        }
        if !self.is_unconfined {
            let refused = |error| Error::new(ErrorKind::Unavailable, format!("cannot grant {error}"));
            enter_sandbox(m, &self.grants).map_err(refused)?;
            Streams::of_mut(m).set_standard_input(Box::new(NoInput));
        }
        self.input.into_iter().for_each(|reader| Streams::of_mut(m).set_standard_input(reader));
        self.messages.into_iter().for_each(|writer| Streams::of_mut(m).set_standard_error(writer));
        let captures_output = matches!(self.output, Destination::Captured);
        match self.output {
            Destination::Standard => {}
            Destination::Writer(writer) => Streams::of_mut(m).set_standard_output(writer),
            Destination::Captured => {
                let capture = Capture { bytes: Arc::clone(&captured), limit: m.memory_limit() };
                Streams::of_mut(m).set_standard_output(Box::new(capture));
            }
        }
        let mut engine = Engine {
            brakes: Brakes::new(m.signals()),
            session,
            closures: Closures::new(Owner::Engine),
            stage: Stage::Open,
            captured,
            captures_output,
            output_mark: None,
            time_limit: None,
            time_left: None,
            step_limit: None,
            steps_taken: None,
        };
        engine.set_time_limit(self.time_limit);
        if self.program.is_some() {
            engine.worker().load(load_image)?;
        }
        engine.set_step_limit(self.step_limit);
        let m = engine.session.machine();
        seal(m);
        m.share_memory_limit();
        Ok(engine)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Builder");
        fields.field("memory_limit", &self.memory_limit).field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}

/// The standard input of a confined engine.
struct NoInput;

impl Read for NoInput {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "the engine has been given no input"))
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
