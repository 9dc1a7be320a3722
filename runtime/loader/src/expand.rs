//! Term expansion, grammar rules and goal expansion.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{Definition, Meaning, MetaArgument, ModuleId, PredicateId};
use ferrolog_engine::flags::changed_flag;
use ferrolog_engine::form::{Control, translate_rule};
use ferrolog_term::{Atom, Fallible, Functor, Term, names};

use crate::Loader;
use crate::functions::{expand_clause_functions, expand_functions};
use crate::read::directive_of;
use crate::rehearsal::ask;
use crate::variables::{in_scope, note_argument, note_preceding};

/// Goals nested deeper than this in control constructs or in their own expansions are left as they are.
const MAX_DEPTH: usize = 100;

/// The definitions of a hook that apply to `module`, nearest first.
pub(crate) fn hooks(m: &Machine, name: Atom, module: ModuleId) -> Vec<PredicateId> {
    let mut found = Vec::new();
    if m.database.module(module).is_library {
        return found;
    }
    for module in m.database.lineage(module) {
        for arity in [4, 2] {
            if let Some(id) = m.database.find(module, Functor::new(name, arity))
                && m.database.predicate(id).clause_count() > 0
            {
                found.push(id);
            }
        }
    }
    found
}

/// Whether any hook applies to the module that is being loaded.
pub(crate) fn has_expansion_hooks(m: &Machine) -> bool {
    [names::TERM_EXPANSION, names::GOAL_EXPANSION]
        .iter()
        .any(|&name| !hooks(m, name, Loader::of(m).module()).is_empty())
}

fn call_hook(m: &mut Machine, hook: PredicateId, term: Term) -> Fallible<Option<Term>> {
    let (result, predicate) = (m.new_var(), m.database.predicate(hook));
    let (functor, module) = (predicate.functor, predicate.module);
    // With four arguments, each of the two terms is followed by its layout, which is left unbound.
    let goal = m.build(functor, |index, layout| match index {
        0 => term,
        _ if index == functor.arity() / 2 => result,
        _ => layout,
    });
    Ok(ask(m, goal, module)?.then(|| result.deref()))
}

/// The clauses and directives that a term read in `module` stands for.
pub fn expand_term(m: &mut Machine, term: Term, module: ModuleId) -> Fallible<Vec<Term>> {
    let mut terms = vec![term.deref()];
    for hook in hooks(m, names::TERM_EXPANSION, module) {
        for term in std::mem::take(&mut terms) {
            let expanded = if term.is_var() { None } else { call_hook(m, hook, term)? };
            match expanded.and_then(Term::as_list) {
                Some(list) => terms.extend(list),
                None => terms.push(expanded.unwrap_or(term)),
            }
        }
    }
    for term in &mut terms {
        if let Some([head, body]) = term.as_struct(names::GRAMMAR_ARROW) {
            *term = translate_rule(m, head, body)?;
        }
        if drops_debugging(m) || !hooks(m, names::GOAL_EXPANSION, module).is_empty() {
            *term = in_scope(m, |m| expand_goals_in(m, *term, module))?;
        }
        *term = expand_clause_functions(m, *term, module)?;
    }
    Ok(terms)
}

/// Expands the goals of a rule or a directive.
fn expand_goals_in(m: &mut Machine, term: Term, module: ModuleId) -> Fallible<Term> {
    let (home, plain) = m.strip_module(term, module);
    let expanded = if let Some([head, body]) = plain.as_struct(names::NECK) {
        note_preceding(m, head);
        let body = expand_goal(m, body, home)?;
        m.structure(names::NECK, [head, body])
    } else if let Some([mut left, body]) = plain.as_struct(names::SINGLE_SIDED) {
        note_preceding(m, left);
        if let Some([head, guard]) = left.deref().as_struct(names::COMMA) {
            let guard = expand_goal(m, guard, home)?;
            left = m.structure(names::COMMA, [head, guard]);
        }
        let body = expand_goal(m, body, home)?;
        m.structure(names::SINGLE_SIDED, [left, body])
    } else if let Some(goal) = directive_of(plain) {
        let goal = expand_goal(m, goal, home)?;
        m.structure(names::NECK, [goal])
    } else {
        return Ok(term);
    };
    Ok(if plain == term { expanded } else { m.qualified(home, expanded) })
}

