//! Semi-naive evaluation of a plan.
//!
//! The new rows of one relation are taken at a time. They are added to its indexes and then given to its triggers. An
//! index so holds only rows that have been taken, and two rows meet when the later of them is.
//!
//! A negation waits until nothing else is left to do, in its own stratum or below. By then the rows that wait for it
//! have made their demand, and that has been answered in full (Tekle and Liu, "Extended Magic for Negation").

use std::ops::Range;
use std::sync::Arc;

use ferrolog_engine::Machine;
use ferrolog_term::{Canonical, Stop, Term};
use smallvec::SmallVec;

use crate::Layout;
use crate::constants::{Constants, Value};
use crate::facts::Facts;
use crate::plan::{Plan, Register, Step, Trigger};
use crate::program::{Expression, Mode, Name, Program, Test};
use crate::relation::{Index, Relation, Rows};

/// The rows that are looked at between two polls.
const POLL_INTERVAL: u64 = 1 << 12;
/// The most bytes to use, which keeps the positions of rows and cells within 32 bits.
const MAX_ROOM: usize = (u32::MAX as usize).saturating_mul(2);
/// How many times the work of a plan its rival may take.
const RIVAL_SHARE: u64 = 32;

/// Why an evaluation has ended early.
pub(crate) enum Abandoned {
    /// It has met something that only resolution can deal with, such as arithmetic on an atom.
    Unsupported,
    OutOfRoom,
    OutOfWork,
    Stopped(Stop),
}

impl From<Stop> for Abandoned {
    fn from(stop: Stop) -> Abandoned {
        Abandoned::Stopped(stop)
    }
}

type Outcome<T = ()> = Result<T, Abandoned>;

pub(crate) struct Answers {
    pub(crate) cells: Vec<Term>,
    pub(crate) layout: Layout,
    pub(crate) count: usize,
    /// How many rows were looked at.
    pub(crate) work: u64,
}

/// The answers of a goal. The facts of the program have been loaded, and there are `size` of them.
///
/// A plan that has a rival takes turns with it, under a limit on work that grows. So the total is within a constant
/// factor of the lesser. The rival runs every test that the plan would, so if it ends, its answers are the same.
pub(crate) fn answers(
    m: &mut Machine,
    (program, plan): (&Program, &Plan),
    (facts, size): (&mut Facts, usize),
    call: (Term, Mode),
    room: usize,
) -> Outcome<Answers> {
    let mut limit = POLL_INTERVAL + 2 * size as u64;
    while let Some(rival) = &plan.rival {
        match attempt(m, (program, plan), facts, call, room, limit) {
            Err(Abandoned::OutOfWork) => {}
            outcome => return outcome,
        }
        match attempt(m, (program, rival), facts, call, room, RIVAL_SHARE * limit) {
            Err(Abandoned::OutOfWork) => limit *= 4,
            Err(Abandoned::Unsupported | Abandoned::OutOfRoom) => break,
            outcome => return outcome,
        }
    }
    attempt(m, (program, plan), facts, call, room, u64::MAX)
}

/// Runs a plan, looking at no more than about `limit` rows.
fn attempt(
    m: &mut Machine,
    (program, plan): (&Program, &Plan),
    facts: &mut Facts,
    (goal, mode): (Term, Mode),
    room: usize,
    limit: u64,
) -> Outcome<Answers> {
    let index = |(name, key): &(Name, Vec<usize>)| match *name {
        Name::Facts(source) => facts.index(program.facts[source].id, key),
        Name::Derived(relation) => Arc::new(Index::new(key, plan.relations[relation].width)),
    };
    let indexes = plan.indexes.iter().map(index).collect();
    let constants = &mut facts.constants;
    let checkpoint = m.checkpoint();
    let written: Vec<Term> = program.constants.iter().map(|constant| m.load(constant)).collect();
    let bound = mode.bound(&Vec::from_iter(goal.arguments()));
    let mut values = |terms: Vec<Term>| terms.iter().map(|&term| constants.value(m, term)).collect::<Option<Vec<_>>>();
    let values = values(written).zip(values(bound));
    m.roll_back(checkpoint);
    let (written, bound) = values.ok_or(Abandoned::Unsupported)?;

    let room = room.min(MAX_ROOM) + constants.bytes();
    let worker = Worker { m, constants, registers: [0; _], target: Relation::default(), work: 0, limit, room, used: 0 };
    let relations = plan.relations.iter().map(|relation| Relation::new(relation.width)).collect();
    let mut evaluator = Evaluator { plan, written, relations, indexes, worker };
    if let Some(demand) = plan.call.demand {
        evaluator.relations[demand].insert(&bound);
    }
    evaluator.saturate()?;
    let (mut worker, rows) = evaluator.finish();
    worker.deliver(&if plan.call.is_factored || bound.is_empty() { rows } else { select(&rows, mode, &bound) })
}

