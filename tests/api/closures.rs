//! Rust closures as predicates.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ferrolog::{Atom, Engine, Error, ErrorKind, Fallible};

use crate::{Outcome, all, formal, term};

ferrolog::prolog! {
    static SHOP;
    :- dynamic price/2.
    total(Items, Total) :- maplist(price, Items, Prices), sum_list(Prices, Total).
}

#[test]
fn closures_have_each_determinism() -> Outcome {
    let (mut engine, mut count) = (Engine::builder().program(SHOP).build()?, 0);
    engine.define("tick", move || {
        count += 1;
        Ok(count)
    })?;
    engine.define("split", |a: i64, b: i64| Ok((a / b, a % b)))?;
    engine.define("ignore_text", |_: String| Ok(()))?;
    engine.define_test("short", |text: String| Ok(text.len() < 3))?;
    engine.define_each("price", |item: Atom| Ok((item == "tea").then_some(3)))?;
    engine.define_each("letter", |text: String| Ok(text.char_indices().collect::<Vec<_>>()))?;
    assert!(engine.query("tick(1), tick(2), \\+ tick(9), split(7, 2, 3, 1), ignore_text(a)").holds()?);
    assert!(engine.query("short(ab), \\+ short(abc), total([tea, tea], 6), \\+ total([gin], _)").holds()?);
    assert_eq!(all(engine.query("letter(abab, At, b)").values::<usize>("At")), [1, 3]);
    engine.define("price", |_: Atom| Ok(10))?;
    assert_eq!(all(engine.query("total([tea, gin], T)").values::<i64>("T")), [20]);
    Ok(())
}

#[test]
fn errors_cross_both_ways() -> Outcome {
    let mut engine = Engine::new()?;
    engine.define("refuse", |_: u8| Err::<(), _>(Error::exception(term("no(thanks)"))))?;
    assert!(engine.query("catch(refuse(1), no(thanks), true)").holds()?);
    assert_eq!(formal(engine.query("refuse(256)").holds()), "type_error(u8,256)");
    assert_eq!(formal(engine.query("refuse(_)").holds()), "instantiation_error");
    assert!(formal(engine.define("atom", |_: u8| Ok(()))).starts_with("permission_error"));
    Ok(())
}

#[test]
fn an_iterator_is_dropped_when_its_choice_point_goes() -> Outcome {
    let (mut engine, token) = (Engine::new()?, Arc::new(()));
    let [given, counted] = [(); 2].map(|()| Arc::downgrade(&token));
    engine.define_each("endless", move || Ok(std::iter::repeat(given.upgrade()).zip(0..).map(|(_, n)| n)))?;
    engine.define("holders", move || Ok(counted.strong_count() - 1))?;
    let goal = "once((endless(A), A > 2, endless(_), holders(2))), holders(0), \
                catch((endless(_), throw(x)), x, true), holders(0), endless(_)";
    assert!(engine.query(goal).holds()?);
    assert_eq!(Arc::strong_count(&token), 1);
    Ok(())
}

#[test]
fn a_panic_in_a_closure_reaches_the_caller_and_spares_the_engine() -> Outcome {
    let mut engine = Engine::builder().capture_output().build()?;
    engine.define_each("fragile", || Ok((0..).inspect(|&n| assert!(n < 2, "too far"))))?;
    let goal = "setup_call_cleanup(true, catch(findall(N, fragile(N), _), _, true), write(tidied))";
    let panic = catch_unwind(AssertUnwindSafe(|| engine.query(goal).holds())).unwrap_err();
    assert_eq!((panic.downcast_ref(), &*engine.take_output()), (Some(&"too far"), "tidied"));
    assert!(catch_unwind(AssertUnwindSafe(|| engine.consult(":- fragile(5)."))).is_err());
    assert!(engine.query("fragile(1)").holds()?);
    Ok(())
}

#[test]
fn a_panic_in_a_stream_retires_the_engine() -> Outcome {
    struct Broken;
    impl std::io::Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            panic!("the reader is broken")
        }
    }
    let mut engine = Engine::builder().input(Broken).build()?;
    assert!(catch_unwind(AssertUnwindSafe(|| engine.query("member(_, [1, 2]), get_char(_)").holds())).is_err());
    assert_eq!(engine.query("true").holds(), Err(ErrorKind::Unavailable.into()));
    Ok(())
}

#[test]
fn an_error_names_the_predicate_and_keeps_its_source() -> Outcome {
    let mut engine = Engine::builder().program(SHOP).build()?;
    engine.define("price", Fallible(|item: Atom| Ok(item.parse::<i64>()?)))?;
    for goal in ["total([tea], _)", "call_with_depth_limit(price(tea, _), 9, _)"] {
        let error = engine.query(goal).holds().unwrap_err();
        assert_eq!(error.message(), "Rust error in price/2: invalid digit found in string");
        assert!(std::error::Error::source(&error).is_some_and(|source| source.is::<std::num::ParseIntError>()));
    }
    let mismatch = engine.query("total([f(x)], _)").holds().unwrap_err();
    assert!(mismatch.message().starts_with("type error in price/2"), "{mismatch}");
    let other = engine.query("catch(price(tea, _), _, throw(other))").holds().unwrap_err();
    assert!(std::error::Error::source(&other).is_none());
    Ok(())
}
