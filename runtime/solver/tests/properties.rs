//! Seeded comparisons of the solver with plain models of it.

use std::collections::BTreeSet;

use ferrolog_number::{Binary, Random, Unary};
use ferrolog_solver::{Failure, Function, INFINITY, Kind, Operand, Relation, Set, Solver, Stamp, Var};

fn between(random: &mut Random, low: i64, high: i64) -> i64 {
    low + random.below((high - low + 1) as u64) as i64
}

fn values(solver: &Solver, var: Var) -> BTreeSet<i64> {
    solver.domains.values(var).collect()
}

fn with_values(solver: &mut Solver, values: &BTreeSet<i64>) -> Var {
    let var = solver.new_var(-100_000, 100_000);
    solver.domains.restrict(var, &values.iter().map(|&value| (value, value)).collect::<Set>()).unwrap();
    var
}

/// The widths make one-word domains, holes as bits and holes as ranges, and each turns into the others.
#[test]
fn a_domain_is_a_set_that_can_be_undone() {
    let random = &mut Random::new(1);
    for width in [5, 63, 64, 65, 130, 700, 4200] {
        let mut solver = Solver::default();
        let stamp = solver.begin();
        let var = solver.new_var(-7, width - 7);
        let mut history = vec![(stamp, values(&solver, var))];
        for _ in 0..300 {
            if random.below(6) == 0 {
                history.truncate(1 + random.below(history.len() as u64) as usize);
            }
            let (stamp, mut model) = history[history.len() - 1].clone();
            solver.undo_to(stamp);
            let (min, max) = (*model.first().unwrap(), *model.last().unwrap());
            assert_eq!((solver.domains.bounds(var), solver.domains.size(var)), ((min, max), model.len() as u64));
            assert_eq!(values(&solver, var), model);
            assert!(solver.domains.ranges(var).flat_map(|(low, high)| low..=high).eq(model.iter().copied()));

            let stamp = solver.begin();
            let low = between(random, min - 1, max + 1);
            let high = low + between(random, 0, (max - min) / 3);
            assert_eq!(solver.domains.contains(var, low), model.contains(&low));
            let (outcome, removed) = match random.below(6) {
                0 => (solver.domains.set_min(var, low), i64::MIN..=low - 1),
                1 => (solver.domains.set_max(var, high), high + 1..=i64::MAX),
                2 | 3 => (solver.domains.remove(var, low), low..=low),
                _ => (solver.domains.remove_range(var, low, high), low..=high),
            };
            model.retain(|value| !removed.contains(value));
            assert_eq!(outcome.is_err(), model.is_empty());
            history.extend(outcome.map(|()| (stamp, model)));
        }
    }
}

/// Each way to take a different value from each set.
fn distinct_choices(sets: &[BTreeSet<i64>]) -> Vec<Vec<i64>> {
    let Some((last, earlier)) = sets.split_last() else { return vec![Vec::new()] };
    let longer = |choice: Vec<i64>| -> Vec<Vec<i64>> {
        last.iter().filter(|value| !choice.contains(value)).map(|&value| [&choice[..], &[value]].concat()).collect()
    };
    distinct_choices(earlier).into_iter().flat_map(longer).collect()
}

#[test]
fn all_distinct_leaves_exactly_the_values_of_its_solutions() {
    let random = &mut Random::new(2);
    for round in 0..1500 {
        let (count, spacing) = (between(random, 2, 6), if round % 2 == 0 { 1 } else { 1000 });
        let mut draw = |_| (0..between(random, 1, count + 1)).map(|_| spacing * between(random, 0, count)).collect();
        let sets: Vec<BTreeSet<i64>> = (0..count).map(&mut draw).collect();
        let mut solver = Solver::default();
        solver.begin();
        let vars: Vec<_> = sets.iter().map(|set| with_values(&mut solver, set)).collect();
        let outcome =
            solver.post(Kind::AllDistinct, vars.iter().map(|&var| var.into()), 0).and_then(|()| solver.propagate());
        let solutions = distinct_choices(&sets);
        assert_eq!(outcome.is_err(), solutions.is_empty(), "{sets:?}");
        for (position, &var) in vars.iter().enumerate().filter(|_| outcome.is_ok()) {
            assert_eq!(values(&solver, var), solutions.iter().map(|solution| solution[position]).collect(), "{sets:?}");
        }
    }
}

