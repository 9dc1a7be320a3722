//! Loading files, and expansion.

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_io::stream::{Content, Direction, Encoding, stream_for, stream_term};
use ferrolog_loader::{
    Imports, LoadOptions, Loader, Reload, When, at_halt, begin_unit, declare_module, declared_items, emulated_dialect,
    end_unit, expand_goal, expect_dialect, file_atom, load_by_hook, locate_source, reload_changed, source_exists,
    source_stream, term_position, use_source,
};
use ferrolog_term::{Fallible, Functor, Solved, Stop, Term, names};

use crate::io::position_term;
use crate::options::{Setting, settings};

const AGAIN: LoadOptions = LoadOptions { has_caller: true, ..LoadOptions::new(Reload::Always) };
const CONSULT: LoadOptions = LoadOptions { expands_name: true, ..AGAIN };
const ONCE: LoadOptions = LoadOptions { reload: Reload::Never, ..AGAIN };
const AUTOLOAD: LoadOptions = LoadOptions { may_wait: true, ..ONCE };
const REEXPORT: LoadOptions = LoadOptions { reexports: true, ..ONCE };
/// The library that emulates a dialect may hold any goals.
const EMULATING: Effects = Effects::DECLARING.and(Effects::CHANGES_SYNTAX).and(Effects::UNKNOWN);

// Those that load are blocks, so that no compiled caller holds a term while the loaded file runs.
pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::control("consult(:)", |m| load_all(m, CONSULT)).does(Effects::LOADING),
    Builtin::control("[|](:,+)", consult_list).does(Effects::LOADING),
    Builtin::det("[]", |_, _| Ok(true)).pure(),
    Builtin::control("ensure_loaded(:)", |m| load_all(m, ONCE)).does(Effects::LOADING),
    Builtin::control("use_module(:)", |m| load_all(m, ONCE)).does(Effects::LOADING),
    Builtin::control("use_module(:,+)", |m| load_listed(m, ONCE)).does(Effects::LOADING),
    Builtin::control("autoload(:)", |m| load_all(m, AUTOLOAD)).does(Effects::LOADING),
    Builtin::control("autoload(:,+)", |m| load_listed(m, AUTOLOAD)).does(Effects::LOADING),
    Builtin::control("reexport(:)", |m| load_all(m, REEXPORT)).does(Effects::LOADING),
    Builtin::control("reexport(:,+)", |m| load_listed(m, REEXPORT)).does(Effects::LOADING),
    Builtin::control("load_files(:)", |m| load_all(m, AGAIN)).does(Effects::LOADING),
    Builtin::control("load_files(:,+)", |m| m.attempt(load_files)).does(Effects::LOADING),
    Builtin::det("unload_file(+)", unload_file)
        .does(Effects::CHANGES_CODE.and(Effects::READS_FILES))
        .depends_on(&[(0, Operand::File)]),
    Builtin::det("module(+,+)", |m, a| declare_module(m, a[0], a[1]).map(|()| true)).does(Effects::DECLARING),
    Builtin::control("module(+,+,+)", |m| {
        m.attempt(|m| module_with_dialects(m, &m.arguments::<3>()).map(|_| m.proceed()))
    })
    .does(EMULATING),
    Builtin::control("expects_dialect(+)", |m| m.attempt(|m| expect_dialect(m, m.arguments[0]).map(|()| m.proceed())))
        .does(EMULATING),
    Builtin::control("make", |m| m.attempt(|m| reload_changed(m).map(|()| m.proceed()))).does(Effects::UNKNOWN),
    Builtin::semidet("exists_source(+)", |m, a| source_exists(m, a[0])).does(Effects::READS_CLAUSES),
    Builtin::det("$paths_in_folders(+,?)", library_paths).does(Effects::READS_FILES),
    Builtin::det("begin_tests(+)", |m, a| begin_unit(m, a[0], Term::NIL).map(|()| true)).does(Effects::DECLARING),
    Builtin::det("begin_tests(+,+)", |m, a| begin_unit(m, a[0], a[1]).map(|()| true)).does(Effects::DECLARING),
    Builtin::det("end_tests(+)", |m, a| end_unit(m, a[0]).map(|()| true)).does(Effects::DECLARING),
    // Only the checking tools of SWI-Prolog read this declaration.
    Builtin::det("predicate_options(:,+,+)", |_, _| Ok(true)).does(Effects::DECLARES),
    Builtin::semidet("$load_into(+)", |m, a| {
        let module = m.expect_atom(a[0]).map(|name| m.database.ensure_module(name))?;
        Ok(ferrolog_loader::set_source_module(m, module))
    })
    .does(Effects::CHANGES_CODE.and(Effects::CHANGES_SYNTAX)),
    Builtin::det("encoding(+)", encoding).does(Effects::CHANGES_SYNTAX.and(Effects::DECLARES)),
    Builtin::det("initialization(0)", |m, a| {
        ferrolog_loader::initialization(m, a[0], m.context, When::AfterLoad).map(|()| true)
    })
    .does(Effects::DECLARES),
    Builtin::semidet("initialization(0,+)", initialization)
        .does(Effects::CHANGES_STATE)
        .depends_on(&[(1, Operand::When)]),
    Builtin::det("at_halt(0)", |m, a| at_halt(m, a[0], m.context).map(|()| true)).does(Effects::STATE),
    Builtin::det("expand_term(?,?)", expand_term).does(Effects::UNKNOWN),
    Builtin::det("expand_goal(?,?)", expand_body).does(Effects::UNKNOWN),
    Builtin::semidet("dcg_translate_rule(+,?)", translate_rule).pure(),
    Builtin::nondet("prolog_load_context(?,?)", load_context)
        .does(Effects::READS_STATE)
        .depends_on(&[(0, Operand::LoadKey)]),
    Builtin::semidet("source_location(-,-)", source_location).does(Effects::READS_STATE),
    Builtin::nondet("source_file(-)", source_file).does(Effects::READS_CLAUSES),
];

