//! Constraints over lists of variables.

use std::sync::Arc;

use ferrolog_solver::{INFINITY, Kind, Operand, Var, require};
use ferrolog_term::{Term, names};

use crate::{Posted, SolverContext};

impl SolverContext<'_> {
    /// Posts a constraint whose operands are `first` and then the items of a list.
    fn post_on(&mut self, kind: Kind, first: &[Var], list: Term, constant: i64) -> Posted {
        let items = self.vars(list)?;
        let operands = first.iter().chain(&items).map(|&var| Operand::from(var));
        Ok(self.store.solver.post(kind, operands, constant.into())?)
    }

    /// Posts a constraint whose operands are the items of a list.
    pub(crate) fn post_on_list(&mut self, kind: Kind, list: Term) -> Posted {
        self.post_on(kind, &[], list, 0)
    }

    /// `element/3`.
    pub(crate) fn post_element(&mut self, index: Term, list: Term, value: Term) -> Posted {
        let first = [self.var(index)?, self.var(value)?];
        self.post_on(Kind::Element, &first, list, 0)
    }

    /// `fd_element/3`.
    pub(crate) fn post_element_of_integers(&mut self, index: Term, list: Term, value: Term) -> Posted {
        match self.m.expect_list(list)?.find(|item| !item.is_integer()) {
            Some(culprit) => Err(self.m.type_error("integer", culprit).into()),
            None => self.post_element(index, list, value),
        }
    }

    /// `fd_exactly/3`, whose count may be a variable.
    pub(crate) fn post_exactly(&mut self, count: Term, list: Term, value: Term) -> Posted {
        let (count, value) = (self.var(count)?, self.small_integer(value)?);
        self.post_on(Kind::Count, &[count], list, value)
    }

    /// `fd_atmost/3`.
    pub(crate) fn post_at_most(&mut self, limit: Term, list: Term, value: Term) -> Posted {
        let (limit, value) = (self.small_integer(limit)?, self.small_integer(value)?);
        let limit = self.constant(limit);
        self.post_on(Kind::AtMost, &[limit], list, value)
    }

    /// `fd_atleast/3`.
    pub(crate) fn post_at_least(&mut self, limit: Term, list: Term, value: Term) -> Posted {
        let (limit, value) = (self.small_integer(limit)?, self.small_integer(value)?);
        let count = self.store.solver.new_var(limit, INFINITY);
        self.post_on(Kind::Count, &[count], list, value)
    }

    /// `tuples_in/2`. A row counts only for tuples of its own length.
    pub(crate) fn post_tuples(&mut self, tuples: Term, table: Term) -> Posted {
        let mut shared: Option<(usize, Arc<[i64]>)> = None;
        let rows = self.m.expect_list(table)?;
        for tuple in self.m.expect_list(tuples)? {
            let vars = self.vars(tuple)?;
            if vars.is_empty() {
                require(rows.clone().any(|row| row == Term::NIL))?;
                continue;
            }
            let cells = match shared.take() {
                Some((width, cells)) if width == vars.len() => cells,
                _ => self.table_cells(table, vars.len())?,
            };
            self.store.solver.post_table(&vars, cells.clone())?;
            shared = Some((vars.len(), cells));
        }
        Ok(())
    }

    fn table_cells(&mut self, table: Term, width: usize) -> Posted<Arc<[i64]>> {
        let mut cells = Vec::new();
        for row in self.m.expect_list(table)? {
            let start = cells.len();
            for value in self.m.expect_list(row)? {
                cells.push(self.small_integer(value)?);
            }
            if cells.len() - start != width {
                cells.truncate(start);
            }
        }
        Ok(cells.into())
    }

    /// The part of `cumulative/2` that is about the resource. The library relates each start, duration and end.
    pub(crate) fn post_cumulative(&mut self, tasks: Term, limit: Term) -> Posted {
        let (limit, mut operands) = (self.small_integer(limit)?, Vec::new());
        for task in self.m.expect_list(tasks)? {
            let Some([start, duration, _, usage, _]) = task.as_struct(names::TASK) else {
                return Err(self.m.type_error("task", task).into());
            };
            let vars = [self.var(start)?, self.var(duration)?, self.var(usage)?];
            vars[1..].iter().try_for_each(|&var| self.store.solver.domains.set_min(var, 0))?;
            if !vars.iter().all(|&var| self.store.solver.domains.is_bounded(var)) {
                return Err(self.m.instantiation_error().into());
            }
            operands.extend(vars.map(Operand::from));
        }
        Ok(self.store.solver.post(Kind::Cumulative, operands, limit.into())?)
    }
}
