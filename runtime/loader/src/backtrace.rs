//! Saying where an exception was raised: the callers that the engine has found, with their files and goals.

use std::sync::Arc;

use ferrolog_engine::Machine;
use ferrolog_engine::backtrace::{Activity, Caller, backtrace_of, forget_backtrace};
use ferrolog_engine::database::{ModuleId, Place};
use ferrolog_io::messages::{caller_note, describe_exception, name_of, stack_of};
use ferrolog_io::write::quoted;
use ferrolog_reader::{Diagnostic, Label, Node, Parsed, Source, Span, read_clause};
use ferrolog_term::{Atom, Term, names};

use crate::files::line_span;
use crate::{Loader, operators_of, syntax_of};

/// The most callers that are looked up in the source, and of those the most that a message shows.
const LOCATED: usize = 32;
const SHOWN: usize = 12;

/// A caller, as a message shows it.
#[derive(Clone, Debug)]
pub struct Located {
    /// The indicator of its predicate.
    pub predicate: String,
    /// Its file, if it has one.
    pub file: Option<String>,
    /// The line of its goal, or else of its clause.
    pub line: Option<u32>,
    /// How many such calls were running.
    pub times: usize,
    /// The text of that goal or line, if it is at hand.
    text: Option<(Arc<Source>, Span)>,
}

/// Where an exception was raised.
#[derive(Clone, Default, Debug)]
pub struct Backtrace {
    /// The callers, the innermost first.
    pub callers: Vec<Located>,
    /// How many more there are.
    omitted: usize,
    /// If memory has run out, the predicate with the most calls running, and their number.
    recursion: Option<(String, usize)>,
}

impl Backtrace {
    /// The backtrace of a ball that has just ended a query. No other goal may have run since.
    pub fn take(m: &mut Machine, ball: Term) -> Backtrace {
        let mut found = backtrace_of(m, ball);
        forget_backtrace(m);
        if stack_of(m, ball).is_some() {
            // It has been thrown again, and its own words say where it was raised.
            return Backtrace::default();
        }
        let recursion = is_out_of_memory(m, ball).then(|| deepest_recursion(m, &found)).flatten();
        // The innermost call is shown by itself.
        if let Some(&first) = found.first().filter(|first| first.times > 1) {
            found.splice(..1, [1, first.times - 1].map(|times| Caller { times, ..first }));
        }
        let mut callers = Vec::<Located>::new();
        let mut key = missing_key(m, ball);
        for located in found.iter().take(LOCATED).map(|caller| locate(m, caller, key.take())) {
            let is_same = |other: &&mut Located| {
                (&other.predicate, &other.file, other.line) == (&located.predicate, &located.file, located.line)
            };
            match callers.iter_mut().skip(1).find(is_same) {
                Some(same) => same.times += located.times,
                None => callers.push(located),
            }
        }
        let omitted = found.iter().skip(LOCATED).map(|caller| caller.times).sum();
        Backtrace { callers, omitted, recursion }
    }

    /// The error that says `message`, points at the innermost caller and lists the others.
    pub fn report(&self, message: String) -> Diagnostic {
        let mut error = Diagnostic::error(message);
        for (depth, caller) in self.callers.iter().enumerate().take(SHOWN) {
            let note = |place: Option<String>| caller_note(depth, &caller.predicate, place, caller.times);
            match caller.text.clone().filter(|_| depth == 0) {
                Some((source, span)) => error = error.with_label(Label { source, span, text: note(None) }),
                None => error.notes.push(note(caller.place())),
            }
        }
        match self.omitted + self.callers.iter().skip(SHOWN).map(|caller| caller.times).sum::<usize>() {
            0 => {}
            1 => error.notes.push("and 1 more caller".to_owned()),
            more => error.notes.push(format!("and {more} more callers")),
        }
        let hint = |(predicate, depth): &(String, usize)| {
            format!("{predicate} was recursing, {depth} calls deep; does it reach a base case?")
        };
        Diagnostic { hint: self.recursion.as_ref().map(hint), ..error }
    }
}

impl Located {
    /// `file:line`, or as much of that as is known.
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line.map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
    }
}

/// The report of a ball that has just ended a query.
pub fn uncaught(m: &mut Machine, ball: Term) -> Diagnostic {
    Backtrace::take(m, ball).report(describe_exception(m, ball))
}

fn is_out_of_memory(m: &Machine, ball: Term) -> bool {
    let formal = ball.deref().as_struct(names::ERROR).map(|[formal, _]| formal.deref());
    formal.is_some_and(|it| name_of(m, it) == "resource_error" && it.arguments().any(|it| name_of(m, it) == "memory"))
}

/// The key that a ball says is not in a dict, if that is an atom.
fn missing_key(m: &Machine, ball: Term) -> Option<Atom> {
    let [formal, _] = ball.deref().as_struct(names::ERROR)?;
    let [kind, key, _] = formal.deref().as_struct(m.atoms.lookup("existence_error")?)?;
    key.deref().as_atom().filter(|_| name_of(m, kind.deref()) == "key")
}

