//! `run --sandbox`, and what its options grant.

use crate::{Ended, Project};

fn project() -> Project {
    let main =
        "copy(From, To) :- read_file_to_string(From, Text, []), open(To, write, Out), write(Out, Text), close(Out).\n";
    Project::of(&[("a.pl", main), ("in/data", "text"), ("out/old", "old"), ("secret", "secret")])
}

#[test]
fn what_is_not_granted_is_refused() {
    let project = project();
    let goals = [
        "copy(secret, 'out/new')",
        "copy('in/../secret', 'out/new')",
        "copy('in/data', 'in/new')",
        "consult(secret)",
        "atom_concat(she, ll, Name), call(Name, 'touch out/new')",
        "getenv('PATH', _)",
        "working_directory(_, out)",
        "on_signal(int, _, halt)",
    ];
    for goal in goals {
        let arguments = ["run", "--sandbox", "--allow-read", "in", "--allow-write", "out", "a.pl", "-g", goal];
        let ended = project.ferrolog(&arguments);
        assert!(ended.status != Some(0) && ended.stderr.contains("the sandbox does not grant it"), "{goal}: {ended:?}");
    }
    assert_eq!([project.listing("in"), project.listing("out")], [["data"], ["old"]]);
}

#[test]
fn what_is_granted_works() {
    let project = project();
    let grants = ["--allow-read", "in", "--allow-write", "out", "--allow", "environment"];
    let goal = ["-g", "copy('in/data', 'out/new'), getenv('XDG_CACHE_HOME', _), write(done)"];
    assert_eq!(project.ferrolog(&[&["run", "--sandbox", "a.pl"][..], &grants, &goal].concat()), Ended::well("done"));
    assert_eq!(project.read("out/new"), "text");
}
