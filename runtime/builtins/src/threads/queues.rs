//! Message queues. The thread's own has the alias `main`, and is made when it is first named.

use std::collections::VecDeque;

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{AtomMarks, BlobKind, Fallible, Solved, Stored, Term, names};

use super::{Deadline, WAITING, is_main_thread, wait_for};
use crate::handles::{Handled, Handles};
use crate::options::settings;

const OWN: Term = Term::atom(names::MAIN);

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("message_queue_create(-)", |m, a| create(m, &[a[0], Term::NIL])).does(Effects::STATE),
    Builtin::det("message_queue_create(-,+)", create).does(Effects::STATE),
    Builtin::det("message_queue_destroy(+)", destroy).does(Effects::STATE),
    Builtin::det("message_queue_set(+,+)", set).does(Effects::STATE),
    Builtin::nondet("message_queue_property(?,?)", property).does(Effects::STATE),
    Builtin::det("thread_send_message(+,@)", |m, a| send(m, a[0], a[1], Deadline::NEVER)).does(WAITING),
    Builtin::semidet("thread_send_message(+,@,+)", |m, a| timed(m, a, send)).does(WAITING),
    Builtin::det("thread_get_message(?)", |m, a| get(m, OWN, a[0], Deadline::NEVER)).does(WAITING),
    Builtin::det("thread_get_message(+,?)", |m, a| get(m, a[0], a[1], Deadline::NEVER)).does(WAITING),
    Builtin::semidet("thread_get_message(+,?,+)", |m, a| timed(m, a, get)).does(WAITING),
    Builtin::semidet("thread_peek_message(?)", |m, a| Ok(find(m, OWN, a[0])?.is_some())).does(Effects::STATE),
    Builtin::semidet("thread_peek_message(+,?)", |m, a| Ok(find(m, a[0], a[1])?.is_some())).does(Effects::STATE),
];

#[derive(Clone, Default)]
struct Queue {
    /// Each message with its serial number, oldest first.
    messages: VecDeque<(u64, Stored)>,
    /// How many have been sent.
    sent: u64,
    /// The most that it may hold, or zero for any number.
    max_size: usize,
}

fn message_bytes(message: &Stored) -> usize {
    2 * size_of::<(u64, Stored)>() + message.bytes()
}

impl Handled for Queue {
    const KIND: BlobKind = BlobKind::MessageQueue;

    fn bytes(&self) -> usize {
        self.messages.iter().map(|(_, message)| message_bytes(message)).sum()
    }

    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.messages.iter().for_each(|(_, message)| marks.stored(message));
    }
}

impl Queue {
    /// The position of the first message whose serial number is at least this.
    fn position(&self, serial: u64) -> usize {
        self.messages.partition_point(|&(own, _)| own < serial)
    }
}

type Queues = Handles<Queue>;

/// The queue that a handle or a thread must name.
fn queue(m: &mut Machine, handle: Term) -> Fallible<&mut Queue> {
    if !is_main_thread(handle) {
        return Queues::expect(m, handle);
    }
    if Queues::find(m, OWN)?.is_none() {
        Queues::create(m, OWN, None, Queue::default())?;
    }
    Queues::expect(m, OWN)
}

fn create(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (mut alias, mut max_size) = (None, 0);
    for option in settings(m, arguments[1], "queue_option")? {
        match &*option.name {
            "alias" => alias = Some(m.expect_atom(option.value)?),
            "max_size" => max_size = option.count(m)?,
            _ => option.unknown(m)?,
        }
    }
    if alias.map_or(arguments[0], Term::from) == OWN {
        return Err(m.permission_error("create", "message_queue", OWN));
    }
    Queues::create(m, arguments[0], alias, Queue { max_size, ..Queue::default() })
}

fn destroy(m: &mut Machine, arguments: &[Term]) -> Solved {
    if is_main_thread(arguments[0]) {
        let error = m.permission_error("destroy", "message_queue", arguments[0]);
        return Err(m.with_reason(error, "it is the thread's own"));
    }
    Queues::destroy(m, arguments[0])
}

fn set(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.expect_callable(arguments[1])?;
    let setting = m.atoms.lookup("max_size").and_then(|name| arguments[1].as_struct(name));
    let [size] = setting.ok_or_else(|| m.domain_error("message_queue_property", arguments[1]))?;
    queue(m, arguments[0])?.max_size = m.expect_count(size.deref())?;
    Ok(true)
}

fn property(m: &mut Machine, arguments: &[Term]) -> Solved {
    Queues::properties(m, [arguments[0], arguments[1]], &["alias", "size", "max_size", "waiting"], |m, handle| {
        let queue = queue(m, handle)?;
        let (size, max_size) = (queue.messages.len(), queue.max_size);
        let mut properties = vec![m.term("size", &[Term::count(size)])];
        if max_size > 0 {
            properties.push(m.term("max_size", &[Term::count(max_size)]));
        }
        Ok(properties)
    })
}

/// Sends or gets with the deadline that the third argument gives.
fn timed(m: &mut Machine, arguments: &[Term], work: fn(&mut Machine, Term, Term, Deadline) -> Solved) -> Solved {
    queue(m, arguments[0])?;
    Deadline::of(m, arguments[2])?.map_or(Ok(false), |deadline| work(m, arguments[0], arguments[1], deadline))
}

fn send(m: &mut Machine, handle: Term, message: Term, deadline: Deadline) -> Solved {
    let has_room = |m: &mut Machine| queue(m, handle).map(|it| it.max_size == 0 || it.messages.len() < it.max_size);
    if !wait_for(m, handle, deadline, has_room)? {
        return Ok(false);
    }
    let message = m.store(message);
    m.note_blob_growth(message_bytes(&message));
    m.reserve_program_space(message_bytes(&message))?;
    let queue = queue(m, handle)?;
    queue.sent += 1;
    queue.messages.push_back((queue.sent, message));
    Ok(true)
}

fn get(m: &mut Machine, handle: Term, pattern: Term, deadline: Deadline) -> Solved {
    wait_for(m, handle, deadline, |m| {
        let Some(serial) = find(m, handle, pattern)? else { return Ok(false) };
        let queue = queue(m, handle)?;
        let position = queue.position(serial);
        // A goal that the match has woken may have taken the message.
        if queue.messages.get(position).is_some_and(|&(own, _)| own == serial)
            && let Some((_, message)) = queue.messages.remove(position)
        {
            m.program_space.reserved -= message_bytes(&message);
        }
        Ok(true)
    })
}

/// Unifies `pattern` with the oldest message that it and its constraints accept, and returns that one's serial number.
fn find(m: &mut Machine, handle: Term, pattern: Term) -> Fallible<Option<u64>> {
    let mut from = 0;
    loop {
        let queue = queue(m, handle)?;
        let Some((serial, message)) = queue.messages.get(queue.position(from)).cloned() else { return Ok(None) };
        m.ensure_room(message.size())?;
        let checkpoint = m.checkpoint();
        let copy = m.load(&message);
        let accepted = match m.unify(pattern, copy) {
            true => m.take_pending().map_or(Ok(true), |woken| m.once(woken, ModuleId::SYSTEM)),
            false => Ok(false),
        };
        if !matches!(accepted, Ok(false)) {
            m.commit(checkpoint);
            return accepted.map(|_| Some(serial));
        }
        m.roll_back(checkpoint);
        from = serial + 1;
    }
}
