//! Copying values onto a machine's heap and off it.
//!
//! A `Raw` term is valid only in the machine that made it, and only until the work at hand ends. None reaches a user:
//! they pass between this module and the code that the macros generate.

use ferrolog_runtime::number::Number;
use ferrolog_runtime::reader::{Diagnostic, Source, read_term};
use ferrolog_runtime::term::{View, names};
use ferrolog_runtime::text::Form;
use ferrolog_runtime::{Functor, Machine, Term as Raw};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::blob::HeldBlobs;
use crate::{Atom, Compound, Dict, Error, ErrorKind, FromTerm, Term, ToTerm, Variable};

/// Puts the values of one call on the heap.
pub struct Writer<'m> {
    pub(crate) m: &'m mut Machine,
    variables: FxHashMap<Variable, Raw>,
    /// Whether the terms are only to be written, so that a blob may be another machine's.
    is_for_display: bool,
}

/// The variables of a text, each with its name.
type Named<'t> = Vec<(&'t str, Raw)>;

/// The work list of a copy, which for a small term needs no allocation.
type Stack<T> = SmallVec<[T; 8]>;

/// Made without the machine, as putting the error in words must not take more room.
#[cold]
fn too_large() -> Error {
    Error::standard("resource_error", "memory", "a value is larger than the memory limit")
}

/// A step of a copy that needs no recursion.
enum Task<Whole, Part> {
    Copy(Whole),
    /// Joins the newest copies as the arguments of this.
    Join(Part),
}

