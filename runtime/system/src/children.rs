//! The processes that the program has started and not yet waited for.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::{Extension, Footprint};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{StreamId, Streams, flush_before_waiting, system_message};
use ferrolog_platform::children::{send_signal, signal_number};
use ferrolog_platform::interrupt::POLL_INTERVAL;
use ferrolog_term::{AtomMarks, Fallible, Solved, Stop, Term};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$process_wait(+,+,-)", process_wait).does(Effects::RUNS_COMMANDS.and(Effects::STATE)),
    Builtin::det("$process_kill(+,+)", |m, arguments| kill(m, arguments, false)).does(Effects::RUNS_COMMANDS),
    Builtin::det("$process_group_kill(+,+)", |m, arguments| kill(m, arguments, true)).does(Effects::RUNS_COMMANDS),
];

/// Roughly the bytes that a process takes here.
pub(crate) const OVERHEAD: usize = 256;

/// A child that leaves no zombie, even if the request that started it ends first.
struct Reaped(Mutex<Option<Child>>);

impl Reaped {
    fn try_wait(&self) -> io::Result<Option<ExitStatus>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map_or(Ok(None), Child::try_wait)
    }
}

impl Drop for Reaped {
    fn drop(&mut self) {
        if let (Ok(None), Ok(Some(mut child))) = (self.try_wait(), self.0.get_mut().map(Option::take)) {
            let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(move || child.wait());
        }
    }
}

#[derive(Clone)]
struct Process {
    child: Arc<Reaped>,
    program: String,
    /// The open pipes of a process that is waited for when the last of them is closed.
    pipes: Vec<StreamId>,
}

/// The processes, by their ids.
#[derive(Clone, Default)]
struct Children(BTreeMap<u32, Process>);

impl Extension for Children {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn footprint(&self) -> Footprint {
        Footprint { program_space: self.0.len() * OVERHEAD, ..Footprint::default() }
    }
}

/// Keeps a child for `process_wait/2`, and returns its id.
pub(crate) fn adopt(m: &mut Machine, child: Child, program: String) -> u32 {
    let id = child.id();
    let child = Arc::new(Reaped(Mutex::new(Some(child))));
    m.extension::<Children>().0.insert(id, Process { child, program, pipes: Vec::new() });
    id
}

/// Requires a child to succeed: when the last of its pipes is closed, or now if it has none.
pub(crate) fn require_success(m: &mut Machine, id: u32, pipes: Vec<StreamId>) -> Fallible<()> {
    if pipes.is_empty() {
        return finish(m, id);
    }
    for &pipe in &pipes {
        if let Some(state) = Streams::of_mut(m).state(pipe) {
            state.after_close = Some(after_close);
        }
    }
    m.extension::<Children>().0.entry(id).and_modify(|process| process.pipes = pipes);
    Ok(())
}

fn after_close(m: &mut Machine, pipe: StreamId) -> Fallible<()> {
    let owner = m.extension::<Children>().0.iter_mut().find(|(_, process)| process.pipes.contains(&pipe));
    let Some((&id, process)) = owner else { return Ok(()) };
    process.pipes.retain(|&other| other != pipe);
    if process.pipes.is_empty() { finish(m, id) } else { Ok(()) }
}

/// Waits for a child whose id the program does not know, and raises an error unless it has succeeded.
fn finish(m: &mut Machine, id: u32) -> Fallible<()> {
    let Some(process) = m.extension::<Children>().0.remove(&id) else { return Ok(()) };
    let Some(status) = wait(m, &process.child, None)?.filter(|status| !status.success()) else { return Ok(()) };
    let status = status_term(m, status);
    Err(m.error("process_error", &[&process.program], &[status]))
}

fn system_error(m: &mut Machine, reason: &str) -> Stop {
    let error = m.error("system_error", &[], &[]);
    m.with_reason(error, reason)
}

/// How a child has ended, unless the deadline comes first. Interrupts and alarms are served meanwhile.
fn wait(m: &mut Machine, child: &Reaped, deadline: Option<Instant>) -> Fallible<Option<ExitStatus>> {
    flush_before_waiting(m)?;
    let start = Instant::now();
    loop {
        let status = child.try_wait().map_err(|error| system_error(m, &system_message(&error)))?;
        if status.is_some() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Ok(status);
        }
        // The end is noticed at most an eighth late.
        std::thread::sleep((start.elapsed() / 8).clamp(Duration::from_micros(50), POLL_INTERVAL));
        m.deliver_interrupts()?;
    }
}

fn status_term(m: &mut Machine, status: ExitStatus) -> Term {
    match status.signal() {
        Some(signal) => m.term("killed", &[Term::int(signal.into())]),
        None => m.term("exit", &[Term::int(status.code().unwrap_or(1).into())]),
    }
}

/// The id that `term` must be. To the system, those that are not positive would mean many processes.
fn expect_id(m: &mut Machine, term: Term) -> Fallible<i32> {
    let id = m.expect_integer(term)?;
    i32::try_from(id).ok().filter(|&id| id > 0).ok_or_else(|| m.domain_error("process_id", term))
}

/// `'$process_wait'(+Id, +Seconds, -Status)`, where the seconds are a float.
fn process_wait(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = expect_id(m, arguments[0])?.unsigned_abs();
    let seconds = arguments[1].as_float().ok_or_else(|| m.type_error("float", arguments[1]))?;
    let deadline = Duration::try_from_secs_f64(seconds.max(0.0)).ok().and_then(|time| Instant::now().checked_add(time));
    let process = m.extension::<Children>().0.get(&id).cloned();
    let process = process.ok_or_else(|| system_error(m, "No child processes"))?;
    let status = match wait(m, &process.child, deadline)? {
        Some(status) => {
            m.extension::<Children>().0.remove(&id);
            status_term(m, status)
        }
        None => m.atom("timeout"),
    };
    Ok(m.unify(arguments[2], status))
}

/// The signal that `term` must be: a number, or a name such as `term` or `'SIGTERM'`.
fn expect_signal(m: &mut Machine, term: Term) -> Fallible<i32> {
    let number = match term.as_atom() {
        Some(name) => signal_number(m.atoms.name(name).to_lowercase().trim_start_matches("sig")),
        None => i32::try_from(m.expect_integer(term)?).ok().filter(|number| (0..=64).contains(number)),
    };
    number.ok_or_else(|| m.domain_error("signal", term))
}

fn kill(m: &mut Machine, arguments: &[Term], is_group: bool) -> Solved {
    let (id, signal) = (expect_id(m, arguments[0])?, expect_signal(m, arguments[1])?);
    // The system would take group 1 for every process.
    if is_group && id == 1 {
        return Err(m.domain_error("process_id", arguments[0]));
    }
    match send_signal(if is_group { -id } else { id }, signal) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Err(m.permission_error("kill", "process", arguments[0]))
        }
        Err(_) => Err(m.existence_error("process", arguments[0])),
    }
}
