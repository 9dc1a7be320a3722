//! The figures of a race, and the forms in which they are shown. Times are in seconds.

use serde_json::{Value, json};

use super::text::{self, bytes, ratio, seconds};
use super::{Bar, Chart, Scale};

/// The least time that is reported. Starting a process varies by about as much.
const RESOLUTION: f64 = 0.001;
/// A time below which a ratio says more about starting than about running.
const BRIEF: f64 = 0.05;

/// What one contestant cost.
pub struct Measurement {
    /// The system.
    pub name: &'static str,
    /// The time of each run, loading included.
    pub(super) runs: Vec<f64>,
    /// The time of each run that only loaded the program.
    pub(super) loads: Vec<f64>,
    /// The most resident memory that any run used, in bytes.
    pub memory: u64,
    /// The time of its build.
    pub build: Option<f64>,
}

fn median(times: &[f64]) -> Option<f64> {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    Some(times.get(times.len().checked_sub(1)? / 2)?.midpoint(times[times.len() / 2]))
}

impl Measurement {
    /// The median time of loading, if that can be told from running.
    pub fn load(&self) -> Option<f64> {
        median(&self.loads)
    }

    fn without_load(&self, time: Option<f64>) -> f64 {
        (time.unwrap_or_default() - self.load().unwrap_or_default()).max(RESOLUTION)
    }

    /// The median time of running, apart from loading.
    pub fn time(&self) -> f64 {
        self.without_load(median(&self.runs))
    }

    /// The same for the fastest run and for the slowest.
    fn range(&self) -> [f64; 2] {
        [f64::min, f64::max].map(|extreme| self.without_load(self.runs.iter().copied().reduce(extreme)))
    }

    /// The slowest run less the fastest, as a share of the median.
    pub fn spread(&self) -> f64 {
        let [fastest, slowest] = self.range();
        (slowest - fastest) / self.time()
    }
}

/// What each contestant cost.
pub struct Results {
    /// What was run.
    pub title: String,
    /// The contestants that finished, in their order.
    pub measurements: Vec<Measurement>,
    /// Why each of the others did not.
    pub left_out: Vec<String>,
}

impl Results {
    /// How many times as fast as the first contestant this one is.
    fn speed_up(&self, measurement: &Measurement) -> f64 {
        self.measurements[0].time() / measurement.time()
    }

    /// Whether the work is too little for a speed-up to mean much, or is lost in the variation of a load time.
    pub fn is_brief(&self) -> bool {
        let is_lost = |it: &Measurement| it.load().is_some_and(|load| it.time() < load / 10.0);
        self.measurements.first().is_some_and(|first| first.time() < BRIEF) || self.measurements.iter().any(is_lost)
    }

    /// A table for a person to read.
    pub fn table(&self) -> String {
        let optional = |time: Option<f64>| time.map_or("-".to_owned(), seconds);
        let row = |it: &Measurement| {
            let (spread, speed_up) = (format!("{:.0}%", 100.0 * it.spread()), ratio(self.speed_up(it)));
            let (load, build) = (optional(it.load()), optional(it.build));
            vec![it.name.to_owned(), seconds(it.time()), spread, bytes(it.memory), load, build, speed_up]
        };
        let headings = ["System", "Median", "Spread", "Peak memory", "Load", "Build", "Speed-up"];
        text::table(&headings, self.measurements.iter().map(row).collect())
    }

    /// Every figure, for a program to read.
    pub fn json(&self) -> Value {
        let system = |it: &Measurement| {
            json!({
                "name": it.name,
                "median_seconds": it.time(),
                "spread": it.spread(),
                "peak_memory_bytes": it.memory,
                "load_seconds": it.load(),
                "build_seconds": it.build,
                "speed_up": self.speed_up(it),
                "whole_runs_seconds": it.runs,
            })
        };
        let systems: Vec<Value> = self.measurements.iter().map(system).collect();
        json!({ "program": self.title, "systems": systems, "left_out": self.left_out })
    }

    /// A bar for each contestant's time, with the fastest picked out.
    pub fn chart(&self) -> Chart {
        let bar = |it: &Measurement| Bar {
            label: it.name.to_owned(),
            value: it.time(),
            caption: format!("{} ({})", seconds(it.time()), ratio(self.speed_up(it))),
            stands_out: self.measurements.iter().all(|other| it.time() <= other.time()),
        };
        Chart {
            title: self.title.clone(),
            subtitle: "Median time and speed-up; shorter is better".to_owned(),
            scale: Scale::Linear,
            bars: self.measurements.iter().map(bar).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Measurement, Results};

    fn results() -> Results {
        let (runs, loads) = (vec![2.7, 2.3, 2.5], vec![0.5, 0.9, 0.4]);
        let slow = Measurement { name: "interpreted", runs, loads, memory: 120_000_000, build: None };
        let runs = vec![0.11, 0.08, 0.09, 0.2];
        let fast = Measurement { name: "compiled", runs, loads: Vec::new(), memory: 3_400_000, build: Some(1.5) };
        Results { title: "a.pl".to_owned(), measurements: vec![slow, fast], left_out: Vec::new() }
    }

    #[test]
    fn loading_is_kept_apart() {
        let expected = "\
| System      | Median | Spread | Peak memory |   Load |  Build | Speed-up |
| ----------- | -----: | -----: | ----------: | -----: | -----: | -------: |
| interpreted | 2.00 s |    20% |      120 MB | 500 ms |      - |    1.00× |
| compiled    | 100 ms |   120% |     3.40 MB |      - | 1.50 s |    20.0× |
";
        assert_eq!(results().table(), expected);
    }

    #[test]
    fn a_run_no_longer_than_its_load_still_has_a_time() {
        let mut results = results();
        results.measurements[0].loads = vec![3.0];
        assert!(results.is_brief());
        assert_eq!(results.json()["systems"][0]["speed_up"], 1.0);
    }
}
