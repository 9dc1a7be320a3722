//! Reading the clauses that a tabled predicate reaches as a [`Program`].
//!
//! A disjunction becomes a rule for each branch. The ground facts of a predicate that is tabled or has rules become
//! one rule, which reads them. Nothing here depends on the facts of a dynamic predicate, and no library is loaded.

use std::cmp::Ordering;

use ferrolog_engine::Machine;
use ferrolog_engine::arithmetic::{Comparison, Function};
use ferrolog_engine::database::{Clause, ClauseRef, Definition, ModuleId, PredicateId, Role};
use ferrolog_engine::form::Control;
use ferrolog_term::{Functor, Term, names};

use crate::linear::linearise;
use crate::program::{Argument, Derived, Expression, FactSource, Goal, Literal, MAX_ARITY, Name, Program, Rule, Test};
use crate::refusal::{Reason, Refusal};

/// The bits of [`Derived::reaches`].
const MAX_PREDICATES: usize = 128;
/// The most goals in a program, once its disjunctions are written out.
const MAX_GOALS: usize = 8192;
const MAX_GOALS_IN_RULE: usize = 64;
/// The most functions and numbers in one expression.
const MAX_EXPRESSION: usize = 64;

/// The program of a tabled predicate.
pub(crate) fn program(m: &mut Machine, predicate: PredicateId) -> Result<Program, Refusal> {
    let checkpoint = m.checkpoint();
    let mut reader = Reader { m, program: Program::default(), variables: Vec::new(), goals: 0, caller: predicate };
    let outcome = reader.predicates(predicate);
    let mut program = reader.program;
    m.roll_back(checkpoint);
    outcome?;
    stratify(&mut program)?;
    linearise(&mut program);
    Ok(program)
}

struct Reader<'m> {
    m: &'m mut Machine,
    program: Program,
    /// The variables of the clause that is being read.
    variables: Vec<Term>,
    /// How many goals have been read.
    goals: usize,
    /// The predicate that is being read.
    caller: PredicateId,
}

