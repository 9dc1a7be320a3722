//! The image: everything about a program but its native code, as bytes.
//!
//! It starts with a table of terms that the code refers to: their number and offsets, each in four bytes. After those
//! terms come the libraries that the program was compiled with, the clauses that the compiler made, the program's
//! files, each as text or as the terms that were read from it and a hash of its text, the library folders, what was
//! autoloaded from them, and the positions of the files to load at the start. The image of a precompiled library has
//! only the table and the clauses that the compiler made. All other numbers take seven bits to a byte.

use std::path::PathBuf;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{FileId, ModuleId, Origin};
use ferrolog_engine::native::{Program, Reader, link_library};
use ferrolog_term::{Atom, Fallible, Functor, Stored};
use rustc_hash::FxHashMap;

use crate::Loader;
use crate::files::{Relocation, SourceFile};
use crate::folders::{Folder, FolderKind, import_everywhere};
use crate::keeping::Keeping;
use crate::libraries::{libraries_in_use, reserve_library};
use crate::rehearsal::{ReadTerm, Rehearsal};
use crate::request::load_program_file;

/// The ways of keeping a file, by their numbers in an image.
const KEEPINGS: [Keeping; 4] = [Keeping::BuiltIn, Keeping::Copy, Keeping::DataWithCopy, Keeping::Data];

/// The kinds of library folder, likewise.
const FOLDER_KINDS: [FolderKind; 3] = [FolderKind::Plain, FolderKind::System, FolderKind::Pack];

/// What an image holds of a file.
const NOTHING: u64 = 0;
const TEXT: u64 = 1;
const TERMS: u64 = 2;

/// Builds an image, and numbers the atoms of the program.
#[derive(Default)]
pub struct Writer {
    numbers: FxHashMap<Atom, u32>,
    atoms: Vec<Atom>,
    /// The bytes of what the table lists, and the offset in them of each entry.
    terms: Vec<u8>,
    offsets: Vec<usize>,
    term_numbers: FxHashMap<Vec<u8>, u32>,
}

fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn put_bytes(out: &mut Vec<u8>, bytes: impl AsRef<[u8]>) {
    put_number(out, bytes.as_ref().len() as u64);
    out.extend(bytes.as_ref());
}

impl Writer {
    /// The position of an atom in the program's own list; none for one of the runtime's fixed atoms.
    pub fn atom_index(&mut self, atom: Atom) -> Option<u32> {
        atom.fixed_index().is_none().then(|| {
            *self.numbers.entry(atom).or_insert_with(|| {
                self.atoms.push(atom);
                self.atoms.len() as u32 - 1
            })
        })
    }

    /// The program's own atoms so far.
    pub fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    /// The number that an atom has in the executable.
    pub fn renamed(&mut self, atom: Atom) -> Atom {
        self.atom_index(atom).map_or(atom, Atom::of_program)
    }

    fn put_term(&mut self, out: &mut Vec<u8>, term: &Stored) {
        let words = term.to_words(|atom| self.renamed(atom));
        put_number(out, words.len() as u64);
        words.into_iter().for_each(|word| put_number(out, word));
    }

    /// Adds a term to the table, and returns its index.
    pub fn term(&mut self, term: &Stored) -> u32 {
        let mut bytes = Vec::new();
        self.put_term(&mut bytes, term);
        *self.term_numbers.entry(bytes).or_insert_with_key(|bytes| {
            self.offsets.push(self.terms.len());
            self.terms.extend(bytes);
            self.offsets.len() as u32 - 1
        })
    }

    /// A new index for the term at `index`.
    pub fn alias(&mut self, index: u32) -> u32 {
        self.offsets.push(self.offsets[index as usize]);
        self.offsets.len() as u32 - 1
    }

    /// Adds some numbers to the table as one entry, and returns its index.
    pub fn numbers(&mut self, numbers: &[u32]) -> u32 {
        self.offsets.push(self.terms.len());
        numbers.iter().for_each(|&number| put_number(&mut self.terms, number.into()));
        self.offsets.len() as u32 - 1
    }

