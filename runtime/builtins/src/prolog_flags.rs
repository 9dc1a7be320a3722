//! `set_prolog_flag/2` and its relatives.
//!
//! The few flags that the runtime reads live in [`Flags`](ferrolog_engine::flags::Flags). The others start as the text
//! in [`FLAGS`], which is read when a flag is asked for, so they cost nothing at start-up.

use ferrolog_engine::database::{ModuleId, is_sealed_module};
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::flags::{
    ARITHMETIC_FLAGS, Changed, DIALECTS, FLAGS, FloatFormat, GNU_SWITCHES, Kind, OCCURS_CHECKS, REACTIONS, Setting,
    TYPES, UNKNOWN, bytes_of, changed_flag, is_standard, made_flag, set_arithmetic_flag,
};
use ferrolog_engine::machine::MAX_ARGUMENTS;
use ferrolog_engine::{Builtin, Dialect, Machine};
use ferrolog_io::messages::{report, shown};
use ferrolog_io::stream::{Encoding, Streams};
use ferrolog_io::write::quoted;
use ferrolog_loader::{Holding, Loader, check_syntax_is_open, hold, set_syntax_of, syntax_of};
use ferrolog_platform::process::processors;
use ferrolog_platform::sorting::sort;
use ferrolog_reader::{Diagnostic, Syntax, read_term};
use ferrolog_term::{Fallible, Functor, Heap, Lists, Solved, Stop, Stored, Term, names};

use crate::io::temporary_directory;
use crate::options::{BACK_QUOTED, QUOTED, meaning_of, name_of, settings};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("set_prolog_flag(+,+)", set_prolog_flag).does(Effects::STATE).depends_on(&[(0, Operand::SetFlag)]),
    Builtin::semidet("current_prolog_flag(+,-)", current_prolog_flag)
        .does(Effects::READS_STATE)
        .depends_on(&[(0, Operand::ReadFlag)]),
    Builtin::det("create_prolog_flag(+,+,+)", create_prolog_flag)
        .does(Effects::STATE)
        .depends_on(&[(0, Operand::SetFlag)]),
];

/// The standard spells its own switches `on` and `off`.
fn switch(m: &mut Machine, name: &str, state: bool) -> Term {
    let is_standard =
        matches!(m.flags.dialect, Dialect::Iso | Dialect::Gnu) && matches!(name, "char_conversion" | "debug");
    let words = if is_standard || GNU_SWITCHES.contains(&name) { ["off", "on"] } else { ["false", "true"] };
    m.atom(words[usize::from(state)])
}

fn atoms(m: &mut Machine, words: Vec<String>) -> Term {
    m.map_list(words, Term::NIL, |m, word| m.atom(&word))
}

/// The value of a flag that the runtime itself goes by. Each module has its own `unknown` and reading flags.
fn live(m: &mut Machine, module: ModuleId, name: &str) -> Option<Term> {
    let syntax = syntax_of(m, module);
    Some(match name {
        "unknown" => m.heap.atom(name_of(UNKNOWN, m.database.unknown_in(module))?),
        "double_quotes" => m.atom(name_of(QUOTED, syntax.double_quotes)?),
        "back_quotes" => m.atom(name_of(BACK_QUOTED, syntax.back_quotes)?),
        "character_escapes" => switch(m, name, syntax.character_escapes),
        "var_prefix" => switch(m, name, syntax.var_prefix),
        "allow_variable_name_as_functor" => switch(m, name, syntax.variable_functors),
        "rational_syntax" => m.atom(if syntax.natural_rationals { "natural" } else { "compatibility" }),
        "debug" => switch(m, name, m.flags.debug),
        "iso" => switch(m, name, syntax.iso),
        "occurs_check" => m.heap.atom(name_of(OCCURS_CHECKS, m.database.occurs_check())?),
        "optimise" => switch(m, name, m.flags.file.optimise),
        "encoding" => m.heap.atom(Streams::of(m).encoding.name()),
        "on_error" => m.heap.atom(name_of(REACTIONS, m.flags.on_error)?),
        "on_warning" => m.heap.atom(name_of(REACTIONS, m.flags.on_warning)?),
        "stack_limit" => Term::count(m.memory_limit()),
        "table_space" => Term::count(m.flags.table_space.unwrap_or(m.memory_limit())),
        "program_space_limit" => Term::count(m.program_space.limit),
        _ => return None,
    })
}

