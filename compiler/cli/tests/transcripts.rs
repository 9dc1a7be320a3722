//! Runs the commands that Markdown pages show, and compares what they print with the page.
//!
//! A page runs in a copy of its folder's Prolog files, to which each `prolog` block that starts with `% NAME.pl` is
//! added. In a `console` block, each line that starts with `$ ` is a shell command; the lines after it are its standard
//! output and error, and `[exit N]` unless it succeeded. `UPDATE_TRANSCRIPTS=1` rewrites the pages.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The Prolog files in a folder and those below it.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "pl")).collect()
}

fn run(command: &str, folder: &Path) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_ferrolog")).parent().unwrap().to_owned();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .env("PATH", std::env::join_paths([binaries].into_iter().chain(std::env::split_paths(&path))).unwrap())
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let status = output.status.code().filter(|&code| code != 0).map(|code| format!("[exit {code}]\n"));
    String::from_utf8(output.stdout).unwrap() + &status.unwrap_or_default()
}

/// The page with what its commands print now.
fn replayed(page: &str, folder: &Path) -> String {
    let replay = |(position, block): (usize, &str)| match block.split_once('\n').filter(|_| position % 2 == 1) {
        Some(("console", lines)) => {
            let commands = lines.lines().filter_map(|line| line.strip_prefix("$ "));
            commands
                .fold("console\n".to_owned(), |text, command| format!("{text}$ {command}\n{}", run(command, folder)))
        }
        Some(("prolog", text)) => {
            let name = text.lines().next().and_then(|line| line.strip_prefix("% ")).filter(|it| it.ends_with(".pl"));
            name.inspect(|name| std::fs::write(folder.join(name), text).unwrap());
            block.to_owned()
        }
        _ => block.to_owned(),
    };
    page.split("```").enumerate().map(replay).collect::<Vec<_>>().join("```")
}

/// Without the numbers in the names of unbound variables, which depend on where they lie in the heap.
fn unnumbered(text: &str) -> String {
    text.split(" _").map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit())).collect::<Vec<_>>().join(" _")
}

fn check(page: &str) {
    let (path, folder) = (root().join(page), tempfile::tempdir().unwrap());
    for source in sources(path.parent().unwrap()) {
        let copy = folder.path().join(source.strip_prefix(path.parent().unwrap()).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(source, copy).unwrap();
    }
    let expected = std::fs::read_to_string(&path).unwrap();
    let actual = replayed(&expected, folder.path());
    if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
        return std::fs::write(path, actual).unwrap();
    }
    let (expected, actual) = (unnumbered(&expected), unnumbered(&actual));
    let same = expected.lines().zip(actual.lines()).take_while(|(expected, actual)| expected == actual).count();
    let from = |text: &str| text.lines().skip(same).take(12).collect::<Vec<_>>().join("\n");
    assert!(
        actual == expected,
        "{page}:{} has\n{}\n\nbut now it would have\n{}",
        same + 1,
        from(&expected),
        from(&actual)
    );
}

#[test]
fn warnings() {
    check("tests/check/warnings.md");
}

#[test]
fn commands_that_warn() {
    check("tests/check/commands.md");
}

#[test]
fn explanations() {
    check("tests/explain/explain.md");
}

#[test]
fn manual_of_diagnostics() {
    check("docs/diagnostics.md");
}

#[test]
fn manual_of_the_macro() {
    check("docs/macro.md");
}

#[test]
fn tutorial() {
    check("docs/tutorial.md");
}

#[test]
fn examples_and_libraries_have_no_warnings() {
    for source in [sources(&root().join("examples")), sources(&root().join("runtime/library"))].concat() {
        let text = std::fs::read_to_string(&source).unwrap();
        let options = text.lines().find_map(|line| line.strip_prefix("% options:")).unwrap_or_default();
        let command = format!("ferrolog check {options} {}", source.file_name().unwrap().display());
        assert_eq!(run(&command, source.parent().unwrap()), "");
    }
}

#[test]
fn declarations() {
    check("tests/check/declarations.md");
}
