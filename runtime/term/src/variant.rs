//! The canonical form of a term: cells that are equal exactly when the terms are variants.
//!
//! It is laid out as a [`super::Stored`] term is, so it loads the same way, but it shares nothing except variables.

use rustc_hash::FxHashMap;

use crate::Functor;
use crate::boxed::BoxHeader;
use crate::error::Fallible;
use crate::heap::Heap;
use crate::term::{Compound, Term, tag};

/// So many variables of a term are found again by a linear search, which is faster than hashing.
const FEW_VARIABLES: usize = 8;

/// A buffer for canonical forms.
#[derive(Default)]
pub struct Canonical {
    /// The roots, followed by all that they reach.
    pub cells: Vec<Term>,
    /// The variables of the original, in the order of their cells.
    pub variables: Vec<Term>,
    positions: FxHashMap<Term, Term>,
}

/// The canonical form of a constant and a goal with `N - 3` arguments, each a word or a variable of its own. There is
/// none for any other goal.
#[inline(always)]
pub fn flat_form<const N: usize>(constant: Term, goal: Compound) -> Option<[Term; N]> {
    let (mut cells, mut originals) = ([constant; N], [Term::NIL; N]);
    (cells[1], cells[2]) = (Term(2 * 8 + tag::COMPOUND), Term(goal.functor().0));
    let arguments = goal.cells().get(..N - 3).filter(|_| goal.functor() != Functor::CONS)?;
    for (cell, argument) in (3..N).zip(arguments) {
        originals[cell] = argument.deref();
        cells[cell] = match originals[cell] {
            word if !word.is_pointer() => word,
            var if var.is_plain_var() && !originals[3..cell].contains(&var) => Term(cell as u64 * 8 + tag::REFERENCE),
            _ => return None,
        };
    }
    Some(cells)
}

impl Heap {
    /// Puts the canonical form of `roots` in `form`. Cyclic terms and attributed variables have none.
    #[inline(always)]
    pub fn canonicalise(&mut self, roots: impl Iterator<Item = Term> + Clone, form: &mut Canonical) -> Fallible<()> {
        form.cells.clear();
        form.variables.clear();
        let mut is_flat = true;
        for root in roots.clone() {
            is_flat &= !root.is_pointer();
            form.cells.push(root);
        }
        if is_flat { Ok(()) } else { self.unfold(roots, form) }
    }

    /// Completes a form that holds only its roots.
    fn unfold(&mut self, roots: impl Iterator<Item = Term> + Clone, form: &mut Canonical) -> Fallible<()> {
        let Canonical { cells, variables, positions } = form;
        if !positions.is_empty() {
            positions.clear();
        }
        let mut first_cells = [Term::NIL; FEW_VARIABLES];
        let (mut next, mut limit) = (0, self.heap_cells() + cells.len());
        while let Some(&word) = cells.get(next) {
            if !word.is_pointer() {
                next += 1 + BoxHeader::of(word).map_or(0, BoxHeader::raw_words);
                continue;
            }
            let term = word.deref();
            let end = Term(cells.len() as u64 * 8 + term.tag());
            cells[next] = match term.tag() {
                tag::REFERENCE => {
                    let here = Term(next as u64 * 8 + tag::REFERENCE);
                    let first = match variables[..variables.len().min(FEW_VARIABLES)].iter().position(|&it| it == term)
                    {
                        Some(index) => first_cells[index],
                        None if variables.len() < FEW_VARIABLES => {
                            first_cells[variables.len()] = here;
                            here
                        }
                        None => *positions.entry(term).or_insert(here),
                    };
                    if first == here {
                        variables.push(term);
                    }
                    first
                }
                tag::ATTRIBUTED => {
                    let culprit = roots.clone().find(|&root| self.find_variable(root, Term::is_attributed).is_some());
                    return Err(self.error("type_error", &["free_of_attvar"], &[culprit.unwrap_or(term)]));
                }
                tag::LIST => {
                    cells.extend(term.as_cons().expect("the tag says so"));
                    end
                }
                tag::COMPOUND => {
                    let compound = term.as_compound().expect("the tag says so");
                    cells.push(Term(compound.functor().0));
                    compound.cells().iter().for_each(|&argument| cells.push(argument));
                    end
                }
                tag::BOX => {
                    cells.extend_from_slice(term.box_words());
                    end
                }
                _ => term,
            };
            next += 1;
            // Only a cycle or much sharing makes the form larger than the heap.
            if cells.len() > limit {
                if let Some(cyclic) = roots.clone().find(|&root| !self.is_acyclic(root)) {
                    return Err(self.type_error("acyclic_term", cyclic));
                }
                limit *= 2;
                self.ensure_room(limit)?;
            }
        }
        Ok(())
    }

    /// Unifies `targets` with a new copy of as many roots of a canonical form.
    #[inline(always)]
    ///
    /// # Safety
    /// The cells are a whole canonical form, with a root for each target.
    pub unsafe fn unify_canonical(&mut self, cells: &[Term], targets: impl ExactSizeIterator<Item = Term>) -> bool {
        if !cells[..targets.len()].iter().any(|root| root.is_pointer()) {
            return targets.zip(cells).all(|(target, &root)| self.unify_in_line(target, root));
        }
        let copy = self.copy_in(cells);
        // SAFETY: the copy has as many cells as `cells`, and starts with the roots.
        targets.enumerate().all(|(index, target)| self.unify(target, unsafe { *copy.add(index) }))
    }
}
