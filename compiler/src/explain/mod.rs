//! What the compiler makes of a program, and why, in the programmer's terms.
//!
//! A predicate that the program's goal reaches is explained as it is compiled. One that nothing reaches is analysed in
//! the mode that was asked for, or else in the mode that a reader would expect ([`expected`]). The predicates that the
//! compiler made are never named: [`reasons`] looks through them to the clause that they came from.

mod dot;
mod expected;
mod hot;
pub(crate) mod reasons;
mod subject;
mod summary;

use std::fmt;

use ferrolog_runtime::database::{PredicateId, Role};
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::reader::Diagnostic;
use ferrolog_runtime::{Machine, datalog};
pub(crate) use hot::digests;
pub use hot::hottest;
use rustc_hash::FxHashSet;
pub use subject::Subject;
pub use summary::Summary;

use crate::analysis::Root;
use crate::ir::{Callee, ProcedureId};
use crate::naming::{self, own_predicates};
use crate::program::{Heat, Interpreted, PredicateIndex, Target};
pub use crate::vocabulary::{Determinism, Scheme};
use crate::vocabulary::{determinism, scheme};
use crate::{Export, Given, Level, Plan, Roots, passes};

/// What the compiler makes of one procedure, or of a predicate that it leaves to the interpreter.
#[derive(Clone, Debug)]
pub struct Report {
    /// The predicate that the programmer wrote.
    pub predicate: PredicateId,
    /// Its name with its modes, such as `fact(ground, out)`.
    pub title: String,
    /// How many solutions it has; none if it is not compiled.
    pub determinism: Option<Determinism>,
    /// How it runs.
    pub scheme: Scheme,
    /// Why it is nondeterministic, needs continuations or is interpreted.
    pub reasons: Vec<Diagnostic>,
    /// A change that may remove the first of those reasons.
    pub remedy: Option<&'static str>,
    /// The titles of the reports on its callees.
    pub callees: Vec<String>,
}

/// The reports for a program, in the order of its source.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The reports.
    pub reports: Vec<Report>,
}

impl Explanation {
    /// Explains `subjects`, or if there are none, all the predicates of the program that `m` has loaded.
    pub fn new(m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots, subjects: &[Subject]) -> Explanation {
        let whole = || own_predicates(m).into_iter().map(|predicate| Subject { predicate, modes: None }).collect();
        let (is_whole, subjects): (bool, Vec<Subject>) =
            if subjects.is_empty() { (true, whole()) } else { (false, subjects.to_vec()) };
        let mut reports = Vec::new();
        let mut reached = FxHashSet::default();
        if !matches!(roots, Roots::Everything) {
            let plan = Plan::new(m, rehearsal, roots, Level::Direct);
            let wanted = subjects.iter().filter(|subject| subject.modes.is_none()).map(|subject| subject.predicate);
            reports = plan.explain(m, rehearsal, &wanted.collect());
            reached = plan.called_directly(m);
        }
        let rest = subjects.iter().filter(|subject| subject.modes.is_some() || !reached.contains(&subject.predicate));
        let rest: Vec<&Subject> = rest.collect();
        let (plan, wanted) = (expected_plan(m, rehearsal, &rest, is_whole), rest.iter().map(|it| it.predicate));
        let mut others = plan.explain(m, rehearsal, &wanted.collect());
        if !is_whole {
            let asked: Vec<String> = plan.analysis.roots.iter().map(|&id| naming::title(m, &plan, id)).collect();
            others.retain(|report| report.determinism.is_none() || asked.contains(&report.title));
        }
        reports.extend(others);
        let mut titles = FxHashSet::default();
        reports.retain(|report| titles.insert(report.title.clone()));
        reports.sort_by_key(|report| {
            let first = m.database.predicate(m.database.home(report.predicate)).clauses().next();
            (first.map(|clause| clause.id()), report.predicate)
        });
        let mut tabled = FxHashSet::default();
        for report in &mut reports {
            if matches!(m.database.predicate(report.predicate).role, Role::Tabled(_)) && tabled.insert(report.predicate)
            {
                report.reasons.push(Diagnostic::note(datalog::explain(m, report.predicate)));
            }
        }
        Explanation { reports }
    }

    /// The text for a terminal or a file.
    pub fn rendered(&self, terminal: bool) -> String {
        let mut text = String::new();
        for report in &self.reports {
            text += &format!("{report}\n");
            for reason in &report.reasons {
                text.extend(reason.rendered(terminal).lines().map(|line| format!("    {line}\n")));
                text.push('\n');
            }
        }
        text.truncate(text.strip_suffix("\n\n").map_or(text.len(), |body| body.len() + 1));
        text
    }
}

