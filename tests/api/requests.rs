//! Typed calls on an engine, and what lasts for one call or one request only.

use std::time::Duration;

use ferrolog::{Atom, Engine, ErrorKind, Pool, Term};

use crate::{Outcome, all, formal, term};

ferrolog::prolog! {
    static GRAPH;
    :- dynamic edge/2, weight/2, base/1.
    :- table path/2.
    :- initialization(nb_setval(counter, count(0))).
    base(1). base(2). base(3).
    path(X, Y) :- edge(X, Y).
    path(X, Z) :- path(X, Y), edge(Y, Z).

    :- pred reachable(list(pair(int, int))::in, list(int)::out) is det.
    reachable(Edges, Nodes) :- forall(member(X-Y, Edges), assertz(edge(X, Y))), findall(Y, path(1, Y), Nodes).

    :- pred tick(list(int)::out) is semidet.
    tick([N, M, F]) :- nb_getval(counter, C), arg(1, C, N), nb_setarg(1, C, 9), once(retract(base(M))), flag(f, F, F + 1).

    :- pred heavy(int::in, int::out) is nondet.
    heavy(Limit, Node) :- base(Node), weight(Node, Weight), Weight > Limit.

    :- pred count(int::in, int::out) is det.
    count(Start, End) :- ( Start =:= 0 -> End = 0 ; Next is Start + 1, count(Next, End) ).
}

#[test]
fn a_free_function_starts_from_the_initial_state() -> Outcome {
    assert_eq!((reachable(&[(1, 2), (2, 3)])?, reachable(&[(1, 7)])?, reachable(&[])?), (vec![2, 3], vec![7], vec![]));
    assert_eq!([tick()?, tick()?], [(); 2].map(|()| Some(vec![0, 1, 0])));
    Ok(())
}

#[test]
fn a_typed_call_sees_the_engine() -> Outcome {
    let mut engine = Engine::builder().program(GRAPH).build()?;
    engine.define("weight", |node: i64| Ok(10 * node))?;
    engine.assert(term("base(4)"))?;
    assert_eq!(all(engine.heavy(25)), [3, 4]);
    assert_eq!(engine.heavy(0).next(), Some(Ok(1)));
    assert_eq!((engine.tick()?, engine.tick()?), (Some(vec![0, 1, 0]), Some(vec![9, 2, 1])));
    engine.set_time_limit(Some(Duration::from_millis(20)));
    assert_eq!(engine.count(1), Err(ErrorKind::TimedOut.into()));
    assert_eq!(Engine::new()?.count(0), Err(ErrorKind::Source.into()));
    Ok(())
}

#[test]
fn a_request_leaves_no_trace() -> Outcome {
    let mut engine = Engine::builder().program(GRAPH).capture_output().messages(std::io::sink()).build()?;
    engine.consult(
        ":- dynamic rule/1. rule(X) :- base(X). fixed(1). :- trie_new(T), nb_setval(trie, T), recordz(k, 1).",
    )?;
    let state = "findall(X, (base(X) ; rule(X) ; fixed(X) ; path(1, X) ; recorded(k, X) ; nb_getval(trie, T), trie_gen(T, X)), Xs), \
                 nb_getval(counter, C), findall(K, nb_current(K, _), Ks), flag(f, F, F), gensym(g, G), reset_gensym, \
                 findall(P, current_op(P, _, mod), Ps), term_to_atom(S, '\"s\"'), current_output(O), \
                 findall(A, stream_property(_, alias(A)), As), stream_property(O, encoding(E)), last([l], L), \
                 catch(new, error(Undefined, _), true), current_prolog_flag(stack_limit, Limit), Third is 1 / 3";
    let state = |engine: &mut Engine| {
        let answer = engine.request()?.query(state).first()?.unwrap();
        let values = answer.bindings().filter(|(_, value)| !matches!(value, Term::Variable(_)));
        Ok::<_, ferrolog::Error>(values.map(|(_, value)| value.to_string()).collect::<Vec<_>>())
    };
    let before = state(&mut engine)?;
    for change in [
        "asserta(base(0)), assertz(base(4)), assertz(edge(1, 2)), path(1, _)",
        "retract(base(2)), asserta(base(0)), retract((rule(_) :- _)), garbage_collect",
        "retractall(base(_)), abolish(fixed/1), abolish(rule/1), assertz(fixed(2))",
        "assertz(new), assertz(last(_, own)), table(new/0), table(fixed/1)",
        "nb_getval(counter, C), nb_setarg(1, C, f(x)), nb_setval(other, 1), nb_delete(trie)",
        "flag(f, _, 5), gensym(g, _), recorded(k, _, R), erase(R), recorda(k, 0), nb_getval(trie, T), trie_insert(T, 1)",
        "op(200, xfy, mod), set_prolog_flag(double_quotes, codes), set_prolog_flag(unknown, fail)",
        "set_prolog_flag(prefer_rationals, true)",
        "set_prolog_flag(float_rounding, to_positive)",
        "set_prolog_flag(stack_limit, 2000000), statistics(inferences, _), spy(base/1)",
        "write(lost), set_stream(user_output, encoding(utf16le)), open_null_stream(S), set_stream(S, alias(a)), set_output(S)",
        "open_string(':- module(m, [new/0]). new. user:fixed(3).', S), load_files(m, [stream(S)])",
    ] {
        let mut request = engine.request()?;
        assert!(request.query(change).holds()?, "{change}");
        request.consult("fixed(4).")?;
        std::mem::forget(request);
        assert_eq!((state(&mut engine)?, engine.take_output()), (before.clone(), String::new()), "{change}");
    }
    engine.assert(term("base(5)"))?;
    assert!(engine.request()?.query("base(5)").holds()?);
    Ok(())
}

