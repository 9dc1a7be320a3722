//! Variant tabling: SLG resolution with local scheduling (Chen and Warren), on copied continuations (Desouter, van
//! Dooren and Schrijvers, "Tabling as a Library with Delimited Control").
//!
//! A call is looked up by its canonical form. Its *template* is the tuple of its variables, and an answer is an
//! instance of that.
//!
//! - If there is no table, the call is a *generator*: it runs the clauses under a frame that records each answer and
//!   fails, and under a choice point that schedules the rest.
//! - If the table is incomplete, the call is a *consumer*: its frames, up to the one that records its own table's
//!   answers, are copied, and it fails.
//! - If the table is complete, its answers are returned one by one.
//!
//! When a generator's choice point is reached and it depends on no older table, consumers are resumed with the answers
//! that they have not had until there are none, and its tables are complete. Otherwise its caller becomes a consumer.
//! No answer leaves an incomplete table, so no cut can remove a generator's choice point. An exception can, and then
//! the tables that are left incomplete are abolished.
//!
//! This crate must not know of constraints or of the tracer.

mod answers;
mod declare;
mod extension;
mod store;
mod tries;

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::hooks::TablingHooks;
use ferrolog_engine::machine::{Extension, load_suspension, resume_suspension, suspend_until};
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{Fallible, Functor, Solved, Stop, Term, names};
use smallvec::SmallVec;

use self::answers::{same_form, unify_form};
use self::declare::make_untabled;
use self::extension::TableStore;
use self::store::{Action, Consumer, TableId};

pub(crate) use declare::abolish_all_tables;
pub(crate) use store::Tables;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("table(:)", declare::table).does(Effects::DECLARING),
    Builtin::det("untable(:)", declare::untable).does(Effects::CHANGES_CODE),
    Builtin::det("abolish_all_tables", abolish_all).does(Effects::STATE),
    Builtin::det("abolish_private_tables", abolish_all).does(Effects::STATE),
    Builtin::det("abolish_shared_tables", abolish_all).does(Effects::STATE),
    Builtin::det("abolish_module_tables(+)", abolish_module_tables).does(Effects::STATE),
    Builtin::det("abolish_table_subgoals(:)", abolish_table_subgoals).does(Effects::STATE),
    Builtin::nondet("tnot(0)", tabled_negation).does(Effects::STATE),
    Builtin::nondet("current_table(:,-)", current_table).does(Effects::READS_STATE),
    Builtin::control("$$tabled(?,0)", |m| enter(m, m.arguments(), None)).does(Effects::STATE),
    Builtin::control("$$tabled_extreme(?,0,?,+)", enter_moded).does(Effects::STATE),
    Builtin::control("$$tabled(?,0,?,3)", enter_moded).does(Effects::STATE),
];

/// Stands in a call for each moded argument.
const MODED: Term = Term::atom(names::TABLED);

/// Lends out the tables. `work` runs no Prolog.
#[inline(always)]
fn with_tables<R>(m: &mut Machine, work: impl FnOnce(&mut Machine, &mut Tables) -> R) -> R {
    let mut tables = match m.extensions.find_mut::<TableStore>().and_then(|store| store.tables.take()) {
        Some(tables) => tables,
        None => first_tables(m),
    };
    let result = work(m, &mut tables);
    // The slot is empty while the tables are lent out. Forgetting the `None` saves a call of the destructor.
    std::mem::forget(m.extensions.get_mut::<TableStore>().tables.replace(tables));
    result
}

/// Runs the body of a block with the tables.
#[inline(always)]
fn tabling_step(m: &mut Machine, step: impl FnOnce(&mut Machine, &mut Tables) -> Fallible<Next>) -> Next {
    with_tables(m, step).unwrap_or_else(|stop| m.divert(stop))
}

/// Abolishes the tables whose generators have just lost their choice points.
pub(crate) fn abandon_tables(m: &mut Machine) {
    if m.extensions.find::<TableStore>().is_some_and(TableStore::holds_code) {
        with_tables(m, |m, tables| {
            if tables.abandon(|choice| m.is_removed(choice)) {
                sweep(m, tables);
            }
        });
    }
}

#[cold]
fn first_tables(m: &mut Machine) -> Box<Tables> {
    m.extension::<TableStore>();
    Box::default()
}

fn sweep(m: &Machine, tables: &mut Tables) {
    if tables.has_retired() {
        tables.sweep(m.saved_for(next_answer).map(|saved| TableId::from_term(saved[0])));
    }
}

