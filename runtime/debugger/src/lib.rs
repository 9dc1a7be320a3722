//! The four-port tracer (Byrd, "Understanding the Control Flow of Prolog Programs").
//!
//! Nothing in the interpreter asks whether it is being traced. While the tracer is *engaged*, the database sends every
//! call that is made in one of the program's own modules to [`calls::enter`] instead, which reports the ports of that
//! call. Libraries keep running at full speed, and their calls back into the program are seen like any other.
//!
//! The tracer is engaged only while it could have something to show. So a skip, and a leap with no spy point ahead,
//! run as fast as untraced interpreted code and in as little memory.
//!
//! This crate must not know of tabling or of constraints.

mod calls;
mod controls;
mod dialogue;

use ferrolog_engine::machine::{Block, Extension};
use ferrolog_engine::{Builtin, Machine, hooks};
use ferrolog_term::{Atom, AtomMarks, Functor};

pub(crate) use controls::BUILTINS;

/// A way into or out of a call.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Port {
    Call,
    Exit,
    Redo,
    Fail,
    Exception,
}

/// A set of ports.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Ports(u8);

impl Ports {
    const ALL: Ports = Ports::of(&[Port::Call, Port::Exit, Port::Redo, Port::Fail, Port::Exception]);

    const fn of(ports: &[Port]) -> Ports {
        match ports {
            [] => Ports(0),
            [first, rest @ ..] => Ports(1 << *first as u8 | Ports::of(rest).0),
        }
    }

    fn contains(self, port: Port) -> bool {
        self.0 & Ports::of(&[port]).0 != 0
    }
}

/// The predicates of one name, or the one among them that has an arity.
#[derive(Clone, Copy, PartialEq, Eq)]
struct SpyPoint {
    name: Atom,
    arity: Option<usize>,
}

impl SpyPoint {
    fn covers(self, functor: Functor) -> bool {
        self.name == functor.name() && self.arity.is_none_or(|arity| arity == functor.arity())
    }
}

/// Which port is to be shown next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StepMode {
    /// Any.
    Creep,
    /// One of a call that is no deeper than this.
    Skip(usize),
    /// One of a predicate that has a spy point.
    Leap,
}

#[derive(Clone)]
struct Tracer {
    /// Whether each query starts by creeping.
    tracing: bool,
    step_mode: StepMode,
    spy_points: Vec<SpyPoint>,
    /// The ports that are shown.
    visible: Ports,
    /// The ports at which it waits for a command.
    leashed: Ports,
    /// Set while the program's hooks run on behalf of the tracer or the toplevel.
    muted: bool,
    last_shown: Option<Port>,
}

impl Default for Tracer {
    fn default() -> Tracer {
        Tracer {
            tracing: false,
            step_mode: StepMode::Leap,
            spy_points: Vec::new(),
            visible: Ports::ALL,
            leashed: Ports::ALL,
            muted: false,
            last_shown: None,
        }
    }
}

impl Extension for Tracer {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.spy_points.iter().for_each(|point| marks.atom(point.name));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

fn tracer(m: &mut Machine) -> &mut Tracer {
    m.extension()
}

/// Changes the step mode, and engages the tracer if it could now have something to show.
fn set_step_mode(m: &mut Machine, step_mode: StepMode) {
    tracer(m).step_mode = step_mode;
    let engaged = match step_mode {
        StepMode::Creep => true,
        StepMode::Skip(_) => false,
        StepMode::Leap => m.flags.debug && !tracer(m).spy_points.is_empty(),
    };
    if engaged != m.database.is_intercepted() {
        m.database.intercept(engaged.then_some(calls::enter as Block));
    }
}

/// `trace/0` and `notrace/0`.
pub fn set_tracing(m: &mut Machine, tracing: bool) {
    m.flags.debug |= tracing;
    tracer(m).tracing = tracing;
    set_step_mode(m, if tracing { StepMode::Creep } else { StepMode::Leap });
}

/// `debug/0` and `nodebug/0`: whether spy points count.
pub(crate) fn set_debugging(m: &mut Machine, debugging: bool) {
    m.flags.debug = debugging;
    tracer(m).tracing &= debugging;
    let step_mode = if debugging { tracer(m).step_mode } else { StepMode::Leap };
    set_step_mode(m, step_mode);
}

/// Forgets any skip or leap, as befits a new query, and says whether that query will be traced from its start.
pub fn restart_tracer(m: &mut Machine) -> bool {
    let tracing = tracer(m).tracing;
    set_tracing(m, tracing);
    tracing
}

/// Does `work` without showing any port.
pub fn untraced<T>(m: &mut Machine, work: impl FnOnce(&mut Machine) -> T) -> T {
    let outer = std::mem::replace(&mut tracer(m).muted, true);
    let result = work(m);
    tracer(m).muted = outer;
    result
}

/// The built-ins of this crate, by topic.
pub static TOPICS: &[&[Builtin]] = &[BUILTINS];

/// What the lower layers ask of the tracer.
pub const HOOKS: hooks::TracerHooks = hooks::TracerHooks {
    set_debugging,
    exited: calls::exited,
    failed: calls::failed,
    redone: calls::redone,
    raised: calls::raised,
};
