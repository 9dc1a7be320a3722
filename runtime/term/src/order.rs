//! The standard order of terms: variables, numbers, strings, blobs, atoms, compounds.

use std::cmp::Ordering;

use ferrolog_number::Number;

use crate::atom::Functor;
use crate::bytes::prefix;
use crate::heap::Heap;
use crate::names;
use crate::term::{Term, View};
use crate::unify::{QUICK_DEPTH, QUICK_LENGTH};
use crate::walk::CycleGuard;

/// Whether two compounds have the same functor and the same words as arguments, as copies of `on(a, b)` do.
#[inline(always)]
fn have_same_words(a: Term, b: Term) -> bool {
    let (Some(a), Some(b)) = (a.as_compound(), b.as_compound()) else { return false };
    a.functor() == b.functor() && a.cells().iter().zip(b.cells()).all(|(x, y)| x == y)
}

/// A word that is in the order of the floats, with both zeros as one.
fn ordered_bits(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}

impl Heap {
    /// `compare/3`.
    #[inline]
    pub fn compare(&self, a: Term, b: Term) -> Ordering {
        let (a, b) = (a.deref(), b.deref());
        if a.is_small_int() && b.is_small_int() { (a.0 as i64).cmp(&(b.0 as i64)) } else { self.compare_terms(a, b) }
    }

    /// `==/2`.
    #[inline(always)]
    pub fn identical(&self, a: Term, b: Term) -> bool {
        let (a, b) = (a.deref(), b.deref());
        a == b || (a.tag() == b.tag() && a.is_pointer() && !a.is_var() && self.identical_inside(a, b))
    }

    /// Whether two different compounds or boxes are identical. Most differ in their functors or first arguments.
    #[inline(never)]
    fn identical_inside(&self, a: Term, b: Term) -> bool {
        if let (Some(left), Some(right)) = (a.as_compound(), b.as_compound()) {
            let differ = |(x, y): (&Term, &Term)| x != y && x.is_constant() && y.is_constant();
            if left.functor() != right.functor() || left.cells().first().zip(right.cells().first()).is_some_and(differ)
            {
                return false;
            }
        }
        self.compare_terms(a, b).is_eq()
    }

    #[inline(never)]
    fn compare_terms(&self, a: Term, b: Term) -> Ordering {
        if !(a.is_compound() && b.is_compound()) {
            return self.compare_roots(a, b);
        }
        self.compare_compounds(a, b, 0).unwrap_or_else(|| self.compare_generally(a, b))
    }

