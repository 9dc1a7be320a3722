//! Which files an executable carries, and which it reads from disk.

use std::process::Command;

use crate::{Ended, Project};

const COUNT: &str = "main :- ( count(N) -> true ; N = 0 ), M is N + 1, writeln(M),\n\
                     state(File), open(File, write, S), format(S, \"count(~d).~n\", [M]), close(S).\n";

/// What an executable prints when it is run in `folder`.
fn run_in(folder: &Project, project: &Project) -> String {
    let ended = Ended::of(Command::new(project.path("main")).current_dir(folder.path(".")));
    assert_eq!(ended.status, Some(0), "{}", ended.stderr);
    ended.stdout
}

#[test]
fn saved_state_is_read_afresh() {
    let loads = [
        ":- consult('state.pl').",
        ":- [state].",
        ":- include(state).",
        ":- exists_file('state.pl') -> consult('state.pl') ; true.",
        ":- if(exists_file('state.pl')).\n:- consult(state).\n:- endif.",
        ":- initialization(consult(state)).\n:- initialization(main).",
        ":- state(File), consult(File).",
    ];
    let computed = "state(File) :- atom_concat(state, '.pl', File).\n";
    let spelt = COUNT.replace("state(File), open(File", "open('state.pl'");
    for (load, rest) in loads.iter().flat_map(|load| [(load, COUNT), (load, &spelt)]) {
        let main = format!(":- dynamic count/1.\n{computed}{rest}{load}\n");
        let project = Project::of(&[("main.pl", &main), ("state.pl", "count(0).\n")]);
        let built = project.ferrolog(&["build", "-O", "0", "main.pl"]);
        assert!(built.stderr.lines().any(|line| line.contains("disk") && line.ends_with(": state.pl")), "{main}");
        assert_eq!([(); 3].map(|()| run_in(&project, &project)), ["1\n", "2\n", "3\n"], "{main}");
        let elsewhere = Project::of(&[("state.pl", "count(10).\n")]);
        assert_eq!([(); 2].map(|()| run_in(&elsewhere, &project)), ["11\n", "12\n"], "{main}");
    }
}

#[test]
fn native_code_sees_the_state_of_the_day() {
    let main = format!(":- consult(state).\nstate('state.pl').\n{COUNT}");
    let project = Project::of(&[("main.pl", &main), ("state.pl", "count(0).\n")]);
    assert_eq!(project.ferrolog(&["build", "main.pl"]).status, Some(0));
    assert_eq!([(); 3].map(|()| run_in(&project, &project)), ["1\n", "2\n", "3\n"]);
}

#[test]
fn a_stray_file_replaces_nothing_that_is_built_in() {
    let main = ":- consult(rules), consult(facts).\n\
                main :- consult(rules), ensure_loaded('facts.pl'), word(W), writeln(W), open(log, write, S), close(S).\n";
    let files = [("main.pl", main), ("rules.pl", "word(W) :- fact(W).\n"), ("facts.pl", "fact(built).\n")];
    let project = Project::of(&files);
    let built = project.ferrolog(&["build", "-O", "0", "main.pl"]);
    assert_eq!(built.stderr, "note: built in: main.pl, rules.pl, facts.pl\n");
    let strays = [("rules.pl", "word(stray).\n"), ("facts.pl", "fact(stray).\n")];
    assert_eq!(run_in(&Project::of(&strays), &project), "built\n");
    strays.iter().for_each(|(name, text)| project.write(name, text));
    assert_eq!(run_in(&project, &project), "built\n");
}

#[test]
fn an_included_file_is_compiled_and_still_read() {
    let main = "main :- consult(plugin), greet.\n";
    let project = Project::of(&[("main.pl", main), ("plugin.pl", "greet :- writeln(first).\n")]);
    assert!(
        project.ferrolog(&["build", "-O", "0", "main.pl"]).stderr.contains("and still read from disk: plugin.pl\n")
    );
    let summary = project.ferrolog(&["explain", "--summary", "main.pl", "--include", "plugin.pl"]);
    assert!(summary.stdout.starts_with("native: 2 of 2 reachable static rules (100%)\n"), "{}", summary.stdout);

    assert_eq!(project.ferrolog(&["build", "main.pl", "--include", "plugin.pl"]).status, Some(0));
    assert_eq!(run_in(&project, &project), "first\n");
    project.write("plugin.pl", "greet :- writeln(second).\n");
    assert_eq!(run_in(&project, &project), "second\n");
    std::fs::remove_file(project.path("plugin.pl")).unwrap();
    assert_eq!(run_in(&Project::of(&[]), &project), "first\n");
}

#[test]
fn state_with_rules_or_a_module_header_is_read_afresh_though_its_name_is_never_spelt() {
    for (header, rule) in [(":- module(saved, [count/1]).", ""), ("", "twice(N) :- count(N).")] {
        let main = format!(
            ":- consult(state).\nmain :- count(N), M is N + 1, writeln(M), source_file(count(_), File),\n\
             open(File, write, S), format(S, \"{header}~ncount(~d).~n{rule}~n\", [M]), close(S).\n"
        );
        let project = Project::of(&[("main.pl", &main), ("state.pl", &format!("{header}\ncount(0).\n{rule}\n"))]);
        assert_eq!(project.ferrolog(&["build", "-O", "0", "main.pl"]).status, Some(0));
        assert_eq!([(); 3].map(|()| run_in(&project, &project)), ["1\n", "2\n", "3\n"], "{main}");
    }
}

#[test]
fn a_file_that_is_chosen_while_running_is_no_stray() {
    let chosen = [("rules.pl", "word(chosen).\n"), ("sub/rules.pl", "word(below).\n")];
    let goals =
        [("atom_concat(rul, es, F), consult(F)", "chosen\n"), ("working_directory(_, sub), consult(rules)", "below\n")];
    for (goal, expected) in goals {
        let main = format!(":- consult(rules).\nmain :- {goal}, word(W), writeln(W).\n");
        let project = Project::of(&[("main.pl", &main), ("rules.pl", "word(W) :- W = built.\n")]);
        assert_eq!(project.ferrolog(&["build", "-O", "0", "main.pl"]).status, Some(0));
        assert_eq!(run_in(&Project::of(&chosen), &project), expected);
    }
}
