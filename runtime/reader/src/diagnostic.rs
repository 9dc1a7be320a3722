//! Messages about a program, kept as data.

use std::fmt;
use std::sync::Arc;

use thin_vec::ThinVec;

use crate::{Source, Span, SyntaxError};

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
    /// Further facts, each of one line.
    pub notes: ThinVec<String>,
    /// The likely remedy.
    pub hint: Option<String>,
    /// Remarks on the location, and on other text that has a part in it.
    pub labels: ThinVec<Label>,
    /// The name by which tools and the manual know this kind of message.
    pub code: Option<&'static str>,
}

/// A remark on a piece of text.
#[derive(Clone, Debug)]
pub struct Label {
    /// The whole text.
    pub source: Arc<Source>,
    /// The piece.
    pub span: Span,
    /// The remark, which may be empty.
    pub text: String,
}

impl Diagnostic {
    /// An error without a location.
    pub fn error(message: impl Into<String>) -> Self {
        let (location, notes, hint, labels, code) = Default::default();
        Self { severity: Severity::Error, message: message.into(), location, notes, hint, labels, code }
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
        let (hint, code) = (error.kind.hint().map(String::from), Some("syntax"));
        Self { hint, code, ..Self::error(error.to_string()).at(source, error.span) }
    }

    /// Points it at a piece of text.
    #[must_use]
    pub fn at(self, source: Arc<Source>, span: Span) -> Self {
        Self { location: Some((source, span)), ..self }
    }

    /// Adds a label. The first gives the diagnostic its location, unless it has one.
    #[must_use]
    pub fn with_label(mut self, label: Label) -> Self {
        self.location.get_or_insert_with(|| (label.source.clone(), label.span));
        self.labels.push(label);
        self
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

impl std::error::Error for Diagnostic {}
