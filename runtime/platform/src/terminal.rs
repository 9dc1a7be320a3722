//! The modes of a terminal.

use std::mem::MaybeUninit;

/// While this lives, the terminal hands over each key as it is pressed, Ctrl-C too, and echoes none.
pub struct SingleKeys {
    usual: libc::termios,
}

impl SingleKeys {
    /// Whether this build can read single keys.
    pub const IS_SUPPORTED: bool = cfg!(feature = "keyboard");

    /// Switches standard input to that mode, if it is a terminal and this build can.
    pub fn start() -> Option<SingleKeys> {
        let usual = if Self::IS_SUPPORTED { modes()? } else { return None };
        let mut raw = usual;
        raw.c_lflag &= !(libc::ICANON | libc::ECHO | libc::ISIG);
        raw.c_cc[libc::VMIN] = 1;
        raw.c_cc[libc::VTIME] = 0;
        set_modes(&raw).then(|| SingleKeys { usual })
    }
}

impl Drop for SingleKeys {
    fn drop(&mut self) {
        // A terminal that refuses this has gone away.
        set_modes(&self.usual);
    }
}

/// The modes of standard input, if it is a terminal.
fn modes() -> Option<libc::termios> {
    let mut modes = MaybeUninit::zeroed();
    // SAFETY: the call is given room for the structure, which holds only numbers.
    unsafe { (libc::tcgetattr(libc::STDIN_FILENO, modes.as_mut_ptr()) == 0).then(|| modes.assume_init()) }
}

/// Sets them once all output has been sent, and says whether that worked.
fn set_modes(modes: &libc::termios) -> bool {
    // SAFETY: the call only reads the structure.
    unsafe { libc::tcsetattr(libc::STDIN_FILENO, libc::TCSADRAIN, modes) == 0 }
}
