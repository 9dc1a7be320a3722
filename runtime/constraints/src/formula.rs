//! Reification and the Boolean connectives.
//!
//! A formula is taken apart from the top. Each part is paired with a literal that must be true exactly when the part
//! holds, and the whole with one that is true. Negation only turns a literal round, nested conjunctions and
//! disjunctions become one propagator, and a part whose truth is known needs no literal of its own.

use ferrolog_engine::Machine;
use ferrolog_engine::arithmetic::Comparison;
use ferrolog_solver::{INFINITY, Kind, Literal, Operand, Relation, Set, Var};
use ferrolog_term::{Atom, Solved, Term, names};
use smallvec::SmallVec;

use crate::{PostError, Posted, SolverContext, Steps, post};

#[derive(Default)]
pub(crate) struct Buffers {
    parts: Vec<(Term, Literal)>,
    /// The parts of a disjunction that are still to be looked at, each with whether it counts as it is or negated.
    disjuncts: Vec<(Term, bool)>,
    literals: Vec<Operand>,
}

/// The root of a formula.
enum Root {
    /// A variable or an integer.
    Truth,
    Not(Term),
    /// The disjunction of two formulas, or with `false` its negation. Each is likewise as it is or negated.
    Or(bool, [(Term, bool); 2]),
    /// Two formulas differ, or with `false` agree.
    Xor(bool, Term, Term),
    Compare(Comparison, Term, Term),
    Member(Term, Term),
    Tuples(Term, Term),
    Other,
}

#[inline]
fn shape(formula: Term) -> Root {
    let Some(compound) = formula.as_compound().filter(|compound| compound.arity() > 0) else {
        return if formula.is_var() || matches!(formula.as_small_int(), Some(0 | 1)) {
            Root::Truth
        } else {
            Root::Other
        };
    };
    let a = compound.arg(0);
    let b = match (compound.name(), compound.arity()) {
        (names::FD_NOT, 1) => return Root::Not(a),
        (_, 2) => compound.arg(1),
        _ => return Root::Other,
    };
    match compound.name() {
        names::FD_OR => Root::Or(true, [(a, true), (b, true)]),
        names::GNU_NOR => Root::Or(false, [(a, true), (b, true)]),
        names::FD_AND => Root::Or(false, [(a, false), (b, false)]),
        names::GNU_NAND => Root::Or(true, [(a, false), (b, false)]),
        names::FD_IMPLIES => Root::Or(true, [(a, false), (b, true)]),
        names::GNU_NOT_IMPLIES => Root::Or(false, [(a, false), (b, true)]),
        names::FD_IMPLIED => Root::Or(true, [(a, true), (b, false)]),
        names::FD_EQUIVALENT | names::GNU_EQUIVALENT => Root::Xor(false, a, b),
        names::FD_NOT | names::GNU_XOR | names::GNU_NOT_EQUIVALENT => Root::Xor(true, a, b),
        names::FD_EQUAL | names::GNU_EQUAL => Root::Compare(Comparison::Equal, a, b),
        names::FD_UNEQUAL | names::GNU_UNEQUAL => Root::Compare(Comparison::Unequal, a, b),
        names::FD_LESS | names::GNU_LESS => Root::Compare(Comparison::Less, a, b),
        names::FD_GREATER | names::GNU_GREATER => Root::Compare(Comparison::Greater, a, b),
        names::FD_AT_MOST | names::GNU_AT_MOST => Root::Compare(Comparison::AtMost, a, b),
        names::FD_AT_LEAST | names::GNU_AT_LEAST => Root::Compare(Comparison::AtLeast, a, b),
        names::IN | names::IN_SET => Root::Member(a, b),
        names::TUPLES_IN => Root::Tuples(a, b),
        _ => Root::Other,
    }
}

fn signed(literal: Literal, positive: bool) -> Literal {
    if positive { literal } else { !literal }
}

/// The built-in for a connective. Two variables that are equivalent are unified.
pub(crate) fn connective(m: &mut Machine, name: Atom, arguments: &[Term]) -> Solved {
    if name == names::FD_EQUIVALENT && arguments.iter().all(|argument| argument.is_var()) {
        return Ok(post(m, |cx| cx.boolean(arguments[0]).map(|_| ()))? && m.unify(arguments[0], arguments[1]));
    }
    let formula = m.compound(name, arguments);
    post(m, |cx| cx.post_formula(formula, Literal::TRUE))
}

