//! What the user asks about: `fact`, `fact/2`, `expr//1`, `lists:append/3` or `down(+, -)`.

use ferrolog_runtime::database::{Definition, ModuleId, PredicateId};
use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::reader::{Diagnostic, read_term};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Functor, Machine, Term};

use crate::naming::{self, own_predicates};
use crate::program::ProgramEffects;
use crate::spelling::nearest;
use crate::{Given, Roots};

/// A predicate to explain.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The predicate.
    pub predicate: PredicateId,
    /// What it is given, if not what the program gives it.
    pub modes: Option<Vec<Given>>,
}

fn given(m: &Machine, mode: Term) -> Option<Given> {
    Some(match m.atoms.name(mode.deref().as_atom()?) {
        "+" | "++" | "in" | "ground" => Given::Ground,
        "-" | "--" | "out" => Given::Output,
        "?" | "@" | "any" => Given::Any,
        "int" => Given::Int,
        "float" => Given::Float,
        _ => return None,
    })
}

/// A name, and what is said of its arguments.
struct Request {
    module: Option<ModuleId>,
    name: Atom,
    arity: Option<usize>,
    modes: Option<Vec<Given>>,
}

fn request(m: &mut Machine, text: &str) -> Option<Request> {
    let parsed = read_term(text, &m.operators, m.syntax).ok()?;
    let (term, _) = m.term_of(&parsed).ok()?;
    let (module, term) = m.strip_module(term, ModuleId::USER);
    let own = |module: ModuleId| Some(module).filter(|&module| module != ModuleId::USER);
    if let Some(name) = term.as_atom() {
        return Some(Request { module: own(module), name, arity: None, modes: None });
    }
    if matches!(term.functor()?.name(), names::SLASH | names::DOUBLE_SLASH) {
        let (module, functor) = m.expect_indicator(term, module).ok()?;
        return Some(Request { module: own(module), name: functor.name(), arity: Some(functor.arity()), modes: None });
    }
    let modes: Vec<Given> = term.arguments().map(|mode| given(m, mode)).collect::<Option<_>>()?;
    Some(Request { module: own(module), name: term.functor()?.name(), arity: Some(modes.len()), modes: Some(modes) })
}

impl Subject {
    /// The predicates that `text` names: the program's own, or failing that a library's.
    pub fn parse(m: &mut Machine, rehearsal: &Rehearsal, text: &str) -> Result<Vec<Subject>, Diagnostic> {
        let Request { module, name, arity, modes } = request(m, text).ok_or_else(|| {
            Diagnostic::error(format!("`{text}` does not name a predicate"))
                .with_hint("write `NAME/ARITY`, or `NAME(+, -)` with `+` for ground, `-` for an output and `?` for any")
        })?;
        let own = own_predicates(m);
        let is_named = |&id: &PredicateId| {
            let predicate = m.database.predicate(id);
            predicate.functor.name() == name
                && arity.is_none_or(|arity| arity == predicate.functor.arity())
                && module.is_none_or(|module| module == predicate.module)
        };
        let mut found: Vec<PredicateId> = own.iter().copied().filter(is_named).collect();
        if let (true, Some(arity)) = (found.is_empty(), arity) {
            found.extend(m.resolve(module.unwrap_or(ModuleId::USER), Functor::new(name, arity)).ok().flatten());
        }
        match found[..] {
            [] => {
                let name_of = |&id: &PredicateId| m.atoms.name(m.database.predicate(id).functor.name());
                let hint = nearest(m.atoms.name(name), own.iter(), |id| name_of(id))
                    .map(|&id| format!("did you mean `{}`?", naming::indicator(m, id)));
                let inference = ProgramEffects::of(m, rehearsal, &Roots::Everything).inference;
                let is_asserted = inference.updated.iter().any(|functor| functor.name() == name);
                let message = match is_asserted || inference.effects.may(Effects::LOADS) || rehearsal.doubt.is_some() {
                    true => format!("the build has seen no clauses of `{text}`, so any that it gets are interpreted"),
                    false => format!("the program has no predicate `{text}`"),
                };
                Err(Diagnostic { hint, ..Diagnostic::error(message) })
            }
            [id] if matches!(m.database.predicate(id).definition, Definition::Builtin(_)) => {
                Err(Diagnostic::error(format!("`{}` is built in, so it has no clauses", naming::indicator(m, id))))
            }
            _ => Ok(found.into_iter().map(|predicate| Subject { predicate, modes: modes.clone() }).collect()),
        }
    }
}
