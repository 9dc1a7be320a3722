//! `--profile`, and `explain --profile`.

use crate::{Ended, Project};

const COUNTED: &str = include_str!("../../../../tests/profiles/counted.pl");
const OUTPUT: &str = "FERROLOG_PROFILE_OUTPUT";

/// The calls of a predicate and how it has run, from its row in a report.
fn row<'a>(report: &'a str, predicate: &str) -> [&'a str; 2] {
    let found = report.lines().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [own, total, calls, way, name] if name == predicate && own.ends_with('%') && total.ends_with('%') => {
            Some([calls, way])
        }
        _ => None,
    });
    found.unwrap_or_else(|| panic!("no row for {predicate} in {report}"))
}

fn check_counts(Ended { status, stdout, stderr }: Ended, way: &str) {
    assert_eq!((status, &*stdout), (Some(0), "[55,[1,2,3,4,5],6,5]\n"), "{stderr}");
    for (predicate, calls) in [("fib/2", "177"), ("nrev/2", "6"), ("app/3", "15"), ("perm/2", "4"), ("insert/3", "9")] {
        assert_eq!(row(&stderr, predicate), [calls, way], "{predicate}");
    }
    assert_eq!(row(&stderr, "reach/1")[0], "2");
    assert_eq!(row(&stderr, "stock/2"), ["1", "interpreted"]);
    assert_eq!(row(&stderr, "msort/2"), ["1", "built-in"]);
}

#[test]
fn calls_are_counted_alike_in_every_way_of_running() {
    let project = Project::of(&[("counted.pl", COUNTED)]);
    check_counts(project.ferrolog(&["run", "--profile", "counted.pl"]), "interpreted");
    assert_eq!(project.ferrolog(&["run", "--compiled", "counted.pl"]), Ended::well("[55,[1,2,3,4,5],6,5]\n"));
    check_counts(project.ferrolog(&["run", "--compiled", "--profile", "counted.pl"]), "native");
    for (level, way) in [("0", "interpreted"), ("1", "native")] {
        assert_eq!(project.ferrolog(&["build", "--profile", "-O", level, "counted.pl"]), Ended::well(""));
        check_counts(project.execute("counted", &[]), way);
    }
}

#[test]
fn samples_have_their_callers_with_frames_or_without() {
    let project = Project::of(&[("counted.pl", COUNTED)]);
    for way in [&[][..], &["--compiled"]] {
        let arguments = [&["run", "--profile", "counted.pl", "-g", "spin"], way].concat();
        let ended = Ended::of(project.command(&arguments).env(OUTPUT, "stacks"));
        assert_eq!((ended.status, &*ended.stdout), (Some(0), "\nspun\n"));
        let stacks = project.read("stacks");
        assert!(stacks.contains("\nspin/0;outer/0;again/2;inner/1;nrev/2;app/3 "), "{stacks}");
        assert!(ended.stderr.contains("%  from nrev/2\n"), "{}", ended.stderr);
        assert!(ended.stderr.contains("%  in the clause at counted.pl:15, tried "), "{}", ended.stderr);
        let remark = if way.is_empty() { "note: it is interpreted" } else { "is semidet: loop" };
        assert!(ended.stderr.contains(remark), "{}", ended.stderr);
    }
    Ended::of(project.command(&["run", "--profile", "counted.pl", "-g", "spin"]).env(OUTPUT, "graph.svg"));
    assert!(project.read("graph.svg").contains("<title>app/3: "));
}

#[test]
fn a_run_that_halts_or_raises_keeps_its_status_and_gets_its_report() {
    let project = Project::of(&[("counted.pl", COUNTED)]);
    for (goal, status) in [("halt(7)", 7), ("throw(up)", 2), ("fail", 1), ("reset_profiler, profile(true)", 0)] {
        let ended = project.ferrolog(&["run", "--profile", "counted.pl", "-g", &format!("fib(3, _), {goal}")]);
        assert_eq!((ended.status, &*ended.stdout), (Some(status), ""));
        assert!(ended.stderr.contains("Profile of "), "{}", ended.stderr);
    }
}

#[test]
fn code_without_probes_is_interpreted_while_the_profiler_runs() {
    let project = Project::of(&[("counted.pl", COUNTED)]);
    let goal = "main, current_prolog_flag(argv, [Name]), call(Name, main), '$native'(fib/2)";
    let ended = project.ferrolog(&["run", "--compiled", "counted.pl", "-g", goal, "--", "profile"]);
    assert_eq!((ended.status, row(&ended.stdout, "fib/2")), (Some(0), ["177", "interpreted"]));
}

#[test]
fn the_stacks_overwrite_only_a_profile() {
    let project = Project::of(&[("counted.pl", COUNTED)]);
    let ended = Ended::of(project.command(&["run", "--profile", "counted.pl"]).env(OUTPUT, "counted.pl"));
    let complaint = "error: cannot write `counted.pl`: it exists, and is not a profile\n";
    assert_eq!((ended.status, &*ended.stdout, &*ended.stderr), (Some(1), "", complaint));
    assert_eq!(project.read("counted.pl"), COUNTED);
}

#[test]
fn explain_shows_only_what_a_profile_finds_hot() {
    let stacks =
        "# ferrolog profile, format v1\nmain/0;perm/2;insert/3 700\nmain/0;stock/2;msort/2 295\nmain/0;fib/2 5\n";
    let project = Project::of(&[("counted.pl", COUNTED), ("stacks", stacks)]);
    let text = project.ferrolog(&["explain", "counted.pl", "--profile", "stacks"]).stdout;
    let titles: Vec<&str> = text.lines().filter(|line| !line.is_empty() && !line.starts_with(' ')).collect();
    assert_eq!(titles, ["insert/3: 70.0% of the time", "stock/2: 29.5% of the time"]);
    for part in ["two clauses can apply", "help: if only one clause should apply", "declared dynamic here"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn explain_refuses_what_is_no_profile_of_the_program() {
    let project = Project::of(&[("counted.pl", COUNTED)]);
    for (stacks, complaint) in [
        ("main/0 1\n", "it does not hold the folded stacks of a profiled run"),
        ("# ferrolog profile, format v9\n", "its format is v9, and this ferrolog reads v1 and v2"),
        ("# ferrolog profile, format v1\nmain/0 -1\n", "line 2 is not a stack and a time"),
        ("# ferrolog profile, format v1\nother/0 1\n", "gives no time to this program's predicates"),
    ] {
        project.write("stacks", stacks);
        let ended = project.ferrolog(&["explain", "counted.pl", "--profile", "stacks"]);
        assert!(ended.status == Some(1) && ended.stderr.contains(complaint), "{ended:?}");
    }
}