/// The free arguments of the rows that have the `bound` ones.
fn select(rows: &Rows, mode: Mode, bound: &[Value]) -> Rows {
    let columns = Vec::from_iter(0..rows.width);
    let (key, free) = (mode.bound(&columns), mode.free(&columns));
    let wanted = rows.iter().filter(|row| key.iter().zip(bound).all(|(&column, &value)| row[column] == value));
    let values: Vec<Value> = wanted.flat_map(|row| free.iter().map(|&column| row[column])).collect();
    Rows { width: free.len(), count: values.len() / free.len(), values }
}

struct Evaluator<'a> {
    plan: &'a Plan,
    /// The values of the program's constants.
    written: Vec<Value>,
    relations: Vec<Relation>,
    indexes: Vec<Arc<Index>>,
    worker: Worker<'a>,
}

/// What the steps of a trigger may change.
struct Worker<'a> {
    m: &'a mut Machine,
    constants: &'a mut Constants,
    registers: [Value; 1 << Register::BITS],
    /// The relation that the running trigger adds to.
    target: Relation,
    work: u64,
    limit: u64,
    room: usize,
    /// The bytes of the other relations, and of the indexes on all.
    used: usize,
}

impl<'a> Evaluator<'a> {
    fn saturate(&mut self) -> Outcome {
        let plan = self.plan;
        plan.initial.iter().try_for_each(|trigger| self.fire(trigger, None, 0..1))?;
        let (mut taken, mut negated) = (vec![0; plan.relations.len()], vec![0; plan.negations.len()]);
        loop {
            let mut is_quiet = true;
            for (relation, taken) in taken.iter_mut().enumerate() {
                if let Some(rows) = self.new_rows(relation, taken) {
                    is_quiet = false;
                    self.propagate(relation, rows)?;
                }
            }
            if is_quiet {
                let mut waiting = plan.negations.iter().zip(&mut negated);
                let next =
                    waiting.find_map(|((source, it), taken)| Some((it, *source, self.new_rows(*source, taken)?)));
                let Some((trigger, source, rows)) = next else { return self.worker.poll() };
                self.fire(trigger, Some(source), rows)?;
            }
        }
    }

    /// Takes the rows of a relation that come after those `taken`, if there are any.
    fn new_rows(&self, relation: usize, taken: &mut usize) -> Option<Range<usize>> {
        let count = self.relations[relation].rows.count;
        (*taken < count).then(|| std::mem::replace(taken, count)..count)
    }

    fn propagate(&mut self, relation: usize, rows: Range<usize>) -> Outcome {
        let plan = &self.plan.relations[relation];
        for &index in &plan.indexes {
            let index = Arc::make_mut(&mut self.indexes[index]);
            let before = index.bytes();
            index.extend(&self.relations[relation].rows, rows.clone());
            self.worker.used += index.bytes() - before;
        }
        plan.triggers.iter().try_for_each(|trigger| self.fire(trigger, Some(relation), rows.clone()))
    }

