//! Named texts, and positions in them.

use std::sync::OnceLock;

/// A range of byte offsets in the whole text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    #[inline]
    pub(crate) fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }
}

/// A text, with the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    /// Usually a path.
    pub name: String,
    /// The whole text, which must not change once a position has been asked for.
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Names a text. Its lines are indexed when a position is first asked for.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), line_starts: OnceLock::new() }
    }

    /// The line of a byte offset, counting from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The line and the column, in characters, of a byte offset. Both count from 1.
    pub fn line_column(&self, offset: usize) -> (usize, usize) {
        let (line, before, _) = self.split_line(offset);
        (line, before.chars().count() + 1)
    }

    /// The offset at which a line starts. Lines count from 1.
    pub fn line_start(&self, line: usize) -> Option<usize> {
        self.line_starts().get(line.checked_sub(1)?).copied()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(newline, _)| newline + 1)).collect()
        })
    }

    /// The number of the line that holds `offset`, and that line's text before and from there, without the line end.
    pub(crate) fn split_line(&self, offset: usize) -> (usize, &str, &str) {
        let starts = self.line_starts();
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line(offset);
        let end = starts.get(line).copied().unwrap_or(self.text.len());
        (line, &self.text[starts[line - 1]..offset], self.text[offset..end].trim_end_matches(['\r', '\n']))
    }
}
