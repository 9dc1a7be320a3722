//! When a program calls a precompiled procedure, and when it must have a copy of its own.

use ferrolog_compiler::{Divided, Layout, Level, Plan, Roots};
use ferrolog_libraries::INTERFACE;
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::consult_text;
use ferrolog_runtime::load::rehearsal::{finish_rehearsal, start_rehearsal};
use ferrolog_runtime::{Dialect, INTERPRETER, Options, new_machine};

fn divide_in(dialect: Dialect, text: &str, earlier: Layout) -> Divided {
    let mut m = new_machine(&Options { dialect, ..Options::default() }, &INTERPRETER).unwrap();
    start_rehearsal(&mut m);
    consult_text(&mut m, "test.pl", text.to_owned(), ModuleId::USER).unwrap();
    let rehearsal = finish_rehearsal(&mut m);
    let main = m.atom("main");
    let roots = Roots::Goal(m.store(main));
    let mut plan = Plan::new(&mut m, &rehearsal, &roots, Level::Direct);
    plan.link(&mut m, &INTERFACE);
    plan.emit_divided(&mut m, &rehearsal, false, earlier)
}

fn divide(text: &str) -> Divided {
    divide_in(Dialect::Swi, text, Layout::default())
}

fn linked(program: &Divided) -> Vec<&str> {
    program.libraries.iter().map(|library| library.module).collect()
}

/// The predicates that a program has code of its own for.
fn copied(program: &Divided) -> Vec<&str> {
    let mut names: Vec<&str> = program.shares.iter().flatten().map(|share| &*share.predicate).collect();
    names.sort();
    names.dedup();
    names
}

const REVERSE: &str = "main :- atom_codes(abc, Codes), reverse(Codes, Reversed), sum_list(Reversed, Sum), print(Sum).";

#[test]
fn a_usual_call_has_no_copy() {
    let program = divide(REVERSE);
    assert_eq!((linked(&program), copied(&program)), (vec!["lists"], vec!["main/0"]));
}

#[test]
fn a_copy_for_a_closure_calls_the_precompiled_helpers() {
    let program = divide("main :- aggregate_all(sum(X), p(X), Sum), print(Sum).\np(1).\np(2).");
    assert_eq!(linked(&program), ["aggregate"]);
    assert!(copied(&program).contains(&"aggregate:aggregate_all/3") && !copied(&program).contains(&"aggregate:step/3"));
}

#[test]
fn a_mode_that_is_direct_only_as_a_copy_is_copied() {
    let program = divide("main :- atom_codes(abc, Codes), append(Front, [_], Codes), !, print(Front).");
    assert!(copied(&program).contains(&"lists:append/3"));
}

#[test]
fn a_programs_own_predicate_of_the_same_name_is_not_replaced() {
    let own = "reverse([], []).\nreverse([X|Xs], [X|Ys]) :- reverse(Xs, Ys).";
    assert!(copied(&divide(&format!("{REVERSE}\n{own}"))).contains(&"reverse/2"));
    assert!(copied(&divide(&format!(":- module(lists, [main/0]).\n{REVERSE}\n{own}"))).contains(&"lists:reverse/2"));
}

#[test]
fn a_program_that_is_unlike_those_that_the_libraries_are_for_links_none() {
    for directive in [":- set_prolog_flag(iso, true).", ":- statistics(inferences, _).", ":- profile(true)."] {
        assert_eq!(linked(&divide(&format!("{directive}\n{REVERSE}"))), [""; 0], "{directive}");
    }
    assert_eq!(linked(&divide_in(Dialect::Traditional, REVERSE, Layout::default())), [""; 0]);
}

#[test]
fn a_program_links_only_what_it_can_reach() {
    assert_eq!(linked(&divide("main :- writeln(hello).")), [""; 0]);
    assert_eq!(linked(&divide("main :- maplist(writeln, [a, b]).")), [""; 0]);
    assert_eq!(linked(&divide(":- dynamic p/1.\np(X) :- pairs_keys([a-1], X).\nmain :- p(X), print(X).")), ["pairs"]);
    assert_eq!(linked(&divide("main :- read(Goal), Goal.")).len(), INTERFACE.libraries.len());
}

#[test]
fn the_atoms_of_the_libraries_come_first_whatever_the_last_build_had() {
    let earlier = divide("main :- print([list, one, two]).").layout;
    let root = divide_in(Dialect::Swi, REVERSE, earlier).root;
    let first: Vec<String> = INTERFACE.atoms.iter().take(20).map(|name| format!("{name:?}")).collect();
    assert!(root.contains(&format!("atoms : & [{}", first.join(" , "))));
}