/// Passes a checked value on to the runtime.
fn set_live(m: &mut Machine, module: ModuleId, name: &str, value: Term) -> Fallible<()> {
    let mut syntax = syntax_of(m, module);
    let bytes =
        |m: &mut Machine| m.expect_count(value).map(|bytes| m.allowed_limit(bytes.min(Term::MAX_SMALL as usize)));
    if matches!(
        name,
        "unknown"
            | "double_quotes"
            | "back_quotes"
            | "character_escapes"
            | "var_prefix"
            | "rational_syntax"
            | "allow_variable_name_as_functor"
    ) {
        let flag = m.atom(name);
        check_syntax_is_open(m, "flag", flag)?;
    }
    let is_relied_on =
        is_guarded(m, name) && is_sealed_module(m, ModuleId::USER) && flag_in(m, module, name) != Some(value);
    let word = value.as_atom().map_or("", |atom| m.atoms.name(atom));
    match name {
        "unknown" => m.database.module_mut(module).unknown = meaning_of(UNKNOWN, word),
        "double_quotes" => syntax.double_quotes = meaning_of(QUOTED, word).unwrap_or(syntax.double_quotes),
        "back_quotes" => syntax.back_quotes = meaning_of(BACK_QUOTED, word).unwrap_or(syntax.back_quotes),
        "character_escapes" => syntax.character_escapes = word == "true",
        "var_prefix" => syntax.var_prefix = word == "true",
        "rational_syntax" => syntax.natural_rationals = word == "natural",
        _ if is_relied_on => {
            let flag = m.atom(name);
            let error = m.permission_error("modify", "flag", flag);
            return Err(m.with_reason(error, "the host's program relies on it"));
        }
        "allow_variable_name_as_functor" => m.syntax.variable_functors = word == "true",
        "iso" => {
            (m.syntax.iso, m.arithmetic.iso) = (word == "true", word == "true");
            m.database.note_arithmetic(&m.heap.arithmetic);
        }
        _ if ARITHMETIC_FLAGS.contains(&name) => set_arithmetic_flag(m, name, value)?,
        "occurs_check" => m.set_occurs_check(meaning_of(OCCURS_CHECKS, word).unwrap_or_default()),
        "optimise" => m.flags.file.optimise = word == "true",
        "protect_static_code" => m.flags.protects_code |= word == "true",
        "encoding" => {
            Streams::of_mut(m).encoding = Encoding::from_name(word).ok_or_else(|| m.domain_error("encoding", value))?
        }
        "on_error" => m.flags.on_error = meaning_of(REACTIONS, word).unwrap_or(m.flags.on_error),
        "on_warning" => m.flags.on_warning = meaning_of(REACTIONS, word).unwrap_or(m.flags.on_warning),
        "debug" => m.expect_switch(value).map(|on| (m.hooks.tracer.set_debugging)(m, on))?,
        "float_format" => m.flags.float_format = FloatFormat::expect(m, value)?,
        "stack_limit" => bytes(m).map(|bytes| m.set_memory_limit(bytes))?,
        "table_space" => m.flags.table_space = Some(bytes(m)?),
        "program_space_limit" => m.program_space.limit = bytes(m)?,
        _ => {}
    }
    set_syntax_of(m, module, syntax);
    m.lasting_changes.by_program += 1;
    Ok(())
}

/// Whether a flag is one that a host's program must be able to rely on. That program may set the flags for numbers as it
/// runs, so they are kept only from text that is being loaded.
fn is_guarded(m: &Machine, name: &str) -> bool {
    matches!(name, "iso" | "occurs_check") || ARITHMETIC_FLAGS.contains(&name) && Loader::of(m).current_file().is_some()
}

