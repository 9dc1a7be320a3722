//! Adding, finding and removing clauses.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Builtin;
use crate::database::{Clause, Cursor, Definition, Dispatch, End, ModuleId, Origin, PredicateId, is_iso_core};
use crate::effects::{Effects, Operand};
use crate::machine::Block;
use crate::term::{Compound, names};
use crate::{Fallible, Machine, Next, Solved, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("assert(:)", |m, a| assert(m, a[0], End::Back))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::det("assertz(:)", |m, a| assert(m, a[0], End::Back))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::det("asserta(:)", |m, a| assert(m, a[0], End::Front))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::control("clause(:,?)", |m| m.attempt(clause)).does(Effects::READS_CLAUSES),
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
    match m.plain_dynamic(clause, m.context) {
        Some(id) => {
            m.ensure_program_space(0)?;
            m.attach_clause(id, [clause, names::TRUE.into()], m.context, Origin::Asserted(end))
        }
        None => m.add_clause(clause, m.context, Origin::Asserted(end))?,
    };
    Ok(true)
}

impl Machine {
    /// The clauses of `predicate` that may match `head`.
    pub(super) fn candidates_for(&mut self, predicate: PredicateId, head: Term) -> Cursor {
        self.candidates(predicate, head.as_compound().map_or(&[], Compound::cells))
    }

    /// Finds the next clause that unifies with `head` and `body`, the first two of `saved`. If others may follow, it
    /// leaves a choice point for `retry` that holds `saved` and the cursor.
    pub(crate) fn next_match(&mut self, mut cursor: Cursor, saved: &[Term], retry: Block) -> Option<Rc<Clause>> {
        while let Some(clause) = cursor.next() {
            let checkpoint = self.checkpoint();
            if self.unify_clause(clause, saved[0], saved[1]) {
                match cursor.has_next() {
                    true => cursor.save(self, checkpoint, retry, saved),
                    false => self.commit(checkpoint),
                }
                return Some(clause.clone());
            }
            self.roll_back(checkpoint);
        }
        None
    }

    /// Unifies a clause with `body`, and with `head`, which has the functor of its predicate.
    #[inline]
    pub(super) fn unify_clause(&mut self, clause: &Clause, head: Term, body: Term) -> bool {
        if clause.is_datum {
            let arguments = head.deref().arguments();
            return self.unify_arguments(clause.term(), arguments) && self.unify_in_line(body, names::TRUE.into());
        }
        let [own_head, own_body] = self.clause_parts(clause);
        self.unify(own_head, head) && self.unify(own_body, body)
    }

    /// A copy of a clause's head and body. The body is qualified if it runs in another module than the head's.
    pub fn clause_parts(&mut self, clause: &Clause) -> [Term; 2] {
        let [head, body] = clause.load(self);
        let elsewhere = clause.is_rule() && clause.module != self.database.predicate(clause.predicate).module;
        [head, if elsewhere { self.qualified(clause.module, body) } else { body }]
    }

    /// The predicate whose clauses `clause/2` shows for `head`, and the head without its module.
    pub(super) fn readable_predicate(&mut self, head: Term) -> Fallible<(Option<PredicateId>, Term)> {
        let (module, head) = self.strip_module(head, self.context);
        let functor = self.expect_head(head)?;
        let Some(id) = self.resolve(module, functor)? else { return Ok((None, head)) };
        let home = self.database.home(id);
        let (predicate, is_protected) =
            (self.database.predicate(home), self.flags.syntax.iso || self.flags.protects_code);
        let private = matches!(predicate.definition, Definition::Builtin(_))
            || (!predicate.dynamic && is_protected && !self.database.module(self.context).is_library)
            || (predicate.module != module
                && !predicate.dynamic
                && is_iso_core(self.atoms.name(functor.name()), functor.arity()));
        if private {
            let indicator = self.indicator_of(id);
            return Err(self.permission_error("access", "private_procedure", indicator));
        }
        Ok((Some(home), self.head_for(home, head)))
    }
}

fn clause(m: &mut Machine) -> Fallible<Next> {
    let [head, body] = m.arguments().map(Term::deref);
    let (predicate, head) = m.readable_predicate(head)?;
    if !body.is_var() {
        m.expect_callable(body)?;
    }
    let cursor = predicate.map_or(Cursor::SPENT, |predicate| m.candidates_for(predicate, head));
    Ok(search::<false>(m, cursor, [head, body]))
}

/// The solutions of `clause/2`, or with `ERASE` of `retract/1`.
fn search<const ERASE: bool>(m: &mut Machine, cursor: Cursor, parts: [Term; 2]) -> Next {
    fn retry<const ERASE: bool>(m: &mut Machine) -> Next {
        let (cursor, saved) = Cursor::restore(m);
        search::<ERASE>(m, cursor, [saved[0], saved[1]])
    }
    let Some(clause) = m.next_match(cursor, &parts, retry::<ERASE>) else { return m.fail() };
    if ERASE {
        m.erase(&clause);
    }
    m.proceed()
}

