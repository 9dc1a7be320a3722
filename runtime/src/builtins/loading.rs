//! Loading files, and expansion.

use super::Builtin;
use crate::database::ModuleId;
use crate::effects::{Effects, Operand};
use crate::load::{Imports, Reload};
use crate::term::names;
use crate::{Fallible, Functor, Machine, Next, Solved, Stop, Term};

// Those that load are blocks, so that no compiled caller holds a term while the loaded file runs.
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control("consult(:)", |m| load(m, m.arguments::<1>()[0], Reload::Always, Imports::All, false))
        .does(Effects::LOADING),
    Builtin::control(".(:,+)", consult_list).does(Effects::LOADING),
    Builtin::det("[]", |_, _| Ok(true)).pure(),
    Builtin::control("ensure_loaded(:)", |m| use_module(m, false)).does(Effects::LOADING),
    Builtin::control("use_module(:)", |m| use_module(m, false)).does(Effects::LOADING),
    Builtin::control("use_module(:,+)", |m| use_listed(m, false)).does(Effects::LOADING),
    Builtin::control("autoload(:)", |m| use_module(m, false)).does(Effects::LOADING),
    Builtin::control("autoload(:,+)", |m| use_listed(m, false)).does(Effects::LOADING),
    Builtin::control("reexport(:)", |m| use_module(m, true)).does(Effects::LOADING),
    Builtin::control("reexport(:,+)", |m| use_listed(m, true)).does(Effects::LOADING),
    Builtin::control("load_files(:)", |m| load(m, m.arguments::<1>()[0], Reload::Always, Imports::All, false))
        .does(Effects::LOADING),
    Builtin::control("load_files(:,+)", load_files).does(Effects::LOADING),
    Builtin::det("module(+,+)", |m, a| m.declare_module(a[0], a[1]).map(|()| true)).does(Effects::DECLARING),
    Builtin::det("module(+,+,+)", |m, a| m.declare_module(a[0], a[1]).map(|()| true)).does(Effects::DECLARING),
    Builtin::control("make", |m| m.attempt(|m| m.reload_changed().map(|()| m.proceed()))).does(Effects::UNKNOWN),
    Builtin::semidet("exists_source(+)", |m, a| m.source_exists(a[0])).does(Effects::READS_CLAUSES),
    Builtin::det("begin_tests(+)", |m, a| m.begin_unit(a[0], Term::NIL).map(|()| true)).does(Effects::DECLARING),
    Builtin::det("begin_tests(+,+)", |m, a| m.begin_unit(a[0], a[1]).map(|()| true)).does(Effects::DECLARING),
    Builtin::det("end_tests(+)", |m, a| m.end_unit(a[0]).map(|()| true)).does(Effects::DECLARING),
    Builtin::det("encoding(+)", |m, a| m.expect_atom(a[0]).map(|_| true)).does(Effects::DECLARES),
    Builtin::det("initialization(0)", |m, a| m.initialization(a[0], m.context, false).map(|()| true))
        .does(Effects::DECLARES),
    Builtin::semidet("initialization(0,+)", initialization)
        .does(Effects::CHANGES_STATE)
        .depends_on(&[(1, Operand::When)]),
    Builtin::det("at_halt(0)", |m, a| {
        m.at_halt(a[0], m.context);
        Ok(true)
    })
    .does(Effects::STATE),
    Builtin::det("expand_term(?,?)", expand_term).does(Effects::UNKNOWN),
    Builtin::det("expand_goal(?,?)", |m, a| m.expand_goal(a[0], m.context).map(|goal| m.unify(goal, a[1])))
        .does(Effects::UNKNOWN),
    Builtin::semidet("dcg_translate_rule(+,?)", translate_rule).pure(),
    Builtin::nondet("prolog_load_context(?,?)", load_context).does(Effects::READS_STATE),
    Builtin::semidet("source_location(-,-)", source_location).does(Effects::READS_STATE),
    Builtin::nondet("source_file(-)", source_file).does(Effects::READS_CLAUSES),
];

fn load(m: &mut Machine, specs: Term, reload: Reload, imports: Imports, reexport: bool) -> Next {
    m.attempt(|m| {
        // One file that cannot be loaded does not keep the others from loading.
        let mut first_error = None;
        for (module, spec) in m.declared_items(specs, m.context)? {
            match m.use_source(spec, module, reload, imports, reexport) {
                Err(error @ Stop::Throw(ball)) if ball != names::ABORTED.into() => {
                    first_error = first_error.or(Some(error))
                }
                loaded => loaded?,
            }
        }
        first_error.map_or(Ok(m.proceed()), Err)
    })
}

