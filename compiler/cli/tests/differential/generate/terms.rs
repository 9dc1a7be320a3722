//! The variables of one clause, and random terms over them, from so small a universe that they often unify.

use fastrand::Rng;

use super::symbols::SYMBOLS;
use crate::features::Features;
use crate::text::optional_goal;

/// Some are keywords of Rust, or names that generated code has for itself.
#[rustfmt::skip]
const VARIABLES: &[&str] = &[
    "A", "B", "C", "D", "X", "Y", "Z", "M", "Next", "Result", "Self", "Type", "Term", "Term_2", "Found", "Part", "Status",
    "Checkpoint", "Barrier", "Value", "Total", "Watch", "Int", "Arg1", "V4", "X_slot", "X_slot_root", "Loop", "Été",
];
#[rustfmt::skip]
const BORDERS: &[&str] = &[
    "1152921504606846975", "1152921504606846976", "-1152921504606846976", "-1152921504606846977", "9223372036854775807",
    "-9223372036854775808", "9223372036854775808", "4294967296", "1073741824", "3037000500", "9007199254740993",
];
const FLOATS: &[&str] = &["0.0", "-0.0", "1.0", "2.0", "0.5", "-2.5", "1.0e308", "1.0e-300", "9007199254740992.0"];
const RATIONALS: &[&str] =
    &["1r2", "1r2", "-1r2", "3r2", "1r3", "-7r3", "1r9223372036854775808", "2305843009213693953r2"];

/// What an argument or a variable is meant for. It is often used for something else.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Term,
    Dict,
    /// A number that bounds a recursion, and so is always small.
    Counter,
    /// A list that bounds a recursion, and so is always short and proper.
    List,
    /// A term that may be changed in place. It is never used for anything else, nor anything else for it.
    Cell,
}

/// The variables of the clause that is being made.
pub struct Scope {
    pub rng: Rng,
    pub features: Features,
    /// Those that have occurred.
    pub known: Vec<(String, Kind)>,
    /// Those of the head that are waiting for a value.
    pub wanted: Vec<(String, Kind)>,
    /// Those that hold a [`Kind::Cell`] throughout the body.
    pub cells: Vec<String>,
    /// The goals that the body must begin with, and the cell that each makes.
    pub prelude: Vec<(String, String)>,
    /// The program's own predicate that is like `call/2`, if one can be called from here.
    pub meta_predicate: Option<String>,
    names: Vec<&'static str>,
    count: usize,
}

impl Scope {
    pub fn new(mut rng: Rng, features: Features) -> Scope {
        let mut names = VARIABLES.to_vec();
        rng.shuffle(&mut names);
        let (known, wanted, cells, prelude) = Default::default();
        Scope { rng, features, known, wanted, cells, prelude, meta_predicate: None, names, count: 0 }
    }