/// `expand_goal/2`.
pub fn expand_goal(m: &mut Machine, goal: Term, module: ModuleId) -> Fallible<Term> {
    let expand = |m: &mut Machine| expand_body(m, goal, module, &mut Vec::new(), 0);
    let goal = if m.fits_as_tree(goal) { in_scope(m, expand)? } else { goal };
    expand_functions(m, goal, module)
}

/// `body` fits as a tree. `ancestors` are the goals that it is an expansion of, which are not expanded again.
fn expand_body(
    m: &mut Machine,
    body: Term,
    module: ModuleId,
    ancestors: &mut Vec<Term>,
    depth: usize,
) -> Fallible<Term> {
    let (mut goals, mut rest) = (Vec::new(), body.deref());
    if depth == MAX_DEPTH {
        return Ok(body);
    }
    while let Some([first, second]) = rest.as_struct(names::COMMA) {
        let expanded = in_scope(m, |m| expand_body(m, first, module, ancestors, depth + 1))?;
        note_preceding(m, expanded);
        goals.push(expanded);
        rest = second.deref();
    }
    let last = expand_one(m, rest, module, ancestors, depth + 1)?;
    Ok(goals.into_iter().rev().fold(last, |rest, goal| m.structure(names::COMMA, [goal, rest])))
}

fn expand_one(
    m: &mut Machine,
    goal: Term,
    module: ModuleId,
    ancestors: &mut Vec<Term>,
    depth: usize,
) -> Fallible<Term> {
    let Some(functor) = goal.functor() else { return Ok(goal) };
    let (inner_module, inner) = m.strip_module(goal, module);
    if inner != goal {
        let inner = expand_body(m, inner, inner_module, ancestors, depth)?;
        return Ok(m.qualified(inner_module, inner));
    }
    for hook in hooks(m, names::GOAL_EXPANSION, module) {
        if ancestors.iter().any(|&ancestor| m.identical(ancestor, goal)) {
            break;
        }
        if let Some(expanded) = call_hook(m, hook, goal)? {
            if !m.fits_as_tree(expanded) {
                return Ok(expanded);
            }
            ancestors.push(goal);
            let expanded = expand_body(m, expanded, module, ancestors, depth);
            ancestors.pop();
            return expanded;
        }
    }
    if let Some(constant) = optimised_away(m, module, functor) {
        return Ok(constant.into());
    }
    // A declaration may come before the clauses.
    let declared = m.database.find(module, functor).filter(|&id| m.database.predicate(id).meta.is_some());
    let meta = declared.or(m.resolve(module, functor)?).map(|id| meta_arguments(m, id)).unwrap_or_default();
    if meta.is_empty() {
        return Ok(goal);
    }
    let mut arguments: Vec<Term> = goal.arguments().collect();
    for (position, (argument, usage)) in arguments.iter_mut().zip(meta).enumerate() {
        note_argument(m, goal, position);
        *argument = match usage {
            MetaArgument::Closure(0) => in_scope(m, |m| expand_body(m, *argument, module, ancestors, depth))?,
            MetaArgument::Closure(extra) => expand_closure(m, (*argument, extra), module, ancestors, depth)?,
            MetaArgument::Existential => {
                let expanded = expand_body(m, *argument, module, ancestors, depth)?;
                let new = new_variables(m, expanded, *argument);
                new.into_iter().fold(expanded, |goal, variable| m.structure(names::CARET, [variable, goal]))
            }
            MetaArgument::Plain | MetaArgument::Grammar | MetaArgument::Qualified => continue,
        };
    }
    if let Some((Control::Disjunction, [first, _])) = Control::of(goal)
        && is_conditional(arguments[0])
        && !is_conditional(first)
    {
        // The other branch must not become its else.
        arguments[0] = m.structure(names::COMMA, [arguments[0], names::TRUE.into()]);
    }
    Ok(m.compound(functor.name(), &arguments))
}

