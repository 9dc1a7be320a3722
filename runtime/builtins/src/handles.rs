//! Things that a program knows by an alias, or else by a blob. One with only a blob goes when nothing refers to it.

use ferrolog_engine::Machine;
use ferrolog_engine::machine::Extension;
use ferrolog_platform::sorting::sort_by_key;
use ferrolog_term::{Atom, AtomMarks, Blob, BlobKind, Fallible, Solved, Term};
use rustc_hash::FxHashMap;

/// Roughly the bytes of a thing that holds no terms.
const OVERHEAD: usize = 192;

/// A kind of thing that has handles.
pub trait Handled: Clone + Send + 'static {
    /// The kind of its blobs, whose name is also its type in errors.
    const KIND: BlobKind;

    /// The program space that has been reserved for what it holds.
    fn bytes(&self) -> usize {
        0
    }

    /// Marks the atoms that it holds.
    fn keep_atoms(&self, _marks: &mut AtomMarks) {}
}

/// All the things of one kind, by number.
#[derive(Clone)]
pub struct Handles<T> {
    things: FxHashMap<u64, (Option<Atom>, T)>,
    aliases: FxHashMap<Atom, u64>,
}

impl<T> Default for Handles<T> {
    fn default() -> Handles<T> {
        Handles { things: FxHashMap::default(), aliases: FxHashMap::default() }
    }
}

impl<T: Handled> Extension for Handles<T> {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.aliases.keys().for_each(|&alias| marks.atom(alias));
        self.things.values().for_each(|(_, thing)| thing.keep_atoms(marks));
    }

    fn sweep_blobs(&mut self, marks: &AtomMarks) -> usize {
        let is_held = |number| marks.holds(Blob { kind: T::KIND, number });
        let unused = self.things.extract_if(|&number, (alias, _)| alias.is_none() && !is_held(number));
        unused.map(|(_, (_, thing))| OVERHEAD + thing.bytes()).sum()
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

impl<T: Handled> Handles<T> {
    /// The number of the thing with this alias or blob, if it exists.
    pub fn find(m: &mut Machine, handle: Term) -> Fallible<Option<u64>> {
        let all = m.extension::<Handles<T>>();
        match (handle.as_atom(), handle.blob_number(T::KIND)) {
            (Some(alias), _) => Ok(all.aliases.get(&alias).copied()),
            (_, Some(number)) => Ok(all.things.contains_key(&number).then_some(number)),
            _ => Err(m.type_error(T::KIND.name(), handle)),
        }
    }

    /// The thing that `handle` must name.
    pub fn expect(m: &mut Machine, handle: Term) -> Fallible<&mut T> {
        let number = Self::find(m, handle)?.ok_or_else(|| m.existence_error(T::KIND.name(), handle))?;
        Ok(&mut m.extension::<Handles<T>>().things.get_mut(&number).expect("it has just been found").1)
    }

    /// Adds a thing and unifies `handle` with its alias or its blob. An atom as the handle is the alias.
    pub(crate) fn create(m: &mut Machine, handle: Term, alias: Option<Atom>, thing: T) -> Solved {
        if !handle.is_var() && !handle.is_atom() {
            return Err(m.type_error(T::KIND.name(), handle));
        }
        let alias = alias.or(handle.as_atom());
        if let Some(taken) = alias.filter(|alias| m.extension::<Handles<T>>().aliases.contains_key(alias)) {
            return Err(m.permission_error("create", T::KIND.name(), taken.into()));
        }
        m.note_blob_growth(OVERHEAD + thing.bytes());
        m.reserve_program_space(OVERHEAD + thing.bytes())?;
        let number = m.new_blob_number();
        let all = m.extension::<Handles<T>>();
        all.things.insert(number, (alias, thing));
        if let Some(alias) = alias {
            all.aliases.insert(alias, number);
        }
        let made = alias.map_or(T::KIND.term(number), Term::from);
        Ok(m.unify(handle, made))
    }

    /// Adds a thing without an alias, and unifies `handle`, which must be unbound, with its blob.
    pub fn create_anonymous(m: &mut Machine, handle: Term, thing: T) -> Solved {
        if handle.is_var() { Self::create(m, handle, None, thing) } else { Err(m.uninstantiation_error(handle)) }
    }

    /// Removes the thing that `handle` must name.
    pub fn destroy(m: &mut Machine, handle: Term) -> Solved {
        let number = Self::find(m, handle)?.ok_or_else(|| m.existence_error(T::KIND.name(), handle))?;
        let all = m.extension::<Handles<T>>();
        let (alias, thing) = all.things.remove(&number).expect("it has just been found");
        if let Some(alias) = alias {
            all.aliases.remove(&alias);
        }
        m.program_space.reserved -= OVERHEAD + thing.bytes();
        Ok(true)
    }

    /// The handle of each thing, oldest first.
    pub(crate) fn all(m: &mut Machine) -> Vec<Term> {
        let things = m.extension::<Handles<T>>().things.iter();
        let mut things: Vec<(u64, Option<Atom>)> = things.map(|(&number, &(alias, _))| (number, alias)).collect();
        sort_by_key(&mut things, |&(number, _)| number);
        things.into_iter().map(|(number, alias)| alias.map_or(T::KIND.term(number), Term::from)).collect()
    }

    /// Solves `[Handle, Property]` from the properties, beside an alias, that `describe` gives for a handle. `names` are
    /// those of all the properties that such a thing can have.
    pub(crate) fn properties(
        m: &mut Machine,
        [handle, property]: [Term; 2],
        names: &[&str],
        describe: fn(&mut Machine, Term) -> Fallible<Vec<Term>>,
    ) -> Solved {
        let is_known = property.functor().is_some_and(|it| it.arity() == 1 && names.contains(&m.atoms.name(it.name())));
        if !is_known && !property.is_var() {
            return Err(m.domain_error(&format!("{}_property", T::KIND.name()), property));
        }
        let mut solutions = Vec::new();
        for handle in if handle.is_var() { Self::all(m) } else { vec![handle] } {
            let mut properties = describe(m, handle)?;
            if handle.is_atom() {
                properties.insert(0, m.term("alias", &[handle]));
            }
            properties.retain(|&own| m.can_unify(own, property));
            solutions.extend(properties.into_iter().map(|own| m.cons(handle, own)));
        }
        let pattern = m.cons(handle, property);
        m.solutions(pattern, &solutions)
    }
}