    fn table(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let start = 4 * (2 + self.offsets.len());
        out.extend((self.offsets.len() as u32).to_le_bytes());
        for offset in self.offsets.iter().chain([&self.terms.len()]) {
            out.extend(((start + offset) as u32).to_le_bytes());
        }
        out.extend(&self.terms);
        out
    }

    fn put_clauses(&mut self, out: &mut Vec<u8>, clauses: &[Stored]) {
        put_number(out, clauses.len() as u64);
        clauses.iter().for_each(|clause| self.put_term(out, clause));
    }

    /// The image of a precompiled library. `generated` are clauses that the compiler made, each qualified with its
    /// module.
    pub fn finish_library(&mut self, generated: &[Stored]) -> Vec<u8> {
        let mut out = self.table();
        self.put_clauses(&mut out, generated);
        out
    }

    /// The image of a rehearsed program, with the same.
    pub fn finish(&mut self, m: &Machine, rehearsal: &Rehearsal, generated: &[Stored]) -> Vec<u8> {
        let mut out = self.table();
        put_number(&mut out, libraries_in_use(m).count() as u64);
        for (module, library) in libraries_in_use(m) {
            put_number(&mut out, self.renamed(m.database.module(module).name).index().into());
            put_bytes(&mut out, library.name);
        }
        self.put_clauses(&mut out, generated);

        put_bytes(&mut out, &*rehearsal.directory.to_string_lossy());
        put_number(&mut out, rehearsal.reloaded.len() as u64);
        rehearsal.reloaded.iter().for_each(|name| put_bytes(&mut out, name));
        put_number(&mut out, rehearsal.kept.len() as u64);
        for &(id, keeping) in &rehearsal.kept {
            let file = Loader::of(m).file(id);
            put_bytes(&mut out, &file.name);
            put_bytes(&mut out, &*file.path.to_string_lossy());
            put_number(&mut out, file.aliases.len() as u64);
            file.aliases.iter().for_each(|alias| put_bytes(&mut out, &*alias.to_string_lossy()));
            put_number(&mut out, KEEPINGS.iter().take_while(|&&other| other != keeping).count() as u64);
            match (keeping, rehearsal.terms.get(&id), &file.source) {
                (Keeping::Data, ..) | (.., None) => put_number(&mut out, NOTHING),
                (Keeping::BuiltIn, Some(Some(terms)), _) => {
                    self.put_terms(&mut out, terms);
                    put_number(&mut out, file.digest.unwrap_or(0));
                }
                (.., Some(source)) => {
                    put_number(&mut out, TEXT);
                    put_bytes(&mut out, &source.text);
                }
            }
        }
        let position = |file| rehearsal.kept.iter().position(|(kept, _)| kept == file);
        let folders = &Loader::of(m).folders.list;
        put_number(&mut out, folders.len() as u64);
        for folder in folders {
            put_bytes(&mut out, &*folder.path.to_string_lossy());
            put_number(&mut out, FOLDER_KINDS.iter().take_while(|&&other| other != folder.kind).count() as u64);
        }
        let autoloaded = rehearsal.autoloaded.iter().filter_map(|(predicate, file)| Some((predicate, position(file)?)));
        put_number(&mut out, autoloaded.clone().count() as u64);
        for ((name, arity), position) in autoloaded {
            put_bytes(&mut out, &**name);
            [*arity, position].into_iter().for_each(|number| put_number(&mut out, number as u64));
        }
        rehearsal.files.iter().filter_map(position).for_each(|position| put_number(&mut out, position as u64));
        out
    }

    fn put_terms(&mut self, out: &mut Vec<u8>, terms: &[ReadTerm]) {
        let mut bytes = Vec::new();
        for (line, term) in terms {
            put_number(&mut bytes, (*line).into());
            self.put_term(&mut bytes, term);
        }
        put_number(out, TERMS);
        put_bytes(out, bytes);
    }
}

