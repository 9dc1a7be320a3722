//! Declarations about predicates and modules.

use ferrolog_engine::database::{
    MetaArgument, ModuleId, PredicateId, Properties, Role, TableOptions, check_unsealed, is_foreign,
};
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_loader::{declared_items, import_predicate, note_declaration};
use ferrolog_term::{Fallible, Functor, Heap, Solved, Term, View, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("dynamic(:)", dynamic).does(Effects::DECLARING).depends_on(&[(0, Operand::Redeclared)]),
    Builtin::det("dynamic(:,+)", dynamic_with_options).does(Effects::DECLARING),
    Builtin::det("thread_local(:)", thread_local).does(Effects::DECLARING),
    Builtin::det("compile_predicates(:)", make_static).does(Effects::CHANGES_CODE.and(Effects::UNKNOWN)),
    Builtin::det("discontiguous(:)", |m, a| set_property(m, a[0], |predicate| predicate.discontiguous = true))
        .does(Effects::DECLARING),
    Builtin::det("multifile(:)", |m, a| set_property(m, a[0], |predicate| predicate.multifile = true))
        .does(Effects::DECLARING),
    Builtin::det("meta_predicate(:)", meta_predicate).does(Effects::DECLARING),
    Builtin::det("module_transparent(:)", |m, a| mark(m, a[0], |predicate| predicate.is_transparent = true))
        .does(Effects::DECLARING),
    Builtin::det("quasi_quotation_syntax(:)", quasi_quotation_syntax).does(Effects::DECLARING),
    Builtin::det("det(:)", |m, a| mark(m, a[0], |predicate| predicate.is_det = true)).does(Effects::DECLARING),
    Builtin::semidet("style_check(+)", style_check).does(Effects::DECLARES),
    Builtin::det("no_style_check(+)", no_style_check).does(Effects::DECLARES),
    Builtin::det("export(:)", export).does(Effects::DECLARING),
    Builtin::det("import(:)", import).does(Effects::DECLARING),
    // These describe a program without changing what it does.
    Builtin::det("public(:)", |_, _| Ok(true)).does(Effects::DECLARES),
    Builtin::det("mode(:)", |_, _| Ok(true)).does(Effects::DECLARES),
    Builtin::det("non_terminal(:)", |_, _| Ok(true)).does(Effects::DECLARES),
    Builtin::det("noprofile(:)", |_, _| Ok(true)).does(Effects::DECLARES),
    Builtin::det("volatile(:)", |_, _| Ok(true)).does(Effects::DECLARES),
    Builtin::det("require(:)", |_, _| Ok(true)).does(Effects::DECLARES),
    Builtin::det("redefine_system_predicate(:)", |_, _| Ok(true)).does(Effects::DECLARING),
    Builtin::det("strip_module(:,-,?)", strip_module).pure(),
    Builtin::det("context_module(-)", |m, a| Ok(m.heap.unify(a[0], m.database.module(m.context).name.into())))
        .does(Effects::READS_CLAUSES),
];

/// Like [`declared_items`], each with the options that `Items as Options` gives it.
pub fn declared_with_options(m: &mut Machine, declaration: Term) -> Fallible<Vec<(ModuleId, Term, Vec<Term>)>> {
    let mut found = Vec::new();
    for (module, item) in declared_items(m, declaration, m.context)? {
        let Some([items, options]) = m.atoms.lookup("as").and_then(|word| item.as_struct(word)) else {
            found.push((module, item, Vec::new()));
            continue;
        };
        let options: Vec<Term> = declared_items(m, options, module)?.into_iter().map(|(_, option)| option).collect();
        for (module, item) in declared_items(m, items, module)? {
            // `thread_local/1` and `dynamic/2` add their options to those that an item has.
            let own = m.atoms.lookup("as").and_then(|word| item.as_struct(word));
            let [items, own] = own.unwrap_or([item, Term::NIL]);
            let own = declared_items(m, own, module)?.into_iter().map(|(_, option)| option);
            let options: Vec<Term> = own.chain(options.iter().copied()).collect();
            let items = declared_items(m, items, module)?.into_iter();
            found.extend(items.map(|(module, item)| (module, item, options.clone())));
        }
    }
    Ok(found)
}

