//! From a clause on the heap to its core form.
//!
//! Calls of `\+`, `once`, `ignore`, `forall`, `findall` and `call` are expanded in place when their goals are written
//! out and hold no variable goal, so that nothing bound later can change what a cut in them means. Each becomes the
//! condition of an if-then-else, which is opaque to cuts as the predicate is.

use std::rc::Rc;

use ferrolog_term::{Atom, Functor, Term, names};
use rustc_hash::FxHashMap;

use super::body::{BodyKind, is_variable_goal, survey_goals};
use super::qualifiers::expose_cuts;
use super::{Arithmetic, Clause, Conditional, Expr, Goal, Literal, TypeTest, Var, conditional, negation, system_call};
use crate::Machine;
use crate::arithmetic::{Comparison, Function};
use crate::database::ModuleId;
use crate::machine::MAX_ARGUMENTS;

/// A term with more compounds than this is a literal.
const MAX_COMPOUNDS: usize = 48;
/// So is one with more cells than this.
const MAX_CELLS: usize = 256;
const MAX_ARITHMETIC_NODES: usize = 200;
const MAX_CONTROL_DEPTH: usize = 96;

/// The body must stay a term: it nests control constructs too deeply to be a tree, or it starts the tracer, after
/// which each of its goals must be called by name.
struct StaysTerm;

struct Lowering<'m> {
    m: &'m mut Machine,
    numbers: FxHashMap<Term, Var>,
    variables: Vec<Term>,
    expanded: Vec<(ModuleId, Functor)>,
    depth: usize,
}

/// The core form of a clause whose body has been prepared, and the term of each of its variables.
pub fn lower(m: &mut Machine, [head, body]: [Term; 2], module: ModuleId) -> (Clause, Vec<Term>) {
    let (numbers, variables, expanded) = Default::default();
    let mut lowering = Lowering { m, numbers, variables, expanded, depth: 0 };
    let head = head.deref().arguments().map(|argument| lowering.expr(argument)).collect();
    let body = lowering.conjunction(body, module).unwrap_or_else(|StaysTerm| lowering.interpreted(body, module));
    (Clause { head, body, variables: lowering.variables.len(), expanded: lowering.expanded }, lowering.variables)
}

/// Whether a term has few enough compounds and cells.
fn is_small(term: Term, compounds: &mut usize, cells: &mut usize) -> bool {
    let arguments = term.arguments();
    if arguments.len() == 0 {
        return true;
    }
    (*compounds, *cells) = (*compounds + 1, *cells + arguments.len());
    *compounds <= MAX_COMPOUNDS && *cells <= MAX_CELLS && { arguments }
        .all(|argument| is_small(argument, compounds, cells))
}