/// Loads each file that `specs` names. `given` is the option list for `prolog_load_file/2`.
fn load(m: &mut Machine, specs: Term, options: LoadOptions, given: Option<Term>) -> Fallible<Next> {
    let given = given.unwrap_or_else(|| {
        let condition = m.atom(if options.reload == Reload::Never { "not_loaded" } else { "true" });
        let option = m.term("if", &[condition]);
        m.list([option])
    });
    // One file that cannot be loaded does not keep the others from loading.
    let mut first_error = None;
    for (module, spec) in declared_items(m, specs, m.context)? {
        if options.stream.is_none() && load_by_hook(m, spec, module, given)? {
            continue;
        }
        match use_source(m, spec, module, options) {
            Err(error @ Stop::Throw(ball)) if ball.as_struct::<2>(names::ERROR).is_some() => {
                first_error = first_error.or(Some(error))
            }
            loaded => loaded?,
        }
    }
    first_error.map_or(Ok(m.proceed()), Err)
}

fn load_all(m: &mut Machine, options: LoadOptions) -> Next {
    m.attempt(|m| load(m, m.arguments[0], options, None))
}

fn load_listed(m: &mut Machine, options: LoadOptions) -> Next {
    load_all(m, LoadOptions { imports: Imports::Listed(m.arguments[1]), ..options })
}

fn consult_list(m: &mut Machine) -> Next {
    let [first, rest] = m.arguments();
    let specs = m.cons(first, rest);
    // So that errors blame a name that the user knows.
    m.callee = m.database.entry(ModuleId::SYSTEM, Functor::new(m.heap.atoms.intern("consult"), 1));
    m.attempt(|m| load(m, specs, CONSULT, None))
}

fn load_files(m: &mut Machine) -> Fallible<Next> {
    let ([specs, list], mut options) = (m.arguments(), AGAIN);
    let (_, list) = m.strip_module(list, m.context);
    // The first of two settings counts.
    for setting in settings(m, list, "load_option")?.iter().rev() {
        set_option(m, &mut options, setting)?;
    }
    load(m, specs, options, Some(list))
}

