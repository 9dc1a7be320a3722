//! Tasks that share a resource.
//!
//! A task must be running from its latest start to its earliest end. Those stretches add up to a profile of use that is
//! certain, and no task may start where it would lift the profile above the limit.

use super::Status;
use crate::{Domains, Operand, Outcome, require};

#[derive(Default)]
pub(super) struct Profile {
    /// The least that each task needs, as it was when the profile was made.
    tasks: Vec<Task>,
    /// The times at which the use changes, and by how much.
    changes: Vec<(i64, i64)>,
    /// The start, end and use of each stretch with some use, in order.
    stretches: Vec<(i64, i64, i64)>,
}

struct Task {
    earliest: i64,
    latest: i64,
    duration: i64,
    usage: i64,
}

impl Task {
    fn must_run(&self, start: i64, end: i64) -> bool {
        self.latest <= start && end <= self.earliest + self.duration
    }
}

/// `[start, duration, use]` for each task.
#[inline(never)]
pub(super) fn timetable(d: &mut Domains, operands: &[Operand], limit: i64, profile: &mut Profile) -> Outcome<Status> {
    let (Profile { tasks, changes, stretches }, (triples, _)) = (profile, operands.as_chunks());
    tasks.clear();
    tasks.extend(triples.iter().map(|[start, duration, usage]| {
        let (earliest, latest) = d.bounds(start.var);
        Task { earliest, latest, duration: d.min(duration.var), usage: d.min(usage.var) }
    }));
    changes.clear();
    for task in tasks.iter().filter(|task| task.latest < task.earliest + task.duration && task.usage > 0) {
        changes.extend([(task.latest, task.usage), (task.earliest + task.duration, -task.usage)]);
    }
    changes.sort_unstable();
    stretches.clear();
    let mut height = 0;
    for pair in changes.windows(2) {
        height += pair[0].1;
        require(height <= limit)?;
        if height > 0 && pair[0].0 < pair[1].0 {
            stretches.push((pair[0].0, pair[1].0, height));
        }
    }

    for (task, [start, _, usage]) in tasks.iter().zip(triples).filter(|(task, _)| task.duration > 0) {
        d.set_max(usage.var, limit)?;
        for &(from, to, height) in stretches.iter() {
            if task.must_run(from, to) {
                d.set_max(usage.var, limit - (height - task.usage))?;
            } else if height + task.usage > limit {
                d.remove_range(start.var, from - task.duration + 1, to - 1)?;
            }
        }
    }
    Ok(Status::Waiting)
}