#[test]
fn a_request_leaves_no_messages_locks_or_listeners() -> Outcome {
    let mut engine = Engine::builder().program(GRAPH).build()?;
    engine.consult(":- message_queue_create(_, [alias(jobs)]), thread_send_message(jobs, first).")?;
    let unchanged = "message_queue_property(jobs, size(1)), \\+ thread_peek_message(_), \\+ mutex_property(_, _), \
                     format(atom('1.5'), '~1:f', [1.5]), \\+ current_transaction(_), findall(X, base(X), [1, 2, 3]), \
                     assertz(own(1)), assertz(base(4)), thread_signal(main, assertz(base(5))), base(5)";
    for change in [
        "thread_get_message(jobs, first), thread_send_message(main, hello), mutex_lock(m), sig_block(_)",
        "locale_create(L, default, [decimal_point(',')]), set_locale(L), dynamic(own/1), prolog_listen(own/1, [_, _]>>fail)",
        "transaction((retract(base(2)), asserta(base(0)))), snapshot(retractall(base(_)))",
    ] {
        assert!(engine.request()?.query(change).holds()?, "{change}");
        assert!(engine.request()?.query(unchanged).holds()?, "{change}");
    }
    Ok(())
}

#[test]
fn a_limit_rolls_back_a_transaction() -> Outcome {
    let mut engine = Engine::builder().program(GRAPH).step_limit(1000).build()?;
    assert!(engine.query("transaction((retractall(base(_)), repeat, fail))").holds().is_err());
    assert!(engine.query("findall(X, base(X), [1, 2, 3]), \\+ current_transaction(_)").holds()?);
    Ok(())
}

#[test]
fn a_request_lends_closures_that_borrow() -> Outcome {
    let (mut engine, weights, mut calls) = (Engine::builder().program(GRAPH).build()?, [5, 50, 500], 0);
    engine.define("weight", |_: i64| Ok(0))?;
    let mut request = engine.request()?;
    request.define("weight", |node: usize| {
        calls += 1;
        Ok(weights[node - 1])
    })?;
    request.define_each("some", || Ok(weights.iter()))?;
    assert_eq!(
        (all(request.heavy(10)), all(request.query("some(W)").values::<i32>("W"))),
        (vec![2, 3], weights.to_vec())
    );
    drop(request);
    assert_eq!((calls, all(engine.heavy(-1)), all(engine.heavy(0))), (3, vec![1, 2, 3], vec![]));
    assert_eq!(formal(engine.query("some(_)").holds()), "existence_error(procedure,some/1)");
    Ok(())
}

