//! From the core form of a clause to the interpreter's code.
//!
//! Each variable has one register for the whole clause. Goals are numbered in source order, and a variable counts as
//! live from where it gets a value to the last goal that mentions it. That can keep one alive through a branch that
//! does not need it, which costs a word in a frame and nothing else.

use std::rc::Rc;

use ferrolog_number::Binary;
use ferrolog_platform::sorting::sort;
use ferrolog_term::{Fallible, Functor, Stored};

use super::code::{Callee, Detail, Instruction, Op, Opcode, Operand, Register};
use super::origin::Origin;
use super::threaded::choose_form;
use super::{Code, REGISTERS, Word};
use crate::builtin::Implementation;
use crate::database::{ModuleId, PredicateId};
use crate::form::{Arithmetic, Conditional, Expr, Goal, Var};
use crate::{Builtin, Machine, form};

#[derive(Clone, Copy)]
struct Slot {
    register: Register,
    last_use: usize,
}

struct Assembler<'m> {
    m: &'m mut Machine,
    words: Vec<Word>,
    /// Where each instruction starts.
    starts: Vec<usize>,
    templates: Vec<Rc<Stored>>,
    origin: Option<Box<Origin>>,
    slots: Vec<Slot>,
    has_value: Vec<bool>,
    /// The variables that have a value and may still be needed.
    active: Vec<Var>,
    /// The number of the current goal. The head is zero.
    position: usize,
    first_temporary: Register,
    next_temporary: Register,
    registers_used: Register,
    /// Whether goals may have been woken since the last check.
    may_wake: bool,
    has_called: bool,
}

/// Compiles a clause.
pub(super) fn assemble(m: &mut Machine, clause: &form::Clause, origin: Option<Box<Origin>>) -> Fallible<Code> {
    let arity = clause.head.len() as Register;
    let barrier = Var(clause.variables as u32);
    let mut slots: Vec<Slot> = (0..barrier.0).map(|var| Slot { register: arity + 1 + var, last_use: 0 }).collect();
    slots.push(Slot { register: arity, last_use: 0 });
    let mut goals = 0;
    note_uses(&clause.body, Some(barrier), &mut slots, &mut goals);
    let first_temporary = arity + 1 + barrier.0;
    let mut assembler = Assembler {
        m,
        words: Vec::with_capacity(64),
        starts: Vec::with_capacity(16),
        templates: Vec::new(),
        origin,
        has_value: vec![false; slots.len()],
        slots,
        active: Vec::new(),
        position: 0,
        first_temporary,
        next_temporary: first_temporary,
        registers_used: first_temporary,
        may_wake: false,
        has_called: false,
    };
    assembler.define(barrier);
    assembler.head(&clause.head);
    assembler.conjunction(&clause.body, barrier, true, None);
    if assembler.registers_used as usize > REGISTERS {
        return Err(m.resource_error("clause_variables"));
    }
    assembler.starts.iter().for_each(|&start| choose_form(&mut assembler.words[start..]));
    Ok(Code::new(assembler.words, assembler.templates, assembler.origin))
}

fn note_uses(goals: &[Goal], barrier: Option<Var>, slots: &mut [Slot], position: &mut usize) {
    for goal in goals {
        *position += 1;
        let branches = goal.branches();
        if branches.is_empty() {
            let mut note = |var: Var| slots[var.0 as usize].last_use = *position;
            goal.for_each_var(&mut note);
            if let Some(barrier) = barrier
                && goal.cuts()
            {
                note(barrier);
            }
        }
        for (index, branch) in branches.into_iter().enumerate() {
            let is_condition = index == 0 && matches!(goal, Goal::If(_));
            note_uses(branch, barrier.filter(|_| !is_condition), slots, position);
        }
    }
}

fn count_goals(goals: &[Goal]) -> usize {
    let mut count = 0;
    goals.iter().for_each(|goal| goal.for_each_goal(&mut |_| count += 1));
    count
}

/// The variables that had values where a control construct began.
struct Fork {
    active: Vec<Var>,
    /// The variables that get a value inside and are needed after.
    results: Vec<Var>,
    exits: Vec<usize>,
}

