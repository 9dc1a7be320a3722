//! The conditions of answers, which together are the *residual program*.
//!
//! When a component is complete, its part of that program is ground and final. Its [well-founded
//! model](crate::well_founded) says which answers are true, which are false and go, and which stay undefined.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::store::{TableId, Tables};
use crate::well_founded::{Program, Rule, Truth};

/// Something that was not known to be true or false when a derivation passed it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Literal {
    /// The answer of a table at a position.
    Answer(TableId, usize),
    /// That a table has no answer.
    Negation(TableId),
}

impl Literal {
    pub(crate) fn table(self) -> TableId {
        let (Literal::Answer(table, _) | Literal::Negation(table)) = self;
        table
    }
}

/// Literals that together make an answer true.
pub(crate) type Condition = Box<[Literal]>;

/// For each conditional answer of a table, by position, the conditions that have been found for it.
pub(crate) type Conditions = FxHashMap<usize, Vec<Condition>>;

/// What a literal comes to in a component's program.
enum Meaning {
    Known(Truth),
    Atom(usize),
    NegatedAtom(usize),
}

/// The atoms of a component's program: one for each conditional answer, and one for each table that has only such
/// answers, which is true if any of those is.
#[derive(Default)]
struct Atoms(FxHashMap<(TableId, Option<usize>), usize>);

impl Atoms {
    fn add(&mut self, table: TableId, position: Option<usize>) -> usize {
        let next = self.0.len();
        *self.0.entry((table, position)).or_insert(next)
    }

    fn meaning(&self, tables: &Tables, literal: Literal) -> Meaning {
        // A literal of a complete table was delayed because it is undefined.
        let Some(table) = tables.all.get(literal.table()).filter(|table| !table.is_complete()) else {
            return Meaning::Known(Truth::Undefined);
        };
        match literal {
            Literal::Answer(id, position) => {
                self.0.get(&(id, Some(position))).map_or(Meaning::Known(Truth::True), |&atom| Meaning::Atom(atom))
            }
            Literal::Negation(_) if table.has_true_answer() => Meaning::Known(Truth::False),
            Literal::Negation(id) => {
                self.0.get(&(id, None)).map_or(Meaning::Known(Truth::True), |&atom| Meaning::NegatedAtom(atom))
            }
        }
    }

    /// The rule that derives `head` from a condition, unless that is false.
    fn rule(&self, tables: &Tables, head: usize, condition: &[Literal]) -> Option<Rule> {
        let mut rule = Rule::fact(head);
        for &literal in condition {
            match self.meaning(tables, literal) {
                Meaning::Known(Truth::True) => {}
                Meaning::Known(Truth::Undefined) => rule.is_doubtful = true,
                Meaning::Known(Truth::False) => return None,
                Meaning::Atom(atom) => rule.positive.push(atom),
                Meaning::NegatedAtom(atom) => rule.negative.push(atom),
            }
        }
        Some(rule)
    }

    fn truth(&self, tables: &Tables, model: &[Truth], literal: Literal) -> Truth {
        match self.meaning(tables, literal) {
            Meaning::Known(truth) => truth,
            Meaning::Atom(atom) => model[atom],
            Meaning::NegatedAtom(atom) => !model[atom],
        }
    }
}

/// Decides the conditional answers of a component that has no work left. Those that stay keep only undefined literals.
pub(crate) fn simplify(tables: &mut Tables, members: &[TableId]) {
    let conditional: Vec<TableId> = members.iter().copied().filter(|&id| tables[id].conditions().is_some()).collect();
    if conditional.is_empty() {
        return;
    }
    let (atoms, model) = solve(tables, &conditional);
    let truth = |tables: &Tables, literal: Literal| atoms.truth(tables, &model, literal);
    let residue = |&id: &TableId| -> Conditions {
        let is_undefined = |literal: &Literal| truth(tables, *literal) == Truth::Undefined;
        let answers = tables[id].conditions().into_iter().flatten();
        let undefined = answers.filter(|&(&position, _)| is_undefined(&Literal::Answer(id, position)));
        let left = undefined.map(|(&position, conditions)| {
            let possible =
                conditions.iter().filter(|it| it.iter().all(|&literal| truth(tables, literal) != Truth::False));
            let (mut seen, open) = (FxHashSet::default(), possible.map(|it| it.iter().copied().filter(is_undefined)));
            (position, open.map(Condition::from_iter).filter(|it| seen.insert(it.clone())).collect())
        });
        left.collect()
    };
    let residues: Vec<Conditions> = conditional.iter().map(residue).collect();

    let mut moves = FxHashMap::default();
    for &id in &conditional {
        let is_kept = |position| atoms.0.get(&(id, Some(position))).is_none_or(|&atom| model[atom] != Truth::False);
        let answers = &mut tables.all[id].answers;
        // A false value may have displaced a true one.
        let is_doubtful = answers.is_aggregating() && !(0..answers.found()).all(is_kept);
        let is_present: Vec<bool> =
            (0..answers.found()).map(|at| answers.next(at).is_some_and(|it| it.1 == at)).collect();
        moves.insert(id, (answers.retain(is_kept), is_present));
        tables.progress(id).is_doubtful |= is_doubtful;
        tables[id].extras().answer_index = Default::default();
    }
    let moved = |literal: Literal| match (literal, moves.get(&literal.table())) {
        (Literal::Answer(id, old), Some((moves, _))) => Literal::Answer(id, moves[old].unwrap_or(usize::MAX)),
        _ => literal,
    };
    for (&id, mut residue) in conditional.iter().zip(residues) {
        let (new_positions, is_present) = &moves[&id];
        residue.retain(|&position, _| is_present[position]);
        for literal in residue.values_mut().flatten().flatten() {
            *literal = moved(*literal);
            if literal.table() != id {
                tables.add_dependant(literal.table(), id);
            }
        }
        let renumbered = residue.into_iter().filter_map(|(old, conditions)| Some((new_positions[old]?, conditions)));
        tables[id].extras().conditions = renumbered.collect();
    }
}

/// The well-founded model of the conditions of these tables.
fn solve(tables: &Tables, conditional: &[TableId]) -> (Atoms, Vec<Truth>) {
    let (mut atoms, mut rules) = (Atoms::default(), Vec::new());
    let answers =
        || conditional.iter().flat_map(|&id| tables[id].conditions().into_iter().flatten().map(move |it| (id, it)));
    for (id, (&position, _)) in answers() {
        let (any, answer) = (atoms.add(id, None), atoms.add(id, Some(position)));
        rules.push(Rule { positive: smallvec::smallvec![answer], ..Rule::fact(any) });
    }
    for (id, (&position, conditions)) in answers() {
        let head = atoms.0[&(id, Some(position))];
        rules.extend(conditions.iter().filter_map(|condition| atoms.rule(tables, head, condition)));
    }
    let model = Program::new(atoms.0.len(), rules).well_founded_model();
    (atoms, model)
}
