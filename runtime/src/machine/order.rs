//! The standard order of terms: variables, numbers, strings, atoms, compounds.

use std::cmp::Ordering;

use ferrolog_number::Number;

use super::Machine;
use crate::term::{Atom, CycleGuard, Term, View};

/// The number of pairs of compounds compared by recursion before the general loop takes over.
const QUICK_STEPS: u32 = 64;

impl Machine {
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
        a == b || (a.tag() == b.tag() && a.is_pointer() && !a.is_var() && self.compare_terms(a, b).is_eq())
    }

    #[inline(never)]
    fn compare_terms(&self, a: Term, b: Term) -> Ordering {
        self.compare_quickly(a, b, &mut { QUICK_STEPS }).unwrap_or_else(|| self.compare_generally(a, b))
    }

    fn compare_quickly(&self, a: Term, b: Term, steps: &mut u32) -> Option<Ordering> {
        let order = self.compare_roots(a, b);
        if order.is_eq() && a != b && a.is_compound() {
            *steps = steps.checked_sub(1)?;
            for (a, b) in a.arguments().zip(b.arguments()).filter(|(a, b)| a != b) {
                let is_nested = a.is_compound() && b.is_compound();
                let order = if is_nested { self.compare_quickly(a, b, steps)? } else { self.compare_roots(a, b) };
                if order.is_ne() {
                    return Some(order);
                }
            }
        }
        Some(order)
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
        } else if let (Some(a), Some(b)) = (a.as_compound(), b.as_compound()) {
            a.arity().cmp(&b.arity()).then_with(|| self.compare_atoms(a.name(), b.name()))
        } else if let (Some(a), Some(b)) = (a.as_atom(), b.as_atom()) {
            self.compare_atoms(a, b)
        } else if a.is_var() || b.is_var() {
            b.is_var().cmp(&a.is_var()).then(a.0.cmp(&b.0))
        } else {
            self.compare_other_roots(a, b)
        }
    }

    #[inline]
    fn compare_atoms(&self, a: Atom, b: Atom) -> Ordering {
        if a == b { Ordering::Equal } else { self.atoms.compare(a, b) }
    }

    fn compare_other_roots(&self, a: Term, b: Term) -> Ordering {
        let rank = |view: &View<'_>| match view {
            View::Var(_) => 0,
            View::Number(Number::Float(_)) if self.flags.syntax.iso => 1,
            View::Number(_) => 2,
            View::String(_) => 3,
            View::Atom(_) => 4,
            View::Compound(_) => 5,
        };
        let (a, b) = (a.view(), b.view());
        rank(&a).cmp(&rank(&b)).then_with(|| match (&a, &b) {
            (View::Number(a), View::Number(b)) => a.standard_order(b),
            (View::String(a), View::String(b)) => a.cmp(b),
            _ => Ordering::Equal,
        })
    }
}
