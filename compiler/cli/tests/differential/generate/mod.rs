//! Random programs, aimed at what the compiler assumes.
//!
//! A program is some predicates and some queries. It terminates because a predicate calls only earlier ones, and itself
//! only on the tail of a proper list, on a counter that it has tested and lowered, or through a table of finitely many
//! answers. It is quick because predicates that make several calls stand only a few deep, however many there are.

mod arithmetic;
mod changes;
mod closures;
mod control;
mod dicts;
mod goals;
mod loading;
mod modules;
mod mutation;
mod queries;
mod shapes;
mod symbols;
mod tabling;
mod terms;
mod waking;

use std::ops::RangeInclusive;

use fastrand::Rng;

use self::terms::{Kind, Scope};
use crate::features::{Features, one_of};
use crate::text::{Program, SUFFIX, optional_clause, optional_clauses};

#[rustfmt::skip]
const PREDICATES: &[&str] = &[
    "p", "q", "r", "m", "int", "next", "loop", "match", "self", "term", "found", "part", "status", "drop", "Some", "x",
    "value", "fn \"*/", "日本",
];
/// One program in so many has dozens of predicates, and costs rustc as much as twenty others.
const LARGE_EVERY: u64 = 250;
/// The seed of the first of those, which is among the seeds of a quick run.
const FIRST_LARGE: u64 = 100;
/// A predicate that is any higher is called only once by each of its callers.
const HIGHEST_CALLEE: u32 = 1;

/// A predicate that later ones may call.
#[derive(Clone)]
struct Signature {
    /// Its name in the file that is being made, which may have a module before it.
    name: String,
    inputs: Vec<Kind>,
    outputs: Vec<Kind>,
    /// How many predicates that make several calls stand below it, one on another.
    height: u32,
    /// Whether a later predicate calls it.
    is_called: bool,
}

impl Signature {
    fn new(name: String, inputs: &[Kind], outputs: &[Kind]) -> Signature {
        Signature { name, inputs: inputs.to_vec(), outputs: outputs.to_vec(), height: 0, is_called: false }
    }

    fn arity(&self) -> usize {
        self.inputs.len() + self.outputs.len()
    }
}

fn apply(name: &str, arguments: &[String]) -> String {
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
}

struct Generator {
    rng: Rng,
    features: Features,
    names: Vec<&'static str>,
    /// The predicates so far, in order.
    predicates: Vec<Signature>,
    /// Those that the predicate which is being made may call.
    callees: Vec<Signature>,
    /// See [`Scope::meta_predicate`].
    meta_predicate: Option<String>,
    /// The file that is being made.
    text: String,
    count: usize,
}

/// The program that a seed stands for.
pub fn program(seed: u64) -> Program {
    let (mut rng, features, mut names) = (Rng::with_seed(seed), Features::of(seed), PREDICATES.to_vec());
    rng.shuffle(&mut names);
    let (dozens, few) = (rng.usize(24..=48), one_of(&mut rng, &[1, 1, 2, 2, 3]));
    let size = if seed % LARGE_EVERY == FIRST_LARGE { dozens } else { few };
    let (predicates, callees, meta_predicate, text) = Default::default();
    let mut generator = Generator { rng, features, names, predicates, callees, meta_predicate, text, count: 0 };

    let in_modules = if features.modules { size.div_ceil(2) } else { 0 };
    let module_files = generator.modules(in_modules);
    if features.meta_predicates && generator.meta_predicate.is_none() {
        generator.meta_predicate(format!("through{SUFFIX}"));
    }
    for position in 0..(size - in_modules).max(1) {
        let name = generator.name(position);
        if features.loading && generator.rng.bool() {
            generator.loaded_predicate(name);
        } else {
            generator.predicate(name);
        }
    }
    if features.changes_code() && generator.rng.u32(..4) > 0 {
        generator.changing_predicate();
    }
    generator.queries();
    Program { features, text: generator.text + &module_files }
}

