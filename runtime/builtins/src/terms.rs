//! Taking terms apart, building them, copying them and changing their arguments.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{Compound, Fallible, Heap, Solved, Stop, Term, View, names};

use crate::compare::is_atom;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("functor(?,-,-)", |m, a| functor(m, a[0], a[1], a[2])).pure(),
    Builtin::semidet("functor(?,-,-,-)", functor_and_type).pure(),
    Builtin::semidet("arg(+,+,?)", arg).pure(),
    Builtin::control("$$arguments(-,+,?)", |m| arguments_from(m, 0, m.arguments().map(Term::deref))).pure(),
    Builtin::det("=..(?,?)", univ).pure(),
    Builtin::det("compound_name_arity(?,-,-)", compound_name_arity).pure(),
    Builtin::det("compound_name_arguments(?,-,?)", compound_name_arguments).pure(),
    Builtin::det("copy_term(@,?)", |m, a| copy(m, a, true)).pure(),
    Builtin::det("copy_term_nat(@,?)", |m, a| copy(m, a, false)).pure(),
    Builtin::det("duplicate_term(@,?)", duplicate_term).pure(),
    Builtin::semidet("setarg(+,+,@)", |m, a| {
        change_argument(m, a, |m, compound, index, value| m.set_argument(compound, index, value))
    })
    .does(Effects::CHANGES_TERMS),
    Builtin::semidet("nb_linkarg(+,+,@)", |m, a| change_argument(m, a, Machine::link_term))
        .does(Effects::CHANGES_TERMS.and(Effects::KEEPS_CHANGES)),
    Builtin::semidet("nb_setarg(+,+,@)", |m, a| change_argument(m, a, Machine::link_copy))
        .does(Effects::CHANGES_TERMS.and(Effects::KEEPS_CHANGES)),
    // For the libraries, on terms that only they can see. So a program that uses them is optimised as if it did not.
    Builtin::semidet("$setarg(+,+,@)", |m, a| {
        change_argument(m, a, |m, compound, index, value| m.set_argument(compound, index, value))
    })
    .does(Effects::CHANGES_OWN_TERMS),
    Builtin::semidet("$nb_linkarg(+,+,@)", |m, a| change_argument(m, a, Machine::link_term))
        .does(Effects::CHANGES_OWN_TERMS),
    Builtin::semidet("$nb_setarg(+,+,@)", |m, a| change_argument(m, a, Machine::link_own_copy))
        .does(Effects::CHANGES_OWN_TERMS),
    Builtin::semidet("$same_term(@,@)", same_term).pure(),
    Builtin::semidet("blob(@,-)", blob).pure(),
    Builtin::semidet("current_atom(-)", current_atom).does(Effects::READS_STATE),
    Builtin::semidet("same_term(@,@)", same_term).does(Effects::SEES_IDENTITY),
];

fn same_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    Ok(arguments[0] == arguments[1] || arguments[0].is_atomic() && m.identical(arguments[0], arguments[1]))
}

/// `functor/3`, on dereferenced terms.
#[inline]
pub fn functor(m: &mut Machine, term: Term, name: Term, arity: Term) -> Solved {
    match term.name_and_arity() {
        Some([its_name, its_arity]) => Ok(m.unify(name, its_name) && m.unify(arity, its_arity)),
        None if term.is_compound() => Err(needs_arguments(m, term)),
        None => m.most_general(name, arity).map(|made| m.unify(term, made)),
    }
}

/// `name(items...)` for a list of `items`.
fn compound_of_list(heap: &mut Heap, name: Term, items: Term) -> Fallible<Term> {
    let mut items = heap.expect_list(items)?;
    let functor = heap.room_for_compound(name, items.len())?;
    Ok(heap.build(functor, |_, var| items.next().unwrap_or(var)))
}

/// The list of the arguments of `term`.
#[inline]
fn argument_list(heap: &mut Heap, term: Term) -> Fallible<Term> {
    heap.ensure_room(2 * term.arguments().len())?;
    Ok(heap.list(term.arguments()))
}

/// The error for taking `f()` apart as if the result could be told from `f`.
#[cold]
fn needs_arguments(heap: &mut Heap, term: Term) -> Stop {
    heap.domain_error("compound_non_zero_arity", term)
}

/// `functor/4`, whose type tells `f()` from `f`.
fn functor_and_type(m: &mut Machine, arguments: &[Term]) -> Solved {
    let [term, name, arity, kind] = [0, 1, 2, 3].map(|index| arguments[index]);
    let is_known = matches!(kind.as_atom(), Some(names::CALLABLE | names::ATOMIC | names::ATOM | names::COMPOUND));
    if !is_known && !kind.is_var() {
        return Err(m.domain_error("functor_type", kind));
    }
    let is_related = match term.as_compound() {
        Some(_) => compound_name_arity(m, arguments)?,
        None if term.is_var() && name.is_atom() && arity == Term::int(0) => match kind.as_atom() {
            None => return Err(m.instantiation_error()),
            Some(names::COMPOUND) => compound_name_arity(m, arguments)?,
            Some(_) => m.unify(term, name),
        },
        None => functor(m, term, name, arity)?,
    };
    let (term, kind) = (term.deref(), kind.deref());
    Ok(is_related
        && match kind.as_atom() {
            Some(names::CALLABLE) => term.is_symbol() || term.is_compound(),
            _ if term.is_compound() => m.unify(kind, names::COMPOUND.into()),
            _ => m.unify(kind, if term.is_symbol() { names::ATOM } else { names::ATOMIC }.into()),
        })
}

