//! `table/1`. The clauses of a tabled predicate go to a worker, an ordinary predicate that is compiled like any other,
//! and the predicate itself gets one clause that looks in the tables:
//!
//! ```text
//! :- table path/2.          path(A, B) :- '$$tabled'(path(A, B), 'path tabled'(A, B)).
//!
//! :- table cost(_, sum).    cost(A, B) :- '$$tabled'(cost(A, *), 'cost tabled'(A, V), V, 'cost/2 update'), B = V.
//!                           'cost/2 update'(Old, New, Best) :- Best is Old + New.
//! ```
//!
//! A predicate whose only mode is `min` or `max` needs no update predicate, as the tables compare the values
//! themselves.

use std::cmp::Ordering;

use ferrolog_builtins::{apply_predicate_options, declared_with_options, set_table_options};
use ferrolog_engine::Machine;
use ferrolog_engine::database::{ModuleId, Origin, PredicateId, Role, TableOptions, check_unsealed};
use ferrolog_engine::flags::changed_flag;
use ferrolog_loader::{declared_items, note_declaration, note_move};
use ferrolog_term::{Atom, Fallible, Functor, Heap, Solved, Term, names};

use crate::abolish::abolish_matching;
use crate::call::MODED;

pub(crate) fn table(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, spec, options) in declared_with_options(m, arguments[0])? {
        let is_indicator = spec.as_struct::<2>(names::SLASH).or(spec.as_struct(names::DOUBLE_SLASH)).is_some();
        let (module, functor) =
            if is_indicator { m.expect_indicator(spec, module)? } else { (module, m.expect_head(spec)?) };
        let modes = spec.arguments().filter(|_| !is_indicator);
        let updates = modes.map(|mode| update(m, mode)).collect::<Fallible<Vec<_>>>()?;
        let id = wrap(m, module, functor, &updates)?;
        note_declaration(m, id);
        for (flag, option) in
            [("table_incremental", TableOptions::INCREMENTAL), ("table_subsumptive", TableOptions::SUBSUMPTIVE)]
        {
            if changed_flag(m, flag) == Some(names::TRUE.into()) && !m.loading_library() {
                set_table_options(m, id, option, true);
            }
        }
        apply_predicate_options(m, id, &options)?;
    }
    Ok(true)
}

pub(crate) fn untable(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, spec) in declared_items(m, arguments[0], m.context)? {
        let (module, functor) = m.expect_indicator(spec, module)?;
        if let Some(id) = m.database.visible(module, functor) {
            check_unsealed(m, id)?;
            make_untabled(m, id);
        }
    }
    Ok(true)
}

/// Makes a predicate an ordinary one again, if it is tabled.
pub(crate) fn make_untabled(m: &mut Machine, id: PredicateId) {
    if let Role::Tabled(worker) = m.database.predicate(id).role {
        forget(m, id);
        m.database.update(id, |predicate| predicate.role = Role::Plain);
        move_clauses(m, worker, id);
        m.database.update(worker, |predicate| predicate.role = Role::Plain);
        m.database.undefine(worker);
    }
}

/// Erases the clause of a tabled predicate, and abolishes its tables.
fn forget(m: &mut Machine, id: PredicateId) {
    m.erase_all(id);
    let general = m.heap.skeleton(m.database.predicate(id).functor);
    abolish_matching(m, id, general);
}

/// Hands a predicate's clauses to another, with the properties that go with them.
fn move_clauses(m: &mut Machine, from: PredicateId, to: PredicateId) {
    let source = m.database.predicate(from);
    let clauses: Vec<_> = source.clauses().cloned().collect();
    let properties = (source.dynamic, source.single_sided, source.file, source.table_options);
    m.database.update(from, |source| (source.dynamic, source.single_sided) = (false, false));
    m.database
        .update(to, |target| (target.dynamic, target.single_sided, target.file, target.table_options) = properties);
    for clause in clauses {
        let [head, body] = clause.load(m);
        let head = m.head_for(to, head);
        let loaded = clause.place.zip(clause.owner).map(|(place, owner)| Origin::Loaded { place, owner });
        m.attach_clause(to, [head, body], clause.module, loaded.unwrap_or(Origin::Generated));
        m.erase(&clause);
    }
    note_move(m, from, to);
}

/// A goal that combines two values of a moded argument.
#[derive(Clone, Copy)]
struct Update {
    /// The old value, the new one, and the result.
    values: [Term; 3],
    goal: Term,
    /// For `min` and `max`, how the old value compares with the new when it is kept.
    extreme: Option<Ordering>,
}

/// What a mode does; nothing for an argument that is part of the key.
fn update(m: &mut Machine, mode: Term) -> Fallible<Option<Update>> {
    let Some(functor) = mode.functor() else {
        return if mode.is_var() { Ok(None) } else { Err(m.domain_error("tabled_mode", mode)) };
    };
    let values @ [old, new, result] = [(); 3].map(|()| m.new_var());
    let [keep, replace] = [old, new].map(|value| m.structure(names::EQUALS, [result, value]));
    let keep_if = |m: &mut Machine, condition: Term| {
        let kept = m.structure(names::ARROW, [condition, keep]);
        m.structure(names::SEMICOLON, [kept, replace])
    };
    let mut extreme = None;
    let goal = match (&*m.atoms.shared_name(functor.name()), mode.arguments().next().filter(|_| functor.arity() == 1)) {
        ("index" | "+", None) => return Ok(None),
        ("first" | "-", None) => keep,
        ("last", None) => replace,
        (name @ ("min" | "max"), None) => {
            let (order, test) =
                if name == "min" { (Ordering::Less, names::BEFORE) } else { (Ordering::Greater, names::AFTER) };
            extreme = Some(order);
            let condition = m.structure(test, [old, new]);
            keep_if(m, condition)
        }
        ("sum", None) => {
            let sum = m.structure(names::PLUS, [old, new]);
            m.structure(names::IS, [result, sum])
        }
        ("lattice", Some(join)) => named_goal(m, join, &values)?,
        ("po", Some(order)) => named_goal(m, order, &[old, new]).map(|condition| keep_if(m, condition))?,
        _ => return Err(m.domain_error("tabled_mode", mode)),
    };
    Ok(Some(Update { values, goal, extreme }))
}

