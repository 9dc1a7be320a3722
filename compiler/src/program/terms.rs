//! Making and taking apart the terms of a clause in core form.

use ferrolog_runtime::form::{Control, Expr, Var};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Functor, Term};

/// A compound term, or an atom if there are no arguments.
pub(crate) fn compound(name: Atom, arguments: impl Into<Vec<Expr>>) -> Expr {
    let arguments = arguments.into();
    if arguments.is_empty() { atom(name) } else { Expr::Compound(Functor::new(name, arguments.len()), arguments) }
}

pub(crate) fn atom(name: Atom) -> Expr {
    Expr::Atomic(name.into())
}

/// `(First, Second)`.
pub(crate) fn and(first: Expr, second: Expr) -> Expr {
    compound(names::COMMA, [first, second])
}

/// `Left = Right`.
pub(crate) fn equals(left: Expr, right: Expr) -> Expr {
    compound(names::EQUALS, [left, right])
}

pub(crate) fn as_terms(variables: &[Var]) -> Vec<Expr> {
    variables.iter().copied().map(Expr::Var).collect()
}

/// The name and arguments of an atom or a compound term that is written out.
pub(crate) fn callable(term: &Expr) -> Option<(Atom, &[Expr])> {
    match term {
        Expr::Atomic(constant) => Some((constant.as_atom()?, &[])),
        Expr::Compound(functor, arguments) => Some((functor.name(), arguments)),
        Expr::Var(_) | Expr::Literal(_) => None,
    }
}

/// The arguments of a term with this name and `N` of them.
pub(crate) fn arguments_of<const N: usize>(term: &Expr, name: Atom) -> Option<&[Expr; N]> {
    let (own, arguments) = callable(term)?;
    if own == name { arguments.as_array() } else { None }
}

/// The elements of a proper list that is written out.
pub(crate) fn elements(mut list: &Expr) -> Option<Vec<&Expr>> {
    let mut elements = Vec::new();
    while let Expr::Compound(Functor::CONS, cell) = list {
        elements.push(&cell[0]);
        list = &cell[1];
    }
    (*list == Expr::Atomic(Term::NIL)).then_some(elements)
}

/// The parts of `Module:Goal`, if the module is an atom.
pub(crate) fn qualified(term: &Expr) -> Option<(Atom, &Expr)> {
    let [Expr::Atomic(module), goal] = arguments_of(term, names::COLON)? else { return None };
    Some((module.as_atom()?, goal))
}

/// The control construct that a goal is, and its two arguments.
pub(crate) fn control(goal: &Expr) -> Option<(Control, &[Expr; 2])> {
    let Expr::Compound(functor, parts) = goal else { return None };
    Some((Control::named(*functor)?, parts.as_array()?))
}

/// Whether a term is callable and written out, whatever modules it has.
pub(crate) fn is_known_closure(closure: &Expr) -> bool {
    match arguments_of(closure, names::COLON) {
        Some([_, inner]) => is_known_closure(inner),
        None => callable(closure).is_some(),
    }
}

/// Whether a variable stands for a goal or a module in a body. What it is bound to when the body is called, such as a
/// cut, becomes a part of the body, which is not so for the body of a clause.
pub(crate) fn has_open_part(body: &Expr) -> bool {
    matches!(body, Expr::Var(_)) || control(body).is_some_and(|(_, parts)| parts.iter().any(has_open_part))
}

/// The distinct variables of some terms, in order of first occurrence.
pub(crate) fn variables_of<'a>(terms: impl IntoIterator<Item = &'a Expr>) -> Vec<Var> {
    let mut variables = Vec::new();
    for term in terms {
        term.for_each_var(&mut |var| {
            if !variables.contains(&var) {
                variables.push(var);
            }
        });
    }
    variables
}

/// Replaces each variable of a term by another, from left to right.
pub(crate) fn rename(term: &mut Expr, new: &mut impl FnMut(Var) -> Var) {
    match term {
        Expr::Var(var) => *var = new(*var),
        Expr::Atomic(_) => {}
        Expr::Compound(_, parts) => parts.iter_mut().for_each(|part| rename(part, new)),
        Expr::Literal(literal) => literal.variables.iter_mut().for_each(|var| *var = new(*var)),
    }
}
