//! A whole run of a program: what runs after loading, and the exit status.

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use ferrolog_builtins::{take_over_process, wind_up};
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::native::Program;
use ferrolog_engine::{Dialect, Machine, Options};
use ferrolog_io::messages::{FAILURE, report, status_by_flags};
use ferrolog_io::stream::system_message;
use ferrolog_io::write::quoted;
use ferrolog_loader::backtrace::uncaught;
use ferrolog_loader::image::load_image;
use ferrolog_loader::sandbox::{Grants, enter_sandbox};
use ferrolog_loader::{Loader, parse_goal, run_halt_hooks};
use ferrolog_platform::process::share_one_heap;
#[cfg(feature = "profiler")]
use ferrolog_profiler::{Explanations, profile_run, record_run};
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Fallible, Functor, Stop, Term, names};

use crate::assembly::new_machine;

/// The Rust stack of the thread that runs a program, of which compiled code may use most.
const STACK: usize = 40 << 20;
const STACK_BUDGET: usize = 32 << 20;

/// The exit status of a goal that raised an exception.
pub const EXCEPTION: i32 = 2;

/// The goal that runs a program's plunit tests, prints their tally, and halts with [`FAILURE`] if any failed.
pub const TEST_GOAL: &str = "'$run_tests'";

/// How a program is to run.
#[derive(Clone, Default, Debug)]
pub struct Settings {
    /// The dialect.
    pub dialect: Dialect,
    /// The goal to run after loading, as text.
    pub goal: Option<String>,
    /// Whether syntax errors only cost the clauses that they are in.
    pub keep_going: bool,
    /// The folders that aliases such as `library` stand for, in the order in which they are searched.
    pub search_path: Vec<(String, PathBuf)>,
    /// The folders of libraries that are searched after ferrolog's own.
    pub libraries: Vec<PathBuf>,
    /// The user's arguments.
    pub argv: Vec<String>,
    /// What the program may do outside the machine, if that is limited.
    pub sandbox: Option<Grants>,
    /// Whether the whole run is profiled. A build then writes a program that calls [`profiled_main`].
    pub profile: bool,
}

/// The alias and folder of a `-p ALIAS=DIR` option.
pub fn parse_alias(option: &str) -> Result<(String, PathBuf), String> {
    let parts = option.split_once('=').filter(|(alias, folder)| !alias.is_empty() && !folder.is_empty());
    parts.map(|(alias, folder)| (alias.to_owned(), folder.into())).ok_or_else(|| "expected ALIAS=DIR".to_owned())
}

/// A program's arguments as text.
pub fn arguments(given: impl IntoIterator<Item = OsString>) -> Result<Vec<String>, Diagnostic> {
    let texts = given.into_iter().map(OsString::into_string).collect::<Result<_, _>>();
    texts.map_err(|argument| Diagnostic::error(format!("the argument {argument:?} is not UTF-8")))
}

/// The `main` of an executable.
pub fn main(program: &'static Program, dialect: Dialect, goal: Option<&str>, keep_going: bool) -> ExitCode {
    main_with(dialect, goal, keep_going, |settings| run(program, settings, load_image))
}

/// The `main` of an executable that is built for profiling, with what the compiler has to say of its predicates.
#[cfg(feature = "profiler")]
pub fn profiled_main(
    program: &'static Program,
    dialect: Dialect,
    goal: Option<&str>,
    keep_going: bool,
    explanations: Explanations,
) -> ExitCode {
    main_with(dialect, goal, keep_going, |settings| run_profiled(program, settings, explanations, load_image))
}

fn main_with(
    dialect: Dialect,
    goal: Option<&str>,
    keep_going: bool,
    run: impl FnOnce(&Settings) -> ExitCode,
) -> ExitCode {
    let argv = match arguments(std::env::args_os().skip(1)) {
        Ok(argv) => argv,
        Err(error) => return exit_with(Err(error)),
    };
    let settings = Settings { dialect, goal: goal.map(str::to_owned), keep_going, argv, ..Settings::default() };
    run(&settings)
}

/// Makes a machine, has `load` load a program into it, and runs the program.
pub fn run(
    program: &'static Program,
    settings: &Settings,
    load: impl FnOnce(&mut Machine) -> Fallible<()> + Send,
) -> ExitCode {
    with_machine(program, settings, |m| load_and_run(m, settings, load))
}

/// As [`run`], under the profiler, whose report goes to standard error.
#[cfg(feature = "profiler")]
pub fn run_profiled(
    program: &'static Program,
    settings: &Settings,
    explanations: Explanations,
    load: impl FnOnce(&mut Machine) -> Fallible<()> + Send,
) -> ExitCode {
    with_machine(program, settings, |m| {
        profile_run(m, explanations, |m| load_and_run(m, settings, load)).unwrap_or_else(|error| complain(m, error))
    })
}

/// As [`run`], under the profiler, which only writes its profile to `output`.
#[cfg(feature = "profiler")]
pub fn run_recorded(
    program: &'static Program,
    settings: &Settings,
    output: &std::path::Path,
    load: impl FnOnce(&mut Machine) -> Fallible<()> + Send,
) -> ExitCode {
    with_machine(program, settings, |m| {
        record_run(m, Some(output), |m| load_and_run(m, settings, load)).unwrap_or_else(|error| complain(m, error))
    })
}

