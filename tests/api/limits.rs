//! Limits on memory and time, and cancelling.

use std::time::Duration;

use ferrolog::{Engine, ErrorKind, Pool, Term};

use crate::{Outcome, all, formal};

ferrolog::prolog! {
    static ENDLESS;
    spin(N) :- M is (N + 1) mod 7, spin(M).
    stubborn :- catch(spin(0), _, true), stubborn.
    grow(List) :- grow([x|List]), nl.
}

#[test]
fn running_out_of_memory_is_an_exception() -> Outcome {
    let mut engine = Engine::builder().program(ENDLESS).memory_limit(1 << 20).capture_output().build()?;
    assert_eq!(formal(engine.query("grow([])").holds()), "resource_error(memory)");
    assert_eq!(formal(engine.query("L = _").bind("L", vec![0; 200_000]).holds()), "resource_error(memory)");
    assert!(engine.query("repeat, format('~*c', [1000, 0'x]), fail").holds().is_err());
    assert!(engine.take_output().len() <= 1 << 20 && engine.query("length(_, 1000)").holds()?);
    Ok(())
}

#[test]
fn finished_queries_leave_nothing_behind() -> Outcome {
    let mut engine = Engine::builder().memory_limit(1 << 20).build()?;
    for round in 0..300 {
        let goal = "length(_, 2000), nb_setval(last, round(N)), nb_getval(last, round(M))";
        assert_eq!(all(engine.query(goal).bind("N", round).values::<i32>("M")), [round]);
        assert!(engine.query("nb_getval(last, round(N))").bind("N", round).holds()?);
    }
    Ok(())
}

#[test]
fn no_program_outlasts_the_time_limit() -> Outcome {
    let mut engine = Engine::builder().program(ENDLESS).build()?;
    engine.set_time_limit(Some(Duration::from_millis(20)));
    for goal in
        ["stubborn", "sleep(1000)", "setup_call_cleanup(true, spin(0), spin(0))", "with_output_to(atom(_), stubborn)"]
    {
        assert_eq!(engine.query(goal).holds(), Err(ErrorKind::TimedOut.into()), "{goal}");
    }
    assert_eq!(engine.query("repeat").into_iter().find_map(Result::err), Some(ErrorKind::TimedOut.into()));
    assert_eq!(engine.consult(":- stubborn."), Err(ErrorKind::TimedOut.into()));
    engine.set_time_limit(Some(Duration::MAX));
    assert!(engine.query("current_output(S), stream_property(S, alias(user_output))").holds()?);
    Ok(())
}

#[test]
fn another_thread_cancels() -> Outcome {
    let (mut engine, (started, starts)) = (Engine::builder().program(ENDLESS).build()?, std::sync::mpsc::channel());
    engine.define_test("started", move || Ok(started.send(()).is_ok()))?;
    let canceller = engine.canceller();
    std::thread::spawn(move || starts.iter().for_each(|()| canceller.cancel()));
    assert_eq!(engine.query("started, stubborn").holds(), Err(ErrorKind::Cancelled.into()));
    Ok(())
}

#[test]
fn a_cancellation_belongs_to_one_query() -> Outcome {
    let mut engine = Engine::new()?;
    let any = engine.canceller();
    any.cancel();
    assert!(engine.query("true").holds()?);

    let mut query = engine.query("true");
    let late = query.canceller();
    assert!(query.holds()?);
    late.cancel();
    let mut query = engine.query("true");
    query.canceller().cancel();
    assert_eq!((query.holds(), engine.query("true").holds()), (Err(ErrorKind::Cancelled.into()), Ok(true)));

    let mut answers = engine.query("repeat").into_iter();
    assert!(answers.next().is_some_and(|answer| answer.is_ok()));
    any.cancel();
    assert_eq!(answers.next(), Some(Err(ErrorKind::Cancelled.into())));
    drop(answers);

    let mut request = engine.request()?;
    request.canceller().cancel();
    assert_eq!([(); 2].map(|()| request.query("true").holds()), [(); 2].map(|()| Err(ErrorKind::Cancelled.into())));
    drop(request);
    assert!(engine.request()?.query("true").holds()?);
    Ok(())
}

