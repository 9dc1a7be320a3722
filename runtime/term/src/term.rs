//! A term as one word, and what can be asked of it.

use ferrolog_number::Number;

use crate::atom::{Atom, Functor};
use crate::blob::Blob;
use crate::boxed::BoxKind;
use crate::names;
use crate::text::Text;

/// The low bits of a word, as the table at the top of the crate has them.
#[allow(missing_docs, reason = "the table says it all")]
pub mod tag {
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
    pub const BLOB: u8 = 0x2f;
    /// During a copy, replaces a copied variable, or the first cell of a copied compound or box. The copy is in the
    /// bits above.
    pub(crate) const COPIED: u8 = 0x37;
}

/// A Prolog term. `==` compares words: it decides identity only for dereferenced atoms, small numbers and variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Term(pub(crate) u64);

/// A variable without attributes, which [`Heap::bind`](crate::Heap::bind) may write to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct PlainVar(pub(crate) Term);

impl From<PlainVar> for Term {
    #[inline(always)]
    fn from(var: PlainVar) -> Term {
        var.0
    }
}

/// What a term is, after dereferencing. Match it without a wildcard, so that a new kind of term breaks the build.
#[derive(Clone, Debug)]
pub enum View {
    /// An unbound variable, attributed or not.
    Var(Term),
    /// An atom, or a reserved symbol such as `[]`.
    Atom(Atom),
    /// A handle, such as a stream.
    Blob(Blob),
    /// An integer of any size, a rational number or a float.
    Number(Number),
    /// A string.
    String(Text),
    /// A compound term, list cells included.
    Compound(Compound),
}

