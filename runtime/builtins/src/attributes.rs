//! Attributed variables. The attributes of one are the chain `att(Module, Value, More)`, which is never changed in
//! place.

use std::ops::ControlFlow;

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Solved, Stop, Term, attribute_links, names};
use rustc_hash::FxHashSet;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("put_attr(@,+,@)", put_attr).does(Effects::SUSPENDS),
    Builtin::semidet("get_attr(@,+,?)", get_attr).does(Effects::READS_STATE),
    Builtin::det("del_attr(@,+)", del_attr).does(Effects::SUSPENDS),
    Builtin::det("put_attrs(@,+)", put_attrs).does(Effects::SUSPENDS),
    Builtin::semidet("get_attrs(@,?)", |m, a| Ok(a[0].attributes().is_some_and(|chain| m.unify(chain, a[1]))))
        .does(Effects::READS_STATE),
    Builtin::det("del_attrs(@)", del_attrs).does(Effects::SUSPENDS),
    Builtin::det("term_attvars(@,?)", term_attvars).does(Effects::READS_STATE),
    // No program has attributes to keep unless it suspends goals in some other way.
    Builtin::semidet("$take_attributes(@,?,?)", take_attributes).does(Effects::READS_STATE),
    Builtin::det("$put_attributes(+)", put_attributes).does(Effects::STATE),
    Builtin::nondet("$wake(+,?)", wake).does(Effects::SUSPENDS),
    Builtin::det("$swap_residue(?,@)", swap_residue).does(Effects::STATE),
];

/// The attributed variables of some terms, then those that their attributes or constraints reach, and so on.
pub fn attributed_variables(m: &mut Machine, terms: &[Term]) -> Vec<Term> {
    let (mut found, mut seen, mut searched) = (Vec::new(), FxHashSet::default(), 0);
    let mut linked = m.solver.map(|solver| (solver.linked)());
    let mut next = terms.to_vec();
    loop {
        for term in next.drain(..) {
            let _ = m.walk(term, |part| {
                if part.is_attributed() && seen.insert(part) {
                    found.push(part);
                }
                ControlFlow::<()>::Continue(())
            });
        }
        let Some(&var) = found.get(searched) else { return found };
        next.extend(var.attributes());
        if let Some(follow) = &mut linked {
            follow(m, var, &mut next);
        }
        searched += 1;
    }
}

fn put_attr(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        return Err(m.uninstantiation_error(arguments[0]));
    }
    let module = m.expect_atom(arguments[1])?;
    m.put_attribute(arguments[0], module, Some(arguments[2]));
    Ok(true)
}

fn get_attr(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_attributed() {
        return Ok(false);
    }
    let module = m.expect_atom(arguments[1])?;
    Ok(arguments[0].attribute(module).is_some_and(|value| m.unify(value, arguments[2])))
}

fn del_attr(m: &mut Machine, arguments: &[Term]) -> Solved {
    let module = m.expect_atom(arguments[1])?;
    if arguments[0].attribute(module).is_some() {
        m.put_attribute(arguments[0], module, None);
    }
    Ok(true)
}

fn put_attrs(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        return Err(m.uninstantiation_error(arguments[0]));
    }
    // A chain longer than the heap is cyclic.
    let mut rest = arguments[1];
    for _ in 0..m.heap_cells() {
        let Some([module, _, more]) = rest.as_struct(names::ATT) else { break };
        m.expect_atom(module)?;
        rest = more.deref();
    }
    if rest != Term::NIL {
        return Err(m.type_error("attributes", rest));
    }
    m.replace_attributes(arguments[0], arguments[1]);
    Ok(true)
}

fn del_attrs(m: &mut Machine, arguments: &[Term]) -> Solved {
    if arguments[0].is_attributed() {
        m.set_attributes(arguments[0], Term::NIL);
    }
    Ok(true)
}

fn term_attvars(m: &mut Machine, arguments: &[Term]) -> Solved {
    let found = attributed_variables(m, &arguments[..1]);
    let list = m.list(found);
    Ok(m.unify(list, arguments[1]))
}

/// Gives a copy of a term that has attributed variables, and the list of `Variable-Attributes` for those of the copy.
fn take_attributes(m: &mut Machine, arguments: &[Term]) -> Solved {
    if m.find_variable(arguments[0], Term::is_attributed).is_none() {
        return Ok(false);
    }
    let copy = m.duplicate(arguments[0], true);
    let variables = attributed_variables(m, &[copy]);
    let pairs = m.map_list(variables, Term::NIL, |m, variable| {
        m.structure(names::MINUS, [variable, variable.attributes().unwrap_or(Term::NIL)])
    });
    Ok(m.unify(arguments[1], copy) && m.unify(arguments[2], pairs))
}

fn put_attributes(m: &mut Machine, arguments: &[Term]) -> Solved {
    for pair in m.expect_list(arguments[0])? {
        let parts = pair.as_struct::<2>(names::MINUS).ok_or_else(|| m.type_error("pair", pair))?;
        put_attrs(m, &parts.map(Term::deref))?;
    }
    Ok(true)
}

/// Calls `Module:attr_unify_hook(Value, Other)` for each attribute of a variable that has been bound to `Other`.
/// The hook of the constraint solver is built in.
fn wake(m: &mut Machine, arguments: &[Term]) -> Solved {
    if let Some([module, value, Term::NIL]) = arguments[0].as_struct(names::ATT)
        && module == names::FD.into()
        && let Some(solver) = m.solver
    {
        return (solver.unified)(m, value.deref(), arguments[1]);
    }
    let mut goals = None;
    for (module, value) in attribute_links(arguments[0]).take(m.heap_cells()) {
        let name = if module == names::FD.into() { names::FD_UNIFIED } else { names::ATTR_UNIFY_HOOK };
        let hook = m.structure(name, [value, arguments[1]]);
        let goal = m.structure(names::COLON, [module, hook]);
        goals = Some(goals.map_or(goal, |earlier| m.structure(names::COMMA, [earlier, goal])));
    }
    goals.map_or(Ok(true), |goals| Err(Stop::Call(goals)))
}

/// Exchanges the list of variables whose attributes have changed. It grows only while it is not empty.
fn swap_residue(m: &mut Machine, arguments: &[Term]) -> Solved {
    let residue = m.ensure_global(names::RESIDUE);
    let old = residue.arg(0);
    m.set_argument(residue, 0, arguments[1]);
    Ok(m.unify(old, arguments[0]))
}
