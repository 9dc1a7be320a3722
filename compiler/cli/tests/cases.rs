//! Runs each Prolog program under `tests/cases`, `examples` and `benches` that has a `.out` file beside it.
//!
//! A program defines `main/0`; `NAME.out` is its exact standard output and `NAME.in`, if there is one, its input.
//! A comment `% options: ...` gives further command-line options.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};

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

fn options(program: &Path) -> Vec<String> {
    let text = String::from_utf8_lossy(&std::fs::read(program).unwrap()).into_owned();
    let line = text.lines().find_map(|line| line.strip_prefix("% options:")).unwrap_or_default();
    line.split_whitespace().map(str::to_owned).collect()
}

fn check(program: &Path, command: &mut Command) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let input = File::open(program.with_extension("in")).map_or(Stdio::null(), Stdio::from);
    let output = command.current_dir(folder.path()).stdin(input).output()?;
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

fn main() {
    let mut found = Vec::new();
    programs(&root().join("tests/cases"), &mut found);
    programs(&root().join("examples"), &mut found);
    programs(&root().join("benches"), &mut found);
    found.sort();
    let trial = |program: PathBuf| {
        let name = program.strip_prefix(root()).unwrap().with_extension("");
        Trial::test(format!("run::{}", name.display()), move || {
            let mut command = Command::new(env!("CARGO_BIN_EXE_ferrolog"));
            check(&program, command.arg("run").arg(&program).args(["-g", "main"]).args(options(&program)))
        })
    };
    libtest_mimic::run(&Arguments::from_args(), found.into_iter().map(trial).collect()).exit();
}
