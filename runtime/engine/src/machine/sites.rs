//! The *sites* of delimited continuations: all that is in a frame but a program's own terms.
//!
//! A program can take a continuation apart and put it together as it likes, so addresses of code must not be in it.
//! They are kept here, and the term has a blob for each frame, which cannot be forged. A frame is made again only as its
//! site describes it, and its block can then do no harm whatever terms it is given.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ferrolog_term::{AtomMarks, Blob, BlobKind, Term};
use rustc_hash::FxHashMap;

use super::{Commitment, Extension, Footprint, Machine};

/// About the bytes that a site takes beside its slots.
const OVERHEAD: usize = 96;

/// What goes into one cell of a frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    /// This word, which is a number: an address of code, a module or a predicate.
    Fixed(Term),
    /// A tuple of these words, which name the modules of a body that has a context.
    Modules([Term; 3]),
    /// The next argument of the term, which may be anything.
    Value,
    /// The same, once it has been checked as a body.
    Body,
    /// A choice point of its own, for a cut or an exception to go back to.
    Barrier,
    /// The same for the end of a condition. The next argument may refer to the choice point that it has left behind.
    Mark(Commitment),
    /// The newest choice point.
    NewestChoice,
    /// How many calls of `findall/3` are running.
    Bags,
    /// Whether the frames under it are delimited. Those above it are.
    Delimited,
}

impl Slot {
    /// Whether the term has an argument for it.
    pub(super) fn is_shown(self) -> bool {
        matches!(self, Slot::Value | Slot::Body | Slot::Mark(_))
    }
}

/// The slots of a frame. The first is its code, and its values follow.
pub(super) type Site = Arc<[Slot]>;

/// The sites that terms may refer to.
#[derive(Clone, Default)]
pub(super) struct Sites {
    numbers: FxHashMap<Site, u64>,
    sites: FxHashMap<u64, Site>,
    bytes: usize,
}

fn size(site: &[Slot]) -> usize {
    OVERHEAD + size_of_val(site)
}

impl Sites {
    /// The blob that stands for the site with these slots.
    pub(super) fn intern(m: &mut Machine, slots: &[Slot]) -> Term {
        // A savepoint must not take the count back, or a blob that a host has kept could come to mean another site.
        static MADE: AtomicU64 = AtomicU64::new(0);
        let known = m.extensions.find::<Sites>().and_then(|sites| sites.numbers.get(slots).copied());
        BlobKind::Site.term(known.unwrap_or_else(|| {
            m.note_blob_growth(size(slots));
            let (sites, site, number) =
                (m.extension::<Sites>(), Site::from(slots), MADE.fetch_add(1, Ordering::Relaxed));
            sites.bytes += size(slots);
            sites.numbers.insert(site.clone(), number);
            sites.sites.insert(number, site);
            number
        }))
    }

    /// The site that a dereferenced term stands for.
    pub(super) fn find(m: &Machine, blob: Term) -> Option<Site> {
        m.extensions.find::<Sites>()?.sites.get(&blob.blob_number(BlobKind::Site)?).cloned()
    }

    /// Whether there are any, which may lead into the code of erased rules.
    pub(super) fn exist(m: &Machine) -> bool {
        m.extensions.find::<Sites>().is_some_and(|sites| !sites.sites.is_empty())
    }

    /// The fixed words of them all.
    pub(super) fn words(m: &Machine) -> Vec<Term> {
        let slots =
            m.extensions.find::<Sites>().into_iter().flat_map(|sites| sites.sites.values()).flat_map(|it| &**it);
        slots.filter_map(|slot| if let Slot::Fixed(word) = slot { Some(*word) } else { None }).collect()
    }
}

impl Extension for Sites {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn sweep_blobs(&mut self, marks: &AtomMarks) -> usize {
        let is_held = |number: u64| marks.holds(Blob { kind: BlobKind::Site, number });
        self.numbers.retain(|_, number| is_held(*number));
        self.sites.retain(|number, _| is_held(*number));
        self.bytes = self.sites.values().map(|site| size(site)).sum();
        0
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }

    fn footprint(&self) -> Footprint {
        Footprint { program_space: self.bytes, ..Footprint::default() }
    }
}
