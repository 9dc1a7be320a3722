//! Executables that need no Rust toolchain: a copy of ferrolog with a program appended.
//!
//! After ferrolog's own bytes come the image, a description in JSON, the lengths of those two in eight bytes each,
//! and a mark. Whenever ferrolog starts, it looks for that mark at its own end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::ExitCode;

use ferrolog_runtime::Dialect;
use ferrolog_runtime::native::Program;
use ferrolog_runtime::session::{self, Settings};

use crate::{Result, files};

const MARK: [u8; 8] = *b"\0ferrolg";
const DIALECTS: [Dialect; 3] = [Dialect::Swi, Dialect::Iso, Dialect::Gnu];

/// A position in [`DIALECTS`], the goal, whether to keep going, and the atoms.
type Description = (usize, Option<String>, bool, Vec<String>);

/// A program for the interpreter, with all that it needs to run.
#[derive(Hash)]
pub struct Packed {
    description: Description,
    image: Vec<u8>,
}

impl Packed {
    pub(crate) fn new(settings: &Settings, atoms: Vec<String>, image: Vec<u8>) -> Packed {
        let dialect = DIALECTS.iter().position(|&dialect| dialect == settings.dialect).unwrap_or_default();
        Packed { description: (dialect, settings.goal.clone(), settings.keep_going, atoms), image }
    }

    /// Replaces `output` with an executable made of the running ferrolog and this program.
    pub fn write(&self, output: &Path) -> Result<()> {
        files::replace(output, |draft| {
            std::fs::copy(std::env::current_exe()?, draft)?;
            make_writable(draft)?;
            let description = serde_json::to_vec(&self.description)?;
            let lengths = [&self.image, &description].map(|part| (part.len() as u64).to_le_bytes());
            let parts = [&self.image[..], &description, lengths.as_flattened(), &MARK];
            File::options().append(true).open(draft)?.write_all(&parts.concat())
        })
    }

    /// The program that is appended to the running executable, if there is one.
    pub fn appended() -> Option<Packed> {
        let mut file = File::open(std::env::current_exe().ok()?).ok()?;
        let mut trailer = [[0; 8]; 3];
        let end = file.seek(SeekFrom::End(-(size_of_val(&trailer) as i64))).ok()?;
        file.read_exact(trailer.as_flattened_mut()).ok().filter(|()| trailer[2] == MARK)?;
        let [image, description] = [trailer[0], trailer[1]].map(u64::from_le_bytes);
        file.seek(SeekFrom::Start(end.checked_sub(image)?.checked_sub(description)?)).ok()?;
        let [mut image, mut description] = [image, description].map(|length| vec![0; length as usize]);
        file.read_exact(&mut image).and_then(|()| file.read_exact(&mut description)).ok()?;
        Some(Packed { description: serde_json::from_slice(&description).ok()?, image })
    }

    /// Runs the program as the whole of this process's work.
    pub fn main(self) -> ExitCode {
        let (dialect, goal, keep_going, atoms) = self.description;
        let atoms: Vec<&str> = atoms.into_iter().map(|atom| &*atom.leak()).collect();
        let program = Program { atoms: atoms.leak(), image: self.image.leak(), ..Program::EMPTY };
        let dialect = DIALECTS.get(dialect).copied().unwrap_or_default();
        session::main(Box::leak(Box::new(program)), dialect, goal.as_deref(), keep_going)
    }
}

/// Lets its owner write to the copy of a ferrolog that was installed read-only.
fn make_writable(path: &Path) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | 0o200);
    }
    #[cfg(not(unix))]
    permissions.set_readonly(false);
    std::fs::set_permissions(path, permissions)
}
