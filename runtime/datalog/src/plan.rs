//! Joins as steps over registers and indexes.
//!
//! A join becomes a *trigger* for each of its sources. That takes the new rows of the source, and looks the other up.

use rustc_hash::FxHashMap;

use crate::demand::{Call, Join, joins};
use crate::program::{Argument, Expression, Goal, Literal, Mode, Name, Program, Test};
use crate::refusal::{Reason, Refusal};

pub(crate) type Register = u8;

/// How to evaluate the calls of one predicate in one mode.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) call: Call,
    /// The plan of an open call, if that may well take less work.
    pub(crate) rival: Option<Box<Plan>>,
    pub(crate) relations: Vec<RelationPlan>,
    /// The relation and the key columns of each index.
    pub(crate) indexes: Vec<(Name, Vec<usize>)>,
    /// The triggers that have no source, and run once.
    pub(crate) initial: Vec<Trigger>,
    /// The triggers that negate a derived relation, each with its source, from the lowest stratum up.
    pub(crate) negations: Vec<(usize, Trigger)>,
}

#[derive(Default)]
pub(crate) struct RelationPlan {
    pub(crate) width: usize,
    pub(crate) indexes: Vec<usize>,
    pub(crate) triggers: Vec<Trigger>,
}

#[derive(Default)]
pub(crate) struct Trigger {
    /// The registers that hold constants of the program.
    pub(crate) constants: Vec<(Register, usize)>,
    /// The registers for a row of the source.
    pub(crate) row: Vec<Register>,
    pub(crate) steps: Vec<Step>,
    /// The relation that gets a row for each solution of the steps.
    pub(crate) relation: usize,
    pub(crate) head: Vec<Register>,
}

pub(crate) enum Step {
    /// Has a solution for each row with the key, whose other columns go to `outputs`.
    Lookup {
        index: usize,
        key: Vec<Register>,
        outputs: Vec<Register>,
    },
    /// Succeeds if no row has the key.
    Absent {
        index: usize,
        key: Vec<Register>,
    },
    Evaluate(Register, Expression<Register>),
    /// Succeeds if the test has this outcome.
    Test(Test<Register>, bool),
}

impl Plan {
    pub(crate) fn new(program: &Program, mode: Mode) -> Result<Plan, Refusal> {
        let mut joins = joins(program, mode)?;
        joins.joins.sort_by_key(|join| join.body.stratum);
        let relations = joins.widths.iter().map(|&width| RelationPlan { width, ..RelationPlan::default() }).collect();
        let mut plan = Plan { call: joins.call, relations, ..Plan::default() };
        let too_large = Refusal(program.predicates[0].id, Reason::TooLarge);
        for join in &joins.joins {
            if join.body.sources.is_empty() {
                let trigger = lower(&mut plan, join, None).ok_or(too_large)?;
                plan.initial.push(trigger);
            }
            for (position, source) in join.body.sources.iter().enumerate() {
                let Name::Derived(source) = source.name else { unreachable!("facts are looked up") };
                let trigger = lower(&mut plan, join, Some(position)).ok_or(too_large)?;
                match join.body.stratum {
                    Some(_) => plan.negations.push((source, trigger)),
                    None => plan.relations[source].triggers.push(trigger),
                }
            }
        }
        if joins.has_product && mode != Mode::OPEN {
            plan.rival = Plan::new(program, Mode::OPEN).ok().map(Box::new);
        }
        Ok(plan)
    }

    fn index(&mut self, name: Name, columns: Vec<usize>) -> usize {
        let wanted = (name, columns);
        self.indexes.iter().position(|known| *known == wanted).unwrap_or_else(|| {
            if let Name::Derived(relation) = name {
                self.relations[relation].indexes.push(self.indexes.len());
            }
            self.indexes.push(wanted);
            self.indexes.len() - 1
        })
    }
}

