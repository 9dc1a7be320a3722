//! Running files of programs in every way, and comparing what they print with what the interpreter does.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ferrolog_cli::{Batch, Builder, Cache, Job, Toolchain};
use ferrolog_compiler::Level;
use ferrolog_runtime::session::Settings;

use crate::text::{Program, SUFFIX};

const LEVELS: [(Level, &str); 2] = [(Level::Blocks, "-O 1"), (Level::Direct, "-O 2")];
const PATIENCE: Duration = Duration::from_secs(30);

/// What became of a program.
#[derive(Clone, PartialEq)]
pub enum Verdict {
    Agreed,
    /// The run of its file ended before reaching it.
    Unreached,
    Fault {
        way: String,
        detail: String,
    },
}

/// The source of a file of programs.
pub fn source(programs: &[Program]) -> String {
    let mut source = include_str!("driver.pl").to_owned();
    if programs.iter().any(|program| program.0.contains(" #")) {
        source += ":- use_module(library(clpfd)).\n";
    }
    for (position, program) in programs.iter().enumerate() {
        source += &Program(format!("\nprogram(program{SUFFIX}).\n{}", program.0)).source(position);
    }
    source
}

/// What each program that was begun printed. If the run ended early, the last one's text says how.
fn outputs(command: &mut Command, folder: &Path) -> Vec<String> {
    let [out, err] = ["out", "err"].map(|name| folder.join(name));
    command.stdin(Stdio::null()).stdout(File::create(&out).unwrap()).stderr(File::create(&err).unwrap());
    let (mut child, start) = (command.env("FERROLOG_MEMORY_LIMIT", "256m").spawn().unwrap(), Instant::now());
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    let (status, read) =
        (child.wait().unwrap(), |path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned());
    let printed = read(&out);
    let text = match printed.strip_suffix("@@ end\n").filter(|_| status.success()) {
        Some(text) => text.to_owned(),
        None => format!(
            "{}{printed}{ENDED} {status}: {}",
            if printed.is_empty() { "@@ " } else { "" },
            read(&err).replace('\n', " ")
        ),
    };
    text.split("@@ ").skip(1).map(str::to_owned).collect()
}

const ENDED: &str = "ended with";

fn difference(expected: &str, printed: &str) -> String {
    let same = expected.lines().zip(printed.lines()).take_while(|(expected, printed)| expected == printed).count();
    let [expected_line, printed_line] = [expected, printed].map(|text| text.lines().nth(same).unwrap_or("nothing"));
    let query = expected.lines().take(same).filter(|line| line.starts_with("?-")).last().unwrap_or_default();
    format!("{query}\ninterpreted: {expected_line}\n  this way: {printed_line}")
}

/// Compares ways of running.
pub struct Judge {
    builder: Builder,
    /// Whether to compare the interpreter with `swipl`, instead of with compiled code.
    against_swipl: bool,
}

impl Judge {
    pub fn new(against_swipl: bool) -> Judge {
        let cache = Cache::within(Path::new(env!("CARGO_TARGET_TMPDIR")));
        let mut builder = Builder::new(&cache, Toolchain::find().unwrap()).unwrap();
        builder.optimise = false;
        Judge { builder, against_swipl }
    }

    /// The verdict on each program of each file. All go to rustc at once.
    pub fn verdicts(&self, files: &[Vec<Program>]) -> Vec<Verdict> {
        let folder = tempfile::tempdir().unwrap();
        let paths: Vec<PathBuf> = (0..files.len()).map(|index| folder.path().join(format!("{index}.pl"))).collect();
        paths.iter().zip(files).for_each(|(path, programs)| std::fs::write(path, source(programs)).unwrap());
        let batch = match (!self.against_swipl).then(|| self.build(&paths)).transpose() {
            Ok(batch) => batch,
            Err(complaint) => return self.bisect(files, complaint),
        };
        let judge = |(index, (path, programs)): (usize, (&PathBuf, &Vec<Program>))| {
            let expected = outputs(&mut interpreter(path), folder.path());
            let mut verdicts = vec![Verdict::Agreed; programs.len()];
            for (way, mut command) in ways(path, batch.as_ref(), index) {
                let printed = outputs(&mut command, folder.path());
                for (position, verdict) in verdicts.iter_mut().enumerate().filter(|(_, it)| **it == Verdict::Agreed) {
                    *verdict = match (expected.get(position), printed.get(position)) {
                        (Some(expected), _) if let Some(at) = expected.find(ENDED) => {
                            Verdict::Fault { way: "interpreted".to_owned(), detail: expected[at..].to_owned() }
                        }
                        (Some(expected), Some(printed)) if self.agree(expected, printed) => Verdict::Agreed,
                        (Some(expected), Some(printed)) => {
                            Verdict::Fault { way: way.clone(), detail: difference(expected, printed) }
                        }
                        _ => Verdict::Unreached,
                    };
                }
            }
            verdicts
        };
        paths.iter().zip(files).enumerate().flat_map(judge).collect()
    }

    /// Of a goal with several things wrong, SWI-Prolog may name another, so its errors are not told apart.
    fn agree(&self, expected: &str, printed: &str) -> bool {
        let lines = |text| str::lines(text).map(|line| line.split("error(").next());
        expected == printed || self.against_swipl && lines(expected).eq(lines(printed))
    }

    fn build(&self, paths: &[PathBuf]) -> Result<Batch, String> {
        let jobs: Vec<Job> = paths.iter().map(|path| job(path)).collect();
        let jobs = jobs.iter().flat_map(|job| LEVELS.map(|(level, _)| (job, level)));
        let built = catch_unwind(AssertUnwindSafe(|| self.builder.batch(jobs)));
        built.map_err(|_| "the compiler panicked".to_owned())?.map_err(|error| error.to_string())
    }

    /// Finds the programs that cannot be built.
    fn bisect(&self, files: &[Vec<Program>], complaint: String) -> Vec<Verdict> {
        match files {
            [only] if only.len() == 1 => vec![Verdict::Fault { way: "built".to_owned(), detail: complaint }],
            [only] => only.chunks(only.len().div_ceil(2)).flat_map(|half| self.verdicts(&[half.to_vec()])).collect(),
            _ => files.chunks(files.len().div_ceil(2)).flat_map(|half| self.verdicts(half)).collect(),
        }
    }
}

/// The job of running a file of programs.
pub fn job(path: &Path) -> Job {
    Job {
        files: vec![path.to_owned()],
        settings: Settings { goal: Some("main".to_owned()), ..Settings::default() },
        ..Job::default()
    }
}

fn interpreter(path: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferrolog"));
    command.arg("run").arg(path).args(["-g", "main"]);
    command
}

/// The other ways to run the file at `index`.
fn ways(path: &Path, batch: Option<&Batch>, index: usize) -> Vec<(String, Command)> {
    let Some(batch) = batch else {
        let mut swipl = Command::new("swipl");
        swipl.env("LC_ALL", "C.UTF-8").args(["-q", "--on-error=print", "-g", "main", "-t", "halt"]).arg(path);
        return vec![("in swipl".to_owned(), swipl)];
    };
    let mut ways = Vec::new();
    for (offset, (_, name)) in LEVELS.into_iter().enumerate() {
        let [plain, mut stressed] = [(); 2].map(|()| batch.command(index * LEVELS.len() + offset));
        stressed.env("FERROLOG_STRESS", "1");
        ways.extend([(format!("at {name}"), plain), (format!("at {name} with FERROLOG_STRESS=1"), stressed)]);
    }
    ways
}
