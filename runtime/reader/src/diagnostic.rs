//! Messages about a program, kept as data and shown in the style of rustc.

use std::fmt;
use std::sync::Arc;

use crate::{Source, Span, SyntaxError, chars};

/// How many characters of a source line are shown on each side of the place that a message points at.
const CONTEXT: usize = 100;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The program is wrong.
    Error,
    /// The program is suspect.
    Warning,
    /// Something is worth knowing.
    Note,
}

/// An error or a warning. It displays as several lines, without a final newline.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The text that it is about.
    pub location: Option<(Arc<Source>, Span)>,
    /// The likely remedy.
    pub hint: Option<String>,
}

impl Diagnostic {
    /// An error without a location.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), location: None, hint: None }
    }

    /// A warning without a location.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// A note without a location.
    pub fn note(message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(message) }
    }

    /// The report of a syntax error in `source`.
    pub fn syntax(source: Arc<Source>, error: &SyntaxError) -> Self {
        Self { hint: error.kind.hint().map(String::from), ..Self::error(error.to_string()).at(source, error.span) }
    }

    /// Points it at a piece of text.
    #[must_use]
    pub fn at(self, source: Arc<Source>, span: Span) -> Self {
        Self { location: Some((source, span)), ..self }
    }

    /// Adds a remedy.
    #[must_use]
    pub fn with_hint(self, text: impl Into<String>) -> Self {
        Self { hint: Some(text.into()), ..self }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity, self.message)?;
        let mut gutter = 1;
        if let Some((source, span)) = &self.location {
            let (line, column) = source.line_column(span.start);
            let (excerpt, carets) = excerpt(source, *span);
            gutter = line.to_string().len();
            write!(f, "\n{:gutter$}--> {}:{line}:{column}", "", source.name)?;
            write!(f, "\n{0:gutter$} |\n{line} | {excerpt}\n{0:gutter$} | {carets}", "")?;
        }
        match &self.hint {
            Some(hint) => write!(f, "\n{:gutter$} = help: {hint}", ""),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// The line on which `span` starts, clipped if it is huge, and the carets to put under it.
fn excerpt(source: &Source, span: Span) -> (String, String) {
    let (_, before, rest) = source.split_line(span.start);
    let from = before.char_indices().nth_back(CONTEXT - 1).map_or(0, |(index, _)| index);
    let to = rest.char_indices().nth(CONTEXT).map_or(rest.len(), |(index, _)| index);
    let ellipsis = |clipped| if clipped { "..." } else { "" };
    let lead = format!("{}{}", ellipsis(from > 0), printable(&before[from..]));
    let marked = &rest[..rest.floor_char_boundary(span.end.saturating_sub(span.start).min(to))];
    let carets = " ".repeat(width(&lead)) + &"^".repeat(width(&printable(marked)).max(1));
    (format!("{lead}{}{}", printable(&rest[..to]), ellipsis(to < rest.len())), carets)
}

/// Expands tabs, and gives a shape to characters that have none or that a terminal would obey.
fn printable(text: &str) -> String {
    text.replace('\t', "    ").replace(chars::is_invisible, "\u{fffd}")
}

/// Columns on a terminal: none for a combining accent, two in the main East Asian and emoji blocks.
fn width(text: &str) -> usize {
    let columns = |c| match u32::from(c) {
        0x300..=0x36f => 0,
        0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xf900..=0xfaff | 0xff01..=0xff60 | 0x1f300..=0x1faff => 2,
        _ => 1,
    };
    text.chars().map(columns).sum()
}