#[cfg(feature = "profiler")]
fn complain(m: &mut Machine, complaint: String) -> i32 {
    report(m, &Diagnostic::error(complaint));
    FAILURE
}

fn load_and_run(m: &mut Machine, settings: &Settings, load: impl FnOnce(&mut Machine) -> Fallible<()>) -> i32 {
    match load(m) {
        Ok(()) if Loader::of(m).is_stopped() => FAILURE,
        Ok(()) => run_program(m, settings.goal.as_deref()),
        Err(stop) => {
            status_of(m, Err(stop), "loading").min(if matches!(stop, Stop::Halt(_)) { i32::MAX } else { FAILURE })
        }
    }
}

/// A machine that is ready to load a program.
pub fn machine(program: &'static Program, settings: &Settings) -> Result<Box<Machine>, Diagnostic> {
    let options = Options { dialect: settings.dialect, stack_budget: STACK_BUDGET, ..Options::default() };
    let options = options.with_environment().map_err(Diagnostic::error)?;
    let mut m = new_machine(&options, program).map_err(|error| Diagnostic::error(error.to_string()))?;
    (m.flags.argv, Loader::of_mut(&mut m).keep_going) = (settings.argv.clone(), settings.keep_going);
    Loader::of_mut(&mut m).search_path.clone_from(&settings.search_path);
    for folder in &settings.libraries {
        let unreadable =
            |error| format!("cannot read the library folder `{}`: {}", folder.display(), system_message(&error));
        Loader::of_mut(&mut m).add_library_folder(folder).map_err(|error| Diagnostic::error(unreadable(error)))?;
    }
    if let Some(grants) = &settings.sandbox {
        enter_sandbox(&mut m, grants).map_err(|error| Diagnostic::error(format!("cannot grant {error}")))?;
        m.share_memory_limit();
    }
    Ok(m)
}

/// Does `work` on a thread with the stack that a [`machine`] expects.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T, Diagnostic> + Send) -> Result<T, Diagnostic> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("prolog".to_owned()).stack_size(STACK).spawn_scoped(scope, work);
        thread
            .map_err(|error| {
                Diagnostic::error(format!("cannot reserve memory for a stack, or start a thread on it: {error}"))
            })?
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Gives `work` a machine on a thread with a large stack, flushes its output, and ends the process with the
/// status that `work` returns. It returns only an error.
pub fn with_machine(
    program: &'static Program,
    settings: &Settings,
    work: impl FnOnce(&mut Machine) -> i32 + Send,
) -> ExitCode {
    share_one_heap();
    exit_with(on_large_stack(|| {
        let mut m = machine(program, settings)?;
        take_over_process(&mut m);
        Loader::of_mut(&mut m).may_cancel_halt = true;
        let status = work(&mut m);
        Loader::of_mut(&mut m).may_cancel_halt = false;
        run_halt_hooks(&mut m);
        match wind_up(&mut m) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::error(format!("cannot write the output: {error}")))
            }
            // The system frees the machine and its thread faster than destructors do.
            _ => std::process::exit(status),
        }
    }))
}

fn exit_with(ended: Result<Infallible, Diagnostic>) -> ExitCode {
    let Err(error) = ended;
    eprintln!("{error}");
    ExitCode::from(FAILURE as u8)
}

/// `main/0`, if the program defines it and nothing else has been asked to start it.
pub fn default_goal(m: &mut Machine) -> Option<(Term, ModuleId)> {
    if let Some(main) = Loader::of_mut(m).main.take() {
        return Some((m.load(&main.goal), main.module));
    }
    let defined = m.database.visible(ModuleId::USER, Functor::new(names::MAIN, 0));
    let own = defined.is_some_and(|id| !m.database.module(m.database.predicate(id).module).is_library);
    (own && !Loader::of(m).started).then_some((names::MAIN.into(), ModuleId::USER))
}

/// Runs a loaded program, and returns the exit status.
fn run_program(m: &mut Machine, goal: Option<&str>) -> i32 {
    let goal = match goal.map(|text| parse_goal(m, text)) {
        Some(None) => return FAILURE,
        Some(Some(goal)) => Some((goal, ModuleId::USER)),
        None => default_goal(m),
    };
    let Some((goal, module)) = goal else { return run_without_goal(m) };
    let text = quoted(m, goal);
    let solved = m.once_reclaiming(goal, module);
    status_of(m, solved, &text)
}

/// Opens the toplevel if the program has run nothing at all, and returns the exit status.
fn run_without_goal(m: &mut Machine) -> i32 {
    if !Loader::of(m).has_run()
        && let Some(toplevel) = m.packages().find_map(|package| package.toplevel)
    {
        let ended = toplevel(m);
        return status_of(m, ended.map(|()| true), "");
    }
    status_of(m, Ok(true), "")
}

/// Reports how `goal` ended, unless all is well, and returns the exit status.
pub fn status_of(m: &mut Machine, solved: Fallible<bool>, goal: &str) -> i32 {
    match solved {
        Ok(true) if Loader::of(m).has_failed => FAILURE,
        Ok(true) => status_by_flags(m),
        Ok(false) => {
            report(m, &Diagnostic::error(format!("the goal failed: {goal}")));
            FAILURE
        }
        Err(Stop::Halt(status)) => status,
        Err(stop) => {
            let error = uncaught(m, stop.into_ball());
            report(m, &error);
            EXCEPTION
        }
    }
}
