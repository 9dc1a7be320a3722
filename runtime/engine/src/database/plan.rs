//! Remembering which index has served the calls that bind the same arguments.
//!
//! Any index gives the same answers, but the best one depends on the values in a call. So a plan has *credit*, which
//! calls spend when they are offered many clauses. When it runs out, a call searches all the indexes again. The credit
//! doubles each time that this finds none better, so a plan that has gone bad wastes no more than it has earned.

use ferrolog_term::Term;

use super::bucket::SMALL;

/// The most patterns that one predicate has plans for.
const MAX_PLANS: usize = 16;
/// The most credit, in clauses.
const MAX_CREDIT: usize = 1024;

/// Where a call finds its clauses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// Among all of them.
    Scan,
    /// In the index on the argument at this position.
    Argument(usize),
    /// In the shape index at this position.
    Shape(usize),
}

/// What is remembered of the calls with one pattern of bound arguments.
#[derive(Default)]
pub(super) struct Plan {
    pattern: u64,
    /// None while calls are offered so many clauses that each had better search.
    pub(super) route: Option<Route>,
    credit: usize,
    /// The credit that it was last given.
    grant: usize,
}

impl Plan {
    /// Pays for a call that is offered `count` clauses, if the credit allows.
    #[inline(always)]
    pub(super) fn spend(&mut self, count: usize) -> bool {
        self.credit.checked_sub(count + 1).map(|left| self.credit = left).is_some()
    }

    /// Takes in that a search has found `least` clauses by `best`, where the plan had `offered` some.
    pub(super) fn review(&mut self, offered: Option<usize>, best: Route, least: usize) {
        if least > MAX_CREDIT / 4 {
            (self.route, self.grant) = (None, 0);
        } else if offered.is_some_and(|count| count <= least.max(SMALL)) {
            self.grant = (2 * self.grant + least + 1).min(MAX_CREDIT);
        } else {
            (self.route, self.grant) = (Some(best), 0);
        }
        self.credit = self.grant;
    }
}

/// The plans of one predicate.
#[derive(Default)]
pub(super) struct Plans {
    plans: Vec<Plan>,
    /// The arguments whose own index did not settle the last search in which they were the first that was bound.
    contested: u64,
}

/// The bit of an argument in a pattern. Far arguments share theirs, which costs only time.
#[inline(always)]
fn bit(position: usize) -> u64 {
    1 << (position % u64::BITS as usize)
}

impl Plans {
    /// The plan for the arguments that a call has bound.
    #[inline(always)]
    pub(super) fn of(&mut self, arguments: &[Term]) -> &mut Plan {
        let bound = arguments.iter().enumerate().filter(|(_, argument)| !Term::deref(**argument).is_var());
        let pattern = bound.fold(0, |pattern, (position, _)| pattern | bit(position));
        let at = self.plans.iter().position(|plan| plan.pattern == pattern).unwrap_or_else(|| self.add(pattern));
        &mut self.plans[at]
    }

    #[cold]
    fn add(&mut self, pattern: u64) -> usize {
        self.plans.truncate(MAX_PLANS - 1);
        self.plans.push(Plan { pattern, ..Plan::default() });
        self.plans.len() - 1
    }

    /// Whether a call whose first bound argument is at `position` should go straight to its plan.
    #[inline(always)]
    pub(super) fn is_contested(&self, position: usize) -> bool {
        self.contested & bit(position) != 0
    }

    pub(super) fn set_contested(&mut self, position: usize, is_contested: bool) {
        self.contested = self.contested & !bit(position) | if is_contested { bit(position) } else { 0 };
    }
}
