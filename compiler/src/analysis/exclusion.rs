//! Which alternatives rule each other out.
//!
//! The leading goals of an alternative are read twice: for the facts that passing them *shows* of the terms as they
//! were when the choice began, and for the facts that they *need*. A later alternative that needs the opposite of what
//! an earlier one has shown would only fail, so it takes no choice point. This is safe for Prolog because:
//!
//! - a fact is shown only by a goal that binds nothing, and that deoptimises if a speculation is wrong;
//! - a need counts only if no goal before it can have an effect or raise an error;
//! - a unification may bind a variable, which can wake a goal or undo a fact such as `X \== Y`, so nothing that those
//!   would spoil counts after one, unless the earlier alternative has shown that it binds nothing;
//! - where `nb_setarg/3` may run, nothing is shown of what is inside a term, which may have changed by the time that
//!   backtracking would come to the later alternative;
//! - where a flag may be set, nothing is shown of arithmetic that depends on the flags, for the same reason;
//! - comparisons are contrary only if they are so for every number, NaN included, and an operand such as `random(9)`
//!   makes compiled arithmetic deoptimise.

use std::cmp::Ordering;

use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::form::{Expr, TypeTest, Var};
use ferrolog_runtime::number::Number;
use ferrolog_runtime::term::View;
use rustc_hash::FxHashMap;

use super::plan::{Branch, ChoiceContext};
use crate::ir::{Access, Choice, Constraint, Formula, Goal, Inst, Key, Pattern};

/// Paths are numbered like variables, above all real ones.
const FIRST_PATH: u32 = 1 << 30;
/// The most nodes of a formula that is put in for its variable. Without a limit each `is/2` could double the size.
const MAX_FORMULA: usize = 32;

/// Something true of terms that are named by their paths from the variables defined before the choice.
#[derive(Clone, PartialEq, Debug)]
enum Fact {
    Key(Var, Key),
    Type(Var, TypeTest),
    /// The expression has a value, and its operands are of this type: numbers, or for a constraint integers.
    Evaluates(Formula, TypeTest),
    Compare(Comparison, Formula, Formula),
    Order(Comparison, Expr, Expr),
    /// Shown: the terms are identical. Needed: they unify.
    Same(Expr, Expr),
    /// The terms do not unify.
    Apart(Expr, Expr),
    /// The goals that the unifications so far have woken run here.
    Wakes,
}

impl Fact {
    /// Whether it stays true when variables are bound.
    fn is_stable(&self) -> bool {
        match self {
            Fact::Type(_, test) => *test != TypeTest::Var,
            Fact::Order(comparison, ..) => *comparison == Comparison::Equal,
            _ => true,
        }
    }

    /// Whether it stays true when an argument of a compound is replaced.
    fn is_shallow(&self) -> bool {
        let is_whole = |var: Var| var.0 < FIRST_PATH;
        let is_of_wholes = |formula: &Formula| {
            let mut all = true;
            formula.for_each_leaf(&mut |var, _| all &= is_whole(var));
            all
        };
        match self {
            Fact::Key(var, _) | Fact::Type(var, _) => is_whole(*var),
            Fact::Evaluates(formula, _) => is_of_wholes(formula),
            Fact::Compare(_, left, right) => is_of_wholes(left) && is_of_wholes(right),
            Fact::Order(_, left, right) | Fact::Same(left, right) | Fact::Apart(left, right) => match (left, right) {
                (Expr::Var(var), Expr::Atomic(_)) | (Expr::Atomic(_), Expr::Var(var)) => is_whole(*var),
                _ => false,
            },
            Fact::Wakes => true,
        }
    }
}

fn size(formula: &Formula) -> usize {
    1 + formula.operands().iter().map(size).sum::<usize>()
}

/// A fact, and the goal of its alternative that it comes from.
#[derive(Debug)]
struct Finding {
    fact: Fact,
    /// The number of goals up to and including its own.
    goals: usize,
    /// Whether it is shown as well as needed.
    is_shown: bool,
}

/// The findings of one alternative, in order.
#[derive(Default, Debug)]
pub(super) struct Findings(Vec<Finding>);

