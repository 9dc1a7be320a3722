//! An executable loads its program just as the interpreter does, whatever the build made of it.

use crate::{Ended, Project};

/// The place from which on the build has to guess.
type Doubt<'a> = Option<&'a str>;

/// Checks that the program whose command-line files have the extension `.pl` prints `expected` and ends with `status`,
/// both interpreted and as an executable whose sources are gone.
fn check(files: &[(&str, &str)], doubt: Doubt<'_>, expected: &str, status: i32) {
    let project = Project::of(files);
    let given: Vec<&str> = files.iter().map(|(name, _)| *name).filter(|name| name.ends_with(".pl")).collect();
    let interpreted = project.ferrolog(&[&["run"], &given[..], &["--", "yes"]].concat());
    assert_eq!((interpreted.stdout.as_str(), interpreted.status), (expected, Some(status)), "{}", interpreted.stderr);

    let summary = project.ferrolog(&[&["explain", "--summary"], &given[..]].concat()).stdout;
    let note = summary.split_once("note: the clauses are a guess").and_then(|(_, note)| note.split_once("--> "));
    assert_eq!(note.and_then(|(_, place)| Some(place.lines().next()?.rsplit_once(':')?.0)), doubt);
    let built = project.ferrolog(&[&["build", "-O", "0", "-o", "out"], &given[..]].concat());
    assert_eq!((built.status, built.stdout.as_str()), (Some(0), ""), "{}", built.stderr);
    files.iter().for_each(|(name, _)| std::fs::remove_file(project.path(name)).unwrap());
    let executed = project.execute("out", &["yes"]);
    let messages = |ended: &Ended| -> Vec<String> {
        ended.stderr.lines().filter(|line| line.starts_with(['e', 'w'])).map(str::to_owned).collect()
    };
    assert_eq!((messages(&executed), executed.status), (messages(&interpreted), Some(status)));
    assert_eq!(executed.stdout, expected);
}

#[test]
fn a_directive_loads_its_files_in_its_own_time() {
    let files = [
        ("main.pl", ":- dynamic(seen/1), [lib/first, lib/second].\n:- forall(seen(X), writeln(X)).\n"),
        ("lib/first", ":- module(first, [word/1, op(200, xfy, to)]).\nword(a to b).\n:- initialization(writeln(1)).\n"),
        ("lib/second", "seen(fact).\n:- include(third).\n"),
        ("lib/third", ":- word(X to _), assertz(seen(X)).\n"),
    ];
    check(&files, None, "1\nfact\na\n", 0);
}

#[test]
fn a_file_may_be_loaded_twice_and_replace_another() {
    let files = [
        ("main.pl", "p(main).\n:- consult(part), p(X), writeln(X).\n:- consult(part).\n:- ensure_loaded(part).\n"),
        ("part", "p(part).\n:- writeln(loaded).\n"),
    ];
    check(&files, None, "loaded\npart\nloaded\n", 0);
    let files = [("main.pl", "p(main).\n:- [part].\n:- [part].\nmain :- forall(p(X), writeln(X)).\n"), files[1]];
    check(&files, None, "loaded\nloaded\npart\n", 0);
}

#[test]
fn errors_in_reading_and_loading_set_the_status() {
    for error in [":- include(none).", ":- use_module(none)."] {
        check(&[("main.pl", &format!("{error}\nmain :- writeln(ran).\n"))], Some("main.pl:1"), "ran\n", 1);
    }
    for error in [":- else.", ":- if(true).", "atom(x).", "1 --> a."] {
        check(&[("main.pl", &format!("{error}\nmain :- writeln(ran).\n"))], None, "ran\n", 1);
    }
    check(&[("main.pl", ":- if(X is foo).\nmain.\n:- else.\nmain :- writeln(ran).\n:- endif.\n")], None, "ran\n", 1);
}

#[test]
fn a_condition_is_a_guess_only_if_it_depends_on_the_outside() {
    let branches = |before: &str, test: &str| {
        format!("{before}\n:- if(fail).\n:- elif({test}).\n:- writeln(then).\n:- else.\n:- writeln(else).\n:- endif.\n")
    };
    let cases = [
        (":- write('').", "current_prolog_flag(bounded, false)", None, "then\n"),
        (":- dynamic p/0. p.", "(p, exists_source(library(lists)))", None, "then\n"),
        (":- assertz(p).", "current_predicate(p/0)", None, "then\n"),
        (":- dynamic p/0. p. :- retract(p).", "p", None, "else\n"),
        (":- current_prolog_flag(argv, [A]), assertz(p(A)).", "current_predicate(p/1)", Some("main.pl:2"), "then\n"),
        ("", "current_prolog_flag(argv, [yes])", Some("main.pl:3"), "then\n"),
        ("", "(writeln(tested), fail)", None, "tested\nelse\n"),
    ];
    for (before, test, doubt, expected) in cases {
        check(&[("main.pl", &branches(before, test))], doubt, expected, 0);
    }
}

