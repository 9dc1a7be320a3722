//! Search: split a domain, try one side, and leave the other to a choice point.
//!
//! The loop stays in Rust from one decision to the next. It goes back to the driver only when that has something to
//! do, such as running the goals that a binding has woken. A side that fails at once needs no choice point.

use ferrolog_engine::arithmetic::Comparison;
use ferrolog_engine::{Machine, Next};
use ferrolog_solver::{Decision, Failure, Literal, Selection, Stamp, ValueOrder, Var};
use ferrolog_term::{Compound, Fallible, Term};

use crate::{PostError, Posted, SolverContext, enter, post};

const SELECTIONS: &[(&str, Selection)] = &[
    ("leftmost", Selection::Leftmost),
    ("ff", Selection::FirstFail),
    ("ffc", Selection::MostConstrained),
    ("min", Selection::LeastMin),
    ("max", Selection::GreatestMax),
    ("max_regret", Selection::MaxRegret),
    ("random", Selection::Random),
];

const ORDERS: &[(&str, ValueOrder)] = &[
    ("up", ValueOrder::Up),
    ("down", ValueOrder::Down),
    ("lower_half", ValueOrder::LowerHalf),
    ("upper_half", ValueOrder::UpperHalf),
    ("middle", ValueOrder::Middle),
    ("random", ValueOrder::Random),
];

/// What follows when a decision has been made or refuted, and its variable is still unbound.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Branching {
    /// A variable is selected afresh.
    Step,
    /// The same variable is split again.
    Enumerate,
    /// The same variable is split again, from its other end.
    Alternate,
}

const BRANCHINGS: &[(&str, Branching)] =
    &[("step", Branching::Step), ("enum", Branching::Enumerate), ("alternate", Branching::Alternate)];

/// A position in each of the three tables above.
#[derive(Clone, Copy)]
struct Strategy([u8; 3]);

impl Strategy {
    const LEFTMOST: Strategy = Strategy([0, 0, 1]);
    const FIRST_FAIL: Strategy = Strategy([1, 0, 1]);

    fn selection(self) -> Selection {
        SELECTIONS[usize::from(self.0[0])].1
    }

    fn order(self) -> ValueOrder {
        ORDERS[usize::from(self.0[1])].1
    }

    fn branching(self) -> Branching {
        BRANCHINGS[usize::from(self.0[2])].1
    }

    fn to_term(self) -> Term {
        let [selection, order, branching] = self.0;
        Term::int(u32::from_le_bytes([selection, order, branching, 0]).into())
    }

    fn from_term(term: Term) -> Strategy {
        let [selection, order, branching, _] = (term.int_value() as u32).to_le_bytes();
        Strategy([selection, order, branching])
    }
}

/// A search between two decisions. All of it is terms, so that a choice point can save it.
#[derive(Clone, Copy)]
struct Labeling {
    /// The variables that may still be unbound.
    list: Term,
    strategy: Strategy,
    /// `[]`, or `tally(Backtracks, Cost, Limit)`. The search counts in the first argument, and keeps the second
    /// at most the third, which its caller lowers as it finds solutions. Backtracking undoes neither.
    tally: Term,
    /// The variable of the last decision, and the value at which its domain was split.
    last: Term,
    value: i64,
}

impl Labeling {
    fn save(self) -> [Term; 5] {
        [self.list, self.strategy.to_term(), self.tally, self.last, Term::int(self.value)]
    }

    fn load([list, strategy, tally, last, value]: [Term; 5]) -> Labeling {
        Labeling { list, strategy: Strategy::from_term(strategy), tally, last, value: value.int_value() }
    }

    fn tally(self) -> Option<Compound> {
        self.tally.as_compound().filter(|tally| tally.arity() == 3)
    }

    fn last_decision(self) -> Decision {
        match self.strategy.order() {
            ValueOrder::LowerHalf => Decision::AtMost(self.value),
            ValueOrder::UpperHalf => Decision::Above(self.value),
            ValueOrder::Up | ValueOrder::Down | ValueOrder::Middle | ValueOrder::Random => Decision::Is(self.value),
        }
    }
}

/// `fd_labeling/1`.
pub(crate) fn leftmost(m: &mut Machine) -> Next {
    m.attempt(|m| start(m, Strategy::LEFTMOST, Term::NIL))
}

/// `fd_labelingff/1`.
pub(crate) fn first_fail(m: &mut Machine) -> Next {
    m.attempt(|m| start(m, Strategy::FIRST_FAIL, Term::NIL))
}

/// `'$fd_label'(Vars, Selection, Order, Branching, Tally)`.
pub(crate) fn with_options(m: &mut Machine) -> Next {
    fn position<T>(m: &mut Machine, table: &[(&str, T)], option: Term) -> Fallible<u8> {
        let name = m.expect_atom(option)?;
        let found = table.iter().position(|(known, _)| *known == m.atoms.name(name));
        found.map(|position| position as u8).ok_or_else(|| m.domain_error("labeling_option", option))
    }
    let [_, selection, order, branching, tally] = m.arguments();
    m.attempt(|m| {
        let strategy =
            [position(m, SELECTIONS, selection)?, position(m, ORDERS, order)?, position(m, BRANCHINGS, branching)?];
        start(m, Strategy(strategy), tally.deref())
    })
}

