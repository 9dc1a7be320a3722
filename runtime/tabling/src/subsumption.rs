//! Call subsumption: a call takes its answers from the table of a more general one, through an index on those.
//!
//! If the general table is complete, the call needs no table of its own. Otherwise it gets one without a generator, an
//! *instance*, to which the general table passes the answers that match. So each answer wakes only the consumers that
//! want it.

use ferrolog_engine::database::PredicateId;
use ferrolog_engine::{Machine, Next};
use ferrolog_term::{AtomMarks, Canonical, Fallible, Heap, Stored, Term, names};
use smallvec::SmallVec;

use crate::call::Request;
use crate::catalogue;
use crate::evaluation::{deliver, return_answer, serve};
use crate::extension::with_tables;
use crate::forms::{load_form, unify_form};
use crate::graph::Validity;
use crate::patterns::{ENTRY_SIZE, Lanes, PatternIndex};
use crate::residual::{Condition, Literal};
use crate::space::check_space;
use crate::store::{TableId, Tables};

/// The instances of an incomplete table.
#[derive(Default)]
pub(crate) struct Instances {
    /// Each with the pair `[Pattern|Template]`: the instance of the general template that it wants, and its own.
    tables: Vec<(TableId, Stored)>,
    /// Their patterns.
    index: PatternIndex,
    /// The length of a pattern.
    width: usize,
    /// How many answers have been passed to them.
    passed: usize,
}

impl Instances {
    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.tables.iter().for_each(|(_, link)| marks.stored(link));
    }
}

/// If the call of a table subsumes a goal whose variables are those of `template`, returns the instance of that table's
/// template that the goal is.
pub(crate) fn match_call(heap: &mut Heap, call: &[Term], goal: Term, template: Term) -> Option<Term> {
    let checkpoint = heap.checkpoint();
    let (general, mut form) = (load_form(heap, call, 2)[1], Canonical::default());
    if heap.canonicalise(std::iter::once(general), &mut form).is_ok() && heap.unify(general, goal) {
        let mut variables: SmallVec<[u64; 8]> = template.arguments().filter(|it| it.is_var()).map(Term::bits).collect();
        variables.sort_unstable();
        variables.dedup();
        if variables.len() == template.arguments().len() {
            heap.commit(checkpoint);
            return Some(heap.compound(names::TUPLE, &form.variables));
        }
    }
    heap.roll_back(checkpoint);
    None
}

/// Serves a request from a table that subsumes the call in [`Tables::form`], if there is one that can.
pub(crate) fn use_general_table(
    m: &mut Machine,
    tables: &mut Tables,
    predicate: PredicateId,
    (goal, template): (Term, Term),
    request: Request,
) -> Fallible<Option<Next>> {
    let mut candidates = catalogue::search(m, tables, predicate, goal, PatternIndex::more_general);
    candidates.retain(|id| tables[*id].progress.as_ref().is_none_or(|progress| !progress.is_subsumed));
    // Waiting for an incomplete table would make the caller part of its component.
    candidates.sort_by_key(|&id| !tables[id].is_complete());
    let found = candidates.into_iter().find_map(|id| Some((id, match_call(m, &tables[id].call, goal, template)?)));
    let Some((general, pattern)) = found else { return Ok(None) };
    if !tables[general].is_complete() {
        let instance = add_instance(m, tables, general, pattern, template)?;
        return deliver(m, tables, instance, request).map(Some);
    }
    if request != Request::Negation {
        return serve(m, tables, general, Request::Matches(pattern)).map(Some);
    }
    // A negation that must be delayed needs a table of its own.
    if tables.validity(general) != Validity::Valid || tables[general].conditions().is_some() {
        return Ok(None);
    }
    tables.note_use(general);
    let has_none = matches(m, tables, general, pattern).is_empty();
    Ok(Some(m.proceed_if(has_none)))
}

/// The positions of the answers of a table that unify with an instance of its template.
fn matches(m: &mut Machine, tables: &mut Tables, id: TableId, pattern: Term) -> SmallVec<[u32; 8]> {
    let table = &mut tables[id];
    let (forms, index) = (&table.answers.forms, &mut table.extras.get_or_insert_default().answer_index);
    let unfiled = index.len()..forms.len();
    for position in unfiled.clone() {
        index.push(&Lanes::of_form(m, forms.get(position), pattern.arguments().len()));
    }
    let mut found = index.unifiable(&Lanes::of(pattern.arguments()));
    found.retain(|position| {
        let checkpoint = m.checkpoint();
        let unifies = unify_form(m, forms.get(*position as usize), pattern.arguments());
        m.roll_back(checkpoint);
        unifies
    });
    tables.charge(id, unfiled.len() * ENTRY_SIZE);
    found
}

