//! Clauses in core form, and the substitution and renumbering by which the passes make new ones out of them.

use ferrolog_runtime::database::Place;
use ferrolog_runtime::form::{Arithmetic, Expr, Goal, Var};

use super::Name;
use super::terms::rename;

/// The name that each variable of a clause has in the source; empty if it has none.
pub(crate) type VariableNames = Vec<Box<str>>;

/// A clause in core form. Its first variables are not its own: see [`parameter`] and [`clause_barrier`].
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub(crate) head: Vec<Expr>,
    pub(crate) body: Vec<Goal>,
    pub(crate) names: VariableNames,
    pub(crate) place: Option<Place>,
    /// The built-ins, such as `forall/2`, whose calls have become control constructs in it.
    pub(crate) expanded: Vec<Name>,
}

/// A clause that a pass is putting together. Its variables may have any numbers, and some may be unused.
pub(crate) struct Draft {
    pub(crate) head: Vec<Expr>,
    pub(crate) body: Vec<Goal>,
    pub(crate) names: VariableNames,
    pub(crate) place: Option<Place>,
    pub(crate) expanded: Vec<Name>,
}

/// The variable that stands, in every clause, for the argument at `position`.
pub(crate) fn parameter(position: usize) -> Var {
    Var(position as u32)
}

/// The variable that stands, in every clause of this arity, for the barrier of its cuts.
pub(crate) fn clause_barrier(arity: usize) -> Var {
    Var(arity as u32)
}

/// Adds a variable that has no name.
pub(crate) fn new_var(names: &mut VariableNames) -> Expr {
    names.push(Box::default());
    Expr::Var(Var(names.len() as u32 - 1))
}

/// The conjunctions directly inside a control construct, in source order.
pub(crate) fn branches_mut(goal: &mut Goal) -> Vec<&mut Vec<Goal>> {
    match goal {
        Goal::Or(branches) => branches.iter_mut().collect(),
        Goal::If(conditional) => vec![&mut conditional.condition, &mut conditional.then, &mut conditional.otherwise],
        Goal::Unify(..) | Goal::Is(..) | Goal::Compare(..) | Goal::Test(..) | Goal::Identical(..) => Vec::new(),
        Goal::Call(..) | Goal::Cut | Goal::Barrier(_) | Goal::Fail => Vec::new(),
    }
}

/// Visits the terms of some goals, from left to right.
fn for_each_term(goals: &mut [Goal], visit: &mut impl FnMut(&mut Expr)) {
    fn in_arithmetic(expression: &mut Arithmetic, visit: &mut impl FnMut(&mut Expr)) {
        match expression {
            Arithmetic::Leaf(leaf) => visit(leaf),
            Arithmetic::Unary(_, operand) => in_arithmetic(operand, visit),
            Arithmetic::Binary(_, operands) => operands.iter_mut().for_each(|operand| in_arithmetic(operand, visit)),
        }
    }
    for goal in goals {
        match goal {
            Goal::Unify(left, right) | Goal::Identical(_, left, right) => {
                visit(left);
                visit(right);
            }
            Goal::Is(result, value) => {
                visit(result);
                in_arithmetic(value, visit);
            }
            Goal::Compare(_, left, right) => {
                in_arithmetic(left, visit);
                in_arithmetic(right, visit);
            }
            Goal::Test(_, term) => visit(term),
            Goal::Call(_, _, arguments) => arguments.iter_mut().for_each(&mut *visit),
            Goal::Or(_) | Goal::If(_) => branches_mut(goal).into_iter().for_each(|branch| for_each_term(branch, visit)),
            Goal::Cut | Goal::Fail => {}
            Goal::Barrier(_) => unreachable!("a clause with a barrier goal is interpreted"),
        }
    }
}