fn check_space(m: &mut Machine, tables: &Tables) -> Fallible<()> {
    let room =
        m.flags.table_space.unwrap_or(m.memory_limit()).saturating_sub(m.shared_bytes_without_tables().unwrap_or(0));
    // The second bound keeps the position of an answer within 32 bits.
    if tables.bytes() > room || tables.size > u32::MAX as usize { Err(m.resource_error("table_space")) } else { Ok(()) }
}

fn enter_moded(m: &mut Machine) -> Next {
    let [goal, worker, value, update] = m.arguments();
    enter(m, [goal, worker], Some([value, update]))
}

/// Calls a tabled goal. A moded one has a variable for its moded arguments, and an *update*: a closure that combines
/// two values, or for `min` and `max` the integer -1 or 1.
fn enter(m: &mut Machine, [goal, worker]: [Term; 2], moded: Option<[Term; 2]>) -> Next {
    let (module, goal) = (m.context, goal.deref());
    let entered = with_tables(m, |m, tables| {
        if tables.incremental.1 != m.database.incremental_change {
            let (stale, _) = std::mem::replace(&mut tables.incremental, (Vec::new(), m.database.incremental_change));
            stale.into_iter().for_each(|id| tables.abolish(id));
            sweep(m, tables);
        }
        m.canonicalise([module.to_term(), goal].into_iter(), &mut tables.form)?;
        let variables = &tables.form.variables;
        if variables.len() >= Functor::MAX_ARITY {
            return Err(m.representation_error("max_arity"));
        }
        let shape = Functor::new(names::TUPLE, variables.len() + usize::from(moded.is_some()));
        let template = m.build(shape, |index, _| {
            variables.get(index).copied().or(moded.map(|[value, _]| value)).unwrap_or(Term::NIL)
        });
        match tables.find() {
            Some(id) if tables[id].progress.is_none() => Ok(Some(return_answers(m, tables, id, template))),
            Some(id) => consume(m, tables, id, template).map(|()| Some(m.fail())),
            None => generate(m, tables, goal, template, moded.map(|[_, update]| update)).map(|()| None),
        }
    });
    match entered {
        Ok(next) => next.unwrap_or_else(|| m.call(worker, module)),
        Err(stop) => m.divert(stop),
    }
}

/// Makes the table for the call in [`Tables::form`], and the frame and choice point under which its clauses run.
fn generate(m: &mut Machine, tables: &mut Tables, goal: Term, template: Term, update: Option<Term>) -> Fallible<()> {
    check_space(m, tables)?;
    let id = tables.open(m.bags.depth());
    let predicate = goal.functor().and_then(|functor| m.database.find(m.context, functor));
    if predicate.is_some_and(|predicate| m.database.predicate(predicate).incremental) {
        tables.incremental.0.push(id);
    }
    m.push_choice(schedule, [id.to_term(), template]);
    tables.start_generator(id, m.barrier());
    let detail = match update {
        Some(update) if update.deref().is_small_int() => update.deref(),
        Some(update) => m.qualified(m.context, update),
        None if template.is_atom() => m.barrier(),
        None => Term::NIL,
    };
    m.push_frame(answered, [id.to_term(), template, detail]);
    Ok(())
}

/// Records an answer. The last value of the frame is the update of a moded table, and a cut barrier for a ground call.
#[inline(never)]
fn answered(m: &mut Machine) -> Next {
    let [id, template, detail] = m.pop_frame();
    let id = TableId::from_term(id);
    if detail.is_compound() || detail.is_small_int() {
        return aggregate(m, id, template, detail);
    }
    tabling_step(m, |m, tables| {
        let (answers, form) = tables.answers_and_form(id);
        m.canonicalise(template.arguments(), form)?;
        if answers.insert(&form.cells) {
            tables.note_answer(id);
            check_space(m, tables)?;
        }
        if detail != Term::NIL {
            // A ground call has no other answer. Cleanup handlers that the cut wakes run before the failure.
            m.cut(detail);
            return Ok(m.call_later(names::FAIL.into(), ModuleId::SYSTEM));
        }
        Ok(m.fail())
    })
}

