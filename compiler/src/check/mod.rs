//! Warnings about a program that is legal but probably wrong.
//!
//! The checker watches the loader, so the program is read once, whether or not its directives run. It looks at terms as
//! they were written, and runs nothing itself. Where it cannot tell, it stays quiet.
//!
//! | Module | Finds | When |
//! | --- | --- | --- |
//! | [`variables`] | singletons, and arithmetic on a variable that has no value | as a term is read |
//! | [`clauses`] | clauses that are apart, and clauses that are never reached | as a clause is added |
//! | [`undefined`] | calls of predicates that nothing defines | once all is read |
//! | [`recursion`] | left recursion without a table | once all is read |
//!
//! What has been found is reported before any goal runs, since the goal may never return.

mod calls;
mod clauses;
mod recursion;
mod style;
mod suggestions;
mod undefined;
pub(crate) mod variables;

use std::sync::Arc;

use self::clauses::Definitions;
use self::recursion::Candidate;
use self::style::Styles;
use ferrolog_runtime::database::{FileId, ModuleId, PredicateId};
use ferrolog_runtime::load::observer::{Observer, Reading};
use ferrolog_runtime::load::{Loader, finish_observing, load_program_file, start_observing};
use ferrolog_runtime::messages::report;
use ferrolog_runtime::reader::{Diagnostic, Node, Source, read_clause};
use ferrolog_runtime::{Fallible, Machine};

use crate::written::{Piece, Written};

/// The most directives that may be unread when the program is taken to be complete.
const MAX_TRAILING_DIRECTIVES: usize = 16;

/// A kind of warning.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Lint {
    Singleton,
    UnboundArithmetic,
    Discontiguous,
    UnreachableClause,
    Undefined,
    LeftRecursion,
}

impl Lint {
    /// Its name in the manual, in JSON, and in `style_check/1`.
    fn code(self) -> &'static str {
        match self {
            Lint::Singleton => "singleton",
            Lint::UnboundArithmetic => "unbound_arithmetic",
            Lint::Discontiguous => "discontiguous",
            Lint::UnreachableClause => "unreachable_clause",
            Lint::Undefined => "undefined",
            Lint::LeftRecursion => "left_recursion",
        }
    }

    fn warning(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code: Some(self.code()), ..Diagnostic::warning(message) }
    }
}

/// A rule or a directive of the program.
struct Item {
    written: Arc<Written>,
    module: ModuleId,
    /// Whether its goals are those that will run, and are to be looked up.
    is_checked: bool,
}

/// Checks a program while it is loaded.
#[derive(Default)]
pub struct Checker {
    /// The files that the program starts from.
    files: Vec<FileId>,
    styles: Styles,
    items: Vec<Item>,
    /// How many of the items have had their calls looked up.
    concluded: usize,
    /// The term that was read last, unless it is a fact.
    current: Option<Arc<Written>>,
    definitions: Definitions,
    candidates: Vec<Candidate>,
    found: Vec<Diagnostic>,
}

impl Checker {
    /// Loads the files of a program, and reports warnings through the machine on the way.
    pub fn load(m: &mut Machine, files: &[FileId]) -> Fallible<()> {
        start_observing(m, Box::new(Checker { files: files.to_vec(), ..Checker::default() }));
        let loaded = files.iter().try_for_each(|&file| load_program_file(m, file));
        if loaded.is_ok() {
            finish_observing(m);
        }
        loaded
    }

    /// Whether all that is left to read is a few directives that define nothing.
    fn is_complete(&self, m: &Machine) -> bool {
        let has_only_goals = |(source, mut offset): (&Arc<Source>, usize)| {
            let terms = std::iter::from_fn(|| read_clause(&source.text, &mut offset, &m.operators, m.syntax));
            terms.enumerate().all(|(count, parsed)| {
                let written = parsed.map(|parsed| Written::new(source.clone(), &parsed, m.atoms.lists()));
                count < MAX_TRAILING_DIRECTIVES
                    && written.is_ok_and(|it| it.directive().is_some_and(undefined::is_inert))
            })
        };
        self.files.iter().all(|&file| Loader::of(m).file(file).loaded) && Loader::of(m).unread().all(has_only_goals)
    }

