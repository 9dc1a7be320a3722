//! Looking up a tabled call, evaluating its table, and giving the caller its answers.

use ferrolog_engine::database::{PredicateId, TableOptions};
use ferrolog_engine::machine::{Suspension, delays, load_suspension, resume_suspension, set_delays, suspend_until};
use ferrolog_engine::{Machine, Next};
use ferrolog_term::{Compound, Fallible, Functor, Term, flat_form, names};
use smallvec::SmallVec;

use crate::audit::{begin_audit, note_cut};
use crate::bottom_up;
use crate::call::{Aggregation, Call, Goal, Request, goal_of};
use crate::components::{Action, Consumer};
use crate::extension::{TableStore, tabling_step, with_tables};
use crate::forms::unify_form;
use crate::graph::{Source, Validity};
use crate::incremental::{catch_up, check_inputs};
use crate::negation::{delay_answer, delay_negation, negate};
use crate::recording::{answered, push_recorder};
use crate::space::{check_space, sweep_if_due};
use crate::store::{TableId, Tables};
use crate::subsumption::{pass_to_instances, return_matches, use_general_table};

/// The body of a tabled predicate.
pub(crate) fn enter_plain(m: &mut Machine) -> Next {
    let [key, worker] = m.arguments();
    let key = key.deref();
    let recalled = key.as_compound().and_then(|goal| match goal.arity() {
        1 => recall::<4>(m, goal),
        2 => recall::<5>(m, goal),
        3 => recall::<6>(m, goal),
        4 => recall::<7>(m, goal),
        _ => None,
    });
    match recalled {
        Some(succeeds) => m.proceed_if(succeeds),
        None => enter(m, Call { module: m.context, key, worker, aggregation: None }, Request::Answers),
    }
}

/// Answers a call from the memo, if its form is flat and has `N` cells. That is the usual call of a memoised function.
#[inline(always)]
fn recall<const N: usize>(m: &mut Machine, goal: Compound) -> Option<bool> {
    let call = flat_form::<N>(m.context.to_term(), goal)?;
    let tables = m.extensions.find_mut::<TableStore>()?.tables.as_mut()?;
    let succeeds = match tables.memo.find(&call)?.answer {
        None => false,
        Some([]) => true,
        Some(answer) => {
            let variables: SmallVec<[Term; 4]> = goal.arguments().filter(|argument| argument.is_var()).collect();
            unify_form(&mut m.heap, answer, variables.into_iter())
        }
    };
    tables.note_source(Source::PlainTable);
    Some(succeeds)
}

/// Serves a request for the call in [`Tables::form`], from the table that has been `found` or else from the memo.
#[inline]
fn serve_unless_stale(
    m: &mut Machine,
    tables: &mut Tables,
    found: Option<TableId>,
    request: Request,
) -> Option<Fallible<Next>> {
    if let Some(id) = found {
        return (tables.validity(id) != Validity::Stale).then(|| serve(m, tables, id, request));
    }
    let answer = tables.memo.find(&tables.form.cells)?.answer;
    let succeeds = match request {
        Request::Answers(template) | Request::Matches(template) => {
            answer.is_some_and(|answer| unify_form(m, answer, template.arguments()))
        }
        Request::Negation => answer.is_none(),
        Request::Nothing => false,
    };
    tables.note_source(Source::PlainTable);
    Some(Ok(m.proceed_if(succeeds)))
}

/// The body of a tabled predicate with modes.
pub(crate) fn enter_moded(m: &mut Machine) -> Next {
    let [key, worker, value, update] = m.arguments();
    let aggregation = Some(Aggregation { value, update: update.deref() });
    enter(m, Call { module: m.context, key: key.deref(), worker, aggregation }, Request::Answers)
}

/// Makes a tabled call. `request_for` is given its template.
#[inline(never)]
pub(crate) fn enter(m: &mut Machine, call: Call, request_for: impl FnOnce(Term) -> Request) -> Next {
    tabling_step(m, |m, tables| {
        catch_up(m, tables);
        let template = call.canonicalise(m, &mut tables.form)?;
        let request = request_for(template);
        let found = tables.find();
        if let Some(next) = serve_unless_stale(m, tables, found, request) {
            return next;
        }
        let predicate = call.predicate(m)?;
        let options = m.database.predicate(predicate).table_options;
        if options.contains(TableOptions::SUBSUMPTIVE)
            && found.is_none()
            && call.aggregation.is_none()
            && let Some(next) = use_general_table(m, tables, predicate, (call.key, template), request)?
        {
            return Ok(next);
        }
        let id = open_table(m, tables, predicate, found)?;
        Ok(generate(m, tables, id, (call, template), request))
    })
}

