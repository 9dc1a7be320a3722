//! `set_prolog_flag/2` and its relatives.
//!
//! The few flags that the runtime goes by live in [`crate::flags::Flags`]. The others start as the text in a table,
//! which is read when a flag is asked for, so they cost nothing at start-up.

use std::collections::BTreeMap;

use ferrolog_reader::{Syntax, read_term};

use super::Builtin;
use super::options::{QUOTED, meaning_of, name_of, settings};
use crate::effects::{Effects, Operand};
use crate::flags::{FloatFormat, Unknown};
use crate::machine::{Extension, MAX_ARGUMENTS};
use crate::term::{AtomMarks, Stored, names};
use crate::{Dialect, Fallible, Functor, Machine, Solved, Stop, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("set_prolog_flag(+,+)", set_prolog_flag).does(Effects::STATE).depends_on(&[(0, Operand::SetFlag)]),
    Builtin::semidet("current_prolog_flag(+,-)", current_prolog_flag)
        .does(Effects::READS_STATE)
        .depends_on(&[(0, Operand::ReadFlag)]),
    Builtin::det("create_prolog_flag(+,+,+)", create_prolog_flag)
        .does(Effects::STATE)
        .depends_on(&[(0, Operand::SetFlag)]),
];

/// The values that a flag may be set to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    ReadOnly,
    /// Only the one that it has: ferrolog lacks what another would ask for.
    Fixed,
    Switch,
    OneOf(&'static [&'static str]),
    Atom,
    Integer,
    Float,
    Any,
}

const UNKNOWN: &[(&str, Unknown)] =
    &[("error", Unknown::Error), ("fail", Unknown::Fail), ("warning", Unknown::Warning)];
const DIALECTS: &[(&str, Dialect)] = &[("swi", Dialect::Swi), ("iso", Dialect::Iso), ("gprolog", Dialect::Gnu)];
const QUOTED_KIND: Kind = Kind::OneOf(&["codes", "chars", "atom", "string"]);

const TYPES: &[(&str, Kind)] = &[
    ("boolean", Kind::Switch),
    ("atom", Kind::Atom),
    ("integer", Kind::Integer),
    ("float", Kind::Float),
    ("term", Kind::Any),
];