    /// A clause whose body ends by giving values to most of the outputs that still lack one.
    pub fn clause(mut self, head: &str, mut body: Vec<String>) -> String {
        for (variable, kind) in std::mem::take(&mut self.wanted) {
            let value = match kind {
                Kind::Number => format!("is {}", self.formula(1)),
                Kind::Dict => format!("= {}", self.dict()),
                _ => format!("= {}", self.term()),
            };
            if self.chance(75) {
                body.push(optional_goal(&format!("{variable} {value}")));
            }
        }
        let body = self.with_cells(body);
        if body.is_empty() { head.to_owned() } else { format!("{head} :- {}", body.join(", ")) }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].to_owned()
    }

    /// A variable that no other method will come up with.
    pub fn private(&mut self) -> String {
        self.count += 1;
        self.names.pop().map_or(format!("W{}", self.count), str::to_owned)
    }

    pub fn fresh(&mut self, kind: Kind) -> String {
        let name = self.private();
        if kind == Kind::Cell {
            self.cells.push(name.clone());
        } else {
            self.known.push((name.clone(), kind));
        }
        name
    }

    /// A variable for the body to bind.
    pub fn promised(&mut self, kind: Kind) -> String {
        let name = self.private();
        self.wanted.push((name.clone(), kind));
        name
    }

    pub fn known_of(&mut self, suits: impl Fn(Kind) -> bool) -> Option<String> {
        let suitable: Vec<_> = self.known.iter().filter(|(_, kind)| suits(*kind)).collect();
        self.rng.choice(suitable).map(|(name, _)| name.clone())
    }

    pub fn variable(&mut self) -> String {
        let known = self.known_of(|_| true).filter(|_| self.chance(93));
        known.unwrap_or_else(|| self.fresh(Kind::Term))
    }

    /// Where a goal puts its result: mostly in a variable that has no value yet.
    pub fn result(&mut self, kind: Kind) -> String {
        if !self.wanted.is_empty() && self.chance(50) {
            let wanted = self.wanted.swap_remove(self.rng.usize(..self.wanted.len()));
            self.known.push(wanted.clone());
            return wanted.0;
        }
        if self.chance(80) { self.fresh(kind) } else { self.input(kind) }
    }

    pub fn number(&mut self) -> String {
        match self.rng.u32(..100) {
            0..12 => self.pick(BORDERS),
            12..35 if self.features.floats => self.pick(FLOATS),
            35..47 if self.features.rationals => self.pick(RATIONALS),
            _ => self.pick(&["0", "0", "1", "1", "1", "2", "2", "3", "-1", "7"]),
        }
    }

    pub fn constant(&mut self) -> String {
        match self.rng.u32(..100) {
            0..35 => self.number(),
            35..38 => "\"s\"".to_owned(),
            38..68 if self.features.symbols => self.pick(SYMBOLS),
            _ => self.pick(&["a", "a", "b", "[]"]),
        }
    }

    /// A term whose variables come from `leaf`, which is asked at `percent` of the places.
    pub fn shape(&mut self, depth: u32, percent: u32, leaf: fn(&mut Scope) -> String) -> String {
        if self.chance(percent) {
            return leaf(self);
        }
        if depth == 0 || self.chance(50) {
            return self.constant();
        }
        if self.features.dicts && self.chance(15) {
            return self.dict_of(|scope| scope.shape(depth - 1, percent, leaf));
        }
        let form = self.rng.u32(..7);
        let mut part = || self.shape(depth - 1, (2 * percent).min(65), leaf);
        match form {
            0..3 => format!("f({})", part()),
            3 => format!("g({}, {})", part(), part()),
            4 => format!("[{}]", part()),
            _ => format!("[{}|{}]", part(), part()),
        }
    }

    pub fn term(&mut self) -> String {
        let depth = if self.chance(10) { 5 } else { 2 };
        self.shape(depth, 45, Scope::variable)
    }

    /// A term for a head, whose variables are mostly new.
    pub fn pattern(&mut self, kind: Kind) -> String {
        let leaf = |scope: &mut Scope| if scope.chance(85) { scope.fresh(Kind::Term) } else { scope.variable() };
        match kind {
            Kind::Cell => self.cell_pattern(),
            Kind::Dict if self.chance(60) => self.fresh(kind),
            Kind::Dict => self.dict_of(|scope| scope.shape(1, 75, leaf)),
            Kind::Number if self.chance(75) => self.fresh(kind),
            Kind::Number if self.chance(75) => self.number(),
            _ => self.shape(2, 45, leaf),
        }
    }

    /// An argument for a call.
    pub fn input(&mut self, kind: Kind) -> String {
        match kind {
            Kind::Counter => self.rng.u32(..4).to_string(),
            Kind::List => self.list(Scope::term),
            Kind::Cell => self.cell_argument(),
            Kind::Dict if self.chance(92) => self.dict(),
            Kind::Number if self.chance(92) => self.operand(),
            _ => self.term(),
        }
    }

    pub fn list(&mut self, mut element: impl FnMut(&mut Scope) -> String) -> String {
        let elements: Vec<String> = (0..self.rng.u32(..4)).map(|_| element(self)).collect();
        format!("[{}]", elements.join(", "))
    }

    /// A term that comes from outside the compiled code. Unless it `is_regular`, it may be anything.
    pub fn datum(&mut self, kind: Kind, is_regular: bool) -> String {
        let percent = if is_regular { 0 } else { 35 };
        match kind {
            // Constraints would count down from a variable for ever, and a woken goal could make it a large number.
            Kind::Counter if !is_regular && !self.features.wakes_goals() && self.chance(5) => "_".to_owned(),
            Kind::Counter if !is_regular && self.chance(12) => self.pick(&["2.0", "1+1", "a"]),
            Kind::Counter if !is_regular && self.features.rationals && self.chance(20) => "3r2".to_owned(),
            Kind::Counter => self.input(kind),
            Kind::Dict if is_regular || self.chance(50) => self.dict_of(|scope| scope.datum(Kind::Term, is_regular)),
            Kind::Number if !is_regular && self.features.rationals && self.chance(40) => self.pick(RATIONALS),
            Kind::List if self.chance(50) => self.list(|scope| scope.datum(Kind::Number, is_regular)),
            Kind::List => self.list(|scope| scope.datum(Kind::Term, is_regular)),
            Kind::Number if is_regular || self.chance(50) => self.number(),
            Kind::Number if self.chance(60) => self.pick(&["1.0", "-0.5", "1+1", "1.0Inf", "1.5NaN"]),
            _ => self.shape(2, percent, |scope| scope.pick(&["U", "U", "V"])),
        }
    }
}
