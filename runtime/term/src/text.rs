//! Text in its five Prolog forms: atom, string, number, code list and character list.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use ferrolog_number::Number;

use crate::atom::Atom;
pub use crate::bytes::append;
use crate::error::{Fallible, Stop};
use crate::heap::Heap;
use crate::term::{Term, View};

/// The most bytes that the buffer for making text keeps between uses.
const KEPT_BYTES: usize = 256 << 10;

/// The text of a term. That of an atom or a string is not copied, and is valid for as long as the term is.
///
/// It is two plain words, so that it and its `Option` are passed in registers.
pub struct Text {
    start: NonNull<u8>,
    /// Twice the length, plus one if the bytes are a `Box<str>` that this owns.
    extent: usize,
}

impl Text {
    /// A text in a string's box or in the table of atoms.
    #[inline(always)]
    pub(crate) fn in_place(text: &str) -> Text {
        Text { start: NonNull::from(text).cast(), extent: 2 * text.len() }
    }

    #[inline(always)]
    fn is_owned(&self) -> bool {
        self.extent % 2 == 1
    }

    #[inline(always)]
    fn as_ptr(&self) -> *mut str {
        std::ptr::slice_from_raw_parts_mut(self.start.as_ptr(), self.extent / 2) as *mut str
    }
}

impl Drop for Text {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_owned() {
            // SAFETY: this is the box that it was made from.
            drop(unsafe { Box::from_raw(self.as_ptr()) });
        }
    }
}

impl Clone for Text {
    fn clone(&self) -> Text {
        if self.is_owned() { (**self).to_owned().into() } else { Text::in_place(self) }
    }
}

impl std::fmt::Debug for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(f)
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        // SAFETY: a string and the name of an atom never change, and stay in place while their term is valid.
        unsafe { &*self.as_ptr() }
    }
}

impl From<String> for Text {
    #[inline]
    fn from(text: String) -> Text {
        let text = Box::leak(text.into_boxed_str());
        Text { extent: 2 * text.len() + 1, start: NonNull::from(text).cast() }
    }
}

impl From<Text> for String {
    #[inline]
    fn from(text: Text) -> String {
        if !text.is_owned() {
            return (*text).to_owned();
        }
        // SAFETY: this is the box that it was made from, and it no longer frees that itself.
        unsafe { Box::from_raw(ManuallyDrop::new(text).as_ptr()) }.into()
    }
}

/// A form in which a built-in gives text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    /// An atom.
    Atom,
    /// A string.
    String,
    /// A list of codes.
    Codes,
    /// A list of characters.
    Chars,
}

/// The character with this dereferenced code.
#[inline]
pub fn code_of(term: Term) -> Option<char> {
    char::from_u32(term.as_small_int()?.try_into().ok()?)
}

/// The code of a character.
#[inline]
pub fn code(character: char) -> Term {
    Term::int(u32::from(character).into())
}

/// The text of a number.
#[inline(never)]
fn number_text(term: Term) -> Option<Text> {
    match term.view() {
        View::Number(Number::Int(value)) => Some(itoa::Buffer::new().format(value).to_owned().into()),
        View::Number(number) => Some(number.to_string().into()),
        View::Var(_) | View::Atom(_) | View::Blob(_) | View::String(_) | View::Compound(_) => None,
    }
}

/// Adds an integer in decimal to `text`.
pub fn append_integer(text: &mut String, value: i64) {
    append(text, itoa::Buffer::new().format(value));
}

/// What `converted` holds, if that is one character, or else `original`.
fn single(mut converted: impl ExactSizeIterator<Item = char>, original: char) -> char {
    if converted.len() == 1 { converted.next().unwrap_or(original) } else { original }
}

/// The capital of a letter. One whose capital is two letters, such as `ß`, stays as it is.
#[inline]
pub fn upper(character: char) -> char {
    if character.is_ascii() { character.to_ascii_uppercase() } else { single(character.to_uppercase(), character) }
}

/// The small form of a letter.
#[inline]
pub fn lower(character: char) -> char {
    if character.is_ascii() { character.to_ascii_lowercase() } else { single(character.to_lowercase(), character) }
}

/// `text` with each character in its small form.
pub fn fold_case(text: &str) -> String {
    text.chars().map(lower).collect()
}

