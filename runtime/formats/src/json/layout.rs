//! The layout of arrays and objects, which is SWI-Prolog's to the byte.
//!
//! One goes on a single line if its indentation and its *nominal width* are within the option `width`. Otherwise each
//! member has a line of its own. The nominal width only approximates the text, and the stream's column has no part in it.

use std::ops::Range;

use ferrolog_engine::Machine;
use ferrolog_term::{Dict, Fallible, ListItems, Term, names};

use super::options::Options;
use super::scalar::nominal_width;

/// Where the layout goes.
pub(super) trait Sink {
    fn punctuation(&mut self, text: &str);

    /// Starts a line.
    fn line(&mut self, tabs: usize, spaces: usize);

    /// Takes the bracket that opens an array or an object. A space goes before it unless the column is 0 or
    /// `indent`.
    fn bracket(&mut self, m: &mut Machine, bracket: &str, indent: usize) -> Fallible<()>;

    fn key(&mut self, key: &str);

    fn scalar(&mut self, m: &mut Machine, value: Term, indent: usize) -> Fallible<()>;

    /// Passes on what has gathered, if that is much.
    fn relieve(&mut self, m: &mut Machine) -> Fallible<()>;
}

/// The members of an array or an object that are still to come.
struct Members {
    /// The key and the value that stand for the tag of a dict.
    tag: Option<(Term, Term)>,
    rest: Rest,
}

enum Rest {
    Elements(ListItems),
    Pairs(ListItems),
    Entries(Dict, Range<usize>),
}

impl Members {
    /// Those of a term, unless it is a scalar.
    fn of(m: &mut Machine, options: &Options, term: Term) -> Fallible<Option<Members>> {
        let (tag, rest) = if term.is_var() {
            return Err(m.instantiation_error());
        } else if let Some(items) = term.as_list() {
            (None, Rest::Elements(items))
        } else if let Some(dict) = term.as_dict() {
            (Some(dict.tag()), Rest::Entries(dict, 0..dict.size()))
        } else if let Some([pairs]) = term.as_struct(options.json) {
            (None, Rest::Pairs(m.expect_list(pairs)?))
        } else if let Some([tag, pairs]) = term.as_struct(options.ordered_dict) {
            (Some(tag.deref()), Rest::Pairs(m.expect_list(pairs)?))
        } else {
            return Ok(None);
        };
        Ok(Some(Members { tag: options.tag.zip(tag.filter(|tag| !tag.is_var())), rest }))
    }

    /// The next value, with its key if it has one.
    fn next(&mut self, m: &mut Machine) -> Fallible<Option<(Option<Term>, Term)>> {
        let entry = match &mut self.rest {
            _ if self.tag.is_some() => self.tag.take(),
            Rest::Elements(items) => return Ok(items.next().map(|item| (None, item))),
            Rest::Pairs(items) => items.next().map(|pair| key_and_value(m, pair)).transpose()?,
            Rest::Entries(dict, entries) => entries.next().map(|entry| (dict.key(entry), dict.value(entry))),
        };
        Ok(entry.map(|(key, value)| (Some(key), value)))
    }

    fn is_array(&self) -> bool {
        matches!(self.rest, Rest::Elements(_))
    }
}

fn key_and_value(m: &mut Machine, pair: Term) -> Fallible<(Term, Term)> {
    match pair.as_compound().map(|pair| (pair, pair.name(), pair.arity())) {
        Some((pair, names::EQUALS | names::MINUS, 2)) => Ok((pair.arg(0).deref(), pair.arg(1).deref())),
        Some((pair, name, 1)) => Ok((name.into(), pair.arg(0).deref())),
        _ => Err(m.type_error("pair", pair)),
    }
}

/// An array or an object that is being written.
struct Open {
    members: Members,
    /// That of its closing bracket.
    indent: usize,
    is_on_one_line: bool,
    has_members: bool,
}

/// Whether the nominal width of a term is at most `room`. It looks at no more of the term than could fit.
fn fits(m: &mut Machine, options: &Options, term: Term, room: usize, waiting: &mut Vec<Term>) -> Fallible<bool> {
    waiting.clear();
    waiting.push(term);
    let mut width = 0;
    while let Some(term) = waiting.pop() {
        if let Some(mut members) = Members::of(m, options, term)? {
            // Only the outermost tag counts.
            if width > 0 {
                members.tag = None;
            }
            let before = waiting.len();
            // Each member has a comma and a space, or else the brackets.
            while width <= room
                && let Some((key, value)) = members.next(m)?
            {
                width += match key.map(|key| (key, m.atomic_text(key))) {
                    None => 2,
                    Some((key, Some(text))) => m.ruler(&key, &text).count() + 6,
                    Some((_, None)) => return Ok(false),
                };
                waiting.push(value);
            }
            if waiting.len() == before {
                width += 2;
            }
        } else {
            width += nominal_width(m, options, term);
        }
        if width > room {
            return Ok(false);
        }
    }
    Ok(true)
}

fn start_line(m: &mut Machine, options: &Options, sink: &mut impl Sink, indent: usize) -> Fallible<()> {
    let (tabs, spaces) = (indent / options.tab, indent % options.tab);
    m.ensure_room((tabs + spaces) / 8)?;
    sink.line(tabs, spaces);
    Ok(())
}

/// Gives the text of a term to a sink.
pub(super) fn lay_out(m: &mut Machine, options: &Options, term: Term, sink: &mut impl Sink) -> Fallible<()> {
    m.ensure_tree(term)?;
    let (mut opened, mut waiting) = (Vec::<Open>::new(), Vec::new());
    let (mut value, mut indent, mut is_in_line) = (term.deref(), options.indent, options.width == 0);
    loop {
        if let Some(members) = Members::of(m, options, value)? {
            sink.bracket(m, if members.is_array() { "[" } else { "{" }, indent)?;
            let room = options.width.saturating_sub(indent);
            let is_on_one_line = is_in_line || fits(m, options, value, room, &mut waiting)?;
            opened.push(Open { members, indent, is_on_one_line, has_members: false });
        } else {
            sink.scalar(m, value, indent)?;
        }
        let (open, key, next) = loop {
            sink.relieve(m)?;
            let Some(open) = opened.last_mut() else { return Ok(()) };
            if let Some((key, next)) = open.members.next(m)? {
                break (open, key, next);
            }
            if !open.is_on_one_line {
                start_line(m, options, sink, open.indent)?;
            } else if open.has_members && open.members.is_array() {
                sink.punctuation(" ");
            }
            sink.punctuation(if open.members.is_array() { "]" } else { "}" });
            opened.pop();
        };
        (value, indent, is_in_line) = (next, open.indent, open.is_on_one_line);
        if std::mem::replace(&mut open.has_members, true) {
            sink.punctuation(if is_in_line { ", " } else { "," });
        }
        if !is_in_line {
            indent = indent.saturating_add(options.step);
            start_line(m, options, sink, indent)?;
        }
        if let Some(key) = key {
            let text = m.any_text(key).filter(|_| !key.is_number());
            sink.key(&text.ok_or_else(|| m.type_error("text", key))?);
            sink.punctuation(":");
        }
    }
}