fn is_conditional(goal: Term) -> bool {
    matches!(Control::of(goal.deref()), Some((Control::Conditional, _)))
}

/// The variables of an expansion that its original lacks.
fn new_variables(m: &mut Machine, expanded: Term, original: Term) -> Vec<Term> {
    let both = m.cons(original, expanded);
    m.variables(both).split_off(m.variables(original).len())
}

/// Expands a closure that is called with `extra` more arguments. If those are not simply the last of its expansion,
/// the result is a lambda expression.
fn expand_closure(
    m: &mut Machine,
    (closure, extra): (Term, u8),
    module: ModuleId,
    ancestors: &mut Vec<Term>,
    depth: usize,
) -> Fallible<Term> {
    let (home, plain) = m.strip_module(closure, module);
    let Some(functor) = plain.functor().filter(|functor| functor.name() != names::COLON) else {
        return Ok(closure);
    };
    let parameters: Vec<Term> = (0..extra).map(|_| m.new_var()).collect();
    let goal = m.compound(functor.name(), &[plain.arguments().collect(), parameters.clone()].concat());
    note_preceding(m, goal);
    let expanded = expand_body(m, goal, home, ancestors, depth)?;
    if m.identical(expanded, goal) {
        return Ok(closure);
    }
    let arguments: Vec<Term> = expanded.arguments().collect();
    let shortened = expanded.functor().zip(arguments.strip_suffix(&parameters[..]));
    let shortened = shortened.map(|(functor, leading)| m.compound(functor.name(), leading));
    let result = shortened.filter(|&short| new_variables(m, short, plain).is_empty()).unwrap_or_else(|| {
        let shared = m.heap.list(m.variables(plain));
        let head = [m.structure(names::CURLY, [shared]), m.list(parameters)];
        let head = m.structure(names::SLASH, head);
        m.term(">>", &[head, expanded])
    });
    Ok(if home == module { result } else { m.qualified(home, result) })
}

/// What the flag `optimise` makes of a goal that is imported from `library(debug)`.
fn optimised_away(m: &mut Machine, module: ModuleId, functor: Functor) -> Option<Atom> {
    let constant = match (m.atoms.name(functor.name()), functor.arity()) {
        ("debug", 3) | ("assertion", 1) => names::TRUE,
        ("debugging", 1) => names::FAIL,
        _ => return None,
    };
    let is_provided = matches!(m.database.meaning(module, functor), Meaning::Provided(_));
    (is_provided && drops_debugging(m)).then_some(constant)
}

fn drops_debugging(m: &mut Machine) -> bool {
    let choice = changed_flag(m, "optimise_debug");
    choice == Some(names::TRUE.into()) || m.flags.file.optimise && choice != Some(names::FALSE.into())
}

/// What a predicate does with each argument; nothing if it has no declaration.
pub fn meta_arguments(m: &Machine, id: PredicateId) -> Vec<MetaArgument> {
    let predicate = m.database.predicate(id);
    let Definition::Builtin(builtin) = predicate.definition else {
        return predicate.meta.as_deref().unwrap_or_default().to_vec();
    };
    let meta = |mode: char| match (mode, mode.to_digit(10)) {
        (_, Some(2)) if predicate.functor.name() == names::PHRASE => MetaArgument::Grammar,
        (_, Some(extra)) => MetaArgument::Closure(extra as u8),
        ('^', None) => MetaArgument::Existential,
        (':', None) => MetaArgument::Qualified,
        _ => MetaArgument::Plain,
    };
    builtin.modes().map(meta).collect()
}