fn retract(m: &mut Machine) -> Fallible<Next> {
    let (cursor, parts) = retractable(m, m.arguments[0])?;
    Ok(search::<true>(m, cursor, parts))
}

/// The clauses that `retract/1` may find for `pattern`, and its head and body.
fn retractable(m: &mut Machine, pattern: Term) -> Fallible<(Cursor, [Term; 2])> {
    if let Some(id) = m.plain_dynamic(pattern.deref(), m.context) {
        return Ok((m.candidates_for(id, pattern.deref()), [pattern, names::TRUE.into()]));
    }
    let (module, term) = m.strip_module(pattern, m.context);
    let [head, body] = term.as_struct(names::NECK).unwrap_or([term, names::TRUE.into()]);
    let (module, head) = m.strip_module(head, module);
    let functor = m.expect_head(head)?;
    let Some(id) = m.database.visible(module, functor) else { return Ok((Cursor::SPENT, [head, body])) };
    let home = m.database.home(id);
    if !m.database.predicate(home).dynamic {
        return Err(m.static_procedure_error(id));
    }
    let head = m.head_for(home, head);
    Ok((m.candidates_for(home, head), [head, body]))
}

impl Machine {
    /// `once(retract(Pattern))`. Returns none, having done nothing, for an error or a match that would wake a goal.
    pub(crate) fn retract_first(&mut self, pattern: Term) -> Option<bool> {
        let (cursor, [head, body]) = retractable(self, pattern).ok()?;
        let found = self.first_match(cursor, |m, clause| Some(m.unify_clause(clause, head, body)))?;
        Some(found.inspect(|clause| self.erase(clause)).is_some())
    }

    /// The first solution of a predicate. Returns none, having done nothing, if that is not to be had from facts alone.
    pub(crate) fn first_fact(&mut self, mut id: PredicateId, arguments: &[Term]) -> Option<bool> {
        while let Dispatch::Forward(target) = self.database.predicate(id).dispatch {
            id = target;
        }
        let Dispatch::Interpret = self.database.predicate(id).dispatch else { return None };
        let cursor = self.candidates(id, arguments);
        let found =
            self.first_match(cursor, |m, clause| (!clause.is_rule()).then(|| m.unify_fact(clause, arguments)))?;
        Some(found.is_some())
    }

    /// The first clause that `unify` accepts, if any. Gives up where that does, or where it wakes a goal.
    #[inline(always)]
    fn first_match<'clause>(
        &mut self,
        mut cursor: Cursor,
        unify: impl Fn(&mut Machine, &Clause) -> Option<bool>,
    ) -> Option<Option<&'clause Rc<Clause>>> {
        while let Some(clause) = cursor.next() {
            let checkpoint = self.checkpoint();
            let unified = unify(self, clause);
            if unified == Some(true) && !self.has_pending() {
                self.commit(checkpoint);
                return Some(Some(clause));
            }
            self.roll_back(checkpoint);
            if unified != Some(false) {
                return None;
            }
        }
        Some(None)
    }
}

fn retractall(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, head) = m.strip_module(arguments[0], m.context);
    let functor = m.expect_head(head)?;
    let visible = m.database.visible(module, functor).map(|id| m.database.home(id));
    let dynamic = visible.filter(|&id| m.database.predicate(id).dynamic);
    let id = dynamic.map_or_else(|| m.dynamic_predicate(module, functor), Ok)?;
    let head = m.head_for(id, head);
    let (mut cursor, mut doomed) = (m.candidates_for(id, head), SmallVec::<[_; 4]>::new());
    while let Some(clause) = cursor.next() {
        let checkpoint = m.checkpoint();
        let body = m.new_var();
        doomed.extend(m.unify_clause(clause, head, body).then(|| clause.clone()));
        m.roll_back(checkpoint);
    }
    if doomed.len() == m.database.predicate(id).clause_count() {
        m.database.drop_indexes(id, m.choice_top());
    }
    doomed.iter().for_each(|clause| m.erase(clause));
    Ok(true)
}

fn abolish(m: &mut Machine, indicator: Term) -> Solved {
    let (module, functor) = m.expect_indicator(indicator, m.context)?;
    let Some(visible) = m.database.visible(module, functor) else { return Ok(true) };
    let predicate = m.database.predicate(m.database.home(visible));
    if !predicate.dynamic && (m.flags.syntax.iso || predicate.module == ModuleId::SYSTEM) {
        return Err(m.static_procedure_error(visible));
    }
    // Of an import only the link goes, and what a module inherits is not its to abolish.
    let Some(id) = m.database.find(module, functor) else { return Ok(true) };
    if matches!(m.database.predicate(id).definition, Definition::Clauses | Definition::Imported(_)) {
        m.check_unsealed(id)?;
        m.untable(id);
        m.database.drop_indexes(id, m.choice_top());
        m.erase_all(id);
        m.database.undefine(id);
    }
    Ok(true)
}
