//! Named rule sets, on an engine and in a pool.

use ferrolog::{Engine, Error, ErrorKind, Pool};

use crate::{Outcome, all, formal, term};

ferrolog::prolog! {
    static GATE;
    :- dynamic allow/1.
    :- multifile deny/1.
    allow(root).
    :- pred passes(atom::out) is nondet.
    passes(Who) :- allow(Who), ~+ deny(Who).
}

fn gate() -> Result<Engine, Error> {
    Engine::builder().program(GATE).memory_limit(4 << 20).messages(std::io::sink()).build()
}

#[test]
fn a_set_is_replaced_and_unloaded_whole() -> Outcome {
    let mut engine = gate()?;
    engine.load_rules(
        "a",
        ":- op(200, xfy, of). allow(ann). allow(eve). :- assertz(allow(bob)). deny(X) :- X = eve ; X = a of b.",
    )?;
    engine.load_rules("b", ":- dynamic own/1. :- table helper/1. helper(cy). allow(X) :- helper(X) ; own(X).")?;
    engine.assert(term("allow(zed)"))?;
    assert_eq!(all(engine.passes()), ["root", "ann", "bob", "cy", "zed"]);
    engine.load_rules("a", "allow(eve).")?;
    assert_eq!(all(engine.passes()), ["root", "eve", "cy", "zed"]);
    assert_eq!((engine.unload_rules("b")?, engine.unload_rules("b")?), (true, false));
    assert_eq!(all(engine.passes()), ["root", "eve", "zed"]);
    assert!(!engine.query("current_predicate(helper/1) ; current_predicate(own/1) ; current_op(_, _, of)").holds()?);
    Ok(())
}

#[test]
fn a_wrong_set_changes_nothing() -> Outcome {
    let mut engine = gate()?;
    engine.load_rules("base", "blocked(eve).")?;
    engine.load_rules("a", "allow(ann). allow(eve). deny(X) :- blocked(X).")?;
    for (name, text, complaint) in [
        ("a", "allow(eve). deny(eve", "syntax error"),
        ("a", "allow(eve). deny(X) :- blokced(X).", "`blokced/1` is not defined\n --> a:1"),
        ("a", "allow(eve). deny(X) :- findall(Y, maplist(blokced, [Y]), [X]).", "`blokced/1` is not defined"),
        (
            "a",
            ":- retract(allow(root)), nb_setval(key, 1), flag(key, _, 1), op(200, xfy, key). :- fail.",
            "directive failed",
        ),
        ("a", "message_hook(_, _, _). allow(eve). deny(", "syntax error"),
        ("a", "allow(eve). :- halt.", "halted"),
        ("a", "allow(eve). blocked(nobody).", "it is defined in base"),
        ("a", "passes(_).", "it is the host's"),
        ("base", "other(eve).", "`blocked/1` is not defined"),
    ] {
        let message = engine.load_rules(name, text).unwrap_err().to_string();
        assert!(message.contains(complaint), "{text}: {message}");
        assert_eq!(all(engine.passes()), ["root", "ann"], "{text}");
        assert!(!engine.query("nb_current(key, _) ; flag(key, 1, 1) ; current_op(_, _, key)").holds()?);
    }
    assert_eq!(engine.unload_rules("base"), Err(ErrorKind::Source.into()));
    assert!(engine.consult("blocked(nobody).").is_err() && engine.consult("allow(eve). deny(eve").is_err());
    assert_eq!(all(engine.passes()), ["root", "ann"]);
    engine.load_rules("later", "note(X) :- assertz(seen(X)). deny(X) :- current_predicate(seen/1), seen(X).")
}

#[test]
fn a_set_may_be_a_module() -> Outcome {
    let mut engine = gate()?;
    engine.load_rules("m", ":- module(m, [first/0]). first. member(own, _). user:allow(X) :- member(X, []).")?;
    assert_eq!(all(engine.passes()), ["root", "own"]);
    engine.load_rules("m", ":- module(m, [second/0]). second.")?;
    assert_eq!((all(engine.passes()), engine.query("second").holds()?), (vec!["root".to_owned()], true));
    assert_eq!(formal(engine.query("first").holds()), "existence_error(procedure,first/0)");
    Ok(())
}

