//! Running a goal under limits on depth and on inferences.
//!
//! Neither the interpreter nor compiled code keeps to such limits, so a limited goal is unfolded here, clause by
//! clause. That costs other goals nothing, and gives the same counts however the program was built.
//!
//! The *meters* are a list with an element for each limit in force: `depth(reached(Limit, Deepest), Depth)` or
//! `inferences(count(Limit, Start))`. Inferences are counted off the heap, from `Start` on, as tabling runs copies of
//! the meters.

use ferrolog_engine::database::{Cursor, Definition, MetaArgument, ModuleId, PredicateId, Role};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::form::prepare_body;
use ferrolog_engine::interpreter::{Caller, push_transparent_body, solve_in_context, solve_next, solve_with};
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_loader::{library, meta_arguments};
use ferrolog_term::{Fallible, Functor, Stop, Term, names};
use smallvec::SmallVec;

use crate::statistics::Clocks;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::control("$metered(+,0)", |m| m.attempt(metered)).does(Effects::READS_CLAUSES),
    Builtin::det("$metered_calls(-)", |m, a| Ok(unify_count(m, a[0]))).does(Effects::READS_STATE),
    Builtin::control("$choice_cells(-)", unify_choice_cells).at_most_once().does(Effects::READS_STATE),
];

/// It is a block, so that the choice points of its own clause have been pushed.
fn unify_choice_cells(m: &mut Machine) -> Next {
    let unified = m.heap.unify(m.arguments[0], Term::count(m.choice_cells()));
    m.proceed_if(unified)
}

fn unify_count(m: &mut Machine, wanted: Term) -> bool {
    let count = Term::int(Clocks::of(m).metered_calls);
    m.unify(wanted, count)
}

fn metered(m: &mut Machine) -> Fallible<Next> {
    let [meters, goal] = m.arguments();
    let (module, goal) = m.strip_module(goal, m.context);
    m.expect_callable(goal)?;
    let body = prepare_body(m, goal)?;
    Ok(solve_with::<Metered>(m, body, m.barrier(), module, meters.deref()))
}

struct Metered;

impl Caller for Metered {
    fn call(m: &mut Machine, goal: Term, module: ModuleId, context: ModuleId, meters: Term) -> Next {
        call(m, goal, module, context, meters).unwrap_or_else(|stop| m.divert(stop))
    }
}

fn call(m: &mut Machine, goal: Term, module: ModuleId, context: ModuleId, meters: Term) -> Fallible<Next> {
    let Some(functor) = goal.functor() else { return Ok(m.call(goal, module)) };
    // A goal that other systems compile to an instruction does not count as an inference.
    match (functor.name(), functor.arity()) {
        (names::TRUE, 0) => return Ok(m.proceed()),
        (names::EQUALS | names::IDENTICAL | names::NOT_IDENTICAL, 2) | (names::VAR | names::NONVAR, 1) => {
            return Ok(m.call(goal, module));
        }
        (names::TABLED | names::TABLED_EXTREME, 2..) => {
            let mut arguments: Vec<Term> = goal.arguments().collect();
            arguments[1] = m.structure(names::METERED, [meters, arguments[1]]);
            let goal = m.compound(functor.name(), &arguments);
            return Ok(m.call(goal, module));
        }
        (names::NOT_PROVABLE, 1) => {
            let goal = goal.arguments().map(|negated| m.structure(names::METERED, [meters, negated])).next();
            let goal = m.compound(functor.name(), goal.as_slice());
            return Ok(m.call(goal, module));
        }
        (names::IN_CONTEXT, 2) if m.claim_builtin(module, functor).is_some() => {
            let parts = goal.as_struct(names::IN_CONTEXT).expect("it has that functor");
            return solve_in_context::<Metered>(m, parts, module, meters);
        }
        (names::METERED, 2) => {
            let [outer, goal] = goal.as_struct(names::METERED).expect("it has that functor");
            let meters = m.map_list(outer.list_prefix().0.collect::<Vec<_>>(), meters, |_, meter| meter);
            let goal = m.structure(names::METERED, [meters, goal]);
            return Ok(m.call(goal, module));
        }
        _ => {}
    }
    m.inferences += u64::from(m.database.is_counting());
    if !charge(m, meters)? {
        return Ok(m.fail());
    }
    if let Some((module, goal)) = (functor.name() == names::CALL).then(|| called_by(m, goal, context)).flatten() {
        let (body, meters) = (prepare_body(m, goal)?, deeper(m, meters));
        m.push_frame(solve_next::<Metered>, [body, m.barrier(), module.to_term(), meters]);
        return Ok(m.proceed());
    }
    let Some(id) = predicate_of(m, module, functor)? else { return Ok(m.call(goal, module)) };
    let predicate = m.database.predicate(id);
    let calls_goals = match predicate.definition {
        Definition::Builtin(builtin) => builtin.takes_goals,
        _ if predicate.provided && m.is_built_in(id) => predicate.meta.is_some(),
        _ => predicate.may_have_rules(),
    };
    if calls_goals { descend(m, id, goal, [module, context], meters) } else { Ok(m.enter_with(goal, id, context)) }
}