/// Replaces each variable of a term by its value. A literal can only hold variables, so there a variable whose value is
/// anything else is renamed by `keep` instead.
fn substitute(term: &mut Expr, values: &[Expr], keep: &mut impl FnMut(Var) -> Var) {
    match term {
        Expr::Var(var) => *term = values[var.0 as usize].clone(),
        Expr::Atomic(_) => {}
        Expr::Compound(_, parts) => parts.iter_mut().for_each(|part| substitute(part, values, keep)),
        Expr::Literal(literal) => {
            for var in &mut literal.variables {
                *var = if let Expr::Var(other) = values[var.0 as usize] { other } else { keep(*var) };
            }
        }
    }
}

impl Clause {
    /// How often each variable occurs.
    pub(crate) fn occurrences(&self) -> Vec<usize> {
        let mut counts = vec![0; self.names.len()];
        self.head.iter().for_each(|argument| argument.for_each_var(&mut |var| counts[var.0 as usize] += 1));
        self.body.iter().for_each(|goal| goal.for_each_var(&mut |var| counts[var.0 as usize] += 1));
        counts
    }

    /// Visits each goal, those inside control constructs included, in source order.
    pub(crate) fn for_each_goal<'a>(&'a self, visit: &mut impl FnMut(&'a Goal)) {
        self.body.iter().for_each(|goal| goal.for_each_goal(visit));
    }

    /// The clause as it would be after its head had been unified with the `known` arguments, which leave the head.
    ///
    /// `names` are the variables of those arguments, and the clause's own are numbered after them. What cannot be done
    /// by substitution, as when two arguments meet in one variable, is left to unifications at the start of the body.
    pub(crate) fn instantiate(&self, known: &[Option<Expr>], names: &[Box<str>]) -> Draft {
        let own = |var: Var| Var(names.len() as u32 + var.0);
        let mut values: Vec<Expr> = (0..self.names.len() as u32).map(|var| Expr::Var(own(Var(var)))).collect();
        let (mut head, mut unmatched) = (Vec::new(), Vec::new());
        for (parameter, argument) in self.head.iter().zip(known) {
            match (parameter, argument) {
                (_, None) => head.push(parameter.clone()),
                (&Expr::Var(var), Some(argument)) if values[var.0 as usize] == Expr::Var(own(var)) => {
                    values[var.0 as usize] = argument.clone();
                }
                (_, Some(argument)) => unmatched.push((parameter.clone(), argument.clone())),
            }
        }
        let mut kept = Vec::new();
        let mut apply = |term: &mut Expr| {
            substitute(term, &values, &mut |var| {
                if !kept.contains(&var) {
                    kept.push(var);
                }
                own(var)
            });
        };
        let mut goals = self.body.clone();
        head.iter_mut().for_each(&mut apply);
        unmatched.iter_mut().for_each(|(parameter, _)| apply(parameter));
        for_each_term(&mut goals, &mut apply);

        let kept = kept.into_iter().map(|var| (Expr::Var(own(var)), values[var.0 as usize].clone()));
        let body = kept.chain(unmatched).map(|(left, right)| Goal::Unify(left, right)).chain(goals).collect();
        Draft { head, body, names: [names, &self.names].concat(), place: self.place, expanded: self.expanded.clone() }
    }
}

impl Draft {
    /// The clause, with its variables numbered as in one that was read: the reserved ones, then in order of occurrence.
    pub(crate) fn finish(self) -> Clause {
        let Draft { mut head, mut body, names: old_names, place, expanded } = self;
        let mut names = vec![Box::default(); head.len() + 1];
        let mut numbers = vec![None; old_names.len()];
        let mut renumber = |term: &mut Expr| {
            rename(term, &mut |var| {
                *numbers[var.0 as usize].get_or_insert_with(|| {
                    names.push(old_names[var.0 as usize].clone());
                    Var(names.len() as u32 - 1)
                })
            });
        };
        head.iter_mut().for_each(&mut renumber);
        for_each_term(&mut body, &mut renumber);
        Clause { head, body, names, place, expanded }
    }
}
