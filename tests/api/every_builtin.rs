//! What holds of each row in the table of built-ins.

use std::path::Path;
use std::time::Duration;

use ferrolog::{Engine, ErrorKind, Term};
use ferrolog_runtime::effects::{Effects, Operand};
use ferrolog_runtime::load::sandbox::needs_grant;
use ferrolog_runtime::{Builtin, every_package};

use crate::{Outcome, term};

/// The built-ins that a program can name.
fn spellable() -> impl Iterator<Item = &'static Builtin> {
    every_package().flat_map(|package| package.builtins()).filter(|builtin| !builtin.name().starts_with("$$"))
}

fn contents(folder: &Path) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
}

/// The arguments with which a built-in does the most outside: `file`, or what its row says matters more.
fn boldest_call(builtin: &Builtin, file: &Path) -> Term {
    let file = Term::atom(file.to_str().unwrap());
    let argument = |(position, mode)| match builtin.operands.iter().find(|&&(at, _)| at == position) {
        Some((_, Operand::Mode)) => Term::atom("write"),
        Some((_, Operand::ReadFlag)) => Term::atom("os_argv"),
        _ if mode == '-' => Term::variable(),
        _ if position > 0 && builtin.effects.contains(Effects::LOADS) => Term::Nil,
        _ => file.clone(),
    };
    Term::compound(builtin.name(), builtin.modes().enumerate().map(argument))
}

#[test]
fn each_with_an_effect_outside_is_refused() -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("secret.pl");
    std::fs::write(&file, "secret.\n").unwrap();
    let (before, folder) = (contents(scratch.path()), std::env::current_dir().unwrap());
    let mut engine = Engine::builder().capture_output().messages(std::io::sink()).step_limit(10_000).build()?;
    let mut refused = 0;
    for builtin in spellable() {
        let mut request = engine.request()?;
        let result = request.query("call(Goal)").bind("Goal", boldest_call(builtin, &file)).holds();
        if needs_grant(builtin) || builtin.effects.contains(Effects::LOADS) {
            let message = result.map_or_else(|error| error.to_string(), |_| String::new());
            assert!(message.contains("the sandbox does not grant it"), "{}: {message}", builtin.signature);
            refused += 1;
        }
        assert!(!request.query("current_predicate(secret/0)").holds()?, "{}", builtin.signature);
        assert_eq!(contents(scratch.path()), before, "{}", builtin.signature);
    }
    assert!(refused > 40 && std::env::current_dir().unwrap() == folder, "{refused}");
    Ok(())
}

#[test]
fn a_row_that_states_no_effects_needs_a_grant() {
    assert!(needs_grant(&Builtin::det("new_one", |_, _| Ok(true))));
    assert!(!needs_grant(&Builtin::det("new_one", |_, _| Ok(true)).pure()));
}

/// A term of 40 levels that share their parts has a million million leaves.
#[test]
fn each_ends_on_a_term_that_shares_its_parts() -> Outcome {
    let builder = Engine::builder().output(std::io::sink()).messages(std::io::sink()).memory_limit(1 << 20);
    let mut engine = builder.step_limit(2000).time_limit(Duration::from_secs(60)).build()?;
    let shared =
        |name: &str, leaf: &str| (0..40).fold(term(leaf), |part, _| Term::compound(name, [part.clone(), part]));
    let rule = |neck: &str| Term::compound(neck, [term("head"), shared(",", "true")]);
    let terms = [shared("+", "1"), shared(",", "_"), shared(",", "p/0"), shared("[|]", "[]"), rule(":-"), rule("-->")];
    for builtin in spellable() {
        for position in 0..builtin.arity() {
            for (large, filler) in terms.iter().flat_map(|large| ["_", "user_output", "[]"].map(|it| (large, it))) {
                let argument = |at| if at == position { large.clone() } else { term(filler) };
                let goal = Term::compound(builtin.name(), (0..builtin.arity()).map(argument));
                let result = engine.request()?.query("Goal, head").bind("Goal", goal).holds();
                assert_ne!(result, Err(ErrorKind::TimedOut.into()), "{}", builtin.signature);
            }
        }
    }
    Ok(())
}

#[test]
fn each_takes_a_blob_and_a_compound_without_arguments() -> Outcome {
    let mut engine = Engine::builder().output(std::io::sink()).messages(std::io::sink()).step_limit(2000).build()?;
    let trie: Term = engine.query("trie_new(T)").values("T").next().unwrap()?;
    let terms = [term("f()"), term("[f()]"), term("m:f()"), term("f() + 1"), trie];
    for builtin in spellable() {
        for position in 0..builtin.arity() {
            for (odd, filler) in terms.iter().flat_map(|odd| ["_", "user_output", "[]", "f()"].map(|it| (odd, it))) {
                let argument = |at| if at == position { odd.clone() } else { term(filler) };
                let goal = Term::compound(builtin.name(), (0..builtin.arity()).map(argument));
                // Any result will do, as long as the engine survives.
                let _ = engine.request()?.query("Goal").bind("Goal", goal).holds();
            }
        }
        assert!(engine.query("f() == f()").holds()?, "{}", builtin.signature);
    }
    Ok(())
}