#[test]
fn a_change_of_syntax_holds_for_what_follows() {
    let setup = "setup :- op(700, xfx, likes).\n";
    let user = ":- X = (a likes b), writeq(X), nl.\n";
    let included = format!("{setup}:- if(true).\n:- setup.\n:- else.\n:- endif.\n");
    let main = format!(":- include(part).\n{user}:- catch(consult(more), _, fail).\n");
    check(&[("main.pl", &main), ("part", &included), ("more", user)], None, "a likes b\na likes b\n", 0);

    let first = format!("{setup}:- initialization(setup).\n");
    check(&[("first.pl", &first), ("second.pl", user)], Some("first.pl:2"), "a likes b\n", 0);

    let first = format!("{setup}:- setup, ensure_loaded(second).\n");
    check(&[("first.pl", &first), ("second.pl", user)], None, "a likes b\n", 0);
}

#[test]
fn a_hook_runs_again_in_the_executable() {
    let program = |body| format!("term_expansion(a, b(X)) :- {body}.\na.\na.\nmain :- forall(b(X), writeln(X)).\n");
    check(&[("main.pl", &program("prolog_load_context(module, X)"))], None, "user\nuser\n", 0);
    check(&[("main.pl", &program("flag(n, X, X + 1)"))], None, "0\n1\n", 0);
    check(&[("main.pl", &program("current_prolog_flag(argv, [X])"))], Some("main.pl:2"), "yes\nyes\n", 0);
    check(&[("main.pl", &program("X is random(1)"))], Some("main.pl:2"), "0\n0\n", 0);
    check(&[("main.pl", &program("sleep(0), X = slept"))], Some("main.pl:2"), "slept\nslept\n", 0);
}

#[test]
fn tables_and_single_sided_rules_are_loaded() {
    let text = ":- table path/2.\npath(X, Y) :- path(X, Z), edge(Z, Y).\npath(X, Y) :- edge(X, Y).\n\
                edge(a, b).\nedge(b, a).\nkind(a, K) => K = first.\nkind(_, K) => K = other.\n\
                :- initialization(go, main).\ngo :- setof(Y, path(a, Y), Ys), maplist(kind, [_|Ys], Ks), writeln(Ks).\n";
    check(&[("main.pl", text)], None, "[other,first,other]\n", 0);
}

#[test]
fn compiled_tests_say_what_interpreted_ones_do() {
    let text = "atom(x).\ndouble(X, Y) :- Y is 2 * X.\n:- begin_tests(u).\ntest(good, Y == 4) :- double(2, Y).\n\
                test(bad) :- current_prolog_flag(argv, []).\n:- end_tests(u).\n";
    let project = Project::of(&[("a.pl", text)]);
    let ends = [&["test", "a.pl", "--", "x"][..], &["test", "--compiled", "a.pl", "--", "x"]].map(|arguments| {
        let Ended { status, stdout, stderr } = project.ferrolog(arguments);
        (status, stdout, stderr.lines().filter(|line| line.starts_with("error")).count())
    });
    assert_eq!(ends, [(); 2].map(|()| (Some(1), "1 passed, 1 failed\n".to_owned(), 2)));
}

#[test]
fn a_branch_that_the_build_did_not_take_has_its_files() {
    let main = ":- if(current_prolog_flag(argv, [yes])).\n:- use_module(one).\n:- else.\nword(none).\n:- endif.\n\
                main :- word(W), writeln(W).\n";
    let files = [("main.pl", main), ("one", ":- module(one, [word/1]).\n:- include(two).\n"), ("two", "word(two).\n")];
    check(&files, Some("main.pl:1"), "two\n", 0);
}

#[test]
fn a_build_changes_nothing_outside() {
    let goals = [
        "open(made, write, _)",
        "tell(made)",
        "shell('touch made')",
        "open(pipe('touch made'), read, _)",
        "make_directory(made)",
        "delete_file(kept)",
        "rename_file(kept, made)",
        "catch(delete_file(kept), _, true)",
        "setup_call_cleanup(true, halt, delete_file(kept))",
        "G =.. [delete_file, kept], call(G)",
        "format(\"~@\", [delete_file(kept)])",
        "writeln(printed), format(user_error, printed, []), print_message(error, format(printed, []))",
        "repeat, fail",
    ];
    let directives: String = goals.iter().map(|goal| format!(":- assertz(ran), {goal}.\n")).collect();
    let hook = "term_expansion(a, b) :- delete_file(kept).\na.\n:- if(delete_file(kept)).\n:- endif.\n";
    let project = Project::of(&[("main.pl", &format!("{directives}{hook}")), ("kept", "")]);
    assert_eq!(project.ferrolog(&["build", "-O", "0", "main.pl"]), Ended::well(""));
    assert_eq!(project.listing("."), ["kept", "main", "main.pl"]);
}
