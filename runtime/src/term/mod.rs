//! Terms: one tagged 64-bit word each.
//!
//! | Low bits | Term | Rest of the word |
//! | --- | --- | --- |
//! | `000` | reference | address of a cell; an unbound variable refers to itself |
//! | `100` | attributed variable | address of a cell like the above, followed by its attributes |
//! | `001` | compound | address of a [`Functor`], followed by the arguments |
//! | `010` | list cell | address of the head, followed by the tail |
//! | `011` | small integer | 61 bits |
//! | `101` | box | address of a header and raw words: big integer, string, or float of extreme size |
//! | `110` | float | the float's own bits, see [`Term::small_float`] |
//! | `111` | other | told apart by the low byte: atom, functor, box header, cut barrier, signal |
//!
//! # Invariant
//!
//! A `Term` that holds an address points into the heap of the machine that made it, and stays valid until that
//! machine backtracks past its creation or collects it. A collection happens only in the driver loop, and spares
//! everything older than the running query. So a built-in may hold terms for as long as it runs, even across a
//! nested query, but must keep them as [`Stored`] after that. Every `unsafe` block here relies on this.
#![allow(unsafe_code)]

mod atom;
mod boxed;
mod copier;
pub mod names;
mod rename;
mod shape;
mod stored;
mod variant;
mod walk;

pub use atom::{Atom, AtomMarks, AtomTable, Functor};
pub(crate) use boxed::{BoxHeader, BoxKind};
pub(crate) use copier::CopyBuffers;
use ferrolog_number::Number;
pub(crate) use shape::Shape;
pub use stored::{Stored, StoredList};
pub(crate) use variant::Canonical;
pub(crate) use walk::CycleGuard;
pub use walk::{ListEnd, ListItems};

pub(crate) mod tag {
    pub const MASK: u64 = 7;
    pub const REFERENCE: u64 = 0;
    pub const COMPOUND: u64 = 1;
    pub const LIST: u64 = 2;
    pub const INT: u64 = 3;
    pub const ATTRIBUTED: u64 = 4;
    pub const BOX: u64 = 5;
    pub const FLOAT: u64 = 6;

    pub const ATOM: u8 = 0x07;
    pub const FUNCTOR: u8 = 0x0f;
    pub const BOX_HEADER: u8 = 0x17;
    pub const BARRIER: u8 = 0x1f;
    pub const SIGNAL: u8 = 0x27;
}

/// A Prolog term. `==` compares words: it decides identity only for dereferenced atoms, small numbers and variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Term(pub(crate) u64);

/// What a term is, after dereferencing.
#[derive(Clone, Debug)]
pub enum View<'heap> {
    /// An unbound variable, attributed or not.
    Var(Term),
    /// An atom, `[]` included.
    Atom(Atom),
    /// An integer of any size, or a float.
    Number(Number),
    /// A string.
    String(&'heap str),
    /// A compound term, list cells included.
    Compound(Compound),
}

/// A compound term on the heap. A list cell is `'.'/2`.
#[derive(Clone, Copy, Debug)]
pub struct Compound {
    functor: Functor,
    arguments: *mut Term,
}

/// Added to a float's bits so that the commonest exponents turn into the float tag.
const FLOAT_BIAS: u64 = (1 + 2 * tag::FLOAT) << 58;

impl Term {
    /// The empty list.
    pub const NIL: Term = Term::atom(names::NIL);
    /// The least integer that needs no heap.
    pub const MIN_SMALL: i64 = i64::MIN >> 3;
    /// The greatest integer that needs no heap.
    pub const MAX_SMALL: i64 = i64::MAX >> 3;

    /// An atom as a term.
    #[inline(always)]
    pub const fn atom(atom: Atom) -> Term {
        Term((atom.0 as u64) << 8 | tag::ATOM as u64)
    }

    /// An integer known to lie between [`Term::MIN_SMALL`] and [`Term::MAX_SMALL`].
    #[inline(always)]
    pub const fn int(value: i64) -> Term {
        debug_assert!(Term::MIN_SMALL <= value && value <= Term::MAX_SMALL);
        Term((value as u64) << 3 | tag::INT)
    }

    /// A length, index or count, which always fits.
    #[inline(always)]
    pub const fn count(value: usize) -> Term {
        Term::int(value as i64)
    }

    /// An integer, if it needs no heap.
    #[inline(always)]
    pub const fn small_int(value: i64) -> Option<Term> {
        match value.checked_mul(8) {
            Some(shifted) => Some(Term(shifted as u64 | tag::INT)),
            None => None,
        }
    }

