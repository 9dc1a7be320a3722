//! `ferrolog check`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use ferrolog_cli::Result;
use ferrolog_runtime::reader::{Diagnostic, Label, Severity};
use serde_json::{Value, json};

use super::{Reading, print};

/// Reports a program's errors and warnings without running it.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog check queens.pl
  ferrolog check --deny-warnings main.pl rules.pl
  ferrolog check --format json queens.pl")]
pub struct Check {
    /// The source files of one program, loaded in order.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// How to report.
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exits with status 1 if there is any warning.
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// With excerpts of the source, on standard error.
    Text,
    /// One object on each line of standard output.
    Json,
}

impl Check {
    pub fn execute(self) -> Result<ExitCode> {
        let diagnostics = self.reading.job(self.files, None).check();
        let count = |severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        match self.format {
            Format::Text => {
                let mut stderr = std::io::stderr();
                let texts: Vec<String> =
                    diagnostics.iter().map(|it| it.rendered(stderr.is_terminal()) + "\n").collect();
                let _ = stderr.write_all(texts.join("\n").as_bytes());
            }
            Format::Json => _ = print(diagnostics.iter().map(|it| format!("{}\n", object(it))).collect::<String>())?,
        }
        Ok(if errors > 0 || self.deny_warnings && warnings > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn object(diagnostic: &Diagnostic) -> Value {
    let span = |mark: &Label| {
        let [(line, column), (end_line, end_column)] =
            [mark.span.start, mark.span.end].map(|offset| mark.source.line_column(offset));
        json!({
            "file": mark.source.name,
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "primary": diagnostic.is_primary(mark),
            "label": Some(&mark.text).filter(|text| !text.is_empty()),
        })
    };
    let mut marks = diagnostic.marks();
    marks.sort_by_key(|mark| !diagnostic.is_primary(mark));
    json!({
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "spans": marks.iter().map(span).collect::<Vec<_>>(),
        "hint": diagnostic.hint,
        "rendered": diagnostic.to_string(),
    })
}
