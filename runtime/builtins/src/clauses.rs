//! Adding, finding and removing clauses.

use ferrolog_engine::database::{
    Cursor, Definition, End, ModuleId, Origin, PredicateId, check_erasable, check_unsealed, is_iso_core, retractable,
};
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_loader::check_import_is_own;
use ferrolog_term::{Fallible, Solved, Term, names};
use smallvec::SmallVec;

use crate::listeners::{confirm_assertion, notify, retract_clause};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("assert(:)", |m, a| assert(m, a[0], End::Back))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::det("assertz(:)", |m, a| assert(m, a[0], End::Back))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::det("asserta(:)", |m, a| assert(m, a[0], End::Front))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::control("clause(:,?)", |m| m.attempt(clause))
        .does(Effects::READS_CLAUSES)
        .depends_on(&[(0, Operand::Inspected)]),
    Builtin::control("retract(:)", |m| m.attempt(retract))
        .does(Effects::READS_CLAUSES.and(Effects::CHANGES_CLAUSES))
        .depends_on(&[(0, Operand::Erased)]),
    Builtin::det("retractall(:)", retractall)
        .does(Effects::READS_CLAUSES.and(Effects::CHANGES_CLAUSES))
        .depends_on(&[(0, Operand::Erased)]),
    Builtin::det("abolish(:)", |m, a| abolish(m, a[0]))
        .does(Effects::CHANGES_CODE)
        .depends_on(&[(0, Operand::Redeclared)]),
    Builtin::det("abolish(:,+)", |m, a| {
        let indicator = m.compound(names::SLASH, a);
        abolish(m, indicator)
    })
    .does(Effects::CHANGES_CODE),
];

fn assert(m: &mut Machine, clause: Term, end: End) -> Solved {
    let added = match m.plain_dynamic(clause, m.context) {
        Some(id) => {
            m.ensure_clause_space()?;
            m.attach_clause(id, [clause, names::TRUE.into()], m.context, Origin::Asserted(end))
        }
        None => m.add_clause(clause, m.context, Origin::Asserted(end))?,
    };
    confirm_assertion(m, &added)
}

/// The predicate whose clauses `clause/2` shows for `head`, and the head without its module.
pub(crate) fn readable_predicate(m: &mut Machine, head: Term) -> Fallible<(Option<PredicateId>, Term)> {
    let (module, head) = m.strip_module(head, m.context);
    let functor = m.expect_head(head)?;
    let Some(id) = m.resolve(module, functor)? else { return Ok((None, head)) };
    let home = m.database.home(id);
    let (predicate, is_protected) = (m.database.predicate(home), m.syntax.iso || m.flags.protects_code);
    let private = matches!(predicate.definition, Definition::Builtin(_))
        || (!predicate.dynamic && is_protected && !m.database.module(m.context).is_library)
        || (predicate.module != module
            && !predicate.dynamic
            && is_iso_core(m.atoms.name(functor.name()), functor.arity()));
    if private {
        let indicator = m.indicator_of(id);
        return Err(m.permission_error("access", "private_procedure", indicator));
    }
    Ok((Some(home), m.head_for(home, head)))
}

fn clause(m: &mut Machine) -> Fallible<Next> {
    let [head, body] = m.arguments().map(Term::deref);
    let (predicate, head) = readable_predicate(m, head)?;
    if !body.is_var() {
        m.expect_callable(body)?;
    }
    let cursor = predicate.map_or(Cursor::SPENT, |predicate| m.candidates_for(predicate, head));
    Ok(search::<false>(m, cursor, [head, body]))
}

/// The solutions of `clause/2`, or with `ERASE` of `retract/1`.
fn search<const ERASE: bool>(m: &mut Machine, cursor: Cursor, parts: [Term; 2]) -> Next {
    fn retry<const ERASE: bool>(m: &mut Machine) -> Next {
        let (cursor, saved) = Cursor::restore_array(m);
        search::<ERASE>(m, cursor, saved)
    }
    let Some(clause) = m.next_match(cursor, &parts, retry::<ERASE>) else { return m.fail() };
    if ERASE {
        return match check_erasable(m, &clause).and_then(|()| retract_clause(m, &clause)) {
            Ok(is_erased) => m.proceed_if(is_erased),
            Err(stop) => m.divert(stop),
        };
    }
    m.proceed()
}

fn retract(m: &mut Machine) -> Fallible<Next> {
    let (cursor, parts) = retractable(m, m.arguments[0])?;
    Ok(search::<true>(m, cursor, parts))
}

fn retractall(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, head) = m.strip_module(arguments[0], m.context);
    let functor = m.expect_head(head)?;
    let visible = m.database.visible(module, functor).map(|id| m.database.home(id));
    let dynamic = visible.filter(|&id| m.database.predicate(id).dynamic);
    let id = dynamic.map_or_else(|| m.dynamic_predicate(module, functor), Ok)?;
    if !m.database.predicate(id).has_listeners {
        return erase_matching(m, id, head);
    }
    let (action, pattern) = (m.atom("retractall"), m.qualified(m.database.predicate(id).module, head));
    let [start, end] = ["start", "end"].map(|name| m.term(name, &[pattern]));
    Ok(notify(m, id, action, start)? && erase_matching(m, id, head)? && notify(m, id, action, end)?)
}

fn erase_matching(m: &mut Machine, id: PredicateId, head: Term) -> Solved {
    let head = m.head_for(id, head);
    let (mut cursor, mut doomed) = (m.candidates_for(id, head), SmallVec::<[_; 4]>::new());
    while let Some(clause) = cursor.next() {
        let checkpoint = m.checkpoint();
        let body = m.new_var();
        if m.unify_clause_checked(clause, head, body).inspect_err(|_| m.commit(checkpoint))? {
            doomed.push(clause.clone());
        }
        m.roll_back(checkpoint);
    }
    if m.database.adoption.is_some() {
        doomed.iter().try_for_each(|clause| check_erasable(m, clause))?;
        m.adopt_asserted(id);
    }
    if doomed.len() == m.database.predicate(id).clause_count() {
        m.database.drop_indexes(id, m.choice_top());
    }
    for clause in &doomed {
        if !retract_clause(m, clause)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn abolish(m: &mut Machine, indicator: Term) -> Solved {
    let (module, functor) = m.expect_indicator(indicator, m.context)?;
    let Some(visible) = m.database.visible(module, functor) else { return Ok(true) };
    let predicate = m.database.predicate(m.database.home(visible));
    if !predicate.dynamic && (m.syntax.iso || predicate.module == ModuleId::SYSTEM) {
        return Err(m.static_procedure_error(visible));
    }
    // Of an import only the link goes, and what a module inherits is not its to abolish.
    let Some(id) = m.database.find(module, functor) else { return Ok(true) };
    if matches!(m.database.predicate(id).definition, Definition::Clauses | Definition::Imported(_)) {
        check_unsealed(m, id)?;
        let home = m.database.predicate(m.database.home(id));
        if m.database.adoption.is_some() && (home.dynamic || m.database.predicate(id).multifile) {
            let clauses: Vec<_> = home.clauses().cloned().collect();
            clauses.iter().try_for_each(|clause| check_erasable(m, clause))?;
        }
        check_import_is_own(m, id)?;
        (m.hooks.tabling.untable)(m, id);
        m.database.drop_indexes(id, m.choice_top());
        m.erase_all(id);
        m.database.undefine(id);
    }
    Ok(true)
}
