//! What a program can find out about predicates.

use ferrolog_engine::database::{
    Definition, Meaning, MetaArgument, Module, ModuleId, Place, Predicate, PredicateId, Role, TableOptions, is_iso_core,
};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::flags::Unknown;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_loader::{file_atom, meta_arguments};
use ferrolog_term::{Fallible, Functor, Solved, Term, names};
use rustc_hash::FxHashSet;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("current_predicate(:)", current_predicate).does(Effects::READS_CLAUSES),
    Builtin::nondet("current_predicate(?,:)", current_head).does(Effects::READS_CLAUSES),
    Builtin::nondet("current_functor(?,?)", current_functor).does(Effects::READS_CLAUSES),
    Builtin::nondet("predicate_property(:,?)", predicate_property).does(Effects::READS_CLAUSES),
    Builtin::nondet("source_file(:,?)", source_file).does(Effects::READS_CLAUSES),
];

/// The module part of a pattern.
#[derive(Clone, Copy)]
enum Scope {
    Module(ModuleId),
    /// Any module, whose name this variable receives.
    Any(Term),
}

impl Scope {
    /// Takes the module off a pattern.
    fn of(m: &mut Machine, pattern: Term, module: ModuleId) -> (Scope, Term) {
        let (module, pattern) = m.strip_module(pattern, module);
        match pattern.as_struct(names::COLON).map(|parts| parts.map(Term::deref)) {
            Some([name, rest]) if name.is_var() => (Scope::Any(name), rest),
            _ => (Scope::Module(module), pattern),
        }
    }

    /// The entries that the scope's modules define or import, and whose functors are `wanted`.
    fn entries(self, m: &Machine, wanted: impl Fn(Functor) -> bool) -> Vec<PredicateId> {
        let listed = |&id: &PredicateId| {
            let predicate = m.database.predicate(id);
            let in_scope = match self {
                Scope::Module(module) => predicate.module == module,
                Scope::Any(_) => !m.database.module(predicate.module).is_library,
            };
            let is_named = match predicate.definition {
                Definition::Clauses | Definition::Builtin(_) => matches!(predicate.role, Role::Plain | Role::Tabled(_)),
                Definition::Imported(_) => true,
                Definition::Undefined | Definition::Inherited(_) => false,
            };
            in_scope
                && is_named
                && wanted(predicate.functor)
                && m.atoms.lookup(m.atoms.name(predicate.functor.name())) == Some(predicate.functor.name())
        };
        m.database.predicates().filter(listed).collect()
    }

    fn name(self, m: &Machine) -> Term {
        match self {
            Scope::Module(module) => m.database.module(module).name.into(),
            Scope::Any(var) => var,
        }
    }
}

/// Each module, functor and predicate that a pattern may stand for. A library is loaded only if it is imported.
fn matches(
    m: &mut Machine,
    scope: Scope,
    wanted: impl Fn(Functor) -> bool,
) -> Fallible<Vec<(ModuleId, Functor, PredicateId)>> {
    let mut found = Vec::new();
    for entry in scope.entries(m, wanted) {
        let (module, functor) = (m.database.predicate(entry).module, m.database.predicate(entry).functor);
        found.extend(m.resolve_imported(module, functor)?.map(|id| (module, functor, id)));
    }
    Ok(found)
}

/// The `matches` in a module, and then those that it inherits, which include the built-ins.
fn visible_matches(
    m: &mut Machine,
    module: ModuleId,
    wanted: impl Fn(Functor) -> bool,
) -> Fallible<Vec<(ModuleId, Functor, PredicateId)>> {
    let mut found = matches(m, Scope::Module(module), &wanted)?;
    let mut seen: FxHashSet<Functor> = found.iter().map(|&(_, functor, _)| functor).collect();
    let functors = m.database.predicates().map(|id| m.database.predicate(id).functor);
    let others: Vec<Functor> = functors.filter(|&functor| wanted(functor) && seen.insert(functor)).collect();
    for functor in others {
        found.extend(m.resolve_imported(module, functor)?.map(|id| (module, functor, id)));
    }
    Ok(found)
}

/// There is no table of functors, so these are the ones that have been defined or called as predicates.
fn current_functor(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mut seen = FxHashSet::default();
    let functors: Vec<Functor> = (m.database.predicates().map(|id| m.database.predicate(id).functor))
        .filter(|functor| arguments[0].is_var() || arguments[0] == functor.name().into())
        .filter(|functor| !m.atoms.name(functor.name()).starts_with(names::HIDDEN_PREFIX) && seen.insert(*functor))
        .collect();
    let indicators: Vec<Term> = functors.into_iter().map(|functor| m.indicator(functor)).collect();
    let pattern = m.compound(names::SLASH, arguments);
    m.solutions(pattern, &indicators)
}