/// Applies the options of `table/1` or `dynamic/1,2`, each `Name` or `Name(Value)`.
pub fn apply_predicate_options(m: &mut Machine, id: PredicateId, options: &[Term]) -> Fallible<()> {
    for &option in options.iter().filter(|option| option.arguments().all(|value| value != names::FALSE.into())) {
        let name = m.expect_callable(option)?.name();
        match m.atoms.name(name) {
            "incremental" => set_table_options(m, id, TableOptions::INCREMENTAL, true),
            "opaque" => set_table_options(m, id, TableOptions::INCREMENTAL, false),
            "subsumptive" => set_table_options(m, id, TableOptions::SUBSUMPTIVE, true),
            "variant" => set_table_options(m, id, TableOptions::SUBSUMPTIVE, false),
            "monotonic" => set_table_options(m, id, TableOptions::INCREMENTAL | TableOptions::MONOTONIC, true),
            "lazy" => set_table_options(m, id, TableOptions::LAZY, true),
            "abstract" => set_table_options(m, id, TableOptions::ABSTRACT, option.arguments().eq([Term::int(0)])),
            "dynamic" => {
                let predicate = m.database.predicate(id);
                m.declare_dynamic(predicate.module, predicate.functor)?;
            }
            "multifile" => m.database.update(id, |predicate| predicate.multifile = true),
            "discontiguous" => m.database.update(id, |predicate| predicate.discontiguous = true),
            "local" => m.database.update(id, |predicate| predicate.is_thread_local = true),
            // These choose among ways of getting the same answers.
            "shared" | "private" | "thread" | "volatile" => {}
            _ => return Err(m.domain_error("predicate_option", option)),
        }
    }
    Ok(())
}

/// Gives or takes away options of a predicate, and of its worker or its tabled predicate.
pub fn set_table_options(m: &mut Machine, id: PredicateId, options: TableOptions, is_set: bool) {
    let other = match m.database.predicate(id).role {
        Role::Tabled(other) | Role::Worker(other) => other,
        Role::Plain | Role::Auxiliary => id,
    };
    for id in [id, other] {
        m.database.update(id, |predicate| predicate.table_options.set(options, is_set));
    }
}

fn declared_predicates(m: &mut Machine, declaration: Term) -> Fallible<Vec<(ModuleId, Functor)>> {
    let items = declared_items(m, declaration, m.context)?;
    items.into_iter().map(|(module, item)| m.expect_indicator(item, module)).collect()
}

fn dynamic(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, indicator, options) in declared_with_options(m, arguments[0])? {
        let (module, functor) = m.expect_indicator(indicator, module)?;
        let id = m.declare_dynamic(module, functor)?;
        let named = m.database.entry(module, functor);
        note_declaration(m, named);
        apply_predicate_options(m, id, &options)?;
    }
    Ok(true)
}

fn thread_local(m: &mut Machine, arguments: &[Term]) -> Solved {
    let option = m.atom("local");
    dynamic_with_options(m, &[arguments[0], option])
}

fn dynamic_with_options(m: &mut Machine, arguments: &[Term]) -> Solved {
    let declaration = m.term("as", arguments);
    dynamic(m, &[declaration])
}

/// `compile_predicates/1`. Code that was built to change the clauses of one of these then raises an error.
fn make_static(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, functor) in declared_predicates(m, arguments[0])? {
        let Some(id) = m.database.visible(module, functor).map(|id| m.database.home(id)) else { continue };
        if m.database.predicate(id).provided && m.database.predicate(id).dynamic {
            return Err(m.static_procedure_error(id));
        } else if m.database.predicate(id).dynamic {
            check_unsealed(m, id)?;
            m.database.update(id, |predicate| predicate.dynamic = false);
        }
    }
    Ok(true)
}

fn set_property(m: &mut Machine, declaration: Term, set: fn(&mut Properties)) -> Solved {
    for (module, functor) in declared_predicates(m, declaration)? {
        let id = m.own_predicate(module, functor)?;
        note_declaration(m, id);
        if !is_foreign(m, id) {
            m.database.update(id, set);
            continue;
        }
        // Another's predicate stays as it is, which serves unless the declaration is meant to open it.
        let mut wanted = Properties::clone(m.database.predicate(id));
        set(&mut wanted);
        let is_open = m.database.predicate(id).multifile || m.database.predicate(m.database.home(id)).dynamic;
        if wanted.multifile && !is_open {
            check_unsealed(m, id)?;
        }
    }
    Ok(true)
}

/// Declares something of predicates without defining them.
fn mark(m: &mut Machine, declaration: Term, set: fn(&mut Properties)) -> Solved {
    for (module, functor) in declared_predicates(m, declaration)? {
        let id = m.database.entry(module, functor);
        check_unsealed(m, id)?;
        note_declaration(m, id);
        m.database.update(id, set);
    }
    Ok(true)
}

