//! With no terminal. `tests/toplevel/NAME.in` holds queries, and `NAME.out` all that they print.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Command, Stdio};

use crate::{FERROLOG, folder, own};

/// The exit status of `ferrolog`, and its standard output and standard error as one.
fn ferrolog(arguments: &[&str], input: &str) -> (Option<i32>, String) {
    let (folder, mut queries, (mut reader, writer)) =
        (folder(), tempfile::tempfile().unwrap(), std::io::pipe().unwrap());
    queries.write_all(input.as_bytes()).and_then(|()| queries.rewind()).unwrap();
    let mut command = Command::new(FERROLOG);
    command.args(arguments).current_dir(&folder).stdin(queries).stdout(writer.try_clone().unwrap()).stderr(writer);
    let (mut child, mut printed) = (command.spawn().unwrap(), String::new());
    drop(command);
    reader.read_to_string(&mut printed).unwrap();
    (child.wait().unwrap().code(), printed)
}

/// Text with each variable of the form `_123` as `_`.
fn unnumbered(text: &str) -> String {
    let mut pieces = text.split('_');
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()));
    std::iter::once(first).chain(rest).collect::<Vec<_>>().join("_")
}

fn check_transcript(name: &str, tidy: fn(&str) -> String) {
    let path = own("tests/toplevel").join(name);
    let queries = std::fs::read_to_string(path.with_extension("in")).unwrap();
    let (status, printed) = ferrolog(&["repl", "program.pl"], &queries);
    if std::env::var_os("FERROLOG_UPDATE").is_some() {
        std::fs::write(path.with_extension("out"), tidy(&printed)).unwrap();
    }
    assert_eq!((status, tidy(&printed)), (Some(0), std::fs::read_to_string(path.with_extension("out")).unwrap()));
}

#[test]
fn answers_are_written_as_swi_prolog_writes_them() {
    check_transcript("answers", str::to_owned);
}

#[test]
fn it_gives_help_and_recalls_earlier_answers() {
    check_transcript("helping", unnumbered);
}

#[test]
fn the_toplevel_outlives_errors() {
    check_transcript("errors", str::to_owned);
}

#[test]
fn undefined_answers_come_with_their_conditions() {
    check_transcript("undefined", str::to_owned);
}

#[test]
fn the_tracer_shows_each_port() {
    check_transcript("ports", unnumbered);
}

#[test]
fn an_answer_shows_the_chr_store_and_the_next_starts_without_it() {
    let solver = own("tests/cases/library/chr/interval.chr");
    let (_, printed) = ferrolog(&["repl", solver.to_str().unwrap()], "within(X, 1, 5), dif(X, 2).\ntrue.\n");
    assert_eq!(printed, "within(X, 1, 5),\ndif(X, 2).\n\ntrue.\n\n");
}

#[test]
fn endless_answers_stop_at_the_limit() {
    let answers: Vec<String> = (1..=100).map(|number| format!("X = {number}")).collect();
    let expected = answers.join(" ;\n") + " .\n% Stopped after 100 answers; there may be more.\n\ntrue.\n\n";
    assert_eq!(ferrolog(&[], "between(1, inf, X).\ntrue.\n"), (Some(0), expected));
}

#[test]
fn only_a_program_with_nothing_to_run_opens_the_toplevel() {
    let folder = tempfile::tempdir().unwrap();
    for (text, command, printed) in [
        (":- dynamic p/1.", "run", "false.\n\n"),
        (":- writeln(ran).", "run", "ran\n"),
        (":- initialization(writeln(ran)).", "run", "ran\n"),
        ("main :- writeln(ran).", "run", "ran\n"),
        ("main :- writeln(ran). p(1).", "repl", "X = 1.\n\n"),
    ] {
        let file = folder.path().join("start.pl");
        std::fs::write(&file, text).unwrap();
        assert_eq!(ferrolog(&[command, file.to_str().unwrap()], "p(X).\n"), (Some(0), printed.to_owned()), "{text}");
    }
    assert_eq!(ferrolog(&["repl"], "halt(3).\nwriteln(late).\n"), (Some(3), String::new()));
}

/// The figures are those of SWI-Prolog 9.0.4 for `leash(-all), trace, main`, reduced in the same way.
#[test]
fn the_trace_of_sudoku_has_the_calls_exits_and_failures_of_swi_prologs() {
    let (_, printed) = ferrolog(&["run", own("examples/sudoku.pl").to_str().unwrap(), "-g", "trace, main"], "");
    let is_own = |goal: &str| ["main", "puzzle", "sudoku", "complete"].iter().any(|name| goal.starts_with(name));
    let ports: Vec<String> = (printed.lines())
        .filter_map(|line| Some((line.trim_start().split_once(": (")?.0, line.split_once(") ")?.1)))
        .filter(|&(port, goal)| port != "Redo" && is_own(goal))
        .map(|(port, goal)| format!("{port}: {}\n", unnumbered(goal)))
        .collect();
    let count = |start: &str| ports.iter().filter(|line| line.starts_with(start)).count();
    assert_eq!(
        ["Call: complete", "Exit: complete", "Fail: complete", "Fail: sudoku"].map(count),
        [1714, 1714, 1714, 1]
    );
    let fnv_1a = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    assert_eq!((ports.len(), ports.concat().bytes().fold(0x811c_9dc5, fnv_1a)), (5149, 0xc484_0719));
}

/// The tracer runs clauses in its own way, so the programs that pin down control must not notice it.
#[test]
fn tracing_changes_no_answer() {
    let (folder, mut checked) = (folder(), 0);
    for group in ["tests/cases/semantics", "tests/cases/modules"] {
        for path in std::fs::read_dir(own(group)).unwrap().map(|entry| entry.unwrap().path()) {
            let Ok(expected) = std::fs::read_to_string(path.with_extension("out")) else { continue };
            // A traced call is never a last call, so a test of deep recursion would take minutes.
            if path.extension().is_none_or(|extension| extension != "pl") || path.ends_with("core_deep_recursion.pl") {
                continue;
            }
            let mut command = Command::new(FERROLOG);
            command.stdin(File::open(path.with_extension("in")).map_or(Stdio::null(), Stdio::from));
            command.arg("run").arg(&path).args(["-g", "visible(none), trace, main"]).current_dir(&folder);
            let text = std::fs::read_to_string(&path).unwrap();
            command
                .args(text.lines().filter_map(|line| line.strip_prefix("% options:")).flat_map(str::split_whitespace));
            assert_eq!(String::from_utf8(command.output().unwrap().stdout).unwrap(), expected, "{}", path.display());
            checked += 1;
        }
    }
    assert!(checked > 10);
}
