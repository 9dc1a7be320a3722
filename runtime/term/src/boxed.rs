//! Boxes: big integers, rational numbers, strings and floats of extreme size, as a header followed by raw words.
//!
//! Each value has one representation, padded with zeros, so two boxes are equal exactly when their words are.

use std::hash::BuildHasher;

use dashu_int::{IBig, Sign, UBig};
use ferrolog_number::{Number, Rational};
use rustc_hash::FxBuildHasher;

use crate::ruler::milestones;
use crate::term::{Term, View, tag};
use crate::text::Text;

/// Declares the enum and the list of its variants together, so that neither can lack a kind.
macro_rules! box_kinds {
    ($($kind:ident),*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub(crate) enum BoxKind {
            $($kind),*
        }

        impl BoxKind {
            /// Every kind, indexed by the number that a box header holds.
            const ALL: &[BoxKind] = &[$(BoxKind::$kind),*];
        }
    };
}

box_kinds!(Float, Positive, Negative, Rational, String);

impl BoxKind {
    #[inline(always)]
    pub(crate) fn is_integer(self) -> bool {
        match self {
            BoxKind::Positive | BoxKind::Negative => true,
            BoxKind::Float | BoxKind::Rational | BoxKind::String => false,
        }
    }

    #[inline(always)]
    pub(crate) fn is_number(self) -> bool {
        match self {
            BoxKind::Float | BoxKind::Positive | BoxKind::Negative | BoxKind::Rational => true,
            BoxKind::String => false,
        }
    }
}

/// The first word of a box: its kind and its length in bytes.
#[derive(Clone, Copy)]
pub struct BoxHeader(pub(crate) Term);

impl BoxHeader {
    /// Set for a string whose characters are all one byte.
    const ASCII: u64 = 1 << 15;
    /// Set for a string whose words go on after its text, with its milestones and then the length of the text.
    const MEASURED: u64 = 1 << 14;
    /// The bits, from the eighth on, that hold the kind.
    const KIND: usize = BoxKind::ALL.len().next_power_of_two() - 1;

    /// The header of a number.
    pub(crate) fn new(kind: BoxKind, bytes: &[u8]) -> BoxHeader {
        BoxHeader::with_flags(kind, bytes.len(), 0)
    }

    /// The header of a string of so many bytes that carries no milestones.
    #[inline(always)]
    pub(crate) fn of_string(bytes: usize, is_ascii: bool) -> BoxHeader {
        BoxHeader::with_flags(BoxKind::String, bytes, if is_ascii { BoxHeader::ASCII } else { 0 })
    }

    fn with_flags(kind: BoxKind, bytes: usize, flags: u64) -> BoxHeader {
        BoxHeader(Term((bytes as u64) << 16 | flags | (kind as u64) << 8 | u64::from(tag::BOX_HEADER)))
    }

    /// The header of a string that carries milestones, and the words that follow its text.
    pub(crate) fn measured(text: &str) -> (BoxHeader, impl Iterator<Item = u64>) {
        let milestones = milestones(text);
        let words = text.len().div_ceil(8) + milestones.len() + 1;
        (BoxHeader::with_flags(BoxKind::String, 8 * words, BoxHeader::MEASURED), milestones.chain([text.len() as u64]))
    }

    #[inline(always)]
    pub(crate) fn is_ascii(self) -> bool {
        self.0.0 & BoxHeader::ASCII != 0
    }

    #[inline(always)]
    fn is_measured(self) -> bool {
        self.0.0 & BoxHeader::MEASURED != 0
    }

    /// The header in a cell, if it holds one.
    #[inline(always)]
    pub fn of(word: Term) -> Option<BoxHeader> {
        (word.0 as u8 == tag::BOX_HEADER).then_some(BoxHeader(word))
    }

    #[inline(always)]
    fn kind(self) -> BoxKind {
        // No header holds a greater number. The fallback only keeps a panic out of every type test.
        *BoxKind::ALL.get((self.0.0 >> 8) as usize & BoxHeader::KIND).unwrap_or(&BoxKind::String)
    }

    #[inline(always)]
    fn bytes(self) -> usize {
        (self.0.0 >> 16) as usize
    }

    /// The number of words after the header.
    #[inline(always)]
    pub fn raw_words(self) -> usize {
        self.bytes().div_ceil(8)
    }
}

