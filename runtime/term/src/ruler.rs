//! Finding the character at a position in UTF-8 text, without a scan from the start.
//!
//! A long atom or string that is not ASCII carries *milestones*: for each block of its bytes, the number of characters
//! that begin in that block or before it. They depend only on the text, so equal strings still have equal boxes.

use crate::heap::Heap;
use crate::term::Term;

/// The bytes between two milestones.
const BLOCK: usize = 128;

fn begins_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

/// Whether a text of so many bytes carries milestones, if it is not ASCII.
#[inline(always)]
pub(crate) fn is_long(bytes: usize) -> bool {
    bytes > 2 * BLOCK
}

/// The milestones of a text.
pub(crate) fn milestones(text: &str) -> impl ExactSizeIterator<Item = u64> {
    let mut count = 0;
    text.as_bytes().chunks(BLOCK).map(move |block| {
        count += block.iter().filter(|&&byte| begins_character(byte)).count() as u64;
        count
    })
}

/// A text, with what is known of where its characters lie.
#[derive(Clone, Copy)]
pub struct Ruler<'a> {
    text: &'a str,
    is_ascii: bool,
    /// Empty if it has none.
    milestones: &'a [u64],
}

impl Ruler<'_> {
    /// The number of characters.
    #[inline]
    pub fn count(self) -> usize {
        match self.milestones.last() {
            _ if self.is_ascii => self.text.len(),
            Some(&count) => count as usize,
            None => self.text.chars().count(),
        }
    }

    /// The offset of the character at `position`, or the length of the text if it has none there.
    #[inline]
    pub fn offset(self, position: usize) -> usize {
        self.advance(0, 0, position)
    }

    /// The offset that lies `count` characters after the one at `position`, whose offset is `from`.
    #[inline]
    pub fn advance(self, from: usize, position: usize, count: usize) -> usize {
        if self.is_ascii { (from + count).min(self.text.len()) } else { self.seek(from, position, count) }
    }

    fn seek(self, mut from: usize, position: usize, mut count: usize) -> usize {
        if count > BLOCK / 4 {
            let blocks = self.milestones.partition_point(|&passed| passed as usize <= position + count);
            if blocks * BLOCK > from {
                let is_boundary = |&offset: &usize| self.text.is_char_boundary(offset);
                from = (blocks * BLOCK..self.text.len()).find(is_boundary).unwrap_or(self.text.len());
                count = position + count - self.milestones[blocks - 1] as usize;
            }
        }
        let mut rest = self.text[from..].chars();
        if let Some(last) = count.checked_sub(1) {
            rest.nth(last);
        }
        self.text.len() - rest.as_str().len()
    }
}

impl Heap {
    /// The ruler of `text`, which is that of the dereferenced `term`.
    #[inline(always)]
    pub fn ruler<'a>(&'a self, term: &'a Term, text: &'a str) -> Ruler<'a> {
        let is_ascii = term.as_atom().map_or_else(|| term.is_ascii_string(), |atom| self.atoms.is_ascii(atom));
        let milestones = match term.as_atom() {
            _ if is_ascii || !is_long(text.len()) => &[],
            Some(atom) => self.atoms.milestones(atom),
            None => term.string_milestones(),
        };
        Ruler { text, is_ascii, milestones }
    }
}
