//! Going through the recorded database, which has no logical update view.
//!
//! As in SWI-Prolog, a record that has been erased is passed over, and one that is added at the end is found, unless the
//! last had been given by then. So records can serve as a queue.

use ferrolog_engine::database::{ClauseRef, Cursor, ModuleId};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::Term;

use crate::references::reference;

/// `'$recorded'(Head, Body, Reference)` is like `clause/3`, and makes no reference if that is `none`.
pub(crate) const BUILTINS: &[Builtin] = &[Builtin::control("$recorded(:,?,?)", |m| {
    let [head, body, wanted] = m.arguments();
    let saved = [head, body, wanted, m.context.to_term()];
    let cursor = added_since(m, saved, 0);
    search(m, cursor, saved)
})
.does(Effects::READS_CLAUSES)];

/// The records that have been added at the end since a generation, or with zero all.
fn added_since(m: &mut Machine, [head, .., module]: [Term; 4], generation: u64) -> Cursor {
    let module = ModuleId::from_term(module);
    let Some(id) = head.deref().functor().and_then(|functor| m.database.visible(module, functor)) else {
        return Cursor::SPENT;
    };
    let mut cursor = m.candidates_for(id, head.deref());
    while generation > 0 && { cursor }.next().is_some_and(|record| record.id() <= generation || record.is_in_front()) {
        cursor.next();
    }
    cursor
}

fn search(m: &mut Machine, mut cursor: Cursor, saved @ [head, body, wanted, module]: [Term; 4]) -> Next {
    while let Some(record) = cursor.next() {
        let since = cursor.generation();
        if !cursor.has_next() && since != m.database.generation() {
            // Looking again may build an index, which the record is not to outlive.
            let record = record.clone();
            if added_since(m, saved, since).has_next() {
                m.push_choice(catch_up, [head, body, wanted, module, Term::int(since as i64)]);
            }
            let is_found = !record.is_erased() && m.unify_clause(&record, head, body);
            return if is_found { give(m, &record, wanted) } else { m.fail() };
        }
        let checkpoint = m.checkpoint();
        if !record.is_erased() && m.unify_clause(record, head, body) {
            match cursor.has_next() {
                true => cursor.save(m, checkpoint, retry, &saved),
                false => m.commit(checkpoint),
            }
            return give(m, record, wanted);
        }
        m.roll_back(checkpoint);
    }
    m.fail()
}

fn give(m: &mut Machine, record: &ClauseRef, wanted: Term) -> Next {
    let is_given = wanted.deref().is_atom() || {
        let reference = reference(m, record);
        m.unify(wanted, reference)
    };
    m.proceed_if(is_given)
}

fn retry(m: &mut Machine) -> Next {
    let (cursor, saved) = Cursor::restore_array(m);
    search(m, cursor, saved)
}

fn catch_up(m: &mut Machine) -> Next {
    let [head, body, wanted, module, since] = m.restore();
    let cursor = added_since(m, [head, body, wanted, module], since.int_value() as u64);
    search(m, cursor, [head, body, wanted, module])
}
