//! Each optimisation where it applies, and a near miss where it must not. That the code gives the right answers is for
//! `tests/cases/optimiser`.

mod support;

/// All the Rust for the procedures of `p`, which `goal` calls.
fn rust(clauses: &str, goal: &str) -> String {
    let functions = support::functions(&format!("{clauses}\nmain :- {goal}."));
    functions.into_iter().filter(|(name, _)| name.starts_with("p_")).map(|(_, code)| code).collect()
}

#[track_caller]
fn assert_only_first(mark: &str, goal: &str, with: &str, without: &str) {
    let (with, without) = (rust(with, goal), rust(without, goal));
    assert!(with.contains(mark), "no `{mark}` in\n{with}");
    assert!(!without.is_empty() && !without.contains(mark), "`{mark}` in\n{without}");
}

/// Checks that only the first of two programs has `mark` in its clauses after a pass.
#[track_caller]
fn assert_rewrites_only_first(pass: &str, mark: &str, with: &str, without: &str) {
    let (with, without) = (support::dump(pass, with), support::dump(pass, without));
    assert!(with.contains(mark), "no `{mark}` in\n{with}");
    assert!(!without.is_empty() && !without.contains(mark), "`{mark}` in\n{without}");
}

#[track_caller]
fn assert_exclusive(goal: &str, exclusive: &str, overlapping: &str) {
    assert_only_first("push_choice", goal, overlapping, exclusive);
}

#[test]
fn keys_of_any_bound_argument_exclude() {
    assert_exclusive("p(1, a)", "p(_, a). p(_, b).", "p(_, a). p(_, _).");
    assert_exclusive("p(f(a))", "p(f(a)). p(f(b)).", "p(f(a)). p(f(_)).");
}

#[test]
fn keys_of_an_unbound_argument_do_not() {
    assert!(rust("p(a). p(b).", "p(_)").contains("push_choice"));
}

#[test]
fn contrary_comparisons_exclude() {
    assert_exclusive("p(1, 2)", "p(X, Y) :- X < Y. p(X, Y) :- Y =< X.", "p(X, Y) :- X =< Y. p(X, Y) :- Y =< X.");
    assert_exclusive("p(1)", "p(0). p(N) :- N > 0.", "p(0). p(N) :- N >= 0.");
    assert_exclusive("p(1)", "p(N) :- N < 3. p(N) :- N >= 3.", "p(N) :- N < 3. p(N) :- N > 2.");
    assert_exclusive("p(a, b)", "p(X, Y) :- X @< Y. p(X, Y) :- X @>= Y.", "p(X, Y) :- X @< Y. p(X, Y) :- X @=< Y.");
}

#[test]
fn a_clause_that_could_raise_an_error_or_act_first_is_not_excluded() {
    let exclusive = "p(X, _) :- X < 0. p(X, Y) :- X >= 0, Y > 0.";
    assert_exclusive("p(1, 2)", exclusive, "p(X, _) :- X < 0. p(X, Y) :- Y > 0, X >= 0.");
    assert_exclusive("p(1, 2)", exclusive, "p(X, _) :- X < 0. p(X, _) :- nl, X >= 0.");
}

#[test]
fn arithmetic_that_a_flag_could_change_does_not_exclude() {
    let goal = "p(1), set_prolog_flag(prefer_rationals, true)";
    let clauses = |operator: &str| format!("p(X) :- X {operator} 3 < 1. p(X) :- X {operator} 3 >= 1.");
    assert_exclusive(goal, &clauses("mod"), &clauses("/"));
    // The operand is only guessed to be an integer, and a product of floats may overflow.
    assert_exclusive(goal, &clauses("mod"), &clauses("*"));
    assert!(!rust("p(X) :- X / 3 < 1. p(X) :- X / 3 >= 1.", "p(1)").contains("push_choice"));
}

#[test]
fn impure_operands_do_not_exclude() {
    assert_exclusive(
        "p(1)",
        "p(X) :- abs(X) < 3. p(X) :- abs(X) >= 3.",
        "p(X) :- random(X) < 3. p(X) :- random(X) >= 3.",
    );
}