/// The paths of one choice, so that its alternatives name a subterm alike.
#[derive(Default)]
pub(super) struct Paths {
    numbers: FxHashMap<(Var, Key, usize), Var>,
    count: u32,
}

impl Paths {
    fn unique(&mut self) -> Var {
        self.count += 1;
        Var(FIRST_PATH + self.count)
    }

    fn argument(&mut self, parent: Var, key: Key, position: usize) -> Var {
        let unused = self.unique();
        *self.numbers.entry((parent, key, position)).or_insert(unused)
    }
}

struct Reader<'a> {
    paths: &'a mut Paths,
    context: ChoiceContext,
    /// The path of each variable that the alternative has defined.
    locals: FxHashMap<Var, Var>,
    /// The formula of each one that `is/2` has defined.
    values: FxHashMap<Var, Formula>,
    /// The variables defined since something may have been bound, of which nothing can be shown.
    late: Vec<Var>,
    findings: Vec<Finding>,
    goals: usize,
    after_binding: bool,
}

/// The two sides, if a choice is `Left \= Right`.
fn not_unifiable(choice: &Choice) -> Option<(Var, Expr)> {
    let [first, second] = &choice.alternatives[..] else { return None };
    match (&first.goals[..], &second.goals[..]) {
        (
            [
                Goal::Match(var, other @ (Pattern::Constant(..) | Pattern::Equal(Expr::Var(_), _))),
                Goal::Cut(barrier),
                Goal::Fail,
            ],
            [],
        ) if *barrier == choice.barrier => Some((*var, other.to_expr())),
        _ => None,
    }
}

impl Findings {
    pub(super) fn of(Branch { goals, head, .. }: &Branch, context: ChoiceContext, paths: &mut Paths) -> Findings {
        let (locals, values, late, findings) = Default::default();
        let mut reader = Reader { paths, context, locals, values, late, findings, goals: 0, after_binding: false };
        let mut has_unified = false;
        for goal in goals {
            if context.suspends && reader.goals >= *head && std::mem::take(&mut has_unified) {
                reader.note(Fact::Wakes, false);
            }
            has_unified |= matches!(goal, Goal::Match(_, pattern) if !matches!(pattern, Pattern::Define(_)));
            reader.goals += 1;
            if reader.read(goal).is_none() {
                break;
            }
            reader.after_binding |= goal.effects().binds && !matches!(goal, Goal::Choice(_));
        }
        if context.mutates {
            reader.findings.iter_mut().for_each(|finding| finding.is_shown &= finding.fact.is_shallow());
        }
        Findings(reader.findings)
    }

    /// How many of this alternative's goals it takes to rule out `later`, if any number does.
    pub(super) fn excludes(&self, later: &Findings) -> Option<usize> {
        let shown = || self.0.iter().filter(|finding| finding.is_shown);
        // The goals that it takes to show that `later` raises no error, and wakes nothing, before the need at hand.
        let mut safe_after = 0;
        for (index, need) in later.0.iter().enumerate() {
            if let Fact::Evaluates(formula, operands) = &need.fact {
                safe_after = safe_after.max(shown().find(|shown| has_value(&shown.fact, formula, *operands))?.goals);
            } else if need.fact == Fact::Wakes {
                safe_after = safe_after.max(self.shows_no_binding(&later.0[..index])?);
            } else if let Some(shown) = shown().find(|shown| contradicts(&shown.fact, &need.fact)) {
                let no_binding_after =
                    if shown.fact.is_stable() { Some(0) } else { self.shows_no_binding(&later.0[..index]) };
                if let Some(no_binding_after) = no_binding_after {
                    return Some(safe_after.max(no_binding_after).max(shown.goals));
                }
            }
        }
        None
    }

    /// How many of this alternative's goals show that the unifications among `needs` would bind nothing. What is
    /// speculated of their terms is no help, as only the goals that run check a speculation.
    fn shows_no_binding(&self, needs: &[Finding]) -> Option<usize> {
        let mut unifications = needs.iter().filter(|need| matches!(need.fact, Fact::Key(..) | Fact::Same(..)));
        unifications.try_fold(0, |goals, need| {
            Some(goals.max(self.0.iter().find(|own| own.is_shown && own.fact == need.fact)?.goals))
        })
    }

