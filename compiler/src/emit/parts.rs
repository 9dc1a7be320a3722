//! Dividing a program into *parts*: crates that rustc compiles each on its own, and that a later build can use again.
//!
//! A part has some functions, the constants that they use, and declarations of the functions that they call in other
//! parts. Those calls go by symbol, so a part depends on no other, and its text is all that its code is made from. The
//! *root* has the program's tables, and is linked with the parts.
//!
//! ```text
//! const ATOM_3F09: Term = Term::atom(Atom::of_program(7));
//! #[unsafe(export_name = "prolog.infer_aao")] fn infer_aao(m: &mut Native, ...) -> Next { ... lookup_aab(m, ...) }
//! unsafe extern "Rust" { #[link_name = "prolog.lookup_aab"] safe fn lookup_aab(_: &mut Native, ...) -> Term; }
//! ```
//!
//! A call to another part cannot be inlined. So functions stay beside those that they call, and a part has its own
//! copy of each small direct function that it calls. Blocks are never copied, as the runtime knows them by address.
//! Each [`Kind`] of code has parts of its own.
//!
//! Sizes are in the [words] of the text, of which rustc compiles about 12,000 a second.

use std::collections::{BTreeMap, BTreeSet};

use super::items::{Item, Items, words};
use super::layout::{Key, key};
use crate::Part;

/// A program of up to this size stays in the root, as starting another rustc would cost more than compiling it.
const TINY: usize = 700;
/// The range of the usual size for a part of the program's own code. Small parts make an edit cheap, but each
/// one costs a start of rustc.
const PART: std::ops::RangeInclusive<usize> = 6_000..=30_000;
/// A program has parts of the least size until it has this many.
const PARTS: usize = 16;
/// The usual size for a part of the libraries.
const LIBRARY_PART: usize = 20_000;
/// How many functions stay together in a procedure that is too large for one part.
const LOOSE: usize = 64;
/// The most that a function which is copied may come to, with all that it calls. LLVM inlines none that is larger.
const COPIED: usize = 120;

/// The kinds of code that are kept apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The program's copies from the libraries, which an edit seldom changes.
    Library,
    /// Code of its own that rustc is to make fast.
    Fast,
    /// Code of its own that rustc is to make small, which takes it less time.
    Compact,
}

/// Where a function comes from.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) group: usize,
    pub(super) predicate: usize,
    /// The position of its procedure in the program's table.
    pub(super) procedure: u32,
    pub(super) kind: Kind,
    pub(super) is_direct: bool,
}

/// A test of whether two functions belong together, and how many times the usual size a part may be to keep them so.
type Bond = (fn(&Source, &Source) -> bool, usize);

/// The bonds between functions, from the weakest. An edit changes all the procedures of a predicate, so it gains
/// nothing from their being apart.
const BONDS: [Bond; 3] =
    [(|a, b| a.group == b.group, 1), (|a, b| a.predicate == b.predicate, 3), (|a, b| a.procedure == b.procedure, 6)];

/// The part that a function is in, or none for the root.
type Home = Option<u32>;

/// The items of a program, and what is known of them. The functions come first, callees before their callers.
pub(super) struct Division<'a> {
    items: &'a [Item],
    sources: &'a [Source],
    sizes: Vec<usize>,
    mentions: Vec<Vec<usize>>,
    /// The tables in the root, and the items that they mention.
    tables: (&'a str, Vec<usize>),
}

/// The items of one crate.
#[derive(Default)]
struct Contents {
    defined: BTreeSet<usize>,
    declared: BTreeSet<usize>,
}

/// A program as the text of its crates.
pub(super) struct Crates {
    pub(super) root: String,
    pub(super) parts: Vec<Part>,
    /// For the root and then each part, the size of the functions that it has of each predicate.
    pub(super) shares: Vec<BTreeMap<usize, usize>>,
    /// The part that each function is in.
    pub(super) homes: BTreeMap<Key, u32>,
}