fn set_option(m: &mut Machine, options: &mut LoadOptions, setting: &Setting) -> Fallible<()> {
    const CONDITIONS: &[(&str, (Reload, bool))] = &[
        ("true", (Reload::Always, false)),
        ("changed", (Reload::IfChanged, false)),
        ("exists", (Reload::IfChanged, true)),
        ("not_loaded", (Reload::Never, false)),
    ];
    match &*setting.name {
        "if" => (options.reload, options.may_be_absent) = setting.choice(m, CONDITIONS)?,
        "imports" if setting.is(m, "all") => options.imports = Imports::All,
        "imports" => options.imports = Imports::Listed(setting.value),
        "reexport" => options.reexports = setting.flag(m)?,
        "encoding" if setting.is(m, "default") => options.encoding = None,
        "encoding" => options.encoding = Some(setting.parsed(m, Encoding::from_name)?),
        "expand" => options.expands_name = setting.flag(m)?,
        "module" => options.module = Some(m.expect_atom(setting.value).map(|name| m.database.ensure_module(name))?),
        "must_be_module" => options.must_be_module = setting.flag(m)?,
        "optimise" => options.optimise = Some(setting.flag(m)?),
        "redefine_module" if setting.is(m, "ask") => return Err(setting.unsupported(m)),
        "redefine_module" => options.redefines_module = setting.flag(m)?,
        "scope_settings" => options.scopes_settings = setting.flag(m)?,
        "stream" => options.stream = Some(stream_for(m, Some(setting.value), Direction::Input, Content::Text)?),
        "check_script" => setting.only(m, "true")?,
        "dialect" => options.dialect = Some(m.expect_atom(setting.value)?),
        "format" => setting.only(m, "source")?,
        "sandboxed" => setting.only(m, "false")?,
        "derived_from" => return Err(setting.unsupported(m)),
        // A load prints no progress and saves no compiled file, and a change to a file is told by its contents.
        "autoload" | "modified" | "qcompile" | "register" | "silent" => {}
        _ => setting.unknown(m)?,
    }
    Ok(())
}

/// `'$paths_in_folders'(Name, Paths)`: where the library folders may have `library(Name)`.
fn library_paths(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_atom(arguments[0]).map(|name| m.atoms.shared_name(name))?;
    let paths = ferrolog_loader::paths_in_folders(m, &name);
    let paths = m.map_list(paths, Term::NIL, |m, path| m.atom(&path.display().to_string()));
    Ok(m.unify(arguments[1], paths))
}

fn unload_file(m: &mut Machine, arguments: &[Term]) -> Solved {
    let label = m.text_of(arguments[0]);
    let labelled = Loader::of(m).files().find(|(_, file)| file.path.to_str() == label.as_deref()).map(|(id, _)| id);
    let file = if labelled.is_some() { labelled } else { locate_source(m, arguments[0])? };
    file.map_or(Ok(()), |file| ferrolog_loader::unload_file(m, file)).map(|()| true)
}

fn module_with_dialects(m: &mut Machine, arguments: &[Term]) -> Solved {
    declare_module(m, arguments[0], arguments[1])?;
    m.expect_list(arguments[2])?.try_for_each(|dialect| expect_dialect(m, dialect)).map(|()| true)
}

fn encoding(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_atom(arguments[0])?;
    let encoding = Encoding::from_name(m.atoms.name(name)).ok_or_else(|| m.domain_error("encoding", arguments[0]))?;
    Loader::of_mut(m).change_encoding(encoding);
    Ok(true)
}

fn initialization(m: &mut Machine, arguments: &[Term]) -> Solved {
    let when = m.expect_atom(arguments[1])?;
    let when = match m.atoms.name(when) {
        "now" => return m.once(arguments[0], m.context),
        "main" => When::Main,
        "after_load" => When::AfterLoad,
        "program" => When::Program,
        // No state is ever saved or restored.
        "restore" | "restore_state" | "prepare_state" => return Ok(true),
        _ => return Err(m.domain_error("initialization_type", arguments[1])),
    };
    ferrolog_loader::initialization(m, arguments[0], m.context, when).map(|()| true)
}

