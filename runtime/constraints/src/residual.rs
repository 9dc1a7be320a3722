//! The goals that stand for what the solver knows, and posting them again.

use ferrolog_engine::Dialect;
use ferrolog_solver::{Constraint, Data, Function, INFINITY, Kind, Literal, Operand, Relation, Var};
use ferrolog_term::{Atom, Term, names};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::domain_term;
use crate::{Posted, SolverContext};

/// GNU Prolog's spelling lists the values of a domain with holes, if there are no more than this.
const LISTED_VALUES: u64 = 128;

/// Variables that constraints link, and the goals that would make them again.
pub(crate) struct Residue {
    /// The unbound variables, with new ones for those of the solver's that had no term.
    pub(crate) variables: Vec<Term>,
    pub(crate) goals: Vec<Term>,
}

struct Describer<'s, 'm> {
    cx: &'s mut SolverContext<'m>,
    spelling: Dialect,
    terms: FxHashMap<Var, Term>,
    /// The unknown variables, in the order they were met.
    met: Vec<Var>,
}

impl SolverContext<'_> {
    pub(crate) fn domain_of(&mut self, var: Var) -> Term {
        domain_term(self.m, &self.store.solver.domains.ranges(var).collect::<Vec<_>>())
    }

    /// Describes `first` and all that is linked to it: each variable's domain, then its constraints.
    pub(crate) fn residue(&mut self, first: Var, spelling: Dialect) -> Posted<Residue> {
        let mut describer = Describer { cx: self, spelling, terms: FxHashMap::default(), met: Vec::new() };
        describer.term(first);
        let (mut goals, mut variables, mut described) = (Vec::new(), Vec::new(), FxHashSet::default());
        // These can be posted only when their variables have domains.
        let mut last = Vec::new();
        while let Some(&var) = describer.met.get(variables.len()) {
            variables.push(describer.term(var));
            let solver = &describer.cx.store.solver;
            let constraints = solver.constraints_on(var);
            if constraints.is_empty() || solver.domains.next_range(var, -INFINITY) != Some((-INFINITY, INFINITY)) {
                goals.push(describer.domain(var));
            }
            for id in constraints.into_iter().filter(|&id| described.insert(id)) {
                let constraint = describer.cx.store.solver.constraint(id);
                describer.cx.m.ensure_room(16 * constraint.operands.len())?;
                let goals = if constraint.kind == Kind::Cumulative { &mut last } else { &mut goals };
                goals.push(describer.goal(constraint)?);
            }
        }
        goals.extend(last);
        Ok(Residue { variables, goals })
    }

    /// Posts a list of goals that [`SolverContext::residue`] made in SWI-Prolog's spelling.
    pub(crate) fn post_residual_goals(&mut self, goals: Term) -> Posted {
        for goal in self.m.expect_list(goals)? {
            let name = self.m.expect_callable(goal)?.name();
            match (&*self.m.atoms.shared_name(name), &goal.arguments().collect::<Vec<_>>()[..]) {
                ("all_different", &[list]) => self.post_on_list(Kind::AllDifferent, list)?,
                ("all_distinct", &[list]) => self.post_on_list(Kind::AllDistinct, list)?,
                ("circuit", &[list]) => self.post_on_list(Kind::Circuit, list)?,
                ("element", &[index, list, value]) => self.post_element(index, list, value)?,
                ("fd_exactly", &[count, list, value]) => self.post_exactly(count, list, value)?,
                ("fd_atmost", &[limit, list, value]) => self.post_at_most(limit, list, value)?,
                ("cumulative", &[tasks, options]) => {
                    let limit = self.m.expect_list(options)?.flat_map(Term::arguments).next();
                    self.post_cumulative(tasks, limit.unwrap_or(options))?;
                }
                _ => self.post_formula(goal, Literal::TRUE)?,
            }
        }
        Ok(())
    }
}

impl Describer<'_, '_> {
    fn term(&mut self, var: Var) -> Term {
        if self.cx.store.solver.domains.is_known(var) {
            return self.cx.value_of(var);
        }
        *self.terms.entry(var).or_insert_with(|| {
            self.met.push(var);
            self.cx.store.term_of(var).filter(|term| term.is_var()).unwrap_or_else(|| self.cx.m.new_var())
        })
    }

    fn build<const N: usize>(&mut self, name: Atom, arguments: [Term; N]) -> Term {
        self.cx.m.structure(name, arguments)
    }

    fn call(&mut self, name: &str, arguments: &[Term]) -> Term {
        self.cx.m.term(name, arguments)
    }

