//! Running a call so that its ports can be seen.
//!
//! A choice point under the call is its Fail port, and a frame after it is its Exit and Exception ports. If it exits
//! with alternatives left, a choice point on top of them is its Redo port. If it exits with none, its own choice point
//! goes too, so a traced goal is deterministic exactly when it would be untraced.
//!
//! The program's clauses are run as terms, by the code that serves `call/1`. That gives cuts and conditionals their
//! usual meaning, and brings each goal back here by name, even one that is otherwise an instruction. Inside `reset/3`
//! they run as the interpreter's code, which a continuation can hold.

use ferrolog_engine::database::{Definition, MetaArgument, ModuleId, PredicateId, Role};
use ferrolog_engine::interpreter::enter_traced;
use ferrolog_engine::machine::{Barrier, Block, pop_empty_choices, waiting_at};
use ferrolog_engine::{Machine, Next};
use ferrolog_loader::meta_arguments;
use ferrolog_term::{Fallible, Heap, Stored, Term, names};

use crate::dialogue::{Verdict, visit};
use crate::{Port, StepMode, set_step_mode, tracer};

/// The built-ins that read source files. Their directives are not what the user asked to see.
const LOADING: &[&str] = &["[|]", ".", "consult", "ensure_loaded", "load_files", "make", "use_module"];

/// One call.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub(crate) goal: Term,
    pub(crate) predicate: PredicateId,
    /// The module that it was made in.
    context: ModuleId,
    /// How many traced calls it is inside, counting itself.
    pub(crate) depth: usize,
    /// How many calls of `findall/3` were running.
    bags: usize,
}

impl Call {
    fn to_term(self, heap: &mut Heap) -> Term {
        let Call { goal, predicate, context, depth, bags } = self;
        heap.structure(
            names::TUPLE,
            [goal, predicate.to_term(), context.to_term(), Term::count(depth), Term::count(bags)],
        )
    }

    fn from_term(term: Term) -> Call {
        let [goal, predicate, context, depth, bags] = term.as_struct(names::TUPLE).expect("a call is saved as a tuple");
        Call {
            goal,
            predicate: PredicateId::from_term(predicate),
            context: ModuleId::from_term(context),
            depth: depth.int_value() as usize,
            bags: bags.int_value() as usize,
        }
    }
}

/// The traced calls that have yet to exit, innermost first.
pub(crate) fn ancestors(m: &Machine) -> impl Iterator<Item = Call> + use<> {
    waiting_at(m, exited).map(Call::from_term)
}

/// What the tracer makes of a predicate.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    /// Its ports are shown.
    Shown,
    /// It has no ports: a control construct, a part of the machinery, or a command to the tracer.
    Transparent,
    /// Neither it nor what it runs is shown, short of a spy point.
    Quiet,
}

fn treatment(m: &Machine, id: PredicateId) -> Treatment {
    let predicate = m.database.predicate(id);
    let name = m.atoms.name(predicate.functor.name());
    match (predicate.definition, predicate.role) {
        (_, Role::Worker(_) | Role::Auxiliary) => Treatment::Transparent,
        (Definition::Builtin(_), _) if LOADING.contains(&name) => Treatment::Quiet,
        (Definition::Builtin(_), _)
            if is_connective(m, id)
                || matches!(name, "\\+" | "call" | "halt")
                || name.starts_with('$')
                || super::BUILTINS.iter().any(|command| command.name() == name) =>
        {
            Treatment::Transparent
        }
        _ => Treatment::Shown,
    }
}

/// Whether a built-in only joins or checks goals, or is one that no program can name.
fn is_connective(m: &Machine, id: PredicateId) -> bool {
    let name = m.atoms.name(m.database.predicate(id).functor.name());
    matches!(name, "," | ";" | "|" | "->" | "*->" | ":" | "^" | "$") || name.starts_with(names::HIDDEN_PREFIX)
}

/// Stands in for [`Machine::callee`].
pub(crate) fn enter(m: &mut Machine) -> Next {
    let (entry, context) = (m.callee, m.context);
    let functor = m.database.predicate(entry).functor;
    let arguments = m.arguments[..functor.arity()].to_vec();
    let goal = m.compound(functor.name(), &arguments);
    let predicate = match meaning(m, entry) {
        Ok(predicate) => predicate,
        Err(stop) => return m.divert(stop),
    };
    let depth = ancestors(m).next().map_or(1, |parent| parent.depth + 1);
    let call = Call { goal, predicate, context, depth, bags: m.bags.depth() };
    match treatment(m, predicate) {
        Treatment::Shown if !tracer(m).muted => open(m, call),
        Treatment::Shown | Treatment::Transparent => run(m, call),
        Treatment::Quiet => load_quietly(m, call),
    }
}

/// The predicate that an entry leads to, or else the undefined entry where that trail ends.
fn meaning(m: &mut Machine, mut id: PredicateId) -> Fallible<PredicateId> {
    loop {
        match m.database.predicate(id).definition {
            Definition::Imported(target) | Definition::Inherited(target) => id = target,
            Definition::Undefined => return Ok(m.resolve_entry(id)?.unwrap_or(id)),
            Definition::Clauses | Definition::Builtin(_) => return Ok(id),
        }
    }
}

