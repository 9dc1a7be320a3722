//! `build --train`, and builds that are given a profile.

use std::io::Write;
use std::process::Stdio;

use crate::{Ended, Project};

const TRAINED: &str = include_str!("../../../../tests/profiles/trained.pl");
const SMALL: &str = "[10,[1,2,3]]\n";
const ODD: &str = "[mended(-1,1),mended(-1,2)]\ncaught(bad(zero))\n";

fn trained_project() -> Project {
    let project = Project::of(&[("trained.pl", TRAINED)]);
    let arguments = ["build", "trained.pl", "--train", "--save-profile", "kept", "--", "small"];
    assert_eq!(project.ferrolog(&arguments), Ended::well(SMALL));
    project
}

fn procedures(project: &Project) -> String {
    project.ferrolog(&["explain", "trained.pl", "--profile", "kept", "--dump", "analyse"]).stdout
}

#[test]
fn what_has_run_is_native_and_the_rest_still_works() {
    let project = trained_project();
    assert_eq!(project.execute("trained", &["small"]), Ended::well(SMALL));
    assert_eq!(project.execute("trained", &["odd"]), Ended::well(ODD));
    assert_eq!(project.execute("trained", &["native"]), Ended::well("[total/3,checked/2]\n"));
    // Without the profile, the cache must not give the same executable.
    assert_eq!(project.ferrolog(&["build", "trained.pl"]), Ended::well(""));
    assert_eq!(project.execute("trained", &["native"]), Ended::well("[total/3,checked/2,mend/2,odd/0]\n"));
}

#[test]
fn a_call_that_was_never_made_leaves_its_caller_direct() {
    let project = trained_project();
    let (text, plain) =
        (procedures(&project), project.ferrolog(&["explain", "trained.pl", "--dump", "analyse"]).stdout);
    let headline = |text: &str| text.lines().find(|line| line.starts_with("total(")).unwrap().to_owned();
    assert!(text.contains("deoptimise for mend(") && !text.contains("\nmend("), "{text}");
    assert!(headline(&text).contains("det") && !headline(&text).contains("nondet"), "{text}");
    assert!(headline(&plain).contains("nondet"), "{plain}");
    // A call that was made is compiled, and so is one that a kernel could make.
    assert!(!text.contains("deoptimise for checked(") && !text.contains("deoptimise for halved("), "{text}");
}

#[test]
fn an_argument_that_was_always_bound_is_taken_to_be() {
    let text = procedures(&trained_project());
    assert!(text.contains("\nchoose(ground, "), "{text}");
    assert!(text.contains("\neither(any)"), "{text}");
}

#[test]
fn a_rule_has_the_heat_of_the_goals_that_it_passes_on() {
    let ballast = "a, ".repeat(2000);
    let text = format!(
        "main :- forall(between(1, 20000, N), ballast(N)), busy(_), idle(_).
         ballast(N) :- N > 0 -> true ; print([{ballast}a]).
         first(Goal) :- Goal, !.
         busy(X) :- first((between(1, 20000, X), is_last(X))).
         idle(X) :- first((between(1, 20000, X), is_first(X))).
         is_last(20000).
         is_first(1)."
    );
    let project = Project::of(&[("trained.pl", &text)]);
    assert_eq!(project.ferrolog(&["build", "trained.pl", "--train", "--save-profile", "kept"]), Ended::well(""));
    let text = procedures(&project);
    assert!(text.contains("\nbusy(") && !text.contains("\nidle("), "{text}");
}

#[test]
fn only_what_a_profile_finds_less_than_hot_unifies_out_of_line() {
    let ballast = "c, ".repeat(700);
    let text = format!(
        "main :- forall(between(1, 20000, N), step(N)), term_variables(f(_), [Y]), warm(Y).
         step(N) :- term_variables(f(_), [X]), hot(X), ballast(N).
         ballast(N) :- N > 0 -> true ; print([{ballast}c]).
         hot(a).
         warm(b) :- nl."
    );
    let project = Project::of(&[("trained.pl", &text)]);
    assert_eq!(project.ferrolog(&["build", "trained.pl", "--train", "--save-profile", "kept"]).status, Some(0));
    let in_line = |options: &[&str]| {
        let rust = project.ferrolog(&[&["explain", "trained.pl", "--dump", "rust"], options].concat()).stdout;
        assert!(rust.contains("fn warm_"), "{rust}");
        let matches: Vec<&str> = rust.lines().filter(|line| line.contains("match_constant")).collect();
        ["atom::A)", "atom::B)"].map(|atom| matches.iter().any(|line| line.contains(atom)))
    };
    assert_eq!([in_line(&["--profile", "kept"]), in_line(&[])], [[true, false], [true, true]]);
}

