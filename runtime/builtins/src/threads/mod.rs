//! The predicates for threads, in a program whose only thread is `main`. The library `system/threads` has the rest.

pub(crate) mod mutexes;
pub(crate) mod queues;

use std::time::{Duration, SystemTime};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::flush_before_waiting;
use ferrolog_platform::interrupt::POLL_INTERVAL;
use ferrolog_term::{Fallible, Heap, Solved, Term, names};

use crate::alarms::has_alarms;
use crate::options::settings;
use crate::signals::has_signal_handlers;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("thread_self(-)", |m, a| Ok(m.unify(a[0], names::MAIN.into()))).pure(),
    Builtin::semidet("is_thread(@)", |_, a| Ok(is_main_thread(a[0]))).pure(),
    Builtin::semidet("thread_wait(0,+)", thread_wait).does(WAITING),
];

/// The effects of a built-in that may wait for a change of the state.
const WAITING: Effects = Effects::STATE.and(Effects::WAITS);

/// Whether a term names the thread, by its alias or its number.
fn is_main_thread(term: Term) -> bool {
    term == names::MAIN.into() || term == Term::int(1)
}

/// When a wait is given up, in seconds since the epoch.
#[derive(Clone, Copy)]
struct Deadline(f64);

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// The seconds that a timeout must be, which may be `infinite`.
pub(crate) fn expect_seconds(heap: &mut Heap, term: Term) -> Fallible<f64> {
    if term.as_atom().is_some_and(|atom| matches!(heap.atoms.name(atom), "inf" | "infinite")) {
        return Ok(f64::INFINITY);
    }
    let seconds = term.as_number().ok_or_else(|| heap.type_error("float", term))?;
    seconds.to_f64().map_err(|error| heap.arithmetic_error(error))
}

impl Deadline {
    const NEVER: Deadline = Deadline(f64::INFINITY);

    /// The earlier of the options `timeout` and `deadline`; none if that has passed.
    fn of(m: &mut Machine, options: Term) -> Fallible<Option<Deadline>> {
        let (start, mut left) = (now(), f64::INFINITY);
        for option in settings(m, options, "timeout_option")? {
            match &*option.name {
                "timeout" => left = left.min(expect_seconds(m, option.value)?),
                "deadline" => left = left.min(expect_seconds(m, option.value)? - start),
                _ => option.unknown(m)?,
            }
        }
        Ok((left >= 0.0).then_some(Deadline(start + left)))
    }
}

/// Makes `attempt` until it succeeds, or fails at the deadline. Only an alarm or a signal handler can change anything in
/// the meantime, so without one of those or a deadline the wait is an error.
fn wait_for(m: &mut Machine, culprit: Term, deadline: Deadline, attempt: impl Fn(&mut Machine) -> Solved) -> Solved {
    while !attempt(m)? {
        let left = deadline.0 - now();
        if left <= 0.0 {
            return Ok(false);
        }
        if left == f64::INFINITY && !has_alarms(m) && !has_signal_handlers(m) && !m.signals.is_interrupted() {
            let error = m.permission_error("wait_for", "thread_event", culprit);
            return Err(m.with_reason(error, "the wait could never end, as the program has only one thread"));
        }
        flush_before_waiting(m)?;
        std::thread::sleep(Duration::try_from_secs_f64(left).map_or(POLL_INTERVAL, |left| left.min(POLL_INTERVAL)));
        m.deliver_interrupts()?;
    }
    Ok(true)
}

/// Tries the goal at each poll. That covers the options which say when to try, as a goal must expect more tries.
fn thread_wait(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (goal, module) = (arguments[0], m.context);
    let options = m.strip_module(arguments[1], module).1;
    let mut is_polled = false;
    for option in settings(m, options, "thread_wait_option")? {
        is_polled |= &*option.name == "retry_every";
        if &*option.name == "modified" {
            return Err(option.unsupported(m));
        }
    }
    // A goal that asks to be tried again may be watching the world outside.
    let latest = if is_polled { f64::MAX } else { f64::INFINITY };
    let deadline = Deadline::of(m, options)?.map_or(0.0, |deadline| deadline.0.min(latest));
    wait_for(m, goal, Deadline(deadline), |m| m.once(goal, module))
}
