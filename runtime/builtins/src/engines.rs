//! Engines: goals that run on stacks of their own, and give their answers on demand.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::Answer;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{Fallible, Solved, Stop, Term, names};

use crate::options::settings;

// The effects of an engine's goal are counted where the engine is made.
pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("engine_create(@,0,?)", |m, a| create(m, [a[0], a[1], a[2], Term::NIL])).does(Effects::STATE),
    Builtin::det("engine_create(@,0,?,+)", |m, a| create(m, [a[0], a[1], a[2], a[3]])).does(Effects::STATE),
    Builtin::control("engine_next(+,?)", |m| running(m, next)).at_most_once().does(Effects::STATE),
    Builtin::control("engine_next_reified(+,?)", |m| running(m, next_reified)).at_most_once().does(Effects::STATE),
    Builtin::det("engine_post(+,@)", |m, a| post(m, a[0], a[1]).map(|()| true)).does(Effects::STATE),
    Builtin::control("engine_post(+,@,?)", |m| running(m, post_and_next)).at_most_once().does(Effects::STATE),
    Builtin::control("engine_destroy(+)", |m| running(m, destroy)).at_most_once().does(Effects::STATE),
    Builtin::control("engine_yield(@)", |m| m.attempt(|m| m.yield_answer(m.arguments[0])))
        .at_most_once()
        .does(Effects::STATE),
    Builtin::det("engine_fetch(?)", fetch).does(Effects::STATE),
    Builtin::semidet("engine_self(-)", own_name).does(Effects::READS_STATE),
    Builtin::semidet("is_engine(@)", |m, a| Ok(m.find_engine(a[0]).is_some())).does(Effects::READS_STATE),
    Builtin::nondet("current_engine(-)", current).does(Effects::READS_STATE),
];

fn create(m: &mut Machine, [template, goal, name, options]: [Term; 4]) -> Solved {
    let (mut alias, mut limit) = (None, m.memory_limit());
    if !name.is_var() {
        alias = Some(name.as_atom().ok_or_else(|| m.uninstantiation_error(name))?);
    }
    for setting in settings(m, options, "engine_option")? {
        match &*setting.name {
            "alias" => alias = Some(m.expect_atom(setting.value)?),
            "stack_limit" => {
                let bytes = m.expect_count(setting.value)?;
                limit = m.allowed_limit(bytes);
            }
            "inherit_from" => return Err(setting.unsupported(m)),
            _ => setting.unknown(m)?,
        }
    }
    let goal = m.qualified(m.context, goal);
    let engine = m.create_engine([template, goal], alias, limit)?;
    Ok(m.heap.unify(name, m.engine_name(engine)))
}

/// The block of a built-in that runs an engine. Being a block, it has no compiled caller on the Rust stack, so atoms and
/// clauses can be freed meanwhile. Its arguments go on the heap, where the collector sees them.
fn running<const N: usize>(m: &mut Machine, work: fn(&mut Machine, [Term; N]) -> Solved) -> Next {
    let (arguments, callee) = (m.arguments(), m.callee);
    m.structure(names::TUPLE, arguments);
    let result = work(m, arguments);
    m.conclude(result, callee)
}

fn answer_of(m: &mut Machine, name: Term) -> Fallible<Option<Term>> {
    let engine = m.expect_engine(name)?;
    match m.next_answer(engine)? {
        Answer::Given(answer) => Ok(Some(m.load(&answer))),
        Answer::Failed => Ok(None),
        // By way of `throw/1`, so that it arrives as it was thrown.
        Answer::Raised(ball) => {
            let ball = m.load(&ball);
            Err(Stop::Call(m.structure(names::THROW, [ball])))
        }
    }
}

fn next(m: &mut Machine, [name, wanted]: [Term; 2]) -> Solved {
    Ok(answer_of(m, name)?.is_some_and(|answer| m.unify(wanted, answer)))
}

fn next_reified(m: &mut Machine, [name, wanted]: [Term; 2]) -> Solved {
    let reified = match m.expect_engine(name).and_then(|engine| m.next_answer(engine)) {
        Ok(Answer::Given(answer)) => {
            let answer = m.load(&answer);
            m.term("the", &[answer])
        }
        Ok(Answer::Failed) => m.atom("no"),
        Ok(Answer::Raised(ball)) => match m.load(&ball) {
            ball if ball == names::ABORTED.into() => return Err(Stop::Throw(ball)),
            ball => m.term("exception", &[ball]),
        },
        Err(Stop::Throw(ball)) => m.term("exception", &[ball]),
        Err(stop) => return Err(stop),
    };
    Ok(m.unify(wanted, reified))
}

fn post(m: &mut Machine, name: Term, term: Term) -> Fallible<()> {
    let engine = m.expect_engine(name)?;
    m.post_to_engine(engine, term)
}

fn post_and_next(m: &mut Machine, [name, term, wanted]: [Term; 3]) -> Solved {
    post(m, name, term)?;
    next(m, [name, wanted])
}

fn destroy(m: &mut Machine, [name]: [Term; 1]) -> Solved {
    let engine = m.expect_engine(name)?;
    m.destroy_engine(engine).map(|()| true)
}

fn fetch(m: &mut Machine, arguments: &[Term]) -> Solved {
    let engine = m.running_engine();
    if let Some(term) = engine.and_then(|engine| m.fetch_posted(engine)) {
        return Ok(m.unify(arguments[0], term));
    }
    let name = engine.map_or(names::MAIN.into(), |engine| m.engine_name(engine));
    let error = m.error("existence_error", &["term", "delivery"], &[name]);
    Err(m.with_reason(error, "Use engine_post/2,3"))
}

fn own_name(m: &mut Machine, arguments: &[Term]) -> Solved {
    Ok(m.running_engine().is_some_and(|engine| m.heap.unify(arguments[0], m.engine_name(engine))))
}

fn current(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        return Ok(m.find_engine(arguments[0]).is_some());
    }
    let names: Vec<Term> = m.current_engines().into_iter().map(|engine| m.engine_name(engine)).collect();
    m.solutions(arguments[0], &names)
}