impl Lowering<'_> {
    fn var(&mut self, term: Term) -> Var {
        *self.numbers.entry(term).or_insert_with(|| {
            self.variables.push(term);
            Var(self.variables.len() as u32 - 1)
        })
    }

    fn expr(&mut self, term: Term) -> Expr {
        let term = term.deref();
        if is_small(term, &mut 0, &mut 0) { self.small_expr(term) } else { self.literal(term) }
    }

    fn small_expr(&mut self, term: Term) -> Expr {
        match term.as_compound() {
            Some(compound) if compound.arity() > 0 => {
                Expr::Compound(compound.functor(), compound.arguments().map(|part| self.small_expr(part)).collect())
            }
            _ if term.is_var() => Expr::Var(self.var(term)),
            _ if term.is_pointer() || term.as_blob().is_some() => self.literal(term),
            _ => Expr::Atomic(term),
        }
    }

    fn literal(&mut self, term: Term) -> Expr {
        let mut parts = self.m.variables(term);
        let variables = parts.iter().map(|&var| self.var(var)).collect();
        parts.push(term);
        let tuple = self.m.compound(names::TUPLE, &parts);
        Expr::Literal(Literal { template: Rc::new(self.m.store_plain(tuple)), variables, key: term.key() })
    }

    fn arithmetic(&mut self, term: Term) -> Arithmetic {
        self.operation(term, &mut { MAX_ARITHMETIC_NODES })
    }

    fn operation(&mut self, term: Term, budget: &mut usize) -> Arithmetic {
        *budget = budget.saturating_sub(1);
        let Some(compound) = term.as_compound().filter(|_| *budget > 0) else {
            return Arithmetic::Leaf(self.expr(term));
        };
        match self.m.function(compound.functor()) {
            Some(Function::Unary(function)) => {
                Arithmetic::Unary(function, Box::new(self.operation(compound.arg(0), budget)))
            }
            Some(Function::Binary(function)) => {
                Arithmetic::Binary(function, Box::new([0, 1].map(|index| self.operation(compound.arg(index), budget))))
            }
            Some(Function::Constant(_) | Function::Ternary(_) | Function::RoundToward) | None => {
                Arithmetic::Leaf(self.expr(term))
            }
        }
    }

    /// A body that is solved as a term, with its cuts cutting the clause.
    fn interpreted(&mut self, body: Term, module: ModuleId) -> Vec<Goal> {
        let (body, barrier) = (self.m.qualified(module, body), self.m.new_var());
        let barrier = self.var(barrier);
        vec![Goal::Barrier(barrier), system_call(names::SOLVE, vec![self.expr(body), Expr::Var(barrier)])]
    }

    fn conjunction(&mut self, body: Term, module: ModuleId) -> Result<Vec<Goal>, StaysTerm> {
        if self.depth == MAX_CONTROL_DEPTH {
            return Err(StaysTerm);
        }
        self.depth += 1;
        let (mut goals, mut waiting) = (Vec::new(), vec![(body, module)]);
        while let Some((goal, module)) = waiting.pop() {
            let (module, goal) = self.m.strip_module(goal, module);
            match goal.as_struct(names::COMMA) {
                Some([first, second]) => waiting.extend([(second, module), (first, module)]),
                None if let Some(exposed) = expose_cuts(self.m, goal, module) => waiting.push((exposed, module)),
                None => self.goal(goal, module, &mut goals)?,
            }
        }
        self.depth -= 1;
        Ok(goals)
    }

    fn goal(&mut self, goal: Term, module: ModuleId, goals: &mut Vec<Goal>) -> Result<(), StaysTerm> {
        let Some(functor) = goal.functor().filter(|functor| functor.arity() <= MAX_ARGUMENTS) else {
            goals.push(Goal::Call(module, Functor::new(names::CALL, 1), vec![self.expr(goal)]));
            return Ok(());
        };
        let arguments: Vec<Term> = goal.arguments().collect();
        let lists = self.m.atoms.lists();
        let find = |name: Atom| (Comparison::ALL.iter().find(|known| known.0 == name), TypeTest::named(name, lists));
        let lowered = match (functor.name(), &arguments[..], find(functor.name())) {
            (names::TRUE, [], _) => return Ok(()),
            (names::TRACE, [], _) | (names::SPY, [_], _) if self.m.claim_builtin(module, functor).is_some() => {
                return Err(StaysTerm);
            }
            (names::FAIL | names::FALSE, [], _) => Goal::Fail,
            (names::CUT | names::DOLLAR, [], _) => Goal::Cut,
            (names::DETERMINISTIC, &[answer], _) if self.m.claim_builtin(module, functor).is_some() => {
                let barrier = self.m.new_var();
                let barrier = self.var(barrier);
                goals.push(Goal::Barrier(barrier));
                system_call(names::DETERMINISTIC_SINCE, vec![Expr::Var(barrier), self.expr(answer)])
            }
            (names::SEMICOLON | names::ARROW | names::SOFT_ARROW, [_, _], _) => self.disjunction(goal, module)?,
            (names::EQUALS, &[left, right], _) => Goal::Unify(self.expr(left), self.expr(right)),
            (names::NOT_UNIFIABLE, &[left, right], _) => negation(vec![Goal::Unify(self.expr(left), self.expr(right))]),
            (name @ (names::IDENTICAL | names::NOT_IDENTICAL), &[left, right], _) => {
                Goal::Identical(name == names::IDENTICAL, self.expr(left), self.expr(right))
            }
            (names::IS, &[result, value], _) => Goal::Is(self.expr(result), self.arithmetic(value)),
            (_, &[left, right], (Some(&(_, comparison)), _)) => {
                Goal::Compare(comparison, self.arithmetic(left), self.arithmetic(right))
            }
            (_, &[term], (_, Some(test))) => Goal::Test(test, self.expr(term)),
            _ if self.expand(functor, &arguments, module, goals)? => return Ok(()),
            _ => Goal::Call(module, functor, arguments.iter().map(|&argument| self.expr(argument)).collect()),
        };
        goals.push(lowered);
        Ok(())
    }

    fn disjunction(&mut self, mut goal: Term, module: ModuleId) -> Result<Goal, StaysTerm> {
        let mut branches = Vec::new();
        loop {
            let [first, rest] =
                goal.as_struct(names::SEMICOLON).map_or([goal, names::FAIL.into()], |parts| parts.map(Term::deref));
            let soft = first.as_struct(names::SOFT_ARROW);
            if let Some([condition, then]) = soft.or_else(|| first.as_struct(names::ARROW)) {
                let (condition, then) = (self.conjunction(condition, module)?, self.conjunction(then, module)?);
                let otherwise = self.conjunction(rest, module)?;
                let last = Goal::If(Box::new(Conditional { condition, then, otherwise, soft: soft.is_some() }));
                if branches.is_empty() {
                    return Ok(last);
                }
                branches.push(vec![last]);
                return Ok(Goal::Or(branches));
            }
            branches.push(self.conjunction(first, module)?);
            if first == goal {
                return Ok(Goal::Or(branches));
            }
            goal = rest;
        }
    }

    /// Whether a goal argument means the same in place as it does when called.
    fn is_expandable(&self, goal: Term) -> bool {
        is_variable_goal(goal) || survey_goals(self.m, goal) == BodyKind::Callable
    }

    /// Expands a call of a built-in that calls goals, if it can be.
    fn expand(
        &mut self,
        functor: Functor,
        arguments: &[Term],
        module: ModuleId,
        goals: &mut Vec<Goal>,
    ) -> Result<bool, StaysTerm> {
        let called: &[Term] = match (functor.name(), arguments) {
            (names::NOT_PROVABLE | names::NOT | names::ONCE | names::IGNORE, [_]) | (names::FORALL, [_, _]) => {
                arguments
            }
            (names::FINDALL, [_, _, _] | [_, _, _, _]) => &arguments[1..2],
            (names::CALL, [closure, extra @ ..]) => return self.expand_call(*closure, extra, module, goals),
            _ => return Ok(false),
        };
        if !called.iter().all(|&goal| self.is_expandable(goal)) || self.m.claim_builtin(module, functor).is_none() {
            return Ok(false);
        }
        self.expanded.push((module, functor));
        let mut condition = self.conjunction(called[0], module)?;
        match functor.name() {
            names::ONCE => goals.push(conditional(condition, Vec::new(), vec![Goal::Fail])),
            names::IGNORE => goals.push(conditional(condition, Vec::new(), Vec::new())),
            names::FORALL => {
                condition.push(negation(self.conjunction(called[1], module)?));
                goals.push(negation(condition));
            }
            names::FINDALL => {
                condition.extend([system_call(names::BAG_ADD, vec![self.expr(arguments[0])]), Goal::Fail]);
                let tail = arguments.get(3).map_or(Expr::Atomic(Term::NIL), |&tail| self.expr(tail));
                let close = system_call(names::BAG_CLOSE, vec![tail, self.expr(arguments[2])]);
                goals.extend([system_call(names::BAG_OPEN, Vec::new()), negation(condition), close]);
            }
            _ => goals.push(negation(condition)),
        }
        Ok(true)
    }

    /// Expands `call/N` of a known closure, unless the goal holds a cut.
    fn expand_call(
        &mut self,
        closure: Term,
        extra: &[Term],
        module: ModuleId,
        goals: &mut Vec<Goal>,
    ) -> Result<bool, StaysTerm> {
        let (module, closure) = self.m.strip_module(closure, module);
        let Some(functor) =
            closure.functor().filter(|functor| !matches!(functor.name(), names::COLON | names::RESUMPTION))
        else {
            return Ok(false);
        };
        let arguments: Vec<Term> = closure.arguments().chain(extra.iter().copied()).collect();
        if arguments.len() > MAX_ARGUMENTS {
            return Ok(false);
        }
        let goal = self.m.compound(functor.name(), &arguments);
        if !self.is_expandable(goal) {
            return Ok(false);
        }
        let expanded = self.conjunction(goal, module)?;
        if expanded.iter().any(Goal::cuts) {
            return Ok(false);
        }
        goals.extend(expanded);
        Ok(true)
    }
}
