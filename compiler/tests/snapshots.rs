//! The Rust that small programs become.

mod support;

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
