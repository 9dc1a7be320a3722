//! Watching a program being loaded, which is how it is checked without being read twice.

use std::sync::Arc;

use ferrolog_engine::Machine;
use ferrolog_engine::database::PredicateId;
use ferrolog_reader::{Parsed, Source};

use crate::Loader;

/// A term of the program, as it was read.
pub struct Reading<'a> {
    /// The text that it is in.
    pub source: &'a Arc<Source>,
    /// The term.
    pub parsed: &'a Parsed<'a>,
    /// Whether a hook may have put something else in its place.
    pub is_expanded: bool,
}

/// Something that is told of each step in loading a program. It hears nothing of ferrolog's own libraries, nor
/// of those in library folders.
pub trait Observer: Send {
    /// A term is about to be handled.
    fn read(&mut self, m: &mut Machine, reading: &Reading<'_>);

    /// The term that was read last has given a predicate a clause.
    fn added(&mut self, m: &mut Machine, reading: &Reading<'_>, predicate: PredicateId);

    /// A directive or an `initialization/1` goal that is no declaration is about to run, and may never return.
    fn before_goal(&mut self, m: &mut Machine);

    /// There is nothing more to load.
    fn finish(&mut self, m: &mut Machine);
}

impl Loader {
    /// Each text that is being read, with the offset of its first unread byte.
    pub fn unread(&self) -> impl Iterator<Item = (&Arc<Source>, usize)> {
        self.files.iter().filter(|file| file.readers > 0).filter_map(|file| Some((file.source.as_ref()?, file.read_to)))
    }
}

/// Tells `observer` of all that is loaded until [`finish_observing`].
pub fn start_observing(m: &mut Machine, observer: Box<dyn Observer>) {
    Loader::of_mut(m).observer = Some(observer);
}

/// Tells the observer, if there is one, that loading is over, and drops it.
pub fn finish_observing(m: &mut Machine) {
    if let Some(mut observer) = Loader::of_mut(m).observer.take() {
        observer.finish(m);
    }
}

pub(crate) fn tell_observer(m: &mut Machine, tell: impl FnOnce(&mut dyn Observer, &mut Machine)) {
    if !m.loading_library()
        && !Loader::of(m).is_loading_from_folder()
        && let Some(mut observer) = Loader::of_mut(m).observer.take()
    {
        tell(&mut *observer, m);
        Loader::of_mut(m).observer = Some(observer);
    }
}
