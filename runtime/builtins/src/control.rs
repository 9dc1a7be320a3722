//! Control constructs, `call/N`, exceptions and cleanup.

use ferrolog_engine::builtin::Goals;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::form::{prepare_body, translate_body};
use ferrolog_engine::interpreter::solve_condition;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_io::messages::status_by_flags;
use ferrolog_loader::{halt_runs_hooks, run_halt_hooks};
use ferrolog_term::{Atom, Heap, Solved, Stop, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("true", |_, _| Ok(true)).pure(),
    Builtin::det("otherwise", |_, _| Ok(true)).pure(),
    Builtin::det("!", |_, _| Ok(true)).pure(),
    Builtin::semidet("fail", |_, _| Ok(false)).pure(),
    Builtin::semidet("false", |_, _| Ok(false)).pure(),
    Builtin::control(",(0,0)", |m| construct(m, names::COMMA)).pure(),
    Builtin::control(";(0,0)", |m| construct(m, names::SEMICOLON)).pure(),
    Builtin::control("|(0,0)", |m| construct(m, names::SEMICOLON)).pure(),
    Builtin::control("->(0,0)", |m| construct(m, names::ARROW)).pure(),
    Builtin::control("*->(0,0)", |m| construct(m, names::SOFT_ARROW)).pure(),
    Builtin::control(":(+,0)", qualified).pure(),
    Builtin::control("^(@,0)", |m| m.call(m.arguments::<2>()[1], m.context)).pure(),
    Builtin::control("\\+(0)", negation).pure(),
    Builtin::control("not(0)", negation).pure(),
    Builtin::control("once(0)", |m| conditional(m, m.arguments[0], [true, false])).pure(),
    Builtin::control("ignore(0)", |m| conditional(m, m.arguments[0], [true, true])).pure(),
    Builtin::control("forall(0,0)", forall).pure(),
    Builtin::control("call(0)", call::<1>).pure(),
    Builtin::control("call(1,?)", call::<2>).pure(),
    Builtin::control("call(2,?,?)", call::<3>).pure(),
    Builtin::control("call(3,?,?,?)", call::<4>).pure(),
    Builtin::control("call(4,?,?,?,?)", call::<5>).pure(),
    Builtin::control("call(5,?,?,?,?,?)", call::<6>).pure(),
    Builtin::control("call(6,?,?,?,?,?,?)", call::<7>).pure(),
    Builtin::control("call(7,?,?,?,?,?,?,?)", call::<8>).pure(),
    Builtin::control("call(8,?,?,?,?,?,?,?,?)", call::<9>).pure(),
    Builtin::control("call(9,?,?,?,?,?,?,?,?,?)", call::<10>).pure(),
    Builtin::control("call(:,?,?,?,?,?,?,?,?,?,?)", call::<11>).does(Effects::UNKNOWN),
    Builtin::control("apply(:,+)", apply).does(Effects::UNKNOWN),
    Builtin::control("phrase(2,?)", |m| phrase(m, Term::NIL)).pure(),
    Builtin::control("phrase(2,?,?)", |m| phrase(m, m.arguments::<3>()[2])).pure(),
    Builtin::det("$$grammar_list(@)", expect_grammar_lists).pure(),
    Builtin::control("repeat", repeat).pure(),
    Builtin::control("catch(0,?,0)", catch).pure().with(Goals::Caught),
    Builtin::stop("throw(+)", throw).pure(),
    Builtin::stop("halt", |m, _| {
        let status = status_by_flags(m);
        Err(halt(m, status))
    })
    .pure(),
    Builtin::stop("halt(+)", |m, a| m.expect_integer(a[0]).and_then(|status| Err(halt(m, status as i32)))).pure(),
    Builtin::control("$$halt(+)", halt_unless_cancelled).pure(),
    Builtin::stop("cancel_halt(@)", |m, a| Err(Stop::Throw(m.structure(names::CANCEL_HALT, [a[0]])))).pure(),
    Builtin::nondet("call_cleanup(0,0)", |m, a| guarded(m, names::TRUE.into(), a[0], None, a[1]))
        .does(Effects::SEES_CHOICES)
        .with(Goals::Run { kept: 1 }),
    Builtin::nondet("setup_call_cleanup(0,0,0)", |m, a| guarded(m, a[0], a[1], None, a[2]))
        .does(Effects::SEES_CHOICES)
        .with(Goals::Run { kept: 2 }),
    Builtin::nondet("setup_call_catcher_cleanup(0,0,?,0)", |m, a| guarded(m, a[0], a[1], Some(a[2]), a[3]))
        .does(Effects::SEES_CHOICES),
    Builtin::control("$$guarded(0,0,?,0)", |m| m.call_after_setup(m.arguments(), m.context)).pure(),
    Builtin::control("$$solve(0,+)", solve).pure(),
    Builtin::control("$$member(?,+)", |m| member(m, m.arguments())).pure(),
];