/// Returns the answers of a complete table that unify with an instance of its template.
pub(crate) fn return_matches(m: &mut Machine, tables: &mut Tables, id: TableId, pattern: Term) -> Next {
    let positions = matches(m, tables, id, pattern);
    let positions = m.list(positions.into_iter().map(|position| Term::count(position as usize)));
    return_first_match(m, tables, id, positions, pattern)
}

fn return_first_match(m: &mut Machine, tables: &Tables, id: TableId, positions: Term, pattern: Term) -> Next {
    let Some([first, rest]) = positions.as_cons() else { return m.fail() };
    if rest != Term::NIL {
        m.push_choice(next_match, [id.to_term(), rest, pattern]);
    }
    return_answer(m, tables, id, first.int_value() as usize, pattern)
}

#[inline(never)]
pub(crate) fn next_match(m: &mut Machine) -> Next {
    let [id, positions, pattern] = m.restore();
    with_tables(m, |m, tables| return_first_match(m, tables, TableId::from_term(id), positions, pattern))
}

/// Makes an instance of an incomplete table for the call in [`Tables::form`].
fn add_instance(
    m: &mut Machine,
    tables: &mut Tables,
    general: TableId,
    pattern: Term,
    template: Term,
) -> Fallible<TableId> {
    let id = tables.make(tables[general].predicate);
    tables.open(id, m.bags.depth());
    tables.progress(id).is_subsumed = true;
    tables.list(id);
    tables.merge_down_to(general);
    tables.add_dependant(general, id);

    let pair = m.cons(pattern, template);
    let (link, found) = (m.store(pair), tables[general].answers.found());
    tables.charge(id, link.size() + ENTRY_SIZE);
    let width = pattern.arguments().len();
    let instances = tables
        .progress(general)
        .instances
        .get_or_insert_with(|| Box::new(Instances { width, passed: found, ..Instances::default() }));
    instances.tables.push((id, link));
    instances.index.push(&Lanes::of(pattern.arguments()));
    let passed = instances.passed;
    for position in
        matches(m, tables, general, pattern).into_iter().take_while(|&position| (position as usize) < passed)
    {
        pass(m, tables, (general, position as usize), id, pair)?;
    }
    Ok(id)
}

/// Passes the new answers of an incomplete table to its instances.
#[inline]
pub(crate) fn pass_to_instances(m: &mut Machine, tables: &mut Tables, general: TableId) -> Fallible<()> {
    let Some(mut instances) = tables.progress(general).instances.take() else { return Ok(()) };
    let result = (instances.passed..tables[general].answers.found()).try_for_each(|position| {
        let lanes = Lanes::of_form(m, tables[general].answers.forms.get(position), instances.width);
        for (id, link) in instances.index.unifiable(&lanes).into_iter().map(|at| &instances.tables[at as usize]) {
            // An exception may have abolished it.
            if tables.all.get(*id).is_some_and(|table| !table.is_complete()) {
                let checkpoint = m.checkpoint();
                let pair = m.load(link);
                pass(m, tables, (general, position), *id, pair)?;
                m.roll_back(checkpoint);
            }
        }
        instances.passed = position + 1;
        check_space(m, tables)
    });
    tables.progress(general).instances = Some(instances);
    result
}

/// Adds an answer of a general table to an instance, if it matches the pattern in `pair`.
fn pass(
    m: &mut Machine,
    tables: &mut Tables,
    (general, position): (TableId, usize),
    id: TableId,
    pair: Term,
) -> Fallible<()> {
    let [pattern, template] = pair.as_cons().expect("it is a pair").map(Term::deref);
    let checkpoint = m.checkpoint();
    if unify_form(m, tables[general].answers.forms.get(position), pattern.arguments()) {
        m.canonicalise(template.arguments(), &mut tables.form)?;
        let is_conditional = tables[general].is_conditional(position);
        tables.add_answer(
            id,
            if is_conditional { [Literal::Answer(general, position)].into() } else { Condition::default() },
        );
    }
    m.roll_back(checkpoint);
    Ok(())
}
