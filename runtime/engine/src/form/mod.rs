//! The core form of a clause, from which both the interpreter and the compiler work.
//!
//! Variables are numbered, control constructs are trees, and the built-ins that become instructions have their own
//! goals. The trees are shallow whatever the clause: a large or deep term is a [`Literal`], and a body nested too
//! deeply is solved as a term. So passes may recurse over them.

mod body;
mod control;
mod counting;
mod grammar;
mod guards;
mod lower;
mod qualifiers;
mod single_sided;

use std::rc::Rc;

use ferrolog_number::{Binary, Unary};
use ferrolog_term::{Atom, Functor, Lists, Stored, Term, names};

use crate::Machine;
use crate::arithmetic::Comparison;
use crate::database::ModuleId;

pub use body::prepare_body;
pub use control::Control;

pub(crate) use counting::{asks_for_inferences, running_body};
pub use counting::{count_if_asked_by, running_form};
pub use grammar::{translate_body, translate_rule};
pub use lower::lower;
pub(crate) use qualifiers::expose_cuts;
pub(crate) use single_sided::{no_matching_rule, translate_single_sided};

/// The innermost module of a head, if it is qualified, and the head without any.
fn split_module(head: Term) -> (Option<Term>, Term) {
    let qualified = |term: Term| term.deref().as_struct(names::COLON);
    // The bound ends the search on a cyclic term.
    let innermost = std::iter::successors(qualified(head), |&[_, inner]| qualified(inner)).take(1 << 16).last();
    innermost.map_or((None, head.deref()), |[module, inner]| (Some(module), inner.deref()))
}

/// A variable of one clause.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Var(pub u32);

/// A term in a clause.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Expr {
    /// A variable.
    Var(Var),
    /// An atom or a number that needs no heap.
    Atomic(Term),
    /// A compound term with arguments, or a list cell.
    Compound(Functor, Vec<Expr>),
    /// Anything else.
    Literal(Literal),
}

/// A term that is copied to the heap whole: a string, a big number, a blob, a compound without arguments, or a large
/// term.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Literal {
    /// For [`Heap::load_template`](ferrolog_term::Heap::load_template).
    pub template: Rc<Stored>,
    /// The variables that fill the template.
    pub variables: Vec<Var>,
    /// The [`Term::key`] of the term.
    pub key: u64,
}

/// An arithmetic expression.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Arithmetic {
    /// A term that is evaluated as it stands when reached.
    Leaf(Expr),
    /// A function of one operand.
    Unary(Unary, Box<Arithmetic>),
    /// A function of two operands.
    Binary(Binary, Box<[Arithmetic; 2]>),
}

/// A test of a term's type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs, reason = "each is the built-in of that name")]
pub enum TypeTest {
    Var,
    Nonvar,
    Atom,
    Number,
    Atomic,
    Compound,
    Callable,
    Integer,
    Float,
    /// `atom/1` where lists are traditional, so that `[]` passes.
    AtomOrNil,
    /// The same for `callable/1`.
    CallableOrNil,
}

/// A goal.
#[derive(Clone, PartialEq, Debug)]
pub enum Goal {
    /// `=/2`.
    Unify(Expr, Expr),
    /// `is/2`.
    Is(Expr, Arithmetic),
    /// An arithmetic comparison.
    Compare(Comparison, Arithmetic, Arithmetic),
    /// A type test.
    Test(TypeTest, Expr),
    /// `==/2` if the flag is set, else `\==/2`.
    Identical(bool, Expr, Expr),
    /// Any other predicate, by the name that it has in a module.
    Call(ModuleId, Functor, Vec<Expr>),
    /// A cut, local to the nearest enclosing condition.
    Cut,
    /// Binds a new variable to the clause's cut barrier.
    Barrier(Var),
    /// `fail/0`.
    Fail,
    /// A disjunction of two or more conjunctions.
    Or(Vec<Vec<Goal>>),
    /// If-then-else, which also stands for negation, `once/1`, `ignore/1` and `forall/2`.
    If(Box<Conditional>),
}

