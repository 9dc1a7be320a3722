//! Mistakes in how the clauses of a predicate stand to each other: apart, or behind one that always cuts.
//!
//! A clause is never reached if an earlier one has a head at least as general and cuts before anything can fail. Any
//! call that unifies with the later head unifies with the earlier one too, so this holds in every mode.

use std::hash::BuildHasher;
use std::sync::Arc;

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::{FileId, PredicateId};
use ferrolog_runtime::load::Loader;
use ferrolog_runtime::load::observer::Reading;
use ferrolog_runtime::reader::{Diagnostic, Label};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Lint;
use crate::naming;
use crate::naming::as_written;
use crate::spelling::nearest;
use crate::written::{Neck, Piece, Rule, Written};

/// The most earlier clauses that one is compared with, which keeps a huge predicate from taking quadratic time.
const MAX_COMPARED: usize = 64;

/// What comes before a clause in its predicate.
#[derive(Clone, Copy, Default)]
pub(super) struct Earlier {
    pub(super) has_clause: bool,
    pub(super) has_cut: bool,
}

/// The clauses that one file has given a predicate.
#[derive(Default)]
struct Definition {
    /// The head of the latest.
    latest: Option<Label>,
    has_cut: bool,
    is_apart: bool,
    /// Those that cut as soon as their heads match, by their [`key`].
    committing: FxHashMap<Option<u64>, Vec<Arc<Written>>>,
}

/// The clauses that have been added so far.
#[derive(Default)]
pub(super) struct Definitions {
    definitions: FxHashMap<(Option<FileId>, PredicateId), Definition>,
    /// For each file, the predicate of its latest clause.
    latest: FxHashMap<Option<FileId>, PredicateId>,
    /// Warnings that are dropped if a later declaration allows their predicates to be apart.
    warnings: Vec<(PredicateId, Lint, Diagnostic)>,
}

impl Definitions {
    /// Takes note of a clause, of which `rule` is the text unless it is a fact. Returns none if it is a test.
    pub(super) fn add(
        &mut self,
        m: &Machine,
        reading: &Reading<'_>,
        rule: Option<&Arc<Written>>,
        holder: PredicateId,
        is_on: impl Fn(Lint) -> bool,
    ) -> Option<Earlier> {
        let (file, id) = (Loader::of(m).current_file(), as_written(m, holder));
        if self.latest.get(&file) != Some(&id) && naming::is_made_by_loader(m, id) {
            return None;
        }
        let span = rule.map_or(reading.parsed.span, |written| written.rule().head.span());
        let head = Label { source: reading.source.clone(), span, text: String::new() };
        let previous = self.latest.insert(file, id).filter(|&previous| previous != id);
        let between = previous.and_then(|other| Some((other, self.definitions.get(&(file, other))?.latest.clone()?)));
        let definition = self.definitions.entry((file, id)).or_default();
        if m.database.predicate(holder).clause_count() == 1 {
            // The file is being loaded again.
            *definition = Definition::default();
        }
        let earlier = Earlier { has_clause: definition.latest.is_some(), has_cut: definition.has_cut };
        if let (Some(latest), Some(between)) = (definition.latest.replace(head.clone()), between)
            && is_on(Lint::Discontiguous)
            && !std::mem::replace(&mut definition.is_apart, true)
        {
            self.warnings.push((id, Lint::Discontiguous, apart(m, id, [head, latest], between)));
        }
        if !definition.committing.is_empty() && is_on(Lint::UnreachableClause) {
            let written = rule
                .cloned()
                .unwrap_or_else(|| Written::new(reading.source.clone(), reading.parsed, m.atoms.lists()).into());
            let warning = definition.unreachable(m, id, written.rule());
            self.warnings.extend(warning.map(|warning| (id, Lint::UnreachableClause, warning)));
        }
        if let Some(written) = rule {
            definition.has_cut = definition.has_cut || written.root().subterms().any(is_cut);
            if commitment(written.rule()).is_some() {
                definition.committing.entry(key(written.rule())).or_default().push(written.clone());
            }
        }
        Some(earlier)
    }

