//! `on_signal/3`. A handler runs at the machine's next poll, as a woken goal would.

use std::ffi::c_int;

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_platform::signal::{INTERRUPT, Reaction, SIGNALS, take_signal};
use ferrolog_term::{AtomMarks, Fallible, Heap, Solved, Stored, Term, names};
use rustc_hash::FxHashMap;

use crate::process::{end_if_asked_by, react_to_signal};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("on_signal(+,?,:)", on_signal).does(Effects::HANDLES_SIGNALS.and(Effects::UNKNOWN)),
    Builtin::nondet("current_signal(?,?,?)", current_signal).does(Effects::READS_STATE),
];

/// What `on_signal/3` was last given for each signal.
#[derive(Default)]
struct Handlers(FxHashMap<c_int, Stored>);

impl Extension for Handlers {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|handler| marks.stored(handler));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        // Signal handlers belong to the process, so a savepoint does not restore them.
        None
    }
}

/// The signal that `int`, `'SIGINT'` or its number stands for.
fn expect_signal(heap: &mut Heap, term: Term) -> Fallible<c_int> {
    let word = term.as_atom().map(|atom| heap.atoms.name(atom).to_lowercase()).unwrap_or_default();
    let is_meant =
        |&&(name, number): &&(&str, c_int)| name == word.trim_start_matches("sig") || term == Term::int(number.into());
    SIGNALS.iter().find(is_meant).map(|&(_, number)| number).ok_or_else(|| heap.domain_error("signal", term))
}

fn handler_of(m: &mut Machine, signal: c_int) -> Term {
    match m.extension::<Handlers>().0.get(&signal).cloned() {
        Some(handler) => m.load(&handler),
        None => m.atom("default"),
    }
}

fn on_signal(m: &mut Machine, arguments: &[Term]) -> Solved {
    let signal = expect_signal(m, arguments[0])?;
    let old = handler_of(m, signal);
    if !m.unify(arguments[1], old) {
        return Ok(false);
    }
    let (module, new) = m.strip_module(arguments[2], m.context);
    let name = m.expect_atom(new)?;
    let reaction = match m.atoms.name(name) {
        "default" => Reaction::Default,
        "ignore" => Reaction::Ignore,
        "debug" => Reaction::Abort,
        _ => Reaction::Handle,
    };
    let is_predicate = reaction == Reaction::Handle && name != names::THROW;
    let handler = if is_predicate && module != ModuleId::USER { m.qualified(module, new) } else { new };
    set_signal_handler(m, signal, handler, reaction);
    Ok(true)
}

fn current_signal(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mut solutions = Vec::new();
    for &(name, signal) in SIGNALS {
        let parts = [m.atom(name), Term::int(signal.into()), handler_of(m, signal)];
        solutions.push(m.structure(names::TUPLE, parts));
    }
    let pattern = m.compound(names::TUPLE, arguments);
    solutions.retain(|&solution| m.can_unify(solution, pattern));
    m.solutions(pattern, &solutions)
}

fn set_signal_handler(m: &mut Machine, signal: c_int, handler: Term, reaction: Reaction) {
    let handler = m.store(handler);
    m.extension::<Handlers>().0.insert(signal, handler);
    react_to_signal(m, signal, reaction);
}

/// Whether a signal would run a goal of the program's, or raise an exception in it.
pub(crate) fn has_signal_handlers(m: &mut Machine) -> bool {
    SIGNALS.iter().any(|&(_, signal)| {
        let handler = handler_of(m, signal);
        !handler.as_atom().is_some_and(|atom| matches!(m.atoms.name(atom), "default" | "ignore" | "debug"))
    })
}

/// Makes Ctrl-C abort the running query instead of ending the process, unless the program handles it.
pub fn abort_on_ctrl_c(m: &mut Machine) {
    if !m.extension::<Handlers>().0.contains_key(&INTERRUPT) {
        let handler = m.atom("debug");
        set_signal_handler(m, INTERRUPT, handler, Reaction::Abort);
    }
}

/// Schedules the handlers of the signals that have arrived.
#[cold]
pub fn handle_signals(m: &mut Machine) {
    for &(name, signal) in SIGNALS {
        if !take_signal(signal) {
            continue;
        }
        end_if_asked_by(m, signal);
        let (name, handler) = (m.atom(name), handler_of(m, signal));
        let goal = match handler.as_atom().map(|atom| m.atoms.name(atom)) {
            Some("default" | "ignore" | "debug") => continue,
            Some("throw") => {
                let ball = m.error("signal", &[], &[name, Term::int(signal.into())]).into_ball();
                m.structure(names::THROW, [ball])
            }
            _ => {
                let handler = m.qualified(ModuleId::USER, handler);
                m.structure(names::CALL, [handler, name])
            }
        };
        let goal = m.structure(names::IGNORE, [goal]);
        m.schedule(goal);
    }
}
