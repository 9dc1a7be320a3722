//! The parent's side: starting workers, listening to them, and adopting their reports.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{Encoding, Streams, column, put_text};
use ferrolog_number::Random;
use ferrolog_platform::files::wait_for_any_input;
use ferrolog_platform::fork::{Child, SharedCounter, Side, fork};
use ferrolog_platform::interrupt::POLL_INTERVAL;
use ferrolog_term::{Fallible, Solved, Term};

use crate::Parallel;
use crate::message::{Message, Report};
use crate::pace::{Account, Pace};
use crate::solution::Naming;
use crate::worker::{CLOSED, Worker};

pub(crate) const BUILTINS: &[Builtin] = &[Builtin::det("$adopted_tasks(-)", adopted_tasks).does(Effects::VARIES)];

/// The bytes that are read from a pipe at once.
const READ_SIZE: usize = 64 << 10;

/// How many tasks workers have run in the parent's place, for tests.
fn adopted_tasks(m: &mut Machine, arguments: &[Term]) -> Solved {
    let count = Term::count(Parallel::of(m).adopted as usize);
    Ok(m.unify(arguments[0], count))
}

/// What a team is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Job {
    /// Tasks between which the parent does nothing else.
    Batch,
    /// Tasks between which it gives solutions to its caller, who may write and change the state.
    Stream,
    /// Tasks of which any one may be adopted.
    Race,
}

/// What a parent and its workers agree on at the fork.
#[derive(Clone, Copy)]
pub(crate) struct Briefing {
    pub(crate) job: Job,
    /// The column of the current output in which each task starts.
    pub(crate) column: u64,
    seed: u64,
}

impl Briefing {
    /// Gives a task random numbers of its own, unless the program relies on which come. They are the same in the parent:
    /// drawing others after a worker has given up would favour the draws that have no effects.
    pub(crate) fn seed_task(&self, m: &mut Machine, task: u64) {
        if !m.arithmetic.is_repeatable {
            m.arithmetic.random.seed(Random::new(self.seed.wrapping_add(task)).next_u64());
        }
    }
}

/// A worker, as its parent sees it.
struct Member {
    child: Child,
    /// The start of a message that has not all come.
    partial: Vec<u8>,
    /// Its messages, with their sizes.
    inbox: VecDeque<(Message, usize)>,
    is_done: bool,
}

/// Some workers. Dropping it ends them.
pub(crate) struct Team {
    members: Vec<Member>,
    briefing: Briefing,
    pub(crate) account: Account,
    /// The bytes of the messages in the inboxes.
    held: usize,
    /// Whether a worker has ended without saying which task it leaves undone.
    pub(crate) has_lost_worker: bool,
}

impl Drop for Team {
    fn drop(&mut self) {
        // They take less time to end together than one after another.
        self.members.iter().for_each(|member| member.child.kill());
    }
}

impl Team {
    /// Forks as many workers as the system allows, up to `size`. In each of them it returns none.
    pub(crate) fn start(m: &mut Machine, job: Job, size: usize) -> Option<Team> {
        let output = Streams::of(m).current_output;
        let briefing = Briefing { job, column: column(m, output), seed: Random::default().state() };
        let account = Account { started: Instant::now(), tasks: 0, busy: Duration::ZERO };
        let mut team = Team { members: Vec::new(), briefing, account, held: 0, has_lost_worker: false };
        let Ok(counter) = SharedCounter::new() else { return Some(team) };
        while team.members.len() < size && counter.load(Ordering::Relaxed) < CLOSED {
            match fork() {
                Ok(Side::Parent(child)) => {
                    team.members.push(Member { child, partial: Vec::new(), inbox: VecDeque::new(), is_done: false });
                }
                Ok(Side::Child(pipe)) => {
                    // Only the parent may end workers.
                    std::mem::forget(team);
                    Parallel::of(m).searches.disown();
                    Worker::begin(m, briefing, counter, pipe);
                    return None;
                }
                Err(_) => break,
            }
        }
        Some(team)
    }

