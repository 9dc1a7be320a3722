//! Incremental tabling: telling the [graph](crate::graph) what is read and what changes, and bringing tables up to date.

use std::collections::hash_map::Entry;

use ferrolog_engine::database::{Change, PredicateId, TableOptions};
use ferrolog_engine::{Machine, Next};
use ferrolog_term::{Fallible, Term};
use rustc_hash::FxHashMap;

use crate::call::{Request, goal_of};
use crate::evaluation::{deliver, look_up_again, serve};
use crate::extension::{TableStore, tabling_step, with_tables};
use crate::forms::unify_form;
use crate::graph::{NodeId, Source, Validity};
use crate::patterns::Lanes;
use crate::store::{TableId, Tables};

impl Tables {
    /// Notes that the running code uses the answers of a complete table.
    #[inline(always)]
    pub(crate) fn note_use(&mut self, id: TableId) {
        if let Some(running) = self.evaluation.running_node() {
            self.add_dependency(running, id);
        }
    }

    fn add_dependency(&mut self, running: NodeId, id: TableId) {
        let leader = self.evaluation.leader();
        match self[id].node {
            Some(input) => self.graph.add_input(running, leader, input),
            None if self.is_listed(id) => self.graph.add_source(running, leader, Source::PlainTable),
            // It has been abolished, and its sources with it.
            None => self.graph.invalidate(running, Validity::Stale),
        }
    }

    /// Notes that the running code depends on a source.
    #[inline]
    pub(crate) fn note_source(&mut self, source: Source<'_>) {
        if let Some(running) = self.evaluation.running_node() {
            self.graph.add_source(running, self.evaluation.leader(), source);
        }
    }

    /// How far a table can be trusted. An incomplete one is as good as it can be.
    #[inline]
    pub(crate) fn validity(&self, id: TableId) -> Validity {
        let node = self[id].node.and_then(|node| self.graph.get(node)).filter(|node| !node.is_being_evaluated());
        node.map_or(Validity::Valid, |node| node.validity)
    }
}

/// Notes that the clauses of a watched predicate are being searched with these arguments.
pub(crate) fn note_call(m: &mut Machine, predicate: PredicateId, arguments: &[Term]) {
    let tables = m.extensions.find::<TableStore>().and_then(|store| store.tables.as_ref());
    let Some(running) = tables.and_then(|tables| tables.evaluation.running_node()) else { return };
    with_tables(m, |m, tables| {
        let leader = tables.evaluation.leader();
        if tables.graph.reads_all_of(predicate, leader) {
            return;
        }
        let is_abstract = m.database.predicate(predicate).table_options.contains(TableOptions::ABSTRACT)
            || arguments.iter().all(|argument| argument.deref().is_var());
        // Arguments with cycles or attributes have no form.
        let has_form = !is_abstract && m.canonicalise(arguments.iter().copied(), &mut tables.form).is_ok();
        let source = if has_form { Source::Call(predicate, &tables.form.cells) } else { Source::Predicate(predicate) };
        tables.graph.add_source(running, leader, source);
    });
}

/// Invalidates the tables that the changes since the last time concern.
#[inline]
pub(crate) fn catch_up(m: &mut Machine, tables: &mut Tables) {
    if tables.graph.seen != Some(m.database.last_watched_change()) {
        take_changes(m, tables);
    }
}

#[cold]
fn take_changes(m: &mut Machine, tables: &mut Tables) {
    let seen = tables.graph.seen.replace(m.database.last_watched_change()).unwrap_or(0);
    let changes = m.database.take_changes(seen).map(without_reversals).unwrap_or_else(|| {
        let changed = tables.graph.calls.keys().copied().filter(|&id| m.database.predicate(id).last_change > seen);
        changed.map(Change::Predicate).collect()
    });
    tables.graph.note_some_change();
    for change in changes {
        let checkpoint = m.checkpoint();
        match change {
            Change::Clause(clause) if tables.graph.calls.contains_key(&clause.predicate) => {
                let [head, _] = clause.load(m);
                note_change(m, tables, clause.predicate, head);
            }
            Change::Clause(_) => {}
            Change::Predicate(predicate) => {
                let count = tables.graph.calls.get(&predicate).map_or(0, |calls| calls.forms.len());
                tables.graph.note_change(predicate, 0..count);
            }
        }
        m.roll_back(checkpoint);
    }
}

