//! Hashes and sizes of terms. A hash goes by the names of atoms, so it is the same however the program is run.

use std::hash::{Hash, Hasher};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Functor, Heap, Solved, Term, View};
use rustc_hash::{FxHashSet, FxHasher};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("term_hash(@,?)", |m, a| term_hash(m, a[0], usize::MAX, 1 << 24, a[1])).pure(),
    Builtin::det("term_hash(@,+,+,?)", term_hash_within).pure(),
    Builtin::det("term_size(@,-)", |m, a| Ok(m.unify(a[1], Term::count(size(a[0]))))).does(Effects::SEES_IDENTITY),
];

/// `term_hash/2` looks at no more subterms than this, so it ends on a cyclic term.
const HASHED_PARTS: usize = 1 << 16;

/// The name that a hash takes a functor to have.
pub fn spelling(heap: &Heap, functor: Functor) -> &str {
    if functor == Functor::CONS { "." } else { heap.atoms.name(functor.name()) }
}

/// Feeds `hasher` the first subterms that lie within `depth` levels, and says whether they are all bound.
fn feed(m: &Machine, hasher: &mut impl Hasher, term: Term, depth: usize) -> bool {
    let mut waiting = Vec::new();
    let mut next = (depth > 0).then_some((term, depth));
    for _ in 0..HASHED_PARTS {
        let Some((term, depth)) = next else { break };
        match term.view() {
            View::Var(_) => return false,
            View::Atom(atom) => (1_u8, m.atoms.name(atom)).hash(hasher),
            View::Compound(compound) => (2_u8, compound.arity(), spelling(m, compound.functor())).hash(hasher),
            View::Number(_) | View::String(_) if term.is_pointer() => (3_u8, term.box_words()).hash(hasher),
            View::Number(_) | View::String(_) | View::Blob(_) => (4_u8, term).hash(hasher),
        }
        if depth > 1 {
            waiting.extend(term.arguments().rev().map(|argument| (argument, depth - 1)));
        }
        next = waiting.pop();
    }
    next.is_none() || m.is_ground(term)
}

fn term_hash(m: &mut Machine, term: Term, depth: usize, range: usize, result: Term) -> Solved {
    let mut hasher = FxHasher::default();
    let ground = feed(m, &mut hasher, term, depth);
    Ok(!ground || m.unify(result, Term::count(hasher.finish() as usize % range)))
}

fn term_hash_within(m: &mut Machine, arguments: &[Term]) -> Solved {
    let depth = usize::try_from(m.expect_integer(arguments[1])?).unwrap_or(usize::MAX);
    match m.expect_integer(arguments[2])? {
        range @ 1.. => term_hash(m, arguments[0], depth, range.min(Term::MAX_SMALL) as usize, arguments[3]),
        _ => Err(m.domain_error("not_less_than_one", arguments[2])),
    }
}

/// The heap cells that a term takes, counting what is shared once.
fn size(term: Term) -> usize {
    let (mut cells, mut seen, mut waiting) = (0, FxHashSet::default(), vec![term]);
    while let Some(part) = waiting.pop() {
        if part.is_pointer() && seen.insert(part) {
            let own = part.functor().map(|functor| functor.arity() + usize::from(functor != Functor::CONS));
            cells += own.unwrap_or(part.box_words().len() + 2 * usize::from(part.is_attributed()));
            waiting.extend(part.arguments().chain(part.attributes()));
        }
    }
    cells
}