/// A call of the predicate that `name` gives as `Name`, `Name/Arity` or a head.
fn named_goal(m: &mut Machine, name: Term, arguments: &[Term]) -> Fallible<Term> {
    let qualifier = name.as_struct(names::COLON);
    let name = qualifier.map_or(name, |[_, inner]| inner.deref());
    let functor = match name.as_struct::<2>(names::SLASH) {
        Some(_) => m.expect_indicator(name, m.context)?.1,
        None => m.expect_callable(name)?,
    };
    if !name.is_atom() && functor.arity() != arguments.len() {
        return Err(m.domain_error("lattice_arity", name));
    }
    let goal = m.compound(functor.name(), arguments);
    Ok(qualifier.map_or(goal, |[module, _]| m.structure(names::COLON, [module, goal])))
}

/// One term for several values.
fn bundle(heap: &mut Heap, values: &[Term]) -> Term {
    if let [only] = values { *only } else { heap.compound(names::MINUS, values) }
}

fn helper(m: &mut Machine, module: ModuleId, name: &str, arity: usize, role: Role) -> Fallible<PredicateId> {
    let functor = Functor::new(m.atoms.intern(name), arity);
    let id = m.own_predicate(module, functor)?;
    check_unsealed(m, id)?;
    m.database.update(id, |predicate| predicate.role = role);
    Ok(id)
}

/// Makes a predicate tabled. `updates` has an entry for each argument, or is empty.
fn wrap(m: &mut Machine, module: ModuleId, functor: Functor, updates: &[Option<Update>]) -> Fallible<PredicateId> {
    let (id, name) = (m.own_predicate(module, functor)?, m.atoms.shared_name(functor.name()));
    check_unsealed(m, id)?;
    let worker = helper(m, module, &format!("{name} tabled"), functor.arity(), Role::Worker(id))?;
    if m.database.predicate(id).role == Role::Tabled(worker) {
        forget(m, id);
    } else {
        move_clauses(m, id, worker);
        m.database.update(id, |predicate| predicate.role = Role::Tabled(worker));
    }
    let head = m.skeleton(functor);
    let body = match updates.iter().flatten().copied().collect::<Vec<_>>()[..] {
        [] => {
            let work = m.head_for(worker, head);
            m.structure(names::TABLED, [head, work])
        }
        [Update { extreme: Some(order), .. }] => {
            moded_body(m, head, worker, (names::TABLED_EXTREME, Term::int(order as i64)), updates)
        }
        ref moded => {
            let combiner = helper(m, module, &format!("{name}/{} update", functor.arity()), 3, Role::Auxiliary)?;
            define_combiner(m, combiner, moded);
            let closure = m.database.predicate(combiner).functor.name();
            moded_body(m, head, worker, (names::TABLED, closure.into()), updates)
        }
    };
    m.attach_clause(id, [head, body], module, Origin::Generated);
    Ok(id)
}

fn define_combiner(m: &mut Machine, id: PredicateId, updates: &[Update]) {
    let values =
        [0, 1, 2].map(|index| bundle(m, &updates.iter().map(|update| update.values[index]).collect::<Vec<_>>()));
    let head = m.heap.structure(m.database.predicate(id).functor.name(), values);
    let goals = updates.iter().rev().map(|update| update.goal);
    let body = goals.reduce(|rest, goal| m.structure(names::COMMA, [goal, rest])).unwrap_or(names::TRUE.into());
    m.erase_all(id);
    m.attach_clause(id, [head, body], m.database.predicate(id).module, Origin::Generated);
}

/// The body that calls `builtin`, with `update` for its last argument.
fn moded_body(
    m: &mut Machine,
    head: Term,
    worker: PredicateId,
    (builtin, update): (Atom, Term),
    updates: &[Option<Update>],
) -> Term {
    let (mut keys, mut inputs): (Vec<Term>, Vec<Term>) = head.arguments().map(|argument| (argument, argument)).unzip();
    let (mut wanted, mut found) = (Vec::new(), Vec::new());
    for position in (0..updates.len()).filter(|&position| updates[position].is_some()) {
        wanted.push(std::mem::replace(&mut keys[position], MODED));
        inputs[position] = m.new_var();
        found.push(inputs[position]);
    }
    let worker = m.database.predicate(worker).functor.name();
    let (wanted, found) = (bundle(m, &wanted), bundle(m, &found));
    let name = head.functor().map_or(worker, Functor::name);
    let arguments = [m.compound(name, &keys), m.compound(worker, &inputs), found, update];
    let goals = [m.structure(builtin, arguments), m.structure(names::EQUALS, [wanted, found])];
    m.structure(names::COMMA, goals)
}