#[test]
fn identity_and_type_tests_exclude() {
    assert_exclusive("p(a, b)", r"p(X, X). p(X, Y) :- X \= Y.", r"p(X, X). p(X, Y) :- X \= f(Y).");
    assert_exclusive("p(a)", "p(X) :- atom(X). p([_|_]).", "p(X) :- callable(X). p([_|_]).");
}

#[test]
fn a_cut_needs_no_choice_point_after_deterministic_goals() {
    assert_exclusive("p(1)", "q(1). p(X) :- q(X), !. p(_).", "q(1). q(2). p(X) :- q(Y), Y > X, !. p(_).");
}

#[test]
fn a_goal_that_is_cut_runs_for_its_first_solution() {
    let member = "p(X, t(_, X, _)). p(X, t(L, _, _)) :- p(X, L). p(X, t(_, _, R)) :- p(X, R).";
    assert!(!rust(member, "( p(a, t(l, a, r)) -> true ; true )").contains("push_choice"));
    assert!(rust(member, "( p(X, t(l, 2, r)), X > 1 -> true ; true )").contains("push_choice"));
}

#[test]
fn only_a_guard_that_binds_takes_a_checkpoint() {
    assert_only_first("checkpoint", "p(f(_), g(1))", "p(f(a), _) :- !. p(_, _).", "p(_, g(2)) :- !. p(_, _).");
}

#[test]
fn only_an_unshared_variable_is_an_output() {
    let clause = "p(a, _).";
    assert!(rust(clause, "p(_, _)").contains("p(out, out)"));
    assert!(rust(clause, "p(X, X)").contains("p(any, any)"));
    assert!(rust(clause, "p(X, f(X))").contains("p(any, bound)"));
}

#[test]
fn a_call_that_only_constructors_follow_is_a_loop() {
    let last = "p([], []). p([X|Xs], [f(X)|Ys]) :- p(Xs, Ys).";
    assert_only_first("loop {", "p([a], _)", last, "p([], []). p([X|Xs], [f(X)|Ys]) :- p(Xs, Ys), nl.");
}

#[test]
fn a_last_call_after_a_conditional_keeps_its_output() {
    let filter = "p([], []). p([X|Xs], Ys) :- ( X > 0 -> Ys = [X|Zs] ; Ys = Zs ), p(Xs, Zs)";
    assert!(!rust(&format!("{filter}."), "p([1], _)").contains("any)"));
    assert!(rust(&format!("{filter}, nl."), "p([1], _)").contains("p(ground, any)"));
}

#[test]
fn only_pure_arithmetic_gets_a_kernel() {
    let count = "p(0). p(N) :- N > 0, M is N-1, p(M).";
    assert_only_first("_kernel", "p(3)", count, "p(0). p(N) :- N > 0, nl, M is N-1, p(M).");
}

#[test]
fn only_integers_get_an_accumulator() {
    let sum = |zero: &str| format!("p(0, {zero}). p(N, S) :- N > 0, M is N-1, p(M, T), S is T+N.");
    assert_only_first("total", "p(3, _)", &sum("0"), &sum("0.1"));
    assert_only_first("total", "p(3, _)", &sum("0"), &sum("0").replace("T+N", "T+T"));
}

#[test]
fn a_known_closure_is_put_in() {
    let known = "q(X, Y) :- Y is X+1. p(Xs, Ys) :- maplist(q, Xs, Ys).";
    let unknown = "q(X, Y) :- Y is X+1. p(Xs, Ys) :- read(G), maplist(G, Xs, Ys).";
    assert_only_first("maplist_q", "p([1], _)", known, unknown);
}

#[test]
fn a_closure_with_state_is_still_put_in() {
    assert!(rust("q(S, X) :- setarg(1, S, X). p(Xs) :- maplist(q(last(none)), Xs).", "p([1])").contains("maplist_q"));
}

