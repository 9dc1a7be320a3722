//! `ferrolog test`, and the options that say where a program's files are.

use std::path::Path;
use std::process::Command;

/// The exit status, standard output and standard error of `ferrolog` in `folder`.
fn ferrolog(folder: &Path, arguments: &[&str]) -> (Option<i32>, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_ferrolog")).current_dir(folder).args(arguments).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn every_option_is_judged_and_reported() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/plunit");
    let (status, printed, reported) = ferrolog(&folder, &["test", "options.pl"]);
    assert_eq!(printed, "an unfinished line\n2 blocked\n1 fixme\n2 skipped\n21 passed, 11 failed\n");
    assert_eq!(reported, std::fs::read_to_string(folder.join("options.err")).unwrap());
    assert_eq!(status, Some(1));
}

#[test]
fn units_of_one_name_in_two_files_both_run() {
    let unit = ":- begin_tests(same).\ntest(arguments) :- current_prolog_flag(argv, [x]).\n:- end_tests(same).\n";
    let folder = folder_of(&[("a.pl", unit), ("b.pl", unit)]);
    let ran = ferrolog(folder.path(), &["test", "a.pl", "b.pl", "--", "x"]);
    assert_eq!(ran, (Some(0), "2 passed, 0 failed\n".to_owned(), String::new()));
}

#[test]
fn what_cannot_be_loaded_costs_only_the_tests_that_need_it() {
    let text = ":- use_module([library(nonesuch), part]).\n:- nonesuch.\n:- begin_tests(u).\n\
                test(a) :- nonesuch.\ntest(b) :- a b.\ntest(c) :- part.\n:- end_tests(u).\n";
    let folder = folder_of(&[("a.pl", text), ("part.pl", "part.\n")]);
    let (status, printed, _) = ferrolog(folder.path(), &["test", "--keep-going", "a.pl"]);
    assert_eq!((status, printed.as_str()), (Some(1), "1 passed, 1 failed\n"));
}

#[test]
fn run_tests_takes_a_selection() {
    let text = ":- begin_tests(u).\ntest(good).\ntest(bad) :- fail.\n:- end_tests(u).\n";
    let folder = folder_of(&[("a.pl", text)]);
    let status = |goal| ferrolog(folder.path(), &["run", "a.pl", "-g", goal]).0.unwrap();
    assert_eq!(["run_tests(u:good)", "run_tests([u])", "run_tests(other)"].map(status), [0, 1, 2]);
}

#[test]
fn an_alias_names_a_folder() {
    let main = ":- use_module(library(mine)).\n:- use_module(library(lists)).\nmain :- mine(X), writeln(X).\n";
    let folder = folder_of(&[("main.pl", main), ("my lib/mine.pl", ":- module(mine, [mine/1]).\nmine(found).\n")]);
    let ran = ferrolog(folder.path(), &["run", "main.pl", "-p", "library=absent", "-p", "library=my lib"]);
    assert_eq!(ran, (Some(0), "found\n".to_owned(), String::new()));
}

#[test]
fn make_loads_what_has_changed() {
    let main = ":- ensure_loaded(part).\n\
                main :- forall(p(X), writeln(X)), tell('part.pl'), writeln(':- table p/1. p(new).'), told,\n\
                make, forall(p(X), writeln(X)).\n";
    let folder = folder_of(&[("main.pl", main), ("part.pl", ":- table p/1. p(old).\n")]);
    assert_eq!(ferrolog(folder.path(), &["run", "main.pl"]), (Some(0), "old\nnew\n".to_owned(), String::new()));
}

#[test]
fn the_tests_of_the_spreadsheet_example_pass() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/spreadsheet");
    let (status, printed, reported) = ferrolog(&folder, &["test", "spreadsheet.plt"]);
    assert!(status == Some(0) && printed.ends_with(" passed, 0 failed\n"), "{printed}{reported}");
}
