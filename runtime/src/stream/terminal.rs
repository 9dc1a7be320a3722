//! The person at the other end of the standard streams: single keys, and colour.

use ferrolog_reader::allows_colour;

use super::StreamId;
use crate::{Fallible, Machine};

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

/// While this lives, the terminal hands over each key as it is pressed, Ctrl-C too, and echoes none.
#[cfg(feature = "toplevel")]
struct SingleKeys(nix::sys::termios::Termios);

#[cfg(feature = "toplevel")]
impl SingleKeys {
    fn start() -> Option<SingleKeys> {
        use nix::sys::termios::{LocalFlags, SetArg, SpecialCharacterIndices, tcgetattr, tcsetattr};
        let usual = tcgetattr(std::io::stdin()).ok()?;
        let mut raw = usual.clone();
        raw.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG);
        raw.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
        raw.control_chars[SpecialCharacterIndices::VTIME as usize] = 0;
        tcsetattr(std::io::stdin(), SetArg::TCSADRAIN, &raw).ok().map(|()| SingleKeys(usual))
    }
}

#[cfg(feature = "toplevel")]
impl Drop for SingleKeys {
    fn drop(&mut self) {
        // A terminal that refuses this has gone away.
        let _ = nix::sys::termios::tcsetattr(std::io::stdin(), nix::sys::termios::SetArg::TCSADRAIN, &self.0);
    }
}

impl Machine {
    /// Whether standard input is a terminal that can be asked for single keys.
    pub fn has_keyboard(&mut self) -> bool {
        let is_process_input = |input: &mut super::Input| input.state.terminal && input.descriptor.is_some();
        cfg!(feature = "toplevel") && self.streams.input(StreamId::INPUT).is_some_and(is_process_input)
    }

    /// Writes `prompt` to `screen` and waits for one key. Gives none if the terminal has gone away.
    pub fn read_key(&mut self, screen: StreamId, prompt: &str) -> Fallible<Option<char>> {
        #[cfg(feature = "toplevel")]
        let _single = SingleKeys::start();
        self.put_text(screen, prompt)?;
        self.discard_line_end();
        let usual = std::mem::take(&mut self.streams.prompt);
        let key = self.with_input(StreamId::INPUT, |reading| {
            let key = reading.get_char()?;
            // An arrow or a function key is several characters.
            if key == Some('\x1b') {
                reading.input.discard();
            }
            Ok(key)
        });
        self.streams.prompt = usual;
        key
    }

    /// Forgets the end of a typed line that the program has not read, so that it does not count as a key.
    fn discard_line_end(&mut self) {
        if let Some(input) = self.streams.input(StreamId::INPUT).filter(|input| input.has_only_line_end()) {
            input.discard();
        }
    }

    /// `text` in a style, if `stream` is a terminal and the environment allows colour.
    pub fn styled(&mut self, stream: StreamId, style: Style, text: &str) -> String {
        let is_plain = !(self.streams.state(stream).is_some_and(|state| state.terminal) && allows_colour());
        let code = match style {
            _ if is_plain => return text.to_owned(),
            Style::Strong => "1",
            Style::Success => "1;32",
            Style::Notice => "1;33",
            Style::Failure => "1;31",
        };
        format!("\x1b[{code}m{text}\x1b[0m")
    }
}
