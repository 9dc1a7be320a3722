//! Taking samples.
//!
//! A thread raises the probes' flag, so no signal is needed and no system call of the program is cut short. Each sample
//! weighs the time since the one before it. So a late tick, or a built-in that outlasts many, loses nothing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use ferrolog_engine::Machine;
use ferrolog_engine::backtrace::{Sample, Sampler, counts};
use ferrolog_engine::database::PredicateId;
use ferrolog_engine::probes::{self, Probes};
use ferrolog_platform::process::{cpu_time, thread_time};
use rustc_hash::FxHashMap;

use crate::{Profiler, profiler};

/// The time between two ticks.
const INTERVAL: Duration = Duration::from_millis(1);
/// The most different samples that are kept. The time of any other is only added to the total.
const MOST_SAMPLES: usize = 1 << 16;

/// What is measured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clock {
    Cpu,
    Wall,
}

pub(crate) struct Recording {
    clock: Clock,
    started: Instant,
    samples: Mutex<Samples>,
}

#[derive(Default)]
struct Samples {
    sampler: Sampler,
    times: FxHashMap<Sample, Duration>,
    taken: u64,
    total: Duration,
    /// The clock at the end of the last sample.
    last: Duration,
}

impl Recording {
    fn now(&self) -> Duration {
        match self.clock {
            Clock::Cpu => thread_time(),
            Clock::Wall => self.started.elapsed(),
        }
    }

    fn samples(&self) -> MutexGuard<'_, Samples> {
        self.samples.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The predicates that its samples name.
    pub(crate) fn predicates(&self) -> Vec<PredicateId> {
        self.samples().times.keys().flat_map(Sample::predicates).collect()
    }
}

/// Raises `due` at each tick for as long as the recording lasts, and once more after that.
fn tick(recording: &Weak<Recording>, clock: Clock, due: &AtomicBool) {
    let used_by_others = || cpu_time().saturating_sub(thread_time());
    let mut last = used_by_others();
    while recording.strong_count() > 0 {
        std::thread::sleep(INTERVAL);
        // A tick while the program waits would give the time before it to the built-in that waits.
        let used = used_by_others();
        if clock == Clock::Wall || used >= last + INTERVAL / 2 {
            last = used;
            due.store(true, Ordering::Relaxed);
        }
    }
    due.store(true, Ordering::Relaxed);
}

fn take_sample(m: &mut Machine) {
    let Some(recording) = m.extensions.find::<Profiler>().and_then(|profiler| profiler.recording.clone()) else {
        // The machine has gone back to a savepoint from before the start.
        return drop(probes::stop(m));
    };
    let samples = &mut *recording.samples();
    let (time, sample) = (recording.now().saturating_sub(samples.last), samples.sampler.sample(m));
    if samples.times.len() < MOST_SAMPLES || samples.times.contains_key(&sample) {
        *samples.times.entry(sample).or_default() += time;
    }
    (samples.taken, samples.total, samples.last) = (samples.taken + 1, samples.total + time, recording.now());
}

/// Starts a recording.
pub(crate) fn start(m: &mut Machine, clock: Clock) -> std::io::Result<()> {
    let recording = Arc::new(Recording { clock, started: Instant::now(), samples: Mutex::default() });
    let due = Arc::new(AtomicBool::new(false));
    let (weak, flag) = (Arc::downgrade(&recording), due.clone());
    std::thread::Builder::new().name("profiler".to_owned()).spawn(move || tick(&weak, clock, &flag))?;
    probes::start(m, due, take_sample);
    recording.samples().last = recording.now();
    profiler(m).recording = Some(recording);
    Ok(())
}

/// Ends the recording, if there is one, and adds it to the profile. Returns its probes.
pub(crate) fn stop(m: &mut Machine) -> Option<Box<Probes>> {
    let (recording, probes) = profiler(m).recording.take().zip(probes::stop(m))?;
    let Samples { mut sampler, times, taken, total, last } = std::mem::take(&mut *recording.samples());
    let mut profile = Arc::unwrap_or_clone(std::mem::take(&mut profiler(m).profile));
    profile.time += total + recording.now().saturating_sub(last);
    profile.samples += taken;
    profile.is_wall_time = recording.clock == Clock::Wall;
    for (sample, time) in times {
        let stack = sampler.stack(m, &sample);
        profile.add_sample(m, &sample, &stack, time);
    }
    for (predicate, count) in counts(m, &probes) {
        profile.add_count(m, predicate, count);
    }
    profiler(m).profile = Arc::new(profile);
    Some(probes)
}
