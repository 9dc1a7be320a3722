//! What an engine may do outside itself, and to the host's program.

use ferrolog::{Access, Atom, Builder, Engine, ErrorKind};

use crate::{Outcome, all, formal};

ferrolog::prolog!(
    static POLICY;
    r#"
    :- dynamic staff/1, rank/2.
    :- multifile deny/1.
    :- table senior/1.
    deny(eve).
    staff(ann).
    senior(Who) :- rank(Who, Rank), Rank / 2 > 1.
    allowed(Who) :- staff(Who), \+ deny(Who), \+ member(Who, [mallory]).
    peek(File, Term) :- open(File, read, In), read(In, Term), close(In).
    has(File) :- exists_file(File).
    "#
);

fn policy() -> Builder {
    Engine::builder().program(POLICY).messages(std::io::sink())
}

fn is_refused<T: std::fmt::Debug>(result: Result<T, ferrolog::Error>) -> bool {
    result.is_err_and(|error| error.to_string().contains("the sandbox does not grant it"))
}

#[test]
fn files_are_granted_by_folder() -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name: &str| scratch.path().join(name);
    for name in ["shared/a.pl", "own/b.pl", "shared2/c.pl", "secret.pl"] {
        std::fs::create_dir_all(path(name).parent().unwrap()).unwrap();
        std::fs::write(path(name), "fact.\n").unwrap();
    }
    for (link, target) in [("own/out.pl", "secret.pl"), ("own/up", ""), ("own/dangling", "new"), ("in", "own/b.pl")] {
        std::os::unix::fs::symlink(path(target), path(link)).unwrap();
    }
    let mut engine = policy().allow_reading(path("shared")).allow_writing(path("own")).build()?;
    let mut on =
        |goal: &str, name: &str| engine.query(goal).bind("F", Atom::from(path(name).to_str().unwrap())).holds();
    let readers = [
        "peek(F, fact)",
        "has(F)",
        "consult(F)",
        "read_file_to_terms(F, [fact], [])",
        "seeing(Old), see(F), read(fact), seen, see(Old)",
        "atom_to_term('size_file(X, _)', Goal, ['X' = F]), Goal",
    ];
    for goal in readers {
        assert!(on(goal, "shared/a.pl")? && on(goal, "own/../own/b.pl")?, "{goal}");
        for name in ["secret.pl", "absent", "shared2/c.pl", "shared/../secret.pl", "own/out.pl", "own/up/secret.pl"] {
            assert!(is_refused(on(goal, name)), "{goal} on {name}");
        }
    }
    assert!(is_refused(on("open_string('', S), load_files(F, [stream(S)]), consult(F)", "secret.pl")));
    for goal in ["open(F, write, S), close(S)", "tell(F), told", "delete_file(F)"] {
        assert!(on(goal, "own/new")?, "{goal}");
        for name in ["shared/a.pl", "own/dangling", "own/absent/../../new", "in"] {
            assert!(is_refused(on(goal, name)), "{goal} on {name}");
        }
    }
    assert!(is_refused(on(
        "file_directory_name(F, D), atom_concat(D, '/../moved', To), rename_file(F, To)",
        "own/b.pl"
    )));
    assert!(is_refused(on("tell(pipe(F))", "own/b.pl")) && !path("new").exists());

    let mut closed = policy().build()?;
    closed.consult_file(path("secret.pl"))?;
    assert!(closed.query("fact, use_module(library(lists))").holds()?);
    assert!(is_refused(closed.consult(&format!(":- include({:?}).", path("own/b.pl")))));
    assert_eq!(policy().allow_reading(path("absent")).build().unwrap_err(), ErrorKind::Unavailable.into());
    Ok(())
}