fn current_predicate(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (mut scope, indicator) = Scope::of(m, arguments[0], m.context);
    let grammar = indicator.as_struct(names::DOUBLE_SLASH).filter(|_| !m.syntax.iso);
    let extra = if grammar.is_some() { 2 } else { 0 };
    let [mut name, arity] = match indicator.as_struct(names::SLASH).or(grammar) {
        Some(parts) => parts.map(Term::deref),
        None if indicator.is_var() => {
            let general = m.skeleton(Functor::new(names::SLASH, 2));
            m.unify(indicator, general);
            [0, 1].map(|index| general.as_compound().map_or(general, |parts| parts.arg(index)))
        }
        None => return Err(m.type_error("predicate_indicator", indicator)),
    };
    let is_plain_name = name.is_atom();
    if let Scope::Module(module) = scope {
        (scope, name) = Scope::of(m, name, module);
    }
    if !(name.is_var() || name.is_atom()) || !(arity.is_var() || arity.is_integer()) {
        return Err(m.type_error("predicate_indicator", indicator));
    }
    let count = match arity.is_var() {
        true => None,
        false if m.expect_integer(arity)? < 0 => return Err(m.domain_error("not_less_than_zero", arity)),
        false => Some(m.expect_count(arity)?.saturating_add(extra).min(Functor::MAX_ARITY)),
    };
    if let (Scope::Module(module), Some(name), Some(count)) = (scope, name.as_atom(), count) {
        let found = m.resolve_imported(module, Functor::new(name, count))?;
        let is_library = |id| m.database.module(m.database.predicate(id).module).is_library;
        return Ok(found.is_some_and(|id| !(m.syntax.iso && is_library(id))));
    }
    let wanted = |functor: Functor| {
        name.as_atom().is_none_or(|name| name == functor.name())
            && count.map_or(functor.arity() >= extra, |count| count == functor.arity())
    };
    let is_unqualified = arguments[0].deref() == indicator && is_plain_name;
    let found = match scope {
        Scope::Module(module) if is_unqualified && !m.syntax.iso => visible_matches(m, module, wanted)?,
        _ => matches(m, scope, wanted)?,
    };
    let mut solutions = Vec::new();
    for (module, functor, _) in found {
        let parts = [Scope::Module(module).name(m), functor.name().into(), Term::count(functor.arity() - extra)];
        solutions.push(m.structure(names::TUPLE, parts));
    }
    let pattern = m.heap.structure(names::TUPLE, [scope.name(m), name, arity]);
    m.solutions(pattern, &solutions)
}

/// Unifies `head` with the most general head of each predicate that it may stand for, and `fact` with each term
/// that `facts` gives for that predicate.
fn describe(
    m: &mut Machine,
    [head, fact]: [Term; 2],
    autoload: bool,
    facts: impl Fn(&mut Machine, ModuleId, PredicateId) -> Vec<Term>,
) -> Solved {
    let (scope, head) = Scope::of(m, head, m.context);
    let found = match (scope, head.functor()) {
        (Scope::Module(module), Some(functor)) => {
            if autoload && m.resolve(module, functor)?.is_none() {
                ferrolog_loader::folders::autoload_from_folder(m, module, functor)?;
            }
            let id = if autoload { m.resolve(module, functor)? } else { m.resolve_imported(module, functor)? };
            id.map(|id| (module, functor, id)).into_iter().collect()
        }
        (_, None) if !head.is_var() => return Ok(false),
        (_, known) => matches(m, scope, |functor| known.is_none_or(|known| known == functor))?,
    };
    let mut solutions = Vec::new();
    for (module, functor, id) in found {
        let (name, general) = (Scope::Module(module).name(m), m.skeleton(functor));
        for candidate in facts(m, module, id) {
            if m.can_unify(candidate, fact) {
                solutions.push(m.structure(names::TUPLE, [name, general, candidate]));
            }
        }
    }
    let pattern = m.heap.structure(names::TUPLE, [scope.name(m), head.as_goal(), fact]);
    m.solutions(pattern, &solutions)
}

fn current_head(m: &mut Machine, arguments: &[Term]) -> Solved {
    describe(m, [arguments[1], arguments[0]], false, |m, module, id| {
        let is_hidden = m.is_built_in(id) && module != ModuleId::SYSTEM;
        if is_hidden { Vec::new() } else { vec![m.database.predicate(id).functor.name().into()] }
    })
}