#[test]
fn loading_again_leaks_nothing() -> Outcome {
    let used = |engine: &mut Engine| all(engine.query("statistics(program_space, N)").values::<usize>("N"))[0];
    let (mut engine, mut most) = (gate()?, [0; 2]);
    for round in 0..3000 {
        let text = format!(":- table t{round}/1. t{round}(u{round}). allow(X) :- t{round}(X).");
        engine.load_rules("a", &text)?;
        engine.consult(&format!("latest({round})."))?;
        assert_eq!(all(engine.passes()), ["root".to_owned(), format!("u{round}")]);
        engine.query("garbage_collect_atoms").holds()?;
        most[round / 1500] = most[round / 1500].max(used(&mut engine));
    }
    assert!(most[1] < most[0] + 30_000, "{most:?}");
    Ok(())
}

#[test]
fn a_pool_gives_each_request_one_version() -> Outcome {
    let pool = Pool::new(gate)?;
    pool.load_rules("a", "allow(ann).")?;
    pool.load_rules("b", "allow(bob).")?;
    let mut early = pool.request()?;
    pool.load_rules("a", "allow(amy).")?;
    assert!(pool.load_rules("b", "allow(eve) :- missing.").is_err());
    assert_eq!(all(pool.request()?.passes()), ["root", "amy", "bob"]);
    assert_eq!(all(early.passes()), ["root", "ann", "bob"]);
    drop(early);
    assert!(pool.unload_rules("b")? && !pool.unload_rules("b")?);
    let mut both = [pool.request()?, pool.request()?];
    assert!(both.iter_mut().all(|request| all(request.passes()) == ["root", "amy"]));
    Ok(())
}

#[test]
fn a_set_takes_its_state_with_it() -> Outcome {
    let mut engine = Engine::builder().program(GATE).capture_output().build()?;
    assert!(engine.query("nb_setval(hosts, 0)").holds()?);
    let rules = ":- nb_setval(hosts, 1), nb_setval(own, 1), nb_setval(both, 1), flag(count, _, 1), gensym(k, _).
        :- create_prolog_flag(made, 1, []), set_prolog_flag(float_format, '~1f').
        :- char_conversion(a, b), open_null_stream(S), set_stream(S, alias(log)), set_output(S).";
    engine.load_rules("a", rules)?;
    engine.load_rules("b", ":- nb_setval(both, 2).")?;
    assert!(
        engine
            .query("nb_getval(own, 1), flag(count, 1, 1), current_prolog_flag(made, 1), \\+ is_stream(log)")
            .holds()?
    );
    assert!(engine.query("current_char_conversion(a, a), write(0.25)").holds()?);
    assert_eq!(engine.take_output(), "0.25");
    engine.unload_rules("a")?;
    for goal in ["nb_current(own, _)", "current_flag(count)", "current_prolog_flag(made, _)"] {
        assert!(!engine.query(goal).holds()?, "{goal}");
    }
    assert!(engine.query("nb_getval(hosts, 1), nb_getval(both, 2), gensym(k, k2)").holds()?);
    engine.unload_rules("b")?;
    assert!(!engine.query("nb_current(both, _)").holds()?);
    Ok(())
}

#[test]
fn the_clauses_of_a_set_cannot_change_the_syntax() -> Outcome {
    let changes = ["set_prolog_flag(double_quotes, codes)", "op(200, xfy, of)", "char_conversion(a, b)"];
    for change in changes {
        let mut engine = gate()?;
        assert!(gate()?.query(change).holds()?);
        engine.load_rules("a", &format!("allow(eve) :- {change}."))?;
        assert!(formal(engine.query("allow(eve)").holds()).starts_with("permission_error(modify,"), "{change}");
        assert!(engine.query("use_module(library(dcg/basics))").holds()?);
        engine.consult(&format!(":- {change}."))?;
    }
    Ok(())
}

