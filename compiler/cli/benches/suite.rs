//! Times the programs in `benches` and the larger examples, and prints the results as Markdown.
//!
//! A program's size is its clause `size(N).`, or its comment `% Benchmark size: N`. Examples take part only if they
//! have one. A program with a namesake in `benches/rust` is also compared with that. One with a namesake in
//! `benches/rust/ascent` is compared with that alone, as SWI-Prolog takes too long at that size.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use ferrolog_cli::bench::text::{bytes, ratio, seconds, table};
use ferrolog_cli::bench::{Bar, Chart, Contestant, Measurement, Peer, Race, Scale};
use ferrolog_cli::files::{self, cannot};
use ferrolog_cli::{Job, Result};
use ferrolog_runtime::reader::Diagnostic;

const FERROLOG: &str = env!("CARGO_BIN_EXE_ferrolog");
const GROUPS: [&str; 3] = ["benches", "examples", "benches/fd"];
/// The package of the Datalog programs in Rust.
const ASCENT: &str = "benches/rust/ascent";
/// How many times its own size a program is given to show its growth.
const GROWTH: u64 = 10;

/// Times the project's benchmarks, compiled, against `swipl -O`.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench suite --")]
struct Options {
    /// Programs such as `nbody` or `fd/queens`, or groups: `benches`, `examples`, `fd` [default: all]
    names: Vec<String>,
    /// How many runs of each to time, after one to warm up.
    #[arg(long, default_value = "5", value_name = "N")]
    runs: NonZeroUsize,
    /// Also times ferrolog's interpreter.
    #[arg(long)]
    interpreted: bool,
    /// Compares each compiled program with itself at ten times the size, instead of with SWI-Prolog.
    #[arg(long, conflicts_with_all = ["interpreted", "svg"])]
    growth: bool,
    /// Where to draw the chart, from the repository's root [default: docs/performance.svg, if all programs run]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Passed by `cargo bench`, and not by `cargo test --all-targets`, which should time nothing.
    #[arg(long, hide = true)]
    bench: bool,
}

struct Program {
    group: &'static str,
    name: String,
    job: Job,
    size: Option<u64>,
}

/// What a program cost under each system.
struct Row<'a> {
    program: &'a Program,
    swipl: Measurement,
    compiled: Measurement,
    interpreted: Option<Measurement>,
    rust: Option<Measurement>,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders down")
}

fn size_in(text: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let clause = || line.strip_prefix("size(")?.strip_suffix(").");
        line.strip_prefix("% Benchmark size: ").or_else(clause)?.parse().ok()
    })
}

