//! Calls of predicates that nothing defines.
//!
//! A predicate that has no clauses once the program is loaded may still get some while it runs. So a call is not
//! reported if the program asserts that predicate, asks whether it exists, or asserts unknown terms and has the name
//! among its data. If the program can take in clauses from outside, or part of it could not be loaded, only those calls
//! are reported for which there is something better to suggest.

use ferrolog_runtime::Machine;
use ferrolog_runtime::flags::Unknown;
use ferrolog_runtime::load::Loader;
use ferrolog_runtime::load::rehearsal::has_gap;
use ferrolog_runtime::reader::{Diagnostic, Source, outline};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Calls, UndefinedCall};
use super::suggestions::Suggestions;
use super::{Item, Lint};
use crate::naming;
use crate::written::{CONS, Piece};

/// The most calls of one predicate that are pointed at.
const MAX_LABELS: usize = 3;

/// The most predicates for which something else is sought, as each search goes through all names.
const MAX_HINTS: usize = 100;

const ASSERTING: &[&str] = &["assert", "asserta", "assertz"];
const RETRACTING: &[&str] = &["retract", "retractall"];
/// These name predicates that need not have clauses in the source.
const NAMING: &[&str] = &["dynamic", "thread_local", "current_predicate", "predicate_property", "foreign", "abolish"];
const LOADING: &[&str] = &["consult", "reconsult", "ensure_loaded", "load_files", "use_module", "reexport", "autoload"];
const READING: &[&str] = &["read", "read_term", "read_clause", "term_to_atom", "term_string", "csv_read_file"];
const CROSSING: &[&str] = &["add_import_module", "module_transparent", "in_temporary_module", "@"];

/// Whether a directive can be seen to leave the program's predicates as they are.
pub(super) fn is_inert(goal: Piece<'_>) -> bool {
    let changes =
        |name| [ASSERTING, NAMING, LOADING, &["include", "multifile", "discontiguous"]].concat().contains(&name);
    goal.functor() != Some((CONS, 2)) && !goal.subterms().filter_map(Piece::functor).any(|(name, _)| changes(name))
}

/// How a program may come by predicates that its source does not define.
#[derive(Default)]
struct Growth<'a> {
    updated: FxHashSet<(&'a str, usize)>,
    named: FxHashSet<&'a str>,
    asserts_unknown: bool,
    reads: bool,
    loads: bool,
    /// Whether a goal may be looked up in a module that it cannot see when it is loaded.
    crosses_modules: bool,
}

