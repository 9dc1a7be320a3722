//! The backtrace of an exception. It is kept beside the ball, so `catch/3` sees no difference.
//!
//! Unwinding frees the frames, so the backtrace must be taken before it is known how the exception ends. A look at the
//! catchers tells nearly always, and an exception that a plain `catch/3` will take gets none.

use std::hash::BuildHasher;

use ferrolog_term::{Functor, Stored, Term, names};
use rustc_hash::FxBuildHasher;

use super::Caller;
use super::walk::{Step, Walk, callers};
use crate::machine::Frame;
use crate::{Machine, interpreter};

/// The most compounds of a catcher that are compared with the ball.
const COMPARED: usize = 16;
/// The frames that are read beyond a `catch_with_backtrace/3`.
const FRAMES_BEYOND_CATCH: usize = 64;

/// The backtrace of the latest exception that has needed one.
pub(crate) struct Kept {
    /// The [`digest`] of the ball.
    digest: u64,
    steps: Vec<Step>,
    /// The depth of the query that it has ended. There is none while it is still unwinding.
    ended_query: Option<usize>,
}

/// A hash of a ball without its context, which a built-in may fill in as the ball passes through it.
fn digest(m: &mut Machine, ball: Term) -> u64 {
    let formal = ball.deref().as_struct(names::ERROR).map_or(ball, |[formal, _]| formal);
    FxBuildHasher.hash_one(m.store(formal))
}

/// Whether a brief comparison finds no reason why two terms should not unify.
fn may_unify(catcher: Term, ball: Term, budget: &mut usize) -> bool {
    if catcher.is_var() || ball.is_var() || *budget == 0 {
        return true;
    }
    *budget -= usize::from(catcher.is_compound());
    catcher.key() == ball.key()
        && catcher.arguments().zip(ball.arguments()).all(|(catcher, ball)| may_unify(catcher, ball, budget))
}

/// Whether a recovery goal is that of `catch_with_backtrace/3`.
fn asks_for_backtrace(recovery: Term) -> bool {
    recovery.deref().has_functor(Functor::new(names::RECOVER, 3))
}

/// Takes the backtrace of a ball that is being thrown, if anything may ask for it. It may pop frames of the interpreter.
#[inline]
pub(crate) fn keep_backtrace(m: &mut Machine, ball: Term) {
    let (newest, ball) = (Frame::newest(m), ball.deref());
    let nested = m.backtrace.take_if(|kept| kept.ended_query.is_some());
    // These mean nothing to the unwinding either, which need not look at them again.
    while interpreter::resumes_at(m.proceed().0) {
        m.pop_frame_slice();
    }
    let handler = Frame::newest(m).in_query().find_map(|frame| {
        let [catcher, recovery] = frame.handler()?;
        may_unify(catcher, ball, &mut { COMPARED }).then_some((frame, recovery))
    });
    if handler.is_none_or(|(_, recovery)| asks_for_backtrace(recovery)) {
        take_steps(m, newest, handler.map(|(frame, _)| frame), ball, nested);
    }
}

/// Keeps the steps from `newest` to a little beyond `handler`, after those that the ball has from a `nested` query.
#[cold]
fn take_steps(m: &mut Machine, newest: Frame, handler: Option<Frame>, ball: Term, nested: Option<Kept>) {
    let digest = digest(m, ball);
    // The ball is thrown again after each cleanup handler.
    if m.backtrace.as_ref().is_some_and(|kept| kept.digest == digest) {
        return;
    }
    let nested = nested.filter(|kept| kept.digest == digest && kept.ended_query == Some(m.driver.depth() + 1));
    let mut walk = Walk::new(nested.map_or_else(Vec::new, |kept| kept.steps), true);
    let beyond = handler.into_iter().flat_map(Frame::in_query).take(FRAMES_BEYOND_CATCH);
    newest.in_query().take_while(|&frame| Some(frame) != handler).chain(beyond).for_each(|frame| walk.visit(m, frame));
    m.backtrace = Some(Kept { digest, steps: walk.steps, ended_query: None });
}

/// Drops the backtrace of a ball that has been caught, unless `recovery` is about to ask for it.
#[inline]
pub(crate) fn note_caught(m: &mut Machine, ball: &Stored, recovery: Term) {
    if m.backtrace.is_some() && !asks_for_backtrace(recovery) {
        let ball = m.load(ball);
        let digest = digest(m, ball);
        m.backtrace.take_if(|kept| kept.digest == digest);
    }
}

/// Notes that the exception which is unwinding has ended the running query.
pub(crate) fn note_uncaught(m: &mut Machine) {
    if let Some(kept) = &mut m.backtrace {
        kept.ended_query = Some(m.driver.depth());
    }
}

/// Whether `ball` has just ended a query that the running one had opened.
pub(crate) fn has_ended_nested_query(m: &mut Machine, ball: Term) -> bool {
    let nested = m.backtrace.as_ref().filter(|kept| kept.ended_query == Some(m.driver.depth() + 1));
    nested.map(|kept| kept.digest).is_some_and(|kept| kept == digest(m, ball))
}

/// The callers of the goal that has raised `ball`, the innermost first and with recursion folded. They are known only
/// until other goals run.
pub fn backtrace_of(m: &mut Machine, ball: Term) -> Vec<Caller> {
    let Some(kept) = m.backtrace.take() else { return Vec::new() };
    let found = if digest(m, ball) == kept.digest { callers(m, &kept.steps) } else { Vec::new() };
    m.backtrace = Some(kept);
    found
}

/// Drops the backtrace of an exception that goes no further.
pub fn forget_backtrace(m: &mut Machine) {
    m.backtrace = None;
}