    /// Runs a trigger on some rows of its source.
    fn fire(&mut self, trigger: &Trigger, source: Option<usize>, rows: Range<usize>) -> Outcome {
        let worker = &mut self.worker;
        for &(register, constant) in &trigger.constants {
            worker.registers[usize::from(register)] = self.written[constant];
        }
        std::mem::swap(&mut worker.target, &mut self.relations[trigger.relation]);
        worker.used = worker.used.saturating_sub(worker.target.bytes());
        let run = match trigger.head.len() {
            1 => Worker::run::<1>,
            2 => Worker::run::<2>,
            3 => Worker::run::<3>,
            _ => Worker::run::<ANY_WIDTH>,
        };
        let other = source.filter(|&source| source != trigger.relation).map(|source| &self.relations[source].rows);
        run(worker, trigger, &self.indexes, other, rows)?;
        worker.used += worker.target.bytes();
        std::mem::swap(&mut worker.target, &mut self.relations[trigger.relation]);
        Ok(())
    }

    /// Frees all but the rows of the answers.
    fn finish(mut self) -> (Worker<'a>, Rows) {
        self.worker.used = 0;
        (self.worker, self.relations.swap_remove(self.plan.call.answers).rows)
    }
}

/// Stands for the width of a head that has no code of its own.
const ANY_WIDTH: usize = 0;

