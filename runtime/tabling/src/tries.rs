//! SWI-Prolog's tries: maps from terms, up to variance, to terms, which backtracking leaves alone.

use std::sync::Arc;

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::{Extension, Footprint};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{AtomMarks, Blob, BlobKind, Canonical, Fallible, Heap, Solved, Stored, Term};
use rustc_hash::FxHashMap;

use crate::forms::unify_form;
use crate::inspect::answers_of;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("trie_new(-)", new).does(Effects::STATE),
    Builtin::semidet("is_trie(@)", |m, a| Ok(contents(m, a[0]).is_ok())).does(Effects::READS_STATE),
    Builtin::det("trie_destroy(+)", destroy).does(Effects::STATE),
    Builtin::semidet("trie_insert(+,@)", |m, a| insert(m, [a[0], a[1], Term::NIL], false)).does(Effects::STATE),
    Builtin::semidet("trie_insert(+,@,@)", |m, a| insert(m, [a[0], a[1], a[2]], false)).does(Effects::STATE),
    Builtin::det("trie_update(+,@,@)", |m, a| insert(m, [a[0], a[1], a[2]], true)).does(Effects::STATE),
    Builtin::semidet("trie_lookup(+,@,?)", look_up).does(Effects::READS_STATE),
    Builtin::semidet("trie_delete(+,@,?)", delete).does(Effects::STATE),
    Builtin::semidet("trie_insert(+,@,@,-)", insert_with_handle).does(Effects::STATE),
    Builtin::det("trie_term(+,?)", key_of_handle).does(Effects::READS_STATE),
    Builtin::nondet("current_trie(-)", current_trie).does(Effects::READS_STATE),
    Builtin::nondet("trie_property(?,?)", property).does(Effects::READS_STATE),
    Builtin::nondet("trie_gen_compiled(+,?)", keys).does(Effects::READS_STATE),
    Builtin::nondet("trie_gen_compiled(+,?,?)", |m, a| entries(m, [a[0], a[1], a[2]])).does(Effects::READS_STATE),
    Builtin::nondet("trie_gen(+,?)", keys).does(Effects::READS_STATE),
    Builtin::nondet("trie_gen(+,?,?)", |m, a| entries(m, [a[0], a[1], a[2]])).does(Effects::READS_STATE),
];

/// For the canonical form of each key, when it was added and its value.
type Trie = FxHashMap<Box<[Term]>, (u64, Stored)>;

#[derive(Clone, Default)]
struct Tries {
    /// A savepoint shares each until it changes.
    all: FxHashMap<u64, Arc<Trie>>,
    /// Counts the entries made.
    clock: u64,
    /// Roughly the bytes that they all take.
    bytes: usize,
}

impl Tries {
    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }
}

