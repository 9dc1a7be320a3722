//! Limits on memory and time, and cancelling.

use std::time::Duration;

use ferrolog::{Engine, ErrorKind};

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
    engine.canceller().cancel();
    assert_eq!([(); 2].map(|()| engine.query("true").holds()), [Err(ErrorKind::Cancelled.into()), Ok(true)]);
    Ok(())
}
