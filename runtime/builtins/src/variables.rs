//! The variables of terms: listing and numbering them, and comparing terms up to their instantiation.

use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Atom, CycleGuard, Fallible, Heap, Solved, Stop, Term, names};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::options::settings;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("term_variables(@,?)", |m, a| term_variables(m, a[0], a[1], Term::NIL)).pure(),
    Builtin::det("term_variables(@,?,?)", |m, a| term_variables(m, a[0], a[1], a[2])).pure(),
    Builtin::det("term_singletons(@,?)", term_singletons).pure(),
    Builtin::semidet("nonground(@,?)", nonground).pure(),
    Builtin::det("numbervars(?)", |m, a| number(m, a[0], Term::int(0), Numbering::default()).map(|_| true)).pure(),
    Builtin::det("numbervars(?,+,-)", numbervars).pure(),
    Builtin::det("numbervars(?,+,-,+)", numbervars).pure(),
    Builtin::semidet("var_number(@,?)", var_number).pure(),
    Builtin::semidet("=@=(@,@)", |m, a| Ok(is_variant(m, a[0], a[1]))).pure(),
    Builtin::semidet("\\=@=(@,@)", |m, a| Ok(!is_variant(m, a[0], a[1]))).pure(),
    Builtin::semidet("subsumes_term(@,@)", subsumes_term).pure(),
    Builtin::semidet("unifiable(@,@,?)", unifiable).pure(),
    Builtin::semidet("?=(@,@)", is_decided).pure(),
    Builtin::semidet("is_most_general_term(@)", |_, a| Ok(is_most_general(a[0]))).pure(),
    Builtin::det("copy_term(@,@,?,?)", |m, a| copy_variables(m, a, true)).pure(),
    Builtin::det("copy_term_nat(@,@,?,?)", |m, a| copy_variables(m, a, false)).pure(),
];

fn term_variables(heap: &mut Heap, term: Term, list: Term, tail: Term) -> Solved {
    if heap.syntax.iso && tail == Term::NIL {
        heap.expect_partial_list(list)?;
    }
    let variables = heap.list_with_tail(heap.variables(term), tail);
    Ok(heap.unify(list, variables))
}

fn term_singletons(m: &mut Machine, arguments: &[Term]) -> Solved {
    let occurrences = ferrolog_io::write::occurrences(m, vec![arguments[0]], |_| false);
    let singletons = m.list(occurrences.into_iter().filter(|&(_, is_repeated)| !is_repeated).map(|(var, _)| var));
    Ok(m.unify(arguments[1], singletons))
}

fn nonground(m: &mut Machine, arguments: &[Term]) -> Solved {
    Ok(m.find_variable(arguments[0], |_| true).is_some_and(|var| m.unify(arguments[1], var)))
}

/// What `numbervars/4` does with an attributed variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OnAttributed {
    Bind,
    Skip,
    Raise,
}

#[derive(Clone, Copy)]
struct Numbering {
    name: Atom,
    singletons: bool,
    attributed: OnAttributed,
}

impl Default for Numbering {
    fn default() -> Numbering {
        Numbering { name: names::NUMBERED_VAR, singletons: false, attributed: OnAttributed::Raise }
    }
}

impl Numbering {
    fn of(m: &mut Machine, options: Term) -> Fallible<Numbering> {
        let mut numbering = Numbering::default();
        let actions = [("bind", OnAttributed::Bind), ("skip", OnAttributed::Skip), ("error", OnAttributed::Raise)];
        for setting in settings(m, options, "numbervars_option")? {
            match &*setting.name {
                "functor_name" => numbering.name = m.expect_atom(setting.value)?,
                "singletons" => numbering.singletons = setting.flag(m)?,
                "attvar" => numbering.attributed = setting.choice(m, &actions)?,
                _ => setting.unknown(m)?,
            }
        }
        Ok(numbering)
    }
}

fn numbervars(m: &mut Machine, arguments: &[Term]) -> Solved {
    let numbering = arguments.get(3).map_or(Ok(Numbering::default()), |&options| Numbering::of(m, options))?;
    let end = number(m, arguments[0], arguments[1], numbering)?;
    Ok(m.unify(arguments[2], end))
}