impl Reader<'_> {
    fn refuse<T>(&self, reason: Reason) -> Result<T, Refusal> {
        Err(Refusal(self.caller, reason))
    }

    fn predicates(&mut self, first: PredicateId) -> Result<(), Refusal> {
        self.name(first)?;
        let mut next = 0;
        while let Some(&Derived { id, .. }) = self.program.predicates.get(next) {
            self.caller = id;
            self.program.predicates[next].rules = self.rules(id)?;
            next += 1;
        }
        Ok(())
    }

    /// The name of a predicate in the program, to which it is added if it is new.
    fn name(&mut self, id: PredicateId) -> Result<Name, Refusal> {
        if let Some(index) = self.program.predicates.iter().position(|known| known.id == id) {
            return Ok(Name::Derived(index));
        } else if let Some(index) = self.program.facts.iter().position(|known| known.id == id) {
            return Ok(Name::Facts(index));
        }
        let database = &self.m.database;
        let (predicate, home) = (database.predicate(id), database.home(id));
        let (holder, arity, is_tabled) = (database.predicate(home), predicate.functor.arity(), home != id);
        if predicate.is_det || holder.is_det || predicate.meta.is_some() {
            return Err(Refusal(id, Reason::Declared));
        } else if is_tabled && !predicate.clauses().all(|wrapper| is_unmoded(wrapper)) {
            return Err(Refusal(id, Reason::Moded));
        } else if arity > MAX_ARITY || self.program.predicates.len() == MAX_PREDICATES {
            return Err(Refusal(id, Reason::TooLarge));
        }
        self.program.reads.push(id);
        if is_tabled {
            self.program.reads.push(home);
        } else if !self.has_rules(id) {
            return Ok(self.facts(FactSource { id, has_open_facts: false }));
        }
        self.program.predicates.push(Derived { id, arity, is_tabled, rules: Vec::new(), reaches: 0 });
        Ok(Name::Derived(self.program.predicates.len() - 1))
    }

    fn has_rules(&self, id: PredicateId) -> bool {
        let predicate = self.m.database.predicate(id);
        predicate.may_have_rules() && predicate.clauses().any(|clause| clause.is_rule())
    }

    fn facts(&mut self, source: FactSource) -> Name {
        self.program.facts.push(source);
        Name::Facts(self.program.facts.len() - 1)
    }

    fn rules(&mut self, id: PredicateId) -> Result<Vec<Rule>, Refusal> {
        let home = self.m.database.home(id);
        let (holder, has_rules) = (self.m.database.predicate(home), self.has_rules(home));
        let (arity, has_open_facts) = (holder.functor.arity(), has_rules && !holder.dynamic);
        let is_open = |clause: &Clause| arity > 0 && !clause.term().is_ground_structure();
        let is_code = |clause: &&ClauseRef| clause.is_rule() || has_open_facts && is_open(clause);
        let code: Vec<ClauseRef> = if has_rules {
            holder.clauses().filter(is_code).take(MAX_GOALS + 1).cloned().collect()
        } else {
            Vec::new()
        };
        let mut rules = Vec::new();
        if holder.dynamic || holder.clause_count() > code.len() {
            let head: Vec<Argument> = (0..arity).map(Argument::Variable).collect();
            let name = self.facts(FactSource { id: home, has_open_facts });
            rules.push(Rule { body: vec![Goal::Call(Literal { name, arguments: head.clone() })], head });
        }
        code.iter().try_for_each(|clause| self.clause(clause, &mut rules))?;
        Ok(rules)
    }

    /// Adds a rule for each way through the disjunctions of a clause.
    fn clause(&mut self, clause: &Clause, rules: &mut Vec<Rule>) -> Result<(), Refusal> {
        let [head, body] = clause.load(self.m);
        self.variables.clear();
        let head = self.arguments(head)?;
        let mut branches = vec![(Vec::new(), vec![(body, clause.module)])];
        while let Some((mut body, mut waiting)) = branches.pop() {
            while let Some((goal, module)) = waiting.pop() {
                self.goals += 1;
                if self.goals > MAX_GOALS || body.len() == MAX_GOALS_IN_RULE {
                    return self.refuse(Reason::TooLarge);
                }
                let (module, goal) = self.unqualified(goal, module);
                match Control::of(goal) {
                    Some((Control::Conjunction, [first, second])) => {
                        waiting.extend([(second, module), (first, module)])
                    }
                    Some((Control::Disjunction, [first, second])) => {
                        branches.push((body.clone(), [&waiting[..], &[(second, module)]].concat()));
                        waiting.push((first, module));
                    }
                    None if goal == names::TRUE.into() => {}
                    Some((Control::Conditional | Control::Qualified, _)) | None => body.push(self.goal(goal, module)?),
                }
            }
            rules.push(Rule { head: head.clone(), body });
        }
        Ok(())
    }

    /// A goal without its qualifier, if that names a module.
    fn unqualified(&self, goal: Term, module: ModuleId) -> (ModuleId, Term) {
        let inner =
            |[name, goal]: [Term; 2]| Some((self.m.database.find_module(name.deref().as_atom()?)?, goal.deref()));
        goal.deref().as_struct(names::COLON).and_then(inner).unwrap_or((module, goal.deref()))
    }

    fn goal(&mut self, goal: Term, module: ModuleId) -> Result<Goal, Refusal> {
        let Some(functor) = goal.functor() else { return self.refuse(Reason::Calls(Functor::new(names::CALL, 1))) };
        let is_negation = match self.callee(functor, module) {
            Callee::Own(id) => {
                return Ok(Goal::Call(Literal { name: self.name(id)?, arguments: self.arguments(goal)? }));
            }
            Callee::Builtin => {
                functor.arity() == 1 && matches!(self.m.atoms.name(functor.name()), "\\+" | "not" | "tnot")
            }
            Callee::Other => return self.refuse(Reason::Calls(functor)),
        };
        match *goal.argument_cells() {
            [negated] if is_negation => self.negation(functor, negated, module),
            [left, right] => self.test(functor, left.deref(), right.deref()),
            _ => self.refuse(Reason::Calls(functor)),
        }
    }

    fn callee(&self, functor: Functor, module: ModuleId) -> Callee {
        let database = &self.m.database;
        let Some(id) = database.visible(module, functor) else { return Callee::Other };
        let predicate = database.predicate(id);
        let is_own = !predicate.provided && !database.module(predicate.module).is_library;
        match (predicate.definition, predicate.role) {
            (Definition::Builtin(_), _) => Callee::Builtin,
            (Definition::Clauses, Role::Plain | Role::Tabled(_)) if is_own => Callee::Own(id),
            _ => Callee::Other,
        }
    }

    fn negation(&mut self, negation: Functor, negated: Term, module: ModuleId) -> Result<Goal, Refusal> {
        let (module, negated) = self.unqualified(negated, module);
        let is_builtin = |functor| matches!(self.callee(functor, module), Callee::Builtin);
        if negated.functor().is_some_and(|functor| functor.arity() != 2 && is_builtin(functor)) {
            return self.refuse(Reason::Negation);
        }
        let needs_table = self.m.atoms.name(negation.name()) == "tnot";
        let goal = self.goal(negated, module)?;
        let is_tabled = goal.callee().is_some_and(|callee| self.program.predicates[callee].is_tabled);
        match goal {
            _ if needs_table && !is_tabled => self.refuse(Reason::Calls(negation)),
            Goal::Call(literal) => Ok(Goal::Not(literal)),
            Goal::Unify(left, right) => Ok(Goal::Test(Test::Same(left, right), false)),
            Goal::Test(test, outcome) => Ok(Goal::Test(test, !outcome)),
            Goal::Not(_) | Goal::Is(..) => self.refuse(Reason::Negation),
        }
    }

    /// A built-in of two arguments.
    fn test(&mut self, functor: Functor, left: Term, right: Term) -> Result<Goal, Refusal> {
        let mut parts = MAX_EXPRESSION;
        if let Some(&(_, comparison)) = Comparison::ALL.iter().find(|(name, _)| *name == functor.name()) {
            let (left, right) = (self.expression(left, &mut parts)?, self.expression(right, &mut parts)?);
            return Ok(Goal::Test(Test::Compare(comparison, left, right), true));
        }
        let (order, outcome) = match functor.name() {
            names::IS => return Ok(Goal::Is(self.argument(left)?, self.expression(right, &mut parts)?)),
            names::EQUALS => return Ok(Goal::Unify(self.argument(left)?, self.argument(right)?)),
            names::IDENTICAL => (None, true),
            names::NOT_IDENTICAL | names::NOT_UNIFIABLE => (None, false),
            names::BEFORE => (Some(Ordering::Less), true),
            names::NOT_BEFORE => (Some(Ordering::Less), false),
            names::AFTER => (Some(Ordering::Greater), true),
            names::NOT_AFTER => (Some(Ordering::Greater), false),
            _ => return self.refuse(Reason::Calls(functor)),
        };
        let (left, right) = (self.argument(left)?, self.argument(right)?);
        Ok(Goal::Test(order.map_or(Test::Same(left, right), |order| Test::Order(order, left, right)), outcome))
    }

    /// An expression of at most so many `parts`. Functions with effects, such as `random/1`, have no quick result on
    /// integers, and so are refused with all others that have none.
    fn expression(&mut self, term: Term, parts: &mut usize) -> Result<Expression<Argument>, Refusal> {
        let Some(left) = parts.checked_sub(1) else { return self.refuse(Reason::TooLarge) };
        *parts = left;
        if term.is_var() || term.is_number() {
            return self.argument(term).map(Expression::Leaf);
        }
        match (term.functor().and_then(|functor| self.m.function(functor)), term.argument_cells()) {
            (Some(Function::Unary(function)), [operand]) if function.on_ints(1).is_some() => {
                Ok(Expression::Unary(function, Box::new(self.expression(operand.deref(), parts)?)))
            }
            (Some(Function::Binary(function)), [left, right]) if function.on_ints(1, 1).is_some() => {
                let operands = [self.expression(left.deref(), parts)?, self.expression(right.deref(), parts)?];
                Ok(Expression::Binary(function, Box::new(operands)))
            }
            _ => self.refuse(Reason::Arithmetic),
        }
    }

    fn arguments(&mut self, goal: Term) -> Result<Vec<Argument>, Refusal> {
        goal.arguments().map(|argument| self.argument(argument)).collect()
    }

    fn argument(&mut self, term: Term) -> Result<Argument, Refusal> {
        if term.is_var() {
            let known = self.variables.iter().position(|&known| known == term);
            return Ok(Argument::Variable(known.unwrap_or_else(|| {
                self.variables.push(term);
                self.variables.len() - 1
            })));
        } else if !self.m.is_ground(term) {
            return self.refuse(Reason::Structure);
        }
        self.program.constants.push(self.m.store_plain(term));
        Ok(Argument::Constant(self.program.constants.len() - 1))
    }
}

