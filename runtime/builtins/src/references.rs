//! Clause references. One is a blob, and names its clause until that is erased.

use ferrolog_engine::database::{Clause, ClauseRef, Cursor, End, Origin, Role};
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_loader::file_atom;
use ferrolog_term::{BlobKind, Fallible, Solved, Stop, Term, names};

use crate::clauses::readable_predicate;
use crate::listeners::{confirm_assertion, retract_clause};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("assert(:,-)", |m, a| assert(m, a, End::Back))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::det("assertz(:,-)", |m, a| assert(m, a, End::Back))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::det("asserta(:,-)", |m, a| assert(m, a, End::Front))
        .does(Effects::CHANGES_CLAUSES)
        .depends_on(&[(0, Operand::Added)]),
    Builtin::control("clause(:,?,?)", |m| m.attempt(clause)).does(Effects::READS_CLAUSES),
    Builtin::semidet("$clause(:,?,+,?)", pending_clause).does(Effects::READS_CLAUSES),
    Builtin::nondet("nth_clause(:,-,-)", nth_clause).does(Effects::READS_CLAUSES),
    Builtin::nondet("clause_property(+,-)", clause_property).does(Effects::READS_CLAUSES),
    Builtin::semidet("erase(+)", erase).does(Effects::CHANGES_CLAUSES),
    Builtin::semidet("instance(+,?)", instance).does(Effects::READS_CLAUSES),
];

pub(crate) fn reference(m: &mut Machine, clause: &ClauseRef) -> Term {
    m.database.remember(clause);
    m.note_blob_growth(size_of::<(u64, ClauseRef)>());
    let is_record = m.database.predicate(clause.predicate).functor.name() == names::RECORDED;
    if is_record { BlobKind::Record } else { BlobKind::Clause }.term(clause.id())
}

/// The clause that `term` must refer to, unless it has been erased.
fn referent(m: &mut Machine, term: Term) -> Fallible<Option<ClauseRef>> {
    let id = term.blob_number(BlobKind::Clause).or(term.blob_number(BlobKind::Record));
    let id = id.ok_or_else(|| m.type_error("db_reference", term))?;
    Ok(m.database.recall(id))
}

fn assert(m: &mut Machine, arguments: &[Term], end: End) -> Solved {
    if !arguments[1].is_var() {
        return Err(m.uninstantiation_error(arguments[1]));
    }
    let clause = m.add_clause(arguments[0], m.context, Origin::Asserted(end))?;
    let reference = reference(m, &clause);
    Ok(confirm_assertion(m, &clause)? && m.unify(arguments[1], reference))
}

/// The head and body of a clause, under the name that the program gave it.
fn written_parts(m: &mut Machine, clause: &Clause) -> [Term; 2] {
    let [head, body] = m.clause_parts(clause);
    match m.database.predicate(clause.predicate).role {
        Role::Worker(tabled) => [m.head_for(tabled, head), body],
        Role::Plain | Role::Tabled(_) | Role::Auxiliary => [head, body],
    }
}

/// Unifies `pattern`, which may be qualified or unbound, with a head of the predicate of `clause`.
fn unify_head(m: &mut Machine, pattern: Term, clause: &Clause, head: Term) -> bool {
    let owner = m.database.predicate(clause.predicate).module;
    let (module, pattern) = m.strip_module(pattern, m.context);
    let qualify = pattern.as_struct::<2>(names::COLON).is_some() || (pattern.is_var() && module != owner);
    let head = if qualify { m.qualified(owner, head) } else { head };
    m.unify(pattern.as_goal(), head)
}

fn clause(m: &mut Machine) -> Fallible<Next> {
    let [head, body, given] = m.arguments().map(Term::deref);
    if given.is_var() {
        let (predicate, head) = readable_predicate(m, head)?;
        let cursor = predicate.map_or(Cursor::SPENT, |predicate| m.candidates_for(predicate, head));
        return Ok(search(m, cursor, [head, body, given]));
    }
    let Some(clause) = referent(m, given)? else { return Ok(m.fail()) };
    let [own_head, own_body] = written_parts(m, &clause);
    let unified = unify_head(m, head, &clause, own_head) && m.unify(body, own_body);
    Ok(m.proceed_if(unified))
}

