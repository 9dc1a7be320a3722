//! Things that are kept by number, where a number may outlive its thing.

use std::ops::{Index, IndexMut};

use ferrolog_term::Term;

/// The bits of a stamp. With the 32 of a slot, an id fits in a small integer.
const STAMP_BITS: u32 = 28;

/// The number of a thing. Once the thing has been removed it names nothing, even if the slot is used again.
pub(crate) struct Id<T> {
    slot: u32,
    stamp: u32,
    kind: std::marker::PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    fn new(slot: u32, stamp: u32) -> Id<T> {
        Id { slot, stamp, kind: std::marker::PhantomData }
    }

    pub(crate) fn slot(self) -> usize {
        self.slot as usize
    }

    /// The id as an integer, to keep in a frame or a choice point.
    pub(crate) fn to_term(self) -> Term {
        Term::int(i64::from(self.stamp) << u32::BITS | i64::from(self.slot))
    }

    /// The inverse of [`Id::to_term`].
    pub(crate) fn from_term(term: Term) -> Id<T> {
        Id::new(term.int_value() as u32, (term.int_value() >> u32::BITS) as u32)
    }
}

// Deriving these would ask the same of `T`.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Id<T> {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Id<T>) -> bool {
        (self.slot, self.stamp) == (other.slot, other.stamp)
    }
}

impl<T> Eq for Id<T> {}

impl<T> std::hash::Hash for Id<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.to_term().hash(state);
    }
}

pub(crate) struct Arena<T> {
    slots: Vec<Option<(u32, T)>>,
    free: Vec<u32>,
    last_stamp: u32,
}

impl<T> Default for Arena<T> {
    fn default() -> Arena<T> {
        Arena { slots: Vec::new(), free: Vec::new(), last_stamp: 0 }
    }
}

impl<T> Arena<T> {
    pub(crate) fn insert(&mut self, thing: T) -> Id<T> {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.last_stamp = (self.last_stamp + 1) % (1 << STAMP_BITS);
        self.slots[slot as usize] = Some((self.last_stamp, thing));
        Id::new(slot, self.last_stamp)
    }

    /// Removes a thing, and keeps its slot for the next.
    #[inline]
    pub(crate) fn recycle(&mut self, id: Id<T>) -> Option<T> {
        let (_, thing) = self.slots.get_mut(id.slot())?.take_if(|(stamp, _)| *stamp == id.stamp)?;
        self.free.push(id.slot);
        Some(thing)
    }

    /// Removes a thing. With the last, the memory of the slots is freed.
    pub(crate) fn remove(&mut self, id: Id<T>) -> Option<T> {
        let thing = self.recycle(id)?;
        if self.free.len() == self.slots.len() {
            (self.slots, self.free) = Default::default();
        }
        Some(thing)
    }

    #[inline]
    pub(crate) fn get(&self, id: Id<T>) -> Option<&T> {
        self.slots.get(id.slot())?.as_ref().filter(|(stamp, _)| *stamp == id.stamp).map(|(_, thing)| thing)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: Id<T>) -> Option<&mut T> {
        self.slots.get_mut(id.slot())?.as_mut().filter(|(stamp, _)| *stamp == id.stamp).map(|(_, thing)| thing)
    }

    /// What is in a slot now.
    #[inline]
    pub(crate) fn at(&self, slot: usize) -> Option<(Id<T>, &T)> {
        self.slots.get(slot)?.as_ref().map(|(stamp, thing)| (Id::new(slot as u32, *stamp), thing))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        (0..self.slots.len()).filter_map(|slot| self.at(slot))
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        self.get(id).expect("it is kept while it is in use")
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        self.get_mut(id).expect("it is kept while it is in use")
    }
}
