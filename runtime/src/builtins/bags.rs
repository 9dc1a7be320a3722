//! `findall/3,4`. Bags nest as the calls do, so the one to add to is always the newest.

use super::Builtin;
use crate::effects::Effects;
use crate::machine::Extension;
use crate::term::{AtomMarks, StoredList, names};
use crate::{Machine, Solved, Stop, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("findall(@,0,-)", |m, a| findall(m, a[0], a[1], a[2], Term::NIL)).pure(),
    Builtin::nondet("findall(@,0,-,?)", |m, a| findall(m, a[0], a[1], a[2], a[3])).pure(),
    Builtin::det("$$bag_open", open).does(Effects::READS_STATE),
    Builtin::det("$$bag_add(@)", add).does(Effects::READS_STATE),
    Builtin::det("$$bag_close(@,-)", close).does(Effects::READS_STATE),
];

/// The solutions collected so far by each running `findall/3`.
#[derive(Default)]
pub(crate) struct Bags {
    open: Vec<StoredList>,
    /// A few empty ones, whose memory is used again.
    spare: Vec<StoredList>,
}

const MAX_SPARE: usize = 8;

impl Bags {
    pub(crate) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Drops the bags that an exception has abandoned.
    pub(crate) fn truncate(&mut self, depth: usize) {
        self.open.truncate(depth);
    }
}

impl Extension for Bags {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.open.iter().for_each(|bag| bag.keep_atoms(marks));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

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
    let Bags { open, spare } = m.extension();
    open.push(spare.pop().unwrap_or_default());
    Ok(true)
}

fn add(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(mut bag) = m.extension::<Bags>().open.pop() else { return Ok(true) };
    bag.push(m, arguments[0]);
    let size = bag.size();
    m.extension::<Bags>().open.push(bag);
    m.ensure_room(size)?;
    Ok(true)
}

fn close(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (tail, list) = (arguments[0], arguments[1]);
    let mut bag = m.extension::<Bags>().open.pop().unwrap_or_default();
    if tail == Term::NIL {
        m.expect_partial_list(list)?;
    }
    let solutions = bag.load(m, tail);
    let spare = &mut m.extension::<Bags>().spare;
    if spare.len() < MAX_SPARE {
        bag.clear();
        spare.push(bag);
    }
    Ok(m.unify(solutions, list))
}
