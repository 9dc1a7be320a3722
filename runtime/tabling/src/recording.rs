//! Adding answers to incomplete tables.

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::{Machine, Next};
use ferrolog_term::{Fallible, Term, names};
use smallvec::SmallVec;

use crate::call::Call;
use crate::extension::tabling_step;
use crate::forms::{same_form, unify_form};
use crate::negation::present_condition;
use crate::residual::{Condition, Literal};
use crate::space::check_space;
use crate::store::{TableId, Tables};

/// About the cells that an answer or a condition takes beyond its own.
const ANSWER_OVERHEAD: usize = 3;

/// Pushes the frame that records the answers of a call.
pub(crate) fn push_recorder(m: &mut Machine, id: TableId, call: Call, template: Term) {
    let update = match call.aggregation.map(|aggregation| aggregation.update) {
        Some(direction) if direction.is_small_int() => direction,
        Some(closure) => m.qualified(call.module, closure),
        None => Term::NIL,
    };
    m.push_frame(answered, [id.to_term(), template, update]);
}

impl Tables {
    /// Adds the answer in [`Tables::form`] to a table without modes, as true if its condition is empty.
    #[inline]
    pub(crate) fn add_answer(&mut self, id: TableId, condition: Condition) {
        let forms = &mut self.all[id].answers.forms;
        match forms.find(&self.form.cells) {
            Some(position) => self.confirm(id, position, condition),
            None => {
                let position = forms.push(&self.form.cells);
                self.note_answer(id, position, condition);
            }
        }
    }

    /// Notes that the answer in [`Tables::form`] is new to a table.
    #[inline]
    fn note_answer(&mut self, id: TableId, position: usize, condition: Condition) {
        self.charge(id, self.form.cells.len() + ANSWER_OVERHEAD);
        self.enqueue(id);
        if !condition.is_empty() {
            self[id].extras().conditions.insert(position, Vec::new());
            self.confirm(id, position, condition);
        }
    }

    /// Notes another derivation of an answer.
    #[inline]
    fn confirm(&mut self, id: TableId, position: usize, condition: Condition) {
        if !self[id].is_conditional(position) {
            return;
        }
        let conditions = &mut self[id].extras().conditions;
        if condition.is_empty() {
            conditions.remove(&position);
        } else if let Some(known) = conditions.get_mut(&position).filter(|known| known.last() != Some(&condition)) {
            let size = size_of_val(&*condition) / size_of::<Term>() + ANSWER_OVERHEAD;
            known.push(condition);
            self.charge(id, size);
        }
    }
}

/// Records an answer, and fails.
#[inline(never)]
pub(crate) fn answered(m: &mut Machine) -> Next {
    let [id, template, update] = m.pop_frame();
    let id = TableId::from_term(id);
    if update != Term::NIL {
        return aggregate(m, id, template, update);
    }
    tabling_step(m, |m, tables| {
        m.canonicalise(template.arguments(), &mut tables.form)?;
        let (size, condition) = (tables.size, present_condition(m, tables));
        tables.add_answer(id, condition);
        if tables.size > size {
            check_space(m, tables)?;
        }
        if template.is_atom() && tables[id].has_true_answer() {
            tables.progress(id).is_settled = true;
            if let Some(choice) = tables.evaluation.own_choice(id) {
                // Cleanup handlers that the cut wakes run before the failure.
                m.cut(choice);
                return Ok(if m.has_pending() { m.call_later(names::FAIL.into(), ModuleId::SYSTEM) } else { m.fail() });
            }
        }
        Ok(m.fail())
    })
}

/// Records an answer of a moded table, or if its key has one, applies `update` to the old value and the new.
fn aggregate(m: &mut Machine, id: TableId, template: Term, update: Term) -> Next {
    tabling_step(m, |m, tables| {
        let width = template.arguments().len() - 1;
        m.canonicalise(template.arguments().take(width), &mut tables.form)?;
        let answers = &mut tables.all[id].answers;
        let Some(key) = answers.forms.find(&tables.form.cells) else {
            let key = SmallVec::<[Term; 8]>::from_slice(&tables.form.cells);
            m.canonicalise(template.arguments(), &mut tables.form)?;
            let key = answers.forms.push(&key);
            let (position, condition) = (answers.set_best(key, &tables.form.cells), present_condition(m, tables));
            tables.note_answer(id, position, condition);
            return check_space(m, tables).map(|()| m.fail());
        };
        let old = m.new_var();
        let mut parts: SmallVec<[Term; 8]> = template.arguments().collect();
        let new = std::mem::replace(&mut parts[width], old);
        unify_form(m, answers.best(key).0, parts.iter().copied());
        if let Some(direction) = update.as_small_int() {
            let is_kept = m.compare(old, new) == direction.cmp(&0);
            return if is_kept { Ok(m.fail()) } else { replace_best(m, tables, id, key, template, new) };
        }
        let combined = m.new_var();
        parts[width] = combined;
        let better = m.compound(names::TUPLE, &parts);
        m.push_frame(updated, [id.to_term(), Term::count(key), better, new]);
        m.context = ModuleId::SYSTEM;
        Ok(m.jump(|m| m.call_closure(m.arguments[0], 1..4, m.context), &[update, old, new, combined]))
    })
}

fn updated(m: &mut Machine) -> Next {
    let [id, key, answer, found] = m.pop_frame();
    let (id, key) = (TableId::from_term(id), key.int_value() as usize);
    tabling_step(m, |m, tables| replace_best(m, tables, id, key, answer, found))
}

/// Makes `answer` the one for a key of a moded table, and fails. `found` is the value that the running derivation gave.
fn replace_best(
    m: &mut Machine,
    tables: &mut Tables,
    id: TableId,
    key: usize,
    answer: Term,
    found: Term,
) -> Fallible<Next> {
    m.canonicalise(answer.arguments(), &mut tables.form)?;
    let mut condition = present_condition(m, tables);
    let (best, old) = tables[id].answers.best(key);
    let (is_same, is_conditional) = (same_form(best, &tables.form.cells), tables[id].is_conditional(old));
    // Unless the derivation has found this very value, the old answer has a part in it.
    let needs_old = is_conditional && answer.arguments().next_back().is_some_and(|value| !m.identical(value, found));
    if is_same {
        if !needs_old {
            tables.confirm(id, old, condition);
        }
        return Ok(m.fail());
    }
    if needs_old {
        condition = [&condition[..], &[Literal::Answer(id, old)]].concat().into();
    }
    let position = tables.all[id].answers.set_best(key, &tables.form.cells);
    tables.note_answer(id, position, condition);
    check_space(m, tables).map(|()| m.fail())
}