    /// The keys that it needs of variables defined before the choice, with nothing before that could be seen.
    pub(super) fn keys(&self) -> impl Iterator<Item = (Var, Key, Access)> {
        self.0.iter().take_while(|finding| !matches!(finding.fact, Fact::Evaluates(..) | Fact::Wakes)).filter_map(
            |finding| match finding.fact {
                Fact::Key(var, key) if var.0 < FIRST_PATH => {
                    Some((var, key, if finding.is_shown { Access::Read } else { Access::Write }))
                }
                _ => None,
            },
        )
    }
}

impl Reader<'_> {
    fn note(&mut self, fact: Fact, is_shown: bool) {
        self.findings.push(Finding { fact, goals: self.goals, is_shown });
    }

    fn path(&self, var: Var) -> Var {
        self.locals.get(&var).copied().unwrap_or(var)
    }

    /// A variable or a constant, by its path.
    fn simple(&self, expr: &Expr) -> Option<Expr> {
        match expr {
            Expr::Var(var) => Some(Expr::Var(self.path(*var))),
            Expr::Atomic(_) => Some(expr.clone()),
            Expr::Compound(..) | Expr::Literal(_) => None,
        }
    }

    /// Returns none at a goal past which nothing can be concluded.
    fn read(&mut self, goal: &Goal) -> Option<()> {
        let is_shown = !self.after_binding;
        match goal {
            Goal::Match(var, pattern) => {
                self.read_pattern(self.path(*var), pattern, is_shown);
                if self.after_binding || pattern.binds() {
                    goal.for_each_definition(&mut |var| self.late.push(var));
                }
            }
            Goal::Test(test, var) => self.note(Fact::Type(self.path(*var), *test), is_shown),
            Goal::Order(comparison, left, right) => {
                self.note(Fact::Order(*comparison, self.simple(left)?, self.simple(right)?), is_shown);
            }
            Goal::Is(var, formula, constraint) => {
                let is_lasting = self.is_lasting(formula);
                let (formula, is_shown) = self.read_formula(formula, *constraint);
                let path = self.paths.unique();
                self.locals.insert(*var, path);
                if is_lasting && size(&formula) <= MAX_FORMULA {
                    self.values.insert(path, formula);
                }
                if !is_shown {
                    self.late.push(*var);
                }
            }
            Goal::Compare(comparison, left, right, constraint) => {
                let [(left, shows_left), (right, shows_right)] =
                    [left, right].map(|side| self.read_formula(side, *constraint));
                self.note(Fact::Compare(*comparison, left, right), shows_left && shows_right);
            }
            Goal::Choice(choice) => {
                let (left, right) = not_unifiable(choice)?;
                self.note(Fact::Apart(Expr::Var(self.path(left)), self.simple(&right)?), is_shown);
            }
            Goal::Build(..) | Goal::Require(_) | Goal::Inline(..) | Goal::Call(_) => return None,
            Goal::Cut(_) | Goal::Fail | Goal::Unreachable => return None,
        }
        Some(())
    }

    fn read_pattern(&mut self, path: Var, pattern: &Pattern, is_shown: bool) {
        let is_shown = is_shown && (!pattern.binds() || matches!(pattern, Pattern::Compound(_, _, Access::Read)));
        match pattern {
            Pattern::Define(var) => _ = self.locals.insert(*var, path),
            Pattern::Constant(constant, _) => {
                self.note(Fact::Key(path, Key::Constant(*constant)), is_shown);
                self.note(Fact::Same(Expr::Var(path), Expr::Atomic(*constant)), is_shown);
                if let Some(value) = constant.as_small_int() {
                    let number = self.number(path);
                    self.note(Fact::Compare(Comparison::Equal, number, Formula::Int(value)), is_shown);
                }
            }
            Pattern::Compound(functor, parts, _) => {
                self.note(Fact::Key(path, Key::Compound(*functor)), is_shown);
                let mut is_shown = is_shown;
                for (position, part) in parts.iter().enumerate() {
                    let path = self.paths.argument(path, Key::Compound(*functor), position);
                    self.read_pattern(path, part, is_shown);
                    is_shown &= !part.binds();
                }
            }
            Pattern::Equal(other, _) => match self.simple(other) {
                Some(other) => self.note(Fact::Same(Expr::Var(path), other), is_shown),
                // Its new variables have no path.
                None => {
                    other.for_each_var(&mut |var| _ = self.locals.entry(var).or_insert_with(|| self.paths.unique()));
                    let whole = Expr::Var(self.paths.unique());
                    self.note(Fact::Same(Expr::Var(path), whole), false);
                }
            },
        }
    }

    fn number(&self, path: Var) -> Formula {
        self.values.get(&path).cloned().unwrap_or(Formula::Var(path, Inst::Any))
    }

    /// Whether a formula would have the same value when backtracking came to a later alternative.
    fn is_lasting(&self, formula: &Formula) -> bool {
        !(self.context.changes_flags && formula.depends_on_flags())
    }

    /// The formula by its paths, and whether evaluating it shows anything. After a binding it does only if its
    /// operands can be required to have been atomic before.
    fn read_formula(&mut self, formula: &Formula, constraint: Option<Constraint>) -> (Formula, bool) {
        let mut is_shown = self.is_lasting(formula);
        formula.for_each_leaf(&mut |var, inst| {
            is_shown &= !self.after_binding || inst.is_ground() && !self.late.contains(&var)
        });
        let formula = self.by_paths(formula);
        if !matches!(formula, Formula::Int(_) | Formula::Float(..)) {
            let operands = if constraint.is_some() { TypeTest::Integer } else { TypeTest::Number };
            self.note(Fact::Evaluates(formula.clone(), operands), is_shown);
        }
        (formula, is_shown)
    }

    fn by_paths(&self, formula: &Formula) -> Formula {
        match formula {
            Formula::Var(var, _) => self.number(self.path(*var)),
            Formula::Int(_) | Formula::Float(..) => formula.clone(),
            Formula::Unary(function, operand) => Formula::Unary(*function, self.by_paths(operand).into()),
            Formula::Binary(function, operands) => {
                Formula::Binary(*function, operands.each_ref().map(|operand| self.by_paths(operand)).into())
            }
        }
    }
}