fn quasi_quotation_syntax(m: &mut Machine, arguments: &[Term]) -> Solved {
    let indicator = m.structure(names::SLASH, [arguments[0], Term::int(4)]);
    mark(m, indicator, |predicate| predicate.parses_quotations = true)
}

/// The styles that the loader checks. The others are the compiler's warnings, which it switches itself.
const STYLES: [&str; 2] = ["singleton", "discontiguous"];

fn style<'m>(m: &'m mut Machine, name: &str) -> Option<&'m mut bool> {
    let file = &mut m.flags.file;
    let position = STYLES.iter().position(|style| *style == name)?;
    [&mut file.warns_of_singletons, &mut file.warns_of_discontiguity].into_iter().nth(position)
}

fn style_check(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (_, spec) in declared_items(m, arguments[0], m.context)? {
        if let Some([wanted]) = spec.as_struct(names::QUESTION) {
            let active: Vec<_> = STYLES.into_iter().filter(|name| style(m, name).is_some_and(|is_on| *is_on)).collect();
            let active: Vec<Term> = active.into_iter().map(|name| m.atom(name)).collect();
            return m.solutions(wanted, &active);
        }
        let signed = [names::PLUS, names::MINUS].into_iter().find_map(|sign| Some((sign, spec.as_struct(sign)?)));
        let (sign, [name]) = signed.ok_or_else(|| m.type_error("style_check", spec))?;
        let name = m.expect_callable(name).map(|functor| m.atoms.shared_name(functor.name()))?;
        if let Some(is_on) = style(m, &name) {
            *is_on = sign == names::PLUS;
        }
    }
    Ok(true)
}

fn no_style_check(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_atom(arguments[0]).map(|name| m.atoms.shared_name(name))?;
    let file = &mut m.flags.file;
    file.warns_of_singletons &= !matches!(&*name, "all" | "single_var");
    file.warns_of_discontiguity &= !matches!(&*name, "all" | "discontiguous");
    Ok(true)
}

fn meta_argument(heap: &mut Heap, term: Term) -> Fallible<MetaArgument> {
    match (term.view(), term.as_small_int()) {
        (_, Some(extra @ 0..=9)) => Ok(MetaArgument::Closure(extra as u8)),
        (View::Atom(names::CARET), _) => Ok(MetaArgument::Existential),
        (View::Atom(names::DOUBLE_SLASH), _) => Ok(MetaArgument::Grammar),
        (View::Atom(names::COLON), _) => Ok(MetaArgument::Qualified),
        (View::Atom(mode), _) if ["+", "-", "?", "*", "@", "++", "--"].contains(&heap.atoms.name(mode)) => {
            Ok(MetaArgument::Plain)
        }
        _ => Err(heap.domain_error("meta_argument_specifier", term)),
    }
}

fn meta_predicate(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, head) in declared_items(m, arguments[0], m.context)? {
        let functor = m.expect_head(head)?;
        let meta = head.arguments().map(|argument| meta_argument(m, argument)).collect::<Fallible<Box<[_]>>>()?;
        let id = m.database.entry(module, functor);
        check_unsealed(m, id)?;
        note_declaration(m, id);
        m.database.update(id, |predicate| predicate.meta = Some(meta));
    }
    Ok(true)
}

fn export(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, functor) in declared_predicates(m, arguments[0])? {
        ferrolog_loader::export(m, module, functor);
    }
    Ok(true)
}

/// `import/1`, which takes a head as well as an indicator.
fn import(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, item) in declared_items(m, arguments[0], m.context)? {
        let is_indicator = [names::SLASH, names::DOUBLE_SLASH].iter().any(|&name| item.as_struct::<2>(name).is_some());
        let predicate = match item.functor() {
            Some(_) if !is_indicator => (module, m.expect_head(item)?),
            _ => m.expect_indicator(item, module)?,
        };
        import_predicate(m, predicate, m.context, true)?;
    }
    Ok(true)
}

fn strip_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, plain) = m.strip_module(arguments[0], m.context);
    if plain.as_struct::<2>(names::COLON).is_some_and(|[name, _]| name.deref().is_atom()) {
        return Err(m.type_error("acyclic_term", arguments[0]));
    }
    Ok(m.heap.unify(arguments[1], m.database.module(module).name.into()) && m.unify(arguments[2], plain))
}