    fn list(&mut self, operands: &[Operand]) -> Term {
        let items: Vec<_> = operands.iter().map(|operand| self.term(operand.var)).collect();
        self.cx.m.list(items)
    }

    fn domain(&mut self, var: Var) -> Term {
        let term = self.term(var);
        let domains = &self.cx.store.solver.domains;
        if self.spelling == Dialect::Gnu && domains.is_bounded(var) {
            let (min, max) = domains.bounds(var);
            if domains.size(var) == (max - min + 1) as u64 {
                return self.call("fd_domain", &[term, Term::int(min), Term::int(max)]);
            } else if domains.size(var) <= LISTED_VALUES {
                let values = self.cx.m.list(domains.values(var).map(Term::int));
                return self.call("fd_domain", &[term, values]);
            }
        }
        let domain = self.cx.domain_of(var);
        self.build(names::IN, [term, domain])
    }

    fn goal(&mut self, Constraint { kind, operands, constant, data }: Constraint) -> Posted<Term> {
        Ok(match (kind, data.as_deref()) {
            (Kind::Linear(relation), _) => self.comparison(&operands, relation, constant, true),
            (Kind::Reified(relation), _) => self
                .reified(operands[0].literal(), |it, holds| it.comparison(&operands[1..], relation, constant, holds)),
            (Kind::Or, _) => self.reified(operands[0].literal(), |it, holds| it.junction(&operands[1..], holds)),
            (Kind::Xor, _) => self.parity(&operands, constant),
            (Kind::Function(function), _) => {
                let [x, y, z] = [0, 1, 2].map(|position| self.term(operands[position].var));
                let value = match function {
                    Function::Unary(function) => self.call(function.name(), &[x]),
                    Function::Binary(function) => self.call(function.name(), &[x, y]),
                };
                self.build(names::FD_EQUAL, [value, z])
            }
            (Kind::Member, Some(Data::Set(set))) => self.reified(operands[0].literal(), |it, holds| {
                let parts = [it.term(operands[1].var), domain_term(it.cx.m, set.ranges())];
                let member = it.build(names::IN, parts);
                if holds { member } else { it.build(names::FD_NOT, [member]) }
            }),
            (Kind::Table, Some(Data::Table { cells, rows })) => {
                let mut rows = rows[..constant as usize].to_vec();
                rows.sort_unstable();
                self.cx.m.ensure_room(2 * rows.len() * (operands.len() + 1))?;
                let row = |number: u32| cells[number as usize * operands.len()..][..operands.len()].iter().copied();
                let table = self.cx.m.map_list(rows, Term::NIL, |m, number| m.list(row(number).map(Term::int)));
                let tuple = self.list(&operands);
                let tuples = self.cx.m.list([tuple]);
                self.build(names::TUPLES_IN, [tuples, table])
            }
            (Kind::Member | Kind::Table, _) => unreachable!("the constraint was posted with its data"),
            (Kind::AllDifferent, _) => self.on_list("all_different", &operands),
            (Kind::AllDistinct, _) => self.on_list("all_distinct", &operands),
            (Kind::Circuit, _) => self.on_list("circuit", &operands),
            (Kind::Element, _) => {
                let parts = [self.term(operands[0].var), self.list(&operands[2..]), self.term(operands[1].var)];
                self.call("element", &parts)
            }
            (Kind::Count | Kind::AtMost, _) => {
                let parts = [self.term(operands[0].var), self.list(&operands[1..]), Term::int(constant)];
                self.call(if kind == Kind::Count { "fd_exactly" } else { "fd_atmost" }, &parts)
            }
            (Kind::Cumulative, _) => {
                let tasks: Vec<_> = operands.as_chunks().0.iter().map(|task| self.task(task)).collect();
                let limit = self.call("limit", &[Term::int(constant)]);
                let parts = [self.cx.m.list(tasks), self.cx.m.list([limit])];
                self.call("cumulative", &parts)
            }
        })
    }

    fn on_list(&mut self, name: &str, operands: &[Operand]) -> Term {
        let list = self.list(operands);
        self.call(name, &[list])
    }

    fn task(&mut self, operands: &[Operand; 3]) -> Term {
        let [start, duration, usage] = operands.map(|operand| self.term(operand.var));
        let (end, name) = (self.cx.m.new_var(), self.cx.m.new_var());
        self.build(names::TASK, [start, duration, end, usage, name])
    }

    /// Says that a literal is the truth of a formula. `formula` gives that, or with `false` its negation.
    fn reified(&mut self, literal: Literal, formula: impl FnOnce(&mut Self, bool) -> Term) -> Term {
        if let Some(truth) = self.cx.store.solver.domains.truth(literal) {
            return formula(self, truth);
        }
        let sides = [formula(self, literal.positive), self.term(literal.var)];
        self.build(self.equivalence(), sides)
    }