/// The contents of a rational number's box: the length of the numerator with its sign, and the words of both parts.
pub(crate) fn rational_bytes(ratio: &Rational) -> Vec<u8> {
    let ((sign, above), (_, below)) = (ratio.numerator().as_sign_words(), ratio.denominator().as_sign_words());
    [&[(sign * above.len() as i64) as u64], above, below].concat().into_iter().flat_map(u64::to_ne_bytes).collect()
}

/// The inverse of [`rational_bytes`].
fn rational_of(words: &[u64]) -> Number {
    let length = words[0] as i64;
    let (above, below) = words[1..].split_at(length.unsigned_abs() as usize);
    let numerator = IBig::from_parts((length < 0).into(), UBig::from_words(above));
    Rational::from_lowest_terms(numerator, UBig::from_words(below)).into()
}

impl Term {
    #[inline(always)]
    fn box_header(self) -> Option<BoxHeader> {
        // SAFETY: a box term points at its header.
        (self.tag() == tag::BOX).then(|| BoxHeader(unsafe { *self.untag(tag::BOX) }))
    }

    #[inline(always)]
    pub(crate) fn box_kind(self) -> Option<BoxKind> {
        self.box_header().map(BoxHeader::kind)
    }

    /// The header and raw words of a box; nothing for any other term.
    #[inline]
    pub fn box_words(&self) -> &[Term] {
        // SAFETY: the header gives the box's length, and a box is never changed.
        self.box_header()
            .map_or(&[], |header| unsafe { std::slice::from_raw_parts(self.cell(), 1 + header.raw_words()) })
    }

    #[inline(never)]
    pub(crate) fn box_key(self) -> u64 {
        Term::key_of_box(self.box_words())
    }

    pub(crate) fn key_of_box(words: &[Term]) -> u64 {
        FxBuildHasher.hash_one(words) << 3 | tag::BOX
    }

    #[inline]
    pub(crate) fn boxed_float(self) -> Option<f64> {
        (self.box_kind()? == BoxKind::Float).then(|| f64::from_bits(self.box_words()[1].0))
    }

    #[inline(never)]
    pub(crate) fn boxed_number(self) -> Option<Number> {
        let sign = match self.box_kind()? {
            BoxKind::Float => return self.boxed_float().map(Number::Float),
            BoxKind::Positive => Sign::Positive,
            BoxKind::Negative => Sign::Negative,
            BoxKind::Rational => return Some(rational_of(self.raw_words())),
            BoxKind::String => return None,
        };
        Some(IBig::from_parts(sign, UBig::from_words(self.raw_words())).into())
    }

    /// The words after the header of a box.
    #[inline]
    fn raw_words(&self) -> &[u64] {
        let words = &self.box_words()[1..];
        // SAFETY: `Term` is a transparent `u64`.
        unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), words.len()) }
    }

    pub(crate) fn view_box(self, kind: BoxKind) -> View {
        let view = match kind {
            BoxKind::Float | BoxKind::Positive | BoxKind::Negative | BoxKind::Rational => {
                self.boxed_number().map(View::Number)
            }
            BoxKind::String => self.string_text().map(View::String),
        };
        view.expect("the box is of that kind")
    }

    /// Like [`Term::as_str`], for as long as the term is valid.
    #[inline(always)]
    pub(crate) fn string_text(self) -> Option<Text> {
        self.as_str().map(Text::in_place)
    }

    /// Whether this is a string whose characters are all one byte.
    #[inline]
    pub(crate) fn is_ascii_string(self) -> bool {
        self.box_header().is_some_and(BoxHeader::is_ascii)
    }

    /// The milestones, if this is a string that has any.
    pub(crate) fn string_milestones(&self) -> &[u64] {
        match self.box_header().filter(|header| header.is_measured()).map(|_| self.raw_words()) {
            Some([words @ .., length]) => &words[length.div_ceil(8) as usize..],
            _ => &[],
        }
    }

    /// The text, if this is a string.
    #[inline(always)]
    pub fn as_str(&self) -> Option<&str> {
        let header = self.box_header().filter(|header| header.kind() == BoxKind::String)?;
        let length = if header.is_measured() { *self.raw_words().last()? as usize } else { header.bytes() };
        // SAFETY: a string box is filled from a `str` of that length, and never changed.
        Some(unsafe { std::str::from_utf8_unchecked(std::slice::from_raw_parts(self.cell().add(1).cast(), length)) })
    }
}