/// A solver, the variables that its user holds, and the stamps that it may go back to with how many were held then.
#[derive(Default)]
struct User {
    solver: Solver,
    held: Vec<Var>,
    choices: Vec<(Stamp, usize)>,
    now: Stamp,
}

impl User {
    /// Does one random thing, and gives the domains after it.
    fn act(&mut self, random: &mut Random) -> Vec<BTreeSet<i64>> {
        match random.below(10) {
            0 => self.choices.push((self.now, self.held.len())),
            1 => _ = self.choices.pop(),
            2 => {
                if let Some((stamp, count)) = self.choices.pop() {
                    self.held.truncate(count);
                    self.now = stamp;
                }
            }
            _ => {
                let stamp = self.solver.begin();
                if let Ok(var) = self.constrain(random) {
                    self.held.extend((random.below(2) == 0).then_some(var));
                    self.now = stamp;
                }
            }
        }
        self.solver.undo_to(self.now);
        self.held.iter().rev().take(8).map(|&var| values(&self.solver, var)).collect()
    }

    fn constrain(&mut self, random: &mut Random) -> Result<Var, Failure> {
        let new = self.solver.new_var(0, between(random, 0, 80));
        let recent = self.held.iter().rev().skip(random.below(6) as usize).take(random.below(3) as usize);
        let terms: Vec<_> = recent.chain([&new]).map(|&var| Operand::new(between(random, -1, 1), var)).collect();
        let relation = [Relation::Equal, Relation::Unequal, Relation::AtMost][random.below(3) as usize];
        self.solver.post_linear(&terms, relation, between(random, -5, 30).into())?;
        self.solver.propagate().map(|()| new)
    }

    fn compact(&mut self) {
        let stamps: Vec<_> = self.choices.iter().map(|&(stamp, _)| stamp).chain([self.now]).collect();
        let mut compaction = self.solver.compact(&stamps);
        self.held.iter().for_each(|&var| compaction.keep(var, |_| {}));
        let kept = compaction.finish();
        self.held.iter_mut().for_each(|var| *var = Var::at(kept[..var.index()].iter().filter(|&&kept| kept).count()));
    }
}

#[test]
fn compaction_changes_nothing_but_the_footprint() {
    let (mut plain, mut compacted) = (User::default(), User::default());
    for step in 0..3000 {
        assert_eq!(plain.act(&mut Random::new(step)), compacted.act(&mut Random::new(step)), "step {step}");
        if step % 17 == 0 {
            compacted.compact();
        }
    }
    assert!(compacted.solver.footprint() < plain.solver.footprint() * 3 / 4);
}

#[test]
fn a_long_propagation_can_be_interrupted() {
    let mut solver = Solver::default();
    solver.poll_with(|| true);
    solver.begin();
    let [x, y] = [(); 2].map(|()| solver.new_var(0, 1 << 50));
    for sign in [1, -1] {
        solver.post_linear(&[Operand::new(sign, x), Operand::new(-sign, y)], Relation::AtMost, -1).unwrap();
    }
    assert_eq!(solver.propagate(), Err(Failure::Interrupted));
}

/// With so few variables the constraints form cycles, in which bounds and holes could push each other on for ever.
#[test]
fn propagation_over_unbounded_domains_ends() {
    use Binary::{Caret, Div, IntDivide, Max, Min, Mod, Mul, Rem};
    let binary = [Caret, Div, IntDivide, Max, Min, Mod, Mul, Rem].map(Function::Binary);
    let functions = [&binary[..], &[Function::Unary(Unary::Abs)]].concat();
    for seed in 0..10_000 {
        let random = &mut Random::new(seed);
        let mut solver = Solver::default();
        solver.poll_with(|| true);
        solver.begin();
        let vars = [(); 3].map(|()| {
            let end = between(random, -3, 3);
            let (min, max) = [(-INFINITY, INFINITY), (-INFINITY, end), (end, INFINITY)][random.below(3) as usize];
            solver.new_var(min, max)
        });
        let outcome = (0..4).try_for_each(|_| {
            let function = functions[random.below(functions.len() as u64) as usize];
            let operands = [(); 3].map(|()| Operand::from(vars[random.below(3) as usize]));
            solver.post(Kind::Function(function), operands, 0).and_then(|()| solver.propagate())
        });
        assert_ne!(outcome, Err(Failure::Interrupted), "seed {seed}");
    }
}