/// Whether a fact shows that evaluating a formula raises no error.
fn has_value(shown: &Fact, formula: &Formula, operands: TypeTest) -> bool {
    let suits = |types: u8| types & !passing(operands) == 0;
    let is_number = |var: Var, types: u8| *formula == Formula::Var(var, Inst::Any) && suits(types);
    match *shown {
        Fact::Evaluates(ref evaluated, test) => evaluated == formula && suits(passing(test)),
        Fact::Key(var, key) => is_number(var, type_of(key)),
        Fact::Type(var, test) => is_number(var, passing(test)),
        Fact::Compare(..) | Fact::Order(..) | Fact::Same(..) | Fact::Apart(..) | Fact::Wakes => false,
    }
}

const ORDERS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

/// Whether two comparisons of the same two things cannot both hold. NaN satisfies only `=\=`, which is contrary to no
/// comparison that it does not already contradict on ordered operands.
fn are_contrary<T: PartialEq>((first, a, b): (Comparison, &T, &T), (second, c, d): (Comparison, &T, &T)) -> bool {
    let never = |orient: fn(Ordering) -> Ordering| {
        !ORDERS.into_iter().any(|order| first.holds(Some(order)) && second.holds(Some(orient(order))))
    };
    (a, b) == (c, d) && never(|order| order) || (a, b) == (d, c) && never(Ordering::reverse)
}

/// A comparison with an integer constant, as the other side, twice the constant, and a test of twice that side.
/// Doubling gives the numbers between two integers an odd number to stand for them.
fn bound<'a>(
    comparison: Comparison,
    left: &'a Formula,
    right: &'a Formula,
) -> Option<(&'a Formula, i64, impl Fn(i64) -> bool)> {
    let (other, limit, is_reversed) = match (left, right) {
        (other, &Formula::Int(limit)) => (other, 2 * limit, false),
        (&Formula::Int(limit), other) => (other, 2 * limit, true),
        _ => return None,
    };
    Some((other, limit, move |value: i64| {
        comparison.holds(Some(if is_reversed { limit.cmp(&value) } else { value.cmp(&limit) }))
    }))
}

