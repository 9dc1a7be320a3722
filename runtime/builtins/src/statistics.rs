//! Clocks, measures of memory, and the seed of the random numbers.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::{CollectorWork, Extension};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::messages::Messages;
use ferrolog_io::stream::flush_before_waiting;
use ferrolog_number::{IBig, Number};
use ferrolog_platform::interrupt::POLL_INTERVAL;
use ferrolog_platform::process::{cpu_time, system_time};
use ferrolog_term::{AtomMarks, Fallible, Solved, Term};
use rustc_hash::FxBuildHasher;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("statistics(+,-)", statistics).does(Effects::VARIES),
    Builtin::det("get_time(-)", get_time).does(Effects::VARIES),
    Builtin::det("$$count", |m, _| {
        m.inferences += 1;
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
    runtime: usize,
    system_time: usize,
    walltime: usize,
    real_time: usize,
    /// Counts calls under a limit: all of those under a limit on inferences.
    pub(crate) metered_calls: i64,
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
        Clocks { start, runtime: 0, system_time: 0, walltime: 0, real_time: start.as_secs() as usize, metered_calls: 0 }
    }
}

/// `[Now, SinceLast]`.
fn lap(now: usize, last: &mut usize) -> Vec<usize> {
    vec![now, now.saturating_sub(std::mem::replace(last, now))]
}

fn statistics(m: &mut Machine, arguments: &[Term]) -> Solved {
    let value = statistic(m, arguments[0])?;
    Ok(m.unify(arguments[1], value))
}

fn statistic(m: &mut Machine, key: Term) -> Fallible<Term> {
    let name = m.expect_atom(key)?;
    let name = m.atoms.shared_name(name);
    if let Some(count) = count_of(m, &name) {
        Ok(Term::count(count))
    } else if let Some(time) = time_of(m, &name) {
        Ok(m.float(time.as_secs_f64()))
    } else if let Some(list) = list_of(m, &name) {
        Ok(m.list(list.into_iter().map(Term::count)))
    } else {
        Err(m.domain_error("statistics_key", key))
    }
}

/// The keys whose value is a number of things or of bytes.
fn count_of(m: &mut Machine, key: &str) -> Option<usize> {
    let [heap, trail, choices] = m.memory_in_use();
    let work = m.collector_work();
    Some(match key {
        "globalused" | "global" => heap,
        "localused" | "local" => choices,
        "trailused" | "trail" => trail,
        "stack" => heap + trail + choices,
        "stack_limit" | "globallimit" | "locallimit" | "traillimit" => m.memory_limit(),
        // The stacks never move, and a functor is a word with no table behind it.
        "global_shifts" | "local_shifts" | "trail_shifts" | "functors" | "functor_space" => 0,
        // The manual gives zero for a size that is not known.
        "c_stack" => 0,
        "collections" => work.stacks.count,
        "collected" => work.stacks.freed,
        "agc" => work.atoms.count,
        "agc_gained" => work.atoms.freed,
        "cgc" => work.clauses.count,
        "cgc_gained" => work.clauses.freed,
        "atoms" => m.atoms.iter().count(),
        "atom_space" => m.atoms.bytes(),
        "predicates" => m.database.predicates().count(),
        "clauses" => m.database.predicates().map(|id| m.database.predicate(id).clause_count()).sum(),
        "codes" => m.database.bytes() / size_of::<Term>(),
        "modules" => m.database.modules().filter(|&id| m.database.module(id).exists).count(),
        "program_space" | "heapused" => m.program_space_used(),
        "table_space_used" => m.table_space_used(),
        "threads" | "threads_created" | "threads_peak" => 1,
        "engines" => m.current_engines().len(),
        "engines_created" => m.engines_made() as usize,
        "errors" => Messages::of(m).errors,
        "warnings" => Messages::of(m).warnings,
        "inferences" => {
            m.database.start_counting();
            m.inferences as usize
        }
        _ => return None,
    })
}

/// The keys whose value is in seconds.
fn time_of(m: &Machine, key: &str) -> Option<Duration> {
    Some(match key {
        "cputime" | "process_cputime" => cpu_time(),
        "epoch" | "process_epoch" => Clocks::of(m).start,
        "agc_time" => m.collector_work().atoms.time,
        "cgc_time" => m.collector_work().clauses.time,
        // No stack is shifted, and no other thread has run.
        "shift_time" | "thread_cputime" => Duration::ZERO,
        _ => return None,
    })
}

/// The keys of Quintus Prolog, whose value is a list.
fn list_of(m: &mut Machine, key: &str) -> Option<Vec<usize>> {
    let [heap, trail, choices] = m.memory_in_use();
    let total = heap + trail + choices;
    let free = m.memory_limit().saturating_sub(total);
    let CollectorWork { stacks, bytes_left, atoms, atom_bytes, clauses } = m.collector_work();
    let millis = |time: Duration| time.as_millis() as usize;
    let clocks = Clocks::of_mut(m);
    Some(match key {
        "runtime" | "user_time" | "cpu_time" => lap(millis(cpu_time()), &mut clocks.runtime),
        "system_time" => lap(millis(system_time()), &mut clocks.system_time),
        "walltime" => lap(millis(since_epoch().saturating_sub(clocks.start)), &mut clocks.walltime),
        "real_time" => lap(since_epoch().as_secs() as usize, &mut clocks.real_time),
        "memory" | "core" => vec![total, free],
        "global_stack" => vec![heap, free],
        "local_stack" => vec![choices, free],
        "trail_stack" => vec![trail, free],
        "stacks" => vec![heap, choices],
        "program" => vec![m.program_space_used(), 0],
        "stack_shifts" => vec![0; 3],
        "garbage_collection" => vec![stacks.count, stacks.freed, millis(stacks.time), bytes_left],
        "atom_garbage_collection" => vec![atoms.count, atom_bytes, millis(atoms.time)],
        "clause_garbage_collection" => vec![clauses.count, clauses.freed, millis(clauses.time)],
        _ => return None,
    })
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
    m.arithmetic.is_repeatable = m.atomic_text(value).is_none_or(|text| &*text != "random");
    Ok(true)
}

fn random_property(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.arithmetic.is_repeatable = true;
    let state = m.heap.integer(m.heap.arithmetic.random.state() as i64);
    let property = m.term("state", &[state]);
    Ok(m.unify(arguments[0], property))
}
