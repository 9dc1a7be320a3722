//! Which predicates of an executable are native as it loads files and changes its code.

use crate::{Ended, Project};

const SHOW: &str = "show :- findall(N, (member(N, [leaf, caller, apart, rule]), '$native'(N/1)), Ns), print(Ns), nl.\n";

fn run(files: &[(&str, &str)], options: &[&str]) -> String {
    let project = Project::of(files);
    let built = project.ferrolog(&[&["build", "main.pl"], options].concat());
    assert_eq!(built.status, Some(0), "{}", built.stderr);
    Ended::of(std::process::Command::new(project.path("main")).current_dir(project.path("."))).stdout
}

#[test]
fn a_change_detaches_only_its_dependants_and_undoing_it_attaches_them() {
    let main = format!(
        "{SHOW}caller(X) :- leaf(X).\napart(X) :- X / 2 > 0.\n:- show.\n:- consult(old).\n\
         main :- show, consult(new), show, consult(old), show, set_prolog_flag(iso, true), show.\n"
    );
    let files = [("main.pl", &*main), ("old.pl", "leaf(1).\n"), ("new.pl", "leaf(2).\n")];
    let all = "[leaf,caller,apart]\n";
    assert_eq!(run(&files, &[]), format!("[apart]\n{all}[apart]\n{all}[leaf,caller]\n"));
}

#[test]
fn adding_to_a_multifile_predicate_leaves_its_callers_native() {
    let main = format!("{SHOW}:- multifile leaf/1.\nleaf(1).\ncaller(X) :- leaf(X).\nmain :- consult(more), show.\n");
    assert_eq!(run(&[("main.pl", &main), ("more.pl", ":- multifile leaf/1.\nleaf(2).\n")], &[]), "[caller]\n");
}

#[test]
fn an_included_file_is_native_once_it_is_loaded() {
    let main = format!("{SHOW}main :- show, atom_concat(rul, es, File), consult(File), show.\n");
    let files = [("main.pl", &*main), ("rules.pl", "rule(X) :- X > 0.\n")];
    assert_eq!([run(&files, &[]), run(&files, &["--include", "rules.pl"])], ["[]\n[]\n", "[]\n[rule]\n"]);
}

#[test]
fn the_rules_of_a_file_that_is_loaded_by_name_are_native_and_its_facts_are_not() {
    let main = format!("{SHOW}main :- assertz(file_search_path(here, '.')), show, consult(here(rules)), show.\n");
    assert_eq!(run(&[("main.pl", &main), ("rules.pl", "rule(X) :- leaf(X).\nleaf(1).\n")], &[]), "[]\n[rule]\n");
}

#[test]
fn a_file_that_would_replace_a_predicate_is_not_guessed() {
    let main = format!("{SHOW}leaf(1).\ncaller(X) :- leaf(X).\nmain :- show, consult(new), show.\n");
    assert_eq!(run(&[("main.pl", &main), ("new.pl", "leaf(X) :- X > 0.\n")], &[]), "[leaf,caller]\n[]\n");
}

#[test]
fn what_follows_hooks_and_directives_with_effects_is_native() {
    let main = format!(
        "term_expansion(stamp, leaf(T)) :- gensym(stamp, _), format(atom(_), '~w', [x]), T is random_float.\n\
         term_expansion(plain(Name), Clause) :- must_be(atom, Name), assertz(seen(Name)), Clause =.. [Name, 1].\n\
         :- G = sleep(0), call(G), assertz(slept).\n:- current_prolog_flag(argv, Arguments), assertz(given(Arguments)).\n\
         stamp.\nplain(rule).\ncaller(X) :- leaf(X).\napart(X) :- rule(X).\n{SHOW}main :- caller(_), apart(_), show.\n"
    );
    assert_eq!(run(&[("main.pl", &main)], &[]), "[apart,rule]\n");
}