    /// A float, if it needs no heap: zero, infinities, NaN and magnitudes from about 1e-19 to 1e19.
    ///
    /// The bits are rotated so that three exponent bits land on the tag, and the float is immediate when they happen
    /// to spell it (Melançon, Feeley and Serrano, "Float Self-Tagging").
    #[inline(always)]
    pub const fn small_float(value: f64) -> Option<Term> {
        let word = value.to_bits().wrapping_add(FLOAT_BIAS).rotate_left(5);
        if word & tag::MASK == tag::FLOAT { Some(Term(word)) } else { None }
    }

    #[inline(always)]
    pub(crate) fn pointer(cell: *mut Term, tag: u64) -> Term {
        Term(cell as u64 + tag)
    }

    #[inline(always)]
    pub(crate) const fn tag(self) -> u64 {
        self.0 & tag::MASK
    }

    /// The address in a term that holds one.
    #[inline(always)]
    pub(crate) fn cell(self) -> *mut Term {
        (self.0 & !tag::MASK) as *mut Term
    }

    /// The address in a term whose tag is known, in a form that folds into a load.
    #[inline(always)]
    pub(crate) fn untag(self, tag: u64) -> *mut Term {
        (self.0 - tag) as *mut Term
    }

    /// Whether the word holds an address.
    #[inline(always)]
    pub const fn is_pointer(self) -> bool {
        (0b0011_0111 >> self.tag()) & 1 == 1
    }

    /// Follows references to a value or an unbound variable. The `is_` and `as_` methods expect this done.
    #[inline(always)]
    #[must_use]
    pub fn deref(mut self) -> Term {
        if !self.is_var() {
            return self;
        }
        // With the first test outside the loop, a term that is no reference falls through it without a jump.
        std::hint::cold_path();
        loop {
            // SAFETY: both variable tags hold the address of a live cell (module invariant).
            let next = unsafe { *self.cell() };
            if !next.is_var() || next == self {
                return next;
            }
            self = next;
        }
    }

    /// `var/1`.
    #[inline(always)]
    pub const fn is_var(self) -> bool {
        self.0 & 3 == 0
    }

    /// A variable without attributes.
    #[inline(always)]
    pub const fn is_plain_var(self) -> bool {
        self.tag() == tag::REFERENCE
    }

    /// `attvar/1`.
    #[inline(always)]
    pub const fn is_attributed(self) -> bool {
        self.tag() == tag::ATTRIBUTED
    }

    /// `atom/1`.
    #[inline(always)]
    pub const fn is_atom(self) -> bool {
        self.0 as u8 == tag::ATOM
    }

    /// An integer that needs no heap.
    #[inline(always)]
    pub const fn is_small_int(self) -> bool {
        self.tag() == tag::INT
    }

    /// A list cell.
    #[inline(always)]
    pub const fn is_cons(self) -> bool {
        self.tag() == tag::LIST
    }