#[test]
fn the_rest_is_granted_by_kind() -> Outcome {
    let kinds = [
        (Access::Processes, "shell(true), open(pipe('echo a.'), read, S), read(S, a), close(S)"),
        (Access::Environment, "setenv(name, value), getenv(name, value), current_prolog_flag(pid, _)"),
        (Access::WorkingDirectory, "working_directory(Here, Here)"),
        (Access::Signals, "on_signal(winch, Old, Old)"),
    ];
    for (granted, _) in kinds {
        let mut engine = Engine::builder().allow(granted).build()?;
        for (access, goal) in kinds {
            let result = engine.query(goal).holds();
            assert!(if access == granted { result? } else { is_refused(result) }, "{goal}");
        }
        assert!(engine.query("get_time(_), sleep(0), call_with_time_limit(60, true)").holds()?);
        assert!(formal(engine.query("get_char(_)").holds()).starts_with("io_error"));
    }
    assert!(Engine::builder().unconfined().build()?.query("shell(true), exists_directory('/')").holds()?);
    Ok(())
}

#[test]
fn a_signal_finds_an_engine_whose_thread_has_ended() -> Outcome {
    let start = || {
        let mut engine = Engine::builder().allow(Access::Signals).build()?;
        engine.query("on_signal(usr1, _, throw)").holds().map(|_| engine)
    };
    let mut engine = std::thread::spawn(start).join().unwrap()?;
    let kill = format!("kill -USR1 {}", std::process::id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert!(formal(engine.query("sleep(60)").holds()).starts_with("signal(usr1,"));
    Ok(())
}

#[test]
fn text_cannot_change_the_program() -> Outcome {
    let mut engine = policy().build()?;
    engine.define("rank", |_: Atom| Ok(3))?;
    engine.consult("staff(eve). staff(mallory).")?;
    for text in [
        "allowed(_).",
        "user:allowed(_).",
        ":- module(other, []). user:allowed(_).",
        ":- module(other, [allowed/1]). allowed(_). :- import(user:(other:allowed/1)).",
        ":- dynamic allowed/1.",
        ":- multifile allowed/1.",
        ":- table allowed/1.",
        ":- untable(senior/1).",
        "'senior tabled'(_).",
        ":- det(allowed/1).",
        ":- meta_predicate allowed(0).",
        ":- abolish(allowed/1).",
        ":- abolish(deny/1).",
        ":- dynamic deny/1.",
        ":- retract(deny(_)).",
        ":- clause(deny(_), _, Clause), erase(Clause).",
        "rank(_, 9).",
        ":- asserta(rank(_, 9)).",
        ":- retractall(rank(_, _)).",
        ":- dynamic rank/2.",
        "member(_, _) :- fail.",
        ":- assertz((member(_, _) :- fail)).",
        ":- module(other, [member/2]). member(_, _) :- fail.",
        "system:member(_, _) :- fail.",
        "lists:member(_, _) :- fail.",
        ":- abolish(lists:member/2).",
        ":- unload_file('library(lists)').",
        ":- source_file(File), open_string('', S), load_files(File, [stream(S)]).",
        ":- set_module(user:base(other)).",
        ":- set_prolog_flag(iso, true).",
        ":- set_prolog_flag(prefer_rationals, true).",
        ":- set_prolog_flag(occurs_check, true).",
        ":- add_import_module(user, other, start).",
        ":- delete_import_module(user, system).",
        ":- module_transparent(rank/2).",
        ":- in_temporary_module(user, true, true).",
        ":- compile_aux_clauses([rank(_, 9)]).",
    ] {
        let result = engine.consult(text);
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains("permission")), "{text}: {result:?}");
        assert_eq!(all(engine.query("allowed(Who), senior(Who)").values::<String>("Who")), ["ann"], "{text}");
    }
    Ok(())
}

#[test]
fn text_may_add_to_what_is_open() -> Outcome {
    let mut engine = policy().build()?;
    engine
        .consult(":- use_module(library(lists)). :- dynamic staff/1. staff(bob). staff(cy). deny(cy). last(_, own).")?;
    assert_eq!(all(engine.query("allowed(Who), last([], own)").values::<String>("Who")), ["ann", "bob"]);
    engine.consult("staff(dee).")?;
    assert_eq!(all(engine.query("allowed(Who)").values::<String>("Who")), ["ann", "dee"]);
    Ok(())
}