/// The programs of a group: its files `NAME.pl`, and `NAME/NAME.pl` for those that have a folder.
fn programs(group: &'static str) -> Result<Vec<Program>> {
    let folder = root().join(group);
    let mut found = Vec::new();
    for entry in folder.read_dir().map_err(cannot("read", &folder))?.flatten() {
        let inner = entry.path().join(entry.file_name()).with_extension("pl");
        let file = if inner.exists() { inner } else { entry.path() };
        let Some(stem) = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".pl")) else { continue };
        let name = group.split_once('/').map_or(stem.to_owned(), |(_, inner)| format!("{inner}/{stem}"));
        let size = size_in(&std::fs::read_to_string(&file).map_err(cannot("read", &file))?);
        if size.is_some() || group != "examples" {
            found.push(Program { group, name, job: Job { files: vec![file], ..Job::default() }, size });
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// The two times and their ratio, and then the same for memory.
fn side_by_side(base: &Measurement, other: &Measurement) -> Vec<String> {
    let time = [seconds(base.time()), seconds(other.time()), ratio(other.time() / base.time())];
    let memory = [bytes(base.memory), bytes(other.memory), ratio(other.memory as f64 / base.memory as f64)];
    [time, memory].concat()
}

impl Program {
    fn answers_to(&self, name: &str) -> bool {
        self.name == name || Path::new(self.group).ends_with(name)
    }

    fn compiled(&self) -> Result<Contestant> {
        Contestant::compiled(FERROLOG.as_ref(), &self.job)
    }

    /// A measurement for each contestant, none of which may fail.
    fn race(&self, contestants: &[Contestant], size: Option<u64>, runs: NonZeroUsize) -> Result<Vec<Measurement>> {
        let arguments = size.iter().map(|size| size.to_string().into()).collect();
        let results = Race { arguments, runs, compare_output: true, has_goal: false }.run(&self.name, contestants)?;
        results.left_out.first().map_or(Ok(results.measurements), |reason| Err(Diagnostic::error(reason)))
    }

    fn compare(&self, options: &Options) -> Result<Row<'_>> {
        let rust = Some(root().join("benches/rust").join(&self.name).with_extension("rs")).filter(|it| it.exists());
        let mut contestants = vec![Contestant::peer(Peer::Swipl, &self.job)?, self.compiled()?];
        contestants.extend(options.interpreted.then(|| Contestant::interpreted(FERROLOG.as_ref(), &self.job)));
        contestants.extend(rust.as_deref().map(Contestant::rust).transpose()?);
        let mut measurements = self.race(&contestants, self.size, options.runs)?.into_iter();
        let mut next = || measurements.next().expect("each contestant is measured");
        let (swipl, compiled, interpreted) = (next(), next(), options.interpreted.then(&mut next));
        Ok(Row { program: self, swipl, compiled, interpreted, rust: rust.map(|_| next()) })
    }

    fn is_datalog(&self) -> bool {
        root().join(ASCENT).join(&self.name).with_extension("rs").exists()
    }

    /// A row of the table of Datalog programs.
    fn against_ascent(&self, runs: NonZeroUsize) -> Result<Vec<String>> {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ascent");
        let contestants = [Contestant::cargo(&root().join(ASCENT), &self.name, &target)?, self.compiled()?];
        let measurements = self.race(&contestants, self.size, runs)?;
        Ok([self.name.clone()].into_iter().chain(side_by_side(&measurements[0], &measurements[1])).collect())
    }

    /// A row of the table of growth.
    fn grow(&self, size: u64, runs: NonZeroUsize) -> Result<Vec<String>> {
        let contestants = [self.compiled()?];
        let measure = |size| self.race(&contestants, Some(size), runs).map(|mut only| only.remove(0));
        let (small, large) = (measure(size)?, measure(size * GROWTH)?);
        Ok([self.name.clone(), size.to_string()].into_iter().chain(side_by_side(&small, &large)).collect())
    }
}

impl Row<'_> {
    fn speed_up(&self) -> f64 {
        self.swipl.time() / self.compiled.time()
    }

    fn interpreter_speed_up(&self) -> Option<f64> {
        Some(self.swipl.time() / self.interpreted.as_ref()?.time())
    }

    fn cells(&self) -> Vec<String> {
        let Row { program, swipl, compiled, .. } = self;
        let spread = format!("{:.0}%", 100.0 * swipl.spread().max(compiled.spread()));
        let mut cells = vec![program.name.clone(), ratio(self.speed_up())];
        cells.extend(self.interpreter_speed_up().map(ratio));
        cells.extend([seconds(swipl.time()), seconds(compiled.time()), spread]);
        cells.extend([bytes(swipl.memory), bytes(compiled.memory)].into_iter().chain(compiled.build.map(seconds)));
        cells
    }

    fn against_rust(&self) -> Option<Vec<String>> {
        let (rust, compiled) = (self.rust.as_ref()?.time(), self.compiled.time());
        Some(vec![self.program.name.clone(), seconds(rust), seconds(compiled), ratio(compiled / rust)])
    }
}

