//! The image: everything about a program but its native code, as bytes.
//!
//! It starts with a table of terms that the code refers to: their number and offsets, each in four bytes. After those
//! terms come the program's files, the libraries that it was compiled with, and then the steps of loading it.
//! All other numbers take seven bits to a byte.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::database::{ModuleId, Origin, Place};
use crate::load::FileId;
use crate::load::record::{Recording, Step};
use crate::term::{Atom, Stored};
use crate::{Fallible, Machine};

const BEGIN: u64 = 0;
const END: u64 = 1;
const CLAUSE: u64 = 2;
const DIRECTIVE: u64 = 3;
const REST: u64 = 4;
const ATTACH: u64 = 5;
const GENERATED: u64 = 6;
const LOAD: u64 = 7;
const ERROR: u64 = 8;

/// Builds an image, and numbers the atoms of the program.
#[derive(Default)]
pub struct Writer {
    numbers: FxHashMap<Atom, u32>,
    atoms: Vec<Atom>,
    terms: Vec<Vec<u8>>,
    term_numbers: FxHashMap<Vec<u8>, u32>,
}

fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn put_numbers<const N: usize>(out: &mut Vec<u8>, numbers: [u64; N]) {
    numbers.into_iter().for_each(|number| put_number(out, number));
}

fn put_text(out: &mut Vec<u8>, text: &str) {
    put_number(out, text.len() as u64);
    out.extend(text.as_bytes());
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

    fn renamed(&mut self, atom: Atom) -> Atom {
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
            self.terms.push(bytes.clone());
            self.terms.len() as u32 - 1
        })
    }

    /// The image of a recorded program. `generated` are clauses that the compiler made, each qualified with its
    /// module. `attach_after` gives, for each of the program's attachments, the number of steps that must come first.
    pub fn finish(
        &mut self,
        m: &Machine,
        recording: &Recording,
        generated: &[Stored],
        attach_after: &[usize],
    ) -> Vec<u8> {
        let mut out = Vec::new();
        let mut offset = 4 * (2 + self.terms.len());
        out.extend((self.terms.len() as u32).to_le_bytes());
        for length in self.terms.iter().map(Vec::len).chain([0]) {
            out.extend((offset as u32).to_le_bytes());
            offset += length;
        }
        self.terms.iter().for_each(|term| out.extend(term));

        put_number(&mut out, m.loader.files().count() as u64);
        for (id, file) in m.loader.files() {
            put_text(&mut out, &file.name);
            put_text(&mut out, &file.path.to_string_lossy());
            let text = file.source.as_ref().filter(|_| recording.embedded.contains(&id));
            put_number(&mut out, text.is_some().into());
            text.inspect(|source| put_text(&mut out, &source.text));
        }
        put_number(&mut out, m.libraries_in_use().count() as u64);
        for (module, library) in m.libraries_in_use() {
            put_numbers(&mut out, [self.renamed(m.database.module(module).name).0.into(), library as u64]);
        }
        for clause in generated {
            put_number(&mut out, GENERATED);
            self.put_term(&mut out, clause);
        }
        let mut attachments: Vec<usize> = (0..attach_after.len()).collect();
        attachments.sort_by_key(|&index| std::cmp::Reverse(attach_after[index]));
        for taken in 0..=recording.steps.len() {
            while let Some(index) = attachments.pop_if(|index| attach_after[*index] <= taken) {
                put_numbers(&mut out, [ATTACH, index as u64]);
            }
            recording.steps.get(taken).inspect(|step| self.put_step(&mut out, step));
        }
        out
    }

    fn put_step(&mut self, out: &mut Vec<u8>, step: &Step) {
        match step {
            Step::Load(file) => put_numbers(out, [LOAD, file.0.into()]),
            Step::Begin { file, module } => put_numbers(out, [BEGIN, file.0.into(), self.renamed(*module).0.into()]),
            Step::End => put_number(out, END),
            Step::Clause { term, place } | Step::Directive { goal: term, place, .. } => {
                let kind = if matches!(step, Step::Clause { .. }) { CLAUSE } else { DIRECTIVE };
                put_numbers(out, [kind, place.file.0.into(), place.line.into()]);
                self.put_term(out, term);
            }
            Step::Rest { file, offset, conditions, seeking } => {
                put_numbers(out, [REST, file.0.into(), *offset as u64, *conditions as u64, (*seeking).into()])
            }
            Step::Error { message, place } => {
                put_numbers(out, [ERROR, place.file.0.into(), place.line.into()]);
                put_text(out, message);
            }
        }
    }
}

