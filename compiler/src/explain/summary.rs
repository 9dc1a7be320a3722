//! How much of a program is native, and what keeps the rest in the interpreter.

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::{PredicateId, Role};
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::profiler::usage::Usage;
use ferrolog_runtime::reader::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reasons::{self, goal_label, line_label, note};
use crate::naming::{self, own_predicates};
use crate::program::{Interpreted, Provenance};
use crate::{Level, Plan, Roots};

/// The rules of a program, counted by how they run. Facts are not counted.
#[derive(Default)]
pub struct Summary {
    /// The static rules that are compiled.
    pub native: usize,
    /// The static rules that the program reaches and that are interpreted.
    pub interpreted: usize,
    /// The rules of dynamic predicates that it reaches.
    pub dynamic: usize,
    /// The static rules that a profile leaves to the interpreter.
    pub cold: usize,
    /// The rules that nothing is seen to call.
    pub unreached: usize,
    /// Each predicate that is reached and has interpreted rules: its name, their number, and why.
    predicates: Vec<(String, usize, Option<Diagnostic>)>,
    /// What the build could not know.
    notes: Vec<Diagnostic>,
}

fn rules(count: usize) -> String {
    if count == 1 { "1 rule".to_owned() } else { format!("{count} rules") }
}

impl Summary {
    /// The summary of the program that `m` has loaded in `rehearsal`, as it is built with the `usage` of a profile.
    pub fn new(m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots, usage: Option<&Usage>) -> Summary {
        let own = own_predicates(m);
        let plan = Plan::guided(m, rehearsal, roots, usage, Level::Direct);
        let (compiled, interpreted) = (plan.compiled(m), plan.interpreted().collect::<FxHashMap<_, _>>());
        let mut summary = Summary { notes: plan.limits(m, rehearsal), ..Summary::default() };
        for id in own {
            let home = m.database.home(id);
            let count =
                m.database.own_clauses(home).filter(|clause| clause.is_rule() && clause.place.is_some()).count();
            match interpreted.get(&home) {
                _ if count == 0 || matches!(m.database.predicate(id).role, Role::Worker(_)) => {}
                None if compiled.contains(&home) => summary.native += count,
                None | Some(Interpreted::Cold) if usage.is_some() && !m.database.predicate(home).dynamic => {
                    summary.cold += count;
                }
                None => summary.unreached += count,
                Some(&why) => {
                    let is_dynamic = why == Interpreted::Dynamic && m.database.predicate(home).dynamic;
                    *if is_dynamic { &mut summary.dynamic } else { &mut summary.interpreted } += count;
                    let reason = reasons::of_interpreted(m, rehearsal, &plan, id, why);
                    summary.predicates.push((naming::indicator(m, id), count, reason));
                }
            }
        }
        summary.predicates.sort_by_key(|&(_, count, _)| std::cmp::Reverse(count));
        summary
    }

    /// The text for a terminal or a file.
    pub fn rendered(&self, terminal: bool) -> String {
        let reached = self.native + self.interpreted + self.cold;
        let share = (100 * self.native).checked_div(reached).unwrap_or(100);
        let mut text = format!("native: {} of {reached} reachable static rules ({share}%)\n", self.native);
        for (label, count) in [
            ("interpreted", self.interpreted),
            ("cold", self.cold),
            ("dynamic", self.dynamic),
            ("not reached", self.unreached),
        ] {
            if count > 0 {
                text += &format!("{label}: {}\n", rules(count));
            }
        }
        for (name, count, reason) in &self.predicates {
            text += &format!("\n{name}: {} interpreted\n", rules(*count));
            if let Some(reason) = reason {
                text.extend(reason.rendered(terminal).lines().map(|line| format!("    {line}\n")));
            }
        }
        text.extend(self.notes.iter().map(|note| format!("\n{}\n", note.rendered(terminal))));
        text
    }
}

impl Plan {
    /// The predicates whose clauses are in any procedure.
    fn compiled(&self, m: &Machine) -> FxHashSet<PredicateId> {
        let predicates = self.analysis.order.iter().map(|&id| &self.program[self.analysis[id].signature.predicate]);
        let mut compiled = FxHashSet::default();
        for predicate in predicates {
            compiled.insert(match predicate.provenance {
                Provenance::Specialised(origin) | Provenance::Fragment { origin, .. } => origin,
                Provenance::Source | Provenance::Library | Provenance::Outlined => predicate.id,
            });
            // A generator that has been fused with its consumers has no procedure of its own.
            compiled.extend(predicate.claims.iter().filter_map(|claim| claim.predicate()));
        }
        compiled.retain(|&id| !m.database.predicate(id).provided);
        compiled
    }

    /// Notes on what the build could not know, and what follows from that.
    fn limits(&self, m: &Machine, rehearsal: &Rehearsal) -> Vec<Diagnostic> {
        let effects = &self.program.effects;
        let doubt = rehearsal.gap.or(rehearsal.doubt).map(|place| {
            let label = if rehearsal.gap.is_some() {
                "a build does not run this to its end"
            } else {
                "this can differ from run to run"
            };
            note(
                "the clauses are a guess; code that relies on any that differ will be interpreted",
                [line_label(m, place, label)],
            )
        });
        let unknown = effects.unknown_goal.map(|cause| match effects.loads {
            true => note(
                "a file that it loads while it runs is interpreted, unless the build can find it",
                [goal_label(m, cause, "")],
            )
            .with_hint("`--include FILE` compiles such a file in"),
            false => note(
                "it calls a goal that is not known, so its code is made ready for changes to terms and to itself",
                [goal_label(m, cause, "")],
            ),
        });
        doubt.into_iter().chain(unknown).collect()
    }
}
