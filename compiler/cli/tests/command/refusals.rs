//! Bad input gets a message and a status, and costs nothing that was there before.

use crate::{Ended, Project};

fn project() -> Project {
    let main = ":- include(part).\nmain :- p.\n";
    Project::of(&[("a.pl", main), ("part", "p.\n"), ("bad.pl", "p :- a b.\nmain.\n"), ("full/x", ""), ("old", "old")])
}

#[test]
fn each_refusal_names_its_cause() {
    let project = project();
    let before = project.listing(".");
    let refusals: &[(&[&str], &str)] = &[
        (&["run", "a.pl", "none.pl"], "`none.pl` does not exist"),
        (&["build", "none.pl", "-o", "old"], "`none.pl` does not exist"),
        (&["build", "full"], "`full` is a folder, not a source file"),
        (&["build", "bad.pl", "-o", "old"], "bad.pl:1:8"),
        (&["run", "--compiled", "bad.pl"], "the program has syntax errors"),
        (&["build", "a.pl", "-g", "main(", "-o", "old"], "the goal:1:"),
        (&["build", "a.pl", "-o", "./a.pl"], "the output `./a.pl` is one of the program's source files"),
        (&["build", "a.pl", "-o", "full/../part"], "is one of the program's source files"),
        (&["build", "part"], "the output `part` is one of the program's source files"),
        (&["build", "a.pl", "-o", "bad.pl"], "the output `bad.pl` looks like a source file"),
        (&["build", "a.pl", "-o", "full"], "the output `full` is a folder"),
        (&["build", "a.pl", "-o", "new/"], "the output `new/` is a folder"),
        (&["build", "a.pl", "-o", "none/a"], "cannot write `none/a`: "),
        (&["build", "a.pl", "-o", "old/a"], "cannot write `old/a`: "),
        (&["build", "a.pl", "-o", "-"], "takes only `--emit rust`"),
        (&["build", "a.pl", "--emit", "cargo", "-o", "full"], "the output `full` is not empty"),
        (&["build", "a.pl", "--emit", "cargo", "-o", "old"], "the output `old` is not a folder"),
        (&["build", "a.pl", "--emit", "rust", "-O", "0"], "`-O 0` makes no Rust"),
    ];
    for (arguments, cause) in refusals {
        let Ended { status, stdout, stderr } = project.ferrolog(arguments);
        assert!(status == Some(1) && stdout.is_empty() && stderr.contains(cause), "{arguments:?}: {stderr}");
    }
    assert_eq!((project.listing("."), project.read("old")), (before, "old".to_owned()));
}

#[test]
fn keep_going_builds_the_rest() {
    let project = project();
    assert_eq!(project.ferrolog(&["build", "bad.pl", "--keep-going", "-O", "0"]).status, Some(0));
    assert_eq!(project.execute("bad", &[]), Ended::well(""));
}

#[test]
fn a_cache_that_cannot_be_made_is_named() {
    let project = project();
    let ended = Ended::of(project.command(&["build", "a.pl"]).env("XDG_CACHE_HOME", project.path("old")));
    assert!(ended.status == Some(1) && ended.stderr.contains("set XDG_CACHE_HOME"), "{ended:?}");
}

#[test]
fn emitted_rust_replaces_only_emitted_rust() {
    let project = Project::of(&[("a.pl", "main.\n"), ("a.rs", "fn mine() {}\n")]);
    let emit = || project.ferrolog(&["build", "a.pl", "--emit", "rust"]);
    assert!(emit().stderr.starts_with("error: the output `a.rs` was not written by ferrolog"));
    assert_eq!(project.read("a.rs"), "fn mine() {}\n");
    std::fs::remove_file(project.path("a.rs")).unwrap();
    assert_eq!([emit(), emit()], [Ended::well(""), Ended::well("")]);
}

#[test]
fn an_executable_that_cannot_find_its_program_says_so() {
    let project = Project::of(&[("a.pl", "main.\n")]);
    assert_eq!(project.ferrolog(&["build", "a.pl", "-O", "0"]), Ended::well(""));
    // Another process cuts it, as a file that this one held open could be too busy to run.
    let cut = r#"head -c "$(wc -c < "$0")" a > short && chmod +x short"#;
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-c", cut, env!("CARGO_BIN_EXE_ferrolog")])
            .current_dir(project.path("."))
            .status()
            .unwrap()
            .success()
    );
    let ended = project.execute("short", &[]);
    assert!(ended.status == Some(1) && ended.stderr.starts_with("error: cannot read the program in"), "{ended:?}");
}