pub(crate) fn expand_body(m: &mut Machine, arguments: &[Term]) -> Solved {
    expand_goal(m, arguments[0], m.context).map(|goal| m.unify(goal, arguments[1]))
}

pub(crate) fn expand_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    let expanded = match ferrolog_loader::expand_term(m, arguments[0], m.context)?[..] {
        [only] if !is_table_directive(m, only) => only,
        ref several => m.list(several.iter().copied()),
    };
    Ok(m.unify(expanded, arguments[1]))
}

/// SWI-Prolog expands `:- table` to a list of clauses, so hooks that generate the directive count on getting a list.
fn is_table_directive(m: &Machine, term: Term) -> bool {
    let goal = term.as_struct(names::NECK).and_then(|[goal]| goal.deref().as_compound());
    goal.is_some_and(|goal| goal.arity() == 1 && m.atoms.name(goal.name()) == "table")
}

pub(crate) fn translate_rule(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some([head, body]) = arguments[0].as_struct(names::GRAMMAR_ARROW) else { return Ok(false) };
    let clause = ferrolog_engine::form::translate_rule(m, head, body)?;
    Ok(m.unify(clause, arguments[1]))
}

fn load_context(m: &mut Machine, arguments: &[Term]) -> Fallible<bool> {
    let loader = Loader::of(m);
    let mut words = vec![("module", m.atoms.name(m.database.module(loader.module()).name).to_owned())];
    if let Some((place, source)) = loader.place().zip(loader.current_file()) {
        let (file, source) = (&loader.file(place.file).path, &loader.file(source).path);
        let paths = [("file", &**file), ("source", source), ("directory", file.parent().unwrap_or(file))];
        words.extend(paths.map(|(key, path)| (key, path.display().to_string())));
    }
    let is_script = loader.place().is_some_and(|place| loader.file(place.file).is_program);
    words.extend([("dialect", emulated_dialect(m).to_owned()), ("script", is_script.to_string())]);
    let mut properties: Vec<_> = words.into_iter().map(|(key, value)| (key, m.atom(&value))).collect();
    if Loader::of(m).is_reloading() {
        properties.extend(["reload", "reloading"].map(|key| (key, names::TRUE.into())));
    }
    properties
        .extend(Loader::expanding(m).into_iter().flat_map(|parts| ["term", "variable_names"].into_iter().zip(parts)));
    match arguments[0].as_atom().map(|key| m.atoms.name(key)) {
        Some("term_position") => properties.extend(term_position(m).map(|at| ("term_position", position_term(m, at)))),
        Some("stream") => properties.extend(source_stream(m).map(|stream| ("stream", stream_term(stream)))),
        _ => {}
    }
    let mut solutions = Vec::new();
    for (key, value) in properties {
        let key = m.atom(key);
        if m.can_unify(key, arguments[0]) {
            solutions.push(m.cons(key, value));
        }
    }
    let pattern = m.cons(arguments[0], arguments[1]);
    m.solutions(pattern, &solutions)
}

fn source_location(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(place) = Loader::of(m).place() else { return Ok(false) };
    let file = file_atom(m, place.file);
    Ok(m.unify(arguments[0], file) && m.unify(arguments[1], Term::int(place.line.into())))
}

fn source_file(m: &mut Machine, arguments: &[Term]) -> Solved {
    let loaded = Loader::of(m)
        .files()
        .filter(|(_, file)| file.loaded && !file.is_library && (file.path.is_absolute() || file.source.is_none()));
    let loaded: Vec<_> = loaded.map(|(id, _)| id).collect();
    let paths: Vec<Term> = loaded.into_iter().map(|id| file_atom(m, id)).collect();
    m.solutions(arguments[0], &paths)
}
