//! Showing a port, and asking the user what to do there.

use ferrolog_builtins::write_options_of;
use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_io::messages::{announce, describe_exception};
use ferrolog_io::stream::{StreamId, Streams, Style, put_text, read_key, styled};
use ferrolog_io::write::{WriteOptions, append_term};
use ferrolog_term::{Fallible, Stop, Stored, names};

use crate::calls::{Call, ancestors};
use crate::controls::add_spy_point;
use crate::{Port, SpyPoint, StepMode, set_debugging, set_step_mode, tracer, untraced};

/// The most calls that the `goals` command lists.
const BACKTRACE: usize = 10;

/// What is to become of a call.
#[derive(Clone, Copy)]
pub(crate) enum Verdict {
    Proceed,
    Retry,
    Fail,
    Stop(Stop),
}

#[derive(Clone, Copy)]
enum Command {
    Creep,
    Skip,
    Up,
    Leap,
    Retry,
    Fail,
    Abort,
    NoDebug,
    Goals,
    Write,
    Spy,
    NoSpy,
    Help,
}

/// Each command with its keys, its name, and what the help says of it.
const COMMANDS: &[(Command, &str, &str, &str)] = &[
    (Command::Creep, "c \r\n", "creep", "go to the next port (also space or Enter)"),
    (Command::Skip, "s", "skip", "run this call without showing what it does"),
    (Command::Up, "u", "up", "skip the rest of the call that made this one"),
    (Command::Leap, "l", "leap", "run to the next spy point"),
    (Command::Retry, "r", "retry", "start this call again"),
    (Command::Fail, "f", "fail", "make this call fail"),
    (Command::Abort, "a\x03\x04", "abort", "give up the query"),
    (Command::NoDebug, "n", "no debug", "run on with the tracer off"),
    (Command::Goals, "g", "goals", "list the calls that this one is inside"),
    (Command::Write, "w", "write", "show this goal in full"),
    (Command::Spy, "+", "spy", "put a spy point on this predicate"),
    (Command::NoSpy, "-", "no spy", "take it off"),
    (Command::Help, "h?", "help", "show these keys"),
];

/// Passes a port of a call. `ball` is the exception, at that port.
pub(crate) fn visit(m: &mut Machine, port: Port, call: Call, ball: Option<&Stored>) -> Verdict {
    let is_due = match tracer(m).step_mode {
        StepMode::Creep => true,
        StepMode::Skip(depth) => call.depth <= depth,
        StepMode::Leap => m.flags.debug && is_spied(m, call),
    };
    if !is_due || tracer(m).muted {
        return Verdict::Proceed;
    }
    set_step_mode(m, StepMode::Creep);
    if !tracer(m).visible.contains(port) {
        return Verdict::Proceed;
    }
    untraced(m, |m| show(m, port, call, ball)).unwrap_or_else(Verdict::Stop)
}

fn is_spied(m: &mut Machine, call: Call) -> bool {
    let functor = m.database.predicate(call.predicate).functor;
    tracer(m).spy_points.iter().any(|point| point.covers(functor))
}

fn show(m: &mut Machine, port: Port, call: Call, ball: Option<&Stored>) -> Fallible<Verdict> {
    let screen = Streams::of(m).user(StreamId::ERROR);
    let previous = tracer(m).last_shown.replace(port);
    if let Some(ball) = ball.filter(|_| previous != Some(Port::Exception)) {
        let ball = m.load(ball);
        let words = describe_exception(m, ball);
        announce(m, &format!("   % {words}\n"));
    }
    let mut options = write_options_of(m, "debugger_write_options")?;
    loop {
        let style = match port {
            Port::Call | Port::Exit => Style::Success,
            Port::Redo => Style::Notice,
            Port::Fail | Port::Exception => Style::Failure,
        };
        let (mark, label) =
            (if is_spied(m, call) { '*' } else { ' ' }, styled(m, screen, style, &format!("{port:?}:")));
        let line = format!(" {mark} {label} {}", spelt(m, call, &options)?);
        if !(tracer(m).leashed.contains(port) && Streams::of_mut(m).has_keyboard()) {
            announce(m, "");
            return put_text(m, screen, &(line + "\n")).map(|()| Verdict::Proceed);
        }
        announce(m, &line);
        let key = read_key(m, screen, " ? ")?.unwrap_or('a');
        let Some(&(command, _, name, _)) = COMMANDS.iter().find(|(_, keys, ..)| keys.contains(key)) else {
            put_text(m, screen, "unknown key (h for help)\n")?;
            continue;
        };
        put_text(m, screen, &format!("{name}\n"))?;
        if let Some(verdict) = carry_out(m, command, port, call, &mut options)? {
            return Ok(verdict);
        }
    }
}

/// The depth and the goal of a call.
fn spelt(m: &mut Machine, call: Call, options: &WriteOptions) -> Fallible<String> {
    let module = m.database.predicate(call.predicate).module;
    let is_plain = module == ModuleId::USER || m.database.module(module).is_library;
    let goal = if is_plain { call.goal } else { m.qualified(module, call.goal) };
    let mut text = String::new();
    append_term(m, &mut text, goal, options)?;
    Ok(format!("({}) {text}", call.depth))
}

/// Gives no verdict if the port is to be shown again.
fn carry_out(
    m: &mut Machine,
    command: Command,
    port: Port,
    call: Call,
    options: &mut WriteOptions,
) -> Fallible<Option<Verdict>> {
    let functor = m.database.predicate(call.predicate).functor;
    match command {
        Command::Creep => {}
        Command::Skip if matches!(port, Port::Call | Port::Redo) => set_step_mode(m, StepMode::Skip(call.depth)),
        Command::Skip => {}
        Command::Up => set_step_mode(m, StepMode::Skip(call.depth - 1)),
        Command::Leap => set_step_mode(m, StepMode::Leap),
        Command::NoDebug => set_debugging(m, false),
        Command::Retry => return Ok(Some(Verdict::Retry)),
        Command::Fail => return Ok(Some(Verdict::Fail)),
        Command::Abort => return Err(Stop::Throw(names::ABORTED.into())),
        Command::Goals => return list_goals(m, call, options).map(|()| None),
        Command::Write => {
            options.max_depth = 0;
            return Ok(None);
        }
        Command::Spy => {
            add_spy_point(m, SpyPoint { name: functor.name(), arity: Some(functor.arity()) });
            return Ok(None);
        }
        Command::NoSpy => {
            tracer(m).spy_points.retain(|point| !point.covers(functor));
            return Ok(None);
        }
        Command::Help => {
            for (_, keys, name, meaning) in COMMANDS {
                announce(m, &format!("      {keys:.1}  {name:9} {meaning}\n"));
            }
            return Ok(None);
        }
    }
    Ok(Some(Verdict::Proceed))
}

fn list_goals(m: &mut Machine, call: Call, options: &WriteOptions) -> Fallible<()> {
    // At the Redo and Fail ports too, the continuation is that of the call.
    let calls: Vec<Call> = std::iter::once(call).chain(ancestors(m)).take(BACKTRACE).collect();
    for call in calls {
        let text = spelt(m, call, options)?;
        announce(m, &format!("         {text}\n"));
    }
    Ok(())
}