    pub(super) fn take_warnings(&mut self, m: &Machine) -> impl Iterator<Item = Diagnostic> {
        let stands = |(id, lint, _): &(PredicateId, Lint, Diagnostic)| {
            let (predicate, holder) = (m.database.predicate(*id), m.database.predicate(m.database.home(*id)));
            !(holder.dynamic || *lint == Lint::Discontiguous && (predicate.discontiguous || predicate.multifile))
        };
        self.warnings.drain(..).filter(stands).map(|(_, _, warning)| warning)
    }
}

fn apart(
    m: &Machine,
    id: PredicateId,
    [head, latest]: [Label; 2],
    (other, between): (PredicateId, Label),
) -> Diagnostic {
    let [name, other_name] = [id, other].map(|id| m.atoms.name(m.database.predicate(id).functor.name()));
    let (indicator, other) =
        (naming::plain_indicator(m, m.database.predicate(id).functor), naming::indicator(m, other));
    let hint = match nearest(name, [other_name].into_iter(), |name| name) {
        Some(_) => format!(
            "was `{other}` meant to be `{indicator}`? If not, move it or declare `:- discontiguous {indicator}.`"
        ),
        None => format!("move them together, or declare `:- discontiguous {indicator}.`"),
    };
    Lint::Discontiguous
        .warning(format!("the clauses of `{indicator}` are not together"))
        .with_label(head)
        .with_label(Label { text: "the previous clause".to_owned(), ..latest })
        .with_label(Label { text: format!("`{other}` comes between"), ..between })
        .with_hint(hint)
}

pub(super) fn is_cut(piece: Piece<'_>) -> bool {
    piece.functor() == Some(("!", 0))
}

/// A hash of what the first argument is, unless it is a variable.
fn key(rule: Rule<'_>) -> Option<u64> {
    rule.head
        .arguments()
        .first()
        .filter(|first| first.var().is_none())
        .map(|first| FxBuildHasher.hash_one(first.kind()))
}

/// The cut that is reached whenever the head matches, or the head itself if its neck is `=>`.
fn commitment(rule: Rule<'_>) -> Option<Piece<'_>> {
    let succeeds = |goal: &Piece<'_>| {
        rule.neck == Neck::Plain
            && !goal.subterms().any(Piece::is_function)
            && matches!(
                goal.functor(),
                Some(("true" | "nl", 0) | ("write" | "writeln" | "print", 1) | ("format", 1 | 2))
            )
    };
    match rule.neck {
        Neck::SingleSided => Some(rule.head).filter(|_| rule.guard.is_none()),
        Neck::Plain | Neck::Grammar => {
            rule.body?.operands(&[","]).into_iter().find(|goal| !succeeds(goal)).filter(|&goal| is_cut(goal))
        }
    }
}

/// Whether the head `specific` is an instance of the head `general`, which has so many variables.
fn subsumes(general: Piece<'_>, specific: Piece<'_>, variables: usize) -> bool {
    let (mut values, mut waiting) = (vec![None; variables], vec![(general, specific)]);
    while let Some((general, specific)) = waiting.pop() {
        match general.var() {
            Some(var) if values[var].get_or_insert(specific).is_identical(specific) => {}
            None if general.kind() == specific.kind() => {
                waiting.extend(general.arguments().into_iter().zip(specific.arguments()));
            }
            _ => return false,
        }
    }
    true
}

impl Definition {
    fn unreachable(&self, m: &Machine, id: PredicateId, rule: Rule<'_>) -> Option<Diagnostic> {
        let keys = std::iter::once(None).chain(key(rule).map(Some));
        let mut overlaps =
            keys.filter_map(|key| self.committing.get(&key)).flat_map(|all| all.iter().take(MAX_COMPARED));
        let earlier =
            overlaps.find(|earlier| subsumes(earlier.rule().head, rule.head, earlier.variables.len()))?.rule();
        let warning = Lint::UnreachableClause
            .warning(format!("this clause of `{}` can never be reached", naming::indicator(m, id)))
            .with_label(rule.head.label(""))
            .with_label(earlier.head.label("this matches every call that it does"))
            .with_hint("put the more specific clause first");
        let cut = commitment(earlier).filter(|&cut| is_cut(cut)).map(|cut| cut.label("and then cuts"));
        Some(cut.into_iter().fold(warning, Diagnostic::with_label))
    }
}