/// `( Condition -> Then ; Else )`.
#[derive(Clone, PartialEq, Debug)]
pub struct Conditional {
    /// The condition.
    pub condition: Vec<Goal>,
    /// What follows its success.
    pub then: Vec<Goal>,
    /// What follows its failure.
    pub otherwise: Vec<Goal>,
    /// Whether it is `*->`, which keeps the other solutions of the condition.
    pub soft: bool,
}

/// A clause.
#[derive(Clone, PartialEq, Debug)]
pub struct Clause {
    /// The arguments of its head.
    pub head: Vec<Expr>,
    /// The goals of its body.
    pub body: Vec<Goal>,
    /// The number of its variables.
    pub variables: usize,
    /// The built-ins, such as `forall/2`, whose calls have become control constructs, and where they were called.
    pub expanded: Vec<(ModuleId, Functor)>,
}

impl TypeTest {
    /// Each test with the name of its predicate.
    const ALL: [(Atom, TypeTest); 11] = [
        (names::VAR, TypeTest::Var),
        (names::NONVAR, TypeTest::Nonvar),
        (names::ATOM, TypeTest::Atom),
        (names::NUMBER, TypeTest::Number),
        (names::ATOMIC, TypeTest::Atomic),
        (names::COMPOUND, TypeTest::Compound),
        (names::CALLABLE, TypeTest::Callable),
        (names::INTEGER, TypeTest::Integer),
        (names::FLOAT, TypeTest::Float),
        (names::ATOM, TypeTest::AtomOrNil),
        (names::CALLABLE, TypeTest::CallableOrNil),
    ];

    /// The test that a predicate of one argument makes, if it is one of these.
    pub fn named(name: Atom, lists: Lists) -> Option<TypeTest> {
        let mut named = TypeTest::ALL.iter().filter(|known| known.0 == name).map(|known| known.1);
        match lists {
            Lists::Reserved => named.next(),
            Lists::Traditional => named.next_back(),
        }
    }

    /// The name of the predicate.
    pub fn name(self) -> Atom {
        TypeTest::ALL[self as usize].0
    }

    /// Whether a dereferenced term passes.
    #[inline(always)]
    pub fn holds(self, term: Term) -> bool {
        match self {
            TypeTest::Var => term.is_var(),
            TypeTest::Nonvar => !term.is_var(),
            TypeTest::Atom => term.is_text_atom(),
            TypeTest::Number => term.is_number(),
            TypeTest::Atomic => term.is_atomic(),
            TypeTest::Compound => term.is_compound(),
            TypeTest::Callable => term.is_text_callable(),
            TypeTest::Integer => term.is_integer(),
            TypeTest::Float => term.is_float(),
            TypeTest::AtomOrNil => term.is_atom(),
            TypeTest::CallableOrNil => term.is_callable(),
        }
    }
}

impl Expr {
    /// Visits each occurrence of a variable, from left to right.
    pub fn for_each_var(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Expr::Var(var) => visit(*var),
            Expr::Atomic(_) => {}
            Expr::Compound(_, arguments) => arguments.iter().for_each(|argument| argument.for_each_var(visit)),
            Expr::Literal(literal) => literal.variables.iter().copied().for_each(visit),
        }
    }

    /// The [`Term::key`] of the term; none for a variable.
    pub fn key(&self) -> Option<u64> {
        match self {
            Expr::Var(_) => None,
            Expr::Atomic(term) => Some(term.key()),
            Expr::Compound(functor, _) => Some(functor.key()),
            Expr::Literal(literal) => Some(literal.key),
        }
    }

    /// Makes the term on the heap, asking `value` for each variable.
    pub fn build(&self, m: &mut Machine, value: &mut impl FnMut(&mut Machine, Var) -> Term) -> Term {
        match self {
            Expr::Var(var) => value(m, *var),
            Expr::Atomic(term) => *term,
            Expr::Compound(functor, arguments) => {
                let arguments: Vec<Term> = arguments.iter().map(|argument| argument.build(m, value)).collect();
                m.compound(functor.name(), &arguments)
            }
            Expr::Literal(literal) => {
                let values: Vec<Term> = literal.variables.iter().map(|&var| value(m, var)).collect();
                m.load_template(&literal.template, &values)
            }
        }
    }
}