fn start(m: &mut Machine, strategy: Strategy, tally: Term) -> Fallible<Next> {
    let mut list = m.arguments::<1>()[0].deref();
    if list.as_list().is_some_and(|mut items| items.all(Term::is_small_int)) {
        return Ok(m.proceed());
    }
    let is_consistent = post(m, |cx| {
        list = cx.as_list(list);
        cx.expect_finite(list)
    })?;
    let search = Labeling { list, strategy, tally, last: Term::NIL, value: 0 };
    Ok(if is_consistent { m.jump(resume, &search.save()) } else { m.fail() })
}

fn resume(m: &mut Machine) -> Next {
    run(m, Labeling::load(m.arguments()), false)
}

fn retry(m: &mut Machine) -> Next {
    let search = Labeling::load(m.restore());
    run(m, search, true)
}

fn run(m: &mut Machine, mut search: Labeling, refutes_last: bool) -> Next {
    let mut is_done = false;
    let result = enter(m, |cx| {
        if refutes_last {
            cx.refute(&search)?;
        } else {
            is_done = !cx.decide(&mut search)?;
        }
        while !is_done && !cx.m.should_yield() {
            is_done = !cx.decide(&mut search)?;
        }
        Ok(())
    });
    match result {
        Ok(true) if is_done => m.proceed(),
        Ok(true) => m.jump(resume, &search.save()),
        Ok(false) => m.fail(),
        Err(stop) => m.divert(stop),
    }
}

impl SolverContext<'_> {
    /// Checks that each item of a list is an integer or a variable with a bounded domain.
    pub(crate) fn expect_finite(&mut self, list: Term) -> Posted {
        for item in self.m.expect_list(list)?.filter(|item| !item.is_integer()) {
            let var = if item.is_var() { self.constrained(item) } else { return Err(self.not_a_variable(item)) };
            if !self.store.copied_goals.is_empty() {
                self.propagate()?;
            }
            let domains = &self.store.solver.domains;
            if !var.is_some_and(|var| domains.is_bounded(var) || domains.is_known(var)) {
                return Err(self.m.instantiation_error().into());
            }
        }
        Ok(())
    }

    /// The variable to split next, and how.
    #[inline]
    fn choose(&mut self, search: &mut Labeling) -> Option<(Var, Decision)> {
        let (store, random) = (&*self.store, &mut self.m.arithmetic.random);
        let (branching, mut order) = (search.strategy.branching(), search.strategy.order());
        let var = match store.var_of(search.last.deref()).filter(|_| branching != Branching::Step) {
            Some(var) => {
                if branching == Branching::Alternate && search.value < store.solver.domains.min(var) {
                    order = ValueOrder::Down;
                }
                var
            }
            None => {
                while let Some([first, rest]) = search.list.deref().as_cons()
                    && !first.deref().is_var()
                {
                    search.list = rest;
                }
                let cells = std::iter::successors(search.list.deref().as_cons(), |[_, rest]| rest.deref().as_cons());
                let candidates =
                    cells.map(|[item, _]| item.deref()).filter_map(|item| Some((store.var_of(item)?, item)));
                let (var, term) = store.solver.select(search.strategy.selection(), candidates, random)?;
                search.last = term;
                var
            }
        };
        Some((var, store.solver.split(var, order, random)))
    }

    /// Makes one decision, or refutes it. Says whether there was one to make.
    #[inline]
    fn decide(&mut self, search: &mut Labeling) -> Posted<bool> {
        let Some((var, decision)) = self.choose(search) else { return Ok(false) };
        let (Decision::Is(value) | Decision::IsNot(value) | Decision::AtMost(value) | Decision::Above(value)) =
            decision;
        search.value = value;
        let solver = &mut self.store.solver;
        let stamp = solver.begin();
        match solver.decide(var, decision).and_then(|()| solver.propagate()) {
            Ok(()) => {
                self.m.push_choice(retry, search.save());
                self.commit(stamp)?;
            }
            Err(Failure::Inconsistent) => {
                solver.undo_to(Stamp(self.m.stamp()));
                self.refute(search)?;
            }
            Err(failure) => return Err(PostError::Solver(failure)),
        }
        Ok(true)
    }

    /// Takes the other side of the last decision.
    fn refute(&mut self, search: &Labeling) -> Posted {
        let stamp = self.store.solver.begin();
        let var = self.var(search.last)?;
        if let Some(tally) = search.tally() {
            self.m.link_argument(tally, 0, Term::int(tally.arg(0).as_small_int().unwrap_or(0) + 1));
            if tally.arg(2).is_integer() {
                self.post_comparison(Comparison::AtMost, tally.arg(1), tally.arg(2), Literal::TRUE)?;
            }
        }
        self.store.solver.decide(var, !search.last_decision())?;
        self.store.solver.propagate()?;
        self.commit(stamp)
    }
}