#[allow(missing_docs, reason = "each method makes a term of the type that it is named after")]
impl<'m> Writer<'m> {
    #[inline]
    pub(crate) fn new(m: &'m mut Machine) -> Writer<'m> {
        Writer { m, variables: FxHashMap::default(), is_for_display: false }
    }

    pub(crate) fn for_display(m: &'m mut Machine) -> Writer<'m> {
        Writer { is_for_display: true, ..Writer::new(m) }
    }

    #[inline]
    fn reserve(&mut self, cells: usize) -> Result<(), Error> {
        self.m.ensure_room(cells).map_err(|_| too_large())
    }

    #[inline]
    pub fn output(&mut self) -> Raw {
        self.m.new_var()
    }

    #[inline]
    pub fn int(&mut self, value: i64) -> Result<Raw, Error> {
        Raw::small_int(value).map_or_else(|| self.number(&Number::Int(value), 0), Ok)
    }

    #[inline]
    pub fn float(&mut self, value: f64) -> Result<Raw, Error> {
        self.number(&Number::Float(value), 0)
    }

    fn number(&mut self, number: &Number, digits: usize) -> Result<Raw, Error> {
        self.reserve(2 + digits)?;
        Ok(self.m.number(number))
    }

    pub fn text(&mut self, text: &str, form: Form) -> Result<Raw, Error> {
        self.m.text_as(text, form).map_err(|stop| Error::of_stop(self.m, stop))
    }

    pub fn list<T>(&mut self, items: &[T], put: impl Fn(&mut Self, &T) -> Result<Raw, Error>) -> Result<Raw, Error> {
        self.reserve(2 * items.len())?;
        items.iter().try_rfold(Raw::NIL, |tail, item| {
            let head = put(self, item)?;
            self.reserve(2)?;
            Ok(self.m.cons(head, tail))
        })
    }

    pub fn pair(&mut self, parts: [Raw; 2]) -> Result<Raw, Error> {
        self.compound("-", &parts)
    }

    pub(crate) fn compound(&mut self, name: &str, arguments: &[Raw]) -> Result<Raw, Error> {
        let name = self.m.atoms.intern(name);
        self.join(name, arguments).map(Raw::as_goal)
    }

    /// `name(arguments...)`, which is a compound even if there are none.
    fn join(&mut self, name: ferrolog_runtime::Atom, arguments: &[Raw]) -> Result<Raw, Error> {
        if arguments.len() > Functor::MAX_ARITY {
            return Err(Error::standard("representation_error", "max_arity", "a term has too many arguments"));
        }
        self.reserve(1 + arguments.len())?;
        Ok(self.m.proper_compound(name, arguments))
    }

    pub fn value<T: ToTerm + ?Sized>(&mut self, value: &T) -> Result<Raw, Error> {
        self.term(&value.to_term())
    }

    pub(crate) fn term(&mut self, term: &Term) -> Result<Raw, Error> {
        let (mut tasks, mut copies, mut shared) = (Stack::new(), Stack::new(), FxHashMap::default());
        tasks.push(Task::Copy(term));
        while let Some(task) = tasks.pop() {
            let copy = match task {
                Task::Copy(Term::Variable(variable)) => {
                    self.reserve(1)?;
                    *self.variables.entry(*variable).or_insert_with(|| self.m.new_var())
                }
                Task::Copy(Term::Atom(name)) => self.m.atom(name),
                Task::Copy(Term::Nil) => Raw::NIL,
                Task::Copy(Term::Blob(blob)) if self.is_for_display => blob.word(),
                Task::Copy(Term::Blob(blob)) => HeldBlobs::take_back(self.m, blob)?,
                Task::Copy(Term::Int(value)) => self.int(*value)?,
                Task::Copy(Term::BigInt(value)) => self.number(&value.clone().into(), value.as_sign_words().1.len())?,
                Task::Copy(Term::Rational(value)) => self.number(&(**value).clone().into(), 1 + value.words())?,
                Task::Copy(Term::Float(value)) => self.float(*value)?,
                Task::Copy(Term::String(text)) => self.text(text, Form::String)?,
                Task::Copy(Term::Compound(compound) | Term::Dict(Dict(compound))) => {
                    let Some(&copy) = compound.shared_identity().and_then(|identity| shared.get(&identity)) else {
                        tasks.push(Task::Join(compound));
                        tasks.extend(compound.arguments().iter().rev().map(Task::Copy));
                        continue;
                    };
                    copy
                }
                Task::Join(compound) => {
                    let first = copies.len() - compound.arguments().len();
                    let name = compound.reserved_name().unwrap_or_else(|| self.m.atoms.intern(compound.name()));
                    let copy = self.join(name, &copies[first..])?;
                    copies.truncate(first);
                    shared.extend(compound.shared_identity().map(|identity| (identity, copy)));
                    copy
                }
            };
            copies.push(copy);
        }
        Ok(copies[0])
    }

    /// The term that a text spells, and its named variables.
    pub(crate) fn parse<'t>(&mut self, text: &'t str) -> Result<(Raw, Named<'t>), Error> {
        let parsed = read_term(text, &self.m.operators, self.m.syntax).map_err(|error| {
            Error::new(ErrorKind::Source, Diagnostic::syntax(Source::new("the text", text).into(), &error))
        })?;
        let (term, variables) = self.m.term_of(&parsed).map_err(|stop| Error::of_stop(self.m, stop))?;
        let named = parsed.variables.iter().map(|variable| variable.name).zip(variables);
        Ok((term, named.filter(|(name, _)| *name != "_").collect()))
    }
}

/// Takes the values of one answer off the heap.
pub struct Reader<'m> {
    m: &'m Machine,
    variables: FxHashMap<Raw, Term>,
    /// The cells of the strings, big integers and vectors that have been made. Rust values cannot share those.
    unshared: usize,
}

#[allow(missing_docs, reason = "each method reads a term of the type that it is named after")]
impl<'m> Reader<'m> {
    #[inline]
    pub(crate) fn new(m: &'m Machine) -> Reader<'m> {
        Reader { m, variables: FxHashMap::default(), unshared: 0 }
    }

    /// Counts cells that are copied once for each reference to them, and refuses more than the memory limit allows.
    #[inline]
    fn charge(&mut self, cells: usize) -> Result<(), Error> {
        self.unshared += cells;
        if self.unshared > self.m.heap_cells() + self.m.memory_limit() / size_of::<Raw>() {
            return Err(too_large());
        }
        Ok(())
    }

    #[cold]
    fn mismatch(&mut self, expected: &'static str, found: Raw) -> Error {
        self.term(found).map_or_else(|cyclic| cyclic, |found| Error::mismatch(expected, &found))
    }

    #[inline]
    pub fn int(&mut self, term: Raw) -> Result<i64, Error> {
        term.deref().as_small_int().map_or_else(|| self.value(term), Ok)
    }

    #[inline]
    pub fn float(&mut self, term: Raw) -> Result<f64, Error> {
        term.deref().as_float().map_or_else(|| self.value(term), Ok)
    }

    pub fn text(&mut self, term: Raw, form: Form) -> Result<String, Error> {
        match form {
            Form::Atom | Form::String => self.value(term),
            Form::Codes | Form::Chars => {
                let text = self.m.list_text(term.deref()).ok_or_else(|| self.mismatch("text", term))?;
                self.charge(text.len() / size_of::<Raw>())?;
                Ok(text)
            }
        }
    }

    pub fn list<T>(&mut self, term: Raw, get: impl Fn(&mut Self, Raw) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let items = term.deref().as_list().ok_or_else(|| self.mismatch("list", term))?;
        self.charge(items.len())?;
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.push(get(self, item)?);
        }
        Ok(values)
    }