impl Heap {
    /// An empty buffer, which may have memory from an earlier use.
    #[inline(always)]
    pub fn take_buffer(&mut self) -> String {
        std::mem::take(&mut self.text_buffer)
    }

    /// Keeps the memory of a buffer for the next use, unless it is large.
    #[inline]
    pub fn return_buffer(&mut self, mut text: String) {
        if text.capacity() <= KEPT_BYTES {
            text.clear();
            self.text_buffer = text;
        }
    }

    /// The character that this dereferenced atom consists of.
    #[inline]
    pub fn char_of(&self, term: Term) -> Option<char> {
        let name = self.atoms.name(term.as_atom()?);
        if let &[byte] = name.as_bytes() {
            return Some(byte.into());
        }
        let mut characters = name.chars();
        characters.next().filter(|_| characters.as_str().is_empty())
    }

    /// The text of an atom or a string.
    #[inline(always)]
    fn own_text(&self, term: Term) -> Option<Text> {
        let term = term.deref();
        match term.as_atom() {
            Some(atom) if self.atoms.is_reserved(atom) => None,
            Some(atom) => Some(Text::in_place(self.atoms.name(atom))),
            None => term.string_text(),
        }
    }

    /// The text of an atom, string or number. A reserved symbol has none.
    #[inline(always)]
    pub fn atomic_text(&self, term: Term) -> Option<Text> {
        match self.own_text(term) {
            None if !term.deref().is_var() => number_text(term),
            text => text,
        }
    }

    /// Adds the text of a dereferenced atom, string or number to `text`, and says whether it is one.
    #[inline(always)]
    pub fn append_atomic(&self, text: &mut String, term: Term) -> bool {
        if let Some(value) = term.as_small_int() {
            append_integer(text, value);
        } else if let Some(own) = self.atomic_text(term) {
            append(text, &own);
        } else {
            return false;
        }
        true
    }