impl SolverContext<'_> {
    /// Makes `truth` say whether the formula holds.
    pub(crate) fn post_formula(&mut self, formula: Term, truth: Literal) -> Posted {
        self.store.formulas.parts.clear();
        let (mut next, mut steps) = (Some((formula, truth)), Steps::default());
        while let Some((part, truth)) = next.take().or_else(|| self.store.formulas.parts.pop()) {
            self.step(formula, &mut steps)?;
            let (part, known) = (part.deref(), self.store.solver.domains.truth(truth));
            match (shape(part), known) {
                (Root::Truth, _) => {
                    let literal = self.boolean(part)?;
                    self.post_parity(&[literal, truth], false)?;
                }
                (Root::Not(inner), _) => next = Some((inner, !truth)),
                (Root::Or(positive, both), _) => {
                    self.post_disjunction(both, signed(truth, positive), formula, &mut steps)?
                }
                (Root::Xor(differ, a, b), Some(known)) => {
                    let (simple, other) = if b.is_compound() { (a, b) } else { (b, a) };
                    next = Some((other, signed(self.literal(simple)?, differ != known)));
                }
                (Root::Xor(differ, a, b), None) => {
                    let literals = [self.literal(a)?, self.literal(b)?, truth];
                    self.post_parity(&literals, !differ)?;
                }
                (Root::Compare(comparison, a, b), _) => self.post_comparison(comparison, a, b, truth)?,
                (Root::Member(item, domain), _) => {
                    let (set, var) = (self.parse_domain(domain)?, self.var(item)?);
                    self.store.solver.post_member(truth, var, set)?;
                }
                (Root::Tuples(tuples, table), Some(true)) => self.post_tuples(tuples, table)?,
                (Root::Tuples(tuples, table), _) => next = Some((self.spell_out_tuples(tuples, table)?, truth)),
                (Root::Other, _) => return Err(self.not_a_formula(part)),
            }
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self, formula: Term, steps: &mut Steps) -> Posted {
        if steps.find_cycle(self.m, &[formula]) { Err(self.not_a_formula(formula)) } else { Ok(()) }
    }

    #[cold]
    fn not_a_formula(&mut self, culprit: Term) -> PostError {
        self.malformed(culprit, "clpfd_reifiable_expression", "fd_bool_evaluable")
    }

    /// The literal for a dereferenced variable, 0 or 1.
    #[inline]
    fn boolean(&mut self, term: Term) -> Posted<Literal> {
        if !term.is_var() {
            return Ok(signed(Literal::TRUE, term == Term::int(1)));
        }
        let var = self.constrained(term).unwrap_or_else(|| self.attach(term, 0, 1));
        self.store.solver.domains.narrow(var, 0, 1)?;
        Ok(Literal::of(var))
    }

    /// A literal for a dereferenced formula, which is put off unless it is a variable or an integer.
    #[inline]
    fn literal(&mut self, formula: Term) -> Posted<Literal> {
        if matches!(shape(formula), Root::Truth) {
            return self.boolean(formula);
        }
        let literal = Literal::of(self.store.solver.new_var(0, 1));
        self.store.formulas.parts.push((formula, literal));
        Ok(literal)
    }

    /// An odd number of the literals are true, or an even number.
    fn post_parity(&mut self, literals: &[Literal], is_odd: bool) -> Posted {
        let parity = literals.iter().fold(is_odd, |parity, literal| parity == literal.positive);
        Ok(self.store.solver.post(Kind::Xor, literals.iter().map(|literal| literal.var.into()), parity.into())?)
    }

    fn post_disjunction(
        &mut self,
        [a, b]: [(Term, bool); 2],
        truth: Literal,
        whole: Term,
        steps: &mut Steps,
    ) -> Posted {
        if self.store.solver.domains.truth(truth) == Some(true)
            && let Some((item, set)) = self.as_membership([a, b], whole, steps)?
        {
            let var = self.var(item)?;
            return Ok(self.store.solver.domains.restrict(var, &set)?);
        }
        let is_denied = self.store.solver.domains.truth(truth) == Some(false);
        let Buffers { disjuncts, literals, .. } = &mut self.store.formulas;
        disjuncts.clear();
        disjuncts.extend([b, a]);
        literals.clear();
        literals.push(truth.into());
        while let Some((part, positive)) = self.store.formulas.disjuncts.pop() {
            self.step(whole, steps)?;
            match shape(part) {
                Root::Not(inner) => self.store.formulas.disjuncts.push((inner, !positive)),
                Root::Or(sign, [a, b]) if sign == positive => self.store.formulas.disjuncts.extend([b, a]),
                _ if is_denied => self.store.formulas.parts.push((part, signed(truth, positive))),
                _ => {
                    let literal = signed(self.literal(part)?, positive);
                    self.store.formulas.literals.push(literal.into());
                }
            }
        }
        if !is_denied {
            self.store.solver.post(Kind::Or, self.store.formulas.literals.iter().copied(), 0)?;
        }
        Ok(())
    }

    /// The variable and the values of a disjunction such as `X #= 1 #\/ X in 5..9`, which is all about one variable.
    fn as_membership(
        &mut self,
        both: [(Term, bool); 2],
        whole: Term,
        steps: &mut Steps,
    ) -> Posted<Option<(Term, Set)>> {
        let (mut waiting, mut subject, mut domains) = (SmallVec::<[_; 4]>::from_slice(&both), None, Vec::new());
        while let Some((part, positive)) = waiting.pop() {
            self.step(whole, steps)?;
            let is_value = |term: Term| term.as_small_int().is_some_and(|value| value.abs() < INFINITY);
            let (item, domain) = match (shape(part), positive) {
                (Root::Or(true, both), true) => {
                    waiting.extend(both);
                    continue;
                }
                (Root::Compare(Comparison::Equal, item, value), true) if is_value(value) => (item, value),
                (Root::Compare(Comparison::Equal, value, item), true) if is_value(value) => (item, value),
                (Root::Member(item, domain), true) => (item, domain),
                _ => return Ok(None),
            };
            if !item.is_var() || *subject.get_or_insert(item) != item {
                return Ok(None);
            }
            domains.push(domain);
        }
        let sets = domains.into_iter().map(|domain| self.parse_domain(domain)).collect::<Posted<Vec<Set>>>()?;
        Ok(subject.map(|item| (item, sets.iter().flat_map(Set::ranges).copied().collect())))
    }

    /// `tuples_in/2` as a conjunction of disjunctions of conjunctions of equations.
    fn spell_out_tuples(&mut self, tuples: Term, table: Term) -> Posted<Term> {
        let mut all = Term::int(1);
        for tuple in self.m.expect_list(tuples)? {
            self.vars(tuple)?;
            let (items, mut any) = (self.m.expect_list(tuple)?, Term::int(0));
            for row in self.m.expect_list(table)? {
                let values = self.m.expect_list(row)?;
                self.m.ensure_room(6 * values.len() + 3)?;
                let mut each = Term::int((values.len() == items.len()).into());
                for (item, value) in items.clone().zip(values) {
                    self.m.expect_integer(value)?;
                    let equation = self.m.structure(names::FD_EQUAL, [item, value]);
                    each = self.m.structure(names::FD_AND, [each, equation]);
                }
                any = self.m.structure(names::FD_OR, [any, each]);
            }
            all = self.m.structure(names::FD_AND, [all, any]);
        }
        Ok(all)
    }

    /// For each of a list of formulas, a term that is 1 if it holds and otherwise 0.
    fn truths(&mut self, list: Term) -> Posted<Vec<Operand>> {
        let formulas = self.m.expect_list(list)?;
        let mut terms = Vec::with_capacity(formulas.len() + 1);
        for formula in formulas {
            terms.push(self.truth_variable(formula)?.into());
        }
        Ok(terms)
    }

    fn truth_variable(&mut self, formula: Term) -> Posted<Var> {
        if formula.is_var() {
            return Ok(self.boolean(formula)?.var);
        }
        let var = self.store.solver.new_var(0, 1);
        self.post_formula(formula, Literal::of(var))?;
        Ok(var)
    }

    /// `fd_cardinality/2`.
    pub(crate) fn post_cardinality(&mut self, formulas: Term, count: Term) -> Posted {
        let mut terms = self.truths(formulas)?;
        terms.push(Operand::new(-1, self.var(count)?));
        Ok(self.store.solver.post_linear(&terms, Relation::Equal, 0)?)
    }

    /// The number of formulas that hold is at least, at most or exactly one.
    pub(crate) fn post_one(&mut self, formulas: Term, comparison: Comparison) -> Posted {
        let terms = self.truths(formulas)?;
        if comparison != Comparison::AtLeast {
            self.store.solver.post_linear(&terms, Relation::AtMost, 1)?;
        }
        if comparison != Comparison::AtMost {
            self.store.solver.post(Kind::Or, std::iter::once(Literal::TRUE.into()).chain(terms), 0)?;
        }
        Ok(())
    }
}