/// Reads what a [`Writer`] wrote.
#[derive(Clone, Copy, Default)]
pub(super) struct Reader(&'static [u8]);

impl Reader {
    fn number(&mut self) -> u64 {
        let length = self.0.iter().position(|byte| byte & 0x80 == 0).expect("an image is whole") + 1;
        let bytes = self.0.split_off(..length).unwrap_or_default();
        bytes.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
    }

    fn text(&mut self) -> &'static str {
        let length = self.number() as usize;
        self.0.split_off(..length).and_then(|bytes| std::str::from_utf8(bytes).ok()).expect("an image is whole")
    }

    fn term(&mut self) -> Stored {
        Stored::from_words((0..self.number()).map(|_| self.number()))
    }

    fn file(&mut self) -> FileId {
        FileId(self.number() as u32)
    }

    fn place(&mut self) -> Place {
        Place { file: self.file(), line: self.number() as u32 }
    }

    /// Moves past the next number if it is `kind`, which like every kind takes one byte.
    fn take(&mut self, kind: u64) -> bool {
        self.0.strip_prefix(&[kind as u8]).map(|rest| self.0 = rest).is_some()
    }

    fn step(&mut self) -> Step {
        match self.number() {
            LOAD => Step::Load(self.file()),
            BEGIN => Step::Begin { file: self.file(), module: Atom(self.number() as u32) },
            END => Step::End,
            CLAUSE => Step::Clause { place: self.place(), term: self.term() },
            DIRECTIVE => Step::Directive { place: self.place(), goal: self.term(), module: ModuleId::USER },
            REST => Step::Rest {
                file: self.file(),
                offset: self.number() as usize,
                conditions: self.number() as usize,
                seeking: self.number() == 1,
            },
            _ => Step::Error { place: self.place(), message: self.text().to_owned() },
        }
    }
}

fn table_entry(image: &[u8], index: usize) -> usize {
    image.as_chunks().0.get(index).map_or(0, |bytes| u32::from_le_bytes(*bytes) as usize)
}

pub(super) fn term_count(image: &[u8]) -> usize {
    table_entry(image, 0)
}

pub(super) fn term(image: &'static [u8], index: usize) -> Stored {
    Reader(&image[table_entry(image, 1 + index)..]).term()
}

impl Machine {
    /// Loads the program that this machine was made with. Nothing may have been loaded before.
    pub fn load_image(&mut self) -> Fallible<()> {
        let program = self.native.program;
        let mut reader = Reader(&program.image[table_entry(program.image, 1 + term_count(program.image))..]);
        for _ in 0..reader.number() {
            let file = self.loader.register(reader.text().to_owned(), PathBuf::from(reader.text()));
            if reader.number() == 1 {
                self.loader.embed(file, reader.text());
            }
        }
        for _ in 0..reader.number() {
            self.reserve_library(Atom(reader.number() as u32), reader.number() as usize);
        }
        while reader.take(GENERATED) {
            let clause = self.load(&reader.term());
            self.add_clause(clause, ModuleId::SYSTEM, Origin::Generated)?;
        }
        self.native.steps = reader;
        while !self.coming_steps().0.is_empty() {
            self.take_step()?;
        }
        Ok(())
    }

    /// The steps still to be taken, once the attachments that come before them have been made.
    fn coming_steps(&mut self) -> Reader {
        while self.native.steps.take(ATTACH) {
            let index = self.native.steps.number() as usize;
            self.attach(&self.native.program.attachments[index]);
        }
        self.native.steps
    }

    fn take_step(&mut self) -> Fallible<()> {
        self.coming_steps();
        let step = self.native.steps.step();
        self.replay(&step)
    }

    /// Takes the steps of loading `file` if they come next in the image, and says whether they did.
    pub(crate) fn replay_file(&mut self, file: FileId) -> Fallible<bool> {
        let (mut coming, depth) = (self.coming_steps(), self.loader.depth());
        if !(coming.take(BEGIN) && coming.file() == file) {
            return Ok(false);
        }
        self.take_step()?;
        while self.loader.depth() > depth {
            self.take_step()?;
        }
        Ok(true)
    }
}
