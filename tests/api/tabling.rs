//! Tables while Rust code changes the facts, and solutions that are undefined.

use std::sync::{Arc, Mutex};

use ferrolog::{Engine, Error, Term};

use crate::{Outcome, all, formal, term};

// Each evaluation of a table writes a letter.
ferrolog::prolog! {
    static TABLES;
    :- dynamic (edge/2, colour/1, price/2) as incremental.
    :- table (path/2, coloured/1, cost/2) as incremental.
    :- table source/1, win/1.
    path(_, _) :- write(p), fail.
    path(X, Y) :- edge(X, Y).
    path(X, Z) :- path(X, Y), edge(Y, Z).
    coloured(X) :- write(c), colour(X).
    source(X) :- write(s), edge(X, _).
    cost(Item, Cost) :- write(Item), price(Item, Price), Cost is 2 * Price.
    edge(1, 2).
    colour(7).

    win(X) :- move(X, Y), tnot(win(Y)).
    move(1, 2). move(2, 1). move(3, 4).

    :- pred wins(int::in) is semidet.
    wins(X) :- once(win(X)).
}

fn engine() -> Result<Engine, Error> {
    Engine::builder().program(TABLES).capture_output().build()
}

/// Asserts the values of `X` in the solutions of a goal, and the evaluations that they take.
#[track_caller]
fn check(engine: &mut Engine, goal: &str, values: &[i64], evaluations: &str) {
    let found = all(engine.query(goal).values::<i64>("X"));
    assert_eq!((&found[..], &*engine.take_output()), (values, evaluations));
}

#[test]
fn a_change_keeps_the_incremental_tables_that_it_does_not_concern() -> Outcome {
    let engine = &mut engine()?;
    check(engine, "path(1, X) ; path(5, X) ; coloured(X) ; source(X)", &[2, 7, 1], "ppcs");
    engine.assert(term("edge(2, 3)"))?;
    check(engine, "path(5, X) ; coloured(X)", &[7], "");
    check(engine, "path(1, X)", &[2, 3], "p");
    check(engine, "source(X)", &[1, 2], "s");
    assert!(engine.retract(term("edge(1, 2)"))?);
    check(engine, "path(1, X) ; coloured(X) ; source(X)", &[7, 2], "ps");
    engine.retract_all(term("colour(_)"))?;
    check(engine, "path(1, X) ; coloured(X)", &[], "c");
    engine.assert(term("untracked(1)"))?;
    check(engine, "path(1, X) ; coloured(X)", &[], "pc");
    Ok(())
}

#[test]
fn a_closure_says_when_its_solutions_have_changed() -> Outcome {
    let (engine, prices) = (&mut engine()?, Arc::new(Mutex::new([10, 20])));
    let shared = Arc::clone(&prices);
    engine.define("price", move |item: usize| Ok(shared.lock().unwrap()[item]))?;
    let goal = "cost(0, X) ; cost(1, X) ; coloured(X)";
    check(engine, goal, &[20, 40, 7], "01c");
    *prices.lock().unwrap() = [11, 21];
    check(engine, goal, &[20, 40, 7], "");
    engine.invalidate(term("price(1, _)"))?;
    check(engine, goal, &[20, 42, 7], "1");
    engine.invalidate(term("price(_, _)"))?;
    check(engine, goal, &[22, 42, 7], "01");
    Ok(())
}

#[test]
fn the_incremental_facts_of_a_request_are_undone() -> Outcome {
    let engine = &mut engine()?;
    check(engine, "path(1, X) ; coloured(X) ; source(X)", &[2, 7, 1], "pcs");
    for node in 3..6 {
        let mut request = engine.request()?;
        assert_eq!(all(request.query("path(1, X) ; coloured(X)").values::<i64>("X")), [2, 7]);
        request.assert(term(&format!("edge(2, {node})")))?;
        assert_eq!(all(request.query("path(1, X) ; coloured(X)").values::<i64>("X")), [2, node, 7]);
        // A request starts with no tables, and its change keeps those that it does not concern.
        assert_eq!(request.take_output(), "pcp");
        drop(request);
        assert_eq!(all(engine.query("path(1, X) ; source(X)").values::<i64>("X")), [2, 1]);
    }
    let mut request = engine.request()?;
    assert!(request.query("retract(edge(1, 2)), assertz(edge(8, 9)), path(8, 9)").holds()?);
    drop(request);
    assert_eq!(all(engine.query("path(1, X) ; path(8, 9), X = 9").values::<i64>("X")), [2]);
    engine.take_output();
    engine.assert(term("edge(2, 6)"))?;
    check(engine, "path(1, X)", &[2, 6], "p");
    Ok(())
}

#[test]
fn an_undefined_solution_is_an_error_unless_its_conditions_are_asked_for() -> Outcome {
    let mut engine = engine()?;
    assert_eq!(formal(engine.query("win(1)").holds()), "undefined_answer(win(1))");
    assert_eq!((engine.query("win(3)").holds()?, engine.query("win(4)").holds()?), (true, false));
    assert!(formal(engine.wins(1)).starts_with("undefined_answer("));
    assert_eq!((engine.wins(3)?, engine.wins(4)?), (true, false));
    assert_eq!(all(engine.query("call_delays(win(1), C)").values::<Term>("C")), [term("win(1)")]);
    assert_eq!(all(engine.query("call_delays(win(3), C)").values::<Term>("C")), [term("true")]);
    let program = term("[(win(1) :- tnot(win(2))), (win(2) :- tnot(win(1)))]");
    assert_eq!(all(engine.query("call_residual_program(win(1), P)").values::<Term>("P")), [program]);
    Ok(())
}