/// The terms that a build has read from a file.
#[derive(Clone, Copy)]
pub(crate) struct Terms(Reader);

impl Iterator for Terms {
    type Item = ReadTerm;

    fn next(&mut self) -> Option<ReadTerm> {
        (!self.0.is_empty()).then(|| (self.0.number() as u32, self.0.term()))
    }
}

/// Adds the clauses that the compiler made for a unit, which `reader` is at, and lets the unit's code attach.
fn start_unit(m: &mut Machine, unit: &'static Program, reader: &mut Reader) -> Fallible<()> {
    for _ in 0..reader.number() {
        let clause = m.load(&reader.term());
        m.provide(|m| m.add_clause(clause, ModuleId::SYSTEM, Origin::Generated))?;
    }
    m.database.attach(unit, &m.heap.arithmetic);
    Ok(())
}

/// Starts to use the precompiled code of the library whose module this is, if the program carries any.
pub(crate) fn start_library(m: &mut Machine, module: ModuleId) -> Fallible<()> {
    link_library(m, module).map_or(Ok(()), |unit| start_unit(m, unit, &mut Reader::after_table(unit)))
}

/// Loads the program that this machine was made with. Nothing may have been loaded before.
pub fn load_image(m: &mut Machine) -> Fallible<()> {
    let program = m.program();
    let mut reader = Reader::after_table(program);
    for _ in 0..reader.number() {
        let module = reserve_library(m, Atom::from_index(reader.number() as u32), &reader.text());
        start_library(m, module)?;
    }
    start_unit(m, program, &mut reader)?;

    let (built_in, started_in) = (reader.text().into(), std::env::current_dir().unwrap_or_default());
    let names = (0..reader.number()).map(|_| reader.text().into()).collect();
    let loader = Loader::of_mut(m);
    loader.relocation = Some(Relocation { built_in, started_in, names });
    let files: Vec<FileId> = (0..reader.number()).map(|_| loader.register_kept_file(&mut reader)).collect();
    for _ in 0..reader.number() {
        loader.folders.list.push(Folder::new(reader.text().into(), FOLDER_KINDS[reader.number() as usize]));
    }
    let autoloaded = (0..reader.number()).map(|_| (reader.text(), reader.number() as usize, reader.number() as usize));
    let mut autoloaded: Vec<_> = autoloaded.collect();
    while !reader.is_empty() {
        let file = files[reader.number() as usize];
        // The search path from the command line has no path, and comes before these.
        if Loader::of(m).file(file).path.is_absolute() {
            for (name, arity, position) in autoloaded.drain(..) {
                let functor = Functor::new(m.atoms.intern(&name), arity);
                import_everywhere(m, files[position], functor)?;
            }
        }
        let SourceFile { keeping, name, .. } = Loader::of(m).file(file);
        let data = matches!(keeping, Keeping::Data | Keeping::DataWithCopy).then(|| PathBuf::from(name));
        let file = data.and_then(|name| Loader::of_mut(m).locate_among(&[name])).unwrap_or(file);
        load_program_file(m, file)?;
    }
    Ok(())
}

impl Loader {
    fn register_kept_file(&mut self, reader: &mut Reader) -> FileId {
        let file = self.register(reader.text(), reader.text().into());
        for _ in 0..reader.number() {
            self.add_alias(reader.text().into(), file);
        }
        let keeping = KEEPINGS[reader.number() as usize];
        let source = self.file_mut(file);
        (source.keeping, source.is_trusted) = (keeping, true);
        match reader.number() {
            TEXT => self.embed(file, reader.text(), keeping),
            TERMS => {
                let source = self.file_mut(file);
                source.terms = Some(Terms(reader.part()));
                source.digest = Some(reader.number()).filter(|&digest| digest != 0);
            }
            _ => {}
        }
        file
    }
}
