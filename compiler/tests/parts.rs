//! Which parts of a divided program an edit changes.

use ferrolog_compiler::{Divided, Layout, Level, Plan, Roots};
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::consult_text;
use ferrolog_runtime::load::rehearsal::{finish_rehearsal, start_rehearsal};
use ferrolog_runtime::{Options, new_machine};

fn divide(text: &str, earlier: Layout) -> Divided {
    let mut m = new_machine(&Options::default(), &ferrolog_runtime::INTERPRETER).unwrap();
    start_rehearsal(&mut m);
    consult_text(&mut m, "test.pl", text.to_owned(), ModuleId::USER).unwrap();
    let rehearsal = finish_rehearsal(&mut m);
    let main = m.atom("main");
    let roots = Roots::Goal(m.store(main));
    Plan::new(&mut m, &rehearsal, &roots, Level::Direct).emit_divided(&mut m, &rehearsal, false, earlier)
}

/// A chain of recursive predicates that leave choice points, and that all call `small/2` and a library.
fn program() -> String {
    let step = |n: usize| {
        format!(
            "p{n}([], done{n}).
             p{n}([X|Xs], f(Y, Z)) :- small(X, Y), p{n}(Xs, Z), write(Z).
             p{n}([X|Xs], g(Z)) :- last(Xs, X), p{}(Xs, Z), nl.\n",
            n + 1
        )
    };
    let steps: String = (0..120).map(step).collect();
    format!("main :- p0([1, 2], R), print(R).\n{steps}p120(_, end).\nsmall(X, s(X)).\n")
}

/// The parts of `edited` that `original` does not have.
fn new_parts(original: &str, edited: &str) -> Vec<String> {
    let before = divide(original, Layout::default());
    assert!(before.parts.len() > 3);
    let mut parts = divide(edited, before.layout).parts;
    parts.retain(|part| !before.parts.contains(part));
    parts.into_iter().map(|part| part.text).collect()
}

#[test]
fn comments_and_the_order_of_predicates_change_no_part() {
    let moved = format!("small(X, s(X)).\n{}", program().replace("small(X, s(X)).", ""));
    for edited in [program().replace(".\n", ". % Why.\n\n"), moved] {
        assert_eq!(new_parts(&program(), &edited).len(), 0);
    }
}

#[test]
fn an_edit_changes_only_the_part_of_its_predicate() {
    let edits = [
        ("done3)", "finished)"),
        ("p3(Xs, Z), write(Z)", "p3(Xs, Z), writeq(Z), tab(2), format(\"~a\", [new])"),
        ("p3(Xs, Z), write(Z)", "p3(Xs, Z)"),
    ];
    for (old, new) in edits {
        let parts = new_parts(&program(), &program().replace(old, new));
        assert!(matches!(&parts[..], [only] if only.contains("fn p3_")), "{new}: {} parts", parts.len());
    }
}

#[test]
fn a_new_predicate_changes_only_its_own_part_and_its_callers() {
    let edited = program().replace("p3(Xs, Z), write(Z)", "p3(Xs, Z), new(Z)") + "new(Z) :- print(Z), nl.";
    let parts = new_parts(&program(), &edited);
    assert!(!parts.is_empty() && parts.iter().all(|part| part.contains("fn p3_") || part.contains("fn new_")));
}

#[test]
fn a_small_function_is_copied_and_a_recursive_one_is_not() {
    let parts = divide(&program(), Layout::default()).parts;
    // Only a definition names its parameters.
    let defines = |part: &String, name: &str| {
        part.split(name).skip(1).any(|rest| rest.split_once('(').is_some_and(|(_, rest)| rest.starts_with("m :")))
    };
    let count = |name| parts.iter().filter(|part| defines(&part.text, name)).count();
    assert!(count("fn small_") > 3);
    assert_eq!(count("fn p7_"), 1);
}

#[test]
fn only_what_is_no_loop_in_a_large_program_is_optimised_for_size() {
    let is_compact = |text: &str, function: &str| {
        let parts = divide(text, Layout::default()).parts;
        let symbol = format!("export_name = \"prolog.{function}");
        parts.iter().find(|part| part.text.contains(&symbol)).unwrap().is_compact
    };
    let ballast: String = (0..3000).map(|n| format!("unused{n}(X) :- print(f(X, X)), nl.\n")).collect();
    let large = program() + &ballast;
    assert_eq!([is_compact(&large, "main_"), is_compact(&large, "p3_")], [true, false]);
    assert!(!is_compact(&program(), "main_"));
}

#[test]
fn an_atom_that_has_gone_is_not_in_the_executable() {
    let before = divide(&program().replace("done3)", "secret)"), Layout::default());
    assert!(before.root.contains("secret"));
    assert!(!divide(&program(), before.layout).root.contains("secret"));
}

#[test]
fn a_program_that_has_lost_most_of_its_code_starts_afresh() {
    let (small, earlier) =
        ("main :- p0([], X), print(X).\np0([], done0).", divide(&program(), Layout::default()).layout);
    assert_eq!(divide(small, earlier).root, divide(small, Layout::default()).root);
}

#[test]
fn a_tiny_program_has_no_parts_and_needs_only_the_core() {
    let hello = divide("main :- writeln(hello).", Layout::default());
    assert!(hello.parts.is_empty() && !hello.needs_whole_runtime);
    for text in [
        ":- table p/1.\np(1).\nmain :- p(_).",
        "main :- read(G), G.",
        "main :- process_create(a, [], []).",
        "main :- trace.",
        "main :- profile(true).",
        "main :- concurrent_maplist(succ, [1], _).",
        "main :- variant_sha1(a, _).",
    ] {
        assert!(divide(text, Layout::default()).needs_whole_runtime, "{text}");
    }
}
