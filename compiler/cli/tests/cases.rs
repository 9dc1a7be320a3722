//! Runs each Prolog program under `tests/cases`, `examples` and `benches` that has a `.out` file beside it.
//!
//! A program defines `main/0`; `NAME.out` is its exact standard output and `NAME.in`, if there is one, its input.
//! A comment `% options: ...` may give `--dialect`, `--traditional` and `--keep-going`, and after `--` the program's
//! arguments.
//!
//! A test is named `WAY::PROGRAM`. The ways are `run`, `O0`, `O1` and `O2`, and `O1-stress` and `O2-stress`, which
//! force an escape and a collection at every opportunity. The programs that a filter selects are compiled together,
//! by three calls of rustc, which optimises only [`THOROUGH`] at `O2`. Outside those folders, the ways after `O0` are
//! ignored but for `O2`, unless `--include-ignored` is given.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use ferrolog_cli::{Batch, Builder, Cache, Job, Toolchain};
use ferrolog_compiler::Level;
use ferrolog_runtime::Dialect;
use ferrolog_runtime::session::Settings;
use libtest_mimic::{Arguments, Failed, Trial};

/// The folders whose programs are about compilation, and are always run in every way.
const THOROUGH: &[&str] = &["examples", "tests/cases/optimiser", "tests/cases/semantics"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn programs(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            programs(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "out") {
            found.push(path.with_extension("pl"));
        }
    }
}

/// The options for ferrolog, and the arguments for the program.
fn options(program: &Path) -> (Vec<String>, Vec<String>) {
    let text = String::from_utf8_lossy(&std::fs::read(program).unwrap()).into_owned();
    let line = text.lines().find_map(|line| line.strip_prefix("% options:")).unwrap_or_default();
    let mut words = line.split_whitespace().map(str::to_owned);
    (words.by_ref().take_while(|word| word != "--").collect(), words.collect())
}

fn is_thorough(program: &Path) -> bool {
    THOROUGH.iter().any(|folder| program.starts_with(root().join(folder)))
}

fn check(program: &Path, command: &mut Command) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let input = File::open(program.with_extension("in")).map_or(Stdio::null(), Stdio::from);
    let output = command.args(options(program).1).current_dir(folder.path()).stdin(input).output()?;
    let (printed, expected) =
        (String::from_utf8_lossy(&output.stdout), std::fs::read_to_string(program.with_extension("out"))?);
    if output.status.success() && printed == expected {
        return Ok(());
    }
    let differing = printed.lines().zip(expected.lines()).filter(|(printed, expected)| printed != expected).take(8);
    let differences: String =
        differing.map(|(printed, expected)| format!(" printed {printed}\nexpected {expected}\n")).collect();
    let counts = (printed.lines().count(), expected.lines().count());
    Err(format!(
        "{}, {} lines of {}\n{differences}{}",
        output.status,
        counts.0,
        counts.1,
        String::from_utf8_lossy(&output.stderr)
    )
    .into())
}

fn ferrolog(subcommand: &str, program: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferrolog"));
    command.arg(subcommand).arg(program).args(["-g", "main"]).args(options(program).0);
    command
}

fn check_packed(program: &Path) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let executable = folder.path().join("program");
    let built = ferrolog("build", program).args(["-O", "0", "-o"]).arg(&executable).output()?;
    if !built.status.success() {
        return Err(String::from_utf8_lossy(&built.stderr).into());
    }
    check(program, &mut Command::new(executable))
}

fn job(program: &Path) -> Job {
    let (options, _) = options(program);
    let has = |option: &str| options.iter().any(|given| given == option);
    let dialect = [("iso", Dialect::Iso), ("gnu", Dialect::Gnu), ("--traditional", Dialect::Traditional)]
        .into_iter()
        .find(|(name, _)| has(name));
    let dialect = dialect.map_or(Dialect::Swi, |(_, dialect)| dialect);
    let settings =
        Settings { dialect, goal: Some("main".into()), keep_going: has("--keep-going"), ..Settings::default() };
    Job { files: vec![program.to_owned()], settings, ..Job::default() }
}

/// The selected programs at one level, which are built when the first of them is to run.
struct Compiled {
    level: Level,
    optimise: bool,
    programs: Vec<PathBuf>,
    batch: OnceLock<Result<Batch, String>>,
}

impl Compiled {
    fn build(&self) -> ferrolog_cli::Result<Batch> {
        let mut builder = Builder::new(&Cache::within(Path::new(env!("CARGO_TARGET_TMPDIR"))), Toolchain::find()?);
        builder.optimise = self.optimise;
        let jobs: Vec<Job> = self.programs.iter().map(|program| job(program)).collect();
        builder.batch(jobs.iter().map(|job| (job, self.level)))
    }

    fn check(&self, program: &Path, stress: bool) -> Result<(), Failed> {
        let batch = self.batch.get_or_init(|| self.build().map_err(|error| error.to_string())).as_ref()?;
        let position = self.programs.iter().position(|built| built == program).ok_or("not selected")?;
        check(program, batch.command(position).envs(stress.then_some(("FERROLOG_STRESS", "1"))))
    }
}

fn trial(way: &str, program: &Path, check: impl FnOnce(&Path) -> Result<(), Failed> + Send + 'static) -> Trial {
    let (name, program) = (program.strip_prefix(root()).unwrap().with_extension(""), program.to_owned());
    let is_routine = ["run", "O0", "O2"].contains(&way) || is_thorough(&program);
    let name = format!("{way}::{}", name.display());
    Trial::test(name, move || check(&program)).with_ignored_flag(!is_routine)
}

fn main() {
    let arguments = Arguments::from_args();
    let mut found = Vec::new();
    programs(&root().join("tests/cases"), &mut found);
    programs(&root().join("examples"), &mut found);
    programs(&root().join("benches"), &mut found);
    found.sort();

    let mut trials = Vec::new();
    for program in &found {
        trials.push(trial("run", program, |program| check(program, ferrolog("run", program).arg("--"))));
        trials.push(trial("O0", program, check_packed));
    }
    for (level, name, optimise) in
        [(Level::Blocks, "O1", false), (Level::Direct, "O2", false), (Level::Direct, "O2", true)]
    {
        let is_member = |program: &&PathBuf| level == Level::Blocks || is_thorough(program) == optimise;
        let found: Vec<PathBuf> = found.iter().filter(is_member).cloned().collect();
        let ways = [(name.to_owned(), false), (format!("{name}-stress"), true)];
        let is_selected = |program: &&PathBuf| {
            let mut trials = ways.iter().map(|(way, _)| trial(way, program, |_| Ok(())));
            trials.any(|trial| !arguments.is_filtered_out(&trial) && !arguments.is_ignored(&trial))
        };
        let programs = found.iter().filter(is_selected).cloned().collect();
        let compiled = Arc::new(Compiled { level, optimise, programs, batch: OnceLock::new() });
        for (program, (way, stress)) in found.iter().flat_map(|program| ways.clone().map(|way| (program, way))) {
            let compiled = compiled.clone();
            trials.push(trial(&way, program, move |program| compiled.check(program, stress)));
        }
    }
    libtest_mimic::run(&arguments, trials).exit();
}
