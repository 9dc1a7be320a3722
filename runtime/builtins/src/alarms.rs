//! Goals that run when a time has come. A thread, started with the first alarm, waits for the earliest and interrupts
//! the machine, which runs the goal at its next poll as it would a woken one.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::Thread;
use std::time::{Duration, Instant};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_loader::Loader;
use ferrolog_platform::interrupt::Interrupt;
use ferrolog_term::{AtomMarks, Fallible, Solved, Stored, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$set_alarm(+,+,0)", set_alarm).does(Effects::WAITS),
    Builtin::det("$clear_alarm(+)", clear_alarm).does(Effects::WAITS),
];

#[derive(Clone)]
struct Alarm {
    id: i64,
    due: Instant,
    goal: Stored,
    /// Whether a directive of a rule set has set it, so that it ends with the load.
    is_of_set: bool,
}

#[derive(Clone, Default)]
struct Alarms {
    waiting: Vec<Alarm>,
    timer: Option<Arc<Timer>>,
}

/// The thread that interrupts the machine. It ends when this is dropped.
struct Timer {
    order: Arc<Mutex<Order>>,
    thread: Thread,
}

/// What that thread is to do.
#[derive(Clone, Copy)]
enum Order {
    Sleep,
    InterruptAt(Instant),
    End,
}

impl Timer {
    fn give(&self, order: Order) {
        *self.order.lock().unwrap_or_else(PoisonError::into_inner) = order;
        self.thread.unpark();
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.give(Order::End);
    }
}

impl Extension for Alarms {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.waiting.iter().for_each(|alarm| marks.stored(&alarm.goal));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn on_set_loaded(&mut self) {
        self.waiting.retain(|alarm| !alarm.is_of_set);
    }
}

impl Alarms {
    fn rearm(&self) {
        if let Some(timer) = &self.timer {
            timer.give(self.waiting.iter().map(|alarm| alarm.due).min().map_or(Order::Sleep, Order::InterruptAt));
        }
    }
}

/// Whether an alarm has yet to ring.
pub(crate) fn has_alarms(m: &Machine) -> bool {
    m.extensions.find::<Alarms>().is_some_and(|alarms| !alarms.waiting.is_empty())
}

fn start_timer(m: &mut Machine) -> Fallible<Arc<Timer>> {
    let order = Arc::new(Mutex::new(Order::Sleep));
    let (given, signals) = (order.clone(), m.signals());
    let wait = move || {
        loop {
            let mut order = given.lock().unwrap_or_else(PoisonError::into_inner);
            let left = match *order {
                Order::Sleep => Duration::MAX,
                Order::InterruptAt(due) => due.saturating_duration_since(Instant::now()),
                Order::End => return,
            };
            if left.is_zero() {
                *order = Order::Sleep;
                signals.interrupt(Interrupt::Alarm);
            }
            drop(order);
            std::thread::park_timeout(left);
        }
    };
    let thread = std::thread::Builder::new().name("alarms".to_owned()).stack_size(64 << 10);
    let thread = thread.spawn(wait).map_err(|_| m.resource_error("threads"))?.thread().clone();
    Ok(Arc::new(Timer { order, thread }))
}

/// `'$set_alarm'(Id, Seconds, Goal)`.
fn set_alarm(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = m.expect_integer(arguments[0])?;
    let seconds = arguments[1].as_float().ok_or_else(|| m.type_error("float", arguments[1]))?;
    let delay = Duration::try_from_secs_f64(seconds.max(0.0)).ok();
    // A time too distant to represent never comes.
    let Some(due) = delay.and_then(|delay| Instant::now().checked_add(delay)) else { return Ok(true) };
    let waiting = m.extension::<Alarms>().waiting.iter().map(|alarm| size_of::<Alarm>() + alarm.goal.bytes()).sum();
    m.ensure_program_space(waiting)?;
    if m.extension::<Alarms>().timer.is_none() {
        m.extension::<Alarms>().timer = Some(start_timer(m)?);
    }
    let goal = m.qualified(m.context, arguments[2]);
    let (goal, is_of_set) = (m.store(goal), Loader::of(m).is_loading_set());
    let alarms = m.extension::<Alarms>();
    alarms.waiting.push(Alarm { id, due, goal, is_of_set });
    alarms.rearm();
    Ok(true)
}

fn clear_alarm(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = m.expect_integer(arguments[0])?;
    let alarms = m.extension::<Alarms>();
    alarms.waiting.retain(|alarm| alarm.id != id);
    alarms.rearm();
    Ok(true)
}

/// Schedules the goal of the earliest alarm, if its time has come.
#[cold]
pub fn ring_alarm(m: &mut Machine) {
    let alarms = m.extension::<Alarms>();
    let earliest = (0..alarms.waiting.len()).min_by_key(|&index| alarms.waiting[index].due);
    let due = earliest.filter(|&index| alarms.waiting[index].due <= Instant::now());
    let rung = due.map(|index| alarms.waiting.remove(index));
    alarms.rearm();
    if let Some(alarm) = rung {
        let goal = m.load(&alarm.goal);
        let goal = m.structure(names::IGNORE, [goal]);
        m.schedule(goal);
    }
}
