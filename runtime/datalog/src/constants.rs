//! Ground terms as 32-bit values, which are equal exactly when the terms are identical.

use ferrolog_term::{AtomMarks, Canonical, DigestIndex, Heap, Stored, Term, digest};

/// An integer of 31 bits, doubled, or else twice a position among the [`Constants`] plus one.
pub(crate) type Value = u32;

enum Constant {
    Word(Term),
    /// The canonical form of a term that needs the heap, and a copy to load.
    Large(Box<(Box<[Term]>, Stored)>),
}

impl Constant {
    fn form(&self) -> &[Term] {
        match self {
            Constant::Word(word) => std::slice::from_ref(word),
            Constant::Large(large) => &large.0,
        }
    }

    fn bytes(&self) -> usize {
        // Twice the entry, for its place in the index and the spare room of both.
        2 * size_of::<Constant>()
            + match self {
                Constant::Word(_) => 0,
                Constant::Large(large) => size_of_val(&**large) + 2 * size_of_val(self.form()),
            }
    }
}

#[derive(Default)]
pub(crate) struct Constants {
    list: Vec<Constant>,
    index: DigestIndex,
    form: Canonical,
    bytes: usize,
}

impl Constants {
    /// The value of a dereferenced term; none unless it is ground and finite.
    #[inline]
    pub(crate) fn value(&mut self, heap: &mut Heap, term: Term) -> Option<Value> {
        match term.as_small_int().and_then(|integer| i32::try_from(2 * integer).ok()) {
            Some(doubled) => Some(doubled as Value),
            None => self.intern(heap, term),
        }
    }

    fn intern(&mut self, heap: &mut Heap, term: Term) -> Option<Value> {
        if term.is_pointer() && !(heap.is_ground(term) && heap.fits_as_tree(term)) {
            return None;
        }
        heap.canonicalise(std::iter::once(term), &mut self.form).ok()?;
        let form = &self.form.cells[..];
        let position =
            self.index.find(digest(form), |position| self.list[position].form() == form).unwrap_or_else(|| {
                let constant = match term.is_pointer() {
                    true => Constant::Large(Box::new((form.into(), heap.store_plain(term)))),
                    false => Constant::Word(term),
                };
                self.bytes += constant.bytes();
                self.index.insert(digest(form), self.list.len());
                self.list.push(constant);
                self.list.len() - 1
            });
        Value::try_from(2 * position + 1).ok()
    }

    /// The term of a value, if that is one word.
    #[inline]
    pub(crate) fn word(&self, value: Value) -> Option<Term> {
        self.find(value).ok()
    }

    /// The term of a value, which may be made on the heap.
    pub(crate) fn term(&self, heap: &mut Heap, value: Value) -> Term {
        self.find(value).unwrap_or_else(|stored| heap.load(stored))
    }

    #[inline]
    fn find(&self, value: Value) -> Result<Term, &Stored> {
        if value & 1 == 0 {
            return Ok(Term::int(i64::from(value as i32 >> 1)));
        }
        match &self.list[value as usize >> 1] {
            Constant::Word(word) => Ok(*word),
            Constant::Large(large) => Err(&large.1),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Forgets all but the first `count`.
    pub(crate) fn truncate(&mut self, count: usize) {
        for (position, constant) in (count..).zip(self.list.drain(count..)) {
            self.index.remove(digest(constant.form()), position);
            self.bytes -= constant.bytes();
        }
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.list.iter().for_each(|constant| marks.words(constant.form()));
    }
}