/// The types that a type test can tell apart, a bit for each.
mod types {
    pub(super) const UNBOUND: u8 = 1 << 0;
    pub(super) const ATOM: u8 = 1 << 1;
    pub(super) const RESERVED_SYMBOL: u8 = 1 << 2;
    pub(super) const INTEGER: u8 = 1 << 3;
    pub(super) const FLOAT: u8 = 1 << 4;
    pub(super) const OTHER_ATOMIC: u8 = 1 << 5;
    pub(super) const COMPOUND: u8 = 1 << 6;
    pub(super) const FRACTION: u8 = 1 << 7;
}

/// The types that pass a test.
fn passing(test: TypeTest) -> u8 {
    match test {
        TypeTest::Var => types::UNBOUND,
        TypeTest::Nonvar => !types::UNBOUND,
        TypeTest::Atom => types::ATOM,
        TypeTest::AtomOrNil => types::ATOM | types::RESERVED_SYMBOL,
        TypeTest::Integer => types::INTEGER,
        TypeTest::Float => types::FLOAT,
        TypeTest::Number => types::INTEGER | types::FRACTION | types::FLOAT,
        TypeTest::Atomic => !(types::UNBOUND | types::COMPOUND),
        TypeTest::Compound => types::COMPOUND,
        TypeTest::Callable => types::ATOM | types::COMPOUND,
        TypeTest::CallableOrNil => types::ATOM | types::RESERVED_SYMBOL | types::COMPOUND,
    }
}

fn type_of(key: Key) -> u8 {
    match key {
        Key::Compound(_) => types::COMPOUND,
        Key::Constant(constant) => match constant.view() {
            View::Atom(_) if constant.is_text_atom() => types::ATOM,
            View::Atom(_) => types::RESERVED_SYMBOL,
            View::Number(Number::Int(_) | Number::Big(_)) => types::INTEGER,
            View::Number(Number::Rational(_)) => types::FRACTION,
            View::Number(Number::Float(_)) => types::FLOAT,
            View::Blob(_) => types::OTHER_ATOMIC,
            View::Var(_) | View::String(_) | View::Compound(_) => unreachable!("a constant needs no heap"),
        },
    }
}

fn contradicts(shown: &Fact, need: &Fact) -> bool {
    let is_pair = |a: &Expr, b: &Expr, c: &Expr, d: &Expr| (a, b) == (c, d) || (a, b) == (d, c);
    match (shown, need) {
        (Fact::Key(a, first), Fact::Key(b, second)) => a == b && first != second,
        (Fact::Key(a, key), Fact::Type(b, test)) => a == b && type_of(*key) & passing(*test) == 0,
        // An unbound variable can still take any key.
        (Fact::Type(a, test), Fact::Key(b, key)) => {
            a == b && *test != TypeTest::Var && passing(*test) & type_of(*key) == 0
        }
        (Fact::Type(a, first), Fact::Type(b, second)) => a == b && passing(*first) & passing(*second) == 0,
        (Fact::Compare(first, a, b), Fact::Compare(second, c, d)) => {
            are_contrary((*first, a, b), (*second, c, d))
                || bound(*first, a, b).zip(bound(*second, c, d)).is_some_and(|((a, m, first), (b, n, second))| {
                    a == b && ![m - 1, m, m + 1, n - 1, n, n + 1].into_iter().any(|value| first(value) && second(value))
                })
        }
        (Fact::Order(Comparison::Equal, a, b) | Fact::Same(a, b), Fact::Order(second, c, d)) => {
            are_contrary((Comparison::Equal, a, b), (*second, c, d))
        }
        (Fact::Order(first, a, b), Fact::Order(second, c, d)) => are_contrary((*first, a, b), (*second, c, d)),
        (Fact::Order(Comparison::Equal, a, b) | Fact::Same(a, b), Fact::Apart(c, d))
        | (Fact::Apart(a, b), Fact::Order(Comparison::Equal, c, d) | Fact::Same(c, d)) => is_pair(a, b, c, d),
        _ => false,
    }
}
