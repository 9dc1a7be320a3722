//! Reading an image: everything about a program but its native code, as bytes. The engine reads the table at its start.
//! The loader writes the image, and reads the rest of it through a [`Reader`].
//!
//! It starts with a table of the terms that the code refers to: their number and offsets, each in four bytes. All other
//! numbers take seven bits to a byte.

use ferrolog_term::Stored;

use super::Program;

/// Reads what the loader wrote.
#[derive(Clone, Copy)]
pub struct Reader(&'static [u8]);

impl Reader {
    /// A reader for what follows the table.
    pub fn after_table(program: &Program) -> Reader {
        Reader(&program.image[table_entry(program.image, 1 + term_count(program.image))..])
    }

    /// Whether all has been read.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A reader for the next run of bytes.
    pub fn part(&mut self) -> Reader {
        Reader(self.bytes())
    }

    /// The next number.
    pub fn number(&mut self) -> u64 {
        let length = self.0.iter().position(|byte| byte & 0x80 == 0).expect("an image is whole") + 1;
        let bytes = self.0.split_off(..length).unwrap_or_default();
        bytes.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
    }

    fn bytes(&mut self) -> &'static [u8] {
        let length = self.number() as usize;
        self.0.split_off(..length).expect("an image is whole")
    }

    /// The next text.
    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }

    /// The next term.
    pub fn term(&mut self) -> Stored {
        // SAFETY: a reader is made only for the image of a `Program`, which the compiler has written.
        unsafe { Stored::from_words((0..self.number()).map(|_| self.number())) }
    }
}

fn table_entry(image: &[u8], index: usize) -> usize {
    image.as_chunks().0.get(index).map_or(0, |bytes| u32::from_le_bytes(*bytes) as usize)
}

pub(crate) fn term_count(image: &[u8]) -> usize {
    table_entry(image, 0)
}

/// A reader for what is at `index` in the table.
pub(super) fn entry(image: &'static [u8], index: usize) -> Reader {
    Reader(&image[table_entry(image, 1 + index)..])
}