/// The hooks run by way of a goal, so that no compiled code is running under them.
fn halt(m: &mut Machine, status: i32) -> Stop {
    match halt_runs_hooks(m) {
        true => Stop::Call(m.structure(names::HALT_AFTER_HOOKS, [Term::int(status.into())])),
        false => Stop::Halt(status),
    }
}

fn halt_unless_cancelled(m: &mut Machine) -> Next {
    let status = m.arguments[0].deref().int_value() as i32;
    if run_halt_hooks(m) { m.divert(Stop::Halt(status)) } else { m.fail() }
}

fn construct(m: &mut Machine, name: Atom) -> Next {
    let goal = m.heap.structure(name, m.arguments::<2>());
    match prepare_body(m, goal) {
        Ok(body) => ferrolog_engine::interpreter::solve(m, body, m.barrier(), m.context),
        Err(stop) => m.divert(stop),
    }
}

/// Reached only if the module was not an atom when the goal was read.
fn qualified(m: &mut Machine) -> Next {
    let [module, goal] = m.arguments();
    match module.deref().as_atom() {
        Some(name) => {
            let module = m.database.ensure_module(name);
            m.call(goal, module)
        }
        None => m.attempt(|m| Err(m.type_error("module", module))),
    }
}

fn solve(m: &mut Machine) -> Next {
    let [body, barrier] = m.arguments();
    ferrolog_engine::interpreter::solve(m, body, barrier.deref(), m.context)
}

/// Goes on with `true` or `fail`, as `branches` has them for the success of `condition` and for its failure.
fn conditional(m: &mut Machine, condition: Term, branches: [bool; 2]) -> Next {
    solve_condition(m, condition, branches, m.context)
}

fn negation(m: &mut Machine) -> Next {
    conditional(m, m.arguments[0], [false, true])
}

fn forall(m: &mut Machine) -> Next {
    let [condition, action] = m.arguments();
    let parts = [m.structure(names::CALL, [condition]), m.structure(names::NOT_PROVABLE, [action])];
    let counterexample = m.structure(names::COMMA, parts);
    conditional(m, counterexample, [false, true])
}

fn call<const N: usize>(m: &mut Machine) -> Next {
    let next = m.call_closure(m.arguments[0], 1..N, m.context);
    m.go_on(next)
}

fn apply(m: &mut Machine) -> Next {
    let [closure, extra] = m.arguments();
    m.attempt(|m| {
        let extra = m.expect_list(extra)?;
        let count = extra.len();
        m.arguments.iter_mut().zip(extra).for_each(|(register, argument)| *register = argument);
        Ok(m.call_closure(closure, 0..count, m.context))
    })
}

fn phrase(m: &mut Machine, after: Term) -> Next {
    let [body, before] = m.arguments();
    m.attempt(|m| {
        let (module, body) = m.strip_module(body, m.context);
        if body.is_var() {
            return Err(m.instantiation_error());
        }
        expect_grammar_lists(m, &[before.deref(), after.deref()])?;
        let goal = translate_body(m, body, before, after)?;
        Ok(m.call(goal, module))
    })
}

/// Only the first cell is checked: a grammar that calls `phrase/3` as it goes must stay linear.
fn expect_grammar_lists(m: &mut Machine, lists: &[Term]) -> Solved {
    let wrong = lists.iter().find(|&&list| !(list.is_var() || list.is_cons() || list == Term::NIL));
    wrong.map_or(Ok(true), |&wrong| Err(m.type_error("list", wrong)))
}

fn repeat(m: &mut Machine) -> Next {
    fn again(m: &mut Machine) -> Next {
        m.rewind();
        m.proceed()
    }
    m.push_choice(again, []);
    m.proceed()
}

fn catch(m: &mut Machine) -> Next {
    let [goal, catcher, recovery] = m.arguments();
    m.catch(goal, catcher, recovery, m.context)
}

fn throw(m: &mut Machine, arguments: &[Term]) -> Solved {
    Err(if arguments[0].is_var() { m.instantiation_error() } else { Stop::Throw(arguments[0]) })
}

fn guarded(heap: &mut Heap, setup: Term, goal: Term, catcher: Option<Term>, cleanup: Term) -> Solved {
    let catcher = catcher.unwrap_or_else(|| heap.new_var());
    Err(Stop::Call(heap.structure(names::GUARDED, [setup, goal, catcher, cleanup])))
}

fn member(m: &mut Machine, [pattern, list]: [Term; 2]) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let saved = m.restore();
        member(m, saved)
    }
    let Some([first, rest]) = list.deref().as_cons() else { return m.fail() };
    if rest.deref() != Term::NIL {
        m.push_choice(retry, [pattern, rest]);
    }
    let unified = m.unify(pattern, first);
    m.proceed_if(unified)
}