#[test]
fn a_lambda_expression_is_a_predicate() {
    let known = "p(Xs, Ys) :- maplist([X,Y]>>(Y is X+1), Xs, Ys).";
    assert_only_first("maplist_lambda", "p([1], _)", known, "p(Xs, Ys) :- read(Ps), maplist(Ps>>true, Xs, Ys).");
}

#[test]
fn a_term_that_nb_setarg_may_change_is_built_before_a_choice() {
    let built_late = |update: &str| {
        let code = rust(&format!("q(1). q(2). p :- S = count(0), q(N), {update}(1, S, N)."), "p");
        code.split("fn ").any(|function| function.contains("pop_frame") && function.contains("atom::COUNT"))
    };
    assert!(built_late("setarg") && !built_late("nb_setarg"));
}

#[test]
fn constraints_on_integers_are_arithmetic() {
    let next = ":- use_module(library(clpfd)). p(X, Y) :- Y #= X + 1.";
    assert!(!rust(next, "p(1, _)").contains("m.builtin"));
    assert!(rust(next, "p(_, 1)").contains("m.builtin"));
}

#[test]
fn a_recursion_over_constraints_gets_a_kernel_if_their_operands_are_known() {
    let factorial =
        |goals: &str| format!(":- use_module(library(clpfd)). p(0, 1). p(N, F) :- N #> 0, M #= N - 1, {goals}.");
    assert_only_first("_kernel", "p(5, _)", &factorial("p(M, G), F #= N * G"), &factorial("F #= N * G, p(M, G)"));
}

#[test]
fn a_pattern_that_is_searched_for_is_put_in() {
    let lookup = "p(Key, Pairs, Value) :- member(pair(Key, Value), Pairs).";
    assert_only_first(
        "member_pair",
        "q(f(a)), p(a, [pair(a, 1)], _)",
        &format!("{lookup} q(_)."),
        &format!("{lookup} q(T) :- setarg(1, T, b)."),
    );
}

#[test]
fn a_search_in_a_condition_is_a_direct_loop() {
    let all_positive = "p(Xs) :- forall(member(X, Xs), X > 0).";
    assert_only_first("-> Term", "p([1])", all_positive, "p(Xs) :- forall(append(_, [X|_], Xs), X > 0).");
}

#[test]
fn a_cut_stays_out_of_a_generators_loop() {
    let code = rust("p(X) :- between(1, 9, Y), ( Y > 3 -> ! ; fail ), X = Y.", "p(_)");
    assert!(code.contains("link::BETWEEN_3") && code.contains("cut_quietly"), "{code}");
}

#[test]
fn only_a_new_variable_is_counted_up() {
    let (new, given) = ("p(_) :- between(1, 9, X), X > 3.", "p(X) :- between(1, 9, X), X > 3.");
    assert_only_first("count_between", "p(5)", new, given);
}

#[test]
fn facts_that_are_only_enumerated_are_counted_through() {
    let digits = "digit(1). digit(2). digit(3).";
    let (all, one) = ("p(N) :- digit(X), X > N, !.", "p(N) :- digit(N), N > 1, !.");
    assert_only_first("count_between_in_p", "p(1)", &format!("{digits} {all}"), &format!("{digits} {one}"));
}

#[test]
fn facts_are_counted_through_unless_an_argument_could_select_among_them() {
    let facts = "step(S, 1-2, S). step(S, 2-1, S). step(S, 2-3, S).";
    let with = |call: &str| format!("{facts} p(A) :- {call}, X > 1, print(Y-B). main :- p(1).");
    let counted = with("step(A, X-Y, B)");
    for selective in ["step(B, A-X, Y)", "step(A, X-X, B)", "step(A, X+Y, B)"] {
        assert_rewrites_only_first("fuse", "step by number", &counted, &with(selective));
    }
}

#[test]
fn facts_that_may_be_replaced_are_not_counted_through() {
    let with = |goal: &str| format!("digit(1). digit(2). digit(3). main :- digit(X), X > 1, {goal}.");
    assert_rewrites_only_first("fuse", "digit by number", &with("print(X)"), &with("consult(X)"));
}