/// The first value of a flag that depends on the dialect or the process.
fn computed(m: &mut Machine, name: &str) -> Option<Term> {
    let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    Some(match name {
        "char_conversion" => switch(m, name, false),
        "color_term" => m.atom(if std::io::IsTerminal::is_terminal(&std::io::stdout()) { "true" } else { "false" }),
        "max_arity" => Term::count(Functor::MAX_ARITY),
        "argv" => atoms(m, m.flags.argv.clone()),
        "os_argv" => atoms(m, std::env::args_os().map(lossy).collect()),
        "executable" => m.atom(&lossy(std::env::current_exe().ok()?.into())),
        "pid" => Term::int(std::process::id().into()),
        "cpu_count" => Term::count(processors()),
        "tmp_dir" => temporary_directory(m).ok().map(|directory| m.atom(&directory))?,
        "arch" => m.atom(&[std::env::consts::ARCH, std::env::consts::OS].join("-")),
        "dialect" => m.heap.atom(name_of(DIALECTS, m.flags.dialect)?),
        "traditional" => switch(m, name, m.atoms.lists() == Lists::Traditional),
        "emulated_dialect" => {
            let dialect = ferrolog_loader::emulated_dialect(m).to_owned();
            m.atom(&dialect)
        }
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
    known.or(gnu).or_else(|| m.extension::<Changed>().0.get(name).map(|setting| setting.kind))
}

/// The value of a Prolog flag, if there is one of that name.
pub fn flag(m: &mut Machine, name: &str) -> Option<Term> {
    flag_in(m, Loader::of(m).module(), name)
}

fn flag_in(m: &mut Machine, module: ModuleId, name: &str) -> Option<Term> {
    if name == "max_rational_size" && m.arithmetic.flags.max_rational_size.is_none() {
        return None;
    }
    live(m, module, name).or_else(|| changed_flag(m, name)).or_else(|| computed(m, name)).or_else(|| {
        let (.., text) = FLAGS.iter().find(|(known, _, text)| *known == name && !text.is_empty())?;
        let parsed = read_term(text, &m.operators, Syntax::default()).ok()?;
        m.term_of(&parsed).ok().map(|(value, _)| value)
    })
}

fn current_prolog_flag(m: &mut Machine, arguments: &[Term]) -> Solved {
    // Programs test flags of their own in their inner loops.
    if let Some(value) = arguments[0].as_atom().and_then(|name| made_flag(m, name)) {
        return Ok(m.unify_in_line(arguments[1], value));
    }
    let (module, flag) = m.strip_module(arguments[0], Loader::of(m).module());
    if !flag.is_var() {
        let name = m.expect_atom(flag).map(|name| m.atoms.shared_name(name))?;
        return match flag_in(m, module, &name) {
            Some(value) => Ok(m.unify(arguments[1], value)),
            None if m.syntax.iso => Err(m.domain_error("prolog_flag", arguments[0])),
            None => Ok(false),
        };
    }
    let mut all: Vec<Box<str>> = FLAGS.iter().map(|&(name, ..)| name.into()).collect();
    let made = m.extension::<Changed>().0.keys().filter(|name| !is_standard(name));
    all.extend(made.cloned());
    sort(&mut all[FLAGS.len()..]);
    let pair = |name: Box<str>| {
        let pair = [m.atom(&name), flag_in(m, module, &name)?];
        Some(m.structure(names::MINUS, pair))
    };
    let pairs: Vec<Term> = all.into_iter().filter_map(pair).collect();
    let pattern = m.structure(names::MINUS, [flag, arguments[1]]);
    m.solutions(pattern, &pairs)
}

/// The value that a flag of this kind takes when it is set to `value`.
fn checked(m: &mut Machine, culprit: Term, name: &str, kind: Kind, value: Term) -> Fallible<Term> {
    match kind {
        Kind::Fixed if flag(m, name) == Some(value) => Ok(value),
        Kind::Among(words) if value.as_atom().is_some_and(|word| words.contains(&m.atoms.name(word))) => Ok(value),
        Kind::ReadOnly => Err(m.permission_error("modify", "flag", culprit)),
        Kind::Fixed | Kind::Among(_) | Kind::Absent => {
            let error = m.permission_error("modify", "flag", culprit);
            Err(m.heap.with_reason(error, &format!("ferrolog does not support the value {}", shown(m, value))))
        }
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
    // A program that has filled its space must still be able to raise the limit.
    let always_fits = (value.as_small_int().is_some() || value.as_atom().is_some()) && kind_of(m, name).is_some();
    let (value, size) = (m.store(value), |value: &Stored| bytes_of(name, value));
    if !always_fits {
        m.ensure_program_space(size(&value))?;
    }
    m.program_space.reserved += size(&value);
    let is_made = !is_standard(name);
    let old = m.extension::<Changed>().0.insert(name.into(), Setting { kind, value, is_made });
    hold(m, Holding::Flag(name.into()), old.is_none() && is_made);
    m.program_space.reserved -= old.map_or(0, |old| size(&old.value));
    Ok(true)
}

fn kind_like(heap: &Heap, value: Term) -> Kind {
    match value.as_atom().map(|atom| heap.atoms.name(atom)) {
        Some("true" | "false") => Kind::Switch,
        Some(_) => Kind::Atom,
        None if value.is_integer() => Kind::Integer,
        None if value.is_float() => Kind::Float,
        None => Kind::Any,
    }
}

/// The standard's one error for any value that does not suit a flag.
fn bad_value(heap: &mut Heap, arguments: &[Term]) -> Stop {
    let culprit = heap.compound(names::PLUS, arguments);
    heap.domain_error("flag_value", culprit)
}

/// Does what the flag `user_flags` says about setting a flag that does not exist.
fn admit_new_flag(m: &mut Machine, flag: Term) -> Fallible<()> {
    match changed_flag(m, "user_flags").and_then(Term::as_atom).map(|policy| m.atoms.name(policy)) {
        Some("error") => return Err(m.domain_error("prolog_flag", flag)),
        Some("warning") => report(m, &Diagnostic::warning(format!("the flag {} is new", quoted(m, flag)))),
        _ => {}
    }
    Ok(())
}

fn set_prolog_flag(m: &mut Machine, arguments: &[Term]) -> Solved {
    let ((module, flag), value) = (m.strip_module(arguments[0], Loader::of(m).module()), arguments[1]);
    if value.is_var() {
        return Err(m.instantiation_error());
    }
    let (name, strict) = (m.expect_atom(flag).map(|name| m.atoms.shared_name(name))?, m.syntax.iso);
    let kind = match kind_of(m, &name) {
        Some(kind) => kind,
        None if strict => return Err(m.domain_error("prolog_flag", flag)),
        None => admit_new_flag(m, flag).map(|()| kind_like(m, value))?,
    };
    if kind == Kind::Absent && value == m.atom("infinite") {
        return Ok(true);
    }
    match checked(m, flag, &name, kind, value) {
        Ok(value) => set_live(m, module, &name, value).and_then(|()| store(m, &name, kind, value)),
        Err(_) if strict && !matches!(kind, Kind::ReadOnly | Kind::Fixed | Kind::Among(_) | Kind::Absent) => {
            Err(bad_value(m, arguments))
        }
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
