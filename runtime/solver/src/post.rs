//! Adding constraints: simplify one as far as the domains allow, choose its propagator, and run that once.

use std::sync::Arc;

use ferrolog_number::{Binary, IBig, Number};

use crate::engine::{Propagator, State};
use crate::propagators::{Method, Status, fits_words, is_small_square};
use crate::{
    Data, Domains, Failure, Function, INFINITY, Kind, Literal, MAX_COEFFICIENT, Operand, Outcome, Relation, Set,
    Solver, Var, require,
};

/// Sums up to this length are searched for repeated variables without sorting.
const SHORT_SUM: usize = 24;

/// A constraint whose operands are the top of the operand stack, from `start`.
struct Draft {
    kind: Kind,
    start: usize,
    constant: i128,
    data: Option<Box<Data>>,
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl Solver {
    /// Adds a constraint that has no set or table. The coefficients of a sum are at most [`MAX_COEFFICIENT`].
    pub fn post(&mut self, kind: Kind, operands: impl IntoIterator<Item = Operand>, constant: i128) -> Outcome {
        self.post_with(kind, operands, constant, None)
    }

    /// The sum of `terms` is in `relation` to `constant`.
    pub fn post_linear(&mut self, terms: &[Operand], relation: Relation, constant: i128) -> Outcome {
        self.post(Kind::Linear(relation), terms.iter().copied(), constant)
    }

    /// The two variables have the same value.
    pub fn post_equal(&mut self, x: Var, y: Var) -> Outcome {
        self.post_linear(&[Operand::new(1, x), Operand::new(-1, y)], Relation::Equal, 0)
    }

    /// `truth` holds exactly when `var` is in `set`.
    pub fn post_member(&mut self, truth: Literal, var: Var, set: Set) -> Outcome {
        self.post_with(Kind::Member, [truth.into(), var.into()], 0, Some(Box::new(Data::Set(set))))
    }

    /// The variables, of which there is at least one, are a row of a table. Its rows lie one after another in `cells`.
    pub fn post_table(&mut self, vars: &[Var], cells: Arc<[i64]>) -> Outcome {
        let count = cells.len() / vars.len();
        let table = Data::Table { cells, rows: (0..count as u32).collect() };
        self.post_with(Kind::Table, vars.iter().map(|&var| var.into()), count as i128, Some(Box::new(table)))
    }

    #[inline]
    fn post_with(
        &mut self,
        kind: Kind,
        operands: impl IntoIterator<Item = Operand>,
        constant: i128,
        data: Option<Box<Data>>,
    ) -> Outcome {
        let start = self.operands.len();
        self.operands.extend(operands);
        self.install_with_helpers(Draft { kind, start, constant, data })
    }

    /// Makes two variables one, and returns the one that is left. The other must not be used again.
    pub fn merge(&mut self, a: Var, b: Var) -> Outcome<Var> {
        self.propagate()?;
        if a == b || self.domains.is_known(a) || self.domains.is_known(b) {
            return self.post_equal(a, b).map(|()| a);
        }
        // Moving the shorter list of constraints keeps a long chain of merges from being quadratic.
        let common = self.watchers(a).zip(self.watchers(b)).count();
        let (kept, dropped) = if self.watchers(a).nth(common).is_some() { (a, b) } else { (b, a) };
        let values = self.domains.ranges(dropped).collect();
        self.domains.restrict(kept, &values)?;
        for id in self.active_watchers(dropped).collect::<Vec<_>>() {
            if self.propagators[id as usize].state != State::Retired {
                self.repost(id, |var| if var == dropped { kept } else { var })?;
            }
        }
        Ok(kept)
    }

    /// Retires a propagator, and adds its constraint afresh with its variables renamed.
    #[inline(never)]
    pub(crate) fn repost(&mut self, id: u32, rename: impl Fn(Var) -> Var) -> Outcome {
        self.retire(id);
        let (old, start) = (&self.propagators[id as usize], self.operands.len());
        self.operands.extend_from_within(old.span());
        self.operands[start..].iter_mut().for_each(|operand| operand.var = rename(operand.var));
        self.install(Draft { kind: old.kind, start, constant: old.constant.into(), data: old.data.clone() })
    }

    /// The stronger kinds of difference leave the removal of known values to a propagator of the weakest kind.
    fn install_with_helpers(&mut self, draft: Draft) -> Outcome {
        let helpers: &[Kind] = match draft.kind {
            Kind::AllDistinct => &[Kind::AllDifferent],
            Kind::Circuit => &[Kind::AllDifferent, Kind::AllDistinct],
            _ => return self.install(draft),
        };
        let operands = self.operands.split_off(draft.start);
        for (kind, is_helper) in std::iter::once((draft.kind, false)).chain(helpers.iter().map(|&kind| (kind, true))) {
            let start = self.operands.len();
            self.operands.extend(&operands);
            self.install(Draft { kind, start, constant: is_helper.into(), data: None })?;
        }
        Ok(())
    }

    fn install(&mut self, mut draft: Draft) -> Outcome {
        loop {
            let chosen = self.simplify(&mut draft);
            let Ok(Some(method)) = chosen else {
                self.operands.truncate(draft.start);
                return chosen.map(|_| ());
            };
            let id = self.propagators.len() as u32;
            let operands = &self.operands[draft.start..];
            self.propagators.push(Propagator {
                kind: draft.kind,
                method,
                priority: method.priority(operands.len()),
                idempotent: method.is_idempotent(operands, &self.domains),
                state: State::Idle,
                start: draft.start as u32,
                end: self.operands.len() as u32,
                constant: draft.constant as i64,
                data: draft.data.take(),
            });
            // A wide propagator often bounds its own variables at once, and gives way to a quicker one.
            let is_trial = matches!(method, Method::Wide(_));
            if !is_trial {
                self.subscribe(id, Domains::is_known);
            }
            match self.run_out_of_line(id)? {
                Status::Simpler if is_trial => _ = self.propagators.pop(),
                Status::Entailed if method != Method::Table => {
                    self.drop_propagators(id);
                    return Ok(());
                }
                status if is_trial => {
                    self.subscribe(id, Domains::is_known);
                    debug_assert!(status == Status::Waiting);
                    return self.conclude(id, Status::Unfinished);
                }
                status => return self.conclude(id, status),
            }
        }
    }

    /// Simplifies a constraint and chooses its propagator; none if nothing is left to do.
    fn simplify(&mut self, draft: &mut Draft) -> Outcome<Option<Method>> {
        let operands = &self.operands[draft.start..];
        Ok(Some(match draft.kind {
            Kind::Linear(relation) => return self.simplify_linear(draft, relation),
            Kind::Reified(relation) => return self.simplify_reified(draft, relation),
            Kind::Or => return self.simplify_or(draft),
            Kind::Function(Function::Binary(Binary::Mul)) => return self.simplify_product(draft),
            Kind::Function(Function::Binary(Binary::Caret))
                if is_small_square(&self.domains, operands[0].var, operands[1].var, operands[2].var) =>
            {
                Method::Square
            }
            Kind::Function(function) => Method::Function(function),
            Kind::Xor => Method::Xor,
            Kind::Member => Method::Member,
            Kind::AllDifferent => Method::AllDifferent,
            Kind::AllDistinct => Method::AllDistinct,
            Kind::Element => {
                self.domains.narrow(operands[0].var, 1, operands.len() as i64 - 2)?;
                let Some(index) = self.domains.value(operands[0].var) else { return Ok(Some(Method::Element)) };
                let terms = [Operand::new(1, operands[1].var), Operand::new(-1, operands[1 + index as usize].var)];
                return self.become_equation(draft, terms);
            }
            Kind::Table => Method::Table,
            Kind::Count => Method::Count,
            Kind::AtMost => Method::AtMost,
            Kind::Circuit => {
                operands.iter().try_for_each(|next| self.domains.narrow(next.var, 1, operands.len() as i64))?;
                Method::Circuit
            }
            Kind::Cumulative => Method::Cumulative,
        }))
    }

    fn become_equation(&mut self, draft: &mut Draft, terms: [Operand; 2]) -> Outcome<Option<Method>> {
        self.operands.truncate(draft.start);
        self.operands.extend(terms);
        draft.kind = Kind::Linear(Relation::Equal);
        self.simplify_linear(draft, Relation::Equal)
    }

    fn simplify_product(&mut self, draft: &mut Draft) -> Outcome<Option<Method>> {
        let [x, y, z] = [0, 1, 2].map(|position| self.operands[draft.start + position].var);
        for (factor, other) in [(x, y), (y, x)] {
            if let Some(factor) = self.domains.value(factor).filter(|factor| factor.abs() <= MAX_COEFFICIENT) {
                return self.become_equation(draft, [Operand::new(factor, other), Operand::new(-1, z)]);
            }
        }
        if x != y {
            return Ok(Some(Method::Function(Function::Binary(Binary::Mul))));
        }
        self.operands[draft.start + 1].var = self.constant(&Number::Int(2));
        draft.kind = Kind::Function(Function::Binary(Binary::Caret));
        self.simplify(draft)
    }

    fn simplify_or(&mut self, draft: &Draft) -> Outcome<Option<Method>> {
        let (result, first) = (self.operands[draft.start].literal(), draft.start + 1);
        let mut end = first;
        for position in first..self.operands.len() {
            match self.domains.truth(self.operands[position].literal()) {
                Some(true) => return self.domains.affirm(result).map(|()| None),
                Some(false) => {}
                None => {
                    self.operands[end] = self.operands[position];
                    end += 1;
                }
            }
        }
        self.operands.truncate(end);
        Ok(Some(if self.domains.truth(result) == Some(true) { Method::Clause } else { Method::Or }))
    }

    /// Moves the known terms of the sum that starts at `first` into the constant, and joins the terms of each variable.
    fn collect_terms(&mut self, first: usize, constant: &mut i128) -> Outcome {
        let is_long = self.operands.len() - first > SHORT_SUM;
        if is_long {
            self.operands[first..].sort_unstable_by_key(|term| term.var);
        }
        let (mut end, mut has_zero) = (first, false);
        for position in first..self.operands.len() {
            let term = self.operands[position];
            let searched = if is_long { first.max(end.saturating_sub(1)) } else { first };
            if let Some(value) = self.domains.value(term.var) {
                *constant -= i128::from(term.coefficient) * i128::from(value);
            } else if let Some(earlier) = self.operands[searched..end].iter_mut().find(|other| other.var == term.var) {
                earlier.coefficient = earlier.coefficient.checked_add(term.coefficient).ok_or(Failure::TooLarge)?;
                has_zero |= earlier.coefficient == 0;
            } else {
                self.operands[end] = term;
                end += 1;
                has_zero |= term.coefficient == 0;
            }
        }
        self.operands.truncate(end);
        if has_zero {
            self.operands.extract_if(first.., |term| term.coefficient == 0).for_each(drop);
        }
        Ok(())
    }

    /// Brings the sum that starts at `first` to its lowest terms, with a constant that is not huge. Returns the truth
    /// of the relation if that settles it.
    fn reduce(&mut self, first: usize, relation: Relation, constant: &mut i128) -> Outcome<Option<bool>> {
        self.collect_terms(first, constant)?;
        let terms = &mut self.operands[first..];
        let mut divisor = 0;
        for term in terms.iter() {
            divisor = gcd(term.coefficient.unsigned_abs(), divisor);
            if divisor == 1 {
                break;
            }
        }
        if divisor == 0 {
            return Ok(Some(relation.holds(&0, constant)));
        } else if divisor > 1 {
            if relation != Relation::AtMost && *constant % i128::from(divisor) != 0 {
                return Ok(Some(relation == Relation::Unequal));
            }
            terms.iter_mut().for_each(|term| term.coefficient /= divisor as i64);
            *constant = constant.div_euclid(divisor.into());
        }
        if constant.abs() >= INFINITY.into() {
            let huge = self.constant(&IBig::from(std::mem::take(constant)).into());
            self.operands.push(Operand::new(-1, huge));
        }
        Ok(None)
    }

    fn simplify_linear(&mut self, draft: &mut Draft, relation: Relation) -> Outcome<Option<Method>> {
        if let Some(truth) = self.reduce(draft.start, relation, &mut draft.constant)? {
            return require(truth).map(|()| None);
        }
        let (terms, constant) = (&self.operands[draft.start..], draft.constant as i64);
        let has_units = terms.iter().all(|term| term.coefficient.abs() == 1);
        Ok(Some(match (terms, relation) {
            (&[Operand { coefficient: sign, var }], _) => {
                match relation {
                    Relation::Equal => self.domains.fix(var, sign * constant)?,
                    Relation::Unequal => self.domains.remove(var, sign * constant)?,
                    Relation::AtMost if sign == 1 => self.domains.set_max(var, constant)?,
                    Relation::AtMost => self.domains.set_min(var, -constant)?,
                }
                return Ok(None);
            }
            _ if !fits_words(&self.domains, terms, constant) => Method::Wide(relation),
            ([_, _], Relation::Equal) if has_units => Method::Offset,
            ([_, _], Relation::Unequal) if has_units => Method::Differ,
            ([x, y], Relation::AtMost) if has_units && x.coefficient != y.coefficient => Method::Precede,
            ([_, _, _], Relation::Equal) if has_units => Method::Sum,
            (_, Relation::Equal) => Method::Equal,
            (_, Relation::Unequal) => Method::Unequal,
            (_, Relation::AtMost) => Method::Bound,
        }))
    }

    fn simplify_reified(&mut self, draft: &mut Draft, mut relation: Relation) -> Outcome<Option<Method>> {
        let (mut literal, first) = (self.operands[draft.start].literal(), draft.start + 1);
        if relation == Relation::Unequal {
            (literal, relation) = (!literal, Relation::Equal);
            (self.operands[draft.start], draft.kind) = (literal.into(), Kind::Reified(relation));
        }
        if let Some(truth) = self.domains.truth(literal) {
            self.operands.remove(draft.start);
            if !truth && relation == Relation::Equal {
                relation = Relation::Unequal;
            } else if !truth {
                self.operands[draft.start..].iter_mut().for_each(|term| term.coefficient = -term.coefficient);
                draft.constant = -draft.constant - 1;
            }
            draft.kind = Kind::Linear(relation);
            return self.simplify_linear(draft, relation);
        }
        if let Some(truth) = self.reduce(first, relation, &mut draft.constant)? {
            return self.domains.affirm(if truth { literal } else { !literal }).map(|()| None);
        }
        let terms = &self.operands[first..];
        Ok(Some(match relation {
            Relation::Equal if terms.len() == 1 => Method::IsValue,
            _ if !fits_words(&self.domains, terms, draft.constant as i64) => Method::ReifiedWide(relation),
            Relation::AtMost => Method::ReifiedBound,
            Relation::Equal | Relation::Unequal => Method::ReifiedEqual,
        }))
    }
}