/// The trigger of a join for one of its sources; none if there are too few registers.
fn lower(plan: &mut Plan, join: &Join, source: Option<usize>) -> Option<Trigger> {
    let trigger = Trigger { relation: join.relation, ..Trigger::default() };
    let mut lowering = Lowering { plan, trigger, registers: FxHashMap::default(), used: 0 };
    if let Some(position) = source {
        lowering.trigger.row = lowering.receive(&join.body.sources[position].arguments);
        join.body.sources.get(1 - position).into_iter().for_each(|other| lowering.look_up(other));
    }
    join.body.goals.iter().for_each(|goal| lowering.goal(goal));
    lowering.trigger.head = join.head.iter().map(|&argument| lowering.register(argument)).collect();
    (lowering.used <= usize::from(Register::MAX)).then_some(lowering.trigger)
}

struct Lowering<'p> {
    plan: &'p mut Plan,
    trigger: Trigger,
    /// The registers of the variables that are bound so far.
    registers: FxHashMap<Argument, Register>,
    used: usize,
}

impl Lowering<'_> {
    fn is_bound(&self, argument: Argument) -> bool {
        matches!(argument, Argument::Constant(_)) || self.registers.contains_key(&argument)
    }

    fn new_register(&mut self) -> Register {
        self.used += 1;
        self.used as Register
    }

    /// The register of a bound argument.
    fn register(&mut self, argument: Argument) -> Register {
        let Argument::Constant(constant) = argument else { return self.registers[&argument] };
        let register = self.new_register();
        self.trigger.constants.push((register, constant));
        register
    }

    /// Binds an argument to the value in a register, or tests it if it is bound.
    fn unify(&mut self, argument: Argument, value: Register) {
        if self.is_bound(argument) {
            let test = Test::Same(self.register(argument), value);
            self.trigger.steps.push(Step::Test(test, true));
        } else {
            self.registers.insert(argument, value);
        }
    }

    /// New registers, whose values are to be unified with the arguments.
    fn receive(&mut self, arguments: &[Argument]) -> Vec<Register> {
        let registers: Vec<Register> = arguments.iter().map(|_| self.new_register()).collect();
        arguments.iter().zip(&registers).for_each(|(&argument, &register)| self.unify(argument, register));
        registers
    }

    /// The index on the bound arguments of a literal, and their registers.
    fn key(&mut self, Literal { name, arguments }: &Literal) -> (usize, Vec<Register>) {
        let columns: Vec<usize> = (0..arguments.len()).filter(|&column| self.is_bound(arguments[column])).collect();
        let key = columns.iter().map(|&column| self.register(arguments[column])).collect();
        (self.plan.index(*name, columns), key)
    }

    fn look_up(&mut self, literal: &Literal) {
        let (index, key) = self.key(literal);
        let free: Vec<Argument> = literal.arguments.iter().copied().filter(|&it| !self.is_bound(it)).collect();
        let position = self.trigger.steps.len();
        let outputs = self.receive(&free);
        self.trigger.steps.insert(position, Step::Lookup { index, key, outputs });
    }

    fn goal(&mut self, goal: &Goal) {
        match goal {
            Goal::Call(literal) => self.look_up(literal),
            Goal::Not(literal) => {
                let (index, key) = self.key(literal);
                self.trigger.steps.push(Step::Absent { index, key });
            }
            &Goal::Unify(left, right) => {
                let (known, other) = if self.is_bound(left) { (left, right) } else { (right, left) };
                let value = self.register(known);
                self.unify(other, value);
            }
            Goal::Is(result, expression) => {
                let (expression, value) = (expression.map(&mut |leaf| self.register(leaf)), self.new_register());
                self.trigger.steps.push(Step::Evaluate(value, expression));
                self.unify(*result, value);
            }
            Goal::Test(test, outcome) => {
                let test = test.map(&mut |argument| self.register(argument));
                self.trigger.steps.push(Step::Test(test, *outcome));
            }
        }
    }
}