impl Generator {
    fn scope(&mut self) -> Scope {
        let mut scope = Scope::new(self.rng.fork(), self.features);
        scope.meta_predicate.clone_from(&self.meta_predicate);
        scope
    }

    /// A number that this program has not had before.
    fn number(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    /// The name for the predicate at `position` in its file.
    fn name(&self, position: usize) -> String {
        let (name, round) = (self.names[position % self.names.len()], position / self.names.len());
        format!("'{name}{}{SUFFIX}'", "x".repeat(round))
    }

    /// A name that this program has not had before.
    fn helper(&mut self, stem: &str) -> String {
        format!("{stem}{}{SUFFIX}", self.number())
    }

    fn kinds(&mut self, count: RangeInclusive<usize>) -> Vec<Kind> {
        let kinds = &[Kind::Number, Kind::Term, Kind::Term, Kind::Dict][..3 + usize::from(self.features.dicts)];
        (0..self.rng.usize(count)).map(|_| one_of(&mut self.rng, kinds)).collect()
    }

    fn clause(&mut self, scope: Scope, head: &str, body: Vec<String>) {
        self.text += &optional_clause(&scope.clause(head, body));
    }

    /// Up to three predicates that are low enough to be called freely. The latest without a caller come first.
    fn choose_callees(&mut self) {
        let low = self.predicates.iter().rev().filter(|callee| callee.height <= HIGHEST_CALLEE);
        self.callees = low.cloned().collect();
        self.callees.sort_by_key(|callee| callee.is_called);
        self.callees.truncate(if self.callees.len() > 3 { self.rng.usize(0..=3) } else { 3 });
    }

    /// Notes which predicates are named in the text from `start` on, and gives the height of the highest.
    fn note_calls(&mut self, start: usize) -> Option<u32> {
        let mut height = None;
        for callee in self.predicates.iter_mut().filter(|callee| self.text[start..].contains(&callee.name)) {
            callee.is_called = true;
            height = height.max(Some(callee.height));
        }
        height
    }

    /// Adds a predicate of any shape.
    fn predicate(&mut self, name: String) {
        let mut own = Signature::new(name, &self.kinds(1..=2), &self.kinds(0..=2));
        if self.features.cells.is_some() && self.rng.bool() {
            own.inputs.push(Kind::Cell);
        }
        let start = self.text.len();
        let uncalled = self.predicates.iter().rev().find(|callee| !callee.is_called && callee.height > HIGHEST_CALLEE);
        if let Some(callee) = uncalled.cloned().filter(|_| self.rng.u32(..3) > 0) {
            self.relay(&mut own, &callee);
            own.height = self.note_calls(start).unwrap_or(0);
        } else {
            self.choose_callees();
            self.any_shape(&mut own);
            own.height = self.note_calls(start).map_or(0, |height| height + 1);
        }
        let declarations = self.table_declaration(&own, start) + &self.multifile_declaration(&own);
        let clauses = self.text.split_off(start);
        self.text += &optional_clauses(&(declarations + &clauses));
        self.predicates.push(own);
    }

    fn any_shape(&mut self, own: &mut Signature) {
        let (has_cells, has_tables) = (self.features.cells.is_some(), self.features.tabling);
        match self.rng.u32(..10) {
            _ if !self.features.control.is_empty() && self.rng.u32(..3) == 0 => self.controlling(own),
            _ if self.features.dicts && self.rng.u32(..6) == 0 => self.dict_reader(own),
            0 | 1 if has_cells => self.guarded_by_cell(own),
            2 | 3 if has_cells => self.tally(own),
            4 | 5 if has_tables => self.reachability(own),
            6..9 if !self.features.suspensions.is_empty() => self.classifier(own),
            _ => self.common_shape(own),
        }
    }

    fn common_shape(&mut self, own: &mut Signature) {
        match self.rng.u32(..49) {
            0..14 => self.plain(own),
            14..24 => self.guarded(own),
            24..32 => self.recursive(own),
            32..38 => self.numeric(own),
            38..46 => self.keyed(own),
            46..48 => self.grammar(own),
            _ => self.chained(own),
        }
    }
}