fn open(m: &mut Machine, call: Call) -> Next {
    let saved = call.to_term(m);
    m.push_choice(failed, [saved]);
    let barrier = m.barrier();
    let verdict = visit(m, Port::Call, call, None);
    obey(m, verdict, call, barrier).unwrap_or_else(|| {
        m.push_frame(exited, [saved, barrier]);
        run(m, call)
    })
}

/// The frame of a call that has yet to exit.
#[inline(never)]
pub(crate) fn exited(m: &mut Machine) -> Next {
    let [saved, barrier] = m.pop_frame();
    pass(m, Port::Exit, saved, barrier).unwrap_or_else(|| {
        pop_empty_choices(m, barrier);
        if barrier == m.barrier() {
            m.pop_choice();
        } else {
            m.push_choice(redone, [saved, barrier]);
        }
        m.proceed()
    })
}

#[inline(never)]
pub(crate) fn redone(m: &mut Machine) -> Next {
    let [saved, barrier] = m.restore();
    pass(m, Port::Redo, saved, barrier).unwrap_or_else(|| m.fail())
}

#[inline(never)]
pub(crate) fn failed(m: &mut Machine) -> Next {
    m.rewind();
    let (call, barrier) = (Call::from_term(m.saved_words()[0]), m.barrier());
    let verdict = visit(m, Port::Fail, call, None);
    obey(m, if matches!(verdict, Verdict::Fail) { Verdict::Proceed } else { verdict }, call, barrier).unwrap_or_else(
        || {
            m.pop_choice();
            m.fail()
        },
    )
}

/// Takes `ball` past the newest frame, which is an [`exited`]. Returns the code to go on with if the user stops it.
pub(crate) fn raised(m: &mut Machine, ball: &Stored) -> Option<Next> {
    let [saved, barrier] = m.pop_frame();
    let call = Call::from_term(saved);
    let verdict = visit(m, Port::Exception, call, Some(ball));
    obey(m, verdict, call, barrier)
}

fn pass(m: &mut Machine, port: Port, saved: Term, barrier: Barrier) -> Option<Next> {
    let call = Call::from_term(saved);
    let verdict = visit(m, port, call, None);
    obey(m, verdict, call, barrier)
}

/// The code that carries out a verdict on the call whose choice point is at `barrier`, unless that is to go on.
fn obey(m: &mut Machine, verdict: Verdict, call: Call, barrier: Barrier) -> Option<Next> {
    let then: Block = match verdict {
        Verdict::Proceed => return None,
        Verdict::Stop(stop) => return Some(m.divert(stop)),
        Verdict::Fail => |m| m.fail(),
        Verdict::Retry => retry,
    };
    m.cut(barrier);
    (m.hooks.tabling.abandon)(m);
    m.bags.truncate(call.bags);
    // By way of a frame, so that the cleanup handlers that the cut has woken run first.
    m.push_frame(then, []);
    Some(m.proceed())
}

fn retry(m: &mut Machine) -> Next {
    // A call that tabling has suspended and resumed no longer has the choice point from which it could be retried.
    if !std::ptr::fn_addr_eq(m.fail().0, failed as Block) {
        return m.fail();
    }
    let [saved] = m.restore();
    open(m, Call::from_term(saved))
}

/// Runs the predicate of a call.
fn run(m: &mut Machine, Call { goal, predicate: id, context, .. }: Call) -> Next {
    m.arguments.iter_mut().zip(goal.arguments()).for_each(|(register, argument)| *register = argument);
    m.context = context;
    let predicate = m.database.predicate(id);
    let is_intercepted = m.database.is_intercepted() && !m.database.module(predicate.module).is_library;
    match predicate.definition {
        Definition::Clauses if is_intercepted => enter_traced(m, id),
        Definition::Clauses => m.enter(id, context),
        Definition::Builtin(builtin) => {
            let calls_goals = |usage: &MetaArgument| !matches!(usage, MetaArgument::Plain | MetaArgument::Qualified);
            if is_connective(m, id) || !(builtin.is_pure() || meta_arguments(m, id).iter().any(calls_goals)) {
                return m.enter(id, context);
            }
            // Any goals that such a built-in makes up for its own ends are then not the program's.
            qualify_arguments(m, id);
            m.enter(id, ModuleId::SYSTEM)
        }
        Definition::Undefined | Definition::Imported(_) | Definition::Inherited(_) => m.unknown_procedure(id),
    }
}

fn qualify_arguments(m: &mut Machine, id: PredicateId) {
    for (position, usage) in meta_arguments(m, id).into_iter().enumerate() {
        if usage != MetaArgument::Plain {
            let argument = m.arguments[position];
            m.arguments[position] = m.qualify_argument(m.context, argument).unwrap_or(argument);
        }
    }
}

/// Runs a built-in that does all its loading in its first block.
fn load_quietly(m: &mut Machine, call: Call) -> Next {
    let (block, step_mode) = (run(m, call), tracer(m).step_mode);
    set_step_mode(m, StepMode::Leap);
    let next = block.0(m);
    if m.flags.debug && tracer(m).step_mode == StepMode::Leap {
        set_step_mode(m, step_mode);
    }
    next
}
