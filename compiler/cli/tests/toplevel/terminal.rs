//! A program at the other end of a pseudo-terminal.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use pty_process::blocking::{Command, Pty};

/// How long output may take before a test gives up. No passing test waits for this.
const PATIENCE: Duration = Duration::from_secs(120);

pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const UP: &str = "\x1b[A";

pub struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    output: Receiver<Vec<u8>>,
    /// All that the program has written.
    written: Vec<u8>,
    /// How much of its [`plain`] form has been expected.
    seen: usize,
}

/// Text without carriage returns and control sequences.
fn plain(written: &[u8]) -> String {
    let text = String::from_utf8_lossy(written).replace('\r', "");
    let mut pieces = text.split('\x1b');
    let first = pieces.next().unwrap_or_default();
    let after_sequence = |piece| str::split_once(piece, |c: char| c.is_ascii_alphabetic()).map_or("", |(_, rest)| rest);
    std::iter::once(first).chain(pieces.map(after_sequence)).collect()
}

impl Terminal {
    /// Starts a program in `folder`, where its history goes too.
    pub fn start(program: impl AsRef<OsStr>, arguments: &[&str], folder: &Path, settings: &[(&str, &str)]) -> Terminal {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(50, 200)).unwrap();
        let command = Command::new(program).args(arguments).current_dir(folder).env_remove("NO_COLOR");
        let command = command.env("TERM", "xterm").env("XDG_STATE_HOME", folder).envs(settings.iter().copied());
        let (child, pty, (sender, output)) = (command.spawn(pts).unwrap(), Arc::new(pty), channel());
        let screen = pty.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = (&*screen).read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        Terminal { pty, child, output, written: Vec::new(), seen: 0 }
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for `text`, and returns what came before it.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let unseen = plain(&self.written).split_off(self.seen);
            if let Some((before, _)) = unseen.split_once(text) {
                self.seen += before.len() + text.len();
                return before.to_owned();
            }
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(more) => self.written.extend(more),
                Err(_) => panic!("expected {text:?}, but the program wrote {unseen:?}"),
            }
        }
    }

    /// Waits for `text`, which must come next.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Terminal {
        assert_eq!(self.until(text), "", "this came before {text:?}");
        self
    }

    /// Types a line at the prompt that has been shown, and waits until the editor has taken it.
    #[track_caller]
    pub fn enter(&mut self, line: &str) -> &mut Terminal {
        self.press(line).press("\r").until("\n");
        self
    }

    /// Whether the program has written this, control sequences and all.
    pub fn has_written(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.written).contains(text)
    }

    /// Waits for the program to end, and returns its exit status.
    pub fn status(&mut self) -> Option<i32> {
        while self.output.recv_timeout(PATIENCE).is_ok() {}
        self.child.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
