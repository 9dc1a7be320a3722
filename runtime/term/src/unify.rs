//! Unification.
//!
//! A quick recursive attempt handles nearly every call. When it goes too deep, runs too long or meets an attributed
//! variable, it gives up and the general loop starts again from the top. That is sound because unifying is
//! idempotent: the bindings already made are ones the loop would have made.

use smallvec::SmallVec;

use crate::atom::Functor;
use crate::heap::Heap;
use crate::names;
use crate::term::{Term, tag};
use crate::walk::CycleGuard;

/// The result of a unification that is allowed to make only some kinds of binding.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Unified {
    /// The terms do not unify.
    No,
    /// The terms are now the same.
    Yes,
    /// It would take a kind of binding that the caller ruled out.
    Blocked,
}

impl From<bool> for Unified {
    #[inline(always)]
    fn from(unified: bool) -> Unified {
        if unified { Unified::Yes } else { Unified::No }
    }
}

/// Which variables a unification may bind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    Nothing,
    Plain,
    Any,
    AnyAcyclic,
}

/// What looking at the roots of two terms has found.
enum Roots {
    Settled(Unified),
    /// They are these two compounds or boxes, dereferenced, with the same tag.
    Alike(Term, Term),
}

#[inline(never)]
fn same_boxes(a: Term, b: Term) -> bool {
    a.box_words() == b.box_words()
}

/// How deep, and how far along last arguments, a quick walk over two terms goes before a general loop takes over.
pub(crate) const QUICK_DEPTH: u32 = 24;
pub(crate) const QUICK_LENGTH: u32 = 1 << 14;

impl Heap {
    /// Unifies two terms. The hooks of attributed variables become pending goals.
    #[inline]
    pub fn unify(&mut self, a: Term, b: Term) -> bool {
        match self.unify_roots::<true>(a, b) {
            Roots::Settled(Unified::Blocked) => self.unify_variable(a.deref(), b.deref(), Binding::Any) == Unified::Yes,
            Roots::Settled(unified) => unified == Unified::Yes,
            Roots::Alike(a, b) => self.unify_alike(a, b),
        }
    }

    #[inline(never)]
    fn unify_alike(&mut self, a: Term, b: Term) -> bool {
        match self.unify_inside::<true>(a, b, 0) {
            Unified::Blocked => self.unify_generally(a, b, Binding::Any) == Unified::Yes,
            unified => unified == Unified::Yes,
        }
    }

    /// [`Heap::unify`] for a hot loop, which handles constants and simple bindings without a call.
    #[inline(always)]
    pub fn unify_in_line(&mut self, a: Term, b: Term) -> bool {
        let (a, b) = (a.deref(), b.deref());
        if a == b {
            true
        } else if let (Some(var), false) = (a.as_plain_var(), b.is_var()) {
            self.bind(var, b);
            true
        } else if let (Some(var), false) = (b.as_plain_var(), a.is_var()) {
            self.bind(var, a);
            true
        } else {
            (a.is_pointer() || b.is_pointer()) && self.unify_out_of_line(a, b)
        }
    }

    /// [`Heap::unify`] as a call, which keeps a hot loop small.
    #[inline(never)]
    pub fn unify_out_of_line(&mut self, a: Term, b: Term) -> bool {
        self.unify(a, b)
    }

    /// `unify_with_occurs_check/2`.
    pub fn unify_with_occurs_check(&mut self, a: Term, b: Term) -> bool {
        self.unify_generally(a, b, Binding::AnyAcyclic) == Unified::Yes
    }

    /// Unifies two terms, unless that would make a cyclic term. The error is the variable and the term that holds it.
    pub fn unify_finitely(&mut self, a: Term, b: Term) -> Result<bool, [Term; 2]> {
        match self.unify_pairs(a, b, Binding::AnyAcyclic) {
            Ok(()) => Ok(true),
            Err((_, [a, b])) if a.is_var() => Err([a, b]),
            Err((_, [a, b])) if b.is_var() => Err([b, a]),
            Err(_) => Ok(false),
        }
    }

    /// Unifies two terms, unless that binds an attributed variable.
    #[inline(never)]
    pub fn unify_plain(&mut self, a: Term, b: Term) -> Unified {
        self.unify_limited::<true>(a, b)
    }

    /// Unifies two terms, unless that binds anything.
    #[inline(never)]
    pub fn unify_ground(&mut self, a: Term, b: Term) -> Unified {
        self.unify_limited::<false>(a, b)
    }

    /// Unifies two terms, binding plain variables only if `BIND` is set. Its only call is a tail call, so the simple
    /// cases need no stack frame.
    #[inline(always)]
    fn unify_limited<const BIND: bool>(&mut self, a: Term, b: Term) -> Unified {
        match self.unify_roots::<BIND>(a, b) {
            Roots::Settled(unified) => unified,
            Roots::Alike(a, b) => self.unify_wholes::<BIND>(a, b),
        }
    }

    #[inline(never)]
    fn unify_wholes<const BIND: bool>(&mut self, a: Term, b: Term) -> Unified {
        match self.unify_inside::<BIND>(a, b, 0) {
            Unified::Blocked => self.unify_generally(a, b, if BIND { Binding::Plain } else { Binding::Nothing }),
            unified => unified,
        }
    }

