//! Making terms on the heap.

use dashu_int::{IBig, Sign};
use ferrolog_number::{Number, Rational};

use crate::atom::{Atom, Functor};
use crate::boxed::{BoxHeader, BoxKind, rational_bytes};
use crate::bytes::{first_word, is_ascii_word};
use crate::error::Fallible;
use crate::heap::Heap;
use crate::ruler::is_long;
use crate::term::{PlainVar, Term, tag};

/// A string of up to so many bytes is copied a word at a time.
const SHORT_STRING: usize = 64;

impl Heap {
    /// Takes a few cells, which the caller must fill.
    #[inline(always)]
    pub fn allocate(&mut self, cells: usize) -> *mut Term {
        let start = self.heap_top;
        // SAFETY: small allocations stay within the reservation (module invariant).
        self.heap_top = unsafe { start.add(cells) };
        start
    }

    /// Takes any number of cells, which the caller must fill.
    #[inline]
    pub(crate) fn allocate_checked(&mut self, cells: usize) -> *mut Term {
        let room = (self.stacks.heap.end::<Term>() as usize - self.heap_top as usize) / 8;
        assert!(cells <= room, "a large term is made only after ensure_room");
        self.allocate(cells)
    }

    #[inline(always)]
    pub(crate) fn place<const N: usize>(&mut self, words: [Term; N]) -> *mut Term {
        let start = self.allocate(N);
        // SAFETY: the cells were just allocated.
        unsafe { start.cast::<[Term; N]>().write(words) };
        start
    }

    /// The variable that a self-reference `offset` cells above the heap top would be. Passing it as the matching
    /// argument of the very next [`Heap::cons`] or [`Heap::structure`] makes a variable inside that term.
    ///
    /// # Safety
    /// The variable is used in that way before it is used in any other.
    #[inline(always)]
    pub unsafe fn upcoming_var(&self, offset: usize) -> Term {
        Term::pointer(self.heap_top.wrapping_add(offset), tag::REFERENCE)
    }

    /// A new variable.
    #[inline(always)]
    pub fn new_var(&mut self) -> Term {
        let var = Term::pointer(self.heap_top, tag::REFERENCE);
        self.place([var]);
        var
    }

    /// A new variable, to be bound later.
    #[inline(always)]
    pub fn new_plain_var(&mut self) -> PlainVar {
        PlainVar(self.new_var())
    }

    /// A new attributed variable.
    pub(crate) fn new_attributed(&mut self, attributes: Term) -> Term {
        let var = Term::pointer(self.heap_top, tag::ATTRIBUTED);
        self.place([var, attributes]);
        var
    }

    /// `[head|tail]`.
    #[inline(always)]
    pub fn cons(&mut self, head: Term, tail: Term) -> Term {
        Term::pointer(self.place([head, tail]), tag::LIST)
    }

    /// `name(arguments...)`, which is not a list cell.
    #[inline(always)]
    pub fn structure<const N: usize>(&mut self, name: Atom, arguments: [Term; N]) -> Term {
        let start = self.allocate(1 + N);
        // SAFETY: the cells were just allocated.
        unsafe {
            *start = Term(Functor::new(name, N).0);
            start.add(1).cast::<[Term; N]>().write(arguments);
        }
        Term::pointer(start, tag::COMPOUND)
    }

    /// `name(first, rest...)`, for a few arguments, and not a list cell.
    #[inline(always)]
    pub fn prefixed_structure(&mut self, name: Atom, first: Term, rest: &[Term]) -> Term {
        let start = self.allocate(2 + rest.len());
        // SAFETY: the cells were just allocated.
        unsafe {
            start.cast::<[Term; 2]>().write([Term(Functor::new(name, 1 + rest.len()).0), first]);
            start.add(2).copy_from_nonoverlapping(rest.as_ptr(), rest.len());
        }
        Term::pointer(start, tag::COMPOUND)
    }

    /// `name(arguments...)`: an atom if there are none, a list cell for its functor.
    #[inline]
    pub fn compound(&mut self, name: Atom, arguments: &[Term]) -> Term {
        self.build(Functor::new(name, arguments.len()), |index, _| arguments[index])
    }