    pub fn pair(&mut self, term: Raw) -> Result<[Raw; 2], Error> {
        term.deref().as_struct(names::MINUS).ok_or_else(|| self.mismatch("pair", term))
    }

    pub fn value<T: FromTerm>(&mut self, term: Raw) -> Result<T, Error> {
        T::from_term(&self.term(term)?)
    }

    fn charge_box(&mut self, term: Raw, budget: &mut usize) -> Result<(), Error> {
        let cells = term.deref().box_words().len();
        *budget = budget.saturating_sub(cells);
        self.charge(cells)
    }

    /// A tree takes no more cells than the heap has. Past that many, the copy has met a cycle or much sharing,
    /// and starts to remember which compounds it has begun and finished.
    pub(crate) fn term(&mut self, term: Raw) -> Result<Term, Error> {
        let (mut tasks, mut copies) = (Stack::new(), Stack::new());
        tasks.push(Task::Copy(term));
        let (mut budget, mut seen) = (self.m.heap_cells(), FxHashMap::<Raw, Option<Term>>::default());
        while let Some(task) = tasks.pop() {
            let copy = match task {
                Task::Copy(term) => match term.view() {
                    View::Var(var) => self.variables.entry(var).or_insert_with(Term::variable).clone(),
                    View::Atom(names::NIL) => Term::Nil,
                    View::Atom(name) if !self.m.atoms.is_reserved(name) => {
                        Term::Atom(Atom(self.m.atoms.shared_name(name)))
                    }
                    View::Atom(_) | View::Blob(_) => Term::Blob(HeldBlobs::hand_out(self.m, term.deref())),
                    View::Number(Number::Int(value)) => Term::Int(value),
                    View::Number(Number::Big(value)) => {
                        self.charge_box(term, &mut budget)?;
                        Term::BigInt(*value)
                    }
                    View::Number(Number::Rational(value)) => {
                        self.charge_box(term, &mut budget)?;
                        Term::Rational(value)
                    }
                    View::Number(Number::Float(value)) => Term::Float(value),
                    View::String(text) => {
                        self.charge_box(term, &mut budget)?;
                        Term::String(text.into())
                    }
                    View::Compound(compound) => match seen.get(&term.deref()) {
                        Some(Some(copy)) => copy.clone(),
                        Some(None) => {
                            return Err(Error::standard("representation_error", "acyclic_term", "a term is cyclic"));
                        }
                        None => {
                            budget = budget.saturating_sub(1);
                            if budget == 0 {
                                seen.insert(term.deref(), None);
                            }
                            tasks.push(Task::Join((term.deref(), compound.functor())));
                            tasks.extend(compound.arguments().rev().map(Task::Copy));
                            continue;
                        }
                    },
                },
                Task::Join((term, functor)) => {
                    let name = Atom(self.m.atoms.shared_name(functor.name()));
                    let reserved = Some(functor.name()).filter(|&name| self.m.atoms.is_reserved(name));
                    let arguments = copies.drain(copies.len() - functor.arity()..).collect();
                    let compound = Compound::new(name, reserved, arguments);
                    let copy =
                        if term.as_dict().is_some() { Term::Dict(Dict(compound)) } else { Term::Compound(compound) };
                    if budget == 0 {
                        seen.insert(term, Some(copy.clone()));
                    }
                    copy
                }
            };
            copies.push(copy);
        }
        Ok(copies.swap_remove(0))
    }
}