    /// Makes the checks that need the whole program.
    fn conclude(&mut self, m: &mut Machine) {
        let first = std::mem::replace(&mut self.concluded, self.items.len());
        self.found.extend(undefined::check(m, &self.items, first));
        self.found.extend(recursion::check(m, &std::mem::take(&mut self.candidates)));
    }

    fn report(&mut self, m: &mut Machine) {
        self.found.extend(self.definitions.take_warnings(m));
        sort(&mut self.found);
        self.found.drain(..).for_each(|diagnostic| report(m, &diagnostic));
    }
}

/// Whether a clause is a plunit test whose goals are meant to raise an error.
fn is_test_of_error(written: &Written) -> bool {
    let expects_error = |option: Piece<'_>| matches!(option.functor(), Some(("error" | "throws", 1 | 2)));
    written.rule().head.parts("test").is_some_and(|[_, options]| options.subterms().any(expects_error))
}

/// Puts diagnostics in the order of the text, with the files in the order of their first diagnostics.
pub fn sort(diagnostics: &mut [Diagnostic]) {
    let mut files: Vec<String> = Vec::new();
    diagnostics.sort_by_cached_key(|diagnostic| {
        let Some((source, span)) = &diagnostic.location else { return (usize::MAX, 0) };
        let known = files.iter().position(|name| *name == source.name);
        if known.is_none() {
            files.push(source.name.clone());
        }
        (known.unwrap_or(files.len() - 1), span.start)
    });
}

impl Observer for Checker {
    fn read(&mut self, m: &mut Machine, reading: &Reading<'_>) {
        let parsed = reading.parsed;
        let is_neck = |name: &str| matches!(name, ":-" | "-->" | "=>" | "?-" | ":");
        let is_fact = !matches!(parsed.nodes.last(), Some(Node::Compound { name, .. }) if is_neck(name));
        self.current = None;
        // Most of a large program is facts, which mostly need no closer look.
        if is_fact && !parsed.variables.iter().any(variables::is_singleton) {
            return;
        }
        let written = Arc::new(Written::new(reading.source.clone(), parsed, m.atoms.lists()));
        if let Some(goal) = written.directive() {
            self.styles.obey(m, goal);
        }
        let is_on = |lint| self.styles.is_on(m, lint);
        let is_plain = !reading.is_expanded && !is_test_of_error(&written);
        let unbound = match is_plain && is_on(Lint::UnboundArithmetic) {
            true => variables::unbound_in_arithmetic(&written, None),
            false => Vec::new(),
        };
        if is_on(Lint::Singleton) {
            self.found.extend(variables::singletons(&written, parsed, &unbound));
        }
        self.found.extend(unbound.iter().map(|found| variables::unbound_warning(&written, found)));
        if !is_fact {
            let is_checked = is_plain && is_on(Lint::Undefined);
            self.items.push(Item { written: written.clone(), module: Loader::of(m).module(), is_checked });
            self.current = Some(written);
        }
    }

    fn added(&mut self, m: &mut Machine, reading: &Reading<'_>, predicate: PredicateId) {
        if reading.is_expanded {
            return;
        }
        let is_on = |lint| self.styles.is_on(m, lint);
        let earlier = self.definitions.add(m, reading, self.current.as_ref(), predicate, is_on);
        if let Some((written, earlier)) = self.current.clone().zip(earlier).filter(|_| is_on(Lint::LeftRecursion)) {
            self.candidates.push(Candidate { written, module: Loader::of(m).module(), predicate, earlier });
        }
    }

    fn before_goal(&mut self, m: &mut Machine) {
        if self.concluded < self.items.len() && self.is_complete(m) {
            self.conclude(m);
        }
        self.report(m);
    }

    fn finish(&mut self, m: &mut Machine) {
        self.conclude(m);
        self.report(m);
    }
}
