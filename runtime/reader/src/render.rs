//! Showing a diagnostic in the style of rustc. The alternate format, `{:#}`, adds colour.

use std::fmt;
use std::sync::Arc;

use ferrolog_platform::sorting::sort_by_key;

use crate::{Diagnostic, Label, Severity, Source, Span, chars};

/// How many characters of a source line are shown on each side of the place that a message points at.
const CONTEXT: usize = 100;

/// The parameters of the terminal's escape sequences for a message, and for the margin and lesser marks.
const BOLD: &str = "1";
const MARGIN: &str = "1;34";

/// Whether the environment lets a terminal be sent colours.
pub fn allows_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
}

impl Severity {
    fn style(self) -> &'static str {
        match self {
            Severity::Error => "1;31",
            Severity::Warning => "1;33",
            Severity::Note => "1;32",
        }
    }
}

impl Diagnostic {
    /// The text to show: in colour if it is for a terminal, unless the environment asks for none.
    pub fn rendered(&self, terminal: bool) -> String {
        if terminal && allows_colour() { format!("{self:#}") } else { self.to_string() }
    }

    /// Whether a label is on the diagnostic's own location.
    pub fn is_primary(&self, label: &Label) -> bool {
        self.location.as_ref().is_some_and(|(source, span)| Arc::ptr_eq(source, &label.source) && *span == label.span)
    }

    /// All that is to be marked, in the order of the text, starting with the location's own file.
    pub fn marks(&self) -> Vec<Label> {
        let mut marks = self.labels.to_vec();
        let Some((source, span)) = self.location.clone() else { return marks };
        if !marks.iter().any(|label| self.is_primary(label)) {
            marks.push(Label { source: source.clone(), span, text: String::new() });
        }
        sort_by_key(&mut marks, |mark| (mark.source.name != source.name, mark.source.name.clone(), mark.span.start));
        marks
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let coloured = f.alternate();
        let paint =
            |style: &str, text: &str| if coloured { format!("\x1b[{style}m{text}\x1b[0m") } else { text.into() };
        let marks = self.marks();
        let line_of = |mark: &Label| mark.source.line(mark.span.start);
        let gutter = marks.iter().map(line_of).max().unwrap_or(1).to_string().len();
        let margin = |number: &str, sign: &str| paint(MARGIN, &format!("{number:>gutter$}{sign}"));
        write!(f, "{}: {}", paint(self.severity.style(), &self.severity.to_string()), paint(BOLD, &self.message))?;
        for in_file in marks.chunk_by(|a, b| a.source.name == b.source.name) {
            let primary = in_file.iter().find(|mark| self.is_primary(mark));
            let Label { source, span, .. } = primary.unwrap_or(&in_file[0]);
            let (line, column) = source.line_column(span.start);
            let arrow = margin("", if primary.is_some() { "-->" } else { ":::" });
            write!(f, "\n{arrow} {}:{line}:{column}\n{}", source.name, margin("", " |"))?;
            // The line that was shown last, and the column that its marks have reached unless they end in a remark.
            let (mut shown, mut reached): (Option<(usize, String)>, Option<usize>) = (None, None);
            for mark in in_file {
                let (line, (text, indent, length)) = (line_of(mark), excerpt(&mark.source, mark.span));
                if shown.as_ref().is_some_and(|(previous, _)| previous + 1 < line) {
                    write!(f, "\n{}", paint(MARGIN, "..."))?;
                }
                if shown.replace((line, text.clone())) != shown {
                    write!(f, "\n{} {text}", margin(&line.to_string(), " |"))?;
                    reached = None;
                }
                let column = reached.filter(|&column| column < indent);
                if column.is_none() {
                    write!(f, "\n{} ", margin("", " |"))?;
                }
                let (style, sign) = if self.is_primary(mark) { (self.severity.style(), "^") } else { (MARGIN, "-") };
                let remark = format!("{} {}", sign.repeat(length), mark.text);
                write!(f, "{}{}", " ".repeat(indent - column.unwrap_or(0)), paint(style, remark.trim_end()))?;
                reached = mark.text.is_empty().then_some(indent + length);
            }
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{} {note}", margin("", " =")))?;
        match &self.hint {
            Some(hint) => write!(f, "\n{} {}: {hint}", margin("", " ="), paint(BOLD, "help")),
            None => Ok(()),
        }
    }
}

/// The line on which `span` starts, clipped if it is huge, and the columns before and under the span.
fn excerpt(source: &Source, span: Span) -> (String, usize, usize) {
    let (_, before, rest) = source.split_line(span.start);
    let from = before.char_indices().nth_back(CONTEXT - 1).map_or(0, |(index, _)| index);
    let to = rest.char_indices().nth(CONTEXT).map_or(rest.len(), |(index, _)| index);
    let ellipsis = |clipped| if clipped { "..." } else { "" };
    let lead = format!("{}{}", ellipsis(from > 0), printable(&before[from..]));
    let marked = &rest[..rest.floor_char_boundary(span.end.saturating_sub(span.start).min(to))];
    let line = format!("{lead}{}{}", printable(&rest[..to]), ellipsis(to < rest.len()));
    (line, width(&lead), width(&printable(marked)).max(1))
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
