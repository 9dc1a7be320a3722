//! The tables as part of a machine.

use ferrolog_engine::machine::{Extension, Footprint, SavepointEvent};
use ferrolog_engine::{Machine, Next};
use ferrolog_term::{AtomMarks, Fallible};

use crate::store::Tables;

/// Where a machine keeps its tables.
#[derive(Default)]
pub(crate) struct TableStore {
    /// None while they are lent out.
    pub(crate) tables: Option<Box<Tables>>,
    /// How many tables had been made at each savepoint that has been set since the first, the newest last.
    savepoints: Vec<u64>,
}

impl Extension for TableStore {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        if let Some(tables) = &self.tables {
            tables.keep_atoms(marks);
        }
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn on_savepoint(&mut self, event: SavepointEvent) -> std::io::Result<()> {
        let tables = self.tables.get_or_insert_default();
        match event {
            SavepointEvent::Set => self.savepoints.push(tables.made),
            SavepointEvent::Release => _ = self.savepoints.pop(),
            SavepointEvent::Restore => {
                let made = self.savepoints.pop().unwrap_or(0);
                if tables.made != made {
                    tables.abolish_if(|table| table.serial >= made);
                    // No query is open, so no answers are being returned.
                    tables.sweep(std::iter::empty());
                }
                self.savepoints.push(tables.made);
            }
        }
        Ok(())
    }

    fn footprint(&self) -> Footprint {
        Footprint { table_space: self.tables.as_ref().map_or(0, |tables| tables.bytes()), ..Footprint::default() }
    }

    fn is_private(&self) -> bool {
        true
    }

    fn holds_code(&self) -> bool {
        self.tables.as_ref().is_some_and(|tables| !tables.evaluation.is_idle())
    }
}

/// Lends out the tables. `work` runs no Prolog.
#[inline(always)]
pub(crate) fn with_tables<R>(m: &mut Machine, work: impl FnOnce(&mut Machine, &mut Tables) -> R) -> R {
    let mut tables = match m.extensions.find_mut::<TableStore>().and_then(|store| store.tables.take()) {
        Some(tables) => tables,
        None => first_tables(m),
    };
    let result = work(m, &mut tables);
    // The slot is empty while the tables are lent out. Forgetting the `None` saves a call of the destructor.
    std::mem::forget(m.extensions.get_mut::<TableStore>().tables.replace(tables));
    result
}

#[cold]
fn first_tables(m: &mut Machine) -> Box<Tables> {
    m.extension::<TableStore>();
    Box::default()
}

/// Runs the body of a block with the tables.
#[inline(always)]
pub(crate) fn tabling_step(m: &mut Machine, step: impl FnOnce(&mut Machine, &mut Tables) -> Fallible<Next>) -> Next {
    with_tables(m, step).unwrap_or_else(|stop| m.divert(stop))
}