fn deepest_recursion(m: &mut Machine, callers: &[Caller]) -> Option<(String, usize)> {
    let deepest = callers.iter().rev().max_by_key(|caller| caller.times).filter(|caller| caller.times > 1)?;
    let depth = callers.iter().filter(|caller| caller.predicate == deepest.predicate).map(|caller| caller.times).sum();
    Some((indicator(m, deepest), depth))
}

fn indicator(m: &mut Machine, caller: &Caller) -> String {
    let indicator = m.indicator_of(caller.predicate);
    quoted(m, indicator)
}

/// Looks a caller up in the source. `key` is the one that it has not found in a dict, if that is the error.
fn locate(m: &mut Machine, caller: &Caller, key: Option<Atom>) -> Located {
    let (predicate, owner) = (indicator(m, caller), m.database.predicate(caller.predicate));
    let file = caller.place.map(|place| place.file).or(owner.file.filter(|_| !owner.multifile && !owner.dynamic));
    let text = caller.place.and_then(|place| {
        let source = Loader::of(m).text_at_hand(place.file)?;
        let span = find_goal(m, &source, place, caller.activity, key).or_else(|| line_span(&source, place.line))?;
        Some((source, span))
    });
    let line = text.as_ref().map(|(source, span)| source.line(span.start) as u32).or(caller.place.map(|it| it.line));
    Located { predicate, file: file.map(|file| Loader::of(m).file(file).name.clone()), line, times: caller.times, text }
}

/// The goal that does `activity` in the clauses that start at `place`, if they have just one.
fn find_goal(m: &Machine, source: &Source, place: Place, activity: Activity, key: Option<Atom>) -> Option<Span> {
    let module = Loader::of(m).file(place.file).module.unwrap_or(ModuleId::USER);
    let (mut offset, mut goals) = (source.line_start(place.line as usize)?, Vec::new());
    let line_end = source.line_start(place.line as usize + 1).unwrap_or(source.text.len());
    while offset < line_end && !source.text[offset..line_end].trim().is_empty() {
        match read_clause(&source.text, &mut offset, operators_of(m, module), syntax_of(m, module)) {
            Some(Ok(clause)) if clause.span.start < line_end => goals.extend(goals_in(m, &clause, activity, key)),
            _ => break,
        }
    }
    if let [goal] = goals[..] { Some(goal) } else { None }
}

/// The terms in the body of a rule that look like a goal that does `activity`.
fn goals_in(m: &Machine, rule: &Parsed<'_>, activity: Activity, key: Option<Atom>) -> Vec<Span> {
    let functor = |index: usize| match &rule.nodes[index] {
        Node::Atom(name) => Some((&**name, 0)),
        Node::Compound { name, arity } => Some((&**name, *arity as usize)),
        _ => None,
    };
    // The nodes are in postfix order, so a term's last argument comes just before it.
    let root = rule.nodes.len() - 1;
    let Some((neck @ (":-" | "-->" | "=>"), 2)) = functor(root) else { return Vec::new() };
    if matches!(activity, Activity::Call(_, callee) if m.atoms.name(callee.name()) == "." && callee.arity() == 3) {
        // The goal was made from functional notation, which may be in the head too.
        let may_be_missing = |index: usize| match (&rule.nodes[index], key) {
            (Node::Atom(name), Some(key)) => name == m.atoms.name(key),
            (Node::Compound { name, .. }, Some(_)) => !matches!(&**name, "get" | "put"),
            _ => true,
        };
        let is_function = |&index: &usize| functor(index) == Some((".", 2)) && may_be_missing(index - 1);
        return (0..root).filter(is_function).map(|index| rule.spans[index]).collect();
    }
    let evaluates = |index: usize, function| functor(index) == Some(("is", 2)) && functor(index - 1) == Some(function);
    let is_goal = |&index: &usize| match activity {
        Activity::Call(_, callee) => functor(index).is_some_and(|(name, arity)| {
            name == m.atoms.name(callee.name())
                && (arity == callee.arity() || neck == "-->" && arity + 2 == callee.arity())
        }),
        Activity::Unary(function) => evaluates(index, (function.name(), 1)),
        Activity::Binary(function) => evaluates(index, (function.name(), 2)),
        Activity::Unknown | Activity::Procedure(_) => false,
    };
    // The guard of a `=>` rule is the last argument of its left side.
    let body = rule.spans[root - 1].start;
    let left = (0..root).rfind(|&index| rule.spans[index].start < body).unwrap_or(0);
    let start = if neck == "=>" && functor(left) == Some((",", 2)) { rule.spans[left - 1].start } else { body };
    (0..root).filter(|&index| rule.spans[index].start >= start).filter(is_goal).map(|index| rule.spans[index]).collect()
}
