//! What a large program saves on cold code, and a small one or a near miss does not. That the code gives the right answers
//! is for `tests/cases/optimiser/large_program.pl`.

#[allow(dead_code)]
mod support;

/// A program, which if it `is_large` also has a rule that nothing calls.
fn padded(text: &str, is_large: bool) -> String {
    let elements = "a, ".repeat(if is_large { 12_000 } else { 0 });
    format!("{text}\nunused :- print([{elements}a]).")
}

fn procedures(text: &str, is_large: bool) -> String {
    format!("\n{}", support::dump("analyse", &padded(text, is_large)))
}

#[track_caller]
fn assert_only_if_large(mark: &str, text: &str) {
    assert!(procedures(text, true).contains(mark), "no `{mark}` in{}", procedures(text, true));
    assert!(!procedures(text, false).contains(mark), "`{mark}` in{}", procedures(text, false));
}

#[test]
fn the_goals_that_prepare_an_error_are_left_to_the_interpreter() {
    let with = |body: &str| format!("why(a). why(b). p(X) :- {body}. p(_). main :- p(1), p(2).");
    for body in ["X > 1, !, why(W), throw(error(W, _))", "( X > 1 -> why(W), type_error(W, X) ; true )"] {
        assert_only_if_large("deoptimise for why", &with(body));
    }
    for body in ["X > 1, why(W), throw(error(W, _))", "X > 1, !, why(W), throw(found(W))", "!, why(X), halt"] {
        assert!(!procedures(&with(body), true).contains("deoptimise for"), "{body}");
    }
}

#[test]
fn a_librarys_way_to_an_error_has_no_code_in_any_program() {
    for goal in ["sum_list(X, S), print(S)", "phrase(integer(X), Codes), print(Codes)"] {
        let text = procedures(&format!("main :- read(X), {goal}."), false);
        assert!(text.contains("deoptimise for") && !text.contains("\nhas_type("), "{text}");
    }
    for goal in ["permutation(X, X)", "( X == a -> true ; must_be(list, X), fail )"] {
        assert!(procedures(&format!("main :- read(X), {goal}."), false).contains("\nhas_type("), "{goal}");
    }
}

#[test]
fn many_facts_are_searched_unless_a_procedure_is_direct() {
    let with = |goal: &str| format!("{} main :- {goal}.", (0..20).map(|n| format!("p({n}, a). ")).collect::<String>());
    assert_only_if_large("call by name p(", &with("p(X, a), print(X), fail"));
    assert_only_if_large("look up p(", &with("( p(X, a) -> print(X) ; true )"));
    assert!(procedures(&with("p(3, X), print(X), fail"), true).contains("\np(ground, out)"));
}

#[test]
fn what_nothing_names_is_not_compiled_for_the_files_that_may_be_loaded() {
    let text = "p(a). q(b). main :- read(File), consult(File), print(q).";
    assert!(procedures(text, false).contains("\np(any)"));
    assert!(!procedures(text, true).contains("\np(") && procedures(text, true).contains("\nq(any)"));
}

#[test]
fn a_directive_that_is_known_to_be_brief_needs_no_code() {
    let with = |goal: &str| format!(":- dynamic seen/1. p(X) :- assertz(seen(X)). :- {goal}. main.");
    assert!(procedures(&with("p(1)"), false).contains("\np("));
    assert!(!procedures(&with("p(1)"), true).contains("\np("));
    assert!(procedures(&with("get_time(T), p(T)"), true).contains("\np("));
}

#[test]
fn a_loop_has_more_modes_than_other_code() {
    let calls = "p([a], _, _), p(_, [a], _), p(_, _, [a]), q([a], _, _), q(_, [a], _), q(_, _, [a])";
    let (looping, plain) =
        ("p(X, X, X). p([_|X], [_|Y], [_|Z]) :- nl, p(X, Y, Z).", "q(X, X, X). q([_|X], [_|X], [_|X]).");
    let filler: String = (0..400).map(|n| format!("f({n}) :- nl. g({n}) :- nl. ")).collect();
    let count = |text: &str, title: &str| text.matches(title).count();
    let many = procedures(&format!("{looping} {plain} {filler} main :- {calls}, f(1), g(1)."), true);
    assert_eq!((count(&many, "\np("), count(&many, "\nq(")), (3, 1), "{many}");
    let few = procedures(&format!("{looping} {plain} main :- {calls}."), true);
    assert_eq!((count(&few, "\np("), count(&few, "\nq(")), (3, 3), "{few}");
}

#[test]
fn a_library_is_copied_for_only_so_many_large_closures() {
    let with = |closure: &str| {
        let rules: String = (0..20)
            .map(|n| format!("p({n}, X) :- when(nonvar(X), ({})). ", closure.replace('N', &n.to_string())))
            .collect();
        format!("q(_). {rules} main :- p(_, _).")
    };
    let copies = |closure: &str, is_large| procedures(&with(closure), is_large).matches("\nwhen(").count();
    let (bulky, small) = ("q(X), q(f(X)), q(g(X, N))", "q(X-N)");
    assert!(copies(bulky, true) < copies(bulky, false));
    assert_eq!(copies(small, true), copies(small, false));
}

#[test]
fn only_a_loop_restores_its_choice_points_in_line() {
    let is_out_of_line = |clauses: &str, is_large| {
        support::dump("rust", &padded(&format!("{clauses} main :- p(X), print(X)."), is_large)).contains("restore_out")
    };
    assert!(is_out_of_line("p(a). p(b).", true));
    assert!(!is_out_of_line("p(a). p(b).", false) && !is_out_of_line("p(a). p(s(X)) :- p(X).", true));
}

#[test]
fn a_predicate_that_is_entered_by_name_is_not_speculated_to_be_ground() {
    assert_only_if_large("\np(bound)", ":- det(p/1). p(X) :- print(X). main :- p(f(a)).");
    assert!(procedures("p(X) :- print(X). main :- p(f(a)).", true).contains("\np(ground)"));
}

#[test]
fn a_long_search_is_not_copied_for_an_argument_that_is_merely_bound() {
    let count = |clauses: usize, argument: &str| {
        let filler: String = (0..100).map(|n| format!("f({n}) :- nl. ")).collect();
        let search: String = (0..clauses).map(|n| format!("p({n}, g(_)) :- nl. ")).collect();
        let text = format!("{filler} {search} main :- f(1), arg(1, h(_), X), p(_, X), p(_, {argument}), fail.");
        procedures(&text, false).matches("\np(").count()
    };
    assert_eq!([count(10, "g(_)"), count(10, "g(a)"), count(2, "g(_)")], [1, 2, 2]);
}
