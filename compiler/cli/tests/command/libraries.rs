//! The precompiled libraries: in which runs they are native, and that a cached one serves every program.

use crate::{Ended, Project};

/// It shows whether `last/2` is native after a goal that no build can see.
const SHOW: &str = "show :- term_to_atom(Goal, 'last([a, b], X), print(X)'), Goal,
                            ( '$native'(last/2) -> writeln(' native') ; writeln(' interpreted') ).\n";

#[test]
fn a_library_is_native_for_a_goal_that_is_made_at_run_time() {
    let project = Project::of(&[("main.pl", &format!("{SHOW}main :- show."))]);
    assert_eq!(project.ferrolog(&["run", "main.pl"]), Ended::well("b native\n"));
    for level in ["0", "2"] {
        assert_eq!(project.ferrolog(&["build", "main.pl", "-O", level]).status, Some(0));
        assert_eq!(project.execute("main", &[]), Ended::well("b native\n"));
    }
    assert_eq!(project.ferrolog(&["run", "main.pl", "--traditional"]), Ended::well("b interpreted\n"));
}

#[test]
fn a_library_is_interpreted_while_its_code_would_be_wrong() {
    let main = "main :- show, set_prolog_flag(occurs_check, true), show, set_prolog_flag(occurs_check, false), show.";
    let project = Project::of(&[("main.pl", &format!("{SHOW}{main}"))]);
    assert_eq!(project.ferrolog(&["run", "main.pl"]), Ended::well("b native\nb interpreted\nb native\n"));
}

#[test]
fn a_library_is_interpreted_if_the_program_has_added_to_its_module() {
    let project = Project::of(&[("main.pl", &format!("lists:memberchk(_, _).\n{SHOW}main :- show."))]);
    assert_eq!(project.ferrolog(&["run", "main.pl"]), Ended::well("b interpreted\n"));
}

#[test]
fn a_module_with_the_name_of_a_library_stays_apart() {
    let main = ":- use_module(heaps).\n\
                main :- list_to_heap([1-a], H0), add_to_heap(H0, 0, b, H), get_from_heap(H, P, K, _), print(P-K), nl,\n\
                        heaps:add_to_heap(a, b, c, X), print(X), nl.";
    let project = Project::of(&[("main.pl", main), ("heaps.pl", ":- module(heaps, []).\nadd_to_heap(_, _, _, own).")]);
    assert_eq!(project.ferrolog(&["run", "main.pl"]), Ended::well("0-b\nown\n"));
    assert_eq!(project.ferrolog(&["run", "--compiled", "main.pl"]), Ended::well("0-b\nown\n"));
}

#[test]
fn a_library_is_compiled_for_the_first_program_only() {
    let program = |name| format!("main :- atom_codes({name}, Codes), last(Codes, Last), print(Last), nl.");
    let project = Project::of(&[("one.pl", &program("one")), ("two.pl", &program("two"))]);
    assert_eq!(project.ferrolog(&["build", "one.pl"]).status, Some(0));
    let timings = project.ferrolog(&["build", "two.pl", "--fresh", "--timings"]).stderr;
    assert!(timings.contains("main/0") && !timings.contains("libraries") && !timings.contains("lists:"), "{timings}");
    assert_eq!(project.execute("two", &[]), Ended::well("111\n"));
}
