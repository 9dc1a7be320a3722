//! Files that a program writes and then loads again.

use crate::{Ended, Project};

const SAVE: &str = "save(File, Text) :- open(File, write, Out), write(Out, Text), nl(Out), close(Out).
show :- findall(X, f(X), Xs), print(Xs).\n:- dynamic f/1.\n";

fn printed(goal: &str) -> Ended {
    Project::of(&[("a.pl", SAVE)]).ferrolog(&["run", "a.pl", "-g", goal])
}

#[test]
fn saved_facts_are_not_doubled() {
    let goal = "save('db.pl', ':- dynamic f/1. f(1).'), consult(db), assertz(f(2)),
        forall(between(1, 2, _), (tell('db.pl'), listing(f/1), told, consult(db), show))";
    assert_eq!(printed(goal), Ended::well("[1,2][1,2]"));
}

#[test]
fn make_sees_an_edit_to_an_included_file() {
    let goal = "save('top.pl', ':- include(part).'), save('part.pl', 'f(1).'), consult(top), show,
        sleep(1.1), save('part.pl', 'f(2).'), make, show";
    assert_eq!(printed(goal).stdout, "[1][2]");
}

#[test]
fn a_directive_can_read_on_in_its_file() {
    let goal =
        "save('db.pl', ':- prolog_load_context(stream, S), read(S, T), assertz(f(T)). data.'), consult(db), show";
    assert_eq!(printed(goal), Ended::well("[data]"));
}

#[test]
fn a_plain_file_belongs_to_one_module() {
    let module = |name: &str| format!(":- module({name}, []).\n:- ensure_loaded(common).\n");
    let project = Project::of(&[("one.pl", &module("one")), ("two.pl", &module("two")), ("common.pl", "helper.\n")]);
    let ended = project.ferrolog(&["run", "one.pl", "two.pl", "-g", "true"]);
    assert!(ended.stderr.contains("it is loaded into the module one"), "{ended:?}");
}
