//! What the programs of one file may contain.
//!
//! The compiler judges a file as a whole. One unknown goal, one `setarg/3`, one `freeze/2` or one `consult/1` makes it
//! careful everywhere, and so hides what it would have done to the other programs. So each file belongs to a [`Family`],
//! and within its family it mostly does the one thing in one way: a file that hides `setarg/3` in `call/4` never also
//! writes it out.

use fastrand::Rng;

/// Programs with seeds in one stretch of this length have the same [`Features`], and go in one file.
pub const PER_FILE: u64 = 16;

/// Which of the things that make the compiler careful a file has.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Family {
    /// None of them.
    Plain,
    /// Goals that are not known until they are called.
    Open,
    /// Terms that are changed in place.
    Mutation,
    /// Goals that wait for a variable.
    Waking,
    /// Changes to predicates and flags.
    Changes,
    Everything,
}

/// Files take their families from here in turn, so that a short run has them all.
const FAMILIES: [Family; 12] = {
    use Family::{Changes, Everything, Mutation, Open, Plain, Waking};
    [Plain, Mutation, Waking, Changes, Plain, Everything, Plain, Mutation, Waking, Changes, Plain, Open]
};

/// What the terms that are changed in place are, and what changes them.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Cells {
    /// `cell(Value)`, with `setarg/3` and `nb_setarg/3`.
    Setarg,
    /// `cell(Value)`, with GNU Prolog's `setarg/4`.
    GnuSetarg,
    /// `cell(Value)`, which nothing changes. Only `same_term/2` tells two of them apart.
    Unchanged,
    /// The sets of `library(nb_set)`.
    Set,
    /// The tables of `library(hashtable)`.
    Table,
}

/// A way to make a goal wait.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Suspension {
    Freeze,
    When,
    Dif,
    /// `put_attr/3`, with the hook in `attributes.pl`.
    Attribute,
}

/// A way to change a running program.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Change {
    /// Consulting a file that replaces or extends a predicate.
    Consult,
    /// Importing a predicate from a new module.
    UseModule,
    Abolish,
    /// Making a static predicate dynamic, and changing its clauses.
    Dynamic,
    /// Asserting a clause for a name that was undefined or a library's.
    Define,
    /// Setting the flag `iso`, `unknown` or `double_quotes`.
    Flag,
    /// Setting `prefer_rationals` or a flag for floats.
    ArithmeticFlag,
    /// Setting the flag `occurs_check`.
    OccursCheck,
}

/// A kind of control that the standard lacks.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Control {
    /// `reset/3` and `shift/1`.
    Continuations,
    /// `prolog_current_choice/1` with `prolog_cut_to/1`.
    CutTo,
    /// `$/0` and `$/1`.
    Determinism,
    Engines,
    /// `transaction/1`, `snapshot/1` and `with_mutex/2`.
    Transactions,
    /// `@/2` and transparent predicates.
    Contexts,
}

/// How a goal that changes a term, suspends a goal or changes the program is written.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Spelling {
    /// `setarg(1, C, 2)`
    Written,
    /// `call(setarg, 1, C, 2)`
    Called,
    /// `G =.. [setarg, 1, C, 2], call(G)`
    Built,
    /// `atom_concat(set, arg, N), G =.. [N, 1, C, 2], call(G)`
    Assembled,
}

/// What the programs of a file may contain.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub family: Family,
    pub floats: bool,
    pub rationals: bool,
    /// `'[]'`, `'[|]'`, compounds without arguments, and blobs.
    pub symbols: bool,
    pub dicts: bool,
    pub control: &'static [Control],
    /// Closures and lambda expressions, written out where they are passed.
    pub closures: bool,
    /// Predicates of the program's own that call a closure.
    pub meta_predicates: bool,
    pub modules: bool,
    pub tabling: bool,
    /// Expansion hooks, conditional compilation and directives that run goals.
    pub loading: bool,
    pub cells: Option<Cells>,
    pub suspensions: &'static [Suspension],
    /// `library(clpfd)`.
    pub constraints: bool,
    pub changes: &'static [Change],
    pub spelling: Spelling,
}