fn source_file(m: &mut Machine, arguments: &[Term]) -> Solved {
    describe(m, [arguments[0], arguments[1]], false, |m, _, id| {
        let file = m.database.predicate(m.database.home(id)).file;
        file.map(|file| file_atom(m, file)).into_iter().collect()
    })
}

fn predicate_property(m: &mut Machine, arguments: &[Term]) -> Solved {
    if arguments[1].as_atom().is_some_and(|name| m.atoms.name(name) == "undefined") {
        let (module, head) = m.strip_module(arguments[0], m.context);
        let Some(functor) = head.functor() else { return Ok(false) };
        return Ok(m.resolve(module, functor)?.is_none());
    }
    if let Some(answer) = property_of_name(m, arguments[0], arguments[1])? {
        return Ok(answer);
    }
    describe(m, [arguments[0], arguments[1]], true, |m, seen_from, id| {
        properties(m, Subject { id, seen_from }, arguments[1])
    })
}

/// Answers for the properties that a name has while the module neither defines nor imports it.
fn property_of_name(m: &mut Machine, head: Term, property: Term) -> Fallible<Option<bool>> {
    let (module, head) = m.strip_module(head, m.context);
    let functor = head.functor().filter(|functor| *functor != Functor::new(names::COLON, 2));
    let Some((functor, property)) = functor.zip(property.as_compound().filter(|it| it.arity() == 1)) else {
        return Ok(None);
    };
    let value = match &*m.atoms.shared_name(property.name()) {
        "implementation_module" if is_unimplemented(m, module, functor)? => m.database.module(module).name.into(),
        "autoload" if m.database.meaning(module, functor) == Meaning::Autoloaded => {
            let found = m.resolve(module, functor)?.filter(|&id| !m.is_built_in(id));
            let Some(file) = found.and_then(|id| m.database.predicate(m.database.home(id)).file) else {
                return Ok(None);
            };
            file_atom(m, file)
        }
        _ => return Ok(None),
    };
    Ok(Some(m.unify(property.arg(0), value)))
}

/// Whether a name means nothing in a module. As in SWI-Prolog, no library is sought while the flag `unknown` is `fail`.
fn is_unimplemented(m: &mut Machine, module: ModuleId, functor: Functor) -> Fallible<bool> {
    let found = match m.database.unknown_in(module) {
        Unknown::Fail => m.resolve_imported(module, functor)?,
        Unknown::Error | Unknown::Warning => m.resolve(module, functor)?,
    };
    Ok(found.is_none())
}

/// The predicate that a property is asked of, and the module from which it is seen.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    id: PredicateId,
    seen_from: ModuleId,
}

impl Subject {
    fn named(self, m: &Machine) -> &Predicate {
        m.database.predicate(self.id)
    }

    /// The predicate that holds its clauses.
    fn home(self, m: &Machine) -> &Predicate {
        m.database.predicate(m.database.home(self.id))
    }

    fn module(self, m: &Machine) -> &Module {
        m.database.module(self.named(m).module)
    }

    fn is_foreign(self, m: &Machine) -> bool {
        matches!(self.named(m).definition, Definition::Builtin(_))
    }

    fn has_option(self, m: &Machine, option: TableOptions) -> bool {
        self.named(m).table_options.contains(option)
    }

    fn is_tabled(self, m: &Machine) -> bool {
        matches!(self.named(m).role, Role::Tabled(_))
    }

    fn is_iso(self, m: &Machine) -> bool {
        let functor = self.named(m).functor;
        m.is_built_in(self.id) && is_iso_core(m.atoms.name(functor.name()), functor.arity())
    }

    fn place(self, m: &Machine) -> Option<Place> {
        self.home(m).clauses().next()?.place
    }

    /// Leaves out the clause that follows `=>` rules.
    fn clause_count(self, m: &Machine) -> usize {
        self.home(m).clause_count().saturating_sub(self.home(m).single_sided.into())
    }
}

type Test = fn(Subject, &Machine) -> bool;
pub(crate) type PropertyValue = fn(Subject, &mut Machine) -> Option<Term>;