    /// Compares two compounds, looping on their last arguments, unless they are too deep or too long.
    fn compare_compounds(&self, mut a: Term, mut b: Term, depth: u32) -> Option<Ordering> {
        'terms: for _ in 0..QUICK_LENGTH {
            let (left, right) = (a.as_compound()?, b.as_compound()?);
            if left.functor() != right.functor() {
                return Some(self.compare_functors(left.functor(), right.functor()));
            }
            for (index, (x, y)) in left.cells().iter().zip(right.cells()).enumerate() {
                if x == y {
                    continue;
                }
                let (x, y) = (x.deref(), y.deref());
                let order = if x == y {
                    continue;
                } else if !(x.is_compound() && y.is_compound()) {
                    self.compare_roots(x, y)
                } else if index + 1 == left.arity() {
                    (a, b) = (x, y);
                    continue 'terms;
                } else if have_same_words(x, y) {
                    continue;
                } else if depth < QUICK_DEPTH {
                    self.compare_compounds(x, y, depth + 1)?
                } else {
                    return None;
                };
                if order.is_ne() {
                    return Some(order);
                }
            }
            return Some(Ordering::Equal);
        }
        None
    }

    #[cold]
    fn compare_generally(&self, a: Term, b: Term) -> Ordering {
        let mut guard = CycleGuard::new(self);
        let mut waiting = vec![(a, b)];
        while let Some((a, b)) = waiting.pop() {
            let order = self.compare_roots(a, b);
            if order.is_ne() {
                return order;
            }
            if a != b && a.is_compound() && guard.enter((a, b)) {
                waiting.extend(a.arguments().zip(b.arguments()).rev());
            }
        }
        Ordering::Equal
    }

    /// Compares two dereferenced terms but for their arguments.
    #[inline(always)]
    fn compare_roots(&self, a: Term, b: Term) -> Ordering {
        if a.is_small_int() && b.is_small_int() {
            (a.0 as i64).cmp(&(b.0 as i64))
        } else if let (Some(a), Some(b)) = (a.as_atom(), b.as_atom()) {
            self.atoms.compare(a, b)
        } else {
            self.compare_other_roots(a, b)
        }
    }

    #[inline(always)]
    fn compare_functors(&self, a: Functor, b: Functor) -> Ordering {
        a.arity().cmp(&b.arity()).then_with(|| self.atoms.compare(a.name(), b.name()))
    }

    #[inline(never)]
    fn compare_other_roots(&self, a: Term, b: Term) -> Ordering {
        if a.is_var() || b.is_var() {
            return b.is_var().cmp(&a.is_var()).then(a.0.cmp(&b.0));
        }
        if let (Some(a), Some(b)) = (a.as_compound(), b.as_compound()) {
            self.compare_functors(a.functor(), b.functor())
        } else if a.is_compound() || b.is_compound() {
            a.is_compound().cmp(&b.is_compound())
        } else if a.is_atom() != b.is_atom() {
            a.is_atom().cmp(&b.is_atom())
        } else if let (Some(a), Some(b)) = (a.as_str(), b.as_str()) {
            a.cmp(b)
        } else {
            self.compare_views(a, b)
        }
    }

    /// The place in the standard order of a term's kind.
    #[inline(always)]
    fn rank(&self, view: &View) -> u64 {
        match view {
            View::Var(_) => 0,
            View::Number(Number::Float(_)) if self.syntax.iso => 1,
            View::Number(Number::Int(_) | Number::Big(_) | Number::Rational(_) | Number::Float(_)) => 2,
            View::String(_) => 3,
            View::Blob(_) => 4,
            View::Atom(_) => 5,
            View::Compound(_) => 6,
        }
    }

    /// A word for a term but for its arguments, such that terms whose words differ are in the same order as those.
    /// Numbers that are neither floats nor machine integers have none.
    #[inline]
    pub fn abbreviation(&self, term: Term) -> Option<u64> {
        let view = term.view();
        let detail = match view {
            View::Var(var) => var.0,
            View::Number(Number::Int(value)) => ordered_bits(value as f64),
            View::Number(Number::Float(value)) if value.is_nan() => 0,
            View::Number(Number::Float(value)) => ordered_bits(value),
            View::Number(Number::Big(_) | Number::Rational(_)) => return None,
            View::String(ref text) => prefix(text),
            View::Blob(_) => 0,
            View::Atom(atom) => self.atoms.prefix(atom),
            View::Compound(compound) => (compound.arity() as u64) << 40 | self.atoms.prefix(compound.name()) >> 24,
        };
        Some(self.rank(&view) << 61 | detail >> 3)
    }

    /// Compares two atomic terms.
    #[inline(never)]
    fn compare_views(&self, a: Term, b: Term) -> Ordering {
        let a = a.view();
        self.rank(&a).cmp(&self.rank(&b.view())).then_with(|| match a {
            View::Number(a) => b.as_number().map_or(Ordering::Equal, |b| a.standard_order(&b)),
            View::String(a) => Some(&*a).cmp(&b.as_str()),
            View::Blob(a) => Some(a).cmp(&b.as_blob()),
            View::Atom(a) => b.as_atom().map_or(Ordering::Equal, |b| self.atoms.compare(a, b)),
            View::Var(_) | View::Compound(_) => unreachable!("these are not atomic"),
        })
    }

    /// The atom that `compare/3` gives.
    #[inline]
    pub fn order(&self, left: Term, right: Term) -> Term {
        Term::atom(match self.compare(left, right) {
            Ordering::Less => names::LESS,
            Ordering::Equal => names::EQUALS,
            Ordering::Greater => names::GREATER,
        })
    }
}