/// Name, kind and first value. A flag without a value here is one that [`computed`] knows.
const FLAGS: &[(&str, Kind, &str)] = &[
    ("bounded", Kind::ReadOnly, "false"),
    ("max_integer", Kind::ReadOnly, "9223372036854775807"),
    ("min_integer", Kind::ReadOnly, "-9223372036854775808"),
    ("integer_rounding_function", Kind::ReadOnly, "toward_zero"),
    ("char_conversion", Kind::Switch, ""),
    ("debug", Kind::Switch, ""),
    ("max_arity", Kind::ReadOnly, ""),
    ("unknown", Kind::OneOf(&["error", "fail", "warning"]), ""),
    ("double_quotes", QUOTED_KIND, ""),
    ("back_quotes", QUOTED_KIND, ""),
    ("character_escapes", Kind::Switch, ""),
    ("iso", Kind::Switch, ""),
    ("argv", Kind::Any, ""),
    ("os_argv", Kind::Any, ""),
    ("executable", Kind::ReadOnly, ""),
    ("pid", Kind::ReadOnly, ""),
    ("cpu_count", Kind::Integer, ""),
    ("tmp_dir", Kind::Atom, ""),
    ("arch", Kind::ReadOnly, ""),
    ("dialect", Kind::ReadOnly, ""),
    ("stack_limit", Kind::Integer, ""),
    ("max_procedure_arity", Kind::ReadOnly, ""),
    ("max_tagged_integer", Kind::ReadOnly, ""),
    ("min_tagged_integer", Kind::ReadOnly, ""),
    // Programs ask for the version to learn which of SWI-Prolog's features they may use.
    ("version", Kind::ReadOnly, "90004"),
    ("version_data", Kind::ReadOnly, "swi(9,0,4,[])"),
    ("ferrolog_version", Kind::ReadOnly, concat!("'", env!("CARGO_PKG_VERSION"), "'")),
    ("address_bits", Kind::ReadOnly, "64"),
    ("max_char_code", Kind::ReadOnly, "0x10ffff"),
    ("float_max", Kind::ReadOnly, "1.7976931348623157e308"),
    ("float_min", Kind::ReadOnly, "2.2250738585072014e-308"),
    ("unix", Kind::ReadOnly, "true"),
    ("threads", Kind::Fixed, "false"),
    ("occurs_check", Kind::Fixed, "false"),
    ("prefer_rationals", Kind::Fixed, "false"),
    ("character_escapes_unicode", Kind::Fixed, "true"),
    ("var_prefix", Kind::Fixed, "false"),
    ("float_overflow", Kind::Fixed, "error"),
    ("float_zero_div", Kind::Fixed, "error"),
    ("float_undefined", Kind::Fixed, "error"),
    ("float_underflow", Kind::Fixed, "ignore"),
    ("float_rounding", Kind::Fixed, "to_nearest"),
    ("encoding", Kind::Atom, "utf8"),
    ("float_format", Kind::Atom, "''"),
    ("verbose", Kind::Atom, "silent"),
    ("verbose_load", Kind::Atom, "silent"),
    ("on_error", Kind::OneOf(&["print", "halt", "status"]), "print"),
    ("on_warning", Kind::OneOf(&["print", "halt", "status"]), "print"),
    ("autoload", Kind::Atom, "true"),
    ("gc", Kind::Switch, "true"),
    ("last_call_optimisation", Kind::Switch, "true"),
    ("optimise", Kind::Switch, "false"),
    ("generate_debug_info", Kind::Switch, "true"),
    ("protect_static_code", Kind::Switch, "false"),
    ("xref", Kind::Switch, "false"),
    ("print_write_options", Kind::Any, "[portray(true),quoted(true),numbervars(true)]"),
    ("answer_write_options", Kind::Any, "[quoted(true),portray(true),max_depth(10),spacing(next_argument)]"),
    ("debugger_write_options", Kind::Any, "[quoted(true),portray(true),max_depth(10),spacing(next_argument)]"),
];

/// GNU Prolog's switches for its warnings, which programs written for it turn off.
const GNU_SWITCHES: &[&str] = &["singleton_warning", "suspicious_warning", "multifile_warning", "strict_iso"];

/// The flags that the program has set or made.
#[derive(Default)]
struct Changed(BTreeMap<Box<str>, (Kind, Stored)>);

impl Extension for Changed {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|(_, value)| marks.stored(value));
    }
}

/// The standard spells its own switches `on` and `off`.
fn switch(m: &mut Machine, name: &str, state: bool) -> Term {
    let is_standard = m.flags.dialect != Dialect::Swi && matches!(name, "char_conversion" | "debug");
    let words = if is_standard || GNU_SWITCHES.contains(&name) { ["off", "on"] } else { ["false", "true"] };
    m.atom(words[usize::from(state)])
}

fn atoms(m: &mut Machine, words: Vec<String>) -> Term {
    m.map_list(words, Term::NIL, |m, word| m.atom(&word))
}

/// The value of a flag that the runtime itself goes by.
fn live(m: &mut Machine, name: &str) -> Option<Term> {
    let syntax = m.flags.syntax;
    Some(match name {
        "unknown" => m.atom(name_of(UNKNOWN, m.flags.unknown)?),
        "double_quotes" => m.atom(name_of(QUOTED, syntax.double_quotes)?),
        "back_quotes" => m.atom(name_of(QUOTED, syntax.back_quotes)?),
        "character_escapes" => switch(m, name, syntax.character_escapes),
        "debug" => switch(m, name, m.flags.debug),
        "iso" => switch(m, name, syntax.iso),
        "stack_limit" => Term::count(m.memory_limit()),
        _ => return None,
    })
}

