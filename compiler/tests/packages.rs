//! The packages of the runtime that a compiled program carries.

#[allow(dead_code)]
mod support;

/// The list of packages in the description of a program.
fn packages(text: &str) -> String {
    let rust: String = support::dump("rust", text).split_whitespace().collect();
    let list = rust.split_once("packages:").unwrap().1.split_once(",};").unwrap().0;
    list.replace("packages::", "").replace("named", "")
}

#[test]
fn a_closed_program_carries_only_what_it_reaches() {
    assert_eq!(packages("main :- write(rb_new(_))."), "&[]");
    assert_eq!(packages("main :- p(rb_new(_)). p(Goal) :- Goal."), r#"&[("rbtrees")]"#);
    assert_eq!(packages(":- use_module(library(heaps)). main."), r#"&[("heaps")]"#);
    assert_eq!(packages("main :- fd_domain(_, 1, 2)."), r#"&[("constraints")]"#);
}

#[test]
fn a_program_that_may_call_or_ask_about_anything_carries_everything() {
    assert_eq!(packages("main :- read(Goal), Goal."), "ALL");
    assert_eq!(packages("main :- read(Options), format('~W', [a, Options])."), "ALL");
    assert_eq!(packages("main :- read(File), consult(File)."), "ALL");
    assert_eq!(packages("main :- read(Head), predicate_property(Head, defined)."), "ALL");
    assert_eq!(packages("main :- exists_source(library(heaps))."), "ALL");
}

#[test]
fn a_question_about_a_known_head_leads_only_to_its_package() {
    assert_eq!(packages(":- dynamic p/1. main :- retract(p(X)), clause(p(X), _), must_be(list, X)."), "&[]");
    assert_eq!(packages("main :- p(rb_new(_)). p(Head) :- clause(Head, _)."), r#"&[("rbtrees")]"#);
    assert_eq!(packages("main :- clause(abolish_all_tables, _)."), r#"&[("tabling")]"#);
    for goal in ["clause(X, _)", "clause(X:p, _)", "retract((X :- true))", "retractall(X)"] {
        assert_eq!(packages(&format!("main :- read(X), {goal}.")), "ALL", "{goal}");
    }
}

#[test]
fn hello_world_carries_no_package() {
    assert_eq!(packages(":- initialization(main). main :- writeln(hello)."), "&[]");
    assert_eq!(packages(":- initialization(main, main). main :- writeln(hello)."), "&[]");
}

#[test]
fn each_way_to_tabling_leads_to_its_package() {
    let tabling = r#"&[("tabling")]"#;
    assert_eq!(packages(":- table p/0. p. main :- p."), tabling);
    assert_eq!(packages(":- table p/0. p. main."), tabling);
    assert_eq!(packages(":- dynamic(q/0), table([]). main."), tabling);
    assert_eq!(packages(":- use_module(library(tabling), [abolish_all_tables/0]). main."), tabling);
    assert_eq!(packages("main :- abolish_all_tables."), tabling);
    assert_eq!(packages("main :- not_exists(fail)."), tabling);
    assert_eq!(packages("table(_, _). main :- table(a, b), write(table(p/0))."), "&[]");
}

#[test]
fn the_tracer_comes_with_its_controls_and_not_with_its_flag() {
    assert_eq!(packages("main :- trace."), r#"&[("debugger")]"#);
    assert_eq!(packages("main :- set_prolog_flag(debug, true)."), "&[]");
}

#[test]
fn the_conditions_of_if_count() {
    assert_eq!(packages(":- if(exists_source(library(heaps))). p. :- endif. main."), "ALL");
    assert_eq!(packages(":- if(fail). :- elif(abolish_all_tables). p. :- endif. main."), r#"&[("tabling")]"#);
    assert_eq!(packages(":- if(current_prolog_flag(bounded, false)). p. :- endif. main."), "&[]");
}
