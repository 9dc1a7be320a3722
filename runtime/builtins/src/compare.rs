//! Unification, comparison and type tests.

use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Heap, Solved, Stop, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("=(?,?)", |m, a| m.unify_checked(a[0], a[1])).pure(),
    Builtin::semidet("\\=(@,@)", not_unifiable).pure(),
    Builtin::semidet("unify_with_occurs_check(?,?)", |m, a| Ok(m.unify_with_occurs_check(a[0], a[1]))).pure(),
    Builtin::semidet("==(@,@)", |m, a| Ok(m.identical(a[0], a[1]))).pure(),
    Builtin::semidet("\\==(@,@)", |m, a| Ok(!m.identical(a[0], a[1]))).pure(),
    Builtin::semidet("@<(@,@)", |m, a| Ok(m.compare(a[0], a[1]).is_lt())).pure(),
    Builtin::semidet("@>(@,@)", |m, a| Ok(m.compare(a[0], a[1]).is_gt())).pure(),
    Builtin::semidet("@=<(@,@)", |m, a| Ok(m.compare(a[0], a[1]).is_le())).pure(),
    Builtin::semidet("@>=(@,@)", |m, a| Ok(m.compare(a[0], a[1]).is_ge())).pure(),
    Builtin::det("compare(-,@,@)", compare).pure(),
    Builtin::semidet("var(@)", |_, a| Ok(a[0].is_var())).pure(),
    Builtin::semidet("nonvar(@)", |_, a| Ok(!a[0].is_var())).pure(),
    Builtin::semidet("atom(@)", |m, a| Ok(is_atom(m, a[0]))).pure(),
    Builtin::semidet("number(@)", |_, a| Ok(a[0].is_number())).pure(),
    Builtin::semidet("atomic(@)", |_, a| Ok(a[0].is_atomic())).pure(),
    Builtin::semidet("compound(@)", |_, a| Ok(a[0].is_compound())).pure(),
    Builtin::semidet("callable(@)", |m, a| Ok(a[0].is_compound() || is_atom(m, a[0]))).pure(),
    Builtin::semidet("integer(@)", |_, a| Ok(a[0].is_integer())).pure(),
    Builtin::semidet("rational(@)", |_, a| Ok(a[0].is_rational())).pure(),
    Builtin::semidet("float(@)", |_, a| Ok(a[0].is_float())).pure(),
    Builtin::semidet("string(@)", |_, a| Ok(a[0].is_string())).pure(),
    Builtin::semidet("attvar(@)", |_, a| Ok(a[0].is_attributed())).pure(),
    Builtin::semidet("is_list(@)", |_, a| Ok(a[0].as_list().is_some())).pure(),
    Builtin::semidet("ground(@)", |m, a| Ok(m.is_ground(a[0]))).pure(),
    Builtin::semidet("acyclic_term(@)", |m, a| Ok(m.is_acyclic(a[0]))).pure(),
    Builtin::semidet("cyclic_term(@)", |m, a| Ok(!m.is_acyclic(a[0]))).pure(),
];

/// `atom/1`.
pub(crate) fn is_atom(heap: &Heap, term: Term) -> bool {
    term.as_atom().is_some_and(|atom| !heap.atoms.is_reserved(atom))
}

fn not_unifiable(m: &mut Machine, arguments: &[Term]) -> Solved {
    let checkpoint = m.checkpoint();
    let unified = m.unify_checked(arguments[0], arguments[1]).inspect_err(|_| m.commit(checkpoint))?;
    let woke = m.has_pending();
    m.roll_back(checkpoint);
    if unified && woke {
        let unification = m.compound(names::EQUALS, arguments);
        return Err(Stop::Call(m.structure(names::NOT_PROVABLE, [unification])));
    }
    Ok(!unified)
}

fn compare(m: &mut Machine, arguments: &[Term]) -> Solved {
    let order = arguments[0];
    if !order.is_var() && !matches!(m.expect_atom(order)?, names::LESS | names::EQUALS | names::GREATER) {
        return Err(m.domain_error("order", order));
    }
    Ok(m.heap.unify(order, m.heap.order(arguments[1], arguments[2])))
}
