//! What expansion hooks call, and the forms of expansion that carry the layout of a term.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_loader::{compile_auxiliary, variable_properties};
use ferrolog_term::{Solved, Term};

pub(crate) const BUILTINS: &[Builtin] = &[
    // The clauses may hold any goals.
    Builtin::det("compile_aux_clauses(+)", |m, a| compile_auxiliary(m, a[0]).map(|()| true))
        .does(Effects::CHANGES_CODE.and(Effects::UNKNOWN)),
    Builtin::nondet("var_property(@,?)", var_property).does(Effects::READS_STATE),
    Builtin::semidet("expand_term(?,?,?,?)", |m, a| with_layout(m, a, crate::loading::expand_term))
        .does(Effects::UNKNOWN),
    Builtin::semidet("expand_goal(?,?,?,?)", |m, a| with_layout(m, a, crate::loading::expand_body))
        .does(Effects::UNKNOWN),
    Builtin::semidet("dcg_translate_rule(+,?,?,?)", |m, a| with_layout(m, a, crate::loading::translate_rule)).pure(),
];

fn var_property(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mut properties = variable_properties(m, arguments[0]);
    properties.retain(|&property| m.can_unify(property, arguments[1]));
    m.solutions(arguments[1], &properties)
}

/// A term that stays as it is keeps its layout. That of any other is left unbound, which means that it is not known.
fn with_layout(m: &mut Machine, arguments: &[Term], expand: fn(&mut Machine, &[Term]) -> Solved) -> Solved {
    let (term, result) = (arguments[0], arguments[2]);
    Ok(expand(m, &[term, result])? && (!m.identical(term, result) || m.unify(arguments[1], arguments[3])))
}
