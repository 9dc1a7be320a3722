//! A slice that can grow and shrink at both ends, and whose items keep their positions while it does.
//!
//! `VecDeque` could stand in for it, but takes a dozen instructions to say where its items are, and each call of a
//! predicate asks that.
//!
//! # Invariant
//!
//! `start..end` lies within the buffer, and is the part of it that is initialised.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ops::{Deref, Range};

pub(super) struct Row<T> {
    start: *mut T,
    end: *mut T,
    /// Where the item at position zero is, or would be.
    zero: *mut T,
    /// It is empty, and only lends its room.
    buffer: Vec<MaybeUninit<T>>,
}

impl<T> Row<T> {
    pub(super) fn with_capacity(capacity: usize) -> Row<T> {
        let mut buffer = Vec::<MaybeUninit<T>>::with_capacity(capacity);
        let start = buffer.as_mut_ptr().cast();
        Row { start, end: start, zero: start, buffer }
    }

    #[inline(always)]
    pub(super) fn addresses(&self) -> Range<*const T> {
        self.start..self.end
    }

    /// The position of the item at an address.
    #[inline(always)]
    pub(super) fn position_of(&self, item: *const T) -> isize {
        (item as isize - self.zero as isize) >> size_of::<T>().ilog2()
    }

    /// The address of the item at a position.
    #[inline(always)]
    pub(super) fn address_of(&self, position: isize) -> *const T {
        const { assert!(size_of::<T>().is_power_of_two()) };
        self.zero.wrapping_offset(position)
    }

    pub(super) fn positions(&self) -> Range<isize> {
        self.position_of(self.start)..self.position_of(self.end)
    }

    #[inline]
    pub(super) fn push_back(&mut self, item: T) {
        if self.end == self.buffer.as_mut_ptr().wrapping_add(self.buffer.capacity()).cast() {
            self.make_room(0);
        }
        // SAFETY: there is room after the end.
        unsafe {
            self.end.write(item);
            self.end = self.end.add(1);
        }
    }

    #[inline]
    pub(super) fn push_front(&mut self, item: T) {
        if self.start == self.buffer.as_mut_ptr().cast() {
            self.make_room(self.len() / 2 + 1);
        }
        // SAFETY: there is room before the start.
        unsafe {
            self.start = self.start.sub(1);
            self.start.write(item);
        }
    }

    /// Drops the first item, if there is one.
    #[inline]
    pub(super) fn drop_first(&mut self) {
        if self.start != self.end {
            self.start = self.start.wrapping_add(1);
            // SAFETY: it was initialised, and is now outside the row.
            unsafe { self.start.sub(1).drop_in_place() };
        }
    }

    /// Drops the last item, if there is one.
    #[inline]
    pub(super) fn drop_last(&mut self) {
        if self.start != self.end {
            self.end = self.end.wrapping_sub(1);
            // SAFETY: it was initialised, and is now outside the row.
            unsafe { self.end.drop_in_place() };
        }
    }

    /// Moves the items to a new buffer, with so much room before them and as much room as they take after them.
    #[inline(never)]
    fn make_room(&mut self, before: usize) {
        let (count, first) = (self.len(), self.position_of(self.start));
        let mut buffer = Vec::<MaybeUninit<T>>::with_capacity((before + 2 * count + 1).max(4));
        // SAFETY: the new buffer has room for the items, and the old one drops none of them.
        unsafe {
            let start = buffer.as_mut_ptr().add(before).cast::<T>();
            start.copy_from_nonoverlapping(self.start, count);
            (self.start, self.end, self.zero) = (start, start.add(count), start.wrapping_offset(-first));
        }
        self.buffer = buffer;
    }
}

impl<T> Default for Row<T> {
    fn default() -> Row<T> {
        Row::with_capacity(0)
    }
}

impl<T> Deref for Row<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the invariant.
        unsafe { std::slice::from_raw_parts(self.start, self.end.offset_from_unsigned(self.start)) }
    }
}

impl<T> Drop for Row<T> {
    fn drop(&mut self) {
        // SAFETY: the invariant.
        unsafe { std::ptr::slice_from_raw_parts_mut(self.start, self.len()).drop_in_place() };
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::rc::Rc;

    use super::Row;

    #[test]
    fn behaves_as_a_deque_and_drops_each_item_once() {
        let (mut row, mut model, mut first) = (Row::default(), VecDeque::new(), 0);
        let mut random = fastrand::Rng::with_seed(1);
        for step in 0..5000 {
            let item = Rc::new(step);
            match random.u8(0..7) {
                0 | 1 => {
                    row.push_back(item.clone());
                    model.push_back(item);
                }
                2 | 3 => {
                    row.push_front(item.clone());
                    model.push_front(item);
                    first -= 1;
                }
                4 | 5 => {
                    row.drop_first();
                    first += isize::from(model.pop_front().is_some());
                }
                _ => {
                    row.drop_last();
                    model.pop_back();
                }
            }
            assert!(row.iter().eq(&model));
            assert_eq!(row.positions(), first..first + model.len() as isize);
        }
        drop(row);
        assert!(model.iter().all(|item| Rc::strong_count(item) == 1));
    }
}
