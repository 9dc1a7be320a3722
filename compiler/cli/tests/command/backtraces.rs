//! What an uncaught error says of where it was raised.

use std::process::Command;

use crate::{Ended, Project};

const FAULTS: &str = include_str!("../../../../tests/backtraces/faults.pl");
/// The report of each fault, after a line with its name.
const REPORTS: &str = include_str!("../../../../tests/backtraces/faults.err");

const RATIO: &str = "main :-\n    ratio(1, 0, R),\n    writeln(R).\nratio(A, B, R) :-\n    R is A // B.\n";

/// Without the numbers that depend on where memory runs out.
fn uncounted(report: &str) -> String {
    let word = |word| if str::parse::<u32>(word).is_ok_and(|count| count > 1000) { "many" } else { word };
    report.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn check_reports(command: impl Fn() -> Command) {
    for section in REPORTS.split("% ").skip(1) {
        let (name, report) = section.split_once('\n').unwrap();
        let ended = Ended::of(command().arg(name).env("FERROLOG_MEMORY_LIMIT", "8m"));
        assert_eq!((ended.status, &*uncounted(&ended.stderr)), (Some(2), report), "{name}");
    }
}

#[test]
fn the_interpreter_places_each_fault() {
    let project = Project::of(&[("faults.pl", FAULTS)]);
    check_reports(|| project.command(&["run", "faults.pl", "--"]));
}

#[test]
fn an_executable_places_each_fault() {
    let project = Project::of(&[("faults.pl", FAULTS)]);
    for level in ["1", "2"] {
        assert_eq!(project.ferrolog(&["build", "-O", level, "faults.pl"]), Ended::well(""));
        check_reports(|| Command::new(project.path("faults")));
    }
}

#[test]
fn an_executable_shows_no_source_that_has_changed_or_gone() {
    let project = Project::of(&[("ratio.pl", RATIO)]);
    assert_eq!(project.ferrolog(&["build", "ratio.pl"]), Ended::well(""));
    assert!(project.execute("ratio", &[]).stderr.contains("5 |     R is A // B."));
    let report = "error: arithmetic error: division by zero\n  \
                  = in ratio/3 at ratio.pl:4\n  \
                  = called from main/0 at ratio.pl:1\n";
    project.write("ratio.pl", &RATIO.replace("//", "**"));
    assert_eq!(project.execute("ratio", &[]).stderr, report);
    std::fs::remove_file(project.path("ratio.pl")).unwrap();
    assert_eq!(project.execute("ratio", &[]).stderr, report);
}

#[test]
fn an_error_in_a_directive_names_the_goal_and_the_directive() {
    for directive in [":- main.", ":- initialization(main).", ":- with_output_to(string(_), main)."] {
        let project = Project::of(&[("ratio.pl", &format!("{RATIO}{directive}\n"))]);
        let report = project.ferrolog(&["run", "ratio.pl", "-g", "true"]).stderr;
        let ending = "^ in ratio/3\n  = called from main/0 at ratio.pl:2\n  = while loading ratio.pl:6\n";
        assert!(report.ends_with(ending), "{report}");
    }
}

#[test]
fn a_caught_error_lends_its_place_to_no_other() {
    let text = "first :- throw(ball), nl.\nsecond :- throw(ball), nl.\n\
                main :- catch(with_output_to(string(_), first), _, true),\n\
                catch(catch_with_backtrace(first, other, true), _, true), second, nl.\n";
    let report = Project::of(&[("balls.pl", text)]).ferrolog(&["run", "balls.pl"]).stderr;
    assert!(report.contains("in second/0") && !report.contains("first"), "{report}");
}

#[test]
fn a_long_chain_of_callers_is_cut_short() {
    let clauses: String = (0..100).map(|depth| format!("p{depth} :- p{}, nl.\n", depth + 1)).collect();
    let project = Project::of(&[("chain.pl", &format!("main :- p0, nl.\n{clauses}p100 :- throw(ball).\n"))]);
    let report = project.ferrolog(&["run", "chain.pl"]).stderr;
    assert!(report.ends_with("= called from p89/0 at chain.pl:91\n    = and 90 more callers\n"), "{report}");
}