impl Arithmetic {
    /// Visits each leaf, from left to right.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Arithmetic::Leaf(leaf) => visit(leaf),
            Arithmetic::Unary(_, operand) => operand.for_each_leaf(visit),
            Arithmetic::Binary(_, operands) => operands.iter().for_each(|operand| operand.for_each_leaf(visit)),
        }
    }

    /// Visits each occurrence of a variable, from left to right.
    pub fn for_each_var(&self, visit: &mut impl FnMut(Var)) {
        self.for_each_leaf(&mut |leaf| leaf.for_each_var(visit));
    }
}

impl Goal {
    /// The conjunctions directly inside a control construct, in source order.
    pub fn branches(&self) -> Vec<&[Goal]> {
        match self {
            Goal::Or(branches) => branches.iter().map(Vec::as_slice).collect(),
            Goal::If(conditional) => vec![&conditional.condition, &conditional.then, &conditional.otherwise],
            Goal::Unify(..) | Goal::Is(..) | Goal::Compare(..) | Goal::Test(..) | Goal::Identical(..) => Vec::new(),
            Goal::Call(..) | Goal::Cut | Goal::Barrier(_) | Goal::Fail => Vec::new(),
        }
    }

    /// Visits this goal and every goal inside it, in source order.
    pub fn for_each_goal<'a>(&'a self, visit: &mut impl FnMut(&'a Goal)) {
        visit(self);
        self.branches().into_iter().flatten().for_each(|goal| goal.for_each_goal(visit));
    }

    /// Visits each occurrence of a variable, from left to right.
    pub fn for_each_var(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Goal::Unify(left, right) | Goal::Identical(_, left, right) => {
                left.for_each_var(visit);
                right.for_each_var(visit);
            }
            Goal::Is(result, expression) => {
                result.for_each_var(visit);
                expression.for_each_var(visit);
            }
            Goal::Compare(_, left, right) => {
                left.for_each_var(visit);
                right.for_each_var(visit);
            }
            Goal::Test(_, term) => term.for_each_var(visit),
            Goal::Call(_, _, arguments) => arguments.iter().for_each(|argument| argument.for_each_var(visit)),
            Goal::Barrier(var) => visit(*var),
            Goal::Cut | Goal::Fail => {}
            Goal::Or(_) | Goal::If(_) => {
                self.branches().into_iter().flatten().for_each(|goal| goal.for_each_var(visit))
            }
        }
    }

    /// Whether the goal holds a cut that reaches outside it.
    pub fn cuts(&self) -> bool {
        match self {
            Goal::If(conditional) => conditional.then.iter().chain(&conditional.otherwise).any(Goal::cuts),
            _ => matches!(self, Goal::Cut | Goal::Barrier(_)) || self.branches().into_iter().flatten().any(Goal::cuts),
        }
    }

    /// Whether the goal only looks at its variables: it binds nothing, calls nothing and has one solution or none.
    pub fn is_test(&self) -> bool {
        matches!(self, Goal::Compare(..) | Goal::Test(..) | Goal::Identical(..) | Goal::Fail)
    }
}

/// An if-then-else.
pub fn conditional(condition: Vec<Goal>, then: Vec<Goal>, otherwise: Vec<Goal>) -> Goal {
    Goal::If(Box::new(Conditional { condition, then, otherwise, soft: false }))
}

/// `\+ Goals`.
pub fn negation(goals: Vec<Goal>) -> Goal {
    conditional(goals, vec![Goal::Fail], Vec::new())
}

/// A call of a predicate of `system`.
pub fn system_call(name: Atom, arguments: Vec<Expr>) -> Goal {
    Goal::Call(ModuleId::SYSTEM, Functor::new(name, arguments.len()), arguments)
}
