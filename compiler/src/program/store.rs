//! Writing core form as terms: the clauses that the image holds for the interpreter, and those that a dump prints. No
//! pass reads them back.

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::form::{Arithmetic, Expr, Goal, Var, prepare_body};
use ferrolog_runtime::term::{Stored, names};
use ferrolog_runtime::{Atom, Machine, Term};
use rustc_hash::FxHashMap;

use super::Fallback;

/// Joins terms with a binary operator, nested to the right.
pub(crate) fn join(m: &mut Machine, operator: Atom, terms: Vec<Term>, empty: Atom) -> Term {
    terms.into_iter().rev().reduce(|rest, first| m.structure(operator, [first, rest])).unwrap_or(empty.into())
}

/// `Module:(Head :- Body)`, if the body is callable.
pub(super) fn clause(m: &mut Machine, head: &Expr, module: ModuleId, body: &Expr) -> Option<Stored> {
    let mut builder = TermBuilder::new(m);
    let [head, body] = [head, body].map(|part| builder.term(part));
    let body = prepare_body(m, body).ok()?;
    let rule = m.structure(names::NECK, [head, body]);
    let rule = m.qualified(module, rule);
    Some(m.store_plain(rule))
}

/// A rule whose head is a tuple of the arguments, and whose body means the same in any module.
pub(super) fn fallback(m: &mut Machine, fallback: &Fallback) -> Stored {
    let mut builder = TermBuilder::new(m);
    let parts = [builder.compound(names::TUPLE, &fallback.head), builder.conjunction(&fallback.body)];
    let rule = m.structure(names::NECK, parts);
    m.store_plain(rule)
}

/// Builds the parts of one clause on the heap.
pub(crate) struct TermBuilder<'m> {
    pub(crate) m: &'m mut Machine,
    /// The variables met so far.
    pub(crate) variables: FxHashMap<Var, Term>,
}

impl<'m> TermBuilder<'m> {
    pub(crate) fn new(m: &'m mut Machine) -> TermBuilder<'m> {
        TermBuilder { m, variables: FxHashMap::default() }
    }

    pub(crate) fn term(&mut self, term: &Expr) -> Term {
        term.build(self.m, &mut |m, var| *self.variables.entry(var).or_insert_with(|| m.new_var()))
    }

    fn compound(&mut self, name: Atom, arguments: &[Expr]) -> Term {
        let arguments: Vec<Term> = arguments.iter().map(|argument| self.term(argument)).collect();
        self.m.compound(name, &arguments)
    }

    fn arithmetic(&mut self, expression: &Arithmetic) -> Term {
        let (name, operands) = match expression {
            Arithmetic::Leaf(leaf) => return self.term(leaf),
            Arithmetic::Unary(function, operand) => (function.name(), std::slice::from_ref(&**operand)),
            Arithmetic::Binary(function, operands) => (function.name(), &operands[..]),
        };
        let operands: Vec<Term> = operands.iter().map(|operand| self.arithmetic(operand)).collect();
        self.m.term(name, &operands)
    }

    fn conjunction(&mut self, goals: &[Goal]) -> Term {
        let goals = goals.iter().map(|goal| self.goal(goal)).collect();
        join(self.m, names::COMMA, goals, names::TRUE)
    }

    pub(crate) fn goal(&mut self, goal: &Goal) -> Term {
        let (name, arguments) = match goal {
            Goal::Unify(left, right) => (names::EQUALS, vec![self.term(left), self.term(right)]),
            Goal::Is(result, value) => (names::IS, vec![self.term(result), self.arithmetic(value)]),
            Goal::Compare(comparison, left, right) => {
                (comparison.name(), vec![self.arithmetic(left), self.arithmetic(right)])
            }
            Goal::Test(test, term) => (test.name(), vec![self.term(term)]),
            Goal::Identical(same, left, right) => {
                let name = if *same { names::IDENTICAL } else { names::NOT_IDENTICAL };
                (name, vec![self.term(left), self.term(right)])
            }
            Goal::Call(module, functor, arguments) => {
                let module = self.m.database.module(*module).name;
                (names::COLON, vec![module.into(), self.compound(functor.name(), arguments)])
            }
            Goal::Cut => (names::CUT, Vec::new()),
            Goal::Fail => (names::FAIL, Vec::new()),
            Goal::Barrier(_) => unreachable!("a clause with a barrier goal is interpreted"),
            Goal::Or(branches) => {
                let branches = branches.iter().map(|branch| self.conjunction(branch)).collect();
                return join(self.m, names::SEMICOLON, branches, names::FAIL);
            }
            Goal::If(conditional) => {
                let [condition, then, otherwise] = [&conditional.condition, &conditional.then, &conditional.otherwise]
                    .map(|part| self.conjunction(part));
                let arrow = if conditional.soft { names::SOFT_ARROW } else { names::ARROW };
                (names::SEMICOLON, vec![self.m.structure(arrow, [condition, then]), otherwise])
            }
        };
        self.m.compound(name, &arguments)
    }
}
