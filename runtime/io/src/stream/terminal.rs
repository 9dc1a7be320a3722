//! The standard streams as a terminal: reading single keys, and writing in colour.

use ferrolog_engine::Machine;
use ferrolog_platform::terminal::SingleKeys;
use ferrolog_reader::allows_colour;
use ferrolog_term::Fallible;

use super::access::with_input;
use super::{Input, StreamId, Streams, put_text};

/// How a piece of text stands out.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Style {
    /// Bold.
    Strong,
    /// Green.
    Success,
    /// Yellow.
    Notice,
    /// Red.
    Failure,
}

impl Streams {
    /// Whether standard input is a terminal that can be asked for single keys.
    pub fn has_keyboard(&mut self) -> bool {
        let is_process_input = |input: &mut Input| input.state.terminal && input.descriptor.is_some();
        SingleKeys::IS_SUPPORTED && self.input(StreamId::INPUT).is_some_and(is_process_input)
    }

    /// Forgets the end of a typed line that the program has not read, so that it does not count as a key.
    fn discard_line_end(&mut self) {
        if let Some(input) = self.input(StreamId::INPUT).filter(|input| input.has_only_line_end()) {
            input.discard();
        }
    }
}

/// Writes `prompt` to `screen` and waits for one key. Gives none if the terminal has gone away.
pub fn read_key(m: &mut Machine, screen: StreamId, prompt: &str) -> Fallible<Option<char>> {
    let _single = SingleKeys::start();
    put_text(m, screen, prompt)?;
    Streams::of_mut(m).discard_line_end();
    let usual = std::mem::take(&mut Streams::of_mut(m).prompt);
    let key = with_input(m, StreamId::INPUT, |reading| {
        let key = reading.get_char()?;
        // An arrow or a function key is several characters.
        if key == Some('\x1b') {
            reading.input.discard();
        }
        Ok(key)
    });
    Streams::of_mut(m).prompt = usual;
    key
}

/// `text` in a style, if `stream` is a terminal and the environment allows colour.
pub fn styled(m: &mut Machine, stream: StreamId, style: Style, text: &str) -> String {
    let is_plain = !(Streams::of_mut(m).is_terminal(stream) && allows_colour());
    let code = match style {
        _ if is_plain => return text.to_owned(),
        Style::Strong => "1",
        Style::Success => "1;32",
        Style::Notice => "1;33",
        Style::Failure => "1;31",
    };
    format!("\x1b[{code}m{text}\x1b[0m")
}
