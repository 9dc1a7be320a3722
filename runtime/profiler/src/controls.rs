//! The built-ins under `library(prolog_profile)`, which checks their arguments.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Solved, Term, names};

use crate::profiler;
use crate::recording::{self, Clock};
use crate::table::{Layout, report};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$profiler_status(-)", status).does(Effects::READS_STATE),
    Builtin::det("$set_profiler(+)", set_status).does(Effects::STATE.and(Effects::VARIES)),
    Builtin::det("$clear_profile", clear).does(Effects::STATE),
    Builtin::det("$profile_report(+,+,-)", show).does(Effects::STATE.and(Effects::VARIES)),
];

const STATUSES: [(&str, Option<Clock>); 3] =
    [("false", None), ("cputime", Some(Clock::Cpu)), ("walltime", Some(Clock::Wall))];

fn status(m: &mut Machine, arguments: &[Term]) -> Solved {
    let clock = profiler(m).clock;
    let name = m.atom(STATUSES.iter().find(|&&(_, it)| it == clock).map_or("false", |&(name, _)| name));
    Ok(m.unify(arguments[0], name))
}

fn set_status(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_atom(arguments[0])?;
    let Some(&(_, clock)) = STATUSES.iter().find(|(known, _)| *known == m.atoms.name(name)) else {
        return Err(m.domain_error("profiler_status", arguments[0]));
    };
    if profiler(m).is_whole_run {
        profiler(m).clock = clock;
        return Ok(true);
    }
    restart(m, clock)
}

/// Adds what has been recorded to the profile, and goes on with `clock`.
fn restart(m: &mut Machine, clock: Option<Clock>) -> Solved {
    recording::stop(m);
    profiler(m).clock = None;
    if let Some(clock) = clock {
        recording::start(m, clock).map_err(|_| m.resource_error("threads"))?;
    }
    profiler(m).clock = clock;
    Ok(true)
}

fn clear(m: &mut Machine, _: &[Term]) -> Solved {
    if !profiler(m).is_whole_run {
        profiler(m).profile = Default::default();
    }
    Ok(true)
}

/// The report as a string. It is empty in a run that is profiled as a whole, whose report comes at its end.
fn show(m: &mut Machine, arguments: &[Term]) -> Solved {
    let layout = Layout { top: m.expect_count(arguments[0])?, is_cumulative: arguments[1] == names::TRUE.into() };
    let mut text = String::new();
    if !profiler(m).is_whole_run {
        let clock = profiler(m).clock;
        restart(m, clock)?;
        text = report(&profiler(m).profile, layout, &[]);
    }
    let text = m.string(&text);
    Ok(m.unify(arguments[2], text))
}
