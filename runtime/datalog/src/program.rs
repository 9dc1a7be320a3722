//! Datalog rules.

use std::cmp::Ordering;

use ferrolog_engine::arithmetic::Comparison;
use ferrolog_engine::database::PredicateId;
use ferrolog_number::{Binary, Unary};
use ferrolog_term::{Heap, Stored, Term};

/// The greatest arity, which is the bits of a [`Mode`].
pub(crate) const MAX_ARITY: usize = 32;

/// A tabled predicate and all that it reaches.
#[derive(Default)]
pub(crate) struct Program {
    /// The predicates that are tabled or have rules. The first is the one that is called.
    pub(crate) predicates: Vec<Derived>,
    /// The predicates whose facts are read.
    pub(crate) facts: Vec<FactSource>,
    /// The ground terms in the rules.
    pub(crate) constants: Vec<Stored>,
    /// Every predicate that is consulted.
    pub(crate) reads: Vec<PredicateId>,
}

pub(crate) struct Derived {
    pub(crate) id: PredicateId,
    pub(crate) arity: usize,
    pub(crate) is_tabled: bool,
    pub(crate) rules: Vec<Rule>,
    /// A bit for each derived predicate that it calls, directly or not.
    pub(crate) reaches: u128,
}

#[derive(Clone, Copy)]
pub(crate) struct FactSource {
    pub(crate) id: PredicateId,
    /// Whether its facts with variables have been read as rules.
    pub(crate) has_open_facts: bool,
}

#[derive(Clone)]
pub(crate) struct Rule {
    pub(crate) head: Vec<Argument>,
    pub(crate) body: Vec<Goal>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Argument {
    Variable(usize),
    /// A position in [`Program::constants`].
    Constant(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Name {
    /// A position in [`Program::facts`].
    Facts(usize),
    /// In a rule, a position in [`Program::predicates`]. In a join, the number of a relation.
    Derived(usize),
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Literal {
    pub(crate) name: Name,
    pub(crate) arguments: Vec<Argument>,
}

#[derive(Clone)]
pub(crate) enum Goal {
    Call(Literal),
    /// The literal has no solution. Any variable of it that is not bound occurs nowhere else.
    Not(Literal),
    Unify(Argument, Argument),
    Is(Argument, Expression<Argument>),
    /// The test has this outcome.
    Test(Test<Argument>, bool),
}

/// A test of ground values, each found through a `T`.
#[derive(Clone)]
pub(crate) enum Test<T> {
    Same(T, T),
    /// They are in this standard order.
    Order(Ordering, T, T),
    Compare(Comparison, Expression<T>, Expression<T>),
}

#[derive(Clone)]
pub(crate) enum Expression<T> {
    Leaf(T),
    Unary(Unary, Box<Expression<T>>),
    Binary(Binary, Box<[Expression<T>; 2]>),
}

/// The arguments that a call has bound, as bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Mode(u64);

impl Mode {
    pub(crate) const OPEN: Mode = Mode(0);

    pub(crate) fn all(arity: usize) -> Mode {
        Mode((1 << arity) - 1)
    }

    /// The mode of a call whose arguments are ground terms and distinct variables.
    pub(crate) fn of_call(heap: &Heap, goal: Term) -> Option<Mode> {
        goal.arguments().enumerate().try_fold(Mode::OPEN, |mode, (position, argument)| match argument.is_var() {
            true => goal.arguments().take(position).all(|earlier| earlier != argument).then_some(mode),
            false => heap.is_ground(argument).then_some(mode.with(position)),
        })
    }

    pub(crate) fn with(self, position: usize) -> Mode {
        Mode(self.0 | 1 << position)
    }

    pub(crate) fn without(self, position: usize) -> Mode {
        Mode(self.0 & !(1 << position))
    }

    pub(crate) fn binds(self, position: usize) -> bool {
        self.0 >> position & 1 == 1
    }

    /// The items at bound positions.
    pub(crate) fn bound<T: Copy>(self, items: &[T]) -> Vec<T> {
        items.iter().enumerate().filter(|&(position, _)| self.binds(position)).map(|(_, &item)| item).collect()
    }

    /// The other items.
    pub(crate) fn free<T: Copy>(self, items: &[T]) -> Vec<T> {
        Mode(!self.0).bound(items)
    }
}

impl Program {
    /// Whether one derived predicate calls another, directly or not.
    pub(crate) fn reaches(&self, caller: usize, callee: usize) -> bool {
        self.predicates[caller].reaches >> callee & 1 == 1
    }

    /// A number that is greater for a predicate than for any that it reaches and that does not reach it.
    pub(crate) fn stratum(&self, predicate: usize) -> u32 {
        (self.predicates[predicate].reaches | 1 << predicate).count_ones()
    }

    pub(crate) fn tabled(&self) -> impl Iterator<Item = PredicateId> {
        self.predicates.iter().filter(|predicate| predicate.is_tabled).map(|predicate| predicate.id)
    }
}

impl Rule {
    /// How often an argument occurs.
    pub(crate) fn occurrences(&self, argument: Argument) -> usize {
        let in_body = self.body.iter().flat_map(Goal::arguments);
        self.head.iter().copied().chain(in_body).filter(|&other| other == argument).count()
    }
}

impl Literal {
    pub(crate) fn derived(index: usize, arguments: Vec<Argument>) -> Literal {
        Literal { name: Name::Derived(index), arguments }
    }
}

impl Goal {
    /// Each occurrence of an argument.
    pub(crate) fn arguments(&self) -> Vec<Argument> {
        let mut found = Vec::new();
        let mut note = |argument| found.push(argument);
        match self {
            Goal::Call(literal) | Goal::Not(literal) => return literal.arguments.clone(),
            Goal::Unify(left, right) => return vec![*left, *right],
            Goal::Is(result, expression) => {
                note(*result);
                expression.map(&mut note);
            }
            Goal::Test(test, _) => _ = test.map(&mut note),
        }
        found
    }

    /// The derived predicate that it calls or negates.
    pub(crate) fn callee(&self) -> Option<usize> {
        match self {
            Goal::Call(literal) | Goal::Not(literal) => match literal.name {
                Name::Derived(callee) => Some(callee),
                Name::Facts(_) => None,
            },
            Goal::Unify(..) | Goal::Is(..) | Goal::Test(..) => None,
        }
    }
}

impl<T: Copy> Test<T> {
    pub(crate) fn map<U>(&self, change: &mut impl FnMut(T) -> U) -> Test<U> {
        match self {
            Test::Same(left, right) => Test::Same(change(*left), change(*right)),
            Test::Order(order, left, right) => Test::Order(*order, change(*left), change(*right)),
            Test::Compare(comparison, left, right) => Test::Compare(*comparison, left.map(change), right.map(change)),
        }
    }
}

impl<T: Copy> Expression<T> {
    pub(crate) fn map<U>(&self, change: &mut impl FnMut(T) -> U) -> Expression<U> {
        match self {
            Expression::Leaf(leaf) => Expression::Leaf(change(*leaf)),
            Expression::Unary(function, operand) => Expression::Unary(*function, Box::new(operand.map(change))),
            Expression::Binary(function, operands) => {
                Expression::Binary(*function, Box::new([operands[0].map(change), operands[1].map(change)]))
            }
        }
    }
}

/// Whether the arguments are variables, and all different.
pub(crate) fn are_distinct_variables(arguments: &[Argument]) -> bool {
    let is_new = |(position, argument): (usize, &Argument)| !arguments[..position].contains(argument);
    arguments.iter().all(|argument| matches!(argument, Argument::Variable(_)))
        && arguments.iter().enumerate().all(is_new)
}