#[test]
fn terms_are_hoisted_out_of_a_closure_only_if_their_identity_can_be_seen() {
    let with = |goal: &str| format!("q(S, X) :- {goal}(1, S, X). main :- maplist(q(last(none)), [1]).");
    assert_rewrites_only_first("hoist", "=last(none)", &with("setarg"), &with("arg"));
}

#[test]
fn only_a_goal_without_variable_parts_is_outlined() {
    let with = |goal: &str| format!("q(_). main :- q(G), catch((q(1), {goal}), _, true).");
    assert_rewrites_only_first("outline", "goal in main", &with("call(G)"), &with("G"));
}

#[test]
fn a_large_goal_is_outlined_unless_it_is_too_large_to_compile() {
    let with = |count: usize| format!("q(_). main :- catch(({}true), _, true).", "q(f(X)), ".repeat(count));
    assert_rewrites_only_first("outline", "goal in main", &with(100), &with(200));
}

#[test]
fn only_a_grammar_body_that_is_written_out_is_translated() {
    let with = |body: &str| format!("a --> [a]. q(_). main :- q(G), phrase((a, {body}), [a, b]).");
    for unknown in ["G", "{G}", "[b|G]", "G:a", "1"] {
        assert_rewrites_only_first("outline", "phrase in main", &with("[G]"), &with(unknown));
    }
}

#[test]
fn a_module_is_added_when_compiling_only_to_a_closure_that_is_written_out() {
    let with = |closure: &str| format!("q(_). main :- q(G), maplist({closure}, [1]).");
    assert_rewrites_only_first("qualify", "$$qualify", &with("G"), &with("q"));
}

#[test]
fn a_closure_with_a_cut_is_expanded_only_at_the_start_of_a_condition() {
    let with = |body: &str| format!("q(1). q(2). run(G) :- {body}. main :- run((q(X), !, X > 1)).");
    assert_rewrites_only_first("specialise", "call((", &with("q(_), G"), &with(r"\+ G"));
    assert_rewrites_only_first("specialise", "call((", &with(r"\+ (q(_), call(G))"), &with("( G -> nl ; true )"));
}

#[test]
fn a_closure_is_put_into_a_large_term_by_a_unification() {
    let with = |count: usize| format!("q. run(G) :- G, print([G{}]). main :- run(q).", ", a".repeat(count));
    assert_rewrites_only_first("specialise", "G=q", &with(60), &with(6));
}

/// The clause of the predicate whose comment starts with `title`, without its head.
fn collected_body(program: &str, title: &str) -> String {
    let dump = support::dump("collect", program);
    let predicate = dump.split("% ").find(|predicate| predicate.starts_with(title));
    predicate.unwrap_or_else(|| panic!("no {title} in\n{dump}")).split_once(":-").unwrap().1.trim().to_owned()
}

#[test]
fn an_outlined_goal_has_the_form_that_it_would_have_as_a_clause() {
    let long = format!("{}X is {}1", "q(f(X), [Y]), ".repeat(30), "Y + ".repeat(60));
    let bodies = [
        r"X = f(Y), X \= Y, X == Y, X \== Y, atom(X), X is Y + 1, X < -Y, !, true, fail",
        "( q(X, Y) -> nl ; q(Y, X) *-> ! ; nl | fail ), ( nl ; q(X, X) -> nl ), ( q(Y, Y) *-> nl )",
        r"\+ q(X, Y), not(nl), once(q(X, Y)), ignore(nl), forall(q(X, Y), X > Y), \+ X, \+ (X, nl), \+ 1",
        "findall(X, q(X, Y), Y), findall(X, lists:member(X, Y), Y, X)",
        "call(q(X), Y), call(user:q, X, Y), call(X, Y), call((nl, !)), call(',', nl, nl), lists:(nl, user:nl)",
        &long,
    ];
    for body in bodies {
        let program = format!("q(_, _). p(X, Y) :- {body}. main :- p(X, Y), catch(({body}), _, true).");
        assert_eq!(collected_body(&program, "'goal in main'"), collected_body(&program, "p/2"));
    }
}