/// `'$clause'/4` is like `clause/3` with a reference, and also reads the clauses that `transaction_updates/1` lists as
/// erased. Its last argument would be the variables of a frame.
fn pending_clause(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = arguments[2].blob_number(BlobKind::Clause).ok_or_else(|| m.type_error("db_reference", arguments[2]))?;
    if !arguments[3].is_var() {
        return Err(m.not_implemented("clause_bindings", arguments[3]));
    }
    let Some(clause) = m.database.recall_hidden(id) else { return Ok(false) };
    let [head, body] = written_parts(m, &clause);
    Ok(unify_head(m, arguments[0], &clause, head) && m.unify(arguments[1], body))
}

fn search(m: &mut Machine, cursor: Cursor, saved: [Term; 3]) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let (cursor, saved) = Cursor::restore_array(m);
        search(m, cursor, saved)
    }
    let Some(clause) = m.next_match(cursor, &saved, retry) else { return m.fail() };
    let reference = reference(m, &clause);
    let unified = m.unify(saved[2], reference);
    m.proceed_if(unified)
}

fn nth_clause(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (head, number, given) = (arguments[0], arguments[1], arguments[2]);
    if !given.is_var() {
        let Some(clause) = referent(m, given)? else { return Ok(false) };
        let earlier = m.database.predicate(clause.predicate).clauses().take_while(|other| other.id() != clause.id());
        let position = Term::count(earlier.count() + 1);
        let [own, _] = written_parts(m, &clause);
        let general = own.functor().map_or(own, |functor| m.skeleton(functor));
        return Ok(unify_head(m, head, &clause, general) && m.unify(number, position));
    }
    let (Some(predicate), _) = readable_predicate(m, head)? else { return Ok(false) };
    let numbered = (1..).map(Term::count).zip(m.database.predicate(predicate).clauses());
    let wanted = numbered.filter(|(position, _)| number.is_var() || *position == number);
    let mut solutions = Vec::new();
    for (position, clause) in wanted.map(|(position, clause)| (position, clause.clone())).collect::<Vec<_>>() {
        let reference = reference(m, &clause);
        solutions.push(m.cons(position, reference));
    }
    let pattern = m.cons(number, given);
    m.solutions(pattern, &solutions)
}

fn clause_property(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(clause) = referent(m, arguments[0])? else {
        let erased = m.atom("erased");
        return Ok(m.unify(arguments[1], erased));
    };
    let mut valued = Vec::new();
    if let Some(place) = clause.place {
        let file = file_atom(m, place.file);
        let source = clause.owner.map_or(file, |owner| file_atom(m, owner));
        valued.extend([("line_count", Term::int(place.line.into())), ("file", file), ("source", source)]);
    }
    let [head, _] = written_parts(m, &clause);
    let functor = m.expect_callable(head)?;
    let indicator = m.indicator(functor);
    valued.push(("predicate", m.qualified(m.database.predicate(clause.predicate).module, indicator)));
    valued.push(("module", m.database.module(clause.module).name.into()));
    let mut properties: Vec<Term> = valued.into_iter().map(|(name, value)| m.term(name, &[value])).collect();
    if !clause.is_rule() {
        properties.push(m.atom("fact"));
    }
    properties.retain(|&property| m.can_unify(property, arguments[1]));
    m.solutions(arguments[1], &properties)
}

fn erase(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(clause) = referent(m, arguments[0])? else { return Ok(false) };
    if !m.database.predicate(clause.predicate).dynamic {
        return Err(m.permission_error("clause", "erase", arguments[0]));
    }
    ferrolog_engine::database::check_erasable(m, &clause)?;
    retract_clause(m, &clause)
}

fn instance(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(clause) = referent(m, arguments[0])? else { return Ok(false) };
    let parts = written_parts(m, &clause);
    if let Some([_, recorded]) = parts[0].deref().as_struct(names::RECORDED) {
        // The body of a record gives its variables their attributes.
        let goals = [parts[1], m.structure(names::EQUALS, [recorded, arguments[1]])];
        return Err(Stop::Call(m.structure(names::COMMA, goals)));
    }
    let term = m.structure(names::NECK, parts);
    Ok(m.unify(arguments[1], term))
}