/// Serves a request for the table of a qualified goal, which is evaluated unless it has one that is not stale.
pub(crate) fn look_up_again(m: &mut Machine, tables: &mut Tables, goal: Term, request: Request) -> Fallible<Next> {
    let (module, term) = m.strip_module(goal, m.context);
    let call = Call::of(m, Goal { module, term })?;
    let template = call.canonicalise(m, &mut tables.form)?;
    let found = tables.find();
    if let Some(next) = serve_unless_stale(m, tables, found, request) {
        return next;
    }
    let predicate = call.predicate(m)?;
    let id = open_table(m, tables, predicate, found)?;
    Ok(generate(m, tables, id, (call, template), request))
}

/// Serves a request for a listed table, once that is up to date.
#[inline]
pub(crate) fn serve(m: &mut Machine, tables: &mut Tables, id: TableId, request: Request) -> Fallible<Next> {
    match tables.validity(id) {
        Validity::Valid => deliver(m, tables, id, request),
        Validity::Suspect => Ok(check_inputs(m, tables, id, request)),
        Validity::Stale => {
            let goal = goal_of(m, &tables[id].call).qualified(m);
            look_up_again(m, tables, goal, request)
        }
    }
}

/// Serves a request from a table as it is.
#[inline]
pub(crate) fn deliver(m: &mut Machine, tables: &mut Tables, id: TableId, request: Request) -> Fallible<Next> {
    let is_complete = tables[id].is_complete();
    if is_complete && request != Request::Nothing {
        tables.note_use(id);
    }
    match request {
        Request::Answers(template) if is_complete => Ok(return_answers(m, tables, id, template)),
        Request::Matches(instance) if is_complete => Ok(return_matches(m, tables, id, instance)),
        Request::Answers(template) | Request::Matches(template) => {
            let consumer = suspend(m, tables, id, template)?;
            tables.add_consumer(id, consumer);
            check_space(m, tables).map(|()| m.fail())
        }
        Request::Negation => negate(m, tables, id),
        Request::Nothing => Ok(m.fail()),
    }
}

/// Makes and lists an incomplete table for the call in [`Tables::form`], in place of its stale one if it has that.
fn open_table(
    m: &mut Machine,
    tables: &mut Tables,
    predicate: PredicateId,
    stale: Option<TableId>,
) -> Fallible<TableId> {
    check_space(m, tables)?;
    let node = stale.and_then(|stale| {
        tables.hide(stale);
        tables[stale].node.take()
    });
    let id = tables.make(predicate);
    let position = tables.open(id, m.bags.depth());
    tables.list(id);
    tables.progress(id).previous = stale;
    if node.is_some() || m.database.predicate(predicate).table_options.contains(TableOptions::INCREMENTAL) {
        tables[id].node = Some(tables.graph.begin(node, id, position));
    } else {
        tables.has_plain_tables = true;
    }
    sweep_if_due(m, tables);
    Ok(id)
}

/// Makes a call the generator of a new table: its clauses run under a frame that records each answer, and under a choice
/// point that schedules the rest.
pub(crate) fn generate(
    m: &mut Machine,
    tables: &mut Tables,
    id: TableId,
    (call, template): (Call, Term),
    request: Request,
) -> Next {
    let request = request.to_term(m);
    m.push_choice(schedule, [id.to_term(), request]);
    tables.evaluation.start_generator(id, tables.all[id].node, m.barrier());
    if tables.has_delays {
        set_delays(m, Term::NIL);
    }
    push_recorder(m, id, call, template);
    if bottom_up::is_worth_offering(m, tables, id, call) {
        m.context = call.module;
        return m.jump(bottom_up::evaluate, &[id.to_term(), call.key, call.worker]);
    }
    m.call_later(call.worker, call.module)
}

/// Copies the running call and its delay list off the heap, to wait for an incomplete table.
pub(crate) fn suspend(m: &mut Machine, tables: &mut Tables, id: TableId, template: Term) -> Fallible<Consumer> {
    let (bags, delays) = (m.bags.depth(), if tables.has_delays { delays(m) } else { Term::NIL });
    let state = m.cons(template, delays);
    let suspended = suspend_until(m, answered, state).map(|(frames, owner)| (frames, TableId::from_term(owner)));
    // Solutions that came later would be too late for a `findall/3`, an `aggregate_all/3` or a nested query that had ended.
    let can_wait = |(frames, owner): &(Suspension, TableId)| {
        tables.progress(*owner).bags == bags && !frames.mentions(Functor::new(names::TOTAL, 1))
    };
    let Some((suspension, owner)) = suspended.filter(can_wait) else {
        let goal = goal_of(m, &tables[id].call).qualified(m);
        return Err(m.permission_error("collect", "incomplete_table", goal));
    };
    Ok(Consumer { suspension, owner, consumed: 0 })
}

