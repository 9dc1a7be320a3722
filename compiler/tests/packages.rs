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