    /// Whether two terms unify, without running hooks. Nothing stays bound.
    pub fn can_unify(&mut self, a: Term, b: Term) -> bool {
        let checkpoint = self.checkpoint();
        let unified = self.unify(a, b);
        self.roll_back(checkpoint);
        unified
    }

    /// Unifies two terms, unless they are different compounds or boxes with the same tag.
    #[inline(always)]
    fn unify_roots<const BIND: bool>(&mut self, a: Term, b: Term) -> Roots {
        let (a, b) = (a.deref(), b.deref());
        Roots::Settled(if a == b {
            Unified::Yes
        } else if a.is_var() || b.is_var() {
            if BIND && self.bind_plain(a, b) { Unified::Yes } else { Unified::Blocked }
        } else if a.tag() != b.tag() || !a.is_pointer() {
            Unified::No
        } else {
            return Roots::Alike(a, b);
        })
    }

    /// Binds whichever is a plain variable; of two, the newer, since it is the likelier to need no trail entry.
    #[inline(always)]
    fn bind_plain(&mut self, a: Term, b: Term) -> bool {
        if let Some(var) = a.as_plain_var().filter(|_| !(b.is_plain_var() && b.0 > a.0)) {
            self.bind(var, b);
        } else if let Some(var) = b.as_plain_var() {
            self.bind(var, a);
        } else {
            return false;
        }
        true
    }

    /// Unifies two different compounds or boxes with the same tag, looping on their last arguments.
    fn unify_inside<const BIND: bool>(&mut self, mut a: Term, mut b: Term, depth: u32) -> Unified {
        'compounds: for _ in 0..QUICK_LENGTH {
            // SAFETY: both terms have the layout that their tag says, and equal functors mean equal lengths.
            unsafe {
                let (mut p, mut q, mut left) = match a.tag() {
                    tag::LIST => (a.untag(tag::LIST), b.untag(tag::LIST), 2),
                    tag::COMPOUND => {
                        let (p, q) = (a.untag(tag::COMPOUND), b.untag(tag::COMPOUND));
                        if *p != *q {
                            return Unified::No;
                        }
                        (p.add(1), q.add(1), Functor((*p).0).arity())
                    }
                    _ => return same_boxes(a, b).into(),
                };
                while left > 0 {
                    let (x, y) = (*p, *q);
                    (p, q, left) = (p.add(1), q.add(1), left - 1);
                    if x == y {
                        continue;
                    }
                    match self.unify_roots::<BIND>(x, y) {
                        Roots::Settled(Unified::Yes) => {}
                        Roots::Settled(other) => return other,
                        Roots::Alike(x, y) if left == 0 => {
                            (a, b) = (x, y);
                            continue 'compounds;
                        }
                        Roots::Alike(..) if depth == QUICK_DEPTH => return Unified::Blocked,
                        Roots::Alike(x, y) => match self.unify_inside::<BIND>(x, y, depth + 1) {
                            Unified::Yes => {}
                            other => return other,
                        },
                    }
                }
                return Unified::Yes;
            }
        }
        Unified::Blocked
    }

    #[cold]
    fn unify_generally(&mut self, a: Term, b: Term, binding: Binding) -> Unified {
        self.unify_pairs(a, b, binding).map_or_else(|(unified, _)| unified, |()| Unified::Yes)
    }

    /// The general loop. If it stops short, it says why and at which two parts.
    fn unify_pairs(&mut self, a: Term, b: Term, binding: Binding) -> Result<(), (Unified, [Term; 2])> {
        let mut guard = CycleGuard::new(self);
        let mut waiting = SmallVec::<[(Term, Term); 16]>::new();
        let mut next = Some((a, b));
        while let Some((a, b)) = next {
            let (a, b) = (a.deref(), b.deref());
            if a == b {
                // Nothing to do.
            } else if a.is_var() || b.is_var() {
                match self.unify_variable(a, b, binding) {
                    Unified::Yes => {}
                    other => return Err((other, [a, b])),
                }
            } else if a.key() != b.key() || a.box_words() != b.box_words() {
                return Err((Unified::No, [a, b]));
            } else if guard.enter((a, b)) {
                waiting.extend(a.arguments().zip(b.arguments()).rev());
            }
            next = waiting.pop();
        }
        Ok(())
    }

    #[inline(never)]
    fn unify_variable(&mut self, a: Term, b: Term, binding: Binding) -> Unified {
        // Of two attributed variables the newer is bound, as of two plain ones.
        let (var, value) = if a.is_var() && !(b.is_var() && b.0 > a.0) { (a, b) } else { (b, a) };
        if binding == Binding::AnyAcyclic && self.occurs_in(var, value) {
            return Unified::No;
        }
        if binding != Binding::Nothing && self.bind_plain(a, b) {
            return Unified::Yes;
        }
        let (Binding::Any | Binding::AnyAcyclic, Some(attributes)) = (binding, var.attributes()) else {
            return Unified::Blocked;
        };
        self.bind_quietly(var, value);
        let wake = self.structure(names::WAKE, [attributes, value]);
        self.schedule(wake);
        Unified::Yes
    }

    fn occurs_in(&self, var: Term, term: Term) -> bool {
        term.is_compound() && self.find_variable(term, |other| other == var).is_some()
    }
}