enum Callee {
    /// A predicate of the program's own.
    Own(PredicateId),
    Builtin,
    /// One that is undefined, or a library's.
    Other,
}

/// Whether the one clause of a tabled predicate is that of a table without modes.
fn is_unmoded(wrapper: &Clause) -> bool {
    wrapper.is_rule() && wrapper.term().key_at([1]) == Some(Functor::new(names::TABLED, 2).key())
}

/// Works out what each predicate reaches, and refuses recursion through negation or without a table.
fn stratify(program: &mut Program) -> Result<(), Refusal> {
    let (all, untabled) = (closure(program, |_| true), closure(program, |callee| !callee.is_tabled));
    for (index, predicate) in program.predicates.iter_mut().enumerate() {
        predicate.reaches = all[index];
        let negations = predicate.rules.iter().flat_map(|rule| &rule.body).filter(|goal| matches!(goal, Goal::Not(_)));
        if negations.filter_map(Goal::callee).any(|callee| all[callee] >> index & 1 == 1) {
            return Err(Refusal(predicate.id, Reason::Unstratified));
        } else if untabled[index] >> index & 1 == 1 {
            return Err(Refusal(predicate.id, Reason::UntabledRecursion));
        }
    }
    Ok(())
}

/// For each predicate, the bits of those that it reaches by way of callees that are `followed`.
fn closure(program: &Program, is_followed: impl Fn(&Derived) -> bool) -> Vec<u128> {
    let called = |predicate: &Derived| {
        let callees = predicate.rules.iter().flat_map(|rule| &rule.body).filter_map(Goal::callee);
        callees.filter(|&callee| is_followed(&program.predicates[callee])).fold(0, |bits, callee| bits | 1 << callee)
    };
    let mut reaches: Vec<u128> = program.predicates.iter().map(called).collect();
    for middle in 0..reaches.len() {
        let beyond = reaches[middle];
        reaches.iter_mut().filter(|bits| **bits >> middle & 1 == 1).for_each(|bits| *bits |= beyond);
    }
    reaches
}