#[test]
fn a_replaced_set_leaves_no_module_settings() -> Outcome {
    let mut engine = gate()?;
    let settings = ":- module(m, []). :- set_prolog_flag(double_quotes, codes), set_prolog_flag(unknown, fail).
        :- set_module(base(system)), set_prolog_flag(other:unknown, fail).";
    engine.load_rules("a", settings)?;
    engine.load_rules("a", r#":- module(m, []). text("eve")."#)?;
    assert!(engine.query("m:text(S), string(S), default_module(m, user)").holds()?);
    for goal in ["m:missing", "other:missing"] {
        assert!(formal(engine.query(goal).holds()).starts_with("existence_error("), "{goal}");
    }
    Ok(())
}

#[test]
fn replaced_modules_are_freed() -> Outcome {
    let mut engine = Engine::builder().program(GATE).memory_limit(1 << 20).build()?;
    for round in 0..4000 {
        engine.load_rules("a", &format!(":- module(v{round}, []). user:allow(X) :- own(X). own(ann)."))?;
    }
    engine.load_rules("a", ":- module(last, []). :- use_module(library(lists)).")?;
    engine.unload_rules("a")?;
    assert!(!engine.query("member(M, [v0, v3999, last]), current_module(M)").holds()?);
    Ok(())
}

#[test]
fn a_set_takes_with_it_what_it_has_given_the_libraries() -> Outcome {
    let mut engine = gate()?;
    assert!(engine.query("recordz(admin, cy)").holds()?);
    for admin in ["eve", "bob"] {
        engine.load_rules("a", &format!(":- recordz(admin, {admin}). allow(X) :- recorded(admin, X)."))?;
    }
    assert_eq!(all(engine.passes()), ["root", "cy", "bob"]);
    let rules = ":- listen(event, true), debug(topic), arithmetic_function(twice/1).
        twice(X, Y) :- Y is 2 * X. :- alarm(1, nb_setval(has_rung, yes), _).";
    engine.load_rules("a", rules)?;
    assert!(engine.query("nb_delete(has_rung), sleep(1.1), \\+ nb_current(has_rung, _)").holds()?);
    assert!(engine.query("\\+ current_alarm(_, _:_, _, _), arithmetic_expression_value(twice(2), 4)").holds()?);
    engine.unload_rules("a")?;
    assert!(!engine.query("listening(_, _, _) ; debugging(topic) ; recorded(admin, bob)").holds()?);
    assert!(formal(engine.query("arithmetic_expression_value(twice(2), _)").holds()).starts_with("type_error("));
    Ok(())
}

#[test]
fn a_set_cannot_change_what_is_anothers() -> Outcome {
    let mut engine = gate()?;
    engine.consult("listed(eve). :- recordz(key, 1), open_null_stream(S), set_stream(S, alias(log)).")?;
    engine.load_rules("shared", ":- module(shared, [exported/0]). exported.")?;
    let base = ":- table linked/2. linked(X, Y) :- linked(Y, X). linked(eve, mal). allow(ann). allow(eve).
        deny(X) :- linked(mal, X), listed(X), memberchk(X, [eve]), last([eve], X).";
    engine.load_rules("base", base)?;
    for (text, complaint) in [
        (":- retractall(allow(_)).", "only its own clauses"),
        (":- retract(allow(ann)).", "only its own clauses"),
        (":- clause(allow(root), true, R), erase(R).", "only its own clauses"),
        (":- recorded(key, _, R), erase(R).", "only its own clauses"),
        (":- abolish(listed/1).", "that it has made"),
        (":- dynamic listed/1.", "that it has made"),
        (":- multifile listed/1.", "that it has made"),
        (":- table linked/2.", "that it has made"),
        (":- untable(linked/2).", "that it has made"),
        (":- set_module(other:base(system)).", "only its own module"),
        (":- format_predicate(0'X, show(_, _)). show(_, _).", "format text"),
        ("exported :- fail.", "what another exports"),
        (":- close(log).", "it is the host's"),
        ("memberchk(_, _) :- fail.", "hides the library's"),
        (":- module(m, [last/2]). last(_, _) :- fail.", "hides the library's"),
        (":- assertz((rule(X) :- missing(X))).", "`missing/1` is not defined"),
    ] {
        let message = engine.load_rules("a", text).expect_err(text).to_string();
        assert!(message.contains(complaint), "{text}: {message}");
    }
    for text in [
        ":- discontiguous linked/2.",
        ":- table best(_, lattice(union/3)). union(A, B, C) :- C is max(A, B). best(a, 1).",
        ":- assertz(allow(bob)), retract(allow(bob)), retractall(seen(_)). subtract(a, b, c). own :- subtract(_, _, _).",
        ":- module(m, []). last(_, _) :- fail.",
    ] {
        engine.load_rules("a", text)?;
        engine.load_rules("base", base)?;
        engine.unload_rules("a")?;
        assert!(engine.query("predicate_property(linked(_, _), tabled), \\+ current_predicate(seen/1)").holds()?);
        assert_eq!(all(engine.passes()), ["root", "ann"], "{text}");
    }
    Ok(())
}

#[test]
fn the_expansion_hooks_of_a_set_are_for_its_own_text() -> Outcome {
    let mut engine = gate()?;
    let hooks =
        "term_expansion(blocked(_), []). term_expansion(guest, allow(eve)). goal_expansion(blocked(_), fail). guest.";
    engine.load_rules("hooks", hooks)?;
    assert_eq!(all(engine.passes()), ["root", "eve"]);
    engine.consult("blocked(eve).")?;
    engine.load_rules("b", "deny(X) :- blocked(X).")?;
    assert_eq!(all(engine.passes()), ["root"]);
    Ok(())
}
