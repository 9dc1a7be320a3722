//! A program as the command line names it, and what becomes of it once it is loaded.

use std::path::{Path, PathBuf};

use ferrolog_compiler::check::{self, Checker};
use ferrolog_compiler::executable::{self, Image};
use ferrolog_compiler::{Compiled, Level, Plan, Roots, declarations};
use ferrolog_runtime::load::FileId;
use ferrolog_runtime::load::record::Recording;
use ferrolog_runtime::native::{Program, image};
use ferrolog_runtime::reader::Diagnostic;
use ferrolog_runtime::session::{self, Settings};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Fallible, Machine, Stop};

use crate::packed::Packed;
use crate::progress::Progress;
use crate::{Result, Rust};

const DEFERRAL_HINT: &str = "this could change how the rest is read; move it to the end, or into `initialization/1`";

/// A program's files, and how it is to run.
#[derive(Clone, Default, Debug)]
pub struct Job {
    /// The source files, in the order in which they are loaded.
    pub files: Vec<PathBuf>,
    /// How it is to run.
    pub settings: Settings,
}

/// A program that has been loaded without being run.
pub struct Recorded<'a> {
    /// The machine that holds its clauses.
    pub machine: Box<Machine>,
    /// The steps of loading it.
    pub recording: Recording,
    /// Where it starts.
    pub roots: Roots,
    settings: &'a Settings,
}

fn locate(m: &mut Machine, path: &Path) -> Result<FileId> {
    let complaint = if path.is_dir() { "is a folder, not a source file" } else { "does not exist" };
    m.loader.locate_file(path).ok_or_else(|| Diagnostic::error(format!("`{}` {complaint}", path.display())))
}

fn show_messages(m: &mut Machine) {
    m.loader.withheld.take().into_iter().flatten().for_each(|diagnostic| m.report(&diagnostic));
    // Only messages are waiting, and there is no other way to say that they are lost.
    let _ = m.flush_streams();
}

impl Job {
    /// Finds all the files, so that a misspelt name is noticed before anything runs.
    pub fn locate(&self, m: &mut Machine) -> Result<Vec<FileId>> {
        self.files.iter().map(|path| locate(m, path)).collect()
    }

    /// Loads the files into a machine, with warnings about what is suspect in them.
    pub fn load(&self, m: &mut Machine) -> Fallible<()> {
        let files = self.locate(m).map_err(|missing| {
            m.report(&missing);
            Stop::Halt(session::FAILURE)
        })?;
        Checker::load(m, &files)
    }

