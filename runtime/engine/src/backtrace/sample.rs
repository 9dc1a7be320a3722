//! What a profiler reads from a machine: the [spot](crate::probes) with its callers, and the counts.

use rustc_hash::FxHashMap;

use super::last_calls::departed_callers;
use super::walk::{Inner, examine, query_activity};
use super::{Activity, Finding, is_own, marks};
use crate::database::{Database, Definition, ModuleId, PredicateId, Role};
use crate::machine::Frame;
use crate::probes::{Code, Probes, Task};
use crate::{Machine, interpreter, native};

/// The most frames that are read for one sample.
const MOST_FRAMES: usize = 4096;

/// How a predicate is run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Way {
    /// As compiled code.
    Native,
    /// By the interpreter, after compiled code has given up.
    Deoptimised,
    /// By the interpreter.
    Interpreted,
    /// As Rust code of the runtime.
    Builtin,
}

/// Something that takes time.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Work {
    /// A predicate.
    Predicate(PredicateId),
    /// Finding the code for a call by name.
    Dispatch,
    /// The runtime's own frames and choice points, such as those of `findall/3` and of tables.
    Control,
    /// The collector.
    Collection,
    /// Rust code outside all queries.
    Loading,
    /// The callers of a recursion that is too deep to read.
    Unread,
}

/// What was running at one moment.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Sample {
    /// The innermost first, each with the call that it has a frame for, if it has. The goal of a query has only that.
    steps: Vec<Step>,
    /// How the innermost runs, if it is a predicate.
    pub way: Option<Way>,
    /// The innermost rule, by its predicate and its line.
    pub rule: Option<(PredicateId, u32)>,
}

type Step = (Option<Work>, Option<PredicateId>);

/// Reads samples, and remembers what it has found of native code and of last calls.
#[derive(Default)]
pub struct Sampler {
    blocks: FxHashMap<usize, Option<Step>>,
    departed: FxHashMap<(PredicateId, Option<PredicateId>), Vec<PredicateId>>,
}

/// The predicate that the programmer knows `id` as.
fn as_written(database: &Database, id: PredicateId) -> PredicateId {
    if let Role::Worker(tabled) = database.predicate(id).role { tabled } else { id }
}

/// Whether a predicate is made of resume clauses.
fn is_resume(database: &Database, id: PredicateId) -> bool {
    let predicate = database.predicate(id);
    predicate.module == ModuleId::SYSTEM && database.find(predicate.module, predicate.functor) != Some(id)
}

fn way_of(database: &Database, id: PredicateId) -> Way {
    if matches!(database.predicate(id).definition, Definition::Builtin(_)) { Way::Builtin } else { Way::Interpreted }
}

fn callee(database: &Database, activity: Activity) -> Option<PredicateId> {
    if let Activity::Call(module, functor) = activity { database.visible(module, functor) } else { None }
}

fn step_of(m: &mut Machine, frame: Frame) -> Option<Step> {
    let Finding::Own { caller, .. } = examine(m, frame) else { return None };
    Some((Some(Work::Predicate(caller.predicate)), callee(&m.database, caller.activity)))
}

/// The predicates that are running without frames, the outermost first, each with the line of its rule or 0.
fn running(m: &mut Machine, code: Code) -> Vec<(PredicateId, u32, Way)> {
    let (id, line, finding) = match code {
        Code::None => return Vec::new(),
        Code::Native => {
            let mut sites = m.probes.as_ref().map_or_else(Vec::new, |probes| probes.nested_sites().to_vec());
            sites.dedup();
            let places = sites.into_iter().filter_map(|site| native::place_of_site(m, site as usize));
            return places.map(|(id, line)| (id, line, Way::Native)).collect();
        }
        Code::Clause(id, line) => (id, line, is_resume(&m.database, id).then(|| native::find_resume(m, id, None))),
        Code::Instruction(address) => {
            let Some((id, place)) = interpreter::rule_at(address) else { return Vec::new() };
            let finding = is_resume(&m.database, id).then(|| interpreter::find_origin(m, address));
            (id, place.map_or(0, |place| place.line), finding)
        }
    };
    match finding {
        None => vec![(id, line, Way::Interpreted)],
        Some(Finding::Own { caller, .. }) => {
            vec![(caller.predicate, caller.place.map_or(0, |place| place.line), Way::Deoptimised)]
        }
        Some(Finding::Provided | Finding::Opaque) => Vec::new(),
    }
}