/// Drops the changes that others have undone, such as those of a transaction that has been rolled back. A clause is added
/// and erased by turns, so an even number of changes leaves it as it was.
fn without_reversals(changes: Vec<Change>) -> Vec<Change> {
    if changes.len() < 2 {
        return changes;
    }
    let (mut kept, mut places) = (Vec::<Option<Change>>::new(), FxHashMap::default());
    for change in changes {
        if let Change::Clause(clause) = &change {
            match places.entry(clause.id()) {
                Entry::Vacant(place) => _ = place.insert(kept.len()),
                Entry::Occupied(place) => {
                    kept[place.remove()] = None;
                    continue;
                }
            }
        }
        kept.push(Some(change));
    }
    kept.into_iter().flatten().collect()
}

/// Invalidates the tables that have made a call to a watched predicate which unifies with `head`.
pub(crate) fn note_change(m: &mut Machine, tables: &mut Tables, predicate: PredicateId, head: Term) {
    let Some(calls) = tables.graph.calls.get_mut(&predicate) else { return };
    for position in calls.index.len()..calls.forms.len() {
        calls.index.push(&Lanes::of_form(m, calls.forms.get(position), head.arguments().len()));
    }
    let mut concerned = calls.index.unifiable(&Lanes::of(head.arguments()));
    concerned.retain(|position| {
        let checkpoint = m.checkpoint();
        let unifies = unify_form(m, calls.forms.get(*position as usize), head.arguments());
        m.roll_back(checkpoint);
        unifies
    });
    tables.graph.note_change(predicate, concerned.into_iter().map(|position| position as usize));
}

/// Brings the inputs of a suspect table up to date, and then serves a request.
pub(crate) fn check_inputs(m: &mut Machine, tables: &mut Tables, id: TableId, request: Request) -> Next {
    let node = tables[id].node.expect("only an incremental table is suspect");
    // Evaluating an input may abolish the table, and the request then needs its call.
    let goal = if request == Request::Nothing { Term::NIL } else { goal_of(m, &tables[id].call).qualified(m) };
    let request = request.to_term(m);
    m.push_choice(next_input, [node.to_term(), Term::int(0), Term::int(-1), goal, request]);
    m.fail()
}

/// The alternative that goes through the inputs of a suspect node. It has saved the position of the next, and that of
/// the last which it has tried to bring up to date.
fn next_input(m: &mut Machine) -> Next {
    m.rewind();
    let [node, next, tried, goal, request] = m.saved_words().try_into().expect("it has saved so many");
    let (id, request) = (NodeId::from_term(node), Request::from_term(request));
    tabling_step(m, |m, tables| {
        catch_up(m, tables);
        if let Some(node) =
            tables.graph.get(id).filter(|it| it.validity == Validity::Suspect && !it.is_being_evaluated())
        {
            let mut inputs = node.inputs().iter().enumerate().skip(next.int_value() as usize);
            let unsettled = inputs.find(|&(_, &input)| !tables.graph.is_settled(input));
            let is_untried = |&(position, _): &(usize, _)| Term::count(position) != tried;
            let input = unsettled.filter(is_untried).and_then(|(at, &input)| Some((at, tables.graph.get(input)?)));
            if let Some((position, input)) = input.filter(|(_, input)| !input.is_being_evaluated()) {
                m.saved_words()[1..3].fill(Term::count(position));
                return serve(m, tables, input.table, Request::Nothing);
            }
            if !tables.graph.revalidate(id) {
                tables.graph.invalidate(id, Validity::Stale);
            }
        }
        m.pop_choice();
        finish_check(m, tables, id, goal, request)
    })
}

fn finish_check(m: &mut Machine, tables: &mut Tables, id: NodeId, goal: Term, request: Request) -> Fallible<Next> {
    match tables.graph.get(id).map(|node| node.table) {
        Some(table) if tables.validity(table) == Validity::Valid => deliver(m, tables, table, request),
        Some(table) => serve(m, tables, table, request),
        None if request == Request::Nothing => Ok(m.fail()),
        None => look_up_again(m, tables, goal, request),
    }
}