/// The rows of each group, under the name of their mean.
fn groups<'a>(rows: &'a [Row<'a>]) -> impl Iterator<Item = (String, &'a [Row<'a>])> {
    rows.chunk_by(|a, b| a.program.group == b.program.group).map(|rows| (format!("{}/", rows[0].program.group), rows))
}

fn mean_speed_up(rows: &[Row<'_>]) -> f64 {
    geometric_mean(&rows.iter().map(Row::speed_up).collect::<Vec<_>>())
}

fn mean_cells(name: &str, rows: &[Row<'_>]) -> Vec<String> {
    let interpreter: Option<Vec<f64>> = rows.iter().map(Row::interpreter_speed_up).collect();
    let means = std::iter::once(mean_speed_up(rows)).chain(interpreter.as_deref().map(geometric_mean));
    let cells = std::iter::once(format!("Geometric mean, {name}")).chain(means.map(ratio));
    cells.map(|cell| format!("**{cell}**")).collect()
}

fn print_comparison(rows: &[Row<'_>], interpreted: bool) {
    let mut headings = vec!["Program", "Speed-up"];
    headings.extend(interpreted.then_some("Interpreter's speed-up"));
    headings.extend(["`swipl -O`", "Compiled", "Spread", "Memory, `swipl`", "Memory, compiled", "Build"]);
    let mut lines = Vec::new();
    for (name, rows) in groups(rows) {
        lines.extend(rows.iter().map(Row::cells).chain([mean_cells(&name, rows)]));
    }
    lines.extend((groups(rows).count() > 1).then(|| mean_cells("all", rows)));
    print!("{}", table(&headings, lines));
    let loops: Vec<_> = rows.iter().filter_map(Row::against_rust).collect();
    if !loops.is_empty() {
        print!("\n{}", table(&["Program", "Plain Rust", "Compiled", "Times as long"], loops));
    }
}

fn chart(rows: &[Row<'_>]) -> Chart {
    let bar = |label: String, value, stands_out| Bar { label, value, caption: ratio(value), stands_out };
    let mut bars = Vec::new();
    for (name, rows) in groups(rows) {
        let start = bars.len();
        bars.extend(rows.iter().map(|row| bar(row.program.name.clone(), row.speed_up(), false)));
        bars[start..].sort_by(|a, b| b.value.total_cmp(&a.value));
        bars.push(bar(format!("mean of {name}"), mean_speed_up(rows), true));
    }
    Chart {
        title: "Compiled by ferrolog, against SWI-Prolog".to_owned(),
        subtitle: "Times as fast as swipl -O, on a logarithmic scale; means are geometric".to_owned(),
        scale: Scale::Ratio,
        bars,
    }
}

impl Options {
    fn chosen(&self) -> Result<Vec<Program>> {
        let mut all: Vec<_> =
            GROUPS.map(programs).into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        if let Some(unknown) = self.names.iter().find(|name| !all.iter().any(|program| program.answers_to(name))) {
            let names: Vec<_> = all.iter().map(|program| program.name.as_str()).collect();
            return Err(Diagnostic::error(format!("there is no benchmark `{unknown}`"))
                .with_hint(format!("they are {}", names.join(", "))));
        }
        all.retain(|program| self.names.is_empty() || self.names.iter().any(|name| program.answers_to(name)));
        Ok(all)
    }

    /// Runs the chosen programs, and tells whether all went well. One that fails does not stop the others.
    fn run(&self) -> Result<bool> {
        let (programs, mut all_well) = (self.chosen()?, true);
        let mut complain = |program: &Program, error: Diagnostic| {
            eprintln!("{}: {}", program.name, error.message);
            all_well = false;
        };
        if self.growth {
            let grow = |it: &Program| it.grow(it.size?, self.runs).map_err(|error| complain(it, error)).ok();
            let headings = ["Program", "Size", "Time", "At 10×", "Growth", "Memory", "At 10×", "Growth"];
            print!("{}", table(&headings, programs.iter().filter_map(grow).collect()));
            return Ok(all_well);
        }
        let (datalog, programs): (Vec<_>, Vec<_>) = programs.into_iter().partition(Program::is_datalog);
        let rows = programs.iter().filter_map(|it| it.compare(self).map_err(|error| complain(it, error)).ok());
        let rows: Vec<_> = rows.collect();
        if !programs.is_empty() {
            print_comparison(&rows, self.interpreted);
        }
        if !datalog.is_empty() {
            let race = |it: &Program| it.against_ascent(self.runs).map_err(|error| complain(it, error)).ok();
            let headings = ["Program", "ascent", "Compiled", "Ratio", "Memory, ascent", "Memory, compiled", "Ratio"];
            print!("\n{}", table(&headings, datalog.iter().filter_map(race).collect()));
        }
        let usual = (all_well && self.names.is_empty()).then_some(Path::new("docs/performance.svg"));
        if let Some(svg) = self.svg.as_deref().or(usual) {
            files::write(&root().join(svg), chart(&rows).to_string())?;
        }
        Ok(all_well)
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let all_well = !options.bench || options.run().inspect_err(|error| eprintln!("{error}")).unwrap_or(false);
    if all_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