    fn equivalence(&self) -> Atom {
        if self.spelling == Dialect::Gnu { names::GNU_EQUIVALENT } else { names::FD_EQUIVALENT }
    }

    /// The disjunction of some literals, or the conjunction of their negations.
    fn junction(&mut self, literals: &[Operand], is_disjunction: bool) -> Term {
        let (name, mut whole) = (if is_disjunction { names::FD_OR } else { names::FD_AND }, None);
        for literal in literals.iter().map(|operand| operand.literal()) {
            if self.cx.store.solver.domains.truth(literal) != Some(false) {
                let term = self.term(literal.var);
                let part = if literal.positive == is_disjunction { term } else { self.build(names::FD_NOT, [term]) };
                whole = Some(whole.map_or(part, |earlier| self.build(name, [earlier, part])));
            }
        }
        whole.unwrap_or(Term::int((!is_disjunction).into()))
    }

    fn parity(&mut self, operands: &[Operand], mut parity: i64) -> Term {
        let mut open = Vec::new();
        for operand in operands {
            match self.cx.store.solver.domains.value(operand.var) {
                Some(value) => parity ^= value,
                None => open.push(self.term(operand.var)),
            }
        }
        let differs = if self.spelling == Dialect::Gnu { names::GNU_XOR } else { names::FD_NOT };
        let last = open.pop().unwrap_or(Term::int(0));
        let others = open.into_iter().reduce(|a, b| self.build(differs, [a, b])).unwrap_or(Term::int(0));
        self.build(if parity == 1 { differs } else { self.equivalence() }, [others, last])
    }

    /// A linear constraint or its negation, with no negative coefficient on either side.
    fn comparison(&mut self, terms: &[Operand], mut relation: Relation, constant: i64, holds: bool) -> Term {
        let (mut left, mut right, mut constant) = (Vec::new(), Vec::new(), i128::from(constant));
        for term in terms {
            match self.cx.store.solver.domains.value(term.var) {
                Some(value) => constant -= i128::from(term.coefficient) * i128::from(value),
                None if term.coefficient > 0 => left.push(*term),
                None => right.push(*term),
            }
        }
        match relation {
            _ if holds => {}
            Relation::Equal => relation = Relation::Unequal,
            Relation::Unequal => relation = Relation::Equal,
            Relation::AtMost => (left, right, constant) = (right, left, -constant - 1),
        }
        // It now says `left relation right + constant`.
        let is_plain = |side: &[Operand]| matches!(side, [only] if only.coefficient.abs() == 1);
        let (name, is_turned, constant_on_left) = match relation {
            Relation::AtMost if left.is_empty() => (names::FD_AT_LEAST, true, true),
            Relation::AtMost if constant == 0 && is_plain(&left) && is_plain(&right) => {
                (names::FD_AT_LEAST, true, true)
            }
            Relation::AtMost => (names::FD_AT_MOST, false, false),
            Relation::Unequal => (names::FD_UNEQUAL, left.is_empty(), left.is_empty()),
            Relation::Equal if left.is_empty() || right.is_empty() => {
                (names::FD_EQUAL, left.is_empty(), left.is_empty())
            }
            Relation::Equal => {
                let is_turned = is_plain(&left) && (constant > 0 || constant == 0 && !is_plain(&right));
                (names::FD_EQUAL, is_turned, constant < 0)
            }
        };
        let (on_left, on_right) = if constant_on_left { (-constant, 0) } else { (0, constant) };
        let (left, right) = (self.sum(&left, on_left), self.sum(&right, on_right));
        self.build(name, if is_turned { [right, left] } else { [left, right] })
    }

    /// The sum of some terms, without their signs, and a constant.
    fn sum(&mut self, terms: &[Operand], constant: i128) -> Term {
        let mut sum = None;
        for term in terms {
            let (factor, var) = (term.coefficient.abs(), self.term(term.var));
            let factor = self.cx.m.integer(factor);
            let product = if factor == Term::int(1) { var } else { self.build(names::STAR, [factor, var]) };
            sum = Some(sum.map_or(product, |earlier| self.build(names::PLUS, [earlier, product])));
        }
        let number = self.cx.m.number(&ferrolog_number::IBig::from(constant).into());
        match sum {
            Some(sum) if constant != 0 => self.build(names::PLUS, [sum, number]),
            sum => sum.unwrap_or(number),
        }
    }
}