/// Calls a goal of the predicate `id`, so that the goals which that calls are metered too.
fn descend(
    m: &mut Machine,
    id: PredicateId,
    goal: Term,
    [module, context]: [ModuleId; 2],
    meters: Term,
) -> Fallible<Next> {
    let is_tabled = matches!(m.database.predicate(id).role, Role::Tabled(_));
    // A limit on depth would leave a table without some of its answers.
    let meters = if is_tabled { without_depths(m, meters) } else { deeper(m, meters) };
    if meters == Term::NIL {
        return Ok(m.enter_with(goal, id, context));
    }
    if !(m.database.predicate(id).provided && m.is_built_in(id)) {
        let has_meta = m.database.predicate(id).meta.is_some();
        let head = if has_meta { with_meta_arguments_qualified(m, id, goal, context) } else { goal };
        let (cursor, body) = (m.candidates_for(id, head), m.new_var());
        return Ok(search(m, cursor, [head, body, meters, context.to_term()]));
    }
    let goal = if context == module { goal } else { with_meta_arguments_qualified(m, id, goal, context) };
    let (goal, limits) = (m.qualified(module, goal), library(m, "system/limits")?.unwrap_or(ModuleId::SYSTEM));
    let goal = m.term("meter_arguments", &[meters, goal]);
    Ok(m.call(goal, limits))
}

/// The goal that `call/N` calls, and its module.
fn called_by(m: &mut Machine, call: Term, module: ModuleId) -> Option<(ModuleId, Term)> {
    let mut arguments = call.arguments();
    let (module, closure) = m.strip_module(arguments.next()?, module);
    let (name, arguments) = (closure.functor()?.name(), closure.arguments().chain(arguments));
    Some((module, m.compound(name, &arguments.collect::<SmallVec<[Term; 8]>>())))
}

fn predicate_of(m: &mut Machine, module: ModuleId, functor: Functor) -> Fallible<Option<PredicateId>> {
    let entry = m.database.entry(module, functor);
    m.database.follow(entry).map_or_else(|| m.resolve_entry(entry), |id| Ok(Some(id)))
}

fn without_depths(m: &mut Machine, meters: Term) -> Term {
    let counts: SmallVec<[Term; 2]> = meters.list_prefix().0.filter(|meter| meter.arguments().len() == 1).collect();
    m.list(counts)
}

/// The state of a meter of depth, with its limit, the greatest depth so far and the present one.
#[inline(always)]
fn depth_meter(meter: Term) -> Option<(Term, [i64; 3])> {
    let [state, depth] = meter.deref().as_struct(names::DEPTH)?;
    let [limit, deepest] = state.deref().as_struct(names::REACHED)?;
    let limit = limit.deref().as_small_int().unwrap_or(i64::MAX);
    Some((state.deref(), [limit, deepest.deref().as_small_int()?, depth.deref().as_small_int()?]))
}