    /// Loads the program as a build does, running only its declarations, and hands it to `work`.
    pub fn record<T: Send>(&self, work: impl FnOnce(&mut Recorded<'_>) -> Result<T> + Send) -> Result<T> {
        self.record_with(false, work)
    }

    /// As [`Job::record`], but without the messages that the program will give anyway when it runs. Unless loading
    /// fails, the others wait for [`Recorded::show_messages`].
    pub fn record_quietly<T: Send>(&self, work: impl FnOnce(&mut Recorded<'_>) -> Result<T> + Send) -> Result<T> {
        self.record_with(true, work)
    }

    fn record_with<T: Send>(&self, quiet: bool, work: impl FnOnce(&mut Recorded<'_>) -> Result<T> + Send) -> Result<T> {
        session::on_large_stack(|| {
            let mut machine = session::machine(&Program::EMPTY, &self.settings)?;
            machine.loader.quiet = quiet;
            machine.loader.withheld = quiet.then(Vec::new);
            let recorded = self.record_in(&mut machine);
            if !quiet || recorded.is_err() {
                show_messages(&mut machine);
            }
            let (recording, roots) = recorded?;
            work(&mut Recorded { machine, recording, roots, settings: &self.settings })
        })
    }

    /// The program's errors and warnings, in the order of its text. Only its declarations run.
    pub fn check(&self) -> Vec<Diagnostic> {
        let checked = session::on_large_stack(|| {
            let mut m = session::machine(&Program::EMPTY, &self.settings)?;
            m.loader.withheld = Some(Vec::new());
            let recording = self.read(&mut m);
            let mut diagnostics = m.loader.withheld.take().unwrap_or_default();
            // A clause that could not be read may be what a declaration is about.
            if let Some(recording) = recording.as_ref().ok().filter(|_| !m.loader.is_stopped()) {
                diagnostics.extend(declarations::check(&mut m, recording));
            }
            diagnostics.extend(match recording {
                Ok(recording) => recording.deferred_from.filter(|_| recording.left_unread).map(|place| {
                    let note = Diagnostic::note("the program is not checked from here on").with_hint(DEFERRAL_HINT);
                    m.loader.locate(note, Some(place))
                }),
                Err(error) => Some(error),
            });
            check::sort(&mut diagnostics);
            Ok(diagnostics)
        });
        checked.unwrap_or_else(|error| vec![error])
    }

    /// The errors in the `:- pred` declarations of a program. Their analysis adds to a machine, so it gets its own.
    pub fn broken_declarations(&self, recorded: &Recorded<'_>) -> Vec<Diagnostic> {
        let mut diagnostics = if recorded.recording.promises.is_empty() { Vec::new() } else { self.check() };
        diagnostics.retain(|diagnostic| diagnostic.code == Some(declarations::CODE));
        diagnostics
    }

    fn read(&self, m: &mut Machine) -> Result<Recording> {
        let files = self.locate(m)?;
        m.start_recording();
        Checker::load(m, &files).map_err(|stop| match stop {
            Stop::Halt(_) => Diagnostic::error("the program halted while it was being read"),
            stop => Diagnostic::error(m.describe_exception(stop.into_ball())),
        })?;
        Ok(m.finish_recording())
    }

    fn record_in(&self, m: &mut Machine) -> Result<(Recording, Roots)> {
        let recording = self.read(m)?;
        if m.loader.is_stopped() {
            return Err(Diagnostic::error("the program has syntax errors")
                .with_hint("`--keep-going` skips the clauses that they are in"));
        }
        let roots = self.roots(m, &recording)?;
        Ok((recording, roots))
    }

    fn roots(&self, m: &mut Machine, recording: &Recording) -> Result<Roots> {
        let goal = match self.settings.goal.as_deref() {
            // What is read at start-up may call anything, and may declare the operators of the goal.
            _ if recording.left_unread => return Ok(Roots::Everything),
            Some(session::TEST_GOAL) => return Ok(Roots::Everything),
            Some(text) if recording.deferred_from.is_some() && m.read_goal(text).is_err() => {
                return Ok(Roots::Everything);
            }
            Some(text) => m.read_goal(text)?,
            None => match m.default_goal() {
                Some((goal, module)) => m.qualified(module, goal),
                None if m.loader.has_run() => names::TRUE.into(),
                None => return Ok(Roots::Everything),
            },
        };
        Ok(Roots::Goal(m.store(goal)))
    }
}

impl Recorded<'_> {
    /// Shows the messages that [`Job::record_quietly`] has kept back.
    pub fn show_messages(&mut self) {
        show_messages(&mut self.machine);
    }

    /// The program's files on disk, with those that it loads and includes.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.machine.loader.files().map(|(_, file)| file.path.as_path()).filter(|path| path.is_absolute())
    }

    /// The note that part of the program is left to the interpreter, if it is.
    pub fn deferral(&self) -> Option<Diagnostic> {
        let place = self.recording.deferred_from.filter(|_| self.recording.left_unread)?;
        let note = Diagnostic::note("from here on, the program is read at start-up and runs in the interpreter")
            .with_hint(DEFERRAL_HINT);
        Some(self.machine.loader.locate(note, Some(place)))
    }

    /// The program without native code.
    pub fn pack(&self) -> Packed {
        let mut writer = image::Writer::default();
        let image = writer.finish(&self.machine, &self.recording, &[], &[]);
        let atoms = writer.atoms().iter().map(|&atom| self.machine.atoms.name(atom).to_owned()).collect();
        Packed::new(self.settings, atoms, image)
    }

    fn emit(&mut self, level: Level) -> Compiled {
        let _progress = Progress::begin("Translating to Rust");
        Plan::new(&mut self.machine, &self.recording, &self.roots, level).emit(&mut self.machine, &self.recording)
    }

    /// The program as Rust for rustc to read, in files named after `name`.
    pub fn compile(&mut self, level: Level, name: &str) -> Rust {
        let Compiled { items, image } = self.emit(level);
        let source = executable::module(&items, Image::File(&Rust::image_file(name)), self.settings).to_string();
        Rust { name: name.to_owned(), source, image }
    }

    /// The program as one file of Rust for a person to read.
    pub fn readable(&mut self, level: Level) -> String {
        let Compiled { items, image } = self.emit(level);
        executable::formatted(executable::module(&items, Image::Inline(&image), self.settings))
    }
}
