//! Taking terms apart, building them, copying them and changing their arguments.

use super::Builtin;
use crate::effects::Effects;
use crate::term::{Compound, Functor, names};
use crate::{Fallible, Machine, Next, Solved, Stop, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("functor(?,-,-)", |m, a| m.functor(a[0], a[1], a[2])).pure(),
    Builtin::semidet("functor(?,-,-,-)", functor_and_type).pure(),
    Builtin::semidet("arg(+,+,?)", arg).pure(),
    Builtin::control("$$arguments(-,+,?)", |m| arguments_from(m, 0, m.arguments().map(Term::deref))).pure(),
    Builtin::det("=..(?,?)", univ).pure(),
    Builtin::det("compound_name_arity(?,-,-)", compound_name_arity).pure(),
    Builtin::det("compound_name_arguments(?,-,?)", compound_name_arguments).pure(),
    Builtin::det("copy_term(@,?)", |m, a| copy(m, a, true)).pure(),
    Builtin::det("copy_term_nat(@,?)", |m, a| copy(m, a, false)).pure(),
    Builtin::det("duplicate_term(@,?)", duplicate_term).pure(),
    Builtin::semidet("setarg(+,+,@)", |m, a| change_argument(m, a, Machine::set_argument)).does(Effects::CHANGES_TERMS),
    Builtin::semidet("nb_linkarg(+,+,@)", |m, a| change_argument(m, a, Machine::link_argument))
        .does(Effects::CHANGES_TERMS.and(Effects::KEEPS_CHANGES)),
    Builtin::semidet("nb_setarg(+,+,@)", |m, a| change_argument(m, a, Machine::link_copy))
        .does(Effects::CHANGES_TERMS.and(Effects::KEEPS_CHANGES)),
    // For the libraries, on terms that only they can see. So a program that uses them is optimised as if it did not.
    Builtin::semidet("$setarg(+,+,@)", |m, a| change_argument(m, a, Machine::set_argument))
        .does(Effects::CHANGES_OWN_TERMS),
    Builtin::semidet("$nb_linkarg(+,+,@)", |m, a| change_argument(m, a, Machine::link_argument))
        .does(Effects::CHANGES_OWN_TERMS),
    Builtin::semidet("$nb_setarg(+,+,@)", |m, a| change_argument(m, a, Machine::link_copy))
        .does(Effects::CHANGES_OWN_TERMS),
    Builtin::semidet("$same_term(@,@)", same_term).pure(),
    Builtin::semidet("blob(@,-)", blob).pure(),
    Builtin::semidet("current_atom(-)", current_atom).does(Effects::READS_STATE),
    Builtin::semidet("same_term(@,@)", same_term).does(Effects::SEES_IDENTITY),
];

fn same_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    Ok(arguments[0] == arguments[1] || arguments[0].is_atomic() && m.identical(arguments[0], arguments[1]))
}

impl Term {
    /// The argument that `arg/3` gives for these dereferenced terms, if `position` is in range.
    #[inline(always)]
    pub fn argument_at(self, position: Term) -> Option<Term> {
        let (compound, index) = (self.as_compound()?, (position.as_small_int()? as usize).wrapping_sub(1));
        (index < compound.arity()).then(|| compound.arg(index))
    }

    /// The name and arity that `functor/3` gives for this dereferenced term, unless it is a variable.
    #[inline(always)]
    pub fn name_and_arity(self) -> Option<[Term; 2]> {
        match self.as_compound() {
            Some(compound) => Some([compound.name().into(), Term::count(compound.arity())]),
            None => (!self.is_var()).then_some([self, Term::int(0)]),
        }
    }
}

impl Machine {
    /// `functor/3`, on dereferenced terms.
    #[inline]
    pub fn functor(&mut self, term: Term, name: Term, arity: Term) -> Solved {
        match term.name_and_arity() {
            Some([its_name, its_arity]) => Ok(self.unify(name, its_name) && self.unify(arity, its_arity)),
            None => self.most_general(name, arity).map(|made| self.unify(term, made)),
        }
    }

    /// The term that `functor/3` makes from a dereferenced name and arity.
    pub fn most_general(&mut self, name: Term, arity: Term) -> Fallible<Term> {
        if name.is_var() || arity.is_var() {
            return Err(self.instantiation_error());
        }
        if !name.is_atomic() {
            return Err(self.type_error("atomic", name));
        }
        match self.expect_count(arity)? {
            0 => Ok(name),
            arity => self.room_for_compound(name, arity).map(|functor| self.skeleton(functor)),
        }
    }

