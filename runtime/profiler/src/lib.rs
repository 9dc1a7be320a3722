//! The profiler.
//!
//! The engine's [probes](ferrolog_engine::probes) count calls and know what is running. This crate adds the clock that
//! asks them for samples, and makes reports of what they give:
//!
//! | Module | Has |
//! | --- | --- |
//! | `recording` | the timer, and the samples while the profiler runs |
//! | `profile` | the result, by the names of predicates |
//! | `table`, `advice` | the report for a terminal |
//! | [`folded`], `flame` | the files for flame graphs |
//! | [`usage`] | what a build takes from a profile |
//! | `controls` | the built-ins under `library(prolog_profile)` |
//!
//! It must not know of the compiler. A program that is built for profiling brings the compiler's remarks as text.

mod advice;
mod controls;
mod flame;
pub mod folded;
mod profile;
mod recording;
mod table;
pub mod usage;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrolog_engine::database::Database;
use ferrolog_engine::machine::{Extension, HeldNames};
use ferrolog_engine::{Builtin, Machine, census};
use ferrolog_io::stream::{Streams, system_message};
use ferrolog_term::AtomMarks;

use crate::profile::Profile;
pub use crate::profile::indicator;
use crate::recording::{Clock, Recording};
use crate::table::Layout;
use crate::usage::Usage;

/// The environment variable that names the file for the stacks of a profiled run.
pub const OUTPUT_VARIABLE: &str = "FERROLOG_PROFILE_OUTPUT";

/// What the compiler has to say of some predicates, each by its [`indicator`].
pub type Explanations = &'static [(&'static str, &'static str)];

/// The built-ins of this crate, by topic.
pub static TOPICS: &[&[Builtin]] = &[controls::BUILTINS];

#[derive(Clone, Default)]
struct Profiler {
    /// The clock that the program has asked for, while it wants the profiler to run.
    clock: Option<Clock>,
    /// Whether the whole run is being profiled, which the program can neither see nor stop.
    is_whole_run: bool,
    recording: Option<Arc<Recording>>,
    /// What the recordings that have ended have found.
    profile: Arc<Profile>,
}

impl Extension for Profiler {
    fn keep_atoms(&self, _marks: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn sweep_names(&mut self, _database: &Database, held: &mut HeldNames) {
        held.predicates.extend(self.recording.iter().flat_map(|recording| recording.predicates()));
    }
}

fn profiler(m: &mut Machine) -> &mut Profiler {
    m.extension()
}

/// Does `work` under the profiler. Then writes the table to standard error, and the profile to the file that
/// [`OUTPUT_VARIABLE`] names.
pub fn profile_run<T>(
    m: &mut Machine,
    explanations: Explanations,
    work: impl FnOnce(&mut Machine) -> T,
) -> Result<T, String> {
    let output = std::env::var_os(OUTPUT_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    let result = record_run(m, output.as_deref(), work)?;
    let profile = profiler(m).profile.clone();
    // An error in the program's own output is reported when it winds up.
    let _ = Streams::of_mut(m).flush_all();
    let _ = write!(std::io::stderr(), "\n{}", table::report(&profile, Layout::default(), explanations));
    Ok(result)
}

/// Does `work` under the profiler, and writes a flame graph or folded stacks to `output`, as its name asks.
pub fn record_run<T>(
    m: &mut Machine,
    output: Option<&Path>,
    work: impl FnOnce(&mut Machine) -> T,
) -> Result<T, String> {
    let cannot_write = |path: &Path, error| format!("cannot write `{}`: {}", path.display(), system_message(&error));
    // The file is made now, so that a long run is not wasted, and as the program may change the working directory.
    let file = output.map(|path| create(path).map_err(|error| cannot_write(path, error))).transpose()?;
    let directory = std::env::current_dir().unwrap_or_default();
    let is_image = output.and_then(Path::extension).is_some_and(|extension| extension == "svg");
    profiler(m).is_whole_run = true;
    recording::start(m, Clock::Cpu)
        .map_err(|error| format!("cannot start the profiler: {}", system_message(&error)))?;
    if output.is_some() && !is_image {
        census::start(m);
    }
    let result = work(m);
    let probes = recording::stop(m);
    if let Some((mut file, path)) = file.zip(output) {
        let profile = profiler(m).profile.clone();
        let text = match is_image {
            true => flame::svg(&profile.stacks),
            false => {
                let usage = probes.map(|probes| Usage::of(m, &probes, &directory));
                folded::write(&profile.stacks, &usage.unwrap_or_default())
            }
        };
        file.write_all(text.as_bytes()).map_err(|error| cannot_write(path, error))?;
    }
    Ok(result)
}

/// Makes the file for a profile, unless that would destroy anything but an earlier one.
fn create(path: &Path) -> std::io::Result<File> {
    let is_other = |bytes: Vec<u8>| {
        !bytes.is_empty() && ![folded::MARK, flame::MARK].iter().any(|mark| bytes.starts_with(mark.as_bytes()))
    };
    if path.is_file() && std::fs::read(path).is_ok_and(is_other) {
        return Err(std::io::Error::other("it exists, and is not a profile"));
    }
    File::create(path)
}
