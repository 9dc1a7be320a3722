//! Compiling patterns, and the cache of those that have been compiled.

use std::sync::Arc;

use fancy_regex::{CompileError, Error, Regex, RegexBuilder};
use ferrolog_engine::Machine;
use ferrolog_engine::machine::{Extension, Footprint};
use ferrolog_term::{AtomMarks, Fallible, Solved, Stop, Term};
use rustc_hash::FxHashMap;

use crate::translate::{Fault, Flags, translate};

/// How often one search may backtrack. It is PCRE's default for its own limit.
const BACKTRACK_LIMIT: usize = 10_000_000;
/// The sizes that an automaton is tried in. A pattern is charged for the first that is enough.
const SIZES: [usize; 3] = [32 << 10, 512 << 10, 16 << 20];

/// The name of a group, apart from the suffix that gives its type.
pub(crate) struct Name {
    pub(crate) key: String,
    pub(crate) kind: &'static str,
}

pub(crate) struct Compiled {
    /// None if nothing can match.
    pub(crate) regex: Option<Regex>,
    /// For each group, starting with the whole match.
    pub(crate) names: Vec<Option<Name>>,
}

#[derive(Clone, Default)]
struct Cache {
    patterns: FxHashMap<Flags, FxHashMap<String, Arc<Compiled>>>,
    bytes: usize,
}

impl Extension for Cache {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    /// What one request has compiled must not take the space of the next.
    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn footprint(&self) -> Footprint {
        Footprint { program_space: self.bytes, ..Footprint::default() }
    }
}

pub(crate) fn flush(m: &mut Machine, _: &[Term]) -> Solved {
    *m.extension::<Cache>() = Cache::default();
    Ok(true)
}

/// The compiled form of a pattern. The cache is emptied when it has an eighth of the program space.
pub(crate) fn compiled(m: &mut Machine, pattern: &str, flags: Flags) -> Fallible<Arc<Compiled>> {
    if let Some(known) = m.extensions.find::<Cache>().and_then(|cache| cache.patterns.get(&flags)?.get(pattern)) {
        return Ok(known.clone());
    }
    if m.extension::<Cache>().bytes > m.program_space.limit / 8 {
        flush(m, &[])?;
    }
    let text_bytes = pattern.len().saturating_mul(256);
    m.ensure_program_space(text_bytes)?;
    let (translation, names) = translate(pattern, flags).map_err(|fault| report(m, fault, pattern))?;
    let names = names.into_iter().map(|name| name.map(|name| typed(m, name)).transpose()).collect::<Fallible<_>>()?;
    let (regex, bytes) = build(m, &translation, flags, pattern)?;
    let compiled = Arc::new(Compiled { regex, names });
    let cache = m.extension::<Cache>();
    cache.bytes += bytes + text_bytes;
    cache.patterns.entry(flags).or_default().insert(pattern.to_owned(), compiled.clone());
    Ok(compiled)
}

/// The matcher for a translation, and roughly its size.
fn build(m: &mut Machine, translation: &str, flags: Flags, pattern: &str) -> Fallible<(Option<Regex>, usize)> {
    let mut builder = RegexBuilder::new(translation);
    builder.backtrack_limit(BACKTRACK_LIMIT).find_not_empty(flags.contains(Flags::NOT_EMPTY));
    for size in SIZES {
        m.ensure_program_space(size)?;
        let error = match builder.delegate_size_limit(size).build() {
            Ok(regex) => return Ok((Some(regex), size)),
            Err(error) => error,
        };
        if let Error::CompileError(cause) = &error {
            match &**cause {
                CompileError::PatternCanNeverMatch => return Ok((None, 0)),
                CompileError::InnerError(inner) if inner.size_limit().is_some() => continue,
                _ => {}
            }
        }
        return Err(report(m, Fault::Unsupported(error.to_string()), pattern));
    }
    Err(m.resource_error("regex_size"))
}

fn report(m: &mut Machine, fault: Fault, pattern: &str) -> Stop {
    match fault {
        Fault::Syntax(message) => m.error("syntax_error", &[message], &[]),
        Fault::Unsupported(reason) => {
            let pattern = m.string(pattern);
            let error = m.not_implemented("regex", pattern);
            m.with_reason(error, &reason)
        }
    }
}

/// Reads a name such as `year_I`.
fn typed(m: &mut Machine, name: String) -> Fallible<Name> {
    let Some((key, suffix)) = name.rsplit_once('_').filter(|(_, suffix)| suffix.len() == 1) else {
        return Ok(Name { key: name, kind: "default" });
    };
    let kind = match suffix {
        "S" => "string",
        "A" => "atom",
        "R" => "range",
        "I" | "F" | "N" | "T" => "term",
        _ => return Err(m.error("existence_error", &["re_type_flag", suffix], &[])),
    };
    Ok(Name { key: key.to_owned(), kind })
}
