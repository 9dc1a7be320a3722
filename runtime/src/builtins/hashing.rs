//! Hashes and sizes of terms. A hash goes by the names of atoms, so it is the same however the program is run.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::Builtin;
use crate::effects::Effects;
use crate::term::{Functor, View};
use crate::{Machine, Solved, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("term_hash(@,?)", |m, a| term_hash(m, a[0], usize::MAX, 1 << 24, a[1])).pure(),
    Builtin::det("term_hash(@,+,+,?)", term_hash_within).pure(),
    Builtin::det("variant_hash(@,-)", |m, a| digest(m, a, 24)).pure(),
    Builtin::det("variant_sha1(@,-)", |m, a| digest(m, a, 40)).pure(),
    Builtin::det("term_size(@,-)", |m, a| Ok(m.unify(a[1], Term::count(size(a[0]))))).does(Effects::SEES_IDENTITY),
];

/// `term_hash/2` looks at no more subterms than this, so it ends on a cyclic term.
const HASHED_PARTS: usize = 1 << 16;

/// Feeds `hasher` the first `parts` subterms that lie within `depth` levels, and says whether they are all bound.
fn feed(m: &Machine, hasher: &mut impl Hasher, term: Term, depth: usize, parts: usize) -> bool {
    let (mut waiting, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut next = (depth > 0).then_some((term, depth));
    for _ in 0..parts {
        let Some((term, depth)) = next else { break };
        match term.view() {
            View::Var(var) => {
                let fresh = numbers.len();
                (0_u8, *numbers.entry(var).or_insert(fresh)).hash(hasher);
            }
            View::Atom(atom) => (1_u8, m.atoms.name(atom)).hash(hasher),
            View::Compound(compound) => (2_u8, compound.arity(), m.atoms.name(compound.name())).hash(hasher),
            _ if term.is_pointer() => (3_u8, term.box_words()).hash(hasher),
            _ => (4_u8, term).hash(hasher),
        }
        if depth > 1 {
            waiting.extend(term.arguments().rev().map(|argument| (argument, depth - 1)));
        }
        next = waiting.pop();
    }
    numbers.is_empty() && (next.is_none() || m.is_ground(term))
}

fn term_hash(m: &mut Machine, term: Term, depth: usize, range: usize, result: Term) -> Solved {
    let mut hasher = FxHasher::default();
    let ground = feed(m, &mut hasher, term, depth, HASHED_PARTS);
    Ok(!ground || m.unify(result, Term::count(hasher.finish() as usize % range)))
}

fn term_hash_within(m: &mut Machine, arguments: &[Term]) -> Solved {
    let depth = usize::try_from(m.expect_integer(arguments[1])?).unwrap_or(usize::MAX);
    match m.expect_integer(arguments[2])? {
        range @ 1.. => term_hash(m, arguments[0], depth, range.min(Term::MAX_SMALL) as usize, arguments[3]),
        _ => Err(m.domain_error("not_less_than_one", arguments[2])),
    }
}

/// An atom of hexadecimal digits that only variants share. It is made with SipHash, whatever the predicate's name.
fn digest(m: &mut Machine, arguments: &[Term], digits: usize) -> Solved {
    if !m.is_acyclic(arguments[0]) {
        return Err(m.type_error("acyclic_term", arguments[0]));
    }
    m.ensure_tree(arguments[0])?;
    let (mut hasher, mut text) = (DefaultHasher::new(), String::new());
    feed(m, &mut hasher, arguments[0], usize::MAX, usize::MAX);
    while text.len() < digits {
        text += &format!("{:016x}", hasher.finish());
        hasher.write_u8(0);
    }
    let atom = m.atom(&text[..digits]);
    Ok(m.unify(arguments[1], atom))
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