#[test]
fn arithmetic_keeps_to_the_time_limit() -> Outcome {
    let mut engine = Engine::new()?;
    engine.consult("d(0, 1) :- !.\nd(N, T + T) :- M is N - 1, d(M, T).")?;
    assert!(engine.query("d(12, T), T =:= 4096, _ is 7 ** 200000").holds()?);
    engine.set_time_limit(Some(Duration::from_millis(20)));
    assert_eq!(engine.query("d(40, T), X is T").holds(), Err(ErrorKind::TimedOut.into()));
    engine.set_time_limit(None);
    engine.set_step_limit(Some(1000));
    for goal in ["_ is 7 ** (10 ** 8)", "N is 1 << 100000, M is N + 1, _ is powm(3, N, M)"] {
        assert_eq!(formal(engine.query(goal).holds()), "resource_error(integer_work)", "{goal}");
    }
    let digits = "7".repeat(2_000_000);
    for goal in ["atom_number(Digits, _)", "term_to_atom(_, Digits)", "atom_codes(Digits, C), number_codes(_, C)"] {
        let query = engine.query(goal).bind("Digits", ferrolog::Atom::from(&*digits)).holds();
        assert_eq!(formal(query), "resource_error(integer_work)", "{goal}");
    }
    Ok(())
}

#[test]
fn clauses_atoms_and_tables_count_as_memory() -> Outcome {
    for (goal, resource) in [
        ("between(1, inf, N), assertz(kept(N)), fail", "program_space"),
        (
            "between(1, inf, N), atom_concat(name, N, Name), functor(Goal, Name, 0), catch(Goal, error(existence_error(_, _), _), fail)",
            "program_space",
        ),
        ("between(1, inf, N), at_halt(kept(N)), fail", "program_space"),
        ("between(1, inf, N), atom_concat(name, N, Name), op(200, xfy, Name), fail", "program_space"),
        ("between(1, inf, N), atom_concat(name, N, Name), create_prolog_flag(Name, N, []), fail", "program_space"),
        (
            "set_prolog_flag(program_space_limit, 1 000 000 000 000), between(1, inf, N), assertz(kept(N)), fail",
            "program_space",
        ),
        ("set_prolog_flag(table_space, 1 000 000 000 000), natural(_)", "table_space"),
    ] {
        let mut engine = Engine::builder().memory_limit(1 << 20).build()?;
        engine.consult(":- table natural/1.\nnatural(N) :- between(1, inf, N).")?;
        let mut request = engine.request()?;
        assert_eq!(formal(request.query(goal).holds()), format!("resource_error({resource})"), "{goal}");
        drop(request);
        assert!(engine.query("true").holds()? && engine.query("assertz(kept(1))").holds()?, "{goal}");
    }
    Ok(())
}

#[test]
fn the_steps_of_a_goal_are_the_same_on_every_run() -> Outcome {
    let mut engine = Engine::builder().program(ENDLESS).step_limit(1 << 20).build()?;
    engine.query("forall((between(1, 40, X), between(1, 40, Y)), assertz(cell(X - Y, _)))").holds()?;
    let goal =
        "findall(S, (between(1, 40, X), cell(X - 7, _), numlist(1, X, L), sum_list(L, S)), Sums), msort(Sums, _)";
    let counts = [(); 4].map(|()| engine.query(goal).holds().map(|_| engine.steps_taken().unwrap()));
    let steps = counts[0].clone()?;
    assert!(steps > 1000 && counts.iter().all(|count| *count == Ok(steps)), "{counts:?}");
    for (limit, result) in [(steps + 1, Ok(true)), (steps, Err(ErrorKind::OutOfSteps.into()))] {
        engine.set_step_limit(Some(limit));
        assert_eq!(engine.query(goal).holds(), result);
    }
    for endless in ["stubborn", "repeat, fail", "setup_call_cleanup(true, spin(0), spin(0))", "length(_, _), fail"] {
        assert_eq!(engine.query(endless).holds(), Err(ErrorKind::OutOfSteps.into()), "{endless}");
    }
    assert_eq!(engine.query("repeat").into_iter().find_map(Result::err), Some(ErrorKind::OutOfSteps.into()));
    engine.set_step_limit(None);
    assert!(engine.query(goal).holds()? && engine.steps_taken().is_none());
    Ok(())
}

#[test]
fn a_limit_leaves_no_library_half_read() -> Outcome {
    let mut engine = Engine::builder().step_limit(2).build()?;
    assert_eq!(engine.query("list_to_assoc([a-1], _)").holds(), Err(ErrorKind::OutOfSteps.into()));
    engine.set_step_limit(None);
    assert!(engine.query("list_to_assoc([a-1], A), max_assoc(A, a, 1)").holds()?);
    Ok(())
}

/// A list of 8,000 references to one string of 10,000 characters.
const SHARED_STRINGS: &str = "format(string(S), '~*c', [10000, 0'a]), length(L, 8000), maplist(=(S), L)";

