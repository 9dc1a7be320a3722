//! The built-ins under `library(pcre)`. Patterns in PCRE's syntax are translated for `fancy-regex`.
//!
//! Each search takes the text of a pattern, a list of flags, a subject and the character to start at. It gives a match as
//! a list of `group(Key, Type, Start, Length, String)`, up to the last group that has taken part.
//!
//! This crate must not know of streams, tabling or constraints.

mod cache;
mod classes;
mod translate;

use std::ops::Range;
use std::sync::Arc;

use fancy_regex::{Captures, RegexInput};
use ferrolog_builtins::{Handled, Handles};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::text::{Form, Text};
use ferrolog_term::{AtomMarks, BlobKind, Fallible, Solved, Stored, Term};

use self::cache::{Compiled, compiled};
use self::translate::Flags;

/// The built-ins of this crate. No program can see the cache, so to use it is no effect.
pub static TOPICS: &[&[Builtin]] = &[&[
    Builtin::det("$re_compile(+,+,+,-)", compile).does(Effects::STATE),
    Builtin::det("$re_source(+,?)", source).does(Effects::READS_STATE),
    Builtin::semidet("$re_first(+,+,+,+,-)", first).pure(),
    Builtin::det("$re_split(+,+,+,+,+,-)", split).pure(),
    Builtin::det("$re_flush", cache::flush).pure(),
]];

/// What `re_compile/3` was given. The compiled form is in the cache, as the options of a match can call for another.
#[derive(Clone)]
struct Source(Arc<Stored>);

impl Handled for Source {
    const KIND: BlobKind = BlobKind::Regex;

    fn bytes(&self) -> usize {
        self.0.size() * size_of::<Term>()
    }

    fn keep_atoms(&self, marks: &mut AtomMarks) {
        marks.stored(&self.0);
    }
}

/// `'$re_compile'(+Pattern, +Flags, +Source, -Regex)`: checks the pattern, and makes a blob that holds `Source`.
fn compile(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (pattern, flags) = (m.expect_any_text(arguments[0])?, expect_flags(m, arguments[1])?);
    compiled(m, &pattern, flags)?;
    let source = Source(Arc::new(m.store(arguments[2])));
    Handles::create_anonymous(m, arguments[3], source)
}

fn source(m: &mut Machine, arguments: &[Term]) -> Solved {
    let stored = Handles::<Source>::expect(m, arguments[0])?.0.clone();
    let source = m.load(&stored);
    Ok(m.unify(arguments[1], source))
}

fn expect_flags(m: &mut Machine, list: Term) -> Fallible<Flags> {
    m.expect_list(list)?.try_fold(Flags::empty(), |flags, term| {
        let name = m.expect_atom(term)?;
        let flag = Flags::all().iter_names().find(|(known, _)| known.eq_ignore_ascii_case(m.atoms.name(name)));
        flag.map(|(_, flag)| flags | flag).ok_or_else(|| m.domain_error("re_flag", term))
    })
}

/// A walk along a subject, from match to match.
struct Search<'t> {
    pattern: Text,
    flags: Flags,
    subject: &'t str,
    /// The byte at which the next match may start.
    position: usize,
    /// The characters before that byte.
    characters: usize,
    /// Whether the last match was empty, so that the next must not be the same.
    is_after_empty: bool,
}

impl<'t> Search<'t> {
    fn new(m: &mut Machine, arguments: &[Term], subject: &'t str) -> Fallible<Search<'t>> {
        let (pattern, flags) = (m.expect_any_text(arguments[0])?, expect_flags(m, arguments[1])?);
        let characters = m.expect_count(arguments[3])?;
        let position = subject.char_indices().map(|(offset, _)| offset).chain([subject.len()]).nth(characters);
        let position = position.ok_or_else(|| m.domain_error("offset", arguments[3]))?;
        Ok(Search { pattern, flags, subject, position, characters, is_after_empty: false })
    }

    /// The bytes and the groups of the next match.
    fn next(&mut self, m: &mut Machine) -> Fallible<Option<(Range<usize>, Term)>> {
        let flags = if self.is_after_empty { self.flags | Flags::NOT_EMPTY_AT_START } else { self.flags };
        let compiled = compiled(m, &self.pattern, flags)?;
        let Some(regex) = &compiled.regex else { return Ok(None) };
        let input = RegexInput::new(self.subject).from_pos(self.position).anchored(flags.contains(Flags::ANCHORED));
        let Some(captures) = regex.captures_input(input).map_err(|_| m.resource_error("match_limit"))? else {
            return Ok(None);
        };
        let Some(whole) = captures.get(0).map(|whole| whole.range()) else { return Ok(None) };
        let groups = self.groups(m, &compiled, &captures)?;
        (self.characters, self.position) = (self.characters_before(whole.end), whole.end);
        self.is_after_empty = whole.is_empty();
        Ok(Some((whole, groups)))
    }

    /// Counts from the position, so that a walk takes linear time.
    fn characters_before(&self, offset: usize) -> usize {
        match self.subject.get(self.position..offset) {
            Some(passed) => self.characters + passed.chars().count(),
            None => self.characters - self.subject[offset..self.position].chars().count(),
        }
    }

    fn groups(&self, m: &mut Machine, compiled: &Compiled, captures: &Captures<'_, str>) -> Fallible<Term> {
        let last = (0..captures.len()).rfind(|&number| captures.get(number).is_some()).unwrap_or(0);
        let mut groups = Vec::new();
        for (number, name) in compiled.names.iter().enumerate().take(last + 1) {
            let (key, kind) = match name {
                Some(name) => (m.atom(&name.key), m.atom(name.kind)),
                None => (Term::count(number), m.atom("default")),
            };
            let (start, text) =
                captures.get(number).map_or((0, ""), |it| (self.characters_before(it.start()), it.as_str()));
            m.ensure_room(8)?;
            let string = m.text_as(text, Form::String)?;
            groups.push(m.term("group", &[key, kind, Term::count(start), Term::count(text.chars().count()), string]));
        }
        Ok(m.list(groups))
    }
}

/// `'$re_first'(+Pattern, +Flags, +Subject, +Start, -Match)`.
fn first(m: &mut Machine, arguments: &[Term]) -> Solved {
    let subject = m.expect_any_text(arguments[2])?;
    let found = Search::new(m, arguments, &subject)?.next(m)?;
    Ok(found.is_some_and(|(_, groups)| m.unify(arguments[4], groups)))
}

/// `'$re_split'(+Pattern, +Flags, +Subject, +Start, +IsGlobal, -Parts)`: strings that are skipped, with matches between.
fn split(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (subject, is_global) = (m.expect_any_text(arguments[2])?, m.expect_switch(arguments[4])?);
    let mut search = Search::new(m, arguments, &subject)?;
    let (mut parts, mut done) = (Vec::new(), 0);
    while let Some((whole, groups)) = search.next(m)? {
        parts.extend([m.text_as(subject.get(done..whole.start).unwrap_or_default(), Form::String)?, groups]);
        done = whole.end;
        if !is_global {
            break;
        }
        m.deliver_interrupts()?;
    }
    parts.push(m.text_as(&subject[done..], Form::String)?);
    m.ensure_room(2 * parts.len())?;
    let parts = m.list(parts);
    Ok(m.unify(arguments[5], parts))
}