impl Sampler {
    /// What is running now. This changes nothing that a program can see, and makes no terms, so any probe may ask.
    pub fn sample(&mut self, m: &mut Machine) -> Sample {
        let spot = m.probes.as_ref().map(|probes| probes.spot).unwrap_or_default();
        let running = running(m, if matches!(spot.task, Task::Exit(_)) { Code::None } else { spot.code });
        let (task, way) = match spot.task {
            Task::None if let Some(&(.., way)) = running.last() => (None, Some(way)),
            Task::None | Task::Exit(_) => (Some(Work::Control), None),
            Task::Call(id) => (Some(Work::Predicate(id)), Some(way_of(&m.database, id))),
            Task::Dispatch => (Some(Work::Dispatch), None),
            Task::Collection => (Some(Work::Collection), None),
            Task::Loading => (Some(Work::Loading), None),
        };
        let running: Vec<_> = running.iter().rev().map(|&(id, line, _)| (as_written(&m.database, id), line)).collect();
        let works = task.into_iter().chain(running.iter().map(|&(id, _)| Work::Predicate(id)));
        let mut steps: Vec<Step> = works.map(|work| (Some(work), None)).collect();
        if !m.driver.is_idle() && task != Some(Work::Loading) {
            self.add_callers(m, &mut steps);
        }
        steps.dedup();
        let rule = running.into_iter().find(|&(id, line)| line > 0 && is_own(&m.database, id));
        Sample { steps, way, rule }
    }

    fn add_callers(&mut self, m: &mut Machine, steps: &mut Vec<Step>) {
        // The interpreter's code may be freed, and its addresses used again.
        let mut addresses = FxHashMap::default();
        let mut goal = Some(query_activity(m));
        for (count, frame) in Frame::newest(m).in_all_queries().enumerate() {
            if count == MOST_FRAMES {
                return steps.push((Some(Work::Unread), None));
            }
            steps.extend(match frame.block() {
                _ if frame.ends_query() => goal.take().map(|goal| (None, callee(&m.database, goal))),
                _ if frame.runs(marks::passed) => None,
                block if interpreter::resumes_at(block) => {
                    *addresses.entry(frame.value(0)).or_insert_with(|| step_of(m, frame))
                }
                block => *self.blocks.entry(block as usize).or_insert_with(|| step_of(m, frame)),
            });
        }
    }

    /// The works of a sample, the outermost first, with the callers that last calls have removed where those can be
    /// deduced. This makes terms, so only a built-in or the Rust code outside a query may ask.
    pub fn stack(&mut self, m: &mut Machine, sample: &Sample) -> Vec<Work> {
        let (mut works, mut inner) = (Vec::new(), None);
        for &(work, callee) in &sample.steps {
            if let Some(callee) = callee {
                let departed = self.departed.entry((callee, inner)).or_insert_with(|| {
                    let (module, functor) = (m.database.predicate(callee).module, m.database.predicate(callee).functor);
                    let inner = inner.map_or(Inner::Nothing, Inner::Predicate);
                    departed_callers(m, Activity::Call(module, functor), inner).iter().map(|it| it.predicate).collect()
                });
                works.extend(departed.iter().rev().map(|&id| Work::Predicate(id)));
            }
            if let Some(Work::Predicate(id)) = work
                && is_own(&m.database, id)
            {
                inner = Some(id);
            }
            works.extend(work);
        }
        works.reverse();
        works
    }
}

impl Sample {
    /// The predicates that it names.
    pub fn predicates(&self) -> impl Iterator<Item = PredicateId> {
        self.steps.iter().flat_map(|&(work, callee)| {
            let own = if let Some(Work::Predicate(id)) = work { Some(id) } else { None };
            own.into_iter().chain(callee)
        })
    }
}

/// Something that probes have counted.
#[derive(Clone, Copy, Debug)]
pub enum Count {
    /// The calls of a predicate that have run in one way.
    Calls(Way, u64),
    /// The clauses that its calls have tried.
    Tries(u64),
    /// The tries of its rule on a line.
    RuleTries(u32, u64),
}

/// All that `probes` have counted. A predicate may have several counts of one kind, which add up.
pub fn counts(m: &mut Machine, probes: &Probes) -> Vec<(PredicateId, Count)> {
    let mut counts = Vec::new();
    for (site, counter) in probes.by_site.iter().enumerate() {
        let Some((id, line)) = native::place_of_site(m, site) else { continue };
        let (calls, tries) = (counter.calls.get(), counter.tries.get());
        counts.extend([Count::Calls(Way::Native, calls), Count::Tries(tries)].map(|count| (id, count)));
        if line > 0 {
            counts.push((id, Count::RuleTries(line, tries)));
        }
    }
    for (id, counter) in (0..).map(PredicateId).zip(&probes.by_predicate) {
        counts.push((id, Count::Calls(way_of(&m.database, id), counter.calls.get())));
        counts.push((id, Count::Tries(counter.tries.get())));
    }
    counts.extend(probes.by_rule.iter().map(|(&(id, line), &tries)| (id, Count::RuleTries(line, tries))));
    counts.retain(|&(id, count)| {
        let (Count::Calls(_, number) | Count::Tries(number) | Count::RuleTries(_, number)) = count;
        // A tabled predicate has the calls, and its worker has the clauses.
        let is_counted = match m.database.predicate(id).role {
            Role::Tabled(_) => matches!(count, Count::Calls(..)),
            Role::Worker(_) => !matches!(count, Count::Calls(..)),
            Role::Plain | Role::Auxiliary => true,
        };
        number > 0 && is_counted && !is_resume(&m.database, id)
    });
    counts.into_iter().map(|(id, count)| (as_written(&m.database, id), count)).collect()
}