/// Records an answer of a moded table, or if its key has one, applies `update` to the old value and the new.
fn aggregate(m: &mut Machine, id: TableId, template: Term, update: Term) -> Next {
    tabling_step(m, |m, tables| {
        let (answers, form) = tables.answers_and_form(id);
        let width = template.arguments().len() - 1;
        m.canonicalise(template.arguments().take(width), form)?;
        let Some(key) = answers.find(&form.cells) else {
            let key = SmallVec::<[Term; 8]>::from_slice(&form.cells);
            m.canonicalise(template.arguments(), form)?;
            answers.insert(&key);
            answers.set_best(None, &form.cells);
            tables.note_answer(id);
            return check_space(m, tables).map(|()| m.fail());
        };
        let old = m.new_var();
        let mut parts: SmallVec<[Term; 8]> = template.arguments().collect();
        let new = std::mem::replace(&mut parts[width], old);
        unify_form(m, answers.best(key), parts.iter().copied());
        if let Some(direction) = update.as_small_int() {
            let is_kept = m.compare(old, new) == direction.cmp(&0);
            return if is_kept { Ok(m.fail()) } else { replace_best(m, tables, id, key, template) };
        }
        let combined = m.new_var();
        parts[width] = combined;
        let better = m.compound(names::TUPLE, &parts);
        m.push_frame(updated, [id.to_term(), Term::count(key), better]);
        m.context = ModuleId::SYSTEM;
        Ok(m.jump(|m| m.call_closure(m.arguments[0], 1..4, m.context), &[update, old, new, combined]))
    })
}

fn updated(m: &mut Machine) -> Next {
    let [id, key, answer] = m.pop_frame();
    let (id, key) = (TableId::from_term(id), key.int_value() as usize);
    tabling_step(m, |m, tables| replace_best(m, tables, id, key, answer))
}

/// Makes `answer` the one for a key of a moded table, and fails.
fn replace_best(m: &mut Machine, tables: &mut Tables, id: TableId, key: usize, answer: Term) -> Fallible<Next> {
    let (answers, form) = tables.answers_and_form(id);
    m.canonicalise(answer.arguments(), form)?;
    if !same_form(answers.best(key), &form.cells) {
        answers.set_best(Some(key), &form.cells);
        tables.note_answer(id);
    }
    check_space(m, tables).map(|()| m.fail())
}

/// Makes the running call wait for the answers of an incomplete table.
fn consume(m: &mut Machine, tables: &mut Tables, id: TableId, template: Term) -> Fallible<()> {
    let bags = m.bags.depth();
    let suspended =
        suspend_until(m, answered, template).map(|(suspension, owner)| (suspension, TableId::from_term(owner)));
    // Solutions that came later would be too late for a `findall/3` or a nested query that had ended.
    let Some((suspension, owner)) = suspended.filter(|(_, owner)| tables.progress(*owner).bags == bags) else {
        let (module, goal) = call_of(m, tables, id);
        let goal = m.qualified(module, goal);
        return Err(m.permission_error("collect", "incomplete_table", goal));
    };
    tables.add_consumer(id, Consumer { suspension, owner, consumed: 0 });
    check_space(m, tables)
}

