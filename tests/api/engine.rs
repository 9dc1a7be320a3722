//! Engines: their clauses, queries and streams.

use ferrolog::{Answers, Atom, Canceller, Engine, Error, ErrorKind, Solutions, Term};

use crate::{Outcome, all, formal, term};

ferrolog::prolog! {
    static BANK;

    :- dynamic balance/2.
    :- initialization(assertz(balance(bank, 100))).

    deposit(Who, Amount) :-
        ( retract(balance(Who, Old)) -> true ; Old = 0 ),
        New is Old + Amount,
        assertz(balance(Who, New)).

    fee(1).
    charge(Who) :- fee(Fee), Amount is -Fee, deposit(Who, Amount).
}

#[test]
fn clauses_come_and_go() -> Outcome {
    let mut engine = Engine::new()?;
    for clause in ["p(1)", "p(2)", "p(3)", "q(X, Y) :- p(X), p(Y), X < Y"] {
        engine.assert(term(clause))?;
    }
    assert_eq!((engine.retract(term("p(2)"))?, engine.retract(term("p(2)"))?), (true, false));
    let answers = all(engine.query("q(Low, High), _Hidden = 0"));
    assert_eq!(answers.len(), 1);
    assert_eq!(answers[0].bindings().collect::<Vec<_>>(), [("Low", &term("1")), ("High", &term("3"))]);
    engine.retract_all(term("p(_)"))?;
    assert_eq!(engine.query("p(X)").first()?, None);
    assert_eq!(formal(engine.assert(term("atom(x)"))), "permission_error(modify,static_procedure,atom/1)");
    Ok(())
}

#[test]
fn engines_of_one_program_share_nothing() -> Outcome {
    let build = || Engine::builder().program(BANK).messages(std::io::sink()).build();
    let (mut first, mut second) = (build()?, build()?);
    first.query("deposit(Who, 5), charge(Who)").bind("Who", Atom::from("bank")).holds()?;
    second.query("charge(bank)").holds()?;
    let balance = |mut engine: Engine| all(engine.query("balance(bank, B)").values::<i64>("B"));
    assert_eq!((balance(first), std::thread::spawn(move || balance(second)).join().unwrap()), (vec![104], vec![99]));
    Ok(())
}

#[test]
fn a_parameter_is_never_read_as_prolog() -> Outcome {
    let (mut engine, hostile) = (Engine::new()?, "x\"), halt. %");
    assert_eq!(all(engine.query("string_length(S, N)").bind("S", hostile).values::<usize>("N")), [hostile.len()]);
    assert_eq!(engine.query("true").bind("S", 1).holds(), Err(ErrorKind::Source.into()));
    assert_eq!(engine.query("X = 1").first()?.unwrap().get::<i64>("Y"), Err(ErrorKind::Source.into()));
    assert_eq!(engine.query("p(").holds(), Err(ErrorKind::Source.into()));
    Ok(())
}

#[test]
fn loading_reports_every_error_and_keeps_nothing() -> Outcome {
    let mut engine = Engine::builder().allow_reading(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs")).build()?;
    let message = engine.consult(":- atom_length(_, _).\ngood(1).\nbad(.\n").unwrap_err().to_string();
    assert!(message.contains("instantiation error") && message.contains("text 1:3:5"), "{message}");
    assert_eq!(formal(engine.query("good(_)").holds()), "existence_error(procedure,good/1)");
    engine.consult("good(1).")?;
    engine.consult(":- module(more, [better/1]).\n:- assertz(user:ran).\nbetter(X) :- good(X).")?;
    assert!(engine.query("ran, better(1)").holds()?);
    engine.consult_file(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/roman.pl"))?;
    assert_eq!(all(engine.query("roman(14, R)").values::<String>("R")), ["XIV"]);
    assert_eq!(engine.consult_file("no such file"), Err(ErrorKind::Source.into()));
    assert_eq!(engine.consult(":- halt(4)."), Err(ErrorKind::Halted(4).into()));
    Ok(())
}

#[test]
fn declarations_leave_their_words_to_programs() -> Outcome {
    let mut engine = Engine::new()?;
    engine.consult(
        "pred(X) :- assertz(seen(X)).\n:- pred(a).\n:- pred p(int::in) is det.\n:- op(200, xfy, ::).\np(a::b::c).",
    )?;
    assert!(engine.query("findall(X, seen(X), [a]), p(_::_), \\+ current_op(_, _, pred)").holds()?);
    Ok(())
}

#[test]
fn streams_are_the_hosts() -> Outcome {
    let mut engine = Engine::builder().input(&b"term(1). "[..]).capture_output().build()?;
    engine.query("read(T), print(T), nl").holds()?;
    assert_eq!((engine.take_output(), engine.take_output()), ("term(1)\n".to_owned(), String::new()));
    Ok(())
}

#[test]
fn a_query_is_cleaned_up_however_it_ends() -> Outcome {
    let mut engine = Engine::builder().capture_output().build()?;
    engine.consult("guarded(Goal) :- setup_call_cleanup(true, Goal, write(done)).")?;
    engine.query("guarded(repeat)").into_iter().next();
    assert_eq!(engine.take_output(), "done");
    assert_eq!(engine.query("guarded(halt(2))").holds(), Err(ErrorKind::Halted(2).into()));
    assert_eq!(engine.take_output(), "done");
    let mut leaked = engine.query("guarded(repeat)").into_iter();
    leaked.next();
    std::mem::forget(leaked);
    assert!(engine.query("write(' next')").holds()?);
    assert_eq!(engine.take_output(), "done next");
    let thrown = engine.query("setup_call_cleanup(true, repeat, throw(late))").holds();
    assert_eq!(thrown, Err(Error::exception(term("late"))));
    Ok(())
}

#[test]
fn a_thousand_engines_are_alive_together() -> Outcome {
    let mut engines = (0..1000).map(|_| Engine::new()).collect::<Result<Vec<_>, _>>()?;
    for (number, engine) in engines.iter_mut().enumerate() {
        engine.assert(Term::compound("number_of_engine", [Term::Int(number as i64)]))?;
    }
    for (number, engine) in engines.iter_mut().enumerate() {
        assert_eq!(all(engine.query("number_of_engine(N)").values::<usize>("N")), [number]);
    }
    Ok(())
}

const _: () = {
    const fn sends<T: Send>() {}
    const fn shares<T: Send + Sync>() {}
    sends::<(Engine, Answers<'_>, Solutions<i64>, ferrolog::Request<'_>)>();
    shares::<(Error, Term, Canceller, ferrolog::Program, ferrolog::Pool)>();
};
