//! `on_signal/3`. A handler runs at the machine's next poll, as a woken goal would.

use std::collections::BTreeMap;
use std::ffi::c_int;

use super::Builtin;
use crate::database::ModuleId;
use crate::effects::Effects;
use crate::machine::{Extension, Reaction};
use crate::term::{AtomMarks, Stored, names};
use crate::{Fallible, Machine, Solved, Term};

pub(super) const BUILTINS: &[Builtin] =
    &[Builtin::semidet("on_signal(+,?,:)", on_signal).does(Effects::HANDLES_SIGNALS.and(Effects::UNKNOWN))];

/// The signals that a program may handle: those that come from outside, and that the system lets a process catch.
const SIGNALS: &[(&str, c_int)] = &[
    ("hup", libc::SIGHUP),
    ("int", libc::SIGINT),
    ("quit", libc::SIGQUIT),
    ("usr1", libc::SIGUSR1),
    ("usr2", libc::SIGUSR2),
    ("pipe", libc::SIGPIPE),
    ("alrm", libc::SIGALRM),
    ("term", libc::SIGTERM),
    ("chld", libc::SIGCHLD),
    ("cont", libc::SIGCONT),
    ("tstp", libc::SIGTSTP),
    ("xcpu", libc::SIGXCPU),
    ("vtalrm", libc::SIGVTALRM),
    ("winch", libc::SIGWINCH),
];

/// What `on_signal/3` was last given for each signal.
#[derive(Default)]
struct Handlers(BTreeMap<c_int, Stored>);

impl Extension for Handlers {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|handler| marks.stored(handler));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        // They are the process's.
        None
    }
}

/// The signal that `int`, `'SIGINT'` or its number stands for.
fn expect_signal(m: &mut Machine, term: Term) -> Fallible<c_int> {
    let word = term.as_atom().map(|atom| m.atoms.name(atom).to_lowercase()).unwrap_or_default();
    let is_meant =
        |&&(name, number): &&(&str, c_int)| name == word.trim_start_matches("sig") || term == Term::int(number.into());
    SIGNALS.iter().find(is_meant).map(|&(_, number)| number).ok_or_else(|| m.domain_error("signal", term))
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
    m.set_signal_handler(signal, handler, reaction);
    Ok(true)
}

impl Machine {
    fn set_signal_handler(&mut self, signal: c_int, handler: Term, reaction: Reaction) {
        let handler = self.store(handler);
        self.extension::<Handlers>().0.insert(signal, handler);
        self.react_to_signal(signal, reaction);
    }

    /// Makes Ctrl-C abort the running query instead of ending the process, unless the program handles it.
    pub fn abort_on_ctrl_c(&mut self) {
        if !self.extension::<Handlers>().0.contains_key(&libc::SIGINT) {
            let handler = self.atom("debug");
            self.set_signal_handler(libc::SIGINT, handler, Reaction::Abort);
        }
    }

    /// Schedules the handlers of the signals that have arrived.
    #[cold]
    pub(crate) fn handle_signals(&mut self) {
        for &(name, signal) in SIGNALS {
            if !self.take_signal(signal) {
                continue;
            }
            self.end_if_asked_by(signal);
            let (name, handler) = (self.atom(name), handler_of(self, signal));
            let goal = match handler.as_atom().map(|atom| self.atoms.name(atom)) {
                Some("default" | "ignore" | "debug") => continue,
                Some("throw") => {
                    let ball = self.error("signal", &[], &[name, Term::int(signal.into())]).into_ball();
                    self.structure(names::THROW, [ball])
                }
                _ => {
                    let handler = self.qualified(ModuleId::USER, handler);
                    self.structure(names::CALL, [handler, name])
                }
            };
            let goal = self.structure(names::IGNORE, [goal]);
            self.schedule(goal);
        }
    }
}
