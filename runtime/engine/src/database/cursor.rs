//! Walking the clauses that a call may match, under the logical update view.
//!
//! A cursor skips the entries whose digests rule them out, and the clauses that were not alive when its call began. Its
//! pointers are valid by the invariant of [`super::bucket`].
#![allow(unsafe_code)]

use std::ops::Range;

use ferrolog_term::{Checkpoint, Term, tag};

use super::ClauseRef;
use super::bucket::{Bucket, Candidate, Digest, PINNED};
use crate::Machine;
use crate::few::for_few;
use crate::machine::Block;

/// The entries that a call is to look through, until the database changes.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    start: *const Candidate,
    end: *const Candidate,
    /// Null for an entry that is alone.
    bucket: *const Bucket,
}

impl Extent {
    #[inline(always)]
    pub(super) fn has_several(self) -> bool {
        self.start.wrapping_add(1) < self.end
    }

    pub(super) fn alone(entry: &Candidate) -> Extent {
        let Range { start, end } = std::slice::from_ref(entry).as_ptr_range();
        Extent { start, end, bucket: std::ptr::null() }
    }
}

impl Bucket {
    #[inline(always)]
    pub(super) fn extent(&self) -> Extent {
        let Range { start, end } = self.row.addresses();
        Extent { start: start.wrapping_add(self.skipped), end, bucket: self }
    }
}

/// The next entry worth a look after a hidden one, for a cursor in `bucket` whose call began at `generation`.
#[cold]
#[inline(never)]
fn past_hidden(entry: &Candidate, bucket: *const Bucket, generation: u64) -> *const Candidate {
    // SAFETY: a cursor's bucket is alive, and its entries are in it.
    unsafe {
        let Some(bucket) = bucket.as_ref() else { return std::ptr::from_ref(entry).add(1) };
        let first = bucket.entries().as_ptr();
        first.add(bucket.past_hidden(std::ptr::from_ref(entry).offset_from_unsigned(first), generation))
    }
}

/// A call's place among the clauses that it may match.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// The entry of the next clause, unless it is `end`.
    upcoming: *const Candidate,
    end: *const Candidate,
    bucket: *const Bucket,
    generation: u64,
    digest: Digest,
}

impl Cursor {
    /// The words that a cursor takes in a choice point.
    const WORDS: usize = 4;

    /// A cursor at no clause.
    pub const SPENT: Cursor = Cursor {
        upcoming: std::ptr::null(),
        end: std::ptr::null(),
        bucket: std::ptr::null(),
        generation: 0,
        digest: Digest::NO_KEYS,
    };

    #[inline(always)]
    pub(super) fn new(Extent { start, end, bucket }: Extent, digest: Digest, generation: u64) -> Cursor {
        let mut cursor = Cursor { upcoming: start, end, bucket, generation, digest };
        cursor.seek();
        cursor
    }

    /// Whether there is another clause to try.
    #[inline(always)]
    pub fn has_next(&self) -> bool {
        self.upcoming != self.end
    }

