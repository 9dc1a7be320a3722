//! Terms that are changed in place, which are called cells here.
//!
//! If an argument of a term is an unbound variable, what `setarg/3` does to that variable depends on where it is
//! stored, which the tiers need not agree on. So a cell is made before anything else in a body, its variable is used for
//! nothing else, and an argument that may be changed always has a value.

use super::terms::{Kind, Scope};
use super::{Generator, Signature, apply};
use crate::features::Cells;
use crate::text::optional_goal;

impl Scope {
    fn cell_kind(&self) -> Cells {
        self.features.cells.expect("only a file with cells asks for one")
    }

    /// A cell that is written out, if this kind can be. So few values are used that equal constants are common.
    fn literal_cell(&mut self) -> Option<String> {
        match self.cell_kind() {
            Cells::Setarg | Cells::GnuSetarg | Cells::Unchanged => Some(self.pick(&["cell(0)", "cell(0)", "cell(1)"])),
            Cells::Set | Cells::Table => None,
        }
    }

    /// What a cell with this value unifies with. The value of a set or a table is its size.
    fn cell_holding(&self, value: &str) -> String {
        match self.cell_kind() {
            Cells::Setarg | Cells::GnuSetarg | Cells::Unchanged => format!("cell({value})"),
            Cells::Set => format!("nb_set(_, {value})"),
            Cells::Table => format!("ht({value}, _)"),
        }
    }

    /// A variable that holds a cell. Mostly the clause has it already.
    pub fn cell(&mut self) -> String {
        let known = self.rng.choice(&self.cells).cloned();
        if let Some(known) = known.clone().filter(|_| self.chance(80)) {
            return known;
        }
        let cell = self.fresh(Kind::Cell);
        let goal = match (known.filter(|_| self.chance(40)), self.literal_cell()) {
            (Some(known), _) => match self.rng.u32(..5) {
                0 => format!("{cell} = {known}"),
                1 => format!("arg(2, g({known}, {known}), {cell})"),
                2 => format!("copy_term({known}, {cell})"),
                3 => format!("duplicate_term({known}, {cell})"),
                _ => format!("findall({known}, a = a, [{cell}])"),
            },
            (None, Some(literal)) => match self.rng.u32(..12) {
                0 => format!("{cell} =.. [cell, 0]"),
                1 => format!("member({cell}, [{literal}, cell(0)])"),
                2 => format!("g({literal}, {literal}) = g({cell}, _)"),
                3..6 => format!("maplist(=({literal}), [{}, {cell}])", self.fresh(Kind::Cell)),
                _ => format!("{cell} = {literal}"),
            },
            (None, None) if self.cell_kind() == Cells::Set => format!("empty_nb_set({cell})"),
            (None, None) => format!("ht_new({cell})"),
        };
        self.prelude.push((goal, cell.clone()));
        cell
    }

    /// A cell to pass to a predicate.
    pub fn cell_argument(&mut self) -> String {
        self.literal_cell().filter(|_| self.chance(15)).unwrap_or_else(|| self.cell())
    }

    /// What a head has in the place of a cell.
    pub fn cell_pattern(&mut self) -> String {
        if self.chance(80) {
            return self.fresh(Kind::Cell);
        }
        let value = self.pattern(Kind::Number);
        self.cell_holding(&value)
    }

    /// A body between the goals that make its cells and those that show what has become of them.
    pub fn with_cells(&mut self, body: Vec<String>) -> Vec<String> {
        let (mut goals, cells): (Vec<String>, Vec<String>) = std::mem::take(&mut self.prelude).into_iter().unzip();
        goals.extend(body);
        for cell in cells {
            if self.chance(80) {
                goals.push(optional_goal(&self.show(&cell)));
            }
        }
        goals
    }

    fn read(&mut self, cell: &str, value: &str) -> String {
        match self.cell_kind() {
            _ if self.chance(40) => format!("{cell} = {}", self.cell_holding(value)),
            Cells::Setarg | Cells::GnuSetarg | Cells::Unchanged => format!("arg(1, {cell}, {value})"),
            Cells::Set => format!("size_nb_set({cell}, {value})"),
            Cells::Table => format!("ht_size({cell}, {value})"),
        }
    }

    fn show(&mut self, cell: &str) -> String {
        let value = self.private();
        format!("{}, writeq({value})", self.read(cell, &value))
    }

    /// A test of a cell's value.
    pub fn cell_test(&mut self, cell: &str) -> String {
        let is_first = self.rng.bool();
        self.ordered_test(cell, is_first)
    }

    fn ordered_test(&mut self, cell: &str, is_first: bool) -> String {
        let value = self.private();
        format!("{}, {value} {}", self.read(cell, &value), self.bound(is_first))
    }

    /// The rest of a comparison. Mostly, a first one holds for a new cell and rules out a later one.
    fn bound(&mut self, is_first: bool) -> String {
        let is_zero = is_first == self.chance(85);
        self.pick(if is_zero { &["=:= 0", "== 0", "< 1"] } else { &["> 0", "=\\= 0", ">= 1"] })
    }

    /// A goal that changes a cell. Where nothing may, it tells whether the cell is also another.
    fn store(&mut self, cell: &str, value: &str) -> String {
        match self.cell_kind() {
            Cells::Setarg => {
                let name = self.pick(&["setarg", "setarg", "nb_setarg", "nb_setarg", "nb_linkarg"]);
                // What `nb_linkarg/3` stores must outlive backtracking, as a small integer does.
                self.spell(&name, &["1", cell, if name == "nb_linkarg" { "2" } else { value }])
            }
            Cells::GnuSetarg => {
                let is_undone = self.pick(&["true", "false"]);
                self.spell("setarg", &["1", cell, value, &is_undone])
            }
            Cells::Set => self.spell("add_nb_set", &[value, cell]),
            Cells::Table => self.spell("ht_put", &[cell, value, "a"]),
            Cells::Unchanged => self.identity_test(cell),
        }
    }