    /// The text of a list of codes or of characters.
    pub fn list_text(&self, term: Term) -> Option<String> {
        let items = term.as_list()?;
        let mut text = Vec::with_capacity(items.len());
        let of_codes = items.clone().next().is_some_and(Term::is_small_int);
        for item in items {
            match if of_codes { code_of(item) } else { self.char_of(item) }? {
                ascii @ ..='\x7f' => text.push(ascii as u8),
                other => text.extend_from_slice(other.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        // SAFETY: the bytes are those of whole characters.
        Some(unsafe { String::from_utf8_unchecked(text) })
    }

    /// The text of any atom, string, number, code list or character list. `[]` is the empty list.
    #[inline(always)]
    pub fn any_text(&self, term: Term) -> Option<Text> {
        let term = term.deref();
        if term.is_cons() || term == Term::NIL { self.list_text(term).map(Text::from) } else { self.atomic_text(term) }
    }

    /// Like [`Heap::any_text`], as a string of its own.
    pub fn text_of(&self, term: Term) -> Option<String> {
        self.any_text(term).map(String::from)
    }

    /// The text that `term` must be, in any form.
    pub fn expect_text(&mut self, term: Term) -> Fallible<String> {
        self.expect_any_text(term).map(String::from)
    }

    /// Like [`Heap::expect_text`], without copying an atom or a string.
    #[inline(always)]
    pub fn expect_any_text(&mut self, term: Term) -> Fallible<Text> {
        self.any_text(term).ok_or_else(|| self.not_text(term, "text"))
    }

    /// The text of the atom, string or number that `term` must be. An error names the `expected` type.
    #[inline(always)]
    pub fn expect_atomic_text(&mut self, term: Term, expected: &str) -> Fallible<Text> {
        self.atomic_text(term).ok_or_else(|| self.type_error(expected, term))
    }

    /// The text of an argument that the standard wants to be an atom. Outside it, anything atomic will do.
    #[inline(always)]
    pub fn expect_name(&mut self, term: Term) -> Fallible<Text> {
        if self.syntax.iso && !term.deref().is_string() {
            self.expect_atom(term)?;
        }
        self.expect_atomic_text(term, "atom")
    }

    /// The character that `term` must be.
    pub fn expect_char(&mut self, term: Term) -> Fallible<char> {
        self.char_of(term.deref()).ok_or_else(|| self.type_error("character", term))
    }

    /// Checks, as the standard does, that `list` could be instantiated to a list of codes or of characters.
    pub fn check_spelling(&mut self, list: Term, form: Form) -> Fallible<()> {
        self.expect_partial_list(list)?;
        for item in list.list_prefix().0.filter(|item| !item.is_var()) {
            if form == Form::Chars {
                self.expect_char(item)?;
            } else {
                self.expect_integer(item)?;
                code_of(item).ok_or_else(|| self.representation_error("character_code"))?;
            }
        }
        Ok(())
    }

    /// `text` in the given form.
    #[inline(always)]
    pub fn text_as(&mut self, text: &str, form: Form) -> Fallible<Term> {
        self.ensure_room(if matches!(form, Form::Atom | Form::String) { text.len() / 8 } else { 2 * text.len() })?;
        Ok(match form {
            Form::Atom if text.len() == 1 => self.char_atom(text.as_bytes()[0].into()),
            Form::Atom => self.atom(text),
            Form::String => self.string(text),
            Form::Codes => self.codes(text),
            Form::Chars => self.chars(text),
        })
    }

    /// Unifies `term` with `text` in the given form. Outside the standard, the same text in another form matches too.
    #[inline(always)]
    pub fn unify_text(&mut self, term: Term, text: &str, form: Form) -> Fallible<bool> {
        let Some(var) = term.deref().as_plain_var() else { return self.match_text(term.deref(), text, form) };
        let made = self.text_as(text, form)?;
        self.bind(var, made);
        Ok(true)
    }

    /// [`Heap::unify_text`] for a dereferenced term that is no plain variable.
    fn match_text(&mut self, term: Term, text: &str, form: Form) -> Fallible<bool> {
        if !term.is_var() && !self.syntax.iso {
            let given = if form == Form::Atom { self.atomic_text(term) } else { self.any_text(term) };
            if let Some(given) = given {
                return Ok(*given == *text);
            }
        }
        let made = self.text_as(text, form)?;
        Ok(self.unify(term, made))
    }

    /// Says what keeps `term` from being text: a variable, an element of a list, or that it is not `expected`.
    #[cold]
    pub fn not_text(&mut self, term: Term, expected: &str) -> Stop {
        let (mut items, tail) = term.list_prefix();
        let of_codes = items.clone().next().is_some_and(Term::is_integer);
        match items.find(|&item| if of_codes { code_of(item) } else { self.char_of(item) }.is_none()) {
            _ if tail.is_var() => self.instantiation_error(),
            Some(item) if tail == Term::NIL && of_codes => self.type_error("character_code", item),
            Some(item) if tail == Term::NIL => self.type_error("character", item),
            _ => self.type_error(expected, term),
        }
    }

    /// The list of the codes of `text`.
    pub fn codes(&mut self, text: &str) -> Term {
        if text.is_ascii() {
            return self.list_of(text.as_bytes(), Term::NIL, |_, byte| code(byte.into()));
        }
        self.list(text.chars().map(code))
    }

    /// The list of the characters of `text`.
    pub fn chars(&mut self, text: &str) -> Term {
        if text.is_ascii() {
            return self.list_of(text.as_bytes(), Term::NIL, |heap, byte| heap.char_atom(byte.into()));
        }
        self.map_list(text.chars(), Term::NIL, Heap::char_atom)
    }

    /// The atom of one character.
    #[inline]
    pub fn char_atom(&mut self, character: char) -> Term {
        match self.ascii_atoms.0.get(character as usize) {
            Some(&Some(atom)) => atom.into(),
            _ => self.new_char_atom(character),
        }
    }

    #[inline(never)]
    fn new_char_atom(&mut self, character: char) -> Term {
        let term = self.atom(character.encode_utf8(&mut [0; 4]));
        if let Some(slot) = self.ascii_atoms.0.get_mut(character as usize) {
            *slot = term.as_atom().map(|atom| self.atoms.pin(atom));
        }
        term
    }
}

/// The atoms of the ASCII characters, each made and pinned on first use.
pub(crate) struct AsciiAtoms([Option<Atom>; 128]);

impl Default for AsciiAtoms {
    fn default() -> Self {
        AsciiAtoms([None; 128])
    }
}
