//! What small programs become: each stage of one, and the Rust of several.

mod support;

use ferrolog_compiler::dump::Stage;

/// Has something for every pass to do.
const EVERY_PASS: &str = "
    main :- positives([3, -1, 4], Ps), scale(2, Ps, Qs), catch(report(Qs), _, true), maplist(keep(last(0)), Qs).
    positives(Xs, Ps) :- findall(X, (member(X, Xs), X > 0), Ps).
    scale(N, Xs, Ys) :- maplist([X, Y]>>(Y is N * X), Xs, Ys).
    report(Xs) :- ( Xs = [X|_] *-> N is X + random(2), fact(N, F), print(F) ; nl ).
    keep(Last, X) :- setarg(1, Last, X).
    fact(0, 1).
    fact(N, F) :- N > 0, M is N - 1, fact(M, G), F is N * G.";

/// After the first stage of clauses, the snapshot has only the predicates that differ from the stage before.
#[test]
fn every_stage_of_a_program() {
    let mut before = String::new();
    for stage in Stage::all().filter(|stage| stage.name != "rust") {
        let dump = support::dump(stage.name, EVERY_PASS);
        let sections = dump.split("\n\n").map(str::trim_end);
        let changed: Vec<&str> = sections.filter(|section| !before.contains(section)).collect();
        assert!(!changed.is_empty(), "`{}` does nothing", stage.name);
        insta::assert_snapshot!(format!("stage_{}", stage.name), changed.join("\n\n"));
        before = dump;
    }
}

/// The functions whose names start with `prefix`.
fn rust(prefix: &str, text: &str) -> String {
    support::functions(text).into_iter().filter(|(name, _)| name.starts_with(prefix)).map(|(_, code)| code).collect()
}

fn assert_loop_without_choice_point(code: &str) {
    assert!(code.contains("loop {") && !code.contains("push_choice") && !code.contains("push_frame"), "{code}");
}

#[test]
fn textbook_factorial() {
    let code = rust(
        "fact",
        "fact(1, 1).
         fact(N, F) :- N > 1, M is N-1, fact(M, G), F is N*G.
         main :- fact(30, F), print(F).",
    );
    assert_loop_without_choice_point(&code);
    insta::assert_snapshot!(code);
}

#[test]
fn accumulator_factorial() {
    let code = rust(
        "fact",
        "fact(0, F, F).
         fact(N, Acc, F) :- N > 0, Next is Acc*N, M is N-1, fact(M, Next, F).
         main :- fact(30, 1, F), print(F).",
    );
    assert_loop_without_choice_point(&code);
    insta::assert_snapshot!(code);
}

#[test]
fn append_forwards_and_backwards() {
    let code = rust(
        "app",
        "app([], Ys, Ys).
         app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
         main :- app([1,2], [3], Whole), app(Front, Back, Whole), print(Front-Back).",
    );
    insta::assert_snapshot!(code);
}

#[test]
fn search_with_a_cut() {
    let code = rust(
        "pair",
        "digit(1). digit(2). digit(3).
         pair(Sum, X-Y) :- digit(X), digit(Y), X + Y =:= Sum, !.
         pair(_, none).
         main :- pair(5, Pair), print(Pair).",
    );
    insta::assert_snapshot!(code);
}