/// The properties that are atoms.
const FLAGS: &[(&str, Test)] = &[
    ("interpreted", |subject, m| !subject.is_foreign(m)),
    ("visible", |_, _| true),
    ("built_in", |subject, m| m.is_built_in(subject.id)),
    ("system", |subject, m| m.is_built_in(subject.id)),
    ("foreign", Subject::is_foreign),
    ("static", |subject, m| !subject.home(m).dynamic),
    ("dynamic", |subject, m| subject.home(m).dynamic),
    ("thread_local", |subject, m| subject.home(m).is_thread_local),
    ("discontiguous", |subject, m| subject.named(m).discontiguous),
    ("transparent", |subject, m| {
        subject.named(m).is_transparent || meta_arguments(m, subject.id).iter().any(|&it| it != MetaArgument::Plain)
    }),
    ("quasi_quotation_syntax", |subject, m| subject.named(m).parses_quotations),
    ("multifile", |subject, m| subject.named(m).multifile),
    ("exported", |subject, m| subject.module(m).exports.contains(&subject.named(m).functor)),
    ("iso", Subject::is_iso),
    ("ssu", |subject, m| subject.home(m).single_sided),
    ("det", |subject, m| subject.named(m).is_det),
    ("tabled", Subject::is_tabled),
    ("incremental", |subject, m| {
        subject.has_option(m, TableOptions::INCREMENTAL) && !subject.has_option(m, TableOptions::MONOTONIC)
    }),
    ("monotonic", |subject, m| subject.has_option(m, TableOptions::MONOTONIC)),
    ("defined", |_, _| true),
];

/// The properties that have an argument.
const VALUES: &[(&str, PropertyValue)] = &[
    ("implementation_module", |subject, m| Some(subject.module(m).name.into())),
    ("imported_from", |subject, m| {
        (subject.named(m).module != subject.seen_from).then(|| subject.module(m).name.into())
    }),
    ("number_of_clauses", |subject, m| (!subject.is_foreign(m)).then(|| Term::count(subject.clause_count(m)))),
    ("number_of_rules", |subject, m| {
        let rules = m.database.predicate(m.database.home(subject.id)).clauses().filter(|clause| clause.is_rule());
        let added = m.database.predicate(m.database.home(subject.id)).single_sided;
        (!subject.is_foreign(m)).then(|| Term::count(rules.count().saturating_sub(added.into())))
    }),
    ("file", |subject, m| subject.place(m).map(|place| file_atom(m, place.file))),
    ("line_count", |subject, m| subject.place(m).map(|place| Term::int(place.line.into()))),
    ("tabled", |subject, m| {
        let kind = if subject.has_option(m, TableOptions::SUBSUMPTIVE) { "subsumptive" } else { "variant" };
        subject.is_tabled(m).then(|| m.atom(kind))
    }),
    ("tabled", |subject, m| {
        let kind = if subject.has_option(m, TableOptions::MONOTONIC) { "monotonic" } else { "incremental" };
        (subject.is_tabled(m) && subject.has_option(m, TableOptions::INCREMENTAL)).then(|| m.atom(kind))
    }),
    ("tabled", |subject, m| {
        (subject.is_tabled(m) && subject.has_option(m, TableOptions::LAZY)).then(|| m.atom("lazy"))
    }),
    ("meta_predicate", |subject, m| meta_head(m, subject.id)),
    ("last_modified_generation", |subject, m| {
        (!subject.is_foreign(m)).then(|| Term::count(subject.home(m).last_change as usize))
    }),
    ("size", |subject, m| Some(Term::count(subject.home(m).bytes()))),
];

/// The properties of a predicate, or only those with the name of `wanted`.
fn properties(m: &mut Machine, subject: Subject, wanted: Term) -> Vec<Term> {
    let wanted = wanted.functor().map(|functor| m.atoms.shared_name(functor.name()));
    let is_wanted = |name: &str| wanted.as_deref().is_none_or(|wanted| wanted == name);
    let mut found = Vec::new();
    for (name, holds) in FLAGS.iter().filter(|(name, _)| is_wanted(name)) {
        if holds(subject, m) {
            found.push(m.atom(name));
        }
    }
    for (name, value) in VALUES.iter().filter(|(name, _)| is_wanted(name)) {
        found.extend(value(subject, m).map(|value| m.term(name, &[value])));
    }
    found
}

/// The head of a predicate's `meta_predicate/1` declaration.
fn meta_head(m: &mut Machine, id: PredicateId) -> Option<Term> {
    let meta = meta_arguments(m, id);
    let specifier = |usage: &MetaArgument| match *usage {
        MetaArgument::Plain => names::QUESTION.into(),
        MetaArgument::Closure(extra) => Term::int(extra.into()),
        MetaArgument::Existential => names::CARET.into(),
        MetaArgument::Grammar => names::DOUBLE_SLASH.into(),
        MetaArgument::Qualified => names::COLON.into(),
    };
    let specifiers: Vec<Term> = meta.iter().map(specifier).collect();
    let name = m.database.predicate(id).functor.name();
    meta.iter().any(|&usage| usage != MetaArgument::Plain).then(|| m.compound(name, &specifiers))
}
