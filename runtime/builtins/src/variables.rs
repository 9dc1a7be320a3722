//! The variables of terms: listing and numbering them, and comparing terms up to their instantiation.

use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Atom, CycleGuard, Fallible, Heap, Solved, Stop, Term, Variables, names};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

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
    let mut variables = Variables::default();
    variables.add_all(heap, term);
    let variables = heap.list_of(&variables, tail, |_, var| var);
    Ok(heap.unify_in_line(list, variables))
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
    let (mut on_left, mut on_right, mut guard) = (Variables::default(), Variables::default(), CycleGuard::new(heap));
    let mut waiting = SmallVec::<[(Term, Term); 16]>::new();
    waiting.push((left, right));
    while let Some((left, right)) = waiting.pop() {
        let (left, right) = (left.deref(), right.deref());
        if let (Some(a), Some(b)) = (left.as_compound(), right.as_compound()) {
            if a.functor() != b.functor() {
                return false;
            } else if guard.enter((left, right)) {
                let pairs = a.cells().iter().zip(b.cells()).rev();
                pairs.filter(|(a, b)| a != b || a.is_pointer()).for_each(|(&a, &b)| waiting.push((a, b)));
            }
        } else if left.is_var() && left.tag() == right.tag() {
            let (known, position) = (on_left.len(), on_left.add(left));
            if on_right.add(right) != position {
                return false;
            } else if position == known && left.is_attributed() {
                waiting.extend(left.attributes().zip(right.attributes()));
            }
        } else if !heap.identical(left, right) {
            return false;
        }
    }
    true
}

/// Whether these are all different variables.
fn distinct_variables(terms: &[Term]) -> bool {
    let mut seen = Variables::default();
    terms.iter().map(|term| term.deref()).enumerate().all(|(index, term)| term.is_var() && seen.add(term) == index)
}

fn subsumes_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (mut fixed, checkpoint) = (Variables::default(), m.checkpoint());
    fixed.add_all(m, arguments[1]);
    let subsumes = m.unify(arguments[0], arguments[1]) && distinct_variables(&fixed);
    let woke = m.has_pending();
    m.roll_back(checkpoint);
    if subsumes && woke {
        let unification = m.compound(names::EQUALS, arguments);
        let refused = m.structure(names::NOT_PROVABLE, [unification]);
        return Err(Stop::Call(m.structure(names::NOT_PROVABLE, [refused])));
    }
    Ok(subsumes)
}

/// `?=/2`.
fn is_decided(m: &mut Machine, arguments: &[Term]) -> Solved {
    let checkpoint = m.checkpoint();
    let unified = m.unify_checked(arguments[0], arguments[1]).inspect_err(|_| m.commit(checkpoint))?;
    m.roll_back(checkpoint);
    Ok(!unified || m.identical(arguments[0], arguments[1]))
}

/// The newest binding comes first.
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
    parts.iter().all(|part| part.is_plain_var()) && distinct_variables(&parts)
}

/// `copy_term/4`: renames the variables of the first argument, and shares all others.
fn copy_variables(m: &mut Machine, arguments: &[Term], keep_attributes: bool) -> Solved {
    let renamed: FxHashSet<Term> = m.variables(arguments[0]).into_iter().collect();
    let (both, wanted) = (m.cons(arguments[0], arguments[1]), m.cons(arguments[2], arguments[3]));
    let copy = m.rename(both, Some(&renamed), keep_attributes);
    Ok(m.unify(wanted, copy))
}