    /// The generation in which its call began.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Skips all the remaining clauses.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.upcoming = self.end;
    }

    #[inline(always)]
    fn peek<'clause>(&self) -> Option<&'clause Candidate> {
        // SAFETY: the database has not changed since the cursor was made or restored.
        self.has_next().then(|| unsafe { &*self.upcoming })
    }

    /// Moves on to a candidate, unless it is at one.
    #[inline(always)]
    fn seek(&mut self) {
        while let Some(entry) = self.peek() {
            if entry.digest.may_match(self.digest) {
                if entry.clause.is_visible_at(self.generation) {
                    return;
                } else if entry.clause.is_hidden.get() {
                    self.upcoming = past_hidden(entry, self.bucket, self.generation);
                    continue;
                }
            }
            self.upcoming = self.upcoming.wrapping_add(1);
        }
    }

    /// The next clause. It stays valid until the database changes.
    #[inline(always)]
    pub fn next<'clause>(&mut self) -> Option<&'clause ClauseRef> {
        let entry = self.peek()?;
        self.upcoming = self.upcoming.wrapping_add(1);
        self.seek();
        Some(&entry.clause)
    }

    /// Pushes a choice point that holds `arguments` and then this cursor, which has given a clause and has another.
    #[inline(always)]
    pub fn save(&self, m: &mut Machine, at: Checkpoint, alternative: Block, arguments: &[Term]) {
        self.save_with(m, at, alternative, arguments.len(), |_, index| arguments[index]);
    }

    /// The same, with `count` arguments that `argument` gives.
    #[inline(always)]
    pub(crate) fn save_with(
        &self,
        m: &mut Machine,
        at: Checkpoint,
        alternative: Block,
        count: usize,
        argument: impl Fn(&Machine, usize) -> Term,
    ) {
        // SAFETY: the bucket is alive, and the choice point has that many words to fill.
        unsafe {
            let bucket = &*self.bucket;
            let own = m.choice_stack_top().sub(Cursor::WORDS);
            if m.is_in_engine() {
                std::hint::cold_path();
                bucket.holder.set(PINNED);
            } else if !bucket.is_held(m.choice_stack_top()) {
                bucket.holder.set(own);
            }
            let saved = m.open_choice(alternative, count + Cursor::WORDS, at);
            let words =
                [bucket.address(), self.position(), Term::int(self.generation as i64), Term::from_bits(self.digest.0)];
            saved.add(count).cast::<[Term; Cursor::WORDS]>().write(words);
            for_few(count, |index| *saved.add(index) = argument(m, index));
        }
    }

    /// Where its next clause is in its bucket.
    #[inline(always)]
    fn position(&self) -> Term {
        // SAFETY: a cursor that is saved has a bucket, which is alive.
        Term::int(unsafe { (*self.bucket).row.position_of(self.upcoming) } as i64)
    }

    /// Backtracks to the newest choice point, which [`Cursor::save`] has made, and removes it. Returns the arguments
    /// too.
    #[inline(always)]
    pub fn restore(m: &mut Machine) -> (Cursor, &[Term]) {
        Cursor::saved_in(m.restore_slice())
    }

    /// Backtracks to such a choice point, and takes the next clause from it. It stays for as long as it has another.
    /// Returns the arguments too, which are valid until a choice point is pushed.
    #[inline(always)]
    pub(crate) fn retry<'clause, 'choice>(m: &mut Machine) -> (Option<&'clause ClauseRef>, &'choice [Term]) {
        let words = std::ptr::from_mut(m.saved_words());
        // SAFETY: the words stay in place until another choice point is pushed.
        let (mut cursor, arguments) = Cursor::saved_in(unsafe { &*words });
        let clause = cursor.next();
        m.rewind();
        if cursor.has_next() {
            // SAFETY: the position is the second word after the arguments.
            unsafe { *words.cast::<Term>().add(arguments.len() + 1) = cursor.position() };
        } else {
            m.pop_choice();
        }
        (clause, arguments)
    }

    /// The cursor and the arguments in the words of a choice point made by [`Cursor::save`].
    #[inline(always)]
    pub(crate) fn saved_in(words: &[Term]) -> (Cursor, &[Term]) {
        let (arguments, &[bucket, position, generation, digest]) =
            words.split_last_chunk().expect("a cursor was saved");
        // SAFETY: the choice point has kept the bucket alive (module invariant).
        let bucket = unsafe { &*bucket.untag(tag::INT).cast::<Bucket>() };
        let (upcoming, end) = (bucket.row.address_of(position.int_value() as isize), bucket.row.addresses().end);
        let (generation, digest) = (generation.int_value() as u64, Digest(digest.bits()));
        (Cursor { upcoming, end, bucket, generation, digest }, arguments)
    }

    /// Like [`Cursor::restore`], where `N` arguments were saved.
    #[inline(always)]
    pub fn restore_array<const N: usize>(m: &mut Machine) -> (Cursor, [Term; N]) {
        let (cursor, saved) = Cursor::restore(m);
        (cursor, saved.try_into().expect("a block asks for as many words as were saved for it"))
    }
}