#[test]
fn a_copy_shares_strings_and_big_integers() -> Outcome {
    let mut engine = Engine::builder().memory_limit(2 << 20).build()?;
    engine.define_test("take", |_: Term| Ok(true))?;
    for make in [SHARED_STRINGS, "S is 7 ** 30000, length(L, 8000), maplist(=(S), L)"] {
        for copy in [
            "duplicate_term(L, M)",
            "nb_setval(key, L), nb_getval(key, M), nb_delete(key)",
            "catch(throw(L), M, true)",
            "findall(L, true, [M])",
            "assertz(kept(L)), retract(kept(M))",
        ] {
            assert!(engine.query(&format!("{make}, {copy}, length(M, 8000), last(M, S)")).holds()?, "{copy}");
        }
        assert_eq!(formal(engine.query(&format!("{make}, take(L)")).holds()), "resource_error(memory)");
        assert_eq!(formal(engine.query(make).first()), "resource_error(memory)");
    }
    Ok(())
}

#[test]
fn undone_work_gives_its_memory_back() -> Outcome {
    let make = || Engine::builder().memory_limit(4 << 20).build();
    let (mut engine, pool, large) = (make()?, Pool::new(make)?, "length(L, 150000), garbage_collect, is_list(L)");
    for fill in [
        "numlist(1, 1000, L), between(1, inf, I), atom_concat(k, I, K), nb_setval(K, L), fail",
        "between(1, inf, I), format(atom(A), '~*c~w', [400000, 0'a, I]), assertz(kept(A)), fail",
        "between(1, inf, I), format(atom(A), '~*c~w', [400000, 0'a, I]), assertz(A), fail",
    ] {
        let directive = format!(":- {fill}.");
        assert!(pool.request()?.query(fill).holds().is_err());
        assert_eq!(pool.request()?.query(large).holds(), Ok(true), "{fill}");
        assert!(pool.load_rules("a", &directive).is_err() && engine.load_rules("a", &directive).is_err());
        assert_eq!(pool.request()?.query(large).holds(), Ok(true), "{fill}");
        assert_eq!(engine.query(large).holds(), Ok(true), "{fill}");
    }
    Ok(())
}

#[test]
fn cancelling_ends_a_cleanup_that_loops() -> Outcome {
    let mut engine = Engine::new()?;
    let canceller = engine.canceller();
    engine.define("cancel", move || {
        canceller.cancel();
        Ok(())
    })?;
    let goal = "setup_call_cleanup(true, (cancel, repeat, fail), (repeat, fail))";
    assert_eq!(engine.query(goal).holds(), Err(ErrorKind::Cancelled.into()));
    assert!(engine.query("true").holds()?);
    Ok(())
}

#[test]
fn long_built_ins_take_steps() -> Outcome {
    let mut engine = Engine::builder().step_limit(50).build()?;
    engine.define_each("natural", || Ok(0_i64..))?;
    let list = Term::list((0..10_000).map(|n| Term::compound("f", [Term::Int(n * 7919 % 10_000)])));
    for goal in ["memberchk(f(x), L)", "msort(L, _)", "variant_sha1(L-L-L-L-L-L, _)", "L = _, natural(-1)"] {
        assert_eq!(engine.query(goal).bind("L", &list).holds(), Err(ErrorKind::OutOfSteps.into()), "{goal}");
    }
    Ok(())
}

#[test]
fn a_term_that_shares_its_parts_is_not_unfolded() -> Outcome {
    let mut engine = Engine::builder().memory_limit(8 << 20).build()?;
    engine.consult(":- use_module(library(clpfd)).\nsum(0, 1) :- !.\nsum(N, T + T) :- M is N - 1, sum(M, T).")?;
    for goal in ["sum(60, E), throw(E)", "sum(60, E), _ #= E", "sum(31, E), _ #= E"] {
        let error = engine.query(goal).holds().unwrap_err();
        assert!(format!("{error} {error:?} {}", error.term().unwrap()).len() < 1 << 20, "{goal}");
    }
    assert!(engine.query("sum(12, E), X #= E, X == 4096").holds()?);
    Ok(())
}

#[test]
fn nested_work_counts_towards_the_memory_limit() -> Outcome {
    let mut engine = Engine::builder().memory_limit(1 << 20).build()?;
    engine.consult("nest(0) :- !.\nnest(N) :- M is N - 1, findall(X, (between(1, 8000, X) ; nest(M)), _).")?;
    for goal in ["nest(30)", "format(atom(A), '~*c', [100000, 0'[]), term_to_atom(_, A)"] {
        assert_eq!(formal(engine.query(goal).holds()), "resource_error(memory)", "{goal}");
    }
    assert!(engine.query("nest(3)").holds()?);
    Ok(())
}
