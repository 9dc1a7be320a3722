//! SWI-Prolog's tries: maps from terms, up to variance, to terms, which backtracking leaves alone.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::builtins::Builtin;
use crate::effects::Effects;
use crate::machine::Extension;
use crate::term::{AtomMarks, Canonical, Stored, names};
use crate::{Fallible, Machine, Solved, Term};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("trie_new(-)", new).does(Effects::STATE),
    Builtin::semidet("is_trie(@)", |m, a| Ok(number(m, a[0]).is_ok())).does(Effects::READS_STATE),
    Builtin::det("trie_destroy(+)", |m, a| number(m, a[0]).map(|id| m.extension::<Tries>().all.remove(&id).is_some()))
        .does(Effects::STATE),
    Builtin::semidet("trie_insert(+,@)", |m, a| insert(m, [a[0], a[1], Term::NIL], false)).does(Effects::STATE),
    Builtin::semidet("trie_insert(+,@,@)", |m, a| insert(m, [a[0], a[1], a[2]], false)).does(Effects::STATE),
    Builtin::det("trie_update(+,@,@)", |m, a| insert(m, [a[0], a[1], a[2]], true)).does(Effects::STATE),
    Builtin::semidet("trie_lookup(+,@,?)", |m, a| look_up(m, a, |trie, key| trie.get(key).map(|slot| slot.1.clone())))
        .does(Effects::READS_STATE),
    Builtin::semidet("trie_delete(+,@,?)", |m, a| look_up(m, a, |trie, key| trie.remove(key).map(|slot| slot.1)))
        .does(Effects::STATE),
    Builtin::nondet("trie_gen(+,?)", |m, a| {
        let value = m.new_var();
        entries(m, [a[0], a[1], value])
    })
    .does(Effects::READS_STATE),
    Builtin::nondet("trie_gen(+,?,?)", |m, a| entries(m, [a[0], a[1], a[2]])).does(Effects::READS_STATE),
];

/// For the canonical form of each key, when it was added and its value.
type Trie = FxHashMap<Box<[Term]>, (i64, Stored)>;

#[derive(Default)]
struct Tries {
    all: FxHashMap<i64, Trie>,
    /// Counts the tries and the entries made.
    clock: i64,
}

impl Tries {
    fn tick(&mut self) -> i64 {
        self.clock += 1;
        self.clock
    }
}

impl Extension for Tries {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        for (key, (_, value)) in self.all.values().flatten() {
            marks.words(key);
            marks.stored(value);
        }
    }
}

fn new(m: &mut Machine, arguments: &[Term]) -> Solved {
    let tries = m.extension::<Tries>();
    let id = tries.tick();
    tries.all.insert(id, Trie::default());
    let handle = m.structure(names::TRIE, [Term::int(id)]);
    Ok(m.unify(handle, arguments[0]))
}

/// The number of the trie that `handle` must be.
fn number(m: &mut Machine, handle: Term) -> Fallible<i64> {
    let id = handle.as_struct(names::TRIE).and_then(|[id]| id.deref().as_small_int());
    let id = id.ok_or_else(|| m.type_error("trie", handle))?;
    if m.extension::<Tries>().all.contains_key(&id) { Ok(id) } else { Err(m.existence_error("trie", handle)) }
}

fn trie(m: &mut Machine, id: i64) -> &mut Trie {
    m.extension::<Tries>().all.entry(id).or_default()
}

fn canonical(m: &mut Machine, key: Term) -> Fallible<Vec<Term>> {
    let mut form = Canonical::default();
    m.canonicalise(std::iter::once(key), &mut form)?;
    Ok(form.cells)
}

fn insert(m: &mut Machine, [handle, key, value]: [Term; 3], replace: bool) -> Solved {
    let (id, cells, value) = (number(m, handle)?, canonical(m, key)?, m.store(value));
    let now = m.extension::<Tries>().tick();
    match trie(m, id).entry(cells.into()) {
        Entry::Vacant(vacant) => _ = vacant.insert((now, value)),
        Entry::Occupied(mut known) if replace => known.get_mut().1 = value,
        Entry::Occupied(known) if known.get().1 == value => return Ok(false),
        Entry::Occupied(_) => return Err(m.permission_error("modify", "trie_key", key)),
    }
    Ok(true)
}

fn look_up(m: &mut Machine, arguments: &[Term], get: fn(&mut Trie, &[Term]) -> Option<Stored>) -> Solved {
    let (id, cells) = (number(m, arguments[0])?, canonical(m, arguments[1])?);
    let Some(value) = get(trie(m, id), &cells) else { return Ok(false) };
    let value = m.load(&value);
    Ok(m.unify(value, arguments[2]))
}

fn entries(m: &mut Machine, [handle, key, value]: [Term; 3]) -> Solved {
    let id = number(m, handle)?;
    let mut all: Vec<_> = trie(m, id).clone().into_iter().collect();
    all.sort_unstable_by_key(|(_, (added, _))| *added);
    m.ensure_room(all.iter().map(|(cells, (_, value))| cells.len() + value.size() + 5).sum())?;
    let mut solutions = Vec::new();
    for (cells, (_, value)) in all {
        let (copy, value) = (m.new_var(), m.load(&value));
        m.unify_canonical(&cells, std::iter::once(copy));
        solutions.push(m.cons(copy, value));
    }
    let pattern = m.cons(key, value);
    m.solutions(pattern, &solutions)
}
