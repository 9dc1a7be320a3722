//! `findall/3,4`.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::add_to_bag;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Solved, Stop, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("findall(@,0,-)", |m, a| findall(m, a[0], a[1], a[2], Term::NIL)).pure(),
    Builtin::nondet("findall(@,0,-,?)", |m, a| findall(m, a[0], a[1], a[2], a[3])).pure(),
    Builtin::det("$$bag_open", open).does(Effects::READS_STATE),
    Builtin::det("$$bag_add(@)", |m, a| add_to_bag(m, a[0]).map(|()| true)).does(Effects::READS_STATE),
    Builtin::det("$$bag_close(@,-)", close).does(Effects::READS_STATE),
];

fn findall(m: &mut Machine, template: Term, goal: Term, list: Term, tail: Term) -> Solved {
    let conjunction = |m: &mut Machine, [first, second, third]: [Term; 3]| {
        let rest = m.structure(names::COMMA, [second, third]);
        m.structure(names::COMMA, [first, rest])
    };
    let collect = [m.structure(names::CALL, [goal]), m.structure(names::BAG_ADD, [template]), names::FAIL.into()];
    let collect = conjunction(m, collect);
    let steps = [
        names::BAG_OPEN.into(),
        m.structure(names::NOT_PROVABLE, [collect]),
        m.structure(names::BAG_CLOSE, [tail, list]),
    ];
    Err(Stop::Call(conjunction(m, steps)))
}

fn open(m: &mut Machine, _: &[Term]) -> Solved {
    m.bags.open();
    Ok(true)
}

fn close(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (tail, list) = (arguments[0], arguments[1]);
    let solutions = m.bags.close(&mut m.heap, tail);
    if tail == Term::NIL {
        m.expect_partial_list(list)?;
    }
    Ok(m.unify(solutions, list))
}
