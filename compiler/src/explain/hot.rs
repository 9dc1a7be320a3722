//! Short explanations, each with a change to try, for the predicates that a profile finds hot.

use std::cmp::Reverse;
use std::time::Duration;

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::PredicateId;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::profiler::folded::Stacks;
use ferrolog_runtime::profiler::indicator;
use rustc_hash::FxHashMap;

use super::{Explanation, Report, Subject};
use crate::naming::own_predicates;
use crate::{Plan, Roots};

/// The most predicates that are explained for a profile.
const MOST_PREDICATES: usize = 10;
/// The percentage of the time that a predicate must have for that.
const LEAST_SHARE: f64 = 1.0;

/// How each procedure of a predicate is compiled, and the first reason why one is not as fast as it could be.
fn digest(reports: &[&Report], terminal: bool) -> String {
    let mut text: String = reports.iter().map(|report| format!("{report}\n")).collect();
    if let Some((reason, remedy)) = reports.iter().find_map(|report| Some((report.reasons.first()?, report.remedy))) {
        let mut reason = reason.clone();
        reason.hint = reason.hint.or(remedy.map(str::to_owned));
        text += &reason.rendered(terminal);
        text.push('\n');
    }
    text
}

fn by_predicate(reports: &[Report]) -> FxHashMap<PredicateId, Vec<&Report>> {
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    reports.iter().for_each(|report| groups.entry(report.predicate).or_default().push(report));
    groups
}

/// The digest of each of the program's predicates in a plan, by its name in a profile.
pub(crate) fn digests(m: &Machine, rehearsal: &Rehearsal, plan: &Plan) -> Vec<(String, String)> {
    let reports = plan.explain(m, rehearsal, &own_predicates(m).into_iter().collect());
    let groups = by_predicate(&reports).into_iter();
    let mut digests: Vec<_> = groups.map(|(id, reports)| (indicator(m, id), digest(&reports, false))).collect();
    digests.sort();
    digests
}

/// Explains the predicates that have most of the time in `stacks`, the hottest first. The time of a library or of the
/// runtime goes to the nearest caller that is the program's. There is no text if none has any.
pub fn hottest(m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots, stacks: &Stacks, terminal: bool) -> String {
    let own: FxHashMap<String, PredicateId> = own_predicates(m).into_iter().map(|id| (indicator(m, id), id)).collect();
    let (mut times, mut whole) = (FxHashMap::<PredicateId, Duration>::default(), Duration::ZERO);
    for (stack, &time) in stacks {
        whole = whole.saturating_add(time);
        if let Some(&id) = stack.iter().rev().find_map(|name| own.get(name)) {
            let total = times.entry(id).or_default();
            *total = total.saturating_add(time);
        }
    }
    let share = |time: Duration| 100.0 * time.div_duration_f64(whole);
    let mut times: Vec<_> = times.into_iter().filter(|&(_, time)| share(time) >= LEAST_SHARE).collect();
    times.sort_by_key(|&(id, time)| (Reverse(time), id));
    times.truncate(MOST_PREDICATES);
    let subjects: Vec<Subject> = times.iter().map(|&(predicate, _)| Subject { predicate, modes: None }).collect();
    let Explanation { reports } = Explanation::new(m, rehearsal, roots, &subjects);
    let groups = by_predicate(&reports);
    let sections = times.iter().map(|(id, time)| {
        let digest = groups.get(id).map(|reports| digest(reports, terminal)).unwrap_or_default();
        let lines: String = digest.lines().map(|line| format!("    {line}\n")).collect();
        format!("{}: {:.1}% of the time\n{lines}", indicator(m, *id), share(*time))
    });
    sections.collect::<Vec<_>>().join("\n")
}