impl Assembler<'_> {
    fn emit(&mut self, op: Op, register: Register, words: &[Word]) {
        self.emit_with(op, Detail { none: 0 }, 0, register, words);
    }

    fn emit_with(&mut self, op: Op, detail: Detail, count: usize, register: Register, words: &[Word]) {
        self.starts.push(self.words.len());
        let opcode = Opcode::new(op, 0);
        self.words.push(Word { instruction: Instruction { opcode, detail, count: count as u16, register } });
        self.words.extend(words);
    }

    /// Leaves a distance to be filled in by [`Assembler::patch_distance`].
    fn reserve_distance(&mut self) -> usize {
        self.words.push(Word { distance: 0 });
        self.words.len() - 1
    }

    fn patch_distance(&mut self, from: usize) {
        self.words[from] = Word { distance: self.words.len() - from };
    }

    fn live_list(&mut self) {
        self.active.retain(|var| self.slots[var.0 as usize].last_use > self.position);
        self.words.push(Word { number: self.active.len() });
        self.words.extend(self.active.iter().map(|var| Word { number: self.slots[var.0 as usize].register as usize }));
    }

    fn temporary(&mut self) -> Register {
        self.next_temporary += 1;
        self.registers_used = self.registers_used.max(self.next_temporary);
        self.next_temporary - 1
    }

    fn register(&self, var: Var) -> Register {
        self.slots[var.0 as usize].register
    }

    fn define(&mut self, var: Var) -> Register {
        self.has_value[var.0 as usize] = true;
        self.active.push(var);
        self.register(var)
    }

    /// The variable, if `expr` is one that has no value yet.
    fn new_variable(&self, expr: &Expr) -> Option<Var> {
        match expr {
            Expr::Var(var) if !self.has_value[var.0 as usize] => Some(*var),
            _ => None,
        }
    }

    fn head(&mut self, arguments: &[Expr]) {
        let mut patterns = Vec::new();
        for (register, argument) in (0..).zip(arguments) {
            match self.new_variable(argument) {
                Some(var) => {
                    self.slots[var.0 as usize].register = register;
                    self.define(var);
                }
                None => patterns.push((register, argument)),
            }
        }
        for (register, pattern) in patterns {
            self.get(register, pattern);
        }
    }

    /// The operand for a variable or a constant. A new variable becomes a fresh operand.
    fn simple(&mut self, expr: &Expr) -> Option<Operand> {
        match (expr, self.new_variable(expr)) {
            (_, Some(var)) => Some(Operand::fresh(self.define(var))),
            (Expr::Var(var), None) => Some(Operand::register(self.register(*var))),
            (Expr::Atomic(term), None) => Some(Operand::constant(*term)),
            (Expr::Compound(..) | Expr::Literal(_), None) => None,
        }
    }

    /// Unifies a register with a term.
    fn get(&mut self, register: Register, pattern: &Expr) {
        self.may_wake = true;
        let Expr::Compound(functor, arguments) = pattern else {
            let operand = self.value(pattern);
            return self.emit(Op::Get, register, &[Word { operand }]);
        };
        let mut nested = Vec::new();
        let mut operands = Vec::new();
        for argument in arguments {
            operands.push(self.simple(argument).unwrap_or_else(|| {
                nested.push((self.temporary(), argument));
                Operand::fresh(self.next_temporary - 1)
            }));
        }
        self.compound([Op::GetList, Op::GetCompound], register, *functor, &operands);
        nested.into_iter().for_each(|(register, argument)| self.get(register, argument));
    }

    fn compound(&mut self, [list, compound]: [Op; 2], register: Register, functor: Functor, operands: &[Operand]) {
        match functor {
            Functor::CONS => self.emit(list, register, &[]),
            _ => self.emit_with(compound, Detail { none: 0 }, operands.len(), register, &[Word { functor }]),
        }
        self.operands(operands);
    }

    fn operands(&mut self, operands: &[Operand]) {
        self.words.extend(operands.iter().map(|&operand| Word { operand }));
    }

    /// Makes a term in a register.
    fn put(&mut self, register: Register, expr: &Expr) {
        match expr {
            Expr::Var(_) | Expr::Atomic(_) => {
                let operand = self.simple(expr).expect("a variable or constant is simple");
                self.emit(Op::Put, register, &[Word { operand }]);
            }
            Expr::Compound(functor, arguments) => {
                // Inner terms come first, since they may give a variable its value.
                let inner: Vec<_> =
                    arguments.iter().map(|part| (!matches!(part, Expr::Var(_))).then(|| self.value(part))).collect();
                let operands: Vec<_> =
                    arguments.iter().zip(inner).filter_map(|(part, made)| made.or_else(|| self.simple(part))).collect();
                self.compound([Op::PutList, Op::PutCompound], register, *functor, &operands);
            }
            Expr::Literal(literal) => {
                let operands: Vec<_> = literal.variables.iter().map(|&var| self.value(&Expr::Var(var))).collect();
                self.templates.push(literal.template.clone());
                self.emit(
                    Op::PutLiteral,
                    register,
                    &[Word { template: Rc::as_ptr(&literal.template) }, Word { number: operands.len() }],
                );
                self.operands(&operands);
            }
        }
    }

    /// An operand that is a register or a constant, and holds the term.
    fn value(&mut self, expr: &Expr) -> Operand {
        let register = match (expr, self.new_variable(expr)) {
            (_, Some(var)) => self.register(var),
            (Expr::Var(var), None) => return Operand::register(self.register(*var)),
            (Expr::Atomic(term), None) => return Operand::constant(*term),
            (Expr::Compound(..) | Expr::Literal(_), None) => self.temporary(),
        };
        self.put(register, expr);
        Operand::register(register)
    }

    fn unify(&mut self, left: &Expr, right: &Expr) {
        for (one, other) in [(left, right), (right, left)] {
            let mut occurs = false;
            if let Some(var) = self.new_variable(one) {
                other.for_each_var(&mut |inner| occurs |= inner == var);
                if !occurs {
                    self.put(self.register(var), other);
                    self.define(var);
                    return;
                }
            }
        }
        let (subject, pattern) = if matches!(right, Expr::Var(_)) { (right, left) } else { (left, right) };
        let register = self.temporary();
        match subject {
            Expr::Var(var) if self.has_value[var.0 as usize] => self.get(self.register(*var), pattern),
            _ => {
                self.put(register, subject);
                self.get(register, pattern);
            }
        }
    }

    /// The operands of an operation. A leaf is evaluated by the operation itself, unless that would come too late.
    fn operand_pair(&mut self, left: &Arithmetic, right: &Arithmetic) -> [Word; 2] {
        let left = match (left, right) {
            (Arithmetic::Leaf(Expr::Atomic(term)), _) if term.is_number() => Operand::constant(*term),
            (Arithmetic::Leaf(leaf), Arithmetic::Leaf(_)) => self.value(leaf),
            _ => self.evaluated(left),
        };
        [Word { operand: left }, self.operand(right)]
    }

    fn operand(&mut self, expression: &Arithmetic) -> Word {
        Word {
            operand: if let Arithmetic::Leaf(leaf) = expression {
                self.value(leaf)
            } else {
                self.evaluated(expression)
            },
        }
    }

    fn evaluated(&mut self, expression: &Arithmetic) -> Operand {
        let register = self.temporary();
        self.evaluate(register, expression);
        Operand::register(register)
    }

    fn evaluate(&mut self, register: Register, expression: &Arithmetic) {
        match expression {
            Arithmetic::Leaf(_) => {
                let operand = self.operand(expression);
                self.emit(Op::Evaluate, register, &[operand]);
            }
            Arithmetic::Unary(unary, operand) => {
                let operand = self.operand(operand);
                self.emit_with(Op::Unary, Detail { unary: *unary }, 0, register, &[operand]);
            }
            Arithmetic::Binary(binary, operands) => {
                let operands = self.operand_pair(&operands[0], &operands[1]);
                let op = match binary {
                    Binary::Add => Op::Add,
                    Binary::Sub => Op::Subtract,
                    _ => Op::Binary,
                };
                self.emit_with(op, Detail { binary: *binary }, 0, register, &operands);
            }
        }
    }

    /// Runs woken goals, if there can be any. A call or a return does that by itself.
    fn wake(&mut self) {
        if std::mem::take(&mut self.may_wake) {
            self.emit(Op::Wake, 0, &[]);
            self.live_list();
        }
    }

    /// Compiles goals whose cuts go back to `barrier`. If `failures` is given they are all tests, and jump on failure.
    fn conjunction(&mut self, goals: &[Goal], barrier: Var, is_last: bool, mut failures: Option<&mut Vec<usize>>) {
        for (index, goal) in goals.iter().enumerate() {
            let is_last = is_last && index + 1 == goals.len();
            let builtin =
                if let Goal::Call(module, functor, _) = goal { self.m.claim_builtin(*module, *functor) } else { None };
            let simple = builtin.filter(|(_, builtin)| matches!(builtin.implementation, Implementation::Simple(_)));
            if simple.is_some() || !matches!(goal, Goal::Call(..)) {
                self.wake();
            }
            if let Some(origin) = &mut self.origin {
                origin.begin_goal(self.words.len(), goal);
            }
            self.position += 1;
            self.next_temporary = self.first_temporary;
            match goal {
                Goal::Unify(left, right) => self.unify(left, right),
                Goal::Is(result, expression) => self.is(result, expression),
                Goal::Compare(..) | Goal::Test(..) | Goal::Identical(..) | Goal::Fail => {
                    self.test(goal, failures.as_deref_mut())
                }
                Goal::Cut => self.cut(Op::Cut, barrier),
                Goal::Barrier(var) => {
                    let (register, operand) = (self.define(*var), Operand::register(self.register(barrier)));
                    self.emit(Op::Put, register, &[Word { operand }]);
                }
                Goal::Call(module, functor, arguments) => {
                    let predicate = simple.map_or_else(|| self.m.database.entry(*module, *functor), |(id, _)| id);
                    self.call(predicate, *module, simple.map(|(_, builtin)| builtin), arguments, is_last);
                    if is_last && simple.is_none() {
                        return;
                    }
                }
                Goal::Or(branches) => self.disjunction(goal, branches, barrier, is_last),
                Goal::If(conditional) => self.conditional(goal, conditional, barrier, is_last),
            }
            if is_last && matches!(goal, Goal::Or(_) | Goal::If(_)) {
                return;
            }
        }
        if is_last {
            self.emit(Op::Proceed, 0, &[]);
        }
    }

    fn is(&mut self, result: &Expr, expression: &Arithmetic) {
        let mut occurs = false;
        expression.for_each_var(&mut |var| occurs |= *result == Expr::Var(var));
        if let Some(var) = self.new_variable(result).filter(|_| !occurs) {
            self.evaluate(self.register(var), expression);
            self.define(var);
        } else {
            let register = self.temporary();
            self.evaluate(register, expression);
            self.get(register, result);
        }
    }

    fn test(&mut self, goal: &Goal, failures: Option<&mut Vec<usize>>) {
        match goal {
            Goal::Compare(comparison, left, right) => {
                let operands = self.operand_pair(left, right);
                self.emit_with(Op::Compare, Detail { comparison: *comparison }, 0, 0, &operands);
            }
            Goal::Test(test, term) => {
                let operand = self.value(term);
                self.emit_with(Op::Test, Detail { test: *test }, 0, 0, &[Word { operand }]);
            }
            Goal::Identical(expected, left, right) => {
                let operands = [left, right].map(|term| Word { operand: self.value(term) });
                self.emit_with(Op::Identical, Detail { expected: *expected }, 0, 0, &operands);
            }
            _ if failures.is_some() => self.emit(Op::Jump, 0, &[]),
            _ => return self.emit(Op::Fail, 0, &[]),
        }
        let distance = self.reserve_distance();
        if let Some(failures) = failures {
            failures.push(distance);
        }
    }

    fn cut(&mut self, op: Op, barrier: Var) {
        self.emit(op, self.register(barrier), &[]);
        // Cutting a call's choice points may set off its cleanup handlers.
        self.may_wake |= self.has_called;
    }

    fn call(
        &mut self,
        predicate: PredicateId,
        context: ModuleId,
        simple: Option<&'static Builtin>,
        arguments: &[Expr],
        is_last: bool,
    ) {
        let operands: Vec<Operand> = arguments.iter().map(|argument| self.value(argument)).collect();
        let op = match simple {
            Some(_) => Op::Builtin,
            None if is_last => Op::Execute,
            None => Op::Call,
        };
        self.emit_with(op, Detail { none: 0 }, operands.len(), 0, &[]);
        if let Some(builtin) = simple {
            self.words.push(Word { builtin });
        }
        self.words.push(Word { callee: Callee { predicate, context } });
        self.operands(&operands);
        if op != Op::Execute {
            self.live_list();
        }
        (self.may_wake, self.has_called) = (false, true);
    }

    fn fork(&mut self, construct: &Goal, is_last: bool) -> Fork {
        let end = self.position + count_goals(std::slice::from_ref(construct)) - 1;
        let mut results = Vec::new();
        construct.for_each_var(&mut |var| {
            if !is_last && !self.has_value[var.0 as usize] && self.slots[var.0 as usize].last_use > end {
                results.push(var);
            }
        });
        sort(&mut results);
        results.dedup();
        Fork { active: self.active.clone(), results, exits: Vec::new() }
    }

    /// Ends a branch, and forgets the values that it gave to variables.
    fn leave_branch(&mut self, fork: &mut Fork, had_value: &[bool], is_last: bool) {
        if !is_last {
            fork.results.iter().for_each(|&var| _ = self.value(&Expr::Var(var)));
            self.wake();
            self.emit(Op::Jump, 0, &[]);
            fork.exits.push(self.reserve_distance());
        }
        self.may_wake = false;
        self.has_value[..had_value.len()].copy_from_slice(had_value);
        self.active.clone_from(&fork.active);
    }

    fn join(&mut self, fork: Fork) {
        fork.exits.into_iter().for_each(|exit| self.patch_distance(exit));
        fork.results.into_iter().for_each(|var| _ = self.define(var));
    }

    /// Pushes a choice point, and returns what [`Assembler::alternative`] needs.
    fn try_me(&mut self) -> usize {
        self.emit(Op::Try, 0, &[]);
        self.reserve_distance()
    }

    fn alternative(&mut self, attempt: usize) {
        self.patch_distance(attempt);
        self.live_list();
    }

    fn disjunction(&mut self, goal: &Goal, branches: &[Vec<Goal>], barrier: Var, is_last: bool) {
        let (mut fork, had_value) = (self.fork(goal, is_last), self.has_value.clone());
        for (index, branch) in branches.iter().enumerate() {
            let attempt = (index + 1 < branches.len()).then(|| self.try_me());
            self.conjunction(branch, barrier, is_last, None);
            self.leave_branch(&mut fork, &had_value, is_last);
            if let Some(attempt) = attempt {
                self.alternative(attempt);
            }
        }
        self.join(fork);
    }

    /// A new variable that holds the barrier or the mark that `op` gives, until the goal numbered `last_use` has run.
    fn mark(&mut self, op: Op, is_soft: bool, last_use: usize) -> Var {
        self.next_temporary = self.first_temporary;
        let register = self.temporary();
        self.first_temporary += 1;
        self.slots.push(Slot { register, last_use: last_use + 1 });
        self.has_value.push(false);
        let var = Var(self.slots.len() as u32 - 1);
        self.define(var);
        self.emit_with(op, Detail { is_soft }, 0, register, &[]);
        var
    }

    fn conditional(&mut self, goal: &Goal, conditional: &Conditional, barrier: Var, is_last: bool) {
        let Conditional { condition, then, otherwise, soft } = conditional;
        let (mut fork, had_value) = (self.fork(goal, is_last), self.has_value.clone());
        let mut failures = Vec::new();
        let mut attempt = None;
        if condition.iter().all(Goal::is_test) {
            self.conjunction(condition, barrier, false, Some(&mut failures));
        } else {
            let end = self.position + count_goals(condition);
            let outer = (!soft).then(|| self.mark(Op::MarkCondition, false, end));
            attempt = Some(self.try_me());
            let mark = outer.unwrap_or_else(|| self.mark(Op::MarkCondition, true, end));
            let inner = condition.iter().any(Goal::cuts).then(|| self.mark(Op::Mark, false, end));
            self.conjunction(condition, inner.unwrap_or(barrier), false, None);
            self.wake();
            self.cut(if *soft { Op::SoftCut } else { Op::Commit }, mark);
            self.active.retain(|&var| var != mark && Some(var) != inner);
        }
        self.conjunction(then, barrier, is_last, None);
        self.leave_branch(&mut fork, &had_value, is_last);
        if let Some(attempt) = attempt {
            self.alternative(attempt);
        }
        failures.into_iter().for_each(|failure| self.patch_distance(failure));
        self.conjunction(otherwise, barrier, is_last, None);
        self.leave_branch(&mut fork, &had_value, is_last);
        self.join(fork);
    }
}