/// Makes a loaded consumer the continuation, with its delay list, and returns its template.
#[inline]
fn resume(m: &mut Machine, consumer: &Consumer, loaded: Term, has_delays: bool) -> Term {
    let state = resume_suspension(m, &consumer.suspension, loaded, note_cut, consumer.owner.to_term());
    let [template, delays] = state.deref().as_cons().expect("a consumer has both").map(Term::deref);
    if has_delays {
        set_delays(m, delays);
    }
    template
}

/// The alternative of a generator.
fn schedule(m: &mut Machine) -> Next {
    m.rewind();
    let (id, request) = (TableId::from_term(m.saved_words()[0]), Request::from_term(m.saved_words()[1]));
    tabling_step(m, |m, tables| match tables.next_action(id) {
        Action::Feed(table) => {
            pass_to_instances(m, tables, table)?;
            m.push_choice(next_consumer, [table.to_term(), Term::int(0)]);
            Ok(m.fail())
        }
        Action::Delay(table, consumer) => {
            let loaded = load_suspension(m, &consumer.suspension);
            tables.evaluation.resume(consumer.owner, tables.all[consumer.owner].node);
            resume(m, &consumer, loaded, true);
            delay_negation(m, tables, table);
            Ok(m.proceed())
        }
        Action::Return(doubtful) => {
            m.pop_choice();
            match doubtful.is_empty() {
                true => deliver(m, tables, id, request).inspect(|_| tables.pack(id)),
                false => Ok(begin_audit(m, tables, id, doubtful, request)),
            }
        }
        Action::Wait => {
            // The generator ends only after this, so that an error here abandons its table.
            let _failure = deliver(m, tables, id, request)?;
            tables.evaluation.end_generator();
            m.pop_choice();
            Ok(m.fail())
        }
    })
}

/// Loads the next consumer of a table that has answers to take.
fn next_consumer(m: &mut Machine) -> Next {
    m.rewind();
    let saved = m.saved_words();
    let (id, from) = (TableId::from_term(saved[0]), saved[1].int_value() as usize);
    with_tables(m, |m, tables| {
        let found = tables[id].answers.found();
        let mut consumers =
            tables[id].progress.iter().flat_map(|progress| progress.consumers.iter().enumerate().skip(from));
        match consumers.find(|(_, consumer)| consumer.consumed < found && tables.is_worth_resuming(consumer)) {
            Some((index, consumer)) => {
                m.saved_words()[1] = Term::count(index + 1);
                let (owner, loaded) = (consumer.owner, load_suspension(m, &consumer.suspension));
                tables.evaluation.resume(owner, tables.all[owner].node);
                m.push_choice(feed, [id.to_term(), Term::count(index), loaded]);
            }
            None => m.pop_choice(),
        }
        m.fail()
    })
}

/// Resumes a loaded consumer with its next answer.
fn feed(m: &mut Machine) -> Next {
    m.rewind();
    let saved = m.saved_words();
    let (id, index, loaded) = (TableId::from_term(saved[0]), saved[1].int_value() as usize, saved[2]);
    with_tables(m, |m, tables| {
        let table = &mut tables.all[id];
        let consumer = &mut table.progress.as_mut().expect("a table is fed while it is incomplete").consumers[index];
        let Some((answer, position)) = table.answers.next(consumer.consumed) else {
            m.pop_choice();
            return m.fail();
        };
        consumer.consumed = position + 1;
        let template = resume(m, consumer, loaded, tables.has_delays);
        let unified = unify_form(m, answer, template.arguments());
        if table.is_conditional(position) {
            delay_answer(m, id, position, template);
        }
        m.proceed_if(unified)
    })
}

/// Returns the answers of a complete table.
#[inline]
fn return_answers(m: &mut Machine, tables: &Tables, id: TableId, template: Term) -> Next {
    match tables[id].answers.found() {
        0 => return m.fail(),
        1 => {}
        _ => m.push_choice(next_answer, [id.to_term(), Term::int(1), template]),
    }
    return_answer(m, tables, id, 0, template)
}

#[inline(never)]
pub(crate) fn next_answer(m: &mut Machine) -> Next {
    m.rewind();
    let saved = m.saved_words();
    let (id, position, template) = (TableId::from_term(saved[0]), saved[1].int_value() as usize, saved[2]);
    with_tables(m, |m, tables| {
        if position + 1 < tables[id].answers.found() {
            m.saved_words()[1] = Term::count(position + 1);
        } else {
            m.pop_choice();
        }
        return_answer(m, tables, id, position, template)
    })
}

/// Returns one answer of a complete table.
#[inline(always)]
pub(crate) fn return_answer(m: &mut Machine, tables: &Tables, id: TableId, position: usize, template: Term) -> Next {
    let table = &tables[id];
    let unified = unify_form(m, table.answers.forms.get(position), template.arguments());
    if table.is_conditional(position) {
        delay_answer(m, id, position, template);
    }
    m.proceed_if(unified)
}
