//! Long sums and long chains of inequalities.

use std::sync::atomic::{AtomicUsize, Ordering};

use ferrolog_number::Random;
use ferrolog_solver::{Kind, Literal, Operand, Outcome, Relation, Solver, Var};

fn between(random: &mut Random, low: i64, high: i64) -> i64 {
    low + random.below((high - low + 1) as u64) as i64
}

/// A sum whose truth is the first of the variables.
struct Sum {
    relation: Relation,
    terms: Vec<Operand>,
    constant: i64,
}

impl Sum {
    /// A solver with the sum, in which the variables have these bounds before propagation.
    fn post(&self, bounds: &[(i64, i64)]) -> Outcome<(Solver, Vec<Var>)> {
        let mut solver = Solver::default();
        solver.begin();
        let vars: Vec<_> = bounds.iter().map(|&(min, max)| solver.new_var(min, max)).collect();
        let terms = self.terms.iter().map(|term| Operand::new(term.coefficient, vars[term.var.index()]));
        let operands = [Literal::of(vars[0]).into()].into_iter().chain(terms);
        solver.post(Kind::Reified(self.relation), operands, self.constant.into())?;
        solver.propagate().map(|()| (solver, vars))
    }
}

fn bounds_of(solver: &Solver, vars: &[Var]) -> Vec<(i64, i64)> {
    vars.iter().map(|&var| solver.domains.bounds(var)).collect()
}

/// Posting afresh leaves out the terms that are known, so in the end the comparison is with a short sum's propagator.
#[test]
fn a_long_sum_narrows_as_it_would_if_it_were_posted_afresh() {
    for seed in 0..18 {
        let random = &mut Random::new(seed);
        let widths = (0..140).map(|position| if position % 50 == 7 { 60 } else { between(random, 1, 3) });
        let truth = [(0, 1), (1, 1), (0, 0)][seed as usize / 3 % 3];
        let bounds: Vec<_> = [truth].into_iter().chain(widths.map(|width| (-1, width - 1))).collect();
        let term = |at| Operand::new([1, -1, 2, -3][random.below(4) as usize], Var::at(at));
        let terms: Vec<_> = (1..bounds.len()).map(term).collect();
        let relation = [Relation::Equal, Relation::AtMost, Relation::Unequal][seed as usize % 3];
        let sum = Sum { relation, terms, constant: between(random, -60, 60) };
        let (mut solver, vars) = sum.post(&bounds).unwrap();
        let mut stamps = vec![solver.begin()];
        for step in 0..400 {
            if random.below(40) == 0 {
                stamps.truncate(stamps.len() - random.below(stamps.len().min(30) as u64) as usize);
            }
            solver.undo_to(stamps[stamps.len() - 1]);
            if step % 150 == 149 {
                let mut compaction = solver.compact(&stamps);
                vars.iter().for_each(|&var| compaction.keep(var, drop));
                compaction.finish();
            }
            let mut bounds = bounds_of(&solver, &vars);
            let open: Vec<_> = (0..vars.len()).filter(|&at| bounds[at].0 < bounds[at].1).collect();
            let Some(&at) = open.get(random.below(open.len().max(1) as u64) as usize) else { continue };
            let value = between(random, bounds[at].0, bounds[at].1);
            bounds[at] = (value, if random.below(4) == 0 { bounds[at].1 } else { value });
            let stamp = solver.begin();
            let outcome = solver.domains.narrow(vars[at], bounds[at].0, bounds[at].1).and_then(|()| solver.propagate());
            // Posting also divides by a common factor, which can show sooner that an equation has no solution.
            let is_even = |factor| {
                let mut open = sum.terms.iter().filter(|term| bounds[term.var.index()].0 < bounds[term.var.index()].1);
                open.all(|term| term.coefficient % factor == 0)
            };
            if !is_even(2) && !is_even(3) {
                let afresh = sum.post(&bounds).map(|(solver, vars)| bounds_of(&solver, &vars));
                assert_eq!(outcome.map(|()| bounds_of(&solver, &vars)), afresh, "seed {seed}, step {step}");
            }
            stamps.extend(outcome.map(|()| stamp));
        }
    }
}

/// A solver polls once for some thousands of rounds, so the polls count its work.
#[test]
fn bounds_cross_a_chain_in_a_few_passes() {
    const LENGTH: i64 = 4000;
    let (mut solver, polls) = (Solver::default(), AtomicUsize::new(0));
    solver.poll_with(move || polls.fetch_add(1, Ordering::Relaxed) > 1);
    solver.begin();
    let vars: Vec<_> = (0..LENGTH).map(|_| solver.new_var(0, LENGTH)).collect();
    for pair in vars.windows(2) {
        solver.post_linear(&[Operand::new(1, pair[0]), Operand::new(-1, pair[1])], Relation::AtMost, -1).unwrap();
    }
    assert_eq!(solver.propagate(), Ok(()));
    assert!((0..).zip(vars).all(|(position, var)| solver.domains.bounds(var) == (position, position + 1)));
}