fn consult_list(m: &mut Machine) -> Next {
    let [first, rest] = m.arguments();
    let specs = m.cons(first, rest);
    // So that errors blame a name that the user knows.
    m.callee = m.database.entry(ModuleId::SYSTEM, Functor::new(m.atoms.intern("consult"), 1));
    load(m, specs, Reload::Always, Imports::All, false)
}

fn use_module(m: &mut Machine, reexport: bool) -> Next {
    load(m, m.arguments::<1>()[0], Reload::Never, Imports::All, reexport)
}

fn use_listed(m: &mut Machine, reexport: bool) -> Next {
    let [specs, imports] = m.arguments();
    load(m, specs, Reload::Never, Imports::Listed(imports), reexport)
}

fn load_files(m: &mut Machine) -> Next {
    let [specs, options] = m.arguments();
    let option = |name: &str| {
        options
            .list_prefix()
            .0
            .find_map(|option| option.as_struct::<1>(m.atoms.lookup(name)?))
            .map(|[value]| value.deref())
    };
    let reload = match option("if").map(|when| when.as_atom().map(|when| m.atoms.name(when))) {
        None | Some(Some("true")) => Reload::Always,
        Some(Some("changed")) => Reload::IfChanged,
        Some(_) => Reload::Never,
    };
    let imports = option("imports")
        .filter(|imports| !imports.is_atom() || *imports == Term::NIL)
        .map_or(Imports::All, Imports::Listed);
    load(m, specs, reload, imports, option("reexport") == Some(names::TRUE.into()))
}

fn initialization(m: &mut Machine, arguments: &[Term]) -> Solved {
    let when = m.expect_atom(arguments[1])?;
    match m.atoms.name(when) {
        "now" => return m.once(arguments[0], m.context),
        "main" => m.initialization(arguments[0], m.context, true)?,
        "after_load" | "program" | "restore" | "restore_state" | "prepare_state" => {
            m.initialization(arguments[0], m.context, false)?
        }
        _ => return Err(m.domain_error("initialization_type", arguments[1])),
    }
    Ok(true)
}

fn expand_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    let expanded = match m.expand_term(arguments[0], m.context)?[..] {
        [only] => only,
        ref several => m.list(several.iter().copied()),
    };
    Ok(m.unify(expanded, arguments[1]))
}

fn translate_rule(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some([head, body]) = arguments[0].as_struct(names::GRAMMAR_ARROW) else { return Ok(false) };
    let clause = m.translate_rule(head, body)?;
    Ok(m.unify(clause, arguments[1]))
}

fn load_context(m: &mut Machine, arguments: &[Term]) -> Fallible<bool> {
    let Some((place, source)) = m.loader.place().zip(m.loader.current_file()) else { return Ok(false) };
    let (file, source) = (&m.loader.file(place.file).path, &m.loader.file(source).path);
    let properties = [
        ("module", m.atoms.name(m.database.module(m.loader.module()).name).to_owned()),
        ("file", file.display().to_string()),
        ("source", source.display().to_string()),
        ("directory", file.parent().unwrap_or(file).display().to_string()),
        ("dialect", "swi".to_owned()),
    ];
    let mut properties = properties.map(|(key, value)| (key, m.atom(&value))).to_vec();
    properties
        .extend(m.loader.expanding().into_iter().flat_map(|parts| ["term", "variable_names"].into_iter().zip(parts)));
    let mut solutions = Vec::new();
    for (key, value) in properties {
        let key = m.atom(key);
        solutions.extend(m.can_unify(key, arguments[0]).then(|| m.cons(key, value)));
    }
    let pattern = m.cons(arguments[0], arguments[1]);
    m.solutions(pattern, &solutions)
}

fn source_location(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(place) = m.loader.place() else { return Ok(false) };
    let file = m.file_atom(place.file);
    Ok(m.unify(arguments[0], file) && m.unify(arguments[1], Term::int(place.line.into())))
}

fn source_file(m: &mut Machine, arguments: &[Term]) -> Solved {
    let loaded = m.loader.files().filter(|(_, file)| file.loaded && file.path.is_absolute());
    let loaded: Vec<_> = loaded.map(|(id, _)| id).collect();
    let paths: Vec<Term> = loaded.into_iter().map(|id| m.file_atom(id)).collect();
    m.solutions(arguments[0], &paths)
}
