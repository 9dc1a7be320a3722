//! Temporary files. Those that are left when the program ends, or when its engine is dropped, are removed.

use std::fs;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::atomic::{AtomicU64, Ordering};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::flags::changed_flag;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::Mode;
use ferrolog_term::{AtomMarks, Fallible, Solved, Term};
use rustc_hash::FxHashSet;

use super::environment::variable;
use super::files::{file_error, system_text};
use super::opening::{add_file, unify_stream};
use super::properties::StreamSetting;
use super::unify_atom;
use crate::options::settings;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("tmp_file(+,-)", tmp_file).does(Effects::READS_ENVIRONMENT),
    Builtin::det("tmp_file_stream(+,-,-)", tmp_file_stream).does(Effects::CHANGES_FILES),
];

/// The names that have been given out.
#[derive(Default)]
struct Names(FxHashSet<String>);

impl Extension for Names {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

impl Drop for Names {
    fn drop(&mut self) {
        // A name may never have been used, and a folder that is not empty is left alone.
        self.0.iter().for_each(|name| _ = fs::remove_file(name).or_else(|_| fs::remove_dir(name)));
    }
}

/// Roughly the bytes that it takes to remember a name.
fn bytes(name: &str) -> usize {
    64 + name.len()
}

pub(crate) fn remove_temporary_files(m: &mut Machine) {
    *m.extension::<Names>() = Names::default();
}

pub(super) fn forget_temporary_file(m: &mut Machine, name: &str) {
    if m.extension::<Names>().0.remove(name) {
        m.program_space.reserved -= bytes(name);
    }
}

/// The flag `tmp_dir`.
pub(crate) fn temporary_directory(m: &mut Machine) -> Fallible<String> {
    if let Some(chosen) = changed_flag(m, "tmp_dir") {
        return m.expect_text(chosen);
    }
    let named = [variable(m, "TMP")?, variable(m, "TMPDIR")?];
    Ok(named.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or_else(|| "/tmp".to_owned()))
}

/// A name in the directory for temporary files that no file has.
fn temporary_name(m: &mut Machine, tag: &str, suffix: &str) -> Fallible<String> {
    static MADE: AtomicU64 = AtomicU64::new(0);
    let directory = temporary_directory(m)?;
    let directory =
        std::path::absolute(&directory).and_then(|path| path.metadata().map(|_| path)).map_err(|error| {
            let culprit = m.atom(&directory);
            file_error(m, &error, "access", "directory", culprit)
        })?;
    loop {
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        let name = system_text(m, directory.join(format!("ferrolog_{tag}_{}_{number}{suffix}", std::process::id())))?;
        if fs::symlink_metadata(&name).is_err() {
            m.reserve_program_space(bytes(&name))?;
            m.extension::<Names>().0.insert(name.clone());
            return Ok(name);
        }
    }
}

fn tmp_file(m: &mut Machine, arguments: &[Term]) -> Solved {
    let tag = m.expect_text(arguments[0])?;
    let name = temporary_name(m, &tag, "")?;
    Ok(unify_atom(m, arguments[1], &name))
}

/// Takes `Encoding, File, Stream` or `File, Stream, Options`.
fn tmp_file_stream(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (file, stream, options) = match arguments[0].as_atom() {
        Some(word) => {
            let option =
                m.heap.term(if m.heap.atoms.name(word) == "binary" { "type" } else { "encoding" }, &[arguments[0]]);
            (arguments[1], arguments[2], m.list([option]))
        }
        None => (arguments[0], arguments[1], arguments[2]),
    };
    let (mut suffix, mut stream_settings) = (String::new(), Vec::new());
    for setting in settings(m, options, "stream_option")? {
        match &*setting.name {
            "extension" => suffix = format!(".{}", m.expect_text(setting.value)?).trim_end_matches('.').to_owned(),
            _ => stream_settings.extend(StreamSetting::parse(m, &setting)?),
        }
    }
    let name = temporary_name(m, "stream", &suffix)?;
    let culprit = m.atom(&name);
    let created = fs::File::options().write(true).create_new(true).mode(0o600).open(&name);
    let id = created.and_then(|created| add_file(m, created, name, Mode::Write));
    let id = id.map_err(|error| file_error(m, &error, "create", "file", culprit))?;
    StreamSetting::apply_all(m, id, stream_settings);
    Ok(m.unify(file, culprit) && unify_stream(m, stream, id)?)
}
