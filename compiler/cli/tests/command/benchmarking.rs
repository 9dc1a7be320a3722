//! `bench` reports on every system that agrees with the interpreter. No test depends on how long anything takes.

use serde_json::Value;

use crate::{Ended, Project};

#[test]
fn the_table_the_data_and_the_chart_cover_both_systems() {
    let project = Project::of(&[("a.pl", "show :- current_prolog_flag(argv, [x]), write(1 < 2), nl.\n")]);
    let options = ["--runs", "2", "--json", "a.json", "--svg", "a.svg", "--", "x"];
    let ended = project.ferrolog(&[&["bench", "a.pl", "-g", "1 < 2, show"], &options[..]].concat());
    assert_eq!(ended.status, Some(0), "{ended:?}");
    let names: Vec<_> = ended.stdout.lines().skip(2).filter_map(|row| row.split_whitespace().nth(1)).collect();
    assert_eq!(names, ["interpreted", "compiled"]);
    let data: Value = serde_json::from_str(&project.read("a.json")).unwrap();
    let [interpreted, compiled] = [&data["systems"][0], &data["systems"][1]];
    assert!(interpreted["load_seconds"].is_f64() && interpreted["build_seconds"].is_null(), "{data}");
    assert!(compiled["load_seconds"].is_null() && compiled["build_seconds"].is_f64(), "{data}");
    assert_eq!(compiled["whole_runs_seconds"].as_array().unwrap().len(), 2);
    assert!(compiled["peak_memory_bytes"].as_u64().unwrap() > 0);
    assert!(project.read("a.svg").contains("<title>a.pl -g 1 &lt; 2, show x</title>"));
}

#[test]
fn output_that_differs_is_an_error_unless_it_is_ignored() {
    let program = ":- initialization(main).
        main :- ( exists_file(seen) -> writeln(again) ; writeln(first) ), tell(seen), told.\n";
    let project = Project::of(&[("a.pl", program)]);
    let ended = project.ferrolog(&["bench", "a.pl"]);
    let message = r#"compiled: at line 1 it prints "again\n", and interpreted prints "first\n""#;
    assert!(ended.status == Some(1) && ended.stdout.is_empty() && ended.stderr.contains(message), "{ended:?}");

    std::fs::remove_file(project.path("seen")).unwrap();
    let ended = project.ferrolog(&["bench", "a.pl", "--ignore-output", "--runs", "1", "--json", "-"]);
    let data: Value = serde_json::from_str(&ended.stdout).unwrap();
    assert!(data["systems"][0]["load_seconds"].is_null(), "this program works while it loads: {data}");
}

#[test]
fn a_peer_that_is_missing_or_fails_is_left_out() {
    // SWI-Prolog has no fd_domain/3, and GNU Prolog has no strings.
    let project = Project::of(&[("a.pl", "main :- fd_domain(_, 1, 2), \"a\" \\= [_].\n")]);
    let ended = project.ferrolog(&["bench", "a.pl", "-g", "main", "--runs", "1", "--against", "swipl,gprolog"]);
    assert_eq!((ended.status, ended.stdout.lines().count()), (Some(0), 4), "{ended:?}");
    assert!(ended.stderr.contains("left out swipl -O: ") && ended.stderr.contains("left out gprolog"), "{ended:?}");
}

#[test]
fn bad_input_is_refused() {
    let project = Project::of(&[("a.pl", "main :- throw(oops).\n")]);
    let refusals: &[(&[&str], &str)] = &[
        (&["bench", "a.pl"], "interpreted: exit status: 2"),
        (&["bench", "none.pl"], "`none.pl` does not exist"),
        (&["bench", "a.pl", "--json", "a.pl"], "the output `a.pl` looks like a source file"),
        (&["bench", "a.pl", "--svg", "."], "the output `.` is not an ordinary file"),
        (&["bench", "a.pl", "--svg", "none/a.svg"], "cannot write `none/a.svg`"),
        (&["bench", "a.pl", "--svg", "-", "--json", "-"], "name the same place"),
    ];
    for (arguments, message) in refusals {
        let Ended { status, stderr, .. } = project.ferrolog(arguments);
        assert!(status == Some(1) && stderr.contains(message), "{arguments:?}: {stderr}");
    }
}
