//! A program as the command line names it, and what becomes of it once it is loaded.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use ferrolog_compiler::check::Checker;
use ferrolog_compiler::executable::Image;
use ferrolog_compiler::precompiled::Library;
use ferrolog_compiler::{Compiled, Divided, Layout, Level, Plan, Roots, check, declarations, executable};
use ferrolog_libraries::{INTERFACE, interpreter};
use ferrolog_runtime::INTERPRETER;
use ferrolog_runtime::database::FileId;
use ferrolog_runtime::load::rehearsal::{
    Rehearsal, finish_rehearsal, rehearse_inclusion, rehearse_later_loads, start_rehearsal,
};
use ferrolog_runtime::load::{Keeping, Loader, image, read_goal};
use ferrolog_runtime::messages::{FAILURE, Messages, describe_exception, report};
use ferrolog_runtime::profiler::usage::Usage;
use ferrolog_runtime::reader::Diagnostic;
use ferrolog_runtime::session::{Settings, default_goal};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Fallible, Machine, Stop, session};

use crate::packed::Packed;
use crate::progress::Progress;
use crate::{Result, Rust};

/// A program's files, and how it is to run.
#[derive(Clone, Default, Debug)]
pub struct Job {
    /// The source files, in the order in which they are loaded.
    pub files: Vec<PathBuf>,
    /// The files that it loads while it runs, and that a build is to compile too.
    pub included: Vec<PathBuf>,
    /// What a profiled run of it has used, by which a build chooses what to compile.
    pub usage: Option<Usage>,
    /// How it is to run.
    pub settings: Settings,
}

/// A program whose load has been rehearsed.
pub struct Rehearsed<'a> {
    /// The machine that holds its clauses.
    pub machine: Box<Machine>,
    /// What was learnt of it.
    pub rehearsal: Rehearsal,
    /// Where it starts.
    pub roots: Roots,
    /// What a profiled run of it has used.
    pub usage: Option<&'a Usage>,
    pub(crate) settings: &'a Settings,
}

/// Where the native code of the libraries comes from.
#[derive(Clone, Copy, PartialEq)]
enum Libraries {
    /// The precompiled ones.
    Linked,
    /// The program has its own copy of what it calls, so that its Rust needs only the runtime.
    Copied,
}

fn locate(m: &mut Machine, path: &Path) -> Result<FileId> {
    let complaint = if path.is_dir() { "is a folder, not a source file" } else { "does not exist" };
    Loader::of_mut(m).locate_file(path).ok_or_else(|| Diagnostic::error(format!("`{}` {complaint}", path.display())))
}

fn show_messages(m: &mut Machine) {
    Messages::of_mut(m).withheld.replace(Vec::new()).iter().flatten().for_each(crate::report);
}

impl Job {
    /// Finds all the files, so that a misspelt name is noticed before anything runs.
    pub fn locate(&self, m: &mut Machine) -> Result<Vec<FileId>> {
        self.files.iter().map(|path| locate(m, path)).collect()
    }

    /// Loads the files into a machine, with warnings about what is suspect in them.
    pub fn load(&self, m: &mut Machine) -> Fallible<()> {
        let files = self.locate(m).map_err(|missing| {
            report(m, &missing);
            Stop::Halt(FAILURE)
        })?;
        Checker::load(m, &files)
    }