#[test]
fn threads_share_a_pool() -> Outcome {
    let pool = Pool::new(|| Engine::builder().program(GRAPH).memory_limit(4 << 20).build())?;
    let serve = |thread: i64| {
        (0..50).try_for_each(|round| {
            let mut request = pool.request()?;
            request.assert(Term::compound("edge", [Term::Int(1), Term::Int(100 + thread)]))?;
            request.define_test("mine", |name: Atom| Ok(*name == *format!("r{round}")))?;
            assert_eq!(request.reachable(&[(100 + thread, round + 2)])?, [100 + thread, round + 2]);
            request
                .query("mine(Name)")
                .bind("Name", Atom::from(format!("r{round}")))
                .holds()
                .map(|is_mine| assert!(is_mine))
        })
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..4).map(|thread| scope.spawn(move || serve(thread))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn no_table_hides_a_change_by_the_host() -> Outcome {
    let mut engine = Engine::new()?;
    engine
        .load_rules("a", ":- dynamic banned/1. :- table denied/1. denied(X) :- banned(X). :- ignore(denied(eve)).")?;
    let mut request = engine.request()?;
    request.define_test("banned", |_: ferrolog::Term| Ok(true))?;
    assert!(request.query("denied(eve)").holds()?);
    drop(request);
    assert!(!engine.query("denied(eve)").holds()?);
    let mut request = engine.request()?;
    request.assert(term("banned(eve)"))?;
    assert!(request.query("denied(eve)").holds()?);
    request.retract_all(term("banned(_)"))?;
    assert!(!request.query("denied(eve)").holds()?);
    Ok(())
}

#[test]
fn the_modules_of_a_request_go_with_it() -> Outcome {
    let mut engine = Engine::builder().memory_limit(1 << 20).build()?;
    engine.consult("known(X) :- catch(tenant:fact(X), _, fail).")?;
    let make = "forall(between(1, 200, J), (atomic_list_concat([m, I, J], '_', M), assertz(M:k(1))))";
    for round in 0..60 {
        let mut request = engine.request()?;
        assert!(!request.query("current_module(m_0_1) ; known(_)").holds()?);
        assert!(request.query(make).bind("I", round).holds()?);
        assert!(request.query("assertz(tenant:fact(I)), known(I), current_module(tenant)").bind("I", round).holds()?);
    }
    assert!(engine.consult(":- module(failed, []).\n:- throw(out).").is_err());
    assert!(!engine.query("current_module(failed)").holds()?);
    Ok(())
}

#[test]
fn every_request_starts_from_the_same_tables() -> Outcome {
    let pool = Pool::new(|| Engine::builder().step_limit(1 << 20).build())?;
    pool.load_rules("a", ":- table number_up_to/1. number_up_to(N) :- between(1, 99, N). :- once(number_up_to(_)).")?;
    let steps = || {
        let mut request = pool.request()?;
        request.query("number_up_to(_)").holds().map(|_| request.steps_taken())
    };
    let first = steps()?;
    pool.request()?.assert(term("hour(1)"))?;
    assert_eq!(steps()?, first);
    Ok(())
}

#[test]
fn a_request_leaves_nothing_for_the_next() -> Outcome {
    let mut engine = Engine::builder().capture_output().build()?;
    assert!(engine.query("open_null_stream(S), set_stream(S, alias(log))").holds()?);
    let mut draws = Vec::new();
    for _ in 0..2 {
        let mut request = engine.request()?;
        assert!(request.query("set_random(seed(7)), write(abcdef), open_null_stream(S), close(S)").holds()?);
        for goal in ["close(log)", "current_atom(_)"] {
            assert!(formal(request.query(goal).holds()).starts_with("permission_error("), "{goal}");
        }
        drop(request);
        let mut request = engine.request()?;
        assert!(request.query("format('a~t~4|b'), write(log, x)").holds()?);
        assert_eq!(request.take_output(), "a   b");
        draws.extend(all(request.query("N is random(1 << 60)").values::<i64>("N")));
    }
    assert_ne!(draws[0], draws[1]);
    assert!(engine.query("close(log), current_atom(_)").holds()?);
    Ok(())
}

#[test]
fn prolog_engines_and_continuations_outlive_a_query_but_not_a_request() -> Outcome {
    let mut engine = Engine::new()?;
    let mut holds = |goal: &str| engine.query(goal).holds();
    assert!(holds(
        "assertz((n(X) :- member(X, [1, 2, 3]), shift_for_copy(a), atom(a))), assertz(m(1)), assertz(m(2))"
    )?);
    assert!(holds("engine_create(X, (m(X), integer(X)), old), engine_next(old, 1)")?);
    assert!(holds("reset(n(_), _, Rest), assertz(kept(Rest)), retractall(n(_))")?);
    for _ in 0..2 {
        let mut request = engine.request()?;
        assert!(request.query("engine_create(X, m(X), new), engine_next(new, 1), retractall(m(_))").holds()?);
        assert!(request.query("engine_next(new, 2)").holds()?);
        assert!(
            request.query("catch((engine_next(old, _), fail), error(permission_error(_, _, old), _), true)").holds()?
        );
    }
    assert!(engine.query("\\+ is_engine(new), engine_next(old, 2), kept(Rest), call(Rest)").holds()?);
    Ok(())
}

#[test]
fn a_request_leaves_a_memory_file_as_it_was() -> Outcome {
    let mut engine = Engine::new()?;
    engine.consult(":- new_memory_file(F), insert_memory_file(F, 0, old), nb_setval(file, F).")?;
    for change in ["open_memory_file(F, append, S), write(S, x)", "delete_memory_file(F, 0, 1)", "free_memory_file(F)"]
    {
        let goal = format!("nb_getval(file, F), {change}");
        assert!(engine.request()?.query(goal.as_str()).holds()?);
        assert!(engine.request()?.query("nb_getval(file, F), memory_file_to_atom(F, old)").holds()?, "{change}");
    }
    Ok(())
}