impl<'a> Division<'a> {
    /// `items` are a function for each of `sources`, and then constants.
    pub(super) fn new(items: &'a [Item], sources: &'a [Source], tables: &'a str) -> Division<'a> {
        let (index, sizes) = (Items::new(items), items.iter().map(|item| words(&item.text).count()).collect());
        Division { items, sources, sizes, mentions: index.mentions(), tables: (tables, index.mentioned_in(tables)) }
    }

    /// Divides the program. A function that has a home among the `earlier` ones stays there.
    pub(super) fn divide(&self, earlier: &BTreeMap<Key, u32>) -> Crates {
        let reached = self.reach(self.tables.1.clone(), |_| true).defined;
        let functions: Vec<usize> = reached.into_iter().filter(|&item| item < self.sources.len()).collect();
        let (homes, is_copied) = (self.homes(&functions, earlier), self.copied());
        let mut members = BTreeMap::from([(None, self.tables.1.clone())]);
        functions.iter().for_each(|&function| members.entry(homes[function]).or_default().push(function));

        let contents = |(home, members)| (home, self.reach(members, |item| is_copied[item] || homes[item] == home));
        let crates: BTreeMap<Home, Contents> = members.into_iter().map(contents).collect();
        let exported: BTreeSet<usize> = crates.values().flat_map(|contents| &contents.declared).copied().collect();
        let part = |(&home, contents): (&Home, &Contents)| Part {
            text: format!("use ferrolog_runtime::native::prelude::*;\n{}", self.text(contents, &exported)),
            is_compact: (contents.defined.range(..self.sources.len()))
                .all(|&function| homes[function] != home || self.sources[function].kind == Kind::Compact),
        };
        Crates {
            root: self.text(&crates[&None], &exported) + self.tables.0,
            parts: crates.iter().skip(1).map(part).collect(),
            shares: crates.values().map(|contents| self.shares(contents)).collect(),
            homes: functions.iter().filter_map(|&it| Some((key(&self.items[it].name), homes[it]?))).collect(),
        }
    }

    fn shares(&self, contents: &Contents) -> BTreeMap<usize, usize> {
        let mut shares = BTreeMap::new();
        for &function in contents.defined.range(..self.sources.len()) {
            *shares.entry(self.sources[function].predicate).or_default() += self.sizes[function];
        }
        shares
    }

    /// All that a crate needs for the `wanted` items. It defines those of which `is_local` holds, and declares the rest.
    fn reach(&self, mut wanted: Vec<usize>, is_local: impl Fn(usize) -> bool) -> Contents {
        let mut contents = Contents::default();
        while let Some(item) = wanted.pop() {
            if !is_local(item) {
                contents.declared.insert(item);
            } else if contents.defined.insert(item) {
                wanted.extend(&self.mentions[item]);
            }
        }
        contents
    }

    /// Whether each item is copied into every crate that mentions it. All constants are, and no recursive function.
    fn copied(&self) -> Vec<bool> {
        let mut inlined_sizes: Vec<Option<usize>> = vec![None; self.sources.len()];
        inlined_sizes.resize(self.items.len(), Some(0));
        let blocks: BTreeSet<&usize> = self.tables.1.iter().collect();
        for function in (0..self.sources.len()).filter(|it| self.sources[*it].is_direct && !blocks.contains(it)) {
            let callees: Option<usize> = self.mentions[function].iter().map(|&callee| inlined_sizes[callee]).sum();
            inlined_sizes[function] = callees.map(|size| size + self.sizes[function]).filter(|&size| size <= COPIED);
        }
        inlined_sizes.iter().map(Option::is_some).collect()
    }

    fn size_of(&self, functions: &[usize]) -> usize {
        functions.iter().map(|&function| self.sizes[function]).sum()
    }

    /// Cuts a row of functions into runs, at each of the `bonds` in turn until a run is small enough to stay together.
    fn runs<'f>(&self, functions: &'f [usize], bonds: &[Bond], usual: usize) -> Vec<&'f [usize]> {
        let Some(((is_bound, times), stronger)) = bonds.split_first() else { return functions.chunks(LOOSE).collect() };
        let cut = |run: &'f [usize]| {
            if self.size_of(run) <= usual * times { vec![run] } else { self.runs(run, stronger, usual) }
        };
        functions.chunk_by(|&a, &b| is_bound(&self.sources[a], &self.sources[b])).flat_map(cut).collect()
    }

    /// The home of each item. New functions join the rest of their run, or else the run before if its part has room.
    fn homes(&self, functions: &[usize], earlier: &BTreeMap<Key, u32>) -> Vec<Home> {
        let mut homes = vec![None; self.items.len()];
        if self.size_of(functions) <= TINY {
            return homes;
        }
        let mut sizes = BTreeMap::<u32, usize>::new();
        for &function in functions {
            homes[function] = earlier.get(&key(&self.items[function].name)).copied();
            homes[function].into_iter().for_each(|part| *sizes.entry(part).or_default() += self.sizes[function]);
        }
        let used: BTreeSet<u32> = sizes.keys().copied().collect();
        let mut unused = (0..).filter(|part| !used.contains(part));
        let of = |kind| Vec::from_iter(functions.iter().copied().filter(|&it| self.sources[it].kind == kind));
        let [library, fast, compact] = [Kind::Library, Kind::Fast, Kind::Compact].map(of);
        let own_part = ((self.size_of(&fast) + self.size_of(&compact)) / PARTS).clamp(*PART.start(), *PART.end());
        for (functions, usual) in [(library, LIBRARY_PART), (fast, own_part), (compact, own_part)] {
            let mut previous = None;
            for run in self.runs(&functions, &BONDS, usual) {
                let known = run.iter().find_map(|&function| homes[function]);
                let with_room = || previous.filter(|part| sizes[part] + self.size_of(run) <= usual);
                let part = known.or_else(with_room).or_else(|| unused.next()).expect("numbers do not run out");
                for &function in run {
                    if homes[function].is_none() {
                        homes[function] = Some(part);
                        *sizes.entry(part).or_default() += self.sizes[function];
                    }
                }
                previous = Some(part);
            }
        }
        homes
    }

    /// The text of a crate. Its order must not depend on the rest of the program.
    fn text(&self, contents: &Contents, exported: &BTreeSet<usize>) -> String {
        let sorted = |items: &BTreeSet<usize>| {
            let mut items: Vec<usize> = items.iter().copied().collect();
            items.sort_by_key(|&item| (self.sources.get(item).map(|source| source.procedure), &self.items[item].name));
            items.into_iter().map(|item| (&self.items[item], exported.contains(&item)))
        };
        let mut text = String::new();
        for (Item { name, text: definition, .. }, is_exported) in sorted(&contents.defined) {
            if is_exported {
                text += &format!("#[unsafe(export_name = \"prolog.{name}\")] ");
            }
            text.extend([definition, "\n"]);
        }
        text += "unsafe extern \"Rust\" {\n";
        for (Item { name, signature, .. }, _) in sorted(&contents.declared) {
            let signature = signature.as_ref().expect("constants are copied");
            text += &format!("#[link_name = \"prolog.{name}\"] safe fn {name}{signature};\n");
        }
        text + "}\n"
    }
}
