//! Asking about the present state of a variable.

use ferrolog_engine::{Dialect, Machine};
use ferrolog_loader::library;
use ferrolog_solver::{INFINITY, Var};
use ferrolog_term::{Functor, Solved, Term, names};

use crate::domain::{bound_term, domain_term};
use crate::{Posted, Session, enter, post};

/// What is known of a variable or an integer.
#[derive(Clone, Copy)]
enum Subject {
    Integer(Term),
    Unconstrained,
    Constrained(Var),
}

/// Unifies each output with what `answer` says of `subject`.
fn reflect<const N: usize>(
    m: &mut Machine,
    subject: Term,
    outputs: &[Term],
    answer: impl FnOnce(&mut Session<'_>, Subject) -> Posted<[Term; N]>,
) -> Solved {
    let mut answers = [Term::NIL; N];
    // A copy must be posted before it can be looked at.
    let is_copy = subject.attribute(names::FD).is_some_and(|value| value.as_struct::<2>(names::FD_COPY).is_some());
    let found = (!is_copy || post(m, |session| session.var(subject).map(|_| ()))?)
        && enter(m, |session| {
            let subject = match subject.deref() {
                term if term.is_integer() => Subject::Integer(term),
                term if term.is_var() => {
                    session.store.var_of(term).map_or(Subject::Unconstrained, Subject::Constrained)
                }
                term => return Err(session.not_a_variable(term)),
            };
            answers = answer(session, subject)?;
            Ok(())
        })?;
    Ok(found && outputs.iter().zip(answers).all(|(&output, answer)| m.unify(output, answer)))
}

/// `'$fd_bounds'(X, Inf, Sup)`.
pub(crate) fn bounds(m: &mut Machine, arguments: &[Term]) -> Solved {
    reflect(m, arguments[0], &arguments[1..], |session, subject| {
        let (min, max) = match subject {
            Subject::Integer(value) => return Ok([value, value]),
            Subject::Unconstrained => (-INFINITY, INFINITY),
            Subject::Constrained(var) => session.store.solver.domains.bounds(var),
        };
        Ok([bound_term(session.m, min, -INFINITY), bound_term(session.m, max, INFINITY)])
    })
}

/// `'$fd_size'(X, Size)`.
pub(crate) fn size(m: &mut Machine, arguments: &[Term]) -> Solved {
    reflect(m, arguments[0], &arguments[1..], |session, subject| {
        let domains = &session.store.solver.domains;
        Ok([match subject {
            Subject::Integer(_) => Term::int(1),
            Subject::Constrained(var) if domains.is_bounded(var) => session.m.integer(domains.size(var) as i64),
            Subject::Constrained(_) | Subject::Unconstrained => names::SUP.into(),
        }])
    })
}

/// `'$fd_degree'(X, Degree)`.
pub(crate) fn degree(m: &mut Machine, arguments: &[Term]) -> Solved {
    reflect(m, arguments[0], &arguments[1..], |session, subject| {
        Ok([Term::count(match subject {
            Subject::Constrained(var) => session.store.solver.constraints_on(var).len(),
            Subject::Integer(_) | Subject::Unconstrained => 0,
        })])
    })
}

/// `'$fd_dom'(X, Domain)`.
pub(crate) fn domain(m: &mut Machine, arguments: &[Term]) -> Solved {
    reflect(m, arguments[0], &arguments[1..], |session, subject| {
        Ok([match subject {
            Subject::Integer(value) => session.m.structure(names::RANGE, [value, value]),
            Subject::Unconstrained => domain_term(session.m, &[(-INFINITY, INFINITY)]),
            Subject::Constrained(var) => session.domain_of(var),
        }])
    })
}

/// `'$fd_normal_domain'(Domain, Normal)`: the same set, as `fd_dom/2` would give it.
pub(crate) fn normal_domain(m: &mut Machine, arguments: &[Term]) -> Solved {
    enter(m, |session| {
        let set = session.parse_domain(arguments[0])?;
        let normal = domain_term(session.m, set.ranges());
        session.unify(normal, arguments[1])
    })
}

/// Whether the program knows `in/2`, and so would understand goals that are spelt with it.
fn imports_in(m: &Machine) -> bool {
    let mut own = m.database.modules().filter(|&module| !m.database.module(module).is_library);
    own.any(|module| m.database.find(module, Functor::new(names::IN, 2)).is_some())
}

/// `'$fd_goals'(X)//`: the goals for `X` and for every variable that constraints link it to. They all lose their
/// attribute, so that they are described only once.
pub(crate) fn goals(m: &mut Machine, arguments: &[Term]) -> Solved {
    library(m, "clpfd")?;
    let module = m.atom("clpfd");
    reflect(m, arguments[0], &arguments[1..2], |session, subject| {
        let Subject::Constrained(var) = subject else { return Ok([arguments[2]]) };
        let spelling = if imports_in(session.m) { Dialect::Swi } else { Dialect::Gnu };
        let residue = session.residue(var, spelling)?;
        residue.variables.iter().for_each(|&term| session.m.put_attribute(term.deref(), names::FD, None));
        Ok([session.m.map_list(residue.goals, arguments[2], |m, goal| m.structure(names::COLON, [module, goal]))])
    })
}

/// `fd_vector_max/1`. Domains here have no such limit, so it only bounds `fd_prime/1`.
pub(crate) fn vector_max(m: &mut Machine, arguments: &[Term]) -> Solved {
    enter(m, |session| session.unify(Term::int(session.store.vector_max), arguments[0]))
}

/// `fd_set_vector_max/1`.
pub(crate) fn set_vector_max(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.expect_count(arguments[0])?;
    enter(m, |session| session.small_integer(arguments[0]).map(|limit| session.store.vector_max = limit))
}
