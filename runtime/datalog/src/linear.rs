//! Linear recursion, which lets a bound call be answered without the answers of its subgoals.
//!
//! A rule of `p` is *left-linear* in a mode if it passes the bound arguments on unchanged and does not look at them,
//! and *right-linear* if it does so with the free ones. If all the recursive rules are one or the other, `p` is any
//! number of right steps, an exit, and any number of left steps. It can then be *factored* into two narrow relations
//! (Naughton, Ramakrishnan, Sagiv and Ullman, "Argument Reduction by Factoring"):
//!
//! ```text
//! path(X, Y) :- edge(X, Y).                    answer(Y) :- demand(X), edge(X, Y).
//! path(X, Z) :- edge(X, Y), path(Y, Z).        demand(Y) :- demand(X), edge(X, Y).
//! ?- path(a, Y).                               demand(a).
//! ```
//!
//! The other goals of each rule run on the same values as before, so they raise the same errors.

use crate::program::{Argument, Goal, Literal, Mode, Name, Program, Rule, are_distinct_variables};

/// Makes each doubly recursive closure left-recursive. Its rules mean one or more exits in a row either way.
///
/// ```text
/// path(X, Y) :- edge(X, Y).                    path(X, Y) :- edge(X, Y).
/// path(X, Z) :- path(X, Y), path(Y, Z).        path(W, Y) :- path(W, X), edge(X, Y).
/// ```
///
/// Each exit must be one call, so that repeating it costs no more than reading its answers.
pub(crate) fn linearise(program: &mut Program) {
    for (index, predicate) in program.predicates.iter_mut().enumerate() {
        let is_exit = |rule: &Rule| matches!(&rule.body[..], [Goal::Call(call)] if call.name != Name::Derived(index));
        let (exits, others): (Vec<&Rule>, Vec<&Rule>) = predicate.rules.iter().partition(|rule| is_exit(rule));
        if !matches!(others[..], [rule] if is_transitivity(rule, index)) {
            continue;
        }
        let start = Argument::Variable(usize::MAX);
        let extended = exits.iter().map(|exit| Rule {
            head: vec![start, exit.head[1]],
            body: vec![Goal::Call(Literal::derived(index, vec![start, exit.head[0]])), exit.body[0].clone()],
        });
        predicate.rules = exits.iter().copied().cloned().chain(extended).collect();
    }
}

fn is_transitivity(rule: &Rule, predicate: usize) -> bool {
    let (&[x, z], [Goal::Call(first), Goal::Call(second)]) = (&rule.head[..], &rule.body[..]) else { return false };
    first.arguments.last().is_some_and(|&y| {
        are_distinct_variables(&[x, y, z])
            && *first == Literal::derived(predicate, vec![x, y])
            && *second == Literal::derived(predicate, vec![y, z])
    })
}

/// What a rule does in a factored predicate.
pub(crate) enum Factor {
    /// Makes answers from the demand.
    Exit,
    /// Makes answers from the answers with these arguments.
    Left(Vec<Argument>),
    /// Makes demand with these arguments from the demand.
    Right(Vec<Argument>),
}

/// For each rule of the predicate that is called, its part and its goals other than the recursive call.
pub(crate) fn factors(program: &Program, mode: Mode) -> Option<Vec<(Factor, Vec<Goal>)>> {
    let rules = &program.predicates[0].rules;
    let is_plain = |goal: &Goal| matches!(goal, Goal::Call(_)) && goal.callee().is_none_or(|callee| callee == 0);
    // Without tests, the order of goals can change no error.
    let may_reorder = rules.iter().flat_map(|rule| &rule.body).all(is_plain);
    rules.iter().map(|rule| factor(program, rule, mode, may_reorder)).collect()
}

fn factor(program: &Program, rule: &Rule, mode: Mode, may_reorder: bool) -> Option<(Factor, Vec<Goal>)> {
    let is_recursive = |goal: &Goal| goal.callee().is_some_and(|callee| program.reaches(callee, 0));
    let Some(position) = rule.body.iter().position(is_recursive) else {
        return Some((Factor::Exit, rule.body.clone()));
    };
    let mut rest = rule.body.clone();
    let Goal::Call(Literal { name: Name::Derived(0), arguments }) = rest.remove(position) else { return None };
    if rest.iter().any(is_recursive) {
        return None;
    }
    let [bound, free] = [Mode::bound, Mode::free].map(|part| [part(mode, &rule.head), part(mode, &arguments)]);
    let is_passed_on = |[head, call]: &[Vec<Argument>; 2]| {
        head == call && are_distinct_variables(head) && head.iter().all(|&variable| rule.occurrences(variable) == 2)
    };
    // One call that has all the arguments which change reads each of its facts at most once, whichever comes first.
    let can_move = |changed: &[Vec<Argument>; 2]| {
        may_reorder && matches!(&rest[..], [step] if changed.iter().flatten().all(|it| step.arguments().contains(it)))
    };
    if is_passed_on(&bound) && (position == 0 && are_distinct_variables(&free[1]) || can_move(&free)) {
        Some((Factor::Left(mode.free(&arguments)), rest))
    } else if is_passed_on(&free) && (position == rest.len() || can_move(&bound)) {
        Some((Factor::Right(mode.bound(&arguments)), rest))
    } else {
        None
    }
}