impl<'a> Growth<'a> {
    fn of(items: &'a [Item]) -> Growth<'a> {
        let mut growth = Growth::default();
        let is_load = |goal: &Piece<'_>| goal.functor().is_some_and(|(name, _)| LOADING.contains(&name));
        for Item { written, .. } in items {
            let has_been_done = written.directive().is_some_and(|goal| goal.operands(&[","]).iter().all(is_load));
            written.root().subterms().filter(|_| !has_been_done).for_each(|piece| growth.note(piece));
        }
        growth
    }

    fn note(&mut self, piece: Piece<'a>) {
        let Some((name, arity @ 0..=3)) = piece.functor() else { return };
        let first = || piece.arguments().first().copied();
        if ASSERTING.contains(&name) || RETRACTING.contains(&name) {
            let head = first().and_then(|clause| clause.to_rule().predicate());
            self.updated.extend(head);
            self.asserts_unknown |= head.is_none() && ASSERTING.contains(&name);
        } else if NAMING.contains(&name) {
            let parts = first().into_iter().flat_map(Piece::subterms);
            self.named.extend(parts.filter_map(|part| Some(part.functor()?.0)));
        }
        self.crosses_modules |= CROSSING.contains(&name) && arity > 0;
        self.reads |= arity > 0 && READING.contains(&name);
        self.loads |= arity > 0 && LOADING.contains(&name) || name == "consult";
    }
}

/// The texts of the program's own files.
fn sources(m: &Machine) -> impl Iterator<Item = &Source> {
    Loader::of(m).files().filter(|(_, file)| file.path.is_absolute()).filter_map(|(_, file)| file.source.as_deref())
}

/// How often each token is written in the program, without any quotes, and whether ever at the start of a line.
fn tokens(m: &Machine) -> FxHashMap<&str, (usize, bool)> {
    let mut tokens: FxHashMap<&str, (usize, bool)> = FxHashMap::default();
    for Source { text, .. } in sources(m) {
        for span in outline(text, m.syntax).tokens {
            let (count, starts_line) = tokens.entry(text[span.start..span.end].trim_matches('\'')).or_default();
            *count += 1;
            *starts_line |= span.start == 0 || text[..span.start].ends_with('\n');
        }
    }
    tokens
}

/// The warnings for the calls in `items[first..]`.
pub(super) fn check(m: &mut Machine, items: &[Item], first: usize) -> Vec<Diagnostic> {
    if has_gap(m) {
        return Vec::new();
    }
    let mut calls = Calls::default();
    items[first..].iter().filter(|item| item.is_checked).for_each(|item| calls.search(m, item));
    calls.undefined.retain(|call| m.database.unknown_in(call.module) == Unknown::Error);
    if calls.undefined.is_empty() {
        return Vec::new();
    }
    let (m, growth) = (&*m, Growth::of(items));
    let is_open =
        growth.loads || calls.consults_list || growth.asserts_unknown && growth.reads || Loader::of(m).errors > 0;
    let has_syntax_errors = Loader::of(m).syntax_errors > 0;
    let tokens = if growth.asserts_unknown || has_syntax_errors { tokens(m) } else { FxHashMap::default() };
    let (mut suggestions, mut sought) = (None, 0);

    calls.undefined.sort_by_key(|call| (m.atoms.name(call.functor.name()), call.functor.arity(), call.module));
    let mut warnings = Vec::new();
    for namesakes in calls.undefined.chunk_by(|a, b| a.functor.name() == b.functor.name()) {
        let name = m.atoms.name(namesakes[0].functor.name());
        let (written, starts_line) = tokens.get(name).copied().unwrap_or_default();
        let may_be_defined = growth.named.contains(name)
            || growth.asserts_unknown && written > namesakes.len()
            // Its clauses may be among those that could not be read.
            || has_syntax_errors && starts_line;
        for calls in namesakes.chunk_by(|a, b| (a.functor, a.module) == (b.functor, b.module)) {
            let has_it = |module| m.database.visible(module, calls[0].functor).is_some();
            let is_elsewhere = growth.crosses_modules && m.database.modules().any(has_it);
            if !may_be_defined && !is_elsewhere && !growth.updated.contains(&(name, calls[0].functor.arity())) {
                sought += 1;
                let suggestions = suggestions.get_or_insert_with(|| Suggestions::new(m));
                let hint = if sought <= MAX_HINTS { suggestions.hint(&calls[0]) } else { None };
                if hint.is_some() || !is_open {
                    warnings.push(Diagnostic { hint, ..warning(m, calls) });
                }
            }
        }
    }
    warnings
}

fn warning(m: &Machine, calls: &[UndefinedCall<'_>]) -> Diagnostic {
    let UndefinedCall { functor, is_nonterminal, .. } = calls[0];
    let message = match is_nonterminal {
        true => format!("the nonterminal `{}` is not defined", naming::nonterminal(m, functor)),
        false => format!("the predicate `{}` is not defined", naming::plain_indicator(m, functor)),
    };
    let text = |(position, call): (usize, &UndefinedCall<'_>)| match (position, call.extra, calls.len() - position - 1)
    {
        (0, 0, _) => String::new(),
        (0, _, _) if is_nonterminal => String::new(),
        (0, 1, _) => "this is called with one more argument".to_owned(),
        (0, extra, _) => format!("this is called with {extra} more arguments"),
        (_, _, more @ 1..) if position == MAX_LABELS - 1 => {
            format!("also called here, of {} calls in all", position + 1 + more)
        }
        _ => "also called here".to_owned(),
    };
    let labels = calls.iter().enumerate().take(MAX_LABELS).map(|numbered| numbered.1.piece.label(text(numbered)));
    labels.fold(Lint::Undefined.warning(message), Diagnostic::with_label)
}
