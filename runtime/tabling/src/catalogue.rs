//! Finding the tables of a predicate by a pattern, at a cost that does not depend on the others.
//!
//! A predicate gets a catalogue when it is first searched, so plain variant tabling pays nothing.

use ferrolog_engine::Machine;
use ferrolog_engine::database::PredicateId;
use ferrolog_term::Term;
use smallvec::SmallVec;

use crate::forms::load_form;
use crate::patterns::{Lanes, PatternIndex};
use crate::store::{TableId, Tables};

/// The tables of one predicate, oldest first, with some that are no longer listed.
#[derive(Default)]
pub(crate) struct Catalogue {
    tables: Vec<TableId>,
    /// The arguments of the first of them.
    index: PatternIndex,
    /// How many are no longer listed.
    removed: usize,
}

impl Catalogue {
    pub(crate) fn add(&mut self, id: TableId) {
        self.tables.push(id);
    }

    pub(crate) fn note_removal(&mut self) {
        self.removed += 1;
    }

    /// Drops the tables that are no longer listed, once they are the greater part.
    fn compact(&mut self, tables: &Tables) {
        if 2 * self.removed > self.tables.len() {
            self.tables.retain(|&id| tables.is_listed(id));
            (self.index, self.removed) = (PatternIndex::default(), 0);
        }
    }
}

/// How an index is searched.
pub(crate) type Search = fn(&mut PatternIndex, &Lanes) -> SmallVec<[u32; 8]>;

/// Keeps the catalogue of a predicate from growing while its tables come and go and nobody searches it.
pub(crate) fn tidy(tables: &mut Tables) {
    let mut catalogues = std::mem::take(&mut tables.catalogues);
    catalogues.values_mut().for_each(|catalogue| catalogue.compact(tables));
    tables.catalogues = catalogues;
}

/// The listed tables of a predicate that `search` finds for the arguments of `goal`, oldest first.
pub(crate) fn search(
    m: &mut Machine,
    tables: &mut Tables,
    predicate: PredicateId,
    goal: Term,
    search: Search,
) -> SmallVec<[TableId; 8]> {
    let mut catalogue = tables.catalogues.remove(&predicate).unwrap_or_else(|| {
        let mut own = tables.listed();
        own.retain(|&id| tables[id].predicate == predicate);
        Catalogue { tables: own, ..Catalogue::default() }
    });
    catalogue.compact(tables);
    for &id in &catalogue.tables[catalogue.index.len()..] {
        let checkpoint = m.checkpoint();
        let goal = tables.all.get(id).map(|table| load_form(m, &table.call, 2)[1]);
        // A moded argument matches anything.
        let arguments = goal.iter().flat_map(|goal| goal.arguments());
        let lanes = Lanes::of(arguments.map(|part| if part == crate::call::MODED { m.new_var() } else { part }));
        catalogue.index.push(&lanes);
        m.roll_back(checkpoint);
    }
    let found = search(&mut catalogue.index, &Lanes::of(goal.arguments()));
    let listed = found.into_iter().map(|at| catalogue.tables[at as usize]).filter(|&id| tables.is_listed(id)).collect();
    tables.catalogues.insert(predicate, catalogue);
    listed
}
