//! Clocks, measures of memory, and the seed of the random numbers.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::messages::Messages;
use ferrolog_io::stream::flush_before_waiting;
use ferrolog_number::{IBig, Number};
use ferrolog_platform::interrupt::POLL_INTERVAL;
use ferrolog_platform::process::cpu_time;
use ferrolog_term::{AtomMarks, Fallible, Solved, Term};
use rustc_hash::FxBuildHasher;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("statistics(+,-)", statistics).does(Effects::VARIES),
    Builtin::det("get_time(-)", get_time).does(Effects::VARIES),
    Builtin::det("$$count", |m, _| {
        Clocks::of_mut(m).inferences += 1;
        Ok(true)
    })
    .does(Effects::STATE),
    Builtin::det("sleep(+)", sleep).does(Effects::WAITS),
    Builtin::det("garbage_collect", collect).does(Effects::STATE),
    Builtin::det("garbage_collect_atoms", collect_atoms).does(Effects::STATE),
    Builtin::det("garbage_collect_clauses", collect).does(Effects::STATE),
    Builtin::det("trim_stacks", collect).does(Effects::STATE),
    Builtin::det("trim_heap", collect).does(Effects::STATE),
    Builtin::det("set_random(+)", set_random).does(Effects::STATE),
    Builtin::semidet("random_property(?)", random_property).does(Effects::VARIES),
];

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// When the engine was made, the last reading of each clock that `statistics/2` reports in laps, and its counts.
pub struct Clocks {
    start: Duration,
    runtime: i64,
    walltime: i64,
    real_time: i64,
    pub(crate) inferences: u64,
}

impl Clocks {
    /// The clocks of a machine.
    #[inline]
    pub fn of(m: &Machine) -> &Clocks {
        m.extensions.get()
    }

    /// The clocks of a machine, to change.
    #[inline]
    pub fn of_mut(m: &mut Machine) -> &mut Clocks {
        m.extensions.get_mut()
    }
}

impl Extension for Clocks {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

impl Default for Clocks {
    fn default() -> Clocks {
        let start = since_epoch();
        Clocks { start, runtime: 0, walltime: 0, real_time: start.as_secs() as i64, inferences: 0 }
    }
}

/// `[Now, SinceLast]`.
fn lap(now: u128, last: &mut i64) -> [Term; 2] {
    let now = now as i64;
    [now, now - std::mem::replace(last, now)].map(Term::int)
}

fn statistics(m: &mut Machine, arguments: &[Term]) -> Solved {
    let value = statistic(m, arguments[0])?;
    Ok(m.unify(arguments[1], value))
}

fn statistic(m: &mut Machine, key: Term) -> Fallible<Term> {
    let name = m.expect_atom(key)?;
    let [heap, trail, choices] = m.memory_in_use();
    let (limit, total) = (m.memory_limit(), heap + trail + choices);
    let used_and_free = |used: usize| [used, limit.saturating_sub(total)].map(Term::count);
    let pair = match m.atoms.name(name) {
        "runtime" | "user_time" | "cpu_time" => lap(cpu_time().as_millis(), &mut Clocks::of_mut(m).runtime),
        "walltime" => {
            lap(since_epoch().saturating_sub(Clocks::of(m).start).as_millis(), &mut Clocks::of_mut(m).walltime)
        }
        "real_time" => lap(since_epoch().as_secs().into(), &mut Clocks::of_mut(m).real_time),
        "memory" | "core" => used_and_free(total),
        "global_stack" => used_and_free(heap),
        "local_stack" => used_and_free(choices),
        "trail_stack" => used_and_free(trail),
        "stacks" => [heap, choices].map(Term::count),
        "cputime" | "process_cputime" => return Ok(m.float(cpu_time().as_secs_f64())),
        "epoch" | "process_epoch" => return Ok(m.heap.float(Clocks::of(m).start.as_secs_f64())),
        other => {
            return Ok(Term::count(match other {
                "globalused" | "global" => heap,
                "localused" | "local" => choices,
                "trailused" | "trail" => trail,
                "stack" => total,
                "stack_limit" | "globallimit" | "locallimit" | "traillimit" => limit,
                "collections" => m.collections() as usize,
                "atoms" => m.atoms.iter().count(),
                "predicates" => m.database.predicates().count(),
                "modules" => m.database.modules().filter(|&id| m.database.module(id).exists).count(),
                "threads" => 1,
                "errors" => Messages::of(m).errors,
                "warnings" => Messages::of(m).warnings,
                "program_space" => m.program_space_used(),
                "inferences" => {
                    m.database.start_counting();
                    Clocks::of(m).inferences as usize
                }
                _ => return Err(m.domain_error("statistics_key", key)),
            }));
        }
    };
    Ok(m.list(pair))
}

fn get_time(m: &mut Machine, arguments: &[Term]) -> Solved {
    let now = m.float(since_epoch().as_secs_f64());
    Ok(m.unify(arguments[0], now))
}

fn sleep(m: &mut Machine, arguments: &[Term]) -> Solved {
    let seconds = arguments[0].as_number().ok_or_else(|| m.type_error("float", arguments[0]))?;
    let seconds = seconds.to_f64().map_err(|error| m.arithmetic_error(error))?;
    let (start, wanted) = (std::time::Instant::now(), Duration::try_from_secs_f64(seconds.max(0.0)));
    flush_before_waiting(m)?;
    while let Some(left) = wanted.as_ref().unwrap_or(&Duration::MAX).checked_sub(start.elapsed()) {
        std::thread::sleep(left.min(POLL_INTERVAL));
        m.deliver_interrupts()?;
    }
    Ok(true)
}

fn collect_atoms(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.request_atom_sweep();
    collect(m, arguments)
}

fn collect(m: &mut Machine, _: &[Term]) -> Solved {
    m.request_collection();
    Ok(true)
}

/// The lowest 64 bits of an integer.
fn low_bits(number: Number) -> Option<u64> {
    u64::try_from(&*number.to_big().ok()? & IBig::from(u64::MAX)).ok()
}

fn set_random(m: &mut Machine, arguments: &[Term]) -> Solved {
    let option = arguments[0].as_compound().filter(|option| option.arity() == 1);
    let option = option.ok_or_else(|| m.type_error("random_option", arguments[0]))?;
    let value = option.arg(0);
    if !matches!(m.atoms.name(option.name()), "seed" | "state") {
        return Err(m.domain_error("random_option", arguments[0]));
    }
    let seed = match (value.as_number().and_then(low_bits), m.atomic_text(value)) {
        (Some(seed), _) => seed,
        (None, Some(text)) if &*text == "random" => RandomState::new().hash_one(()),
        (None, Some(text)) => FxBuildHasher.hash_one(&*text),
        (None, None) => return Err(m.type_error("seed", value)),
    };
    m.seed_random(seed);
    Ok(true)
}

fn random_property(m: &mut Machine, arguments: &[Term]) -> Solved {
    let state = m.heap.integer(m.heap.arithmetic.random.state() as i64);
    let property = m.term("state", &[state]);
    Ok(m.unify(arguments[0], property))
}