    /// `name(arguments...)`, which is a compound even if there are none.
    pub fn proper_compound(&mut self, name: Atom, arguments: &[Term]) -> Term {
        if arguments.is_empty() { self.structure(name, []) } else { self.compound(name, arguments) }
    }

    /// Like [`Heap::compound`], with the name given as text.
    pub fn term(&mut self, name: &str, arguments: &[Term]) -> Term {
        let name = self.atoms.intern(name);
        self.compound(name, arguments)
    }

    /// A term whose arguments are new variables.
    pub fn skeleton(&mut self, functor: Functor) -> Term {
        self.build(functor, |_, var| var)
    }

    /// A term whose arguments come from `argument`, which is given the position, and a variable that it may return to
    /// leave the argument unbound.
    #[inline(always)]
    pub fn build(&mut self, functor: Functor, mut argument: impl FnMut(usize, Term) -> Term) -> Term {
        if functor.arity() == 0 {
            return Term::atom(functor.name());
        }
        let header = usize::from(functor != Functor::CONS);
        let start = self.allocate_checked(header + functor.arity());
        // SAFETY: the cells were just allocated. A list cell's head overwrites the functor.
        unsafe {
            *start = Term(functor.0);
            for index in 0..functor.arity() {
                let cell = start.add(header + index);
                *cell = argument(index, Term::pointer(cell, tag::REFERENCE));
            }
        }
        Term::pointer(start, if header == 1 { tag::COMPOUND } else { tag::LIST })
    }

    /// A proper list.
    pub fn list(&mut self, items: impl IntoIterator<Item = Term>) -> Term {
        self.list_with_tail(items, Term::NIL)
    }

    /// `[items...|tail]`.
    pub fn list_with_tail(&mut self, items: impl IntoIterator<Item = Term>, tail: Term) -> Term {
        self.map_list(items, tail, |_, item| item)
    }

    /// The list of what `make` gives for each of `items`, ending in `tail`. Unlike [`Heap::map_list`], it takes all of
    /// its cells at once.
    #[inline]
    pub fn list_of<T: Copy>(&mut self, items: &[T], tail: Term, mut make: impl FnMut(&mut Heap, T) -> Term) -> Term {
        if items.is_empty() {
            return tail;
        }
        let start = self.allocate_checked(2 * items.len());
        // SAFETY: the cells were just allocated.
        unsafe {
            let mut cell = start;
            for &item in items {
                cell.cast::<[Term; 2]>().write([make(self, item), Term::pointer(cell.add(2), tag::LIST)]);
                cell = cell.add(2);
            }
            *cell.sub(1) = tail;
        }
        Term::pointer(start, tag::LIST)
    }

