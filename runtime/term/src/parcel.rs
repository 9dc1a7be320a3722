//! The bindings that a goal has made, in a form that another process can make again.
//!
//! The other process has the terms that were there before the goal. So only the newer ones are copied, as a
//! [stored](super::stored) term with holes for the older ones. All sharing is kept, with the older terms too.

use rustc_hash::FxHashMap;

use crate::atom::Atom;
use crate::boxed::BoxHeader;
use crate::copier::offset;
use crate::heap::Heap;
use crate::names;
use crate::stored::Stored;
use crate::term::{Term, tag};
use crate::trail::{OVERWRITTEN, TrailMark};

/// The cells at the start of the heap that are the machine's: the pending goals and those of [`super::stamp`].
const MACHINE_CELLS: usize = 3;

/// The values of some variables. It goes with a list of older terms: the variables, and then a term for each hole.
#[derive(Default, Debug)]
pub struct Parcel {
    /// The cells, of which the first are the values.
    pub words: Vec<u64>,
    /// The names of the atoms that are not fixed. In the cells they are numbered as a compiled program's are.
    pub names: Vec<String>,
    /// The positions of the cells that stand for older terms.
    pub holes: Vec<u64>,
}

impl Heap {
    /// The variables below `base` that have been bound since `mark`. None if any other cell there has been changed.
    fn only_bound_since(&self, mark: TrailMark, base: *mut Term) -> Option<Vec<Term>> {
        let older = self.stacks.heap.start::<Term>().wrapping_add(MACHINE_CELLS)..base;
        let (mut top, mut bound) = (self.trail_top, Vec::new());
        while top > mark.0 {
            // SAFETY: the trail is made of whole entries, and the last word of each tells its length.
            let entry = unsafe { *top.sub(1) };
            top = top.wrapping_sub(1 + (entry & OVERWRITTEN) as usize);
            if older.contains(&Term(entry).cell()) {
                if entry & OVERWRITTEN != 0 {
                    return None;
                }
                bound.push(Term(entry));
            }
        }
        Some(bound)
    }

    /// Packs what has been done since `mark` to the terms below `base`, and gives the older terms that go with that.
    /// None unless it is only the binding of plain variables, to terms without attributes or blobs.
    pub fn pack_bindings(&self, mark: TrailMark, base: *mut Term) -> Option<(Parcel, Vec<Term>)> {
        let mut older = self.only_bound_since(mark, base)?;
        let (mut cells, mut holes, mut copies) = (older.clone(), Vec::new(), FxHashMap::default());
        let mut at = 0;
        while let Some(term) = cells.get(at).map(|cell| cell.deref()) {
            cells[at] = match term.tag() {
                tag::ATTRIBUTED => return None,
                _ if matches!(term.0 as u8, tag::BLOB | tag::BARRIER) => return None,
                _ if !term.is_pointer() => term,
                kind if kind != tag::BOX && term.cell() < base => {
                    older.push(term);
                    holes.push(at as u64);
                    Term::NIL
                }
                kind => *copies.entry(term).or_insert_with(|| {
                    let copy = offset(if kind == tag::REFERENCE { at } else { cells.len() }, kind);
                    match kind {
                        tag::BOX => cells.extend_from_slice(term.box_words()),
                        tag::COMPOUND => cells.extend(term.as_compound().map(|it| Term(it.functor().0))),
                        _ => {}
                    }
                    cells.extend(term.arguments());
                    copy
                }),
            };
            at += 1 + BoxHeader::of(term).map_or(0, BoxHeader::raw_words);
        }
        // SAFETY: the cells have the form of a stored term.
        let stored = unsafe { Stored::from_words(cells.into_iter().map(Term::bits)) };
        let (mut numbers, mut names) = (FxHashMap::default(), Vec::new());
        let words = stored.to_words(|atom| match atom.fixed_index() {
            Some(_) => atom,
            None => *numbers.entry(atom).or_insert_with(|| {
                names.push(self.atoms.name(atom).to_owned());
                Atom::of_program(names.len() as u32 - 1)
            }),
        });
        Some((Parcel { words, names, holes }, older))
    }

    /// Makes the bindings of a parcel.
    ///
    /// # Safety
    /// [`Heap::pack_bindings`] has made the parcel, and `older` are the live terms of this heap that stand for those
    /// which it gave. The variables among them are unbound and plain.
    pub unsafe fn unpack_bindings(&mut self, parcel: &Parcel, older: &[Term]) {
        let atoms: Vec<Atom> = parcel.names.iter().filter_map(|name| self.atom(name).as_atom()).collect();
        let rename = |atom: Atom| (atom.index() as usize).checked_sub(names::FIXED.len()).map_or(atom, |at| atoms[at]);
        let (variables, parts) = older.split_at(older.len() - parcel.holes.len());
        // SAFETY: the words have the form of a stored term, in which the holes and the values are cells.
        unsafe {
            let words = Stored::from_words(parcel.words.iter().copied()).to_words(rename);
            let cells = self.copy_in(Stored::from_words(words.into_iter()).cells());
            parcel.holes.iter().zip(parts).for_each(|(&hole, &part)| *cells.add(hole as usize) = part);
            variables.iter().enumerate().for_each(|(at, &variable)| self.bind_unchecked(variable, *cells.add(at)));
        }
    }

    /// The term whose [`Term::bits`] these are.
    ///
    /// # Safety
    /// They are those of a term that is live on this heap.
    pub unsafe fn term_of_bits(&self, bits: u64) -> Term {
        debug_assert!((self.stacks.heap.start()..self.heap_top).contains(&Term(bits).cell()));
        Term(bits)
    }
}