    /// Rehearses the load of the program, as a build does, and hands it to `work`.
    pub fn rehearse<T: Send>(&self, work: impl FnOnce(&mut Rehearsed<'_>) -> Result<T> + Send) -> Result<T> {
        self.rehearse_with(false, work)
    }

    /// As [`Job::rehearse`], but without the messages that the program will give anyway when it runs. Unless loading
    /// fails, the others wait for [`Rehearsed::show_messages`].
    pub fn rehearse_quietly<T: Send>(&self, work: impl FnOnce(&mut Rehearsed<'_>) -> Result<T> + Send) -> Result<T> {
        self.rehearse_with(true, work)
    }

    fn rehearse_with<T: Send>(
        &self,
        quiet: bool,
        work: impl FnOnce(&mut Rehearsed<'_>) -> Result<T> + Send,
    ) -> Result<T> {
        session::on_large_stack(|| {
            let mut machine = session::machine(&INTERPRETER, &self.settings)?;
            Loader::of_mut(&mut machine).quiet = quiet;
            let rehearsed = self.rehearse_in(&mut machine);
            if !quiet || rehearsed.is_err() {
                show_messages(&mut machine);
            }
            let (rehearsal, roots) = rehearsed?;
            work(&mut Rehearsed { machine, rehearsal, roots, usage: self.usage.as_ref(), settings: &self.settings })
        })
    }

    /// The program's errors and warnings, in the order of its text. Its load is rehearsed.
    pub fn check(&self) -> Vec<Diagnostic> {
        let checked = session::on_large_stack(|| {
            let mut m = session::machine(&INTERPRETER, &self.settings)?;
            let rehearsal = self.read(&mut m);
            let mut diagnostics = Messages::of_mut(&mut m).withheld.take().unwrap_or_default();
            // A clause that could not be read may be what a declaration is about.
            if let Some(rehearsal) = rehearsal.as_ref().ok().filter(|_| !Loader::of(&m).is_stopped()) {
                diagnostics.extend(declarations::check(&mut m, rehearsal));
            }
            diagnostics.extend(match rehearsal {
                Ok(rehearsal) => rehearsal.gap.map(|place| {
                    let note =
                        "calls are not checked, as this may define predicates and a check does not run it to its end";
                    Loader::of(&m).locate(Diagnostic::note(note), Some(place))
                }),
                Err(error) => Some(error),
            });
            check::sort(&mut diagnostics);
            Ok(diagnostics)
        });
        checked.unwrap_or_else(|error| vec![error])
    }

    /// The errors in the `:- pred` declarations of a program. Their analysis adds to a machine, so it gets its own.
    pub fn broken_declarations(&self, rehearsed: &Rehearsed<'_>) -> Vec<Diagnostic> {
        let mut diagnostics = if rehearsed.rehearsal.promises.is_empty() { Vec::new() } else { self.check() };
        diagnostics.retain(|diagnostic| diagnostic.code == Some(declarations::CODE));
        diagnostics
    }

    fn read(&self, m: &mut Machine) -> Result<Rehearsal> {
        let files = self.locate(m)?;
        let included = self.included.iter().map(|path| locate(m, path)).collect::<Result<Vec<_>>>()?;
        start_rehearsal(m);
        let loaded = Checker::load(m, &files)
            .and_then(|()| included.into_iter().try_for_each(|file| rehearse_inclusion(m, file)));
        loaded.map_err(|stop| Diagnostic::error(describe_exception(m, stop.into_ball())))?;
        Ok(finish_rehearsal(m))
    }

    fn rehearse_in(&self, m: &mut Machine) -> Result<(Rehearsal, Roots)> {
        let rehearsal = self.read(m)?;
        if Loader::of(m).is_stopped() {
            return Err(Diagnostic::error("the program has syntax errors")
                .with_hint("`--keep-going` skips the clauses that they are in"));
        }
        let rehearsal = rehearse_later_loads(m, rehearsal, self.usage.as_ref().map_or(&[], |usage| &usage.files));
        let roots = self.roots(m, &rehearsal)?;
        Ok((rehearsal, roots))
    }

    fn roots(&self, m: &mut Machine, rehearsal: &Rehearsal) -> Result<Roots> {
        let goal = match self.settings.goal.as_deref() {
            Some(session::TEST_GOAL) => return Ok(Roots::Everything),
            // The true load may declare the operators of the goal.
            Some(text) if rehearsal.gap.is_some() && read_goal(m, text).is_err() => {
                return Ok(Roots::Everything);
            }
            Some(text) => read_goal(m, text)?,
            None => match default_goal(m) {
                Some((goal, module)) => m.qualified(module, goal),
                None if Loader::of(m).has_run() && rehearsal.gap.is_none() => names::TRUE.into(),
                None => return Ok(Roots::Everything),
            },
        };
        Ok(Roots::Goal(m.store(goal)))
    }
}

impl Rehearsed<'_> {
    /// Shows the messages that [`Job::rehearse_quietly`] has kept back.
    pub fn show_messages(&mut self) {
        show_messages(&mut self.machine);
    }

    /// The program's files on disk, with those that it loads and includes.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        Loader::of(&self.machine).files().map(|(_, file)| file.path.as_path()).filter(|path| path.is_absolute())
    }

    /// Notes on which files are part of the executable. There are none if those are just the ones on the command line.
    pub fn contents(&self) -> Vec<Diagnostic> {
        let Rehearsal { kept, files, unseen, guessed, .. } = &self.rehearsal;
        if unseen.is_empty()
            && guessed.is_empty()
            && kept.iter().all(|(file, keeping)| files.contains(file) && *keeping == Keeping::BuiltIn)
        {
            return Vec::new();
        }
        let names = |wanted: &[Keeping]| -> Vec<String> {
            let kept = kept.iter().filter(|(_, keeping)| wanted.contains(keeping));
            let loader = Loader::of(&self.machine);
            let mut names = Vec::new();
            for &(file, _) in kept.filter(|&&(file, _)| loader.file(file).path.is_absolute()) {
                let libraries = loader.library_folder_of(file).map(|it| format!("libraries from {}", it.display()));
                let name = libraries.unwrap_or_else(|| loader.file(file).name.clone());
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            names
        };
        let is_guessed = |name: &str| {
            let stems = guessed.iter().map(|&file| Loader::of(&self.machine).file(file).path.with_extension(""));
            { stems }.any(|stem| stem.ends_with(Path::new(name).with_extension("")))
        };
        let lists = [
            ("built in", names(&[Keeping::BuiltIn])),
            ("read from disk, or else from a copy that is built in", names(&[Keeping::Copy, Keeping::DataWithCopy])),
            (
                "left on disk",
                [names(&[Keeping::Data]), unseen.iter().filter(|name| !is_guessed(name)).cloned().collect()].concat(),
            ),
            (
                "compiled, but for their facts, and still read from disk",
                guessed.iter().map(|&file| Loader::of(&self.machine).file(file).name.clone()).collect(),
            ),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lists.map(|(title, names)| Diagnostic::note(format!("{title}: {}", names.join(", ")))).collect()
    }

    /// The texts of the files that the program is expected to load. Only its native code depends on them.
    pub fn guessed_texts(&self) -> Vec<&str> {
        let files = self.rehearsal.guessed.iter().map(|&file| Loader::of(&self.machine).file(file));
        files.filter_map(|file| Some(&*file.source.as_ref()?.text)).collect()
    }

    /// The program without native code.
    pub fn pack(&mut self) -> Packed {
        let mut writer = image::Writer::default();
        for name in interpreter(self.settings).atoms {
            writer.atom_index(self.machine.atoms.intern(name));
        }
        let image = writer.finish(&self.machine, &self.rehearsal, &[]);
        let atoms = writer.atoms().iter().map(|&atom| self.machine.atoms.name(atom).to_owned()).collect();
        Packed::new(self.settings, atoms, image)
    }

    fn plan(&mut self, level: Level, libraries: Libraries) -> Plan {
        let mut plan = Plan::guided(&mut self.machine, &self.rehearsal, &self.roots, self.usage, level);
        if libraries == Libraries::Linked && !self.settings.profile {
            plan.link(&mut self.machine, &INTERFACE);
        }
        plan
    }

    fn emit(&mut self, level: Level, libraries: Libraries) -> Compiled {
        let _progress = Progress::begin("Translating to Rust");
        let plan = self.plan(level, libraries);
        match self.settings.profile {
            true => plan.emit_profiled(&mut self.machine, &self.rehearsal),
            false => plan.emit(&mut self.machine, &self.rehearsal),
        }
    }

    /// What tells the program from others, and stays the same while it is edited.
    pub(crate) fn lasting_identity(&self) -> impl Hash + use<> {
        let Settings { goal, profile, .. } = self.settings;
        (self.sources().next().map(Path::to_owned), goal.clone(), *profile, self.usage.is_some())
    }

    /// The program as Rust in parts, after a build that left the `earlier` layout.
    pub(crate) fn divide(&mut self, level: Level, earlier: Layout) -> Divided {
        let _progress = Progress::begin("Translating to Rust");
        let plan = self.plan(level, Libraries::Linked);
        plan.emit_divided(&mut self.machine, &self.rehearsal, self.settings.profile, earlier)
    }

    /// The program as one module for rustc to read, in files named after `name`, and the libraries to link it with.
    pub(crate) fn compile(&mut self, level: Level, name: &str) -> (Rust, Vec<&'static Library>) {
        let Compiled { items, image, libraries } = self.emit(level, Libraries::Linked);
        let source = executable::module(&items, Image::File(&Rust::image_file(name)), self.settings).to_string();
        (Rust { name: name.to_owned(), source, image }, libraries)
    }

    /// The program as one file of Rust for a person to read.
    pub fn readable(&mut self, level: Level) -> String {
        let Compiled { items, image, .. } = self.emit(level, Libraries::Copied);
        executable::formatted(executable::module(&items, Image::Inline(&image), self.settings))
    }
}