/// Counts a call, and says whether it is within the limits on depth.
#[inline(always)]
fn charge(m: &mut Machine, meters: Term) -> Fallible<bool> {
    // Most calls have one meter, and go no deeper than others have.
    if let Some([meter, Term::NIL]) = meters.as_cons()
        && let Some((_, [limit, deepest, depth])) = depth_meter(meter)
        && depth <= deepest
    {
        return Ok(depth <= limit);
    }
    charge_each(m, meters)
}

#[inline(never)]
fn charge_each(m: &mut Machine, meters: Term) -> Fallible<bool> {
    let clocks = Clocks::of_mut(m);
    clocks.metered_calls += 1;
    let calls = clocks.metered_calls;
    for meter in meters.list_prefix().0 {
        if let Some((state, [limit, deepest, depth])) = depth_meter(meter) {
            if let Some(state) = state.as_compound().filter(|_| depth > deepest) {
                m.link_argument(state, 1, Term::int(depth));
            }
            if depth > limit {
                return Ok(false);
            }
            continue;
        }
        let count = meter.as_struct(names::INFERENCES).and_then(|[state]| state.deref().as_struct(names::TALLY));
        let count = count.ok_or_else(|| m.type_error("meter", meter))?;
        let [limit, start] = count.map(|number| number.deref().as_small_int().unwrap_or(i64::MAX));
        if calls.saturating_sub(start) - 1 == limit {
            return Err(Stop::Throw(m.atom("inference_limit_exceeded")));
        }
    }
    Ok(true)
}

/// The meters for the calls that a call makes.
#[inline]
fn deeper(m: &mut Machine, meters: Term) -> Term {
    #[inline(always)]
    fn one(m: &mut Machine, meter: Term) -> Term {
        let Some((state, [.., depth])) = depth_meter(meter) else { return meter };
        let depth = m.integer(depth + 1);
        m.structure(names::DEPTH, [state, depth])
    }
    let Some([meter, Term::NIL]) = meters.as_cons() else { return m.map_list(meters.list_prefix().0, Term::NIL, one) };
    let meter = one(m, meter);
    m.cons(meter, Term::NIL)
}

/// A goal as the clauses of its predicate see it.
fn with_meta_arguments_qualified(m: &mut Machine, id: PredicateId, goal: Term, module: ModuleId) -> Term {
    let usages = meta_arguments(m, id);
    if usages.is_empty() {
        return goal;
    }
    let mut arguments: Vec<Term> = goal.arguments().collect();
    for (argument, _) in arguments.iter_mut().zip(usages).filter(|(_, usage)| *usage != MetaArgument::Plain) {
        *argument = m.qualify_argument(module, *argument).unwrap_or(*argument);
    }
    m.heap.compound(m.database.predicate(id).functor.name(), &arguments)
}

/// Goes on with the next clause that matches. `saved` are the head, a variable for the body, the meters and the
/// caller's context.
fn search(m: &mut Machine, cursor: Cursor, saved @ [_, body, meters, context]: [Term; 4]) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let (cursor, saved) = Cursor::restore_array(m);
        search(m, cursor, saved)
    }
    let barrier = m.barrier();
    let Some(clause) = m.next_match(cursor, &saved, retry) else { return m.fail() };
    // The body is reached by way of the driver, which first runs the goals that the head has woken.
    if clause.is_rule() && m.database.predicate(clause.predicate).runs_in_callers_context() {
        push_transparent_body::<Metered>(m, body, barrier, [clause.module, ModuleId::from_term(context)], meters);
    } else if clause.is_rule() {
        m.push_frame(solve_next::<Metered>, [body, barrier, clause.module.to_term(), meters]);
    }
    m.proceed()
}
