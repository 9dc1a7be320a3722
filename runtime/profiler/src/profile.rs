//! A profile: times and counts by the names of predicates. It needs no machine to be read.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ferrolog_engine::Machine;
use ferrolog_engine::backtrace::{Count, Sample, Way, Work, is_own};
use ferrolog_engine::database::{ModuleId, PredicateId, Role};
use ferrolog_io::write::quoted;
use ferrolog_loader::Loader;

use crate::folded::Stacks;

pub(crate) const DISPATCH: &str = "(call by name)";
pub(crate) const CONTROL: &str = "(control)";
pub(crate) const COLLECTION: &str = "(collector)";

#[derive(Clone, Default)]
pub(crate) struct Profile {
    pub(crate) time: Duration,
    pub(crate) is_wall_time: bool,
    pub(crate) samples: u64,
    /// Each predicate, and each kind of the runtime's work, by its name.
    pub(crate) rows: BTreeMap<String, Row>,
    pub(crate) stacks: Stacks,
}

#[derive(Clone, Default)]
pub(crate) struct Row {
    /// The time in which it was the innermost.
    pub(crate) own: Duration,
    /// The time in which it was anywhere on the stack.
    pub(crate) total: Duration,
    /// The part of its own time that was spent after a deoptimisation.
    pub(crate) deoptimised: Duration,
    pub(crate) calls: u64,
    /// The clauses that those calls have tried.
    pub(crate) tries: u64,
    pub(crate) ways: BTreeSet<Way>,
    /// Its total time by the caller.
    pub(crate) callers: BTreeMap<String, Duration>,
    /// By their lines.
    pub(crate) rules: BTreeMap<u32, Rule>,
    /// None for the runtime's work.
    pub(crate) predicate: Option<Predicate>,
}

#[derive(Clone, Default)]
pub(crate) struct Rule {
    /// With that of the built-ins that it has called.
    pub(crate) time: Duration,
    pub(crate) tries: u64,
}

/// What a predicate was when it was first seen.
#[derive(Clone)]
pub(crate) struct Predicate {
    /// Whether the program has written it.
    pub(crate) is_own: bool,
    pub(crate) is_dynamic: bool,
    pub(crate) is_tabled: bool,
    pub(crate) has_rules: bool,
    pub(crate) clauses: usize,
    /// The file of its rules, if they are all in one.
    pub(crate) file: Option<String>,
}

/// The name of a predicate in a profile, such as `fact/2` or `lists:append/3`.
pub fn indicator(m: &Machine, id: PredicateId) -> String {
    let predicate = m.database.predicate(id);
    let plain = format!("{}/{}", quoted(m, predicate.functor.name().into()), predicate.functor.arity());
    match predicate.module {
        ModuleId::USER | ModuleId::SYSTEM => plain,
        module => format!("{}:{plain}", quoted(m, m.database.module(module).name.into())),
    }
}

fn name_of(m: &Machine, work: Work) -> String {
    match work {
        Work::Predicate(id) => indicator(m, id),
        Work::Dispatch => DISPATCH.to_owned(),
        Work::Control => CONTROL.to_owned(),
        Work::Collection => COLLECTION.to_owned(),
        Work::Loading => "(loading)".to_owned(),
        Work::Unread => "(deep recursion)".to_owned(),
    }
}

/// The built-ins that constructs such as `findall/3` are made of mean nothing to the programmer.
fn is_internal(m: &Machine, work: Work) -> bool {
    let Work::Predicate(id) = work else { return false };
    let predicate = m.database.predicate(id);
    predicate.module == ModuleId::SYSTEM && m.atoms.name(predicate.functor.name()).starts_with("$$")
}

impl Predicate {
    fn of(m: &Machine, id: PredicateId) -> Predicate {
        let home = m.database.predicate(m.database.home(id));
        let mut files = home.clauses().filter(|clause| clause.is_rule()).filter_map(|rule| Some(rule.place?.file));
        let file = files.next().filter(|&first| files.all(|other| other == first));
        Predicate {
            is_own: is_own(&m.database, id),
            is_dynamic: home.dynamic,
            is_tabled: matches!(m.database.predicate(id).role, Role::Tabled(_)),
            has_rules: home.may_have_rules(),
            clauses: home.clause_count(),
            file: file.map(|file| Loader::of(m).file(file).name.clone()),
        }
    }
}

/// A stack without its recursion: where a predicate calls itself, even through others, the calls between are left out.
fn without_cycles(stack: &[Work]) -> Vec<Work> {
    let mut folded = Vec::new();
    for &work in stack {
        match folded.iter().position(|&outer| outer == work) {
            Some(position) => folded.truncate(position + 1),
            None => folded.push(work),
        }
    }
    folded
}

impl Profile {
    fn row(&mut self, m: &Machine, work: Work) -> &mut Row {
        self.rows.entry(name_of(m, work)).or_insert_with(|| {
            let predicate = if let Work::Predicate(id) = work { Some(Predicate::of(m, id)) } else { None };
            Row { predicate, ..Row::default() }
        })
    }

    /// Adds the time of a sample, whose works are `stack`, the outermost first.
    pub(crate) fn add_sample(&mut self, m: &Machine, sample: &Sample, stack: &[Work], time: Duration) {
        let stack: &Vec<Work> = &stack.iter().map(|&it| if is_internal(m, it) { Work::Control } else { it }).collect();
        let Some(&innermost) = stack.last() else { return };
        let row = self.row(m, innermost);
        row.own += time;
        row.ways.extend(sample.way.filter(|&way| way != Way::Deoptimised));
        if sample.way == Some(Way::Deoptimised) {
            row.deoptimised += time;
        }
        if let Some((id, line)) = sample.rule {
            self.row(m, Work::Predicate(id)).rules.entry(line).or_default().time += time;
        }
        // A recursive predicate gets the time once, from the caller of its outermost call.
        for (position, &work) in stack.iter().enumerate().filter(|&(position, work)| !stack[..position].contains(work))
        {
            let row = self.row(m, work);
            row.total += time;
            if let Some(&caller) = stack[..position].last() {
                *row.callers.entry(name_of(m, caller)).or_default() += time;
            }
        }
        let names = without_cycles(stack).into_iter().map(|work| name_of(m, work));
        *self.stacks.entry(names.collect()).or_default() += time;
    }

    pub(crate) fn add_count(&mut self, m: &Machine, id: PredicateId, count: Count) {
        if is_internal(m, Work::Predicate(id)) {
            return;
        }
        let row = self.row(m, Work::Predicate(id));
        match count {
            Count::Calls(way, calls) => {
                row.calls += calls;
                row.ways.insert(way);
            }
            Count::Tries(tries) => row.tries += tries,
            Count::RuleTries(line, tries) => row.rules.entry(line).or_default().tries += tries,
        }
    }

    /// A time as a percentage of the whole.
    pub(crate) fn share(&self, time: Duration) -> f64 {
        if self.time.is_zero() { 0.0 } else { 100.0 * time.div_duration_f64(self.time) }
    }
}