#[test]
fn a_translated_grammar_body_has_the_form_that_it_would_have_as_a_rule() {
    let bodies = [r#"a, [x, y], "ab", [], {nl}, {}, !"#, r"( a -> a ; \+ a | user:a ), call(a), ( a *-> [x] )"];
    for body in bodies {
        let program = format!("a --> []. p --> {body}. main :- p([], []), phrase(({body}), [], []).");
        assert_eq!(collected_body(&program, "'phrase in main'"), collected_body(&program, "p/2"));
    }
}

#[test]
fn a_kernel_tries_its_recursive_clause_first_only_if_the_others_rule_it_out() {
    let first_label = |base: &str| {
        let code = rust(&format!("{base}. p(N) :- N >= 1, M is N-1, p(M)."), "p(3)");
        code.split("'clause_").nth(1).unwrap()[..1].to_owned()
    };
    assert_eq!([first_label("p(0)"), first_label("p(1) :- !")], ["2", "1"]);
}

#[test]
fn a_clause_that_could_wake_a_goal_first_is_not_excluded() {
    let (signs, freezes) = ("p(X, _) :- X < 0. p(X, a) :- X >= 0.", "q(X) :- freeze(X, nl).");
    for waits in [freezes, "q(X) :- dif(X, a).", "q(X) :- G =.. [freeze, X, nl], G."] {
        assert_exclusive(
            "q(_), p(1, b)",
            &format!("{signs} q(_). unused :- freeze(_, nl)."),
            &format!("{signs} {waits}"),
        );
    }
    assert!(!rust(&format!("p(X, a) :- X < 0. p(X, a) :- X >= 0. {freezes}"), "q(_), p(1, b)").contains("push_choice"));
}

#[test]
fn the_first_of_some_facts_is_looked_up() {
    let seen = ":- dynamic seen/1. p(X) :- ( seen(X) -> true ; nl ).";
    assert_only_first("look_up", "p(1)", seen, ":- dynamic seen/1. p(X) :- ( seen(Y), Y > X -> true ; nl ).");
    assert_only_first(
        "look_up",
        "q, p(1)",
        &format!("{seen} q."),
        &format!("{seen} q :- assertz((seen(X) :- X > 1))."),
    );
    assert_only_first("look_up", "p(_)", "p(X) :- retract(seen(X)), !.", "p(X) :- retract(seen(X)).");
}

#[test]
fn a_part_of_a_text_with_one_place_needs_no_choice_point() {
    assert_only_first(
        "m.builtin",
        "p(abc, _)",
        "p(A, B) :- sub_atom(A, 0, 1, _, B).",
        "p(A, B) :- sub_atom(A, _, 1, _, B).",
    );
}

#[test]
fn a_unification_may_undo_a_difference() {
    assert_exclusive(
        "p(a, b, c)",
        r"p(X, Y, c) :- X \== Y. p(X, Y, c) :- X == Y.",
        r"p(X, Y, _) :- X \== Y. p(X, Y, c) :- X == Y.",
    );
}

#[test]
fn a_float_is_not_checked_if_what_is_made_of_it_will_be() {
    assert_only_first("(x * x)", "p(1.5, _)", "p(X, Y) :- Y is X * X + 1.0.", "p(X, Y) :- Y is 1.0 / (X * X).");
}

#[test]
fn univ_runs_in_line_if_it_can_only_go_one_way() {
    let either_way = "p(T, A) :- T =.. [f, A].";
    assert_only_first("list_of_term", "p(f(a), _)", "p(T, A) :- T =.. [_, A].", either_way);
    assert_only_first("list_of_term", "p(f(a), _)", "p(T, As) :- T =.. [f|As].", "p(T, A) :- T =.. [A|b].");
    assert_only_first("term_of_list", "p(_, a)", either_way, "p(T, A) :- T =.. [A|_].");
}

#[test]
fn a_known_set_of_characters_is_tested_in_line() {
    assert_only_first("is_of_type", "p(a)", "p(C) :- char_type(C, digit).", "p(C) :- char_type(C, digit(_)).");
    assert_only_first("is_of_type", "p(1)", "p(C) :- code_type(C, space).", "p(C) :- code_type(C, spice).");
    assert_only_first("is_of_type", "p(1)", "p(C) :- code_type(C, space).", "p(_) :- code_type(_, space).");
}

#[test]
fn only_a_large_program_is_divided() {
    let parts = |count: usize| {
        let step = |n| format!("p{n}([], 0). p{n}([X|Xs], S) :- p{}(Xs, T), S is T + X * {n}.\n", n + 1);
        let text =
            format!("main :- p0([1], S), write(S).\np{count}(_, 0).\n{}", (0..count).map(step).collect::<String>());
        let functions = support::functions(&text);
        let mut parts: Vec<_> =
            functions.iter().map(|(path, _)| path.split_once("::").map(|it| it.0.to_owned())).collect();
        parts.dedup();
        parts
    };
    assert_eq!(parts(20), [None]);
    assert_eq!(parts(200), ["part_1", "part_2"].map(|part| Some(part.to_owned())));
}

#[test]
fn what_is_inside_a_term_excludes_nothing_if_it_may_change() {
    let signs = "p(f(N)) :- N < 0. p(f(N)) :- N >= 0.";
    let with = |goal: &str| format!("{signs} each(G, X) :- call(G, X). q(T) :- {goal}.");
    for kept in
        ["nb_setarg(1, T, 2)", "each(nb_setarg(1, T), 2)", "setarg(1, T, 2, false)", "add_nb_set(a, T)", "read(G), G"]
    {
        assert_exclusive("p(f(1)), q(f(1))", &with("each(setarg(1, T), 2)"), &with(kept));
    }
    // The libraries keep these changes to themselves.
    let own = with("aggregate_all(count, limit(2, member(_, T)), _), maplist([X]>>print(X), T)");
    assert_exclusive("p(f(1)), q([1])", &own, &with("read(G), G"));
    assert!(!rust("p(N) :- N < 0. p(N) :- N >= 0.", "p(1), read(G), G").contains("push_choice"));
}

#[test]
fn blocks_look_for_changed_code_only_in_a_program_that_can_change_it() {
    let with = |goal: &str| {
        format!("r(1). r(2). s(_). p(X) :- r(X), !, s(X). p(X) :- print(X), r(X), q(X), !. q(X) :- {goal}.")
    };
    let changes = ["consult(X)", "abolish(X)", "assertz(X)", "set_prolog_flag(iso, X)", "format(\"~@\", [X])", "X"];
    for change in changes {
        let (with, without) =
            (with(&format!("repeat, {change}")), with("repeat, assertz(seen(X)), format(\"~w\", [X])"));
        assert_only_first("is_detached", "p(_)", &with, &without);
    }
}

#[test]
fn a_catch_around_a_direct_goal_is_a_plain_call() {
    let caught = |q: &str| format!("{q} p(X, Y) :- catch(q(X, Y), _, Y = none).");
    assert_only_first("-> Term", "p(1, _)", &caught("q(X, Y) :- Y is 1 / X."), &caught("q(X, X). q(_, 0)."));
}

#[test]
fn a_long_chain_of_arithmetic_is_analysed() {
    let steps: String = (1..=60).map(|step| format!("X{step} is X{0} xor (X{0} >> 1), ", step - 1)).collect();
    assert!(rust(&format!("p(X0, X) :- {steps} X = X60."), "p(1, _)").contains("x60"));
}

#[test]
fn a_multifile_predicate_is_called_by_name_if_the_load_may_differ() {
    let program = ":- multifile q/1. q(X) :- X > 0, nl. p(X) :- q(X), nl.";
    assert_only_first("call_link", "p(1)", &format!(":- if(exists_file(absent)). :- endif. {program}"), program);
}

#[test]
fn counting_inferences_calls_no_built_in() {
    let program = "q(X) :- X > 0. p(X) :- q(X), q(X).";
    assert_only_first("count_inference", "p(1)", &format!("r(N) :- statistics(inferences, N). {program}"), program);
}

#[test]
fn a_large_grammar_and_multifile_predicates_are_compiled() {
    let words: String = (0..500).map(|word| format!("p(w{word}) --> [w{word}], {{ nl }}. ")).collect();
    let functions = support::functions(&format!("{words} main :- phrase(p(w1), [w1])."));
    assert!(functions.iter().any(|(_, code)| code.contains("W499")));
    assert!(!rust(":- multifile p/1. p(X) :- X > 0.", "p(1)").is_empty());
    let functions =
        support::functions(":- multifile error:has_type/2. error:has_type(odd, _). main :- must_be(odd, 1).");
    assert!(functions.iter().any(|(name, code)| name.contains("has_type") && code.contains("ODD")));
}

#[test]
fn a_known_key_of_a_dict_is_got_in_line() {
    let goal = "p(_{a: 1}, a, _)";
    assert_only_first("value_of_key", goal, "p(D, _, D.a).", "p(D, K, D.K).");
    assert_only_first("value_if_any", goal, "p(D, K, V) :- get_dict(K, D, V).", "p(D, _, V) :- get_dict(_, D, V).");
}

#[test]
fn only_a_defined_function_on_a_dict_needs_a_continuation() {
    let with = |function: &str| format!("_.f() := 1. p(D, Y) :- X = D.{function}, q(X, Y). q(X, f(X)).");
    for function in ["a", "get(a)", "put(a, 2)"] {
        assert_only_first("push_frame", "p(user{a: 1}, _)", &with("f()"), &with(function));
    }
}

#[test]
fn the_empty_list_excludes_an_atom_unless_lists_are_traditional() {
    assert_exclusive("p([])", "p([]). p(X) :- atom(X).", "p('[]'). p(X) :- atom(X).");
    assert_exclusive("p([])", "p([]). p(X) :- callable(X).", "p([]). p(X) :- atomic(X).");
    for test in ["atom", "callable"] {
        let traditional = |key: &str| format!("% traditional\np({key}). p(X) :- {test}(X).");
        assert_exclusive("p([])", &traditional("1"), &traditional("[]"));
    }
}

#[test]
fn procedures_that_would_have_the_same_code_share_it() {
    let count = |clauses: &str| rust(clauses, "arg(1, f(_), X), p(X, a), p(a, X)").matches("pub fn p_").count();
    assert_eq!(count("p(X, Y) :- print(X-Y)."), 1);
    assert_eq!(count("p(X, Y) :- q(X, Y), nl. q(X, Y) :- print(X-Y)."), 1);
    assert_eq!(count("p(X, a) :- print(X)."), 2);
    assert_eq!(count("p(X, Y) :- q(X, Y), nl. q(X, a) :- print(X)."), 2);
}

#[test]
fn twins_that_call_each_other_still_poll() {
    let code = rust("p(X, Y) :- ( get_char(a) -> p(Y, X), nl ; print(X-Y) ).", "arg(1, f(_), X), p(X, a)");
    assert!(code.matches("pub fn p_").count() == 1 && code.contains("should_deoptimise"), "{code}");
}

#[test]
fn a_guard_that_can_fail_only_before_it_binds_has_nothing_to_undo() {
    let goal = "arg(1, f(_), X), p(X)";
    assert_only_first("roll_back", goal, "p(f(a, b)) :- !. p(_).", "p(f(_, _)) :- !. p(_).");
    assert_only_first("roll_back", goal, "p(X) :- X = a, X == b, !. p(_).", "p(X) :- nonvar(X), X = a, !. p(_).");
}

#[test]
fn only_a_wide_term_has_its_arguments_unified_out_of_line() {
    let goal = "arg(1, f(_), X), p(X, X, X, X)";
    assert_only_first("m.unify(", goal, "p(A, B, C, f(A, B, C)).", "p(A, B, _, f(A, B, _)).");
}