    /// `compound/1`.
    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        self.tag() == tag::COMPOUND || self.tag() == tag::LIST
    }

    /// `atomic/1`.
    #[inline(always)]
    pub const fn is_atomic(self) -> bool {
        (0b1110_1000 >> self.tag()) & 1 == 1
    }

    /// `callable/1`.
    #[inline(always)]
    pub const fn is_callable(self) -> bool {
        self.is_atom() || self.is_compound()
    }

    /// `integer/1`.
    #[inline(always)]
    pub fn is_integer(self) -> bool {
        self.is_small_int() || matches!(self.box_kind(), Some(BoxKind::Positive | BoxKind::Negative))
    }

    /// `float/1`.
    #[inline(always)]
    pub fn is_float(self) -> bool {
        self.tag() == tag::FLOAT || self.box_kind() == Some(BoxKind::Float)
    }

    /// `number/1`.
    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.is_integer() || self.is_float()
    }

    /// `string/1`.
    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.box_kind() == Some(BoxKind::String)
    }

    /// The atom, if this is one.
    #[inline(always)]
    pub const fn as_atom(self) -> Option<Atom> {
        if self.is_atom() { Some(Atom((self.0 >> 8) as u32)) } else { None }
    }

    /// The integer, if this is one that needs no heap.
    #[inline(always)]
    pub const fn as_small_int(self) -> Option<i64> {
        if self.is_small_int() { Some(self.int_value()) } else { None }
    }

    /// The value of a term known to be a small integer.
    #[inline(always)]
    pub const fn int_value(self) -> i64 {
        self.0 as i64 >> 3
    }

    /// The float, if this is one.
    #[inline(always)]
    pub fn as_float(self) -> Option<f64> {
        if self.tag() == tag::FLOAT {
            Some(f64::from_bits(self.0.rotate_right(5).wrapping_sub(FLOAT_BIAS)))
        } else {
            self.boxed_float()
        }
    }

    /// The number, if this is one.
    #[inline]
    pub fn as_number(self) -> Option<Number> {
        match self.as_small_int() {
            Some(value) => Some(Number::Int(value)),
            None => self.as_float().map(Number::Float).or_else(|| self.boxed_integer()),
        }
    }

    /// The integer, if this is one that fits 64 bits.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        match self.as_number() {
            Some(Number::Int(value)) => Some(value),
            _ => None,
        }
    }

    /// Head and tail, not dereferenced, if this is a list cell.
    #[inline(always)]
    pub fn as_cons(self) -> Option<[Term; 2]> {
        // SAFETY: a list term points at two live cells.
        self.is_cons().then(|| unsafe { *self.untag(tag::LIST).cast() })
    }

    /// The arguments, not dereferenced, if this is `name/N` and not a list cell.
    #[inline(always)]
    pub fn as_struct<const N: usize>(self, name: Atom) -> Option<[Term; N]> {
        // SAFETY: the functor says that N live cells follow it.
        self.has_functor(Functor::new(name, N)).then(|| unsafe { *self.untag(tag::COMPOUND).add(1).cast() })
    }

    /// Whether this is a compound with that functor, which is not `'.'/2`.
    #[inline(always)]
    pub fn has_functor(self, functor: Functor) -> bool {
        // SAFETY: a compound term points at its functor.
        self.tag() == tag::COMPOUND && unsafe { *self.untag(tag::COMPOUND) }.0 == functor.0
    }

    /// The compound, if this is one.
    #[inline(always)]
    pub fn as_compound(self) -> Option<Compound> {
        match self.tag() {
            tag::LIST => Some(Compound { functor: Functor::CONS, arguments: self.untag(tag::LIST) }),
            tag::COMPOUND => {
                let cell = self.untag(tag::COMPOUND);
                // SAFETY: a compound term points at its functor, and its arguments follow.
                Some(unsafe { Compound { functor: Functor((*cell).0), arguments: cell.add(1) } })
            }
            _ => None,
        }
    }

    /// Name and arity of an atom or compound.
    #[inline]
    pub fn functor(self) -> Option<Functor> {
        self.as_atom().map(|name| Functor::new(name, 0)).or_else(|| self.as_compound().map(Compound::functor))
    }

    /// The dereferenced arguments of a compound; none for any other term.
    #[inline]
    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Term> + ExactSizeIterator + Clone {
        let none = Compound { functor: Functor::new(names::NIL, 0), arguments: std::ptr::null_mut() };
        self.as_compound().unwrap_or(none).arguments()
    }

    /// Dereferences the term and says what it is.
    #[inline]
    pub fn view<'heap>(self) -> View<'heap> {
        let term = self.deref();
        if let Some(atom) = term.as_atom() {
            View::Atom(atom)
        } else if let Some(compound) = term.as_compound() {
            View::Compound(compound)
        } else if let Some(text) = term.as_str() {
            View::String(text)
        } else if let Some(number) = term.as_number() {
            View::Number(number)
        } else {
            View::Var(term)
        }
    }

    /// The attributes of an attributed variable, as `att(Module, Value, More)` ending in `[]`.
    #[inline]
    pub fn attributes(self) -> Option<Term> {
        // SAFETY: the attributes follow an attributed variable's cell.
        self.is_attributed().then(|| unsafe { *self.cell().add(1) }.deref())
    }

    /// What clause selection goes by: the functor of a compound, a digest of a box, any other term itself.
    /// Terms that unify have the same key, unless one is a variable.
    #[inline(always)]
    pub fn key(self) -> u64 {
        match self.as_compound() {
            Some(compound) => compound.functor.0,
            None if self.tag() == tag::BOX => self.box_key(),
            None => self.0,
        }
    }

    /// The word itself, for a `match` on atoms and small numbers.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Term {
        Term::atom(atom)
    }
}

impl Compound {
    /// Name and arity.
    #[inline(always)]
    pub fn functor(self) -> Functor {
        self.functor
    }

    /// The name.
    #[inline(always)]
    pub fn name(self) -> Atom {
        self.functor.name()
    }

    /// The number of arguments.
    #[inline(always)]
    pub fn arity(self) -> usize {
        self.functor.arity()
    }

    /// The dereferenced argument at `index`, counted from zero.
    #[inline(always)]
    pub fn arg(self, index: usize) -> Term {
        // SAFETY: `slot` checks the index.
        unsafe { *self.slot(index) }.deref()
    }

    /// The dereferenced arguments.
    #[inline]
    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Term> + ExactSizeIterator + Clone {
        (0..self.arity()).map(move |index| self.arg(index))
    }

    /// The arguments as they are stored, which stay right if bindings are undone. Bind nothing while holding them.
    #[inline(always)]
    pub(crate) fn cells<'heap>(self) -> &'heap [Term] {
        // SAFETY: a compound has as many live cells as its functor says.
        unsafe { std::slice::from_raw_parts(self.arguments, self.arity()) }
    }

    #[inline(always)]
    pub(crate) fn slot(self, index: usize) -> *mut Term {
        assert!(index < self.arity());
        self.arguments.wrapping_add(index)
    }
}