/// A compound term on the heap. A list cell has the functor [`Functor::CONS`]. There may be no arguments.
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
    /// The bits are rotated so that three exponent bits fall on the tag, and the float is immediate when they happen to
    /// equal it (Melançon, Feeley and Serrano, "Float Self-Tagging").
    #[inline(always)]
    pub const fn small_float(value: f64) -> Option<Term> {
        let word = value.to_bits().wrapping_add(FLOAT_BIAS).rotate_left(5);
        if word & tag::MASK == tag::FLOAT { Some(Term(word)) } else { None }
    }

    /// The term with these bits.
    ///
    /// # Safety
    /// They are those of a term, or of a word with the tag of a barrier or a signal that only its maker will use as
    /// one.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: u64) -> Term {
        Term(bits)
    }

    /// The term that starts at `cell`.
    ///
    /// # Safety
    /// The cells there are on the heap, and have the layout that `tag` stands for before the term is looked into.
    #[inline(always)]
    pub unsafe fn from_cell(cell: *mut Term, tag: u64) -> Term {
        Term::pointer(cell, tag)
    }

    /// An aligned address, as a word that the collector takes for an integer. [`Term::cell`] gives it back.
    #[inline(always)]
    pub fn address<T>(address: *mut T) -> Term {
        Term(address as u64 & !tag::MASK | tag::INT)
    }

    #[inline(always)]
    pub(crate) fn pointer(cell: *mut Term, tag: u64) -> Term {
        Term(cell as u64 + tag)
    }

    /// The three low bits.
    #[inline(always)]
    pub const fn tag(self) -> u64 {
        self.0 & tag::MASK
    }

    /// The address in a term that holds one.
    #[inline(always)]
    pub fn cell(self) -> *mut Term {
        (self.0 & !tag::MASK) as *mut Term
    }

    /// The address in a term whose tag is known, in a form that folds into a load.
    #[inline(always)]
    pub fn untag(self, tag: u64) -> *mut Term {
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

    /// The variable, if this is one without attributes.
    #[inline(always)]
    pub const fn as_plain_var(self) -> Option<PlainVar> {
        if self.is_plain_var() { Some(PlainVar(self)) } else { None }
    }

    /// `attvar/1`.
    #[inline(always)]
    pub const fn is_attributed(self) -> bool {
        self.tag() == tag::ATTRIBUTED
    }

    /// An atom or a reserved symbol.
    #[inline(always)]
    pub const fn is_atom(self) -> bool {
        self.0 as u8 == tag::ATOM
    }

    /// An atom that is not a reserved symbol: `atom/1`, unless lists are [traditional](crate::Lists::Traditional).
    #[inline(always)]
    pub const fn is_text_atom(self) -> bool {
        // One comparison tests both: any other tag leaves high bits set, and so does a lesser index.
        self.0.wrapping_sub(Term::atom(Atom::FIRST_TEXT).0).rotate_right(8) <= u32::MAX as u64
    }

    /// Such an atom, or a compound that is no dict: `callable/1`, unless lists are traditional.
    #[inline(always)]
    pub fn is_text_callable(self) -> bool {
        self.is_text_atom() || self.as_compound().is_some_and(|compound| compound.name() != names::DICT)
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

    /// A compound, an atom or a reserved symbol.
    #[inline(always)]
    pub const fn is_callable(self) -> bool {
        self.is_atom() || self.is_compound()
    }

    /// `integer/1`.
    #[inline(always)]
    pub fn is_integer(self) -> bool {
        self.is_small_int() || self.box_kind().is_some_and(BoxKind::is_integer)
    }

    /// `rational/1`, which holds of integers too.
    #[inline]
    pub fn is_rational(self) -> bool {
        self.is_integer() || self.box_kind() == Some(BoxKind::Rational)
    }

    /// `float/1`.
    #[inline(always)]
    pub fn is_float(self) -> bool {
        self.tag() == tag::FLOAT || self.box_kind() == Some(BoxKind::Float)
    }

    /// `number/1`.
    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.is_small_int() || self.tag() == tag::FLOAT || self.box_kind().is_some_and(BoxKind::is_number)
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
            None => self.as_float().map(Number::Float).or_else(|| self.boxed_number()),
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

    /// Whether this is a compound with that functor, which is not that of a list cell.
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

    /// Whether this dereferenced term is a compound without arguments.
    #[inline]
    pub fn is_empty_compound(self) -> bool {
        self.as_compound().is_some_and(|compound| compound.arity() == 0)
    }

    /// This dereferenced term as a goal or a head, where `f()` means `f`.
    #[inline]
    pub fn as_goal(self) -> Term {
        self.as_compound().filter(|compound| compound.arity() == 0).map_or(self, |compound| compound.name().into())
    }

    /// The dereferenced arguments of a compound; none for any other term.
    #[inline]
    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Term> + ExactSizeIterator + Clone {
        let none = Compound { functor: Functor::new(names::NIL, 0), arguments: std::ptr::null_mut() };
        self.as_compound().unwrap_or(none).arguments()
    }

    /// [`Compound::cells`] of a compound; none for any other term.
    #[inline(always)]
    pub fn argument_cells(&self) -> &[Term] {
        // SAFETY: the slice lasts no longer than this use of the term.
        self.as_compound().map_or(&[], |compound| unsafe { compound.cells_for() })
    }

    /// Dereferences the term and says what it is.
    #[inline]
    pub fn view(self) -> View {
        let term = self.deref();
        if let Some(atom) = term.as_atom() {
            View::Atom(atom)
        } else if let Some(compound) = term.as_compound() {
            View::Compound(compound)
        } else if let Some(kind) = term.box_kind() {
            term.view_box(kind)
        } else if term.is_var() {
            View::Var(term)
        } else if let Some(number) = term.as_number() {
            View::Number(number)
        } else if let Some(blob) = term.as_blob() {
            View::Blob(blob)
        } else {
            assert_eq!(term.0 as u8, tag::BARRIER, "no other word is a term");
            View::Number(Number::Int((term.0 >> 8) as i64))
        }
    }

    /// The attributes of an attributed variable, as `att(Module, Value, More)` ending in `[]`.
    #[inline]
    pub fn attributes(self) -> Option<Term> {
        // SAFETY: the attributes follow an attributed variable's cell.
        self.is_attributed().then(|| unsafe { *self.cell().add(1) }.deref())
    }

    /// The key for clause indexing: the functor of a compound, a hash of a box, or any other term itself. Terms that
    /// unify have the same key, unless one is a variable.
    #[inline(always)]
    pub fn key(self) -> u64 {
        match self.as_compound() {
            Some(compound) => compound.functor.0,
            None if self.tag() == tag::BOX => self.box_key(),
            None => self.0,
        }
    }

    /// Whether the word is an atom, a blob or a small integer, which one test of its two low bits finds.
    #[inline(always)]
    pub(crate) const fn is_constant(self) -> bool {
        self.0 & 3 == 3
    }

    /// Dereferences the term, and gives its key unless it is a variable.
    #[inline(always)]
    pub fn key_if_bound(self) -> Option<u64> {
        if self.is_constant() { Some(self.0) } else { self.bound().map(Term::key) }
    }

    /// The word itself, for a `match` on atoms and small numbers.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The argument that `arg/3` gives for these dereferenced terms, if `position` is in range.
    #[inline(always)]
    pub fn argument_at(self, position: Term) -> Option<Term> {
        let (compound, index) = (self.as_compound()?, (position.as_small_int()? as usize).wrapping_sub(1));
        (index < compound.arity()).then(|| compound.arg(index))
    }

    /// The name and arity that `functor/3` gives for this dereferenced term, unless it is a variable or a compound
    /// without arguments.
    #[inline(always)]
    pub fn name_and_arity(self) -> Option<[Term; 2]> {
        match self.as_compound() {
            Some(compound) => (compound.arity() > 0).then(|| [compound.name().into(), Term::count(compound.arity())]),
            None => (!self.is_var()).then_some([self, Term::int(0)]),
        }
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
    pub fn cells(&self) -> &[Term] {
        // SAFETY: the slice lasts no longer than this use of the compound.
        unsafe { self.cells_for() }
    }

    /// Like [`Compound::cells`], for any lifetime.
    ///
    /// # Safety
    /// The compound stays valid and unchanged for that long.
    #[inline(always)]
    pub(crate) unsafe fn cells_for<'walk>(self) -> &'walk [Term] {
        // SAFETY: a compound has as many live cells as its functor says.
        unsafe { std::slice::from_raw_parts(self.arguments, self.arity()) }
    }

    /// The address of the argument at `index`.
    #[inline(always)]
    pub fn slot(self, index: usize) -> *mut Term {
        assert!(index < self.arity());
        self.arguments.wrapping_add(index)
    }
}