impl Extension for Tries {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        for (key, (_, value)) in self.all.values().flat_map(|trie| trie.iter()) {
            marks.words(key);
            marks.stored(value);
        }
    }

    fn sweep_blobs(&mut self, marks: &AtomMarks) -> usize {
        let unused = self.all.extract_if(|&number, _| !marks.holds(Blob { kind: BlobKind::Trie, number }));
        self.bytes -= unused.map(|(_, trie)| trie_bytes(&trie)).sum::<usize>();
        0
    }

    fn footprint(&self) -> Footprint {
        Footprint { program_space: self.bytes, blob_space: self.bytes, ..Footprint::default() }
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// Roughly the bytes of an empty trie, or of an entry apart from its terms.
const OVERHEAD: usize = 256;

fn entry_bytes(key: &[Term], value: &Stored) -> usize {
    OVERHEAD + size_of::<Term>() * (key.len() + value.size())
}

fn trie_bytes(trie: &Trie) -> usize {
    OVERHEAD + trie.iter().map(|(key, (_, value))| entry_bytes(key, value)).sum::<usize>()
}

/// Charges what a trie has gained.
fn reserve(m: &mut Machine, bytes: usize) -> Fallible<()> {
    m.ensure_program_space(bytes)?;
    m.note_blob_growth(bytes);
    m.extension::<Tries>().bytes += bytes;
    Ok(())
}

fn destroy(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = number(m, arguments[0])?;
    let trie = m.extension::<Tries>().all.remove(&id).unwrap_or_default();
    m.extension::<Tries>().bytes -= trie_bytes(&trie);
    Ok(true)
}

fn new(m: &mut Machine, arguments: &[Term]) -> Solved {
    reserve(m, OVERHEAD)?;
    let id = m.new_blob_number();
    m.extension::<Tries>().all.insert(id, Arc::default());
    let handle = BlobKind::Trie.term(id);
    Ok(m.unify(handle, arguments[0]))
}

/// The number of the trie that `handle` must be.
fn number(m: &mut Machine, handle: Term) -> Fallible<u64> {
    let id = handle.blob_number(BlobKind::Trie).ok_or_else(|| m.type_error("trie", handle))?;
    if m.extension::<Tries>().all.contains_key(&id) {
        return Ok(id);
    }
    match answers_of(m, handle)? {
        Some(_) => Err(m.permission_error("modify", "table", handle)),
        None => Err(m.existence_error("trie", handle)),
    }
}

/// The entries of a trie. The handle of a table serves as one, whose keys are its answers.
fn contents(m: &mut Machine, handle: Term) -> Fallible<Arc<Trie>> {
    let Some(answers) = answers_of(m, handle)? else { return number(m, handle).map(|id| trie(m, id).clone()) };
    let entry = |(added, (answer, _))| Ok((canonical(m, answer)?.into(), (added, m.store(Term::NIL))));
    (0..).zip(answers).map(entry).collect::<Fallible<Trie>>().map(Arc::new)
}

fn trie(m: &mut Machine, id: u64) -> &mut Arc<Trie> {
    m.extension::<Tries>().all.entry(id).or_default()
}

fn canonical(heap: &mut Heap, key: Term) -> Fallible<Vec<Term>> {
    let mut form = Canonical::default();
    heap.canonicalise(std::iter::once(key), &mut form)?;
    Ok(form.cells)
}

fn insert(m: &mut Machine, [handle, key, value]: [Term; 3], replace: bool) -> Solved {
    let (id, cells, value) = (number(m, handle)?, canonical(m, key)?, m.store(value));
    let (added, freed) = match trie(m, id).get(&cells[..]) {
        Some((added, old)) if replace => (*added, entry_bytes(&cells, old)),
        Some((_, old)) if *old == value => return Ok(false),
        Some(_) => return Err(m.permission_error("modify", "trie_key", key)),
        None => (m.extension::<Tries>().tick(), 0),
    };
    reserve(m, entry_bytes(&cells, &value))?;
    m.extension::<Tries>().bytes -= freed;
    Arc::make_mut(trie(m, id)).insert(cells.into(), (added, value));
    Ok(true)
}

fn look_up(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (entries, cells) = (contents(m, arguments[0])?, canonical(m, arguments[1])?);
    let Some((_, value)) = entries.get(&cells[..]) else { return Ok(false) };
    let value = m.load(value);
    Ok(m.unify(value, arguments[2]))
}

fn delete(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (id, cells) = (number(m, arguments[0])?, canonical(m, arguments[1])?);
    let Some((_, value)) = Arc::make_mut(trie(m, id)).remove(&cells[..]) else { return Ok(false) };
    m.extension::<Tries>().bytes -= entry_bytes(&cells, &value);
    let value = m.load(&value);
    Ok(m.unify(value, arguments[2]))
}

/// `trie_insert/4`. The handle of an entry is the time at which it was added.
fn insert_with_handle(m: &mut Machine, arguments: &[Term]) -> Solved {
    let is_new = insert(m, [arguments[0], arguments[1], arguments[2]], false)?;
    let handle = Term::int(m.extension::<Tries>().clock as i64);
    Ok(is_new && m.unify(arguments[3], handle))
}

fn key_of_handle(m: &mut Machine, arguments: &[Term]) -> Solved {
    let handle = m.expect_integer(arguments[0])? as u64;
    let mut entries = m.extension::<Tries>().all.values().flat_map(|trie| trie.iter());
    let cells = entries.find(|(_, (added, _))| *added == handle).map(|(cells, _)| cells.clone());
    let cells = cells.ok_or_else(|| m.existence_error("trie_node", arguments[0]))?;
    m.ensure_room(cells.len())?;
    let key = m.new_var();
    unify_form(m, &cells, std::iter::once(key));
    Ok(m.unify(arguments[1], key))
}

/// The numbers of the tries that `handle` may stand for, oldest first.
fn matching(m: &mut Machine, handle: Term) -> Vec<u64> {
    let all = m.extension::<Tries>().all.keys().copied();
    let mut ids: Vec<u64> = all.filter(|&id| handle.is_var() || handle == BlobKind::Trie.term(id)).collect();
    ids.sort_unstable();
    ids
}

fn current_trie(m: &mut Machine, arguments: &[Term]) -> Solved {
    let handles: Vec<Term> = matching(m, arguments[0]).into_iter().map(|id| BlobKind::Trie.term(id)).collect();
    m.solutions(arguments[0], &handles)
}

/// A trie is a hash table here, so it has no properties about nodes.
fn property(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mut solutions = Vec::new();
    for id in matching(m, arguments[0]) {
        for (name, value) in [("value_count", trie(m, id).len()), ("size", trie_bytes(trie(m, id)))] {
            let property = m.term(name, &[Term::count(value)]);
            if m.can_unify(property, arguments[1]) {
                solutions.push(m.cons(BlobKind::Trie.term(id), property));
            }
        }
    }
    let pattern = m.cons(arguments[0], arguments[1]);
    m.solutions(pattern, &solutions)
}

fn keys(m: &mut Machine, arguments: &[Term]) -> Solved {
    let value = m.new_var();
    entries(m, [arguments[0], arguments[1], value])
}

fn entries(m: &mut Machine, [handle, key, value]: [Term; 3]) -> Solved {
    let entries = contents(m, handle)?;
    let mut all: Vec<_> = entries.iter().collect();
    all.sort_unstable_by_key(|(_, (added, _))| *added);
    m.ensure_room(all.iter().map(|(cells, (_, value))| cells.len() + value.size() + 5).sum())?;
    let mut solutions = Vec::new();
    for (cells, (_, value)) in all {
        let (copy, value) = (m.new_var(), m.load(value));
        unify_form(m, cells, std::iter::once(copy));
        solutions.push(m.cons(copy, value));
    }
    let pattern = m.cons(key, value);
    m.solutions(pattern, &solutions)
}
