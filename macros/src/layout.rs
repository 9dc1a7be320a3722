//! What stood between Rust's tokens, which its lexer has dropped and Prolog's needs.
//!
//! It is read from the text of the invocation, or else of the file. Some tokens have no place in either, such as those
//! that another macro made and those under an editor's language server.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::Span;

/// Some Rust source.
struct Excerpt {
    text: String,
    /// The line and the column of its start.
    origin: (usize, usize),
    line_starts: Vec<usize>,
}

impl Excerpt {
    fn new(text: String, origin: (usize, usize)) -> Rc<Excerpt> {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Rc::new(Excerpt { text, origin, line_starts })
    }

    /// The place of a token, if its spelling is found where its position says.
    fn find(self: &Rc<Self>, (line, column): (usize, usize), spelling: &str) -> Option<Place> {
        let line_start = *self.line_starts.get(line.checked_sub(self.origin.0)?)?;
        let column = column.checked_sub(if line == self.origin.0 { self.origin.1 } else { 1 })?;
        let start = line_start + self.text[line_start..].char_indices().nth(column)?.0;
        let end = start + spelling.len();
        self.text[start..].starts_with(spelling).then(|| Place { excerpt: self.clone(), start, end })
    }
}

/// Where a token is written.
pub(crate) struct Place {
    excerpt: Rc<Excerpt>,
    start: usize,
    end: usize,
}

/// The sources of one invocation.
pub(crate) struct Layout {
    invocation: Option<(String, Rc<Excerpt>)>,
    files: HashMap<String, Option<Rc<Excerpt>>>,
}

fn position(span: proc_macro::Span) -> (usize, usize) {
    (span.line(), span.column())
}

impl Layout {
    pub(crate) fn new() -> Layout {
        let site = proc_macro::Span::call_site();
        let invocation = site.source_text().map(|text| (site.file(), Excerpt::new(text, position(site))));
        Layout { invocation, files: HashMap::new() }
    }

    pub(crate) fn place(&mut self, span: Span, spelling: &str) -> Option<Place> {
        let span = span.unwrap();
        let (file, position) = (span.file(), position(span));
        let invocation = self.invocation.as_ref().filter(|(own, _)| *own == file);
        invocation.and_then(|(_, excerpt)| excerpt.find(position, spelling)).or_else(|| {
            let read = || Some(Excerpt::new(std::fs::read_to_string(span.local_file()?).ok()?, (1, 1)));
            self.files.entry(file).or_insert_with(read).as_ref()?.find(position, spelling)
        })
    }
}

/// The text after a `/*` comment, in which others nest.
fn after_block_comment(mut text: &str) -> &str {
    let mut depth = 0;
    while let Some(next) = text.chars().next() {
        let step = i32::from(text.starts_with("/*")) - i32::from(text.starts_with("*/"));
        text = &text[if step == 0 { next.len_utf8() } else { 2 }..];
        depth += step;
        if depth == 0 {
            break;
        }
    }
    text
}

impl Place {
    /// The rest of its line.
    pub(crate) fn rest_of_line(&self) -> &str {
        self.excerpt.text[self.end..].lines().next().unwrap_or_default()
    }

    /// None unless `later` starts in the rest of its line, and then whether it ends there too.
    pub(crate) fn shares_line_with(&self, later: &Place) -> Option<bool> {
        let line_end = self.end + self.rest_of_line().len();
        let is_on_line = Rc::ptr_eq(&self.excerpt, &later.excerpt) && (self.end..line_end).contains(&later.start);
        is_on_line.then_some(later.end <= line_end)
    }

    /// The white space and comments that follow it, and the text of each `//` comment among them.
    pub(crate) fn gap(&self) -> (&str, Vec<&str>) {
        let (all, mut comments) = (&self.excerpt.text[self.end..], Vec::new());
        let mut rest = all.trim_start();
        loop {
            if let Some(comment) = rest.strip_prefix("//") {
                let (comment, after) = comment.split_once('\n').unwrap_or((comment, ""));
                comments.push(comment);
                rest = after.trim_start();
            } else if rest.starts_with("/*") {
                rest = after_block_comment(rest).trim_start();
            } else if let Some(comment) = rest.strip_prefix('%') {
                rest = comment.split_once('\n').map_or("", |(_, after)| after).trim_start();
            } else {
                return (&all[..all.len() - rest.len()], comments);
            }
        }
    }

    /// What stands between it and `next`, if that is written right after it.
    pub(crate) fn gap_before(&self, next: &Place) -> Option<&str> {
        let gap = self.gap().0;
        (Rc::ptr_eq(&self.excerpt, &next.excerpt) && self.end + gap.len() == next.start).then_some(gap)
    }
}