#[test]
fn a_stale_profile_changes_no_answer() {
    let project = trained_project();
    let digests = |profile: &str| profile.lines().filter(|line| line.starts_with("# ")).collect::<Vec<_>>().join("\n");
    let first = digests(&project.read("kept"));
    // Counts are exact, and do not depend on where the clauses stand.
    project.write("trained.pl", &format!("% A comment.\n\n{TRAINED}"));
    project.ferrolog(&["build", "trained.pl", "--train", "--save-profile", "kept", "--", "small"]);
    assert_eq!(digests(&project.read("kept")), first);

    project.write("trained.pl", &TRAINED.replace("X > 0", "X > 3"));
    let ended = project.ferrolog(&["build", "trained.pl", "--use-profile", "kept"]);
    assert!(ended.status == Some(0) && ended.stderr.contains("the profile is stale for 1 of the "), "{ended:?}");
    assert!(!procedures(&project).contains("deoptimise for mend("));
    for argument in ["small", "odd"] {
        let expected = project.ferrolog(&["run", "trained.pl", "--", argument]).stdout;
        assert_eq!(project.execute("trained", &[argument]).stdout, expected);
    }
}

#[test]
fn the_run_has_the_input_and_its_files_are_compiled() {
    let main = "main :- read(File), consult(File), step(3), ( '$native'(step/1) -> writeln(native) ; true ).\n";
    let plugin = "step(0) :- !.\nstep(N) :- M is N-1, step(M).\n";
    let project = Project::of(&[("main.pl", main), ("plugin.pl", plugin)]);
    let answer = |command: &mut std::process::Command| {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"plugin.\n").unwrap();
        let output = child.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    assert_eq!(answer(&mut project.command(&["build", "main.pl", "--train"])), (Some(0), String::new()));
    let mut executable = std::process::Command::new(project.path("main"));
    assert_eq!(answer(executable.current_dir(project.path(""))), (Some(0), "native\n".to_owned()));
}

#[test]
fn the_files_of_the_profiler_serve_too() {
    let project = Project::of(&[("trained.pl", TRAINED)]);
    let arguments = ["run", "--profile", "trained.pl", "--", "small"];
    Ended::of(project.command(&arguments).env("FERROLOG_PROFILE_OUTPUT", "kept"));
    assert!(procedures(&project).contains("deoptimise for mend("));

    project.write("kept", "# ferrolog profile, format v1\nmain/0;run/1;total/3 700\n");
    assert_eq!(project.ferrolog(&["build", "trained.pl", "--use-profile", "kept"]), Ended::well(""));
    assert_eq!(project.execute("trained", &["odd"]), Ended::well(ODD));
    assert!(project.execute("trained", &["native"]).stdout.starts_with("[total/3"));
    assert!(!procedures(&project).contains("\nodd"));
}

#[test]
fn what_cannot_guide_a_build_is_refused() {
    let project = Project::of(&[("trained.pl", TRAINED)]);
    for (profile, complaint) in [
        ("main :- true.\n", "it does not hold the folded stacks of a profiled run"),
        ("# ferrolog profile, format v2\n# ran\t3\t\tmain/0\n", "its end is missing"),
        ("# ferrolog profile, format v2\n# call\t3\tz\t\t\tp/1\n# end\n", "line 2 is damaged"),
    ] {
        project.write("kept", profile);
        let ended = project.ferrolog(&["build", "trained.pl", "--use-profile", "kept"]);
        assert!(ended.status == Some(1) && ended.stderr.contains(complaint), "{ended:?}");
    }
    for (options, complaint) in [
        (&["--save-profile", "trained.pl"], "it exists, and is not a profile"),
        (&["-o", "trained.pl"], "is one of the program's source files"),
        (&["-O", "0"], "has no use for a profile"),
    ] {
        let ended = project.ferrolog(&[&["build", "trained.pl", "--train"], &options[..], &["--", "small"]].concat());
        assert!(ended.status == Some(1) && ended.stdout.is_empty() && ended.stderr.contains(complaint), "{ended:?}");
    }
    assert_eq!((project.read("trained.pl"), project.listing("").len()), (TRAINED.to_owned(), 2));
}

#[test]
fn a_run_that_fails_is_reported_and_the_build_goes_on() {
    let project = Project::of(&[("trained.pl", TRAINED)]);
    let ended = project.ferrolog(&["build", "trained.pl", "--train", "--emit", "rust", "-o", "-", "--", "neither"]);
    assert!(ended.status == Some(0) && ended.stderr.contains("the training run ended with"), "{}", ended.stderr);
    assert!(ended.stdout.starts_with("//! A Prolog program"));
}