/// One element of a slice that is not empty.
pub fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Mostly a slice of one of the ways, and otherwise all of them.
fn some_of<T>(rng: &mut Rng, ways: &'static [T]) -> &'static [T] {
    if rng.u32(..4) == 0 { ways } else { std::slice::from_ref(&ways[rng.usize(..ways.len())]) }
}

impl Features {
    /// The features of the file that a seed's program goes in.
    pub fn of(seed: u64) -> Features {
        use {Cells::*, Change::*, Control::*, Spelling::*, Suspension::*};
        const SUSPENSIONS: &[Suspension] = &[Freeze, When, Dif, Attribute];
        const CHANGES: &[Change] = &[Consult, UseModule, Abolish, Dynamic, Define, Flag, ArithmeticFlag, OccursCheck];
        // No file has both. After a shift, whether a choice point is still there may depend on an idle one.
        const SHIFTING: &[Control] = &[Continuations, Continuations, Continuations, Engines, Transactions];
        const CUTTING: &[Control] = &[CutTo, CutTo, Determinism, Engines, Transactions];
        // A continuation and a goal in another context are goals that are not known.
        const OPEN_SHIFTING: &[Control] =
            &[Continuations, Continuations, Continuations, Contexts, Engines, Transactions];
        const OPEN_CUTTING: &[Control] = &[Contexts, Contexts, CutTo, Determinism];

        let file = seed / PER_FILE;
        let (rng, family) = (&mut Rng::with_seed(!file), FAMILIES[file as usize % FAMILIES.len()]);
        let [floats, closures, meta_predicates, modules, tabling, loading] =
            [2, 4, 6, 4, 5, 5].map(|odds| rng.u32(..odds) == 0);
        let [rationals, symbols, dicts] = [3; 3].map(|odds| rng.u32(..odds) == 0);
        let plain = Features {
            family,
            floats,
            rationals,
            symbols,
            dicts,
            control: one_of(rng, &[&[], &[], &[], SHIFTING, CUTTING, CUTTING]),
            closures: closures || meta_predicates,
            meta_predicates,
            modules,
            tabling,
            loading,
            cells: None,
            suspensions: &[],
            constraints: false,
            changes: &[],
            spelling: one_of(rng, &[Written, Written, Written, Called, Called, Built, Assembled]),
        };
        let cells = Some(one_of(rng, &[Setarg, Setarg, Setarg, Setarg, GnuSetarg, Unchanged, Set, Table]));
        let constraints = rng.u32(..3) == 0;
        let control = if rng.u32(..3) > 0 { OPEN_SHIFTING } else { OPEN_CUTTING };
        match family {
            Family::Plain => plain,
            Family::Open => Features { closures: true, control, ..plain },
            Family::Mutation => Features { cells, ..plain },
            Family::Waking if constraints => Features { constraints, ..plain },
            Family::Waking => Features { suspensions: some_of(rng, SUSPENSIONS), ..plain },
            Family::Changes => Features { changes: some_of(rng, CHANGES), ..plain },
            Family::Everything => {
                Features { cells, suspensions: SUSPENSIONS, constraints, changes: CHANGES, control, ..plain }
            }
        }
    }

    /// Whether any goal may be put in a variable and called from there.
    pub fn has_unknown_goals(&self) -> bool {
        matches!(self.family, Family::Open | Family::Everything)
    }

    /// Whether binding a variable may run a goal.
    pub fn wakes_goals(&self) -> bool {
        self.constraints || !self.suspensions.is_empty()
    }

    /// Whether a program may leave its process changed, and so needs one of its own.
    pub fn changes_code(&self) -> bool {
        !self.changes.is_empty()
    }

    /// SWI-Prolog gives tabled answers in another order, lets less be redefined, has no `setarg/4`, lays out sets
    /// and tables in another way than these programs match them, and has another order for the keys of a dict.
    pub fn suit_swipl(&self) -> bool {
        !self.tabling
            && !self.dicts
            && !self.changes_code()
            && matches!(self.cells, None | Some(Cells::Setarg | Cells::Unchanged))
    }
}
