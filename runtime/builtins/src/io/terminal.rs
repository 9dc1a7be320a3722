//! The terminal's size and mode, and waiting for one of several streams.

use std::time::{Duration, Instant};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{Content, Direction, StreamId, Streams, flush_before_waiting, stream_for};
use ferrolog_platform::files::{terminal_size, wait_for_any_input};
use ferrolog_platform::interrupt::POLL_INTERVAL;
use ferrolog_platform::terminal::SingleKeys;
use ferrolog_term::{Fallible, Solved, Term};

use crate::threads::expect_seconds;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("tty_size(-,-)", tty_size).does(Effects::VARIES),
    Builtin::control("with_tty_raw(0)", |m| {
        let (callee, [goal]) = (m.callee, m.arguments());
        let keys = Streams::of_mut(m).has_keyboard().then(SingleKeys::start);
        let solved = m.once_reclaiming(goal, m.context);
        drop(keys);
        m.conclude(solved, callee)
    })
    .at_most_once()
    .does(Effects::READS),
    Builtin::det("wait_for_input(+,-,+)", wait_for_input).does(Effects::READS.and(Effects::WAITS)),
];

fn tty_size(m: &mut Machine, arguments: &[Term]) -> Solved {
    let descriptor = Streams::of_mut(m).input(StreamId::INPUT).and_then(|input| input.descriptor);
    let Some([rows, columns]) = descriptor.and_then(terminal_size) else {
        let error = m.error("system_error", &[], &[]);
        return Err(m.with_reason(error, "standard input is not a terminal"));
    };
    Ok(m.unify(arguments[0], Term::count(rows)) && m.unify(arguments[1], Term::count(columns)))
}

/// The descriptor that a read of a stream would wait for; none if it would not wait.
fn awaited(m: &mut Machine, stream: Term) -> Fallible<Option<i32>> {
    let id = stream_for(m, Some(stream), Direction::Input, Content::Any)?;
    match Streams::of_mut(m).input(id).filter(|input| input.may_block()).map(|input| input.descriptor) {
        Some(None) => Err(m.domain_error("waitable_stream", stream)),
        descriptor => Ok(descriptor.flatten()),
    }
}

fn wait_for_input(m: &mut Machine, arguments: &[Term]) -> Solved {
    let streams: Vec<Term> = m.expect_list(arguments[0])?.collect();
    let timeout = Duration::try_from_secs_f64(expect_seconds(m, arguments[2])?.max(0.0)).unwrap_or(Duration::MAX);
    let start = Instant::now();
    flush_before_waiting(m)?;
    loop {
        let descriptors = streams.iter().map(|&stream| awaited(m, stream)).collect::<Fallible<Vec<_>>>()?;
        let left = if descriptors.contains(&None) { Duration::ZERO } else { timeout.saturating_sub(start.elapsed()) };
        let waiting: Vec<i32> = descriptors.iter().flatten().copied().collect();
        let arrived = wait_for_any_input(&waiting, left.min(POLL_INTERVAL));
        let ready = streams.iter().zip(descriptors).filter(|(_, own)| own.is_none_or(|own| arrived.contains(&own)));
        let ready: Vec<Term> = ready.map(|(&stream, _)| stream).collect();
        if !ready.is_empty() || left.is_zero() {
            let ready = m.list(ready);
            return Ok(m.unify(arguments[1], ready));
        }
        m.deliver_interrupts()?;
    }
}