    /// The list of what `make` gives for each item, ending in `tail`.
    #[inline]
    pub fn map_list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        tail: Term,
        make: impl FnMut(&mut Heap, T) -> Term,
    ) -> Term {
        Heap::map_list_in(self, items, tail, |heap| heap, make)
    }

    /// Like [`Heap::map_list`], where `make` needs more than the heap.
    #[inline]
    pub fn map_list_in<Owner, T>(
        owner: &mut Owner,
        items: impl IntoIterator<Item = T>,
        tail: Term,
        heap_of: impl Fn(&mut Owner) -> &mut Heap,
        mut make: impl FnMut(&mut Owner, T) -> Term,
    ) -> Term {
        let mut list = tail;
        let mut end = &raw mut list;
        for item in items {
            let head = make(owner, item);
            let cell = heap_of(owner).allocate_checked(2);
            // SAFETY: the cells were just allocated, and `end` is `list` or the tail of the previous cell.
            unsafe {
                cell.cast::<[Term; 2]>().write([head, tail]);
                *end = Term::pointer(cell, tag::LIST);
                end = cell.add(1);
            }
        }
        list
    }

    /// An integer.
    #[inline]
    pub fn integer(&mut self, value: i64) -> Term {
        Term::small_int(value).unwrap_or_else(|| self.big_integer(&IBig::from(value)))
    }

    /// A float.
    #[inline(always)]
    pub fn float(&mut self, value: f64) -> Term {
        match Term::small_float(value) {
            Some(term) if !value.is_nan() => term,
            _ => self.unusual_float(value),
        }
    }

    #[cold]
    fn unusual_float(&mut self, value: f64) -> Term {
        // All NaNs are one term.
        let value = if value.is_nan() { f64::NAN } else { value };
        Term::small_float(value).unwrap_or_else(|| self.boxed(BoxKind::Float, &value.to_ne_bytes()))
    }

    /// A number.
    #[inline]
    pub fn number(&mut self, value: &Number) -> Term {
        match value {
            Number::Int(value) => self.integer(*value),
            Number::Big(value) => self.big_integer(value),
            Number::Rational(value) => self.fraction(value),
            Number::Float(value) => self.float(*value),
        }
    }

    /// A string.
    pub fn string(&mut self, text: &str) -> Term {
        if text.len() > SHORT_STRING {
            return self.long_string(text);
        }
        let (start, mut all) = (self.allocate(1 + text.len().div_ceil(8)), 0);
        // SAFETY: the cells were just allocated.
        unsafe {
            for (index, bytes) in text.as_bytes().chunks(8).enumerate() {
                let word = first_word(bytes);
                *start.add(1 + index) = Term(word.to_le());
                all |= word;
            }
            *start = BoxHeader::of_string(text.len(), is_ascii_word(all)).0;
        }
        Term::pointer(start, tag::BOX)
    }

    #[inline(never)]
    fn long_string(&mut self, text: &str) -> Term {
        let header = BoxHeader::of_string(text.len(), text.is_ascii());
        if header.is_ascii() || !is_long(text.len()) {
            return self.fill_box(header, text.as_bytes(), []);
        }
        let (header, trailer) = BoxHeader::measured(text);
        self.fill_box(header, text.as_bytes(), trailer)
    }

    #[cold]
    fn big_integer(&mut self, value: &IBig) -> Term {
        let (sign, digits) = value.as_sign_words();
        // SAFETY: any initialised words may be read as bytes.
        let bytes = unsafe { std::slice::from_raw_parts(digits.as_ptr().cast(), size_of_val(digits)) };
        self.boxed(if sign == Sign::Negative { BoxKind::Negative } else { BoxKind::Positive }, bytes)
    }

    #[cold]
    fn fraction(&mut self, value: &Rational) -> Term {
        self.boxed(BoxKind::Rational, &rational_bytes(value))
    }

    fn boxed(&mut self, kind: BoxKind, bytes: &[u8]) -> Term {
        self.fill_box(BoxHeader::new(kind, bytes), bytes, [])
    }

    /// A box of `bytes`, padded to whole words, and then `trailer`. The header has the length of both.
    fn fill_box(&mut self, header: BoxHeader, bytes: &[u8], trailer: impl IntoIterator<Item = u64>) -> Term {
        let (start, words) = (self.allocate_checked(1 + header.raw_words()), bytes.len().div_ceil(8));
        // SAFETY: the cells were just allocated, and the bytes fit in the raw words.
        unsafe {
            *start.add(words) = Term(0);
            *start = header.0;
            start.add(1).cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            (words..header.raw_words()).zip(trailer).for_each(|(index, word)| *start.add(1 + index) = Term(word));
        }
        Term::pointer(start, tag::BOX)
    }

    /// The term that `functor/3` makes from a dereferenced name and arity.
    pub fn most_general(&mut self, name: Term, arity: Term) -> Fallible<Term> {
        if name.is_var() || arity.is_var() {
            return Err(self.instantiation_error());
        }
        if !name.is_atomic() {
            return Err(self.type_error("atomic", name));
        }
        match self.expect_count(arity)? {
            0 => Ok(name),
            arity => self.room_for_compound(name, arity).map(|functor| self.skeleton(functor)),
        }
    }

    /// The functor of a compound that is about to be made.
    #[inline]
    pub fn room_for_compound(&mut self, name: Term, arity: usize) -> Fallible<Functor> {
        let name = self.expect_atom(name)?;
        if arity > Functor::MAX_ARITY {
            return Err(self.representation_error("max_arity"));
        }
        self.ensure_room(1 + arity)?;
        Ok(Functor::new(name, arity))
    }

    /// A list of new variables, each of which lives in its own list cell.
    #[inline]
    pub fn list_of_variables(&mut self, count: usize) -> Term {
        // SAFETY: the very next cell is the head of the list cell that is made for the item.
        self.map_list(0..count, Term::NIL, |heap, _| unsafe { heap.upcoming_var(0) })
    }
}