/// Passes a checked value on to the runtime.
fn set_live(m: &mut Machine, name: &str, value: Term) -> Fallible<()> {
    let (word, syntax) = (value.as_atom().map_or("", |atom| m.atoms.name(atom)), &mut m.flags.syntax);
    match name {
        "unknown" => m.flags.unknown = meaning_of(UNKNOWN, word).unwrap_or(m.flags.unknown),
        "double_quotes" => syntax.double_quotes = meaning_of(QUOTED, word).unwrap_or(syntax.double_quotes),
        "back_quotes" => syntax.back_quotes = meaning_of(QUOTED, word).unwrap_or(syntax.back_quotes),
        "character_escapes" => syntax.character_escapes = word == "true",
        "iso" => {
            (syntax.iso, m.evaluator.context.iso) = (word == "true", word == "true");
            m.database.note_arithmetic(m.evaluator.context.iso);
        }
        "debug" => m.expect_switch(value).map(|on| m.set_debugging(on))?,
        "float_format" => m.flags.float_format = FloatFormat::parse(word),
        "stack_limit" => m.expect_count(value).map(|bytes| m.set_memory_limit(bytes))?,
        _ => {}
    }
    Ok(())
}

/// The first value of a flag that depends on the dialect or the process.
fn computed(m: &mut Machine, name: &str) -> Option<Term> {
    let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    Some(match name {
        "char_conversion" => switch(m, name, false),
        "max_arity" => Term::count(Functor::MAX_ARITY),
        "argv" => atoms(m, m.flags.argv.clone()),
        "os_argv" => atoms(m, std::env::args_os().map(lossy).collect()),
        "executable" => m.atom(&lossy(std::env::current_exe().ok()?.into())),
        "pid" => Term::int(std::process::id().into()),
        "cpu_count" => Term::count(std::thread::available_parallelism().map_or(1, usize::from)),
        "tmp_dir" => m.atom(&lossy(std::env::temp_dir().into())),
        "arch" => m.atom(&[std::env::consts::ARCH, std::env::consts::OS].join("-")),
        "dialect" => m.atom(name_of(DIALECTS, m.flags.dialect)?),
        "max_procedure_arity" => Term::count(MAX_ARGUMENTS),
        "max_tagged_integer" => Term::int(Term::MAX_SMALL),
        "min_tagged_integer" => Term::int(Term::MIN_SMALL),
        _ if m.flags.dialect == Dialect::Gnu && GNU_SWITCHES.contains(&name) => switch(m, name, true),
        _ => return None,
    })
}

fn kind_of(m: &mut Machine, name: &str) -> Option<Kind> {
    let known = FLAGS.iter().find(|(known, ..)| *known == name).map(|&(_, kind, _)| kind);
    let gnu = (m.flags.dialect == Dialect::Gnu && GNU_SWITCHES.contains(&name)).then_some(Kind::Switch);
    known.or(gnu).or_else(|| m.extension::<Changed>().0.get(name).map(|&(kind, _)| kind))
}

impl Machine {
    /// The value of a Prolog flag that the program has set.
    pub(crate) fn changed_flag(&mut self, name: &str) -> Option<Term> {
        let (_, value) = self.extension::<Changed>().0.get(name).cloned()?;
        Some(self.load(&value))
    }

    /// The value of a Prolog flag, if there is one of that name.
    pub fn flag(&mut self, name: &str) -> Option<Term> {
        live(self, name).or_else(|| self.changed_flag(name)).or_else(|| computed(self, name)).or_else(|| {
            let (.., text) = FLAGS.iter().find(|(known, ..)| *known == name)?;
            let parsed = read_term(text, &self.operators, Syntax::default()).ok()?;
            self.term_of(&parsed).ok().map(|(value, _)| value)
        })
    }
}

fn current_prolog_flag(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        let name = m.expect_atom(arguments[0]).map(|name| m.atoms.shared_name(name))?;
        return match m.flag(&name) {
            Some(value) => Ok(m.unify(arguments[1], value)),
            None if m.flags.syntax.iso => Err(m.domain_error("prolog_flag", arguments[0])),
            None => Ok(false),
        };
    }
    let mut all: Vec<Box<str>> = FLAGS.iter().map(|&(name, ..)| name.into()).collect();
    let made = m.extension::<Changed>().0.keys().filter(|name| FLAGS.iter().all(|(known, ..)| known != &&***name));
    all.extend(made.cloned());
    let pair = |name: Box<str>| {
        let pair = [m.atom(&name), m.flag(&name)?];
        Some(m.structure(names::MINUS, pair))
    };
    let pairs: Vec<Term> = all.into_iter().filter_map(pair).collect();
    let pattern = m.compound(names::MINUS, arguments);
    m.solutions(pattern, &pairs)
}

