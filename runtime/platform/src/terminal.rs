//! The modes of a terminal.

#[cfg(feature = "keyboard")]
use nix::sys::termios::{LocalFlags, SetArg, SpecialCharacterIndices, Termios, tcgetattr, tcsetattr};

/// While this lives, the terminal hands over each key as it is pressed, Ctrl-C too, and echoes none.
pub struct SingleKeys {
    #[cfg(feature = "keyboard")]
    usual: Termios,
}

impl SingleKeys {
    /// Whether this build can read single keys.
    pub const IS_SUPPORTED: bool = cfg!(feature = "keyboard");

    /// Switches standard input to that mode, if it is a terminal.
    #[cfg(feature = "keyboard")]
    pub fn start() -> Option<SingleKeys> {
        let usual = tcgetattr(std::io::stdin()).ok()?;
        let mut raw = usual.clone();
        raw.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG);
        raw.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
        raw.control_chars[SpecialCharacterIndices::VTIME as usize] = 0;
        tcsetattr(std::io::stdin(), SetArg::TCSADRAIN, &raw).ok().map(|()| SingleKeys { usual })
    }

    /// This build leaves the terminal as it is.
    #[cfg(not(feature = "keyboard"))]
    pub fn start() -> Option<SingleKeys> {
        None
    }
}

#[cfg(feature = "keyboard")]
impl Drop for SingleKeys {
    fn drop(&mut self) {
        // A terminal that refuses this has gone away.
        let _ = tcsetattr(std::io::stdin(), SetArg::TCSADRAIN, &self.usual);
    }
}