/// Numbers the variables of `term` from `start`, and returns the next number.
fn number(heap: &mut Heap, term: Term, start: Term, numbering: Numbering) -> Fallible<Term> {
    let (mut next, variables) = (heap.expect_integer(start)?, heap.variables(term));
    if !(Term::MIN_SMALL..=Term::MAX_SMALL - variables.len() as i64).contains(&next) {
        return Err(heap.representation_error("tagged_integer"));
    }
    let occurrences =
        if numbering.singletons { ferrolog_io::write::occurrences(heap, vec![term], |_| false) } else { Vec::new() };
    for (index, var) in variables.into_iter().enumerate() {
        match numbering.attributed {
            OnAttributed::Skip if var.is_attributed() => continue,
            OnAttributed::Raise if var.is_attributed() => {
                return Err(heap.error("type_error", &["free_of_attvar"], &[term]));
            }
            _ => {}
        }
        let label = match occurrences.get(index) == Some(&(var, false)) {
            true => heap.atom("_"),
            false => {
                next += 1;
                Term::int(next - 1)
            }
        };
        let numbered = heap.structure(numbering.name, [label]);
        heap.bind_quietly(var, numbered);
    }
    Ok(Term::int(next))
}

fn var_number(m: &mut Machine, arguments: &[Term]) -> Solved {
    Ok(arguments[0].as_struct(names::NUMBERED_VAR).is_some_and(|[number]| m.unify(arguments[1], number)))
}

/// `=@=/2`: whether the terms are the same but for a renaming of their variables. Attributes count.
pub(crate) fn is_variant(heap: &Heap, left: Term, right: Term) -> bool {
    let (mut renaming, mut taken) = (FxHashMap::default(), FxHashSet::default());
    let (mut guard, mut waiting) = (CycleGuard::new(heap), vec![(left.deref(), right.deref())]);
    while let Some((left, right)) = waiting.pop() {
        if left.is_var() && left.is_attributed() == right.is_attributed() && right.is_var() {
            match renaming.insert(left, right) {
                Some(earlier) if earlier == right => {}
                None if taken.insert(right) => waiting.extend(left.attributes().zip(right.attributes())),
                _ => return false,
            }
        } else if left.key() != right.key() || left.box_words() != right.box_words() {
            return false;
        } else if left.is_compound() && guard.enter((left, right)) {
            waiting.extend(left.arguments().zip(right.arguments()).rev());
        }
    }
    true
}

/// Whether these are all different variables.
fn distinct_variables(terms: impl IntoIterator<Item = Term>) -> bool {
    let mut seen = FxHashSet::default();
    terms.into_iter().map(Term::deref).all(|term| term.is_var() && seen.insert(term))
}

fn subsumes_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (fixed, checkpoint) = (m.variables(arguments[1]), m.checkpoint());
    let subsumes = m.unify(arguments[0], arguments[1]) && distinct_variables(fixed);
    let woke = m.has_pending();
    m.roll_back(checkpoint);
    if subsumes && woke {
        let unification = m.compound(names::EQUALS, arguments);
        let refused = m.structure(names::NOT_PROVABLE, [unification]);
        return Err(Stop::Call(m.structure(names::NOT_PROVABLE, [refused])));
    }
    Ok(subsumes)
}

/// The newest binding comes first.
/// `?=/2`.
fn is_decided(m: &mut Machine, arguments: &[Term]) -> Solved {
    let checkpoint = m.checkpoint();
    let unified = m.unify_checked(arguments[0], arguments[1]).inspect_err(|_| m.commit(checkpoint))?;
    m.roll_back(checkpoint);
    Ok(!unified || m.identical(arguments[0], arguments[1]))
}

fn unifiable(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (mark, checkpoint) = (m.trail_mark(), m.checkpoint());
    let unified = m.unify_checked(arguments[0], arguments[1]).inspect_err(|_| m.commit(checkpoint))?;
    let bindings: Vec<[Term; 2]> = m.bound_since(mark).into_iter().map(|var| [var, var.deref()]).collect();
    m.roll_back(checkpoint);
    let unifier = m.map_list(bindings.into_iter().rev(), Term::NIL, |m, binding| m.structure(names::EQUALS, binding));
    Ok(unified && m.unify(arguments[2], unifier))
}

fn is_most_general(term: Term) -> bool {
    let parts: Vec<Term> = match term.as_list() {
        Some(items) => items.collect(),
        None if term.is_callable() && !term.is_cons() => term.arguments().collect(),
        None => return false,
    };
    parts.iter().all(|part| part.is_plain_var()) && distinct_variables(parts)
}

/// `copy_term/4`: renames the variables of the first argument, and shares all others.
fn copy_variables(m: &mut Machine, arguments: &[Term], keep_attributes: bool) -> Solved {
    let renamed: FxHashSet<Term> = m.variables(arguments[0]).into_iter().collect();
    let (both, wanted) = (m.cons(arguments[0], arguments[1]), m.cons(arguments[2], arguments[3]));
    let copy = m.rename(both, Some(&renamed), keep_attributes);
    Ok(m.unify(wanted, copy))
}
