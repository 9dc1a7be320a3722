//! Mutexes. They are recursive, so the only thread never waits for one.

use ferrolog_engine::builtin::Goals;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{BlobKind, Fallible, Solved, Stop, Term, names};

use crate::handles::{Handled, Handles};
use crate::options::settings;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("mutex_create(-)", |m, a| create(m, &[a[0], Term::NIL])).does(Effects::STATE),
    Builtin::det("mutex_create(-,+)", create).does(Effects::STATE),
    Builtin::det("mutex_destroy(+)", destroy).does(Effects::STATE),
    Builtin::det("mutex_lock(+)", lock).does(Effects::STATE),
    Builtin::det("mutex_trylock(+)", lock).does(Effects::STATE),
    Builtin::det("mutex_unlock(+)", unlock).does(Effects::STATE),
    Builtin::det("mutex_unlock_all", unlock_all).does(Effects::STATE),
    Builtin::nondet("mutex_property(?,?)", |m, a| Mutexes::properties(m, [a[0], a[1]], &["alias", "status"], status))
        .does(Effects::READS_STATE),
    Builtin::nondet("with_mutex(+,0)", with_mutex).does(Effects::STATE).with(Goals::Run { kept: 2 }),
];

#[derive(Clone, Default)]
struct Mutex {
    /// How many more times it has been locked than unlocked.
    locks: usize,
    /// Whether it was destroyed while it was locked, and so goes when it is free.
    is_doomed: bool,
}

impl Handled for Mutex {
    const KIND: BlobKind = BlobKind::Mutex;
}

type Mutexes = Handles<Mutex>;

fn create(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mut alias = None;
    for option in settings(m, arguments[1], "mutex_option")? {
        match &*option.name {
            "alias" => alias = Some(m.expect_atom(option.value)?),
            _ => option.unknown(m)?,
        }
    }
    Mutexes::create(m, arguments[0], alias, Mutex::default())
}

fn destroy(m: &mut Machine, arguments: &[Term]) -> Solved {
    Mutexes::expect(m, arguments[0])?.is_doomed = true;
    remove_if_due(m, arguments[0])
}

fn remove_if_due(m: &mut Machine, handle: Term) -> Solved {
    let mutex = Mutexes::expect(m, handle)?;
    if mutex.is_doomed && mutex.locks == 0 { Mutexes::destroy(m, handle) } else { Ok(true) }
}

fn lock(m: &mut Machine, arguments: &[Term]) -> Solved {
    let handle = arguments[0];
    if handle.is_atom() && Mutexes::find(m, handle)?.is_none() {
        Mutexes::create(m, handle, None, Mutex::default())?;
    }
    Mutexes::expect(m, handle)?.locks += 1;
    Ok(true)
}

fn unlock(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mutex = Mutexes::expect(m, arguments[0])?;
    if mutex.locks == 0 {
        let error = m.permission_error("unlock", "mutex", arguments[0]);
        return Err(m.with_reason(error, "not locked"));
    }
    mutex.locks -= 1;
    remove_if_due(m, arguments[0])
}

fn unlock_all(m: &mut Machine, _: &[Term]) -> Solved {
    for handle in Mutexes::all(m) {
        Mutexes::expect(m, handle)?.locks = 0;
        remove_if_due(m, handle)?;
    }
    Ok(true)
}

fn status(m: &mut Machine, handle: Term) -> Fallible<Vec<Term>> {
    let status = match Mutexes::expect(m, handle)?.locks {
        0 => m.atom("unlocked"),
        locks => m.term("locked", &[names::MAIN.into(), Term::count(locks)]),
    };
    Ok(vec![m.term("status", &[status])])
}

/// The goal is called once, so no choice point decides when the mutex is unlocked.
fn with_mutex(m: &mut Machine, arguments: &[Term]) -> Solved {
    let [lock, unlock] = ["mutex_lock", "mutex_unlock"].map(|name| {
        let goal = m.term(name, &arguments[..1]);
        m.qualified(ModuleId::SYSTEM, goal)
    });
    let (goal, catcher) = (m.structure(names::ONCE, [arguments[1]]), m.new_var());
    Err(Stop::Call(m.structure(names::GUARDED, [lock, goal, catcher, unlock])))
}
