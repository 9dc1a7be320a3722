//! Reading queries from a terminal, with line editing and a history.

use std::path::PathBuf;

use ferrolog_engine::Machine;
use ferrolog_reader::{ClauseEnd, Syntax, outline};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config};

use crate::completion::Vocabulary;

const CONTINUATION_PROMPT: &str = "|    ";
/// The most queries that are remembered.
const HISTORY: usize = 1000;

pub(crate) struct Editor {
    lines: rustyline::Editor<Vocabulary, FileHistory>,
    history_file: Option<PathBuf>,
    /// What has been typed and is not yet part of a query.
    typed: String,
}

/// `ferrolog/history` in the user's folder for state, which is made if need be.
fn history_file() -> Option<PathBuf> {
    let given = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = given.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("ferrolog");
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}

impl Editor {
    /// None if the terminal cannot be set up.
    pub(crate) fn new() -> Option<Editor> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY).ok()?.build();
        let mut lines = rustyline::Editor::with_config(config).ok()?;
        lines.set_helper(Some(Vocabulary::default()));
        let history_file = history_file();
        // There is no history the first time, and a session is of use without one.
        if let Some(file) = &history_file {
            let _ = lines.load_history(file);
        }
        Some(Editor { lines, history_file, typed: String::new() })
    }

    /// The next query, up to its end dot; none once the user has left. Ctrl-C drops what has been typed.
    pub(crate) fn query(&mut self, m: &Machine, prompt: &str) -> Option<String> {
        if let Some(vocabulary) = self.lines.helper_mut() {
            vocabulary.learn(m);
        }
        loop {
            if let Some(query) = self.take_query(m.syntax) {
                let _ = self.lines.add_history_entry(query.trim());
                if let Some(file) = &self.history_file {
                    let _ = self.lines.append_history(file);
                }
                return Some(query);
            }
            match self.lines.readline(if self.typed.is_empty() { prompt } else { CONTINUATION_PROMPT }) {
                Ok(line) => self.typed += &(line + "\n"),
                Err(ReadlineError::Interrupted) => self.typed.clear(),
                Err(ReadlineError::Eof) if !self.typed.is_empty() => self.typed.clear(),
                Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => self.typed.clear(),
                Err(_) => return None,
            }
        }
    }

    /// Takes the first query out of what has been typed, if it is complete.
    fn take_query(&mut self, syntax: Syntax) -> Option<String> {
        if outline(&self.typed, syntax).tokens.is_empty() {
            self.typed.clear();
        }
        let mut clause = ClauseEnd::new(syntax);
        self.typed.chars().any(|c| clause.feed(c)).then(|| self.typed.drain(..clause.text().len()).collect())
    }
}
