//! What a worker may do.
//!
//! A built-in is judged by its row in the table of effects when it is called, so a goal need not be known beforehand,
//! and an effect on a path that is not taken costs nothing. What is too frequent to guard, and changes only the worker,
//! is looked for when a task ends: a lasting change to an older term, the use of a clock or of random numbers.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::forking::guard_new_calls;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_io::stream::{StreamId, Streams};
use ferrolog_term::Term;

use crate::TOPICS;
use crate::team::Job;
use crate::worker::{Worker, give_up};

/// The effects that end with a task, or show on the trail or among the machine's lasting changes.
const HARMLESS: Effects = Effects::READS_CLAUSES
    .and(Effects::CHANGES_TERMS)
    .and(Effects::KEEPS_CHANGES)
    .and(Effects::CHANGES_OWN_TERMS)
    .and(Effects::SEES_IDENTITY)
    .and(Effects::SUSPENDS)
    .and(Effects::SEES_CHOICES);

/// The built-ins of which the same is true, although their rows cannot say so.
#[rustfmt::skip]
const ALLOWED: &[&str] = &[
    "call", "apply", "@", "$$bag_open", "$$bag_add", "$$bag_close", "$$count", "$metered_calls", "$choice_cells",
    "get_attr", "get_attrs", "term_attvars", "$take_attributes", "$put_attributes", "$swap_residue",
    "b_setval", "b_getval", "nb_getval", "nb_current", "$re_compile", "garbage_collect",
];

/// The built-ins that end the process or tell a worker from its parent, although their rows look harmless.
const REFUSED: &[&str] = &["halt", "$$halt", "current_output", "telling", "current_atom"];

/// The built-ins that only write to the current output.
#[rustfmt::skip]
const WRITERS: &[&str] = &[
    "nl", "write(@)", "writeln(@)", "writeq(@)", "print(@)", "write_canonical(@)", "display(@)", "put_char(+)",
    "put_code(+)", "tab(+)", "format(+)", "format(+,@)",
];

/// The built-ins whose first argument is a stream to write to, or else a compound such as `atom(A)`.
const COMPOSERS: &[&str] = &["format(?,+,@)", "with_output_to(?,0)", "normalize_space(?,+)"];

fn harmless_in(job: Job) -> Effects {
    match job {
        Job::Batch | Job::Race => HARMLESS | Effects::READS_STATE,
        Job::Stream => HARMLESS,
    }
}

/// Whether some call of a built-in may make a worker give up.
pub(crate) fn is_watched(builtin: &Builtin, job: Job) -> bool {
    // An operand that is not known adds only goals, whose own calls are guarded.
    let effects = builtin.effects | (builtin.effects_at_worst() - Effects::UNKNOWN);
    let is_own = || TOPICS.iter().copied().flatten().any(|own| own.signature == builtin.signature);
    match harmless_in(job).contains(effects) {
        true => REFUSED.contains(&builtin.name()),
        false => !ALLOWED.contains(&builtin.name()) && !is_own(),
    }
}

/// Whether a worker may make this call of a built-in that is watched.
fn admits(m: &mut Machine, builtin: &Builtin) -> bool {
    let (job, is_in_task) = (Worker::of(m).briefing.job, Worker::of(m).is_in_task);
    let arguments = &m.arguments[..builtin.arity()];
    if COMPOSERS.contains(&builtin.signature) {
        return arguments[0].deref().is_compound() && job != Job::Stream;
    }
    if WRITERS.contains(&builtin.signature) || builtin.signature == "write_term(@,+)" && is_whole(m, arguments[1]) {
        return job == Job::Batch && is_in_task;
    }
    let effects = builtin.effects | (builtin.effects_of(m, arguments) - Effects::UNKNOWN);
    harmless_in(job).contains(effects) && !REFUSED.contains(&builtin.name())
}

/// Whether these options of `write_term/2` lack `partial`, which looks at what was written before.
fn is_whole(m: &Machine, options: Term) -> bool {
    let is_other =
        |option: Term| option.functor().is_some_and(|it| !matches!(m.atoms.name(it.name()), "partial" | "="));
    options.as_list().is_some_and(|mut options| options.all(is_other))
}

/// Stands in for each built-in that is watched.
fn guard(m: &mut Machine) -> Next {
    let builtin = m.guarded_builtin();
    if !m.loading_library() && !admits(m, builtin) {
        give_up(m);
    }
    m.enter_guarded(builtin)
}

/// What a worker must leave as it was.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Untouched {
    error_bytes: Option<u64>,
    random: u64,
    older_terms: u64,
}

impl Untouched {
    fn of(m: &mut Machine) -> Untouched {
        let streams = Streams::of_mut(m);
        Untouched {
            error_bytes: streams.state(streams.user(StreamId::ERROR)).map(|state| state.position.bytes),
            random: m.arithmetic.random.state(),
            older_terms: m.lasting_changes.outside_query,
        }
    }
}

/// The state of a worker's confinement.
pub(crate) struct Confinement {
    expected: Untouched,
    /// The generation of the database at the last check.
    generation: u64,
}

impl Confinement {
    /// Confines the machine for good.
    pub(crate) fn begin(m: &mut Machine, job: Job) -> Confinement {
        match job {
            Job::Batch | Job::Race => guard_new_calls(m, |builtin| is_watched(builtin, Job::Batch), guard),
            Job::Stream => guard_new_calls(m, |builtin| is_watched(builtin, Job::Stream), guard),
        }
        m.hooks.autoload_from_folder = |m, _, _| give_up(m);
        m.hooks.warn = |m, _| give_up(m);
        m.hooks.ring_alarm = |m| give_up(m);
        m.hooks.handle_signals = |m| give_up(m);
        m.hooks.tabling.note_call = |m, _, _| give_up(m);
        m.arithmetic.has_read_clock = false;
        Confinement { expected: Untouched::of(m), generation: m.database.generation() }
    }

    /// Checks what a generator has done. It may change older terms, as it does that in the parent too.
    pub(crate) fn enter_task(m: &mut Machine) {
        Worker::of(m).confinement.expected.older_terms = m.lasting_changes.outside_query;
        Confinement::check(m);
        Worker::of(m).is_in_task = true;
    }

    /// Checks what a task has done. It may draw random numbers if they are its own.
    pub(crate) fn leave_task(m: &mut Machine) {
        if !m.arithmetic.is_repeatable {
            Worker::of(m).confinement.expected.random = m.arithmetic.random.state();
        }
        Confinement::check(m);
        Worker::of(m).is_in_task = false;
    }

    fn check(m: &mut Machine) {
        if Untouched::of(m) != Worker::of(m).confinement.expected
            || m.arithmetic.has_read_clock
            || has_changed_clauses(m)
        {
            give_up(m);
        }
    }
}

/// Whether a dynamic predicate has changed since the last look. Native code can do that without calling a built-in. The
/// static clauses of libraries and resume points come when they are first needed, and no program can tell.
fn has_changed_clauses(m: &mut Machine) -> bool {
    let now = m.database.generation();
    let seen = std::mem::replace(&mut Worker::of(m).confinement.generation, now);
    let mut predicates = m.database.predicates().map(|id| m.database.predicate(id));
    seen != now && predicates.any(|predicate| predicate.dynamic && predicate.last_change > seen)
}