/// The value that a flag of this kind takes when it is set to `value`.
fn checked(m: &mut Machine, flag: Term, name: &str, kind: Kind, value: Term) -> Fallible<Term> {
    match kind {
        Kind::Fixed if m.flag(name) == Some(value) => Ok(value),
        Kind::ReadOnly | Kind::Fixed => Err(m.permission_error("modify", "flag", flag)),
        Kind::Switch => m.expect_switch(value).map(|state| switch(m, name, state)),
        Kind::OneOf(words) => match m.expect_atom(value)? {
            word if words.contains(&m.atoms.name(word)) => Ok(value),
            _ => Err(m.domain_error(name, value)),
        },
        Kind::Atom if value.is_string() => Ok(m.atom(value.as_str().unwrap_or_default())),
        Kind::Atom => m.expect_atom(value).map(Term::atom),
        Kind::Integer => m.expect_integer(value).map(|_| value),
        Kind::Float if !value.is_number() => Err(m.type_error("float", value)),
        Kind::Any if !m.is_ground(value) => Err(m.instantiation_error()),
        Kind::Float | Kind::Any => Ok(value),
    }
}

fn store(m: &mut Machine, name: &str, kind: Kind, value: Term) -> Solved {
    set_live(m, name, value)?;
    let value = m.store(value);
    m.extension::<Changed>().0.insert(name.into(), (kind, value));
    Ok(true)
}

fn kind_like(m: &Machine, value: Term) -> Kind {
    match value.as_atom().map(|atom| m.atoms.name(atom)) {
        Some("true" | "false") => Kind::Switch,
        Some(_) => Kind::Atom,
        None if value.is_integer() => Kind::Integer,
        None if value.is_float() => Kind::Float,
        None => Kind::Any,
    }
}

/// The standard's one error for any value that does not suit a flag.
fn bad_value(m: &mut Machine, arguments: &[Term]) -> Stop {
    let culprit = m.compound(names::PLUS, arguments);
    m.domain_error("flag_value", culprit)
}

fn set_prolog_flag(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (flag, value) = (m.strip_module(arguments[0], m.context).1, arguments[1]);
    if value.is_var() {
        return Err(m.instantiation_error());
    }
    let (name, strict) = (m.expect_atom(flag).map(|name| m.atoms.shared_name(name))?, m.flags.syntax.iso);
    let kind = match kind_of(m, &name) {
        Some(kind) => kind,
        None if strict => return Err(m.domain_error("prolog_flag", flag)),
        None => kind_like(m, value),
    };
    match checked(m, flag, &name, kind, value) {
        Ok(value) => store(m, &name, kind, value),
        Err(_) if strict && !matches!(kind, Kind::ReadOnly | Kind::Fixed) => Err(bad_value(m, arguments)),
        Err(stop) => Err(stop),
    }
}

fn create_prolog_flag(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (flag, value) = (arguments[0], arguments[1]);
    let name = m.expect_atom(flag).map(|name| m.atoms.shared_name(name))?;
    let (mut kind, mut read_only, mut keep) = (kind_like(m, value), false, false);
    for setting in settings(m, arguments[2], "prolog_flag_option")? {
        match &*setting.name {
            "access" => read_only = setting.choice(m, &[("read_only", true), ("read_write", false)])?,
            "keep" => keep = setting.flag(m)?,
            "type" => kind = setting.choice(m, TYPES)?,
            _ => setting.unknown(m)?,
        }
    }
    match kind_of(m, &name) {
        Some(_) if keep => Ok(true),
        Some(_) => set_prolog_flag(m, &arguments[..2]),
        None => checked(m, flag, &name, kind, value)
            .and_then(|value| store(m, &name, if read_only { Kind::ReadOnly } else { kind }, value)),
    }
}
