//! Writing a file of programs to disk, running it, and dividing what it prints among the programs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ferrolog_cli::Job;
use ferrolog_runtime::session::Settings;

use crate::features::Suspension;
use crate::text::{Program, program_name};

const PATIENCE: Duration = Duration::from_secs(30);
/// What starts each line in which the driver says whose output follows.
const MARK: &str = "@@ ";

/// What a program printed in one way of running.
#[derive(Clone, Default)]
pub struct Output {
    /// All of it, from loading and from running.
    pub printed: String,
    pub ending: Ending,
}

/// How the run of a program ended.
#[derive(Clone, Default, PartialEq)]
pub enum Ending {
    /// Its process ended before reaching it.
    #[default]
    Unreached,
    Normal,
    /// Its process stopped or was killed in it, with this status and these messages.
    Early(String),
}

/// Programs with the same features, written with the driver to a folder of their own.
pub struct Unit<'a> {
    folder: PathBuf,
    pub programs: &'a [Program],
}

impl<'a> Unit<'a> {
    pub fn write(folder: PathBuf, programs: &'a [Program]) -> Unit<'a> {
        std::fs::create_dir_all(&folder).unwrap();
        let (features, mut main) = (programs[0].features, include_str!("driver/main.pl").to_owned());
        if features.suspensions.contains(&Suspension::Attribute) {
            main += include_str!("driver/attributes.pl");
        }
        if features.changes_code() {
            main += include_str!("driver/sources.pl");
        }
        if features.constraints {
            main += ":- use_module(library(clpfd)).\n";
        }
        for (position, program) in programs.iter().enumerate() {
            let source = program.source(position);
            main += &format!("\nprogram({}).\n{}", program_name(position), source.main);
            for (name, text) in source.files {
                std::fs::write(folder.join(name), text).unwrap();
            }
        }
        let unit = Unit { folder, programs };
        std::fs::write(unit.main_file(), main).unwrap();
        unit
    }

    pub fn main_file(&self) -> PathBuf {
        self.folder.join("main.pl")
    }

    /// The job of running it.
    pub fn job(&self) -> Job {
        let settings = Settings { goal: Some("main".to_owned()), ..Settings::default() };
        Job { files: vec![self.main_file()], settings, ..Job::default() }
    }

    /// The output of each program in the interpreter.
    pub fn interpreted(&self) -> Vec<Output> {
        let mut interpreter = Command::new(env!("CARGO_BIN_EXE_ferrolog"));
        self.outputs(interpreter.arg("run").arg(self.main_file()).args(["-g", "main"]))
    }

    /// The output of each program when `command` runs the unit.
    pub fn outputs(&self, command: &mut Command) -> Vec<Output> {
        command.current_dir(&self.folder).env("FERROLOG_MEMORY_LIMIT", "256m").env_remove("ONLY_PROGRAM");
        let names: Vec<String> = (0..self.programs.len()).map(program_name).collect();
        if !self.programs[0].features.changes_code() {
            return divide(&finish(command, &self.folder), &names);
        }
        let alone = |name| divide(&finish(command.env("ONLY_PROGRAM", name), &self.folder), std::slice::from_ref(name));
        names.iter().flat_map(alone).collect()
    }
}

/// Runs a process until it ends or has taken too long.
fn finish(command: &mut Command, folder: &Path) -> Output {
    let [out, err] = ["out", "err"].map(|name| folder.join(name));
    command.stdin(Stdio::null()).stdout(File::create(&out).unwrap()).stderr(File::create(&err).unwrap());
    let (mut child, start) = (command.spawn().unwrap(), Instant::now());
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap();
    let read = |path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let printed = without_blob_numbers(&read(&out));
    if status.success() && printed.ends_with(&format!("{MARK}end\n")) {
        return Output { printed, ending: Ending::Normal };
    }
    Output { printed, ending: Ending::Early(format!("ended with {status}: {}", read(&err).replace('\n', " "))) }
}

/// The text with `<trie>()` for `<trie>(0x3)`. A blob's number depends on how many the process has made.
fn without_blob_numbers(text: &str) -> String {
    let pieces = text.split(">(0x").enumerate();
    let pieces = pieces.map(|(index, piece)| piece.trim_start_matches(|c: char| index > 0 && c.is_ascii_hexdigit()));
    Vec::from_iter(pieces).join(">(")
}

/// The share of each of the named programs in the output of a process. An early end is that of the last one to begin,
/// or of the first if none did.
fn divide(whole: &Output, names: &[String]) -> Vec<Output> {
    let (mut outputs, mut last) = (vec![Output::default(); names.len()], 0);
    for section in whole.printed.split(MARK).skip(1) {
        let Some((title, printed)) = section.split_once('\n') else { continue };
        let Some((stage, name)) = title.split_once(' ') else { continue };
        let Some(position) = names.iter().position(|known| known == name) else { continue };
        outputs[position].printed += printed;
        if stage == "run" {
            outputs[position].ending = Ending::Normal;
        }
        last = position;
    }
    if whole.ending != Ending::Normal {
        outputs[last].ending = whole.ending.clone();
    }
    outputs
}