fn arg(m: &mut Machine, arguments: &[Term]) -> Solved {
    match arguments[1].argument_at(arguments[0]) {
        Some(argument) => m.unify_checked(arguments[2], argument),
        None => unusual_arg(m, arguments),
    }
}

#[cold]
fn unusual_arg(m: &mut Machine, arguments: &[Term]) -> Solved {
    let position = arguments[0];
    if m.syntax.iso {
        m.expect_count(position)?;
    }
    m.expect_compound(arguments[1])?;
    if position.is_var() {
        return Err(Stop::Call(m.compound(names::ARGUMENTS, arguments)));
    }
    m.expect_count(position).map(|_| false)
}

/// `arg/3` with an unbound position, for the arguments from index `first` on.
fn arguments_from(m: &mut Machine, first: usize, [position, term, pattern]: [Term; 3]) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let [first, position, term, pattern] = m.restore();
        arguments_from(m, first.int_value() as usize, [position, term, pattern])
    }
    let Some(compound) = term.as_compound() else { return m.fail() };
    let may_match = |argument: Term| pattern.is_var() || argument.is_var() || argument.key() == pattern.key();
    let mut candidates = (first..compound.arity()).filter(|&index| may_match(compound.arg(index)));
    let Some(index) = candidates.next() else { return m.fail() };
    // What follows may change the later arguments, so they are not looked at yet.
    if index + 1 < compound.arity() {
        m.push_choice(retry, [Term::count(index + 1), position, term, pattern]);
    }
    let unified = m.unify(position, Term::count(index + 1)) && m.unify(pattern, compound.arg(index));
    m.proceed_if(unified)
}

fn univ(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (term, list) = (arguments[0], arguments[1]);
    m.expect_partial_list(list)?;
    if let Some([name, _]) = term.name_and_arity() {
        let rest = argument_list(m, term)?;
        let whole = m.cons(name, rest);
        return m.unify_checked(list, whole);
    } else if term.is_compound() {
        return Err(needs_arguments(m, term));
    }
    let Some([name, rest]) = list.as_cons().map(|cell| cell.map(Term::deref)) else {
        return Err(m.domain_error("non_empty_list", list));
    };
    let made = match rest {
        Term::NIL if name.is_atomic() => name,
        Term::NIL => return Err(m.type_error("atomic", name)),
        _ => compound_of_list(m, name, rest)?,
    };
    m.unify_checked(term, made)
}

fn compound_name_arity(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        let compound = m.expect_compound(arguments[0])?;
        return Ok(
            m.unify(arguments[1], compound.name().into()) && m.unify(arguments[2], Term::count(compound.arity()))
        );
    }
    let made = match arguments[2].as_small_int() {
        Some(0) => empty_compound(m, arguments[1])?,
        _ => m.most_general(arguments[1], arguments[2])?,
    };
    Ok(m.unify(arguments[0], made))
}

fn empty_compound(heap: &mut Heap, name: Term) -> Fallible<Term> {
    heap.expect_atom(name).map(|name| heap.structure(name, []))
}

fn compound_name_arguments(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (term, name, list) = (arguments[0], arguments[1], arguments[2]);
    if term.is_var() {
        let made = if list == Term::NIL { empty_compound(m, name)? } else { compound_of_list(m, name, list)? };
        return Ok(m.unify(term, made));
    }
    let (compound, items) = (m.expect_compound(term)?, argument_list(m, term)?);
    Ok(m.unify(name, compound.name().into()) && m.unify(list, items))
}

fn copy(m: &mut Machine, arguments: &[Term], keep_attributes: bool) -> Solved {
    let copy = m.rename(arguments[0], None, keep_attributes);
    m.unify_checked(arguments[1], copy)
}

fn duplicate_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    let copy = m.duplicate(arguments[0], true);
    Ok(m.unify(arguments[1], copy))
}

#[inline(always)]
fn change_argument(m: &mut Machine, arguments: &[Term], change: fn(&mut Machine, Compound, usize, Term)) -> Solved {
    let index = m.expect_count(arguments[0])?.wrapping_sub(1);
    match arguments[1].as_compound() {
        Some(compound) if index < compound.arity() => change(m, compound, index, arguments[2]),
        _ if arguments[1].is_var() => return Err(m.instantiation_error()),
        _ => return Ok(false),
    }
    Ok(true)
}

/// SWI-Prolog keeps atoms and handles in one table, as blobs of different types.
fn blob(m: &mut Machine, arguments: &[Term]) -> Solved {
    let kind = match arguments[0].view() {
        View::Atom(atom) if m.atoms.is_reserved(atom) => "reserved_symbol",
        View::Atom(_) => "text",
        View::Blob(blob) => blob.kind.name(),
        View::Var(_) | View::Number(_) | View::String(_) | View::Compound(_) => return Ok(false),
    };
    let kind = m.atom(kind);
    Ok(m.unify(arguments[1], kind))
}

fn current_atom(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        return Ok(is_atom(m, arguments[0]));
    }
    if m.serves_requests() {
        let table = m.atom("atoms");
        let error = m.permission_error("access", "table", table);
        return Err(m.with_reason(error, "it holds the atoms of other requests"));
    }
    let atoms: Vec<Term> = m.atoms.iter().map(Term::atom).collect();
    m.solutions(arguments[0], &atoms)
}
