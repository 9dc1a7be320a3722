//! Where the time of a build has gone: by step, and by the predicates that rustc has compiled.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

use ferrolog_compiler::Share;

/// The most predicates that are listed.
const MOST_PREDICATES: usize = 15;

/// The wall-clock times of a build.
pub struct Timings {
    steps: Vec<(String, Duration)>,
    /// When the last step ended.
    last: Instant,
    /// The part of rustc's time that each predicate has had, and the words of its Rust.
    predicates: BTreeMap<String, (Duration, usize)>,
}

impl Timings {
    /// Starts the clock for the first step.
    pub fn start() -> Timings {
        Timings { steps: Vec::new(), last: Instant::now(), predicates: BTreeMap::new() }
    }

    /// Ends a step and starts the next. Returns how long it took.
    pub fn end_step(&mut self, step: impl Into<String>) -> Duration {
        let began = std::mem::replace(&mut self.last, Instant::now());
        self.steps.push((step.into(), self.last - began));
        self.last - began
    }

    /// Divides the time that rustc took for a crate among its predicates, by the size of their code.
    pub(crate) fn add_crate(&mut self, shares: &[Share], time: Duration) {
        let whole: usize = shares.iter().map(|share| share.words).sum();
        for Share { predicate, words } in shares {
            let cost = self.predicates.entry(predicate.clone()).or_default();
            *cost = (cost.0 + time.mul_f64(*words as f64 / whole as f64), cost.1 + words);
        }
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (step, time) in &self.steps {
            writeln!(f, "{:7.2} s  {step}", time.as_secs_f64())?;
        }
        let mut predicates: Vec<_> = self.predicates.iter().collect();
        predicates.sort_by_key(|&(_, cost)| Reverse(cost));
        if !predicates.is_empty() {
            writeln!(f, "\n    rustc    words  predicate")?;
        }
        for (name, (time, words)) in predicates.iter().take(MOST_PREDICATES) {
            writeln!(f, "{:7.2} s {words:8}  {name}", time.as_secs_f64())?;
        }
        let Some(rest) = predicates.get(MOST_PREDICATES..).filter(|rest| !rest.is_empty()) else { return Ok(()) };
        let time: Duration = rest.iter().map(|(_, (time, _))| time).sum();
        let words: usize = rest.iter().map(|(_, (_, words))| words).sum();
        writeln!(f, "{:7.2} s {words:8}  ({} more)", time.as_secs_f64(), rest.len())
    }
}