/// The alternative of a generator.
fn schedule(m: &mut Machine) -> Next {
    m.rewind();
    let (id, template) = (TableId::from_term(m.saved_words()[0]), m.saved_words()[1]);
    tabling_step(m, |m, tables| match tables.next_action(id) {
        Action::Feed(table) => {
            m.push_choice(next_consumer, [table.to_term(), Term::int(0)]);
            Ok(m.fail())
        }
        Action::Return => {
            m.pop_choice();
            Ok(return_answers(m, tables, id, template))
        }
        Action::Wait => {
            // The generator ends only after this, so that an error here abandons its table.
            consume(m, tables, id, template)?;
            tables.end_generator();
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
        let mut consumers = tables.progress(id).consumers.iter().enumerate().skip(from);
        match consumers.find(|(_, consumer)| consumer.consumed < found) {
            Some((index, consumer)) => {
                m.saved_words()[1] = Term::count(index + 1);
                let loaded = load_suspension(m, &consumer.suspension);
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
        let table = &mut tables[id];
        let consumer = &mut table.progress.as_mut().expect("a table is fed while it is incomplete").consumers[index];
        let Some((answer, consumed)) = table.answers.next(consumer.consumed) else {
            m.pop_choice();
            return m.fail();
        };
        consumer.consumed = consumed;
        let template = resume_suspension(m, &consumer.suspension, loaded);
        let unified = unify_form(m, answer, template.arguments());
        m.proceed_if(unified)
    })
}

/// Returns the answers of a complete table.
#[inline]
fn return_answers(m: &mut Machine, tables: &Tables, id: TableId, template: Term) -> Next {
    let answers = &tables[id].answers;
    if answers.found() > 1 {
        m.push_choice(next_answer, [id.to_term(), Term::int(1), template]);
    }
    let unified = answers.next(0).is_some_and(|(answer, _)| unify_form(m, answer, template.arguments()));
    m.proceed_if(unified)
}

#[inline(never)]
fn next_answer(m: &mut Machine) -> Next {
    m.rewind();
    let saved = m.saved_words();
    let (id, position, template) = (TableId::from_term(saved[0]), saved[1].int_value() as usize, saved[2]);
    with_tables(m, |m, tables| {
        let answers = &tables[id].answers;
        let (answer, after) = answers.next(position).expect("the choice point goes with the last answer");
        if after < answers.found() {
            m.saved_words()[1] = Term::count(after);
        } else {
            m.pop_choice();
        }
        let unified = unify_form(m, answer, template.arguments());
        m.proceed_if(unified)
    })
}

/// The module and a copy of the goal of a table.
fn call_of(m: &mut Machine, tables: &Tables, id: TableId) -> (ModuleId, Term) {
    let parts = [m.new_var(), m.new_var()];
    unify_form(m, &tables[id].call, parts.into_iter());
    let [module, mut goal] = parts.map(Term::deref);
    if let Some(call) = goal.as_compound() {
        goal = m
            .build(call.functor(), |index, fresh| Some(call.arg(index)).filter(|&part| part != MODED).unwrap_or(fresh));
    }
    (ModuleId::from_term(module), goal)
}

/// Abolishes the tables, or only those of `module` whose goals unify with `pattern`.
fn abolish_where(m: &mut Machine, module: Option<ModuleId>, pattern: Option<Term>) {
    with_tables(m, |m, tables| {
        for id in tables.listed() {
            let checkpoint = m.checkpoint();
            let doomed = module.is_none_or(|module| {
                let (owner, goal) = call_of(m, tables, id);
                owner == module && pattern.is_none_or(|pattern| m.can_unify(pattern, goal))
            });
            m.roll_back(checkpoint);
            if doomed {
                tables.abolish(id);
            }
        }
        sweep(m, tables);
    });
}

fn abolish_all(m: &mut Machine, _: &[Term]) -> Solved {
    abolish_all_tables(m);
    Ok(true)
}

fn abolish_module_tables(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_atom(arguments[0])?;
    if let Some(module) = m.database.find_module(name) {
        abolish_where(m, Some(module), None);
    }
    Ok(true)
}

/// The module whose tables a goal would use, and the goal without its prefix.
fn tabled_goal(m: &mut Machine, goal: Term) -> (ModuleId, Term) {
    let (module, goal) = m.strip_module(goal, m.context);
    let predicate = goal.functor().and_then(|functor| m.database.visible(module, functor));
    (predicate.map_or(module, |id| m.database.predicate(id).module), goal)
}

fn abolish_table_subgoals(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, goal) = tabled_goal(m, arguments[0]);
    m.expect_callable(goal)?;
    abolish_where(m, Some(module), Some(goal));
    Ok(true)
}

/// `current_table/2`: the table of a variant of the goal, or of every goal if that is unbound.
fn current_table(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, pattern) = tabled_goal(m, arguments[0]);
    let solutions = with_tables(m, |m, tables| -> Fallible<Vec<Term>> {
        let ids = match pattern.is_var() {
            true => tables.listed(),
            false => m
                .canonicalise([module.to_term(), pattern].into_iter(), &mut tables.form)
                .map(|()| tables.find())?
                .into_iter()
                .collect(),
        };
        let calls: Vec<_> = ids.into_iter().map(|id| (call_of(m, tables, id), id)).collect();
        let own = calls.into_iter().filter(|((owner, _), _)| *owner == module);
        Ok(own.map(|((_, goal), id)| m.cons(goal, id.to_term())).collect())
    })?;
    let pattern = m.cons(pattern, arguments[1]);
    m.solutions(pattern, &solutions)
}

/// `tnot/1` for stratified programs. It goes through `findall/3`, which refuses a table that cannot be completed first.
fn tabled_negation(m: &mut Machine, arguments: &[Term]) -> Solved {
    let goal = m.qualified(m.context, arguments[0]);
    let none = m.structure(names::FINDALL, [Term::NIL, goal, Term::NIL]);
    Err(Stop::Call(m.qualified(ModuleId::SYSTEM, none)))
}

/// The built-ins of this crate, by topic.
pub const TOPICS: &[&[Builtin]] = &[BUILTINS, tries::BUILTINS];

/// What the lower layers ask of tabling.
pub const HOOKS: TablingHooks =
    TablingHooks { abandon: abandon_tables, abolish_all: abolish_all_tables, untable: make_untabled, answered };
