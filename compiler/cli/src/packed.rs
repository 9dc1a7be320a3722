//! Executables that need no Rust toolchain: a copy of ferrolog with a program appended.
//!
//! After ferrolog's own bytes come the image, a description in JSON, the lengths of those two in eight bytes each,
//! and a mark. One byte of the copy is changed too, by which it knows what it is even if it cannot read its own file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::ExitCode;

use ferrolog_libraries::interpreter;
use ferrolog_runtime::Dialect;
use ferrolog_runtime::native::{Description, Program};
use ferrolog_runtime::reader::Diagnostic;
use ferrolog_runtime::session::{self, Settings};

use crate::Result;
use crate::files::{self, cannot};

const MARK: [u8; 8] = *b"\0ferrolg";
/// Occurs once in ferrolog's file. Its last byte is 1 in a copy that has a program.
static ROLE: [u8; 24] = *b"ferrolog has a program\xfe\0";
const DIALECTS: [Dialect; 4] = [Dialect::Swi, Dialect::Iso, Dialect::Gnu, Dialect::Traditional];

/// A position in [`DIALECTS`], the goal, whether to keep going, whether to profile, and the atoms.
type Header = (usize, Option<String>, bool, bool, Vec<String>);

/// A program for the interpreter, with all that it needs to run.
#[derive(Hash)]
pub struct Packed {
    description: Header,
    image: Vec<u8>,
}

impl Packed {
    pub(crate) fn new(settings: &Settings, atoms: Vec<String>, image: Vec<u8>) -> Packed {
        let dialect = DIALECTS.iter().position(|&dialect| dialect == settings.dialect).unwrap_or_default();
        Packed { description: (dialect, settings.goal.clone(), settings.keep_going, settings.profile, atoms), image }
    }

    /// Replaces `output` with an executable made of the running ferrolog and this program.
    pub fn write(&self, output: &Path) -> Result<()> {
        let own = std::env::current_exe().and_then(std::fs::read);
        let mut bytes = own.map_err(cannot("read", Path::new("ferrolog")))?;
        let role =
            memchr::memmem::find(&bytes, role()).ok_or_else(|| Diagnostic::error("ferrolog's file is damaged"))?;
        bytes[role + ROLE.len() - 1] = 1;
        let description =
            serde_json::to_vec(&self.description).map_err(|error| cannot("write", output)(error.into()))?;
        let lengths = [&self.image, &description].map(|part| (part.len() as u64).to_le_bytes());
        files::write_executable(
            output,
            &[&bytes, &self.image[..], &description, lengths.as_flattened(), &MARK].concat(),
        )
    }

    /// The program that is appended to the running executable, unless that is plain ferrolog.
    pub fn appended() -> Option<Result<Packed>> {
        (role().last() == Some(&1)).then(|| {
            let own = std::env::current_exe().map_err(cannot("find", Path::new("the executable")))?;
            let hint = "an executable that was built with `-O 0` must be readable, and must not be stripped";
            Packed::read(&own).map_err(|error| cannot("read the program in", &own)(error).with_hint(hint))
        })
    }

    fn read(executable: &Path) -> io::Result<Packed> {
        let (mut file, mut trailer) = (File::open(executable)?, [[0; 8]; 3]);
        let end = file.seek(SeekFrom::End(-(size_of_val(&trailer) as i64)))?;
        file.read_exact(trailer.as_flattened_mut())?;
        let [image, description] = [trailer[0], trailer[1]].map(u64::from_le_bytes);
        let start = end.checked_sub(image.saturating_add(description)).filter(|_| trailer[2] == MARK);
        file.seek(SeekFrom::Start(start.ok_or_else(|| io::Error::other("it is missing"))?))?;
        let [mut image, mut description] = [image, description].map(|length| vec![0; length as usize]);
        file.read_exact(&mut image).and_then(|()| file.read_exact(&mut description))?;
        Ok(Packed { description: serde_json::from_slice(&description)?, image })
    }

    /// Runs the program as the whole of this process's work.
    pub fn main(self) -> ExitCode {
        let (dialect, goal, keep_going, profile, atoms) = self.description;
        let atoms: Vec<&str> = atoms.into_iter().map(|atom| &*atom.leak()).collect();
        let dialect = DIALECTS.get(dialect).copied().unwrap_or_default();
        let base = interpreter(&Settings { dialect, profile, ..Settings::default() });
        let description = Description { atoms: atoms.leak(), image: self.image.leak(), ..**base };
        // SAFETY: this very ferrolog has written the image, into a copy of itself, and has put the atoms of `base` first.
        #[allow(unsafe_code)]
        let program = unsafe { Program::new(description) };
        let (program, goal) = (Box::leak(Box::new(program)), goal.as_deref());
        match profile {
            true => session::profiled_main(program, dialect, goal, keep_going, &[]),
            false => session::main(program, dialect, goal, keep_going),
        }
    }
}

/// [`ROLE`] as it is in the file, not as the optimiser knows it.
fn role() -> &'static [u8] {
    std::hint::black_box(&ROLE)
}