/// A plan whose roots are `subjects`. With `from_tops`, those that others call are left to get their modes from them.
fn expected_plan(m: &mut Machine, rehearsal: &Rehearsal, subjects: &[&Subject], from_tops: bool) -> Plan {
    let export = |subject: &&Subject| {
        let predicate = m.database.predicate(subject.predicate);
        Export { module: predicate.module, functor: predicate.functor, arguments: Vec::new() }
    };
    let exports: Vec<Export> = subjects.iter().map(export).collect();
    let program = passes::run(m, rehearsal, &Roots::Declared(exports.clone()), None);
    let expected = expected::Modes::of(m, &program);
    let root = |(subject, export): (&&Subject, &Export)| {
        let Target::Compiled(predicate) = program.targets[&(export.module, export.functor)] else { return None };
        let modes = expected.of_predicate(predicate, subject.modes.as_deref());
        Some(Root { predicate, arguments: modes.into_iter().map(Given::inst).collect(), is_rare: false })
    };
    let all: Vec<Root> = subjects.iter().zip(&exports).filter_map(root).collect();
    let mut roots = all.clone();
    roots.retain(|root| !from_tops || !expected.is_called(root.predicate));
    let plan = Plan::of(program, &roots, Level::Direct);
    // Predicates that only call each other have no top.
    let reached: FxHashSet<PredicateIndex> =
        plan.analysis.order.iter().map(|&id| plan.analysis[id].signature.predicate).collect();
    let tops = roots.len();
    roots.extend(all.into_iter().filter(|root| !reached.contains(&root.predicate)));
    if roots.len() == tops { plan } else { Plan::of(plan.program, &roots, Level::Direct) }
}

impl Plan {
    /// The reports for the `wanted` predicates. `m` and `rehearsal` are those that the plan was made from.
    pub fn explain(&self, m: &Machine, rehearsal: &Rehearsal, wanted: &FxHashSet<PredicateId>) -> Vec<Report> {
        let compiled = self.analysis.order.iter().filter_map(|&id| {
            let predicate = naming::origin(m, self, id).filter(|origin| wanted.contains(origin))?;
            let (reasons, remedy) = reasons::of_procedure(m, self, id);
            Some(Report {
                predicate,
                title: naming::title(m, self, id),
                determinism: Some(determinism(&self.analysis, id)),
                scheme: scheme(&self.analysis, &self.kernels, id),
                reasons,
                remedy,
                callees: self.named_callees(m, id, wanted),
            })
        });
        let interpreted = self.interpreted().filter(|(id, _)| wanted.contains(id)).map(|(predicate, why)| Report {
            predicate,
            title: naming::indicator(m, predicate),
            determinism: None,
            scheme: if why == Interpreted::Table { Scheme::Table } else { Scheme::Interpreted },
            reasons: reasons::of_interpreted(m, rehearsal, self, predicate, why).into_iter().collect(),
            remedy: reasons::remedy_for_interpreted(why),
            callees: Vec::new(),
        });
        compiled.chain(interpreted).collect()
    }

    fn interpreted(&self) -> impl Iterator<Item = (PredicateId, Interpreted)> {
        let compiled: FxHashSet<_> =
            self.analysis.order.iter().map(|&id| self.analysis[id].signature.predicate).collect();
        self.program.targets.values().filter_map(move |target| match *target {
            Target::Interpreted { id, why, .. } => Some((id?, why)),
            Target::Compiled(index) if self.program[index].heat == Heat::Cold && !compiled.contains(&index) => {
                Some((self.program[index].id, Interpreted::Cold))
            }
            Target::Compiled(_) | Target::Builtin(..) => None,
        })
    }

    /// The predicates that another calls. A procedure for calls by name, which takes anything, says little.
    fn called_directly(&self, m: &Machine) -> FxHashSet<PredicateId> {
        let mut called = FxHashSet::default();
        for &id in &self.analysis.order {
            let (procedure, own) = (&self.analysis[id], naming::origin(m, self, id));
            let callees = procedure.callees().into_iter().chain(procedure.body.by_name.iter().copied());
            called.extend(callees.filter_map(|callee| naming::origin(m, self, callee)).filter(|&it| Some(it) != own));
            if procedure.entry.is_empty() {
                called.extend(own);
            }
        }
        called
    }

    /// The titles of the wanted procedures that `id` calls, itself or through others that are not wanted.
    fn named_callees(&self, m: &Machine, id: ProcedureId, wanted: &FxHashSet<PredicateId>) -> Vec<String> {
        let (mut titles, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![id]);
        while let Some(caller) = waiting.pop() {
            let caller = &self.analysis[caller];
            for callee in caller.inferred_callees().into_iter().chain(caller.body.by_name.iter().copied()) {
                match naming::origin(m, self, callee).filter(|origin| wanted.contains(origin)) {
                    Some(_) => titles.push(naming::title(m, self, callee)),
                    None if seen.insert(callee) => waiting.push(callee),
                    None => {}
                }
            }
            caller.body.clauses.for_each_call(&mut |call| {
                if let Callee::Named(name) | Callee::Lookup(name) = call.callee
                    && let Some(&Target::Interpreted { id: Some(callee), .. }) = self.program.targets.get(&name)
                    && wanted.contains(&callee)
                {
                    titles.push(naming::indicator(m, callee));
                }
            });
        }
        titles.sort();
        titles.dedup();
        titles
    }
}

/// Such as `fact(ground, out) is semidet: loop`.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.determinism {
            Some(determinism) => write!(f, "{} is {determinism}: {}", self.title, self.scheme),
            None => write!(f, "{}: {}", self.title, self.scheme),
        }
    }
}
