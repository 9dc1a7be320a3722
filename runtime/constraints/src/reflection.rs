//! Asking about the present state of a variable.

use ferrolog_engine::{Dialect, Machine};
use ferrolog_loader::library;
use ferrolog_solver::{INFINITY, Var};
use ferrolog_term::{Functor, Solved, Term, names};

use crate::domain::{bound_term, domain_term};
use crate::{Posted, SolverContext, enter, post};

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
    answer: impl FnOnce(&mut SolverContext<'_>, Subject) -> Posted<[Term; N]>,
) -> Solved {
    let mut answers = [Term::NIL; N];
    // A copy must be posted before it can be looked at.
    let is_copy = subject.attribute(names::FD).is_some_and(|value| value.as_struct::<2>(names::FD_COPY).is_some());
    let found = (!is_copy || post(m, |cx| cx.var(subject).map(|_| ()))?)
        && enter(m, |cx| {
            let subject = match subject.deref() {
                term if term.is_integer() => Subject::Integer(term),
                term if term.is_var() => cx.store.var_of(term).map_or(Subject::Unconstrained, Subject::Constrained),
                term => return Err(cx.not_a_variable(term)),
            };
            answers = answer(cx, subject)?;
            Ok(())
        })?;
    Ok(found && outputs.iter().zip(answers).all(|(&output, answer)| m.unify(output, answer)))
}

/// `'$fd_bounds'(X, Inf, Sup)`.
pub(crate) fn bounds(m: &mut Machine, arguments: &[Term]) -> Solved {
    reflect(m, arguments[0], &arguments[1..], |cx, subject| {
        let (min, max) = match subject {
            Subject::Integer(value) => return Ok([value, value]),
            Subject::Unconstrained => (-INFINITY, INFINITY),
            Subject::Constrained(var) => cx.store.solver.domains.bounds(var),
        };
        Ok([bound_term(cx.m, min, -INFINITY), bound_term(cx.m, max, INFINITY)])
    })
}

/// `'$fd_size'(X, Size)`.
pub(crate) fn size(m: &mut Machine, arguments: &[Term]) -> Solved {
    reflect(m, arguments[0], &arguments[1..], |cx, subject| {
        let domains = &cx.store.solver.domains;
        Ok([match subject {
            Subject::Integer(_) => Term::int(1),
            Subject::Constrained(var) if domains.is_bounded(var) => cx.m.integer(domains.size(var) as i64),
            Subject::Constrained(_) | Subject::Unconstrained => names::SUP.into(),
        }])
    })
}

/// `'$fd_degree'(X, Degree)`.
pub(crate) fn degree(m: &mut Machine, arguments: &[Term]) -> Solved {
    reflect(m, arguments[0], &arguments[1..], |cx, subject| {
        Ok([Term::count(match subject {
            Subject::Constrained(var) => cx.store.solver.constraints_on(var).len(),
            Subject::Integer(_) | Subject::Unconstrained => 0,
        })])
    })
}

/// `'$fd_dom'(X, Domain)`.
pub(crate) fn domain(m: &mut Machine, arguments: &[Term]) -> Solved {
    reflect(m, arguments[0], &arguments[1..], |cx, subject| {
        Ok([match subject {
            Subject::Integer(value) => cx.m.structure(names::RANGE, [value, value]),
            Subject::Unconstrained => domain_term(cx.m, &[(-INFINITY, INFINITY)]),
            Subject::Constrained(var) => cx.domain_of(var),
        }])
    })
}

/// `'$fd_normal_domain'(Domain, Normal)`: the same set, as `fd_dom/2` would give it.
pub(crate) fn normal_domain(m: &mut Machine, arguments: &[Term]) -> Solved {
    enter(m, |cx| {
        let set = cx.parse_domain(arguments[0])?;
        let normal = domain_term(cx.m, set.ranges());
        cx.unify(normal, arguments[1])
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
    reflect(m, arguments[0], &arguments[1..2], |cx, subject| {
        let Subject::Constrained(var) = subject else { return Ok([arguments[2]]) };
        let spelling = if imports_in(cx.m) { Dialect::Swi } else { Dialect::Gnu };
        let residue = cx.residue(var, spelling)?;
        residue.variables.iter().for_each(|&term| cx.m.put_attribute(term.deref(), names::FD, None));
        Ok([cx.m.map_list(residue.goals, arguments[2], |m, goal| m.structure(names::COLON, [module, goal]))])
    })
}

/// `fd_vector_max/1`. Domains here have no such limit, so it only bounds `fd_prime/1`.
pub(crate) fn vector_max(m: &mut Machine, arguments: &[Term]) -> Solved {
    enter(m, |cx| cx.unify(Term::int(cx.store.vector_max), arguments[0]))
}

/// `fd_set_vector_max/1`.
pub(crate) fn set_vector_max(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.expect_count(arguments[0])?;
    enter(m, |cx| cx.small_integer(arguments[0]).map(|limit| cx.store.vector_max = limit))
}