    /// Ends the team. The parent goes on at the task `next`.
    pub(crate) fn end(self, m: &mut Machine, pace: Pace, next: u64) {
        pace.learn(m, &self.account);
        self.leave_task(m, next);
    }

    /// Ends the team as [`Team::end`] does, but learns nothing from it.
    pub(crate) fn leave_task(self, m: &mut Machine, next: u64) {
        self.briefing.seed_task(m, next);
    }

    /// The next message about a task. None if none will come, or the machine has an interrupt to deliver.
    pub(crate) fn wait_for(&mut self, m: &Machine, task: u64) -> Option<Message> {
        loop {
            if let Some(message) = self.take(|message| message.task() == Some(task)) {
                return Some(message);
            }
            if m.signals.is_interrupted() || self.has_lost_worker || !self.listen(m) {
                return None;
            }
        }
    }

    /// Takes a worker's oldest message, if one is wanted.
    pub(crate) fn take(&mut self, is_wanted: impl Fn(&Message) -> bool) -> Option<Message> {
        let mut members = self.members.iter_mut();
        let (message, size) = members.find_map(|member| member.inbox.pop_front_if(|(it, _)| is_wanted(it)))?;
        self.held -= size;
        Some(message)
    }

    /// Waits a moment for messages, and says whether any could have come. Workers that are far ahead are left to block.
    pub(crate) fn listen(&mut self, m: &Machine) -> bool {
        let has_room = self.held < m.memory_limit() / 8;
        let heard = self.members.iter().filter(|member| !member.is_done && (has_room || member.inbox.is_empty()));
        let pipes: Vec<RawFd> = heard.map(|member| member.child.pipe.as_raw_fd()).collect();
        if pipes.is_empty() {
            return false;
        }
        let ready = wait_for_any_input(&pipes, POLL_INTERVAL);
        for member in self.members.iter_mut().filter(|member| ready.contains(&member.child.pipe.as_raw_fd())) {
            match member.receive() {
                Some(size) => self.held += size,
                None => (member.is_done, self.has_lost_worker) = (true, true),
            }
        }
        true
    }

    /// Does what the tasks of a report have done, and says whether it could.
    pub(crate) fn adopt(&mut self, m: &mut Machine, report: &Report, naming: Naming) -> Fallible<bool> {
        if !self.may_write(m, &report.output) || report.solution.as_ref().is_some_and(|it| !it.bind(m, naming)) {
            return Ok(false);
        }
        self.account.tasks += report.count;
        self.account.busy += report.time;
        Parallel::of(m).adopted += report.count;
        m.inferences += report.inferences;
        if !report.output.is_empty() {
            put_text(m, Streams::of(m).current_output, &report.output)?;
        }
        Ok(true)
    }

    /// Whether a task would write the same to the current output as it has in a worker, and with no error.
    fn may_write(&self, m: &mut Machine, text: &str) -> bool {
        let streams = Streams::of_mut(m);
        let state = streams.state(streams.current_output);
        self.briefing.job != Job::Batch
            || state.is_some_and(|state| {
                let is_encodable = !state.binary && (state.encoding == Encoding::Utf8 || text.is_ascii());
                state.position.column == self.briefing.column && (text.is_empty() || is_encodable)
            })
    }
}

impl Member {
    /// Reads from a pipe that is ready, and returns the size of the new messages in the inbox. None if it has broken.
    fn receive(&mut self) -> Option<usize> {
        let mut buffer = [0; READ_SIZE];
        match self.child.pipe.read(&mut buffer) {
            Ok(length @ 1..) => self.partial.extend_from_slice(&buffer[..length]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return None,
        }
        let (mut used, mut kept) = (0, 0);
        while let Some((message, size)) = Message::decode(&self.partial[used..]) {
            used += size;
            self.is_done = matches!(message, Message::Stop { .. });
            if message.task().is_some() {
                kept += size;
                self.inbox.push_back((message, size));
            }
        }
        self.partial.drain(..used);
        Some(kept)
    }
}