    /// The functor of a compound that is about to be made.
    #[inline]
    fn room_for_compound(&mut self, name: Term, arity: usize) -> Fallible<Functor> {
        let name = self.expect_atom(name)?;
        if arity > Functor::MAX_ARITY {
            return Err(self.representation_error("max_arity"));
        }
        self.ensure_room(1 + arity)?;
        Ok(Functor::new(name, arity))
    }

    /// `name(items...)` for a list of `items`.
    fn compound_of_list(&mut self, name: Term, items: Term) -> Fallible<Term> {
        let mut items = self.expect_list(items)?;
        let functor = self.room_for_compound(name, items.len())?;
        Ok(self.build(functor, |_, var| items.next().unwrap_or(var)))
    }

    /// The list of the arguments of `term`.
    #[inline]
    fn argument_list(&mut self, term: Term) -> Fallible<Term> {
        self.ensure_room(2 * term.arguments().len())?;
        Ok(self.list(term.arguments()))
    }

    /// The compound that `term` must be.
    pub fn expect_compound(&mut self, term: Term) -> Fallible<Compound> {
        term.deref().as_compound().ok_or_else(|| self.type_error("compound", term))
    }

    /// `nb_setarg/3`, with `index` counted from zero.
    pub fn link_copy(&mut self, compound: Compound, index: usize, value: Term) {
        let copy = self.duplicate(value, true);
        self.link_argument(compound, index, copy);
    }
}

fn functor_and_type(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !m.functor(arguments[0], arguments[1], arguments[2])? {
        return Ok(false);
    }
    let (term, kind) = (arguments[0].deref(), arguments[3].deref());
    match kind.as_atom() {
        Some(names::CALLABLE) => Ok(term.is_callable()),
        Some(names::ATOMIC) => Ok(term.is_atomic()),
        Some(names::ATOM) => Ok(term.is_atom()),
        Some(names::COMPOUND) => Ok(term.is_compound()),
        _ if !kind.is_var() => Err(m.domain_error("functor_type", kind)),
        _ if term.is_compound() => Ok(m.unify(kind, names::COMPOUND.into())),
        _ => Ok(m.unify(kind, if term.is_atom() { names::ATOM } else { names::ATOMIC }.into())),
    }
}

fn arg(m: &mut Machine, arguments: &[Term]) -> Solved {
    match arguments[1].argument_at(arguments[0]) {
        Some(argument) => Ok(m.unify(arguments[2], argument)),
        None => unusual_arg(m, arguments),
    }
}

#[cold]
fn unusual_arg(m: &mut Machine, arguments: &[Term]) -> Solved {
    let position = arguments[0];
    if m.flags.syntax.iso {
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
        let rest = m.argument_list(term)?;
        let whole = m.cons(name, rest);
        return Ok(m.unify(list, whole));
    }
    let Some([name, rest]) = list.as_cons().map(|cell| cell.map(Term::deref)) else {
        return Err(m.domain_error("non_empty_list", list));
    };
    let made = match rest {
        Term::NIL if name.is_atomic() => name,
        Term::NIL => return Err(m.type_error("atomic", name)),
        _ => m.compound_of_list(name, rest)?,
    };
    Ok(m.unify(term, made))
}

fn compound_name_arity(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        m.expect_compound(arguments[0])?;
    }
    m.functor(arguments[0], arguments[1], arguments[2])
}

fn compound_name_arguments(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (term, name, list) = (arguments[0], arguments[1], arguments[2]);
    if term.is_var() {
        let made = m.compound_of_list(name, list)?;
        return Ok(m.unify(term, made));
    }
    let (compound, items) = (m.expect_compound(term)?, m.argument_list(term)?);
    Ok(m.unify(name, compound.name().into()) && m.unify(list, items))
}

fn copy(m: &mut Machine, arguments: &[Term], keep_attributes: bool) -> Solved {
    let copy = m.rename(arguments[0], None, keep_attributes);
    Ok(m.unify(arguments[1], copy))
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
    let kind = match arguments[0].functor().map(|functor| (functor.name(), functor.arity())) {
        Some((names::NIL, 0)) => "reserved_symbol",
        Some((_, 0)) => "text",
        Some((names::STREAM, 1)) => "stream",
        Some((names::CLAUSE_REFERENCE, 1)) => "clause",
        _ => return Ok(false),
    };
    let kind = m.atom(kind);
    Ok(m.unify(arguments[1], kind))
}

fn current_atom(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        return Ok(arguments[0].is_atom());
    }
    let atoms: Vec<Term> = m.atoms.iter().map(Term::atom).collect();
    m.solutions(arguments[0], &atoms)
}