    fn identity_test(&mut self, cell: &str) -> String {
        let other = self.cell();
        format!("( {} -> write(same) ; write(other) )", self.spell("same_term", &[cell, &other]))
    }

    /// A goal that changes a cell to a constant, or counts with it.
    fn mutate(&mut self, cell: &str) -> String {
        if self.chance(50) {
            let (old, new) = (self.private(), self.private());
            return format!("{}, {new} is {old} + 1, {}", self.read(cell, &old), self.store(cell, &new));
        }
        let value = match self.cell_kind() {
            Cells::Set if self.chance(30) => "f(_)".to_owned(),
            _ if self.chance(15) => self.shape(2, 0, Scope::constant),
            _ => self.pick(&["0", "1", "1", "2"]),
        };
        self.store(cell, &value)
    }

    /// Stores three values by way of a lambda expression. That copies a set unless it is ground, which it stops
    /// being when it is given `f(_)`.
    fn store_each(&mut self, cell: &str) -> String {
        let (item, free) = (self.private(), if self.chance(50) { format!("{{{cell}}}/") } else { String::new() });
        let items = if self.cell_kind() == Cells::Set && self.chance(50) { "[f(_), 1, 2]" } else { "[1, 2, 3]" };
        format!("maplist({free}[{item}]>>( {} ), {items})", self.store(cell, &item))
    }

    /// A goal that reads or changes a cell, often between two looks at it or on the way to a failure.
    pub fn cell_goal(&mut self) -> String {
        let (cell, item) = (self.cell(), self.private());
        let mutate = optional_goal(&self.mutate(&cell));
        let (test, other_test, show) =
            (self.ordered_test(&cell, true), self.ordered_test(&cell, false), self.show(&cell));
        match self.rng.u32(..16) {
            0 => {
                let value = self.result(Kind::Number);
                self.read(&cell, &value)
            }
            1 => self.identity_test(&cell),
            2 => format!("{cell} {} {}, {mutate}", self.pick(&["=", "=="]), self.cell()),
            3 => format!("{test}, {mutate}, {other_test}"),
            4 => format!("( {test}, {mutate}, write(left) ; {other_test}, write(right) )"),
            5 => format!("( {mutate}, {test} -> write(then) ; {show} )"),
            6 => format!("( member({item}, [a, b, c]), {mutate}, fail ; {show} )"),
            7 => format!("forall(between(1, 2, {item}), ( {mutate} ))"),
            8 => format!("catch(( {mutate}, throw(ball(a)) ), ball(_), ( {show} ))"),
            9 => format!("maplist({{{cell}}}/[{item}]>>( {mutate} ), [a, b, c])"),
            10 => format!("maplist([{item}]>>( {mutate} ), [a, b, c])"),
            11 => self.store_each(&cell),
            _ => mutate,
        }
    }
}

impl Generator {
    /// Clauses whose tests would rule each other out, if they did not change what they have tested.
    pub fn guarded_by_cell(&mut self, own: &mut Signature) {
        own.inputs = vec![Kind::Cell; 2];
        let is_in_head = self.rng.bool();
        for index in 0..self.rng.u32(2..=3) {
            let mut scope = self.scope();
            let (tested, test) = if is_in_head {
                let value = scope.fresh(Kind::Number);
                (scope.cell_holding(&value), format!("{value} {}", scope.bound(index == 0)))
            } else {
                let cell = scope.fresh(Kind::Cell);
                (cell.clone(), scope.ordered_test(&cell, index == 0))
            };
            let changed = scope.fresh(Kind::Cell);
            let mut body = vec![optional_goal(&test), optional_goal(&scope.mutate(&changed))];
            let head = [vec![tested, changed], Generator::head_outputs(&mut scope, own)].concat();
            if scope.chance(30) {
                body.push(scope.goal(0, &self.callees));
            }
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }

    /// A predicate that changes a cell and gives its value, and one that calls it many times with the same cell.
    pub fn tally(&mut self, own: &mut Signature) {
        (own.inputs, own.outputs) = (vec![Kind::List], vec![Kind::Term]);
        let (step, mut scope) = (self.helper("step"), self.scope());
        let cell = scope.fresh(Kind::Cell);
        let body = vec![optional_goal(&scope.mutate(&cell)), scope.read(&cell, "Count")];
        self.clause(scope, &format!("{step}({cell}, Item, Item-Count)"), body);

        let mut scope = self.scope();
        let cell = scope.literal_cell().filter(|_| scope.chance(50)).unwrap_or_else(|| scope.cell());
        let body = match scope.rng.u32(..7) {
            0 | 1 => format!("maplist({step}({cell}), Items, Out)"),
            2 => format!("maplist([Item, One]>>{step}({cell}, Item, One), Items, Out)"),
            3 => format!("findall(One, ( member(Item, Items), {step}({cell}, Item, One) ), Out)"),
            4 => format!("( member(Item, Items), {step}({cell}, Item, _), fail ; {step}({cell}, a, Out) )"),
            5 => format!("{}, {step}({cell}, Items, Out)", scope.store_each(&cell)),
            _ => format!("{step}({cell}, a, One), {step}({cell}, b, Two), Out = One-Two"),
        };
        self.clause(scope, &format!("{}(Items, Out)", own.name), vec![body]);
    }
}