impl Worker<'_> {
    /// Runs a trigger whose head has `WIDTH` values, on rows of `source` or else of the target.
    fn run<const WIDTH: usize>(
        &mut self,
        trigger: &Trigger,
        indexes: &[Arc<Index>],
        source: Option<&Rows>,
        rows: Range<usize>,
    ) -> Outcome {
        for position in rows {
            self.count_row()?;
            if !trigger.row.is_empty() {
                let row = source.unwrap_or(&self.target.rows).get(position);
                trigger
                    .row
                    .iter()
                    .zip(row)
                    .for_each(|(&register, &value)| self.registers[usize::from(register)] = value);
            }
            self.proceed::<WIDTH>(&trigger.steps, &trigger.head, indexes)?;
        }
        Ok(())
    }

    /// Adds the head to the target for each solution of the steps.
    #[inline(always)]
    fn proceed<const WIDTH: usize>(&mut self, steps: &[Step], head: &[Register], indexes: &[Arc<Index>]) -> Outcome {
        match steps {
            [step, rest @ ..] => return self.step::<WIDTH>(step, rest, head, indexes),
            [] if WIDTH == ANY_WIDTH => self.target.insert(&self.values(head)),
            [] => self.target.insert(&std::array::from_fn::<_, WIDTH, _>(|column| self.value(head[column]))),
        }
        Ok(())
    }

    fn step<const WIDTH: usize>(
        &mut self,
        step: &Step,
        rest: &[Step],
        head: &[Register],
        indexes: &[Arc<Index>],
    ) -> Outcome {
        let succeeds = match step {
            Step::Lookup { index, key, outputs } => match (self.find(&indexes[*index], key), &outputs[..]) {
                (found, []) | (found @ None, _) => found.is_some(),
                (Some(values), &[output]) => {
                    for &value in values {
                        self.count_row()?;
                        self.registers[usize::from(output)] = value;
                        self.proceed::<WIDTH>(rest, head, indexes)?;
                    }
                    false
                }
                (Some(values), _) => {
                    for row in values.chunks_exact(outputs.len()) {
                        self.count_row()?;
                        outputs
                            .iter()
                            .zip(row)
                            .for_each(|(&output, &value)| self.registers[usize::from(output)] = value);
                        self.proceed::<WIDTH>(rest, head, indexes)?;
                    }
                    false
                }
            },
            Step::Absent { index, key } => self.find(&indexes[*index], key).is_none(),
            Step::Evaluate(register, expression) => {
                let integer = self.evaluate(expression).filter(|result| result.is_small_int());
                let value = integer.and_then(|integer| self.constants.value(self.m, integer));
                self.registers[usize::from(*register)] = value.ok_or(Abandoned::Unsupported)?;
                true
            }
            Step::Test(test, outcome) => self.test(test).ok_or(Abandoned::Unsupported)? == *outcome,
        };
        if succeeds { self.proceed::<WIDTH>(rest, head, indexes) } else { Ok(()) }
    }

    #[inline(always)]
    fn value(&self, register: Register) -> Value {
        self.registers[usize::from(register)]
    }

    fn values(&self, registers: &[Register]) -> SmallVec<[Value; 8]> {
        registers.iter().map(|&register| self.value(register)).collect()
    }

    #[inline(always)]
    fn find<'i>(&self, index: &'i Index, key: &[Register]) -> Option<&'i [Value]> {
        match *key {
            [only] => index.find(&[self.value(only)]),
            [first, second] => index.find(&[self.value(first), self.value(second)]),
            _ => index.find(&self.values(key)),
        }
    }

    /// The outcome of a test; none if only resolution can tell.
    fn test(&mut self, test: &Test<Register>) -> Option<bool> {
        match test {
            Test::Same(left, right) => Some(self.value(*left) == self.value(*right)),
            Test::Order(order, left, right) => {
                let checkpoint = self.m.checkpoint();
                let [left, right] = [self.value(*left), self.value(*right)].map(|it| self.constants.term(self.m, it));
                let found = self.m.compare(left, right);
                self.m.roll_back(checkpoint);
                Some(found == *order)
            }
            Test::Compare(comparison, left, right) => {
                let (left, right) = (self.evaluate(left)?.as_number()?, self.evaluate(right)?.as_number()?);
                Some(comparison.holds(left.compare(&right)))
            }
        }
    }

    /// The word of a leaf, or the result of a function on small integers if that is one too. No flag changes those.
    fn evaluate(&self, expression: &Expression<Register>) -> Option<Term> {
        let small = |operand| self.evaluate(operand)?.small();
        match expression {
            Expression::Leaf(register) => self.constants.word(self.value(*register)),
            Expression::Unary(function, operand) => Some(small(operand)?.unary(*function)?.term()),
            Expression::Binary(function, operands) => {
                Some(small(&operands[0])?.binary(*function, small(&operands[1])?)?.term())
            }
        }
    }

    #[inline(always)]
    fn count_row(&mut self) -> Outcome {
        self.work += 1;
        if self.work.is_multiple_of(POLL_INTERVAL) { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Outcome {
        self.ensure_room(self.target.bytes())?;
        if self.work > self.limit {
            return Err(Abandoned::OutOfWork);
        }
        // A build's trial load has a limit of its own.
        if (self.m.hooks.spend_step)(self.m) == Some(0) {
            return Err(Stop::Halt(1).into());
        }
        Ok(self.m.poll()?)
    }

    fn ensure_room(&self, bytes: usize) -> Outcome {
        let fits = self.used + self.constants.bytes() + bytes <= self.room;
        if fits { Ok(()) } else { Err(Abandoned::OutOfRoom) }
    }

    /// Turns rows into canonical forms.
    fn deliver(&mut self, rows: &Rows) -> Outcome<Answers> {
        self.ensure_room(rows.values.len() * size_of::<Term>())?;
        let (mut cells, count) = (Vec::with_capacity(rows.values.len()), rows.count);
        cells.extend(rows.values.iter().map_while(|&value| self.constants.word(value)));
        if cells.len() == rows.values.len() {
            return Ok(Answers { cells, layout: Layout::Fixed(rows.width), count, work: self.work });
        }
        cells.clear();
        let (mut ends, mut form) = (Vec::with_capacity(count), Canonical::default());
        for row in rows.iter() {
            self.count_row()?;
            let checkpoint = self.m.checkpoint();
            let terms: SmallVec<[Term; 8]> = row.iter().map(|&value| self.constants.term(self.m, value)).collect();
            let made = self.m.canonicalise(terms.iter().copied(), &mut form).is_ok();
            self.m.roll_back(checkpoint);
            if !made {
                return Err(Abandoned::Unsupported);
            }
            cells.extend_from_slice(&form.cells);
            ends.push(cells.len() as u32);
            self.ensure_room(size_of_val(&*cells) + size_of_val(&*ends))?;
        }
        cells.shrink_to_fit();
        Ok(Answers { cells, layout: Layout::Ends(ends), count, work: self.work })
    }
}
