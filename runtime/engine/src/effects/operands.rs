//! The arguments on which the effects of a built-in depend.

use std::path::Path;

use ferrolog_term::{DictFunction, Functor, Heap, Term, names};

use super::Effects;
use crate::Machine;
use crate::flags::ARITHMETIC_FLAGS;

/// The flags that say how text is read.
const READING_FLAGS: &[&str] = &[
    "double_quotes",
    "back_quotes",
    "character_escapes",
    "var_prefix",
    "allow_variable_name_as_functor",
    "rational_syntax",
    "encoding",
    "optimise",
    "optimise_debug",
];
/// The flags that differ from one run to the next.
const VARYING_FLAGS: &[&str] = &["argv", "tty_control", "color_term", "cpu_count"];
/// The flags that tell of the process's environment.
const PROCESS_FLAGS: &[&str] = &["os_argv", "pid", "executable", "tmp_dir"];

/// What an argument is to a built-in whose effects depend on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operand {
    /// A clause that it adds.
    Added,
    /// A clause or a head whose clauses it erases.
    Erased,
    /// A head whose clauses it reads.
    Inspected,
    /// The predicates that it abolishes or declares dynamic.
    Redeclared,
    /// A template of `format/2`, in which `~@` and `~W` may call a goal.
    Template,
    /// The options of `write_term/2`, of which `portray_goal` and `attributes` call goals.
    WriteOptions,
    /// A function on a dict, which the program may have defined.
    DictFunction,
    /// The name of a flag that it reads.
    ReadFlag,
    /// The name of a flag that it sets.
    SetFlag,
    /// The mode in which it opens a file.
    Mode,
    /// The name of a file or a folder.
    File,
    /// What it opens, which may be `pipe(Command)` or a device.
    Source,
    /// The same, or else a stream that is open.
    SourceOrStream,
    /// The new working directory, which is unbound if it only asks for the present one.
    Directory,
    /// What it asks about the load, which may need the text of the source.
    LoadKey,
    /// When a goal of `initialization/2` is to run.
    When,
}

impl Operand {
    /// The effects that come of a dereferenced argument, beside those of the row. Those of a clause depend on the
    /// program, so they are left to the loader's `Inference`.
    pub fn effects(self, m: &Machine, argument: Term) -> Effects {
        match (self, argument.as_atom().map(|atom| m.atoms.name(atom))) {
            (Operand::Added | Operand::Erased | Operand::Inspected | Operand::Redeclared | Operand::File, _) => {
                Effects::empty()
            }
            (Operand::Template, _) if m.text_of(argument).is_some_and(|text| !calls_goals(&text)) => Effects::empty(),
            (Operand::WriteOptions, _) if has_plain_options(m, argument) => Effects::empty(),
            (Operand::DictFunction, _) if !matches!(DictFunction::of(argument), DictFunction::Defined(_)) => {
                Effects::empty()
            }
            (Operand::ReadFlag, Some(flag)) if VARYING_FLAGS.contains(&flag) => Effects::VARIES,
            (Operand::ReadFlag, Some(flag)) if !PROCESS_FLAGS.contains(&flag) => Effects::empty(),
            (Operand::SetFlag, Some("iso")) => Effects::CHANGES_SYNTAX | Effects::DECLARING,
            (Operand::SetFlag, Some(flag)) if ARITHMETIC_FLAGS.contains(&flag) => Effects::DECLARING,
            (Operand::SetFlag, Some("debug" | "occurs_check")) => Effects::CHANGES_CODE,
            (Operand::SetFlag, Some(flag)) if READING_FLAGS.contains(&flag) => {
                Effects::CHANGES_SYNTAX | Effects::DECLARES
            }
            (Operand::SetFlag, Some("print_write_options")) => Effects::UNKNOWN,
            (Operand::SetFlag, Some(_)) => Effects::empty(),
            (Operand::Source | Operand::SourceOrStream, _) if !argument.is_var() && !is_pipe(m, argument) => {
                let is_file = m.text_of(argument).is_some_and(|name| is_ordinary(name.as_ref()));
                if is_file { Effects::empty() } else { Effects::WAITS }
            }
            (Operand::Mode, Some("read")) => Effects::READS_FILES,
            (Operand::Directory, _) if argument.is_var() => Effects::empty(),
            (Operand::LoadKey, Some(key)) if !matches!(key, "stream" | "term_position") => Effects::empty(),
            (Operand::When, Some("now")) => Effects::empty(),
            (Operand::When, Some(_)) => Effects::DECLARES,
            _ => self.at_worst(),
        }
    }

    /// Whether it names the only predicate that its built-in looks at.
    pub fn is_subject(self) -> bool {
        matches!(self, Operand::Erased | Operand::Inspected)
    }

    /// The effects that can come of an argument that is not known.
    pub fn at_worst(self) -> Effects {
        match self {
            Operand::Added | Operand::Template | Operand::WriteOptions | Operand::DictFunction => Effects::UNKNOWN,
            Operand::Erased => Effects::CHANGES_CODE,
            Operand::ReadFlag => Effects::READS_ENVIRONMENT,
            Operand::SetFlag => Effects::UNKNOWN,
            Operand::Mode => Effects::CHANGES_FILES,
            Operand::Source | Operand::SourceOrStream => Effects::RUNS_COMMANDS,
            Operand::LoadKey => Effects::CHANGES_SYNTAX | Effects::READS,
            Operand::Directory => Effects::CHANGES_DIRECTORY,
            Operand::Inspected | Operand::Redeclared | Operand::File | Operand::When => Effects::empty(),
        }
    }
}

/// Whether a template has `~@`, or `~W`, whose options may hold a goal. An argument or a colon may follow the tilde.
fn calls_goals(template: &str) -> bool {
    let directive = |rest: &str| {
        let mut letters = rest.chars().skip(if rest.starts_with('`') { 2 } else { 0 });
        matches!(letters.find(|it| !matches!(it, '0'..='9' | '*' | ':')), Some('@' | 'W'))
    };
    template.split('~').skip(1).any(directive)
}

fn has_plain_options(heap: &Heap, options: Term) -> bool {
    let is_plain = |option: Term| {
        let name = option.as_struct(names::EQUALS).map_or(option, |[name, _]| name.deref());
        name.functor().is_some_and(|it| !matches!(heap.atoms.name(it.name()), "portray_goal" | "attributes"))
    };
    options.as_list().is_some_and(|mut options| options.all(is_plain))
}

fn is_pipe(heap: &Heap, source: Term) -> bool {
    heap.atoms.lookup("pipe").is_some_and(|pipe| source.has_functor(Functor::new(pipe, 1)))
}

/// Whether opening a path can neither wait for another process nor take its input.
fn is_ordinary(path: &Path) -> bool {
    !path.starts_with("/dev") && path.metadata().map_or(true, |found| found.is_file() || found.is_dir())
}
