//! Finite-domain constraints: the bridge between terms and the solver.
//!
//! The solver's state lies off the heap. The machine keeps only a *stamp*, in a cell that backtracking restores, and
//! whoever enters the solver first undoes it to that stamp. So backtracking costs the machine nothing, and a program
//! without constraints never makes a solver.
//!
//! A constrained variable has the attribute `'$fd'`. Its value is a *handle*, a term that holds the number of the
//! solver's variable and the Prolog variable itself. When the solver finds a value, it binds the variable through the
//! handle; when unification binds the variable, [`unified`] tells the solver.
//!
//! This crate must not know of tabling or of the tracer.

mod builtins;
mod collect;
mod copy;
mod domain;
mod expression;
mod formula;
mod global;
mod labeling;
mod reflection;
mod residual;

use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Dialect, Machine};
use ferrolog_number::Number;
use ferrolog_solver::{Failure, INFINITY, Solver, Stamp, Var};
use ferrolog_term::{AtomMarks, Functor, Heap, Solved, Stop, Term, names};

use self::collect::{mark_handles, relocate_handles};
use self::copy::{Linked, detach_constraints, rename_constrained};

/// The greatest value of a variable that has not been given a domain, in GNU Prolog. The least is zero.
const GNU_MAX_INTEGER: i64 = (1 << 28) - 1;

/// The solver of one machine, and what ties it to the heap.
pub(crate) struct Store {
    solver: Solver,
    /// The handle of each of the solver's variables, as far as the last that has one; `[]` for the others.
    handles: Vec<Term>,
    /// The footprint past which the solver is compacted.
    allowance: usize,
    /// What `fd_set_vector_max/1` was last given.
    vector_max: i64,
    expressions: expression::Buffers,
    formulas: formula::Buffers,
    /// The goals of copied variables, to be posted before the next propagation.
    copied_goals: Vec<Term>,
}

/// Why work in the solver ended early.
#[derive(Clone, Copy)]
enum PostError {
    Solver(Failure),
    Prolog(Stop),
}

impl From<Failure> for PostError {
    fn from(failure: Failure) -> PostError {
        PostError::Solver(failure)
    }
}

impl From<Stop> for PostError {
    fn from(stop: Stop) -> PostError {
        PostError::Prolog(stop)
    }
}

/// What the propagation between two polls is charged.
const STEPS_PER_POLL: u64 = 1 << 12;

type Posted<T = ()> = Result<T, PostError>;

impl Store {
    fn new(m: &Machine) -> Box<Store> {
        let (mut solver, signals) = (Solver::default(), m.signals());
        solver.poll_with(move || {
            signals.spend_steps(STEPS_PER_POLL);
            signals.is_interrupted()
        });
        Box::new(Store {
            solver,
            handles: Vec::new(),
            allowance: collect::LEAST_ALLOWANCE,
            vector_max: 127,
            expressions: Default::default(),
            formulas: Default::default(),
            copied_goals: Vec::new(),
        })
    }

    /// Undoes what the machine has backtracked over.
    #[inline]
    fn catch_up(&mut self, heap: &Heap) {
        self.solver.undo_to(Stamp(heap.stamp()));
        self.handles.truncate(self.solver.domains.count());
    }

    /// The solver's variable that an attribute stands for, unless it is a copy or has outlived the variable.
    #[inline]
    fn var_of_handle(&self, handle: Term) -> Option<Var> {
        let index = handle.as_struct::<2>(names::FD_HANDLE)?[0].as_small_int()? as usize;
        (self.handles.get(index) == Some(&handle)).then(|| Var::at(index))
    }

    /// The solver's variable for a dereferenced term, if that is a constrained variable.
    #[inline]
    fn var_of(&self, term: Term) -> Option<Var> {
        self.var_of_handle(term.attribute(names::FD)?)
    }

    /// The Prolog variable, or by now its value, of one of the solver's variables that has a handle.
    #[inline]
    fn term_of(&self, var: Var) -> Option<Term> {
        Some(self.handles.get(var.index())?.as_struct::<2>(names::FD_HANDLE)?[1].deref())
    }
}

/// A machine together with its solver, which is up to date.
struct SolverContext<'m> {
    m: &'m mut Machine,
    store: &'m mut Store,
}

