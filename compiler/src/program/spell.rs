//! From core form back to terms, for the clauses of generated predicates.

use ferrolog_runtime::form::{Arithmetic, Expr, Goal};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Functor, Machine, Term};

fn expr(m: &mut Machine, expr: &Expr, values: &[Term]) -> Term {
    expr.build(m, &mut |_, var| values[var.0 as usize])
}

/// An arithmetic expression as an ordinary term.
pub(super) fn expression(m: &mut Machine, arithmetic: &Arithmetic) -> Expr {
    let (name, operands) = match arithmetic {
        Arithmetic::Leaf(leaf) => return leaf.clone(),
        Arithmetic::Unary(function, operand) => (function.name(), std::slice::from_ref(&**operand)),
        Arithmetic::Binary(function, operands) => (function.name(), &operands[..]),
    };
    let name = m.atoms.intern(name);
    let functor = Functor::new(m.atoms.pin(name), operands.len());
    Expr::Compound(functor, operands.iter().map(|operand| expression(m, operand)).collect())
}

fn arithmetic(m: &mut Machine, arithmetic: &Arithmetic, values: &[Term]) -> Term {
    let spelt = expression(m, arithmetic);
    expr(m, &spelt, values)
}

/// Joins terms with a binary operator, nested to the right.
pub(crate) fn join(m: &mut Machine, operator: Atom, terms: Vec<Term>, empty: Atom) -> Term {
    terms.into_iter().rev().reduce(|rest, first| m.structure(operator, [first, rest])).unwrap_or(empty.into())
}

/// The body that `goals` are, with `values` for their variables. It means the same in any module.
pub(super) fn conjunction(m: &mut Machine, goals: &[Goal], values: &[Term]) -> Term {
    let goals: Vec<Term> = goals.iter().map(|one| goal(m, one, values)).collect();
    join(m, names::COMMA, goals, names::TRUE)
}

fn goal(m: &mut Machine, goal: &Goal, values: &[Term]) -> Term {
    let (name, arguments) = match goal {
        Goal::Unify(left, right) => (names::EQUALS, vec![expr(m, left, values), expr(m, right, values)]),
        Goal::Is(result, value) => (names::IS, vec![expr(m, result, values), arithmetic(m, value, values)]),
        Goal::Compare(comparison, left, right) => {
            (comparison.name(), vec![arithmetic(m, left, values), arithmetic(m, right, values)])
        }
        Goal::Test(test, term) => (test.name(), vec![expr(m, term, values)]),
        Goal::Identical(same, left, right) => {
            let name = if *same { names::IDENTICAL } else { names::NOT_IDENTICAL };
            (name, vec![expr(m, left, values), expr(m, right, values)])
        }
        Goal::Call(module, functor, arguments) => {
            let arguments: Vec<Term> = arguments.iter().map(|argument| expr(m, argument, values)).collect();
            (names::COLON, vec![m.database.module(*module).name.into(), m.compound(functor.name(), &arguments)])
        }
        Goal::Cut => (names::CUT, Vec::new()),
        Goal::Fail => (names::FAIL, Vec::new()),
        Goal::Barrier(_) => unreachable!("a clause with a barrier goal is interpreted"),
        Goal::Or(branches) => {
            let branches: Vec<Term> = branches.iter().map(|branch| conjunction(m, branch, values)).collect();
            return join(m, names::SEMICOLON, branches, names::FAIL);
        }
        Goal::If(conditional) => {
            let [condition, then, otherwise] = [&conditional.condition, &conditional.then, &conditional.otherwise]
                .map(|part| conjunction(m, part, values));
            let arrow = if conditional.soft { names::SOFT_ARROW } else { names::ARROW };
            (names::SEMICOLON, vec![m.structure(arrow, [condition, then]), otherwise])
        }
    };
    m.compound(name, &arguments)
}
