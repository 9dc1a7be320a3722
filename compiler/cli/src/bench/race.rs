//! Warming contestants up, comparing what they print, and timing them.

use std::ffi::OsString;
use std::num::NonZeroUsize;

use ferrolog_runtime::reader::Diagnostic;

use super::process::{Cost, Launch};
use super::{Contestant, Measurement, Results};
use crate::Result;
use crate::progress::Progress;

/// How many characters of a line that differs are shown.
const EXCERPT: usize = 100;

/// How contestants are measured.
pub struct Race {
    /// The program's arguments.
    pub arguments: Vec<OsString>,
    /// How many runs of each contestant are timed.
    pub runs: NonZeroUsize,
    /// Whether all must print the same.
    pub compare_output: bool,
    /// Whether the goal was named, so that the work is known to come after loading even if it prints nothing.
    pub has_goal: bool,
}

/// A contestant that has warmed up, and its runs so far.
struct Runner<'a> {
    contestant: &'a Contestant,
    launch: Launch,
    /// The command that only loads the program, if loading does none of its work.
    load: Option<Launch>,
    costs: Vec<Cost>,
    loads: Vec<Cost>,
}

/// What the first contestant printed.
struct Reference {
    name: &'static str,
    output: Vec<u8>,
}

impl Reference {
    /// Says where `output` first differs.
    fn compare(&self, output: &[u8]) -> Result<()> {
        let [mut expected, mut found] = [&self.output[..], output].map(|it| it.split_inclusive(|&byte| byte == b'\n'));
        let pairs = std::iter::repeat_with(|| (expected.next(), found.next())).take_while(|pair| *pair != (None, None));
        let Some((number, (expected, found))) = (1..).zip(pairs).find(|(_, (expected, found))| expected != found)
        else {
            return Ok(());
        };
        let [expected, found] = [expected, found].map(|line| match line.map(String::from_utf8_lossy) {
            Some(line) => format!("{:?}", line.chars().take(EXCERPT).collect::<String>()),
            None => "nothing".to_owned(),
        });
        Err(Diagnostic::error(format!("at line {number} it prints {found}, and {} prints {expected}", self.name))
            .with_hint("`--ignore-output` times a program whose output is meant to vary"))
    }
}

fn blame(contestant: &Contestant, error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{}: {}", contestant.name, error.message), ..error }
}

impl Race {
    /// Measures the contestants. The first is the one that the others are compared with.
    pub fn run(&self, title: &str, contestants: &[Contestant]) -> Result<Results> {
        let progress = Progress::begin(&format!("Timing {title}"));
        let (mut runners, mut left_out, mut reference) = (Vec::new(), Vec::new(), None);
        for contestant in contestants {
            progress.detail(&format!("warming up: {}", contestant.name));
            match self.warm_up(contestant, &mut reference).map_err(|error| blame(contestant, error)) {
                Ok(runner) => runners.push(runner),
                Err(error) if contestant.is_peer => left_out.push(error.message),
                Err(error) => return Err(error),
            }
        }
        for run in 1..=self.runs.get() {
            for runner in &mut runners {
                progress.detail(&format!("run {run} of {}: {}", self.runs, runner.contestant.name));
                runner.run().map_err(|error| blame(runner.contestant, error))?;
            }
        }
        Ok(Results {
            title: title.to_owned(),
            measurements: runners.iter().map(Runner::measurement).collect(),
            left_out,
        })
    }

    fn warm_up<'a>(&self, contestant: &'a Contestant, reference: &mut Option<Reference>) -> Result<Runner<'a>> {
        let mut attempt = |launch: &Launch| {
            let launch = launch.with(&self.arguments);
            let output = launch.run()?.output()?;
            let is_silent = output.is_empty();
            match reference {
                Some(reference) if self.compare_output => reference.compare(&output)?,
                Some(_) => (),
                None => *reference = Some(Reference { name: contestant.name, output }),
            }
            Ok((launch, is_silent))
        };
        let (first, others) = contestant.launches.split_first().expect("a contestant has a way to run");
        let (launch, is_silent) = attempt(first)
            .or_else(|error: Diagnostic| others.iter().find_map(|other| attempt(other).ok()).ok_or(error))?;
        let only_loads = |load: &Launch| load.run().and_then(|loaded| loaded.output()).is_ok_and(|it| it.is_empty());
        let load = contestant.load.as_ref().filter(|_| self.has_goal || !is_silent);
        let load = load.map(|load| load.with(&self.arguments)).filter(only_loads);
        Ok(Runner { contestant, launch, load, costs: Vec::new(), loads: Vec::new() })
    }
}

impl Runner<'_> {
    fn run(&mut self) -> Result<()> {
        self.loads.extend(self.load.as_ref().map(Launch::run).transpose()?.map(|loaded| loaded.cost));
        self.costs.push(self.launch.run()?.cost);
        Ok(())
    }

    fn measurement(&self) -> Measurement {
        let seconds = |costs: &[Cost]| costs.iter().map(|cost| cost.time.as_secs_f64()).collect();
        Measurement {
            name: self.contestant.name,
            runs: seconds(&self.costs),
            loads: seconds(&self.loads),
            memory: self.costs.iter().map(|cost| cost.memory).max().unwrap_or_default(),
            build: self.contestant.build.map(|time| time.as_secs_f64()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Reference;

    #[test]
    fn the_first_difference_is_shown() {
        let reference = Reference { name: "first", output: b"a\nb\n".to_vec() };
        let said = |output: &str| reference.compare(output.as_bytes()).err().map(|error| error.message);
        assert_eq!(said("a\nb\n"), None);
        assert_eq!(said("a\nb").unwrap(), r#"at line 2 it prints "b", and first prints "b\n""#);
        assert_eq!(said("").unwrap(), r#"at line 1 it prints nothing, and first prints "a\n""#);
        assert_eq!(said("a\nb\nc\n").unwrap(), r#"at line 3 it prints "c\n", and first prints nothing"#);
    }
}