/// Where a machine keeps its solver. There is none before its first use, or while it is lent out.
#[derive(Default)]
struct Solving(Option<Box<Store>>);

impl Solving {
    #[inline]
    fn of(m: &mut Machine) -> &mut Option<Box<Store>> {
        &mut m.extension::<Solving>().0
    }
}

impl Extension for Solving {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn is_private(&self) -> bool {
        true
    }

    fn stack_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |store| store.solver.footprint())
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// The built-ins of this crate, by topic.
pub static TOPICS: &[&[Builtin]] = &[builtins::BUILTINS];

/// What the lower layers ask of the solver.
pub const HOOKS: ferrolog_engine::hooks::SolverHooks = ferrolog_engine::hooks::SolverHooks {
    unified,
    linked: || {
        let mut linked = Linked::default();
        Box::new(move |m, var, found| linked.follow(m, var, found))
    },
    detach: detach_constraints,
    rename: rename_constrained,
    mark: mark_handles,
    relocate: relocate_handles,
};

/// Lends the solver to `work`, and turns its result into that of a built-in.
#[inline]
fn enter(m: &mut Machine, work: impl FnOnce(&mut SolverContext<'_>) -> Posted) -> Solved {
    let mut store = Solving::of(m).take().unwrap_or_else(|| Store::new(m));
    store.catch_up(m);
    let result = work(&mut SolverContext { m, store: &mut store });
    if result.is_err() {
        store.copied_goals.clear();
    }
    *Solving::of(m) = Some(store);
    match result {
        Ok(()) => Ok(true),
        Err(PostError::Solver(Failure::Inconsistent)) => Ok(false),
        Err(PostError::Solver(Failure::TooLarge)) => Err(m.resource_error("memory")),
        // The driver delivers the interrupt before it gets to the goal.
        Err(PostError::Solver(Failure::Interrupted)) => Err(Stop::Call(names::FAIL.into())),
        Err(PostError::Prolog(stop)) => Err(stop),
    }
}

/// Runs `work` in a new level of the solver, propagates, and binds the variables that have become known.
#[inline]
fn post(m: &mut Machine, work: impl FnOnce(&mut SolverContext<'_>) -> Posted) -> Solved {
    enter(m, |cx| {
        let stamp = cx.store.solver.begin();
        work(cx)?;
        cx.propagate()?;
        cx.commit(stamp)
    })
}

/// Like [`post`], for a helper whose errors should name the predicate that the program called.
#[inline]
fn post_as(m: &mut Machine, name: &str, arity: usize, work: impl FnOnce(&mut SolverContext<'_>) -> Posted) -> Solved {
    post(m, work).inspect_err(|stop| {
        if let Stop::Throw(ball) = *stop {
            let culprit = Functor::new(m.atoms.intern(name), arity);
            m.blame(ball, culprit);
        }
    })
}

/// The hook of the attribute `'$fd'`: the variable that had it has been bound to `value`.
pub(crate) fn unified(m: &mut Machine, attribute: Term, value: Term) -> Solved {
    post_as(m, "=", 2, |cx| {
        let Some(var) = cx.store.var_of_handle(attribute) else {
            cx.revive(attribute);
            return Ok(());
        };
        if value.is_integer() {
            let number = value.as_number().expect("an integer is a number");
            return Ok(cx.store.solver.domains.assign(var, &number)?);
        } else if !value.is_var() {
            let is_gnu = cx.is_gnu();
            return Err(if is_gnu { Failure::Inconsistent.into() } else { cx.m.type_error("integer", value).into() });
        }
        let kept = match cx.constrained(value) {
            Some(other) => cx.store.solver.merge(other, var)?,
            None => var,
        };
        if cx.store.var_of(value) != Some(kept) {
            cx.m.put_attribute(value, names::FD, Some(cx.store.handles[kept.index()]));
        }
        Ok(())
    })
}

impl SolverContext<'_> {
    fn is_gnu(&self) -> bool {
        self.m.flags.dialect == Dialect::Gnu
    }

    #[inline]
    fn propagate(&mut self) -> Posted {
        while let Some(goals) = self.store.copied_goals.pop() {
            self.post_residual_goals(goals)?;
        }
        Ok(self.store.solver.propagate()?)
    }

    /// Makes the open level part of the machine's state.
    #[inline]
    fn commit(&mut self, stamp: Stamp) -> Posted {
        self.m.set_stamp(stamp.0);
        while let Some(var) = self.store.solver.domains.next_known() {
            let (term, value) =
                (self.store.term_of(var).expect("a reported variable has a handle"), self.value_of(var));
            let alone = term.attributes().and_then(|chain| chain.as_struct(names::ATT));
            match alone {
                Some([_, handle, Term::NIL]) if handle == self.store.handles[var.index()] => {
                    self.m.bind_quietly(term, value)
                }
                _ => self.unify(term, value)?,
            }
        }
        if self.store.solver.footprint() > self.store.allowance {
            self.ask_for_room()?;
        }
        Ok(())
    }

    fn unify(&mut self, a: Term, b: Term) -> Posted {
        Ok(ferrolog_solver::require(self.m.unify(a, b))?)
    }

    /// The value of a known variable.
    #[inline]
    fn value_of(&mut self, var: Var) -> Term {
        let domains = &self.store.solver.domains;
        domains
            .value(var)
            .map_or_else(|| self.m.number(&domains.number(var).expect("the variable is known")), Term::int)
    }

    /// The solver's variable for a dereferenced term, if that is a constrained variable or a copy of one.
    #[inline]
    fn constrained(&mut self, term: Term) -> Option<Var> {
        let attribute = term.attribute(names::FD)?;
        self.store.var_of_handle(attribute).or_else(|| {
            self.revive(attribute);
            self.store.var_of(term)
        })
    }

    /// Gives an unbound variable a new variable of the solver's.
    fn attach(&mut self, term: Term, min: i64, max: i64) -> Var {
        let var = self.store.solver.new_var(min, max);
        self.store.solver.domains.report(var);
        let handle = self.m.structure(names::FD_HANDLE, [Term::count(var.index()), term]);
        self.store.handles.resize(var.index(), Term::NIL);
        self.store.handles.push(handle);
        self.m.put_attribute(term, names::FD, Some(handle));
        var
    }

    /// The solver's variable for a variable or an integer.
    #[inline]
    fn var(&mut self, term: Term) -> Posted<Var> {
        let term = term.deref();
        if term.is_var() {
            let (min, max) = if self.is_gnu() { (0, GNU_MAX_INTEGER) } else { (-INFINITY, INFINITY) };
            return Ok(self.constrained(term).unwrap_or_else(|| self.attach(term, min, max)));
        }
        match term.as_number() {
            Some(number) if number.is_integer() => Ok(self.store.solver.constant(&number)),
            _ => Err(self.not_a_variable(term)),
        }
    }

    #[cold]
    fn not_a_variable(&mut self, term: Term) -> PostError {
        self.m.heap.type_error(if self.is_gnu() { "fd_variable" } else { "integer" }, term).into()
    }

    /// The solver's variables for a list of variables and integers.
    fn vars(&mut self, list: Term) -> Posted<Vec<Var>> {
        let items = self.m.expect_list(list)?;
        let mut vars = Vec::with_capacity(items.len());
        for item in items {
            vars.push(self.var(item)?);
        }
        Ok(vars)
    }

    fn constant(&mut self, value: i64) -> Var {
        self.store.solver.constant(&Number::Int(value))
    }

    /// A new variable that no term stands for.
    fn auxiliary(&mut self) -> Var {
        self.store.solver.new_var(-INFINITY, INFINITY)
    }

    /// The integer that `term` must be, which must not be huge.
    fn small_integer(&mut self, term: Term) -> Posted<i64> {
        let value = self.m.expect_integer(term)?;
        if value.unsigned_abs() >= INFINITY as u64 {
            return Err(self
                .m
                .representation_error(if value < 0 { "min_fd_integer" } else { "max_fd_integer" })
                .into());
        }
        Ok(value)
    }
}

/// Notices a cyclic term in a loop that takes one apart, at no cost if the term is small.
#[derive(Default)]
struct Steps(usize);

impl Steps {
    const SUSPICIOUS: usize = 1 << 12;

    /// Counts a step, and says whether `whole` has turned out to be cyclic, or as good as endless.
    #[inline]
    fn find_cycle(&mut self, heap: &Heap, whole: &[Term]) -> bool {
        self.0 += 1;
        self.0 == Steps::SUSPICIOUS && !whole.iter().all(|&term| heap.fits_as_tree(term))
    }
}
