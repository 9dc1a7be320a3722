//! The four-port tracer (Byrd, "Understanding the Control Flow of Prolog Programs").
//!
//! Nothing in the interpreter asks whether it is being traced. While the tracer is *engaged*, the database sends every
//! call that is made in one of the program's own modules to [`calls::enter`] instead, which reports the ports of that
//! call. Libraries keep running at full speed, and their calls back into the program are seen like any other.
//!
//! The tracer is engaged only while it could have something to show. So a skip, and a leap with no spy point ahead,
//! run as fast as untraced interpreted code and in as little memory.

mod calls;
mod controls;
mod dialogue;

pub(crate) use calls::{exited, raised};
pub(crate) use controls::BUILTINS;

use crate::machine::{Block, Extension};
use crate::term::AtomMarks;
use crate::{Atom, Functor, Machine};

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
enum Gait {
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
    gait: Gait,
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
            gait: Gait::Leap,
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

impl Machine {
    fn tracer(&mut self) -> &mut Tracer {
        self.extension()
    }

    /// Changes the gait, and engages the tracer if it could now have something to show.
    fn set_gait(&mut self, gait: Gait) {
        self.tracer().gait = gait;
        let engaged = match gait {
            Gait::Creep => true,
            Gait::Skip(_) => false,
            Gait::Leap => self.flags.debug && !self.tracer().spy_points.is_empty(),
        };
        if engaged != self.database.is_intercepted() {
            self.database.intercept(engaged.then_some(calls::enter as Block));
        }
    }

    /// `trace/0` and `notrace/0`.
    pub(crate) fn set_tracing(&mut self, tracing: bool) {
        self.flags.debug |= tracing;
        self.tracer().tracing = tracing;
        self.set_gait(if tracing { Gait::Creep } else { Gait::Leap });
    }

    /// `debug/0` and `nodebug/0`: whether spy points count.
    pub(crate) fn set_debugging(&mut self, debugging: bool) {
        self.flags.debug = debugging;
        self.tracer().tracing &= debugging;
        let gait = if debugging { self.tracer().gait } else { Gait::Leap };
        self.set_gait(gait);
    }

    /// Forgets any skip or leap, as befits a new query, and says whether that query will be traced from its start.
    pub fn restart_tracer(&mut self) -> bool {
        let tracing = self.tracer().tracing;
        self.set_tracing(tracing);
        tracing
    }

    /// Does `work` without showing any port.
    pub(crate) fn untraced<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let outer = std::mem::replace(&mut self.tracer().muted, true);
        let result = work(self);
        self.tracer().muted = outer;
        result
    }
}
