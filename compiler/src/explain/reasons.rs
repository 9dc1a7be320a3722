//! Why a procedure can have several solutions or needs continuations, and why a predicate is interpreted.
//!
//! The reasons are read off the procedure's final moded form. A loaded clause knows only its line, so the text of one
//! that is to be pointed at is read again.

use ferrolog_runtime::database::{Place, PredicateId, Role};
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::load::{Loader, inference};
use ferrolog_runtime::reader::{Diagnostic, Label, read_clause};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Machine};
use rustc_hash::FxHashSet;

use crate::ir::{Alternative, Call, Callee, Choice, Effects, Goal, ProcedureId, Reason};
use crate::naming::as_written;
use crate::program::{Heat, Interpreted, Name, Provenance, Target};
use crate::written::{Piece, Written};
use crate::{Plan, naming};

/// The most reasons that are given for one procedure.
const MAX_REASONS: usize = 3;

/// What is to be explained.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Solutions,
    Continuations,
}

/// A clause of a procedure, by its position.
pub(crate) type ClauseOf = (ProcedureId, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Overlap(ClauseOf, usize),
    Branches,
    SoftCut,
    Calls(Callee),
}

/// The clause of `predicate`, or any term, that starts on a line, after `skipped` others like it.
pub(crate) fn reread(m: &Machine, place: Place, predicate: Option<PredicateId>, skipped: usize) -> Option<Written> {
    let file = Loader::of(m).file(place.file);
    let (source, line) = (file.source.as_ref()?, file.line_span(place.line)?);
    let functor = predicate.map(|id| m.database.predicate(as_written(m, id)).functor);
    let wanted = functor.map(|functor| (m.atoms.name(functor.name()), functor.arity()));
    let mut offset = line.start;
    let next = || (offset < line.end).then(|| read_clause(&source.text, &mut offset, &m.operators, m.syntax))?;
    let on_line = std::iter::from_fn(next).flatten().filter(|parsed| parsed.span.start < line.end);
    let written = on_line.map(|parsed| Written::new(source.clone(), &parsed, m.atoms.lists()));
    written.filter(|written| wanted.is_none() || written.rule().predicate() == wanted).nth(skipped)
}

/// A label on a whole line, for a clause that cannot be read again because an expansion made it.
pub(super) fn line_label(m: &Machine, place: Place, text: &str) -> Option<Label> {
    let file = Loader::of(m).file(place.file);
    Some(Label { source: file.source.clone()?, span: file.line_span(place.line)?, text: text.to_owned() })
}

/// A label on a goal, or else on the line of its clause.
pub(super) fn goal_label(m: &Machine, cause: inference::Cause, text: &str) -> Option<Label> {
    let (place, name) = (cause.place?, m.atoms.name(cause.goal.name()));
    let goal = reread(m, place, None, 0).and_then(|written| {
        let body = written.directive().or(written.rule().body)?;
        let goals = body.subterms().filter(|piece| piece.functor().is_some_and(|it| it.0 == name));
        Some(goals.min_by_key(|piece| piece.span().start)?.label(text))
    });
    goal.or_else(|| line_label(m, place, text))
}

pub(super) fn note(message: impl Into<String>, labels: impl IntoIterator<Item = Option<Label>>) -> Diagnostic {
    labels.into_iter().flatten().fold(Diagnostic::note(message), Diagnostic::with_label)
}

/// The reasons for a procedure, and a change that may remove the first.
pub(super) fn of_procedure(m: &Machine, plan: &Plan, id: ProcedureId) -> (Vec<Diagnostic>, Option<&'static str>) {
    let (effects, predicate) =
        (plan.analysis[id].summary.effects, &plan.program[plan.analysis[id].signature.predicate]);
    if matches!(m.database.predicate(predicate.id).role, Role::Tabled(_)) {
        return (vec![Diagnostic::note("it is tabled, so its solutions come from a table")], None);
    }
    let question = match (effects.many, effects.blocks) {
        (Some(_), _) => Question::Solutions,
        (None, Some(_)) => Question::Continuations,
        (None, None) => return (Vec::new(), None),
    };
    if question == Question::Continuations && predicate.is_large() {
        return (vec![Diagnostic::note("it has too many clauses for one function")], None);
    }
    let inquiry = Inquiry { m, plan, question };
    let mut causes = inquiry.causes(id);
    // Recursion only passes on what has its cause elsewhere.
    let own = plan.analysis[id].signature.predicate;
    let is_recursion = |cause: Cause| match cause {
        Cause::Calls(Callee::Procedure(callee)) => plan.analysis[callee].signature.predicate == own,
        _ => false,
    };
    if !causes.iter().all(|&(_, cause)| is_recursion(cause)) {
        causes.retain(|&(_, cause)| !is_recursion(cause));
    }
    let remedy = causes.first().map(|&(_, cause)| inquiry.remedy(cause));
    let mut reasons: Vec<Diagnostic> = Vec::new();
    for (clause, cause) in causes {
        let reason = inquiry.describe((id, clause), cause);
        if reasons.len() < MAX_REASONS && reasons.iter().all(|earlier| earlier.message != reason.message) {
            reasons.push(reason);
        }
    }
    (reasons, remedy)
}

#[derive(Clone, Copy)]
pub(crate) struct Inquiry<'a> {
    m: &'a Machine,
    plan: &'a Plan,
    question: Question,
}

impl<'a> Inquiry<'a> {
    /// Asks why procedures can have several solutions.
    pub(crate) fn about_solutions(m: &'a Machine, plan: &'a Plan) -> Inquiry<'a> {
        Inquiry { m, plan, question: Question::Solutions }
    }

    fn reason(&self, effects: Effects) -> Option<Reason> {
        if self.question == Question::Solutions { effects.many } else { effects.blocks }
    }

    /// Each cause in a procedure, with the position of the clause that it is in.
    pub(crate) fn causes(&self, id: ProcedureId) -> Vec<(usize, Cause)> {
        let mut causes = Vec::new();
        for (clause, alternative) in self.plan.analysis[id].body.clauses.alternatives.iter().enumerate() {
            let mut own = Vec::new();
            if let Some(later) = self.overlap(alternative) {
                own.push(Cause::Overlap((id, clause), later));
            }
            self.causes_in(&alternative.goals, &mut own);
            causes.extend(own.into_iter().map(|cause| (clause, cause)));
        }
        causes
    }

    /// The later alternative for which this one leaves a choice point that matters.
    fn overlap(&self, alternative: &Alternative) -> Option<usize> {
        let cuts = alternative.goals.iter().any(|goal| matches!(goal, Goal::Cut(_)));
        let matters = self.question == Question::Continuations || !cuts && alternative.can_succeed();
        alternative.overlaps.first().copied().filter(|_| matters)
    }

    fn causes_in(&self, goals: &[Goal], causes: &mut Vec<Cause>) {
        let prunes = |goal: &Goal| matches!(goal, Goal::Cut(_) | Goal::Fail | Goal::Unreachable);
        let start = goals.iter().rposition(prunes).filter(|_| self.question == Question::Solutions).unwrap_or(0);
        for goal in goals[start..].iter().filter(|goal| self.reason(goal.effects()).is_some()) {
            match goal {
                // A soft cut has become calls of these two.
                Goal::Call(Call { callee: Callee::Named((_, functor)), .. })
                    if matches!(functor.name(), names::BARRIER | names::SOFT_CUT) =>
                {
                    causes.push(Cause::SoftCut)
                }
                Goal::Call(call) => causes.push(Cause::Calls(call.inferred_callee())),
                Goal::Choice(Choice { alternatives, .. }) => {
                    // A conditional needs a choice point only because of what its condition calls.
                    let before = causes.len();
                    alternatives.iter().for_each(|alternative| self.causes_in(&alternative.goals, causes));
                    let is_open = alternatives.iter().any(|alternative| self.overlap(alternative).is_some())
                        && !causes[before..].contains(&Cause::SoftCut);
                    if is_open && (self.question == Question::Solutions || causes.len() == before) {
                        causes.insert(before, Cause::Branches);
                    }
                }
                _ => {}
            }
        }
    }

    /// The cause that a call comes to, looking through the predicates that the compiler made out of a clause's goals.
    fn through_outlined(&self, mut cause: Cause) -> Cause {
        let mut seen = FxHashSet::default();
        while let Cause::Calls(Callee::Procedure(id)) = cause
            && naming::origin(self.m, self.plan, id).is_none()
            && !matches!(
                self.plan.program[self.plan.analysis[id].signature.predicate].provenance,
                Provenance::Fragment { .. }
            )
            && let Some(&(_, inner)) = self.causes(id).first().filter(|_| seen.insert(id))
        {
            cause = inner;
        }
        cause
    }

    /// Labels the part of a clause that `pick` finds, or else its head.
    pub(crate) fn label(&self, (id, at): ClauseOf, text: &str, pick: impl Fn(Piece<'_>) -> bool) -> Option<Label> {
        let predicate = &self.plan.program[self.plan.analysis[id].signature.predicate];
        let place = predicate.clauses.get(at)?.place?;
        let skipped = predicate.clauses[..at].iter().filter(|clause| clause.place == Some(place)).count();
        let Some(written) = reread(self.m, place, naming::origin(self.m, self.plan, id), skipped) else {
            return line_label(self.m, place, text);
        };
        let rule = written.rule();
        let picked = rule.body.into_iter().flat_map(Piece::subterms).filter(|&piece| pick(piece));
        Some(picked.min_by_key(|piece| piece.span().start).unwrap_or(rule.head).label(text))
    }

    pub(crate) fn describe(&self, clause: ClauseOf, cause: Cause) -> Diagnostic {
        let because = |why: &str| match self.question {
            Question::Solutions => format!("it can have several solutions, because {why}"),
            Question::Continuations => format!("it needs continuations, because {why}"),
        };
        match self.through_outlined(cause) {
            Cause::Overlap(earlier, later) => {
                let (why, first) = match self.question {
                    Question::Solutions => ("two clauses can apply to the same call", "after this clause succeeds,"),
                    Question::Continuations => ("a choice point is kept for a later clause", "if this clause fails,"),
                };
                let head = |clause, text| self.label(clause, text, |_| false);
                note(because(why), [head(earlier, first), head((earlier.0, later), "backtracking tries this one")])
            }
            Cause::Branches => {
                let label = self.label(clause, "", |piece| matches!(piece.functor(), Some((";" | "|" | "*->", 2))));
                note(because("more than one branch of a disjunction can apply"), [label])
            }
            Cause::SoftCut => {
                let label = self.label(clause, "", |piece| piece.functor() == Some(("*->", 2)));
                note(because("`*->` keeps the choice points of its condition"), [label])
            }
            Cause::Calls(callee) => {
                let (functor, title, remark) = self.callee(callee);
                let (name, arity) = (self.m.atoms.name(functor.name()), functor.arity());
                // A closure or a nonterminal is written with fewer arguments than it gets.
                let is_call = |piece: Piece<'_>| piece.functor().is_some_and(|it| it.0 == name && it.1 <= arity);
                note(because(&format!("it calls {title}")), [self.label(clause, &remark, is_call)])
            }
        }
    }

    fn remedy(&self, cause: Cause) -> &'static str {
        match self.through_outlined(cause) {
            Cause::Overlap(..) => {
                "if only one clause should apply, tell them apart by a bound argument, or test and cut"
            }
            Cause::Branches => "if only one branch should apply, write `( Test -> Then ; Else )`",
            Cause::SoftCut => "if the condition needs only one solution, write `->`",
            Cause::Calls(Callee::Procedure(id)) if self.plan.analysis[id].summary.effects.many.is_none() => {
                "`ferrolog explain --pred NAME/ARITY` says why that predicate needs them"
            }
            Cause::Calls(Callee::Procedure(_)) => "if one solution of that call is enough, cut after it or use once/1",
            Cause::Calls(Callee::Builtin(name) | Callee::Lookup(name) | Callee::Named(name) | Callee::Cold(name)) => {
                let text = self.m.atoms.name(name.1.name());
                match self.plan.program.targets.get(&name) {
                    _ if text == "call" || text.starts_with('$') => {
                        "write the goal out, or pass a closure that is known where it is passed"
                    }
                    Some(&Target::Interpreted { why, .. }) if let Some(remedy) = remedy_for_interpreted(why) => remedy,
                    _ => "if one solution of that call is enough, cut after it; or move it out of the hot predicate",
                }
            }
        }
    }

    /// How a callee is written, what to call it, and what is the matter with it.
    fn callee(&self, callee: Callee) -> (Functor, String, String) {
        let (m, plan) = (self.m, self.plan);
        let id = match callee {
            Callee::Procedure(id) => id,
            Callee::Builtin(name) | Callee::Lookup(name) | Callee::Named(name) | Callee::Cold(name) => {
                let title = match m.atoms.name(name.1.name()).starts_with('$') {
                    true => "a goal that is known only when it runs".to_owned(),
                    false => format!("`{}`", naming::plain_indicator(m, name.1)),
                };
                return (name.1, title, self.named(name).to_owned());
            }
        };
        let predicate = &plan.program[plan.analysis[id].signature.predicate];
        let origin = naming::origin(m, plan, id).unwrap_or(predicate.id);
        let title = match predicate.provenance {
            Provenance::Fragment { generator, .. } => {
                let remark = "the goals after this run for each of its solutions".to_owned();
                return (generator, format!("`{}`", naming::plain_indicator(m, generator)), remark);
            }
            Provenance::Outlined => "a goal".to_owned(),
            Provenance::Source | Provenance::Library | Provenance::Specialised(_) => {
                format!("`{}`", naming::title(m, plan, id).trim_end_matches(','))
            }
        };
        let remark = match plan.analysis[id].summary.effects.many {
            Some(_) => format!("this is {}", crate::vocabulary::determinism(&plan.analysis, id)),
            None => "this needs continuations".to_owned(),
        };
        (m.database.predicate(origin).functor, title, remark)
    }

    fn named(&self, name: Name) -> &'static str {
        match self.plan.program.targets.get(&name) {
            Some(Target::Interpreted { why: Interpreted::Undefined, .. }) => "this is not defined when it is compiled",
            Some(Target::Interpreted { why: Interpreted::Table, .. }) => "this searches a table of facts",
            Some(Target::Interpreted { why: Interpreted::Dynamic, id: Some(_), .. }) => "this is dynamic",
            Some(Target::Interpreted {
                why: Interpreted::TooLarge | Interpreted::NeedsInterpreter | Interpreted::Data,
                ..
            }) => "this is interpreted",
            Some(Target::Interpreted { why: Interpreted::Transparent, .. }) => "this is transparent",
            Some(&Target::Compiled(index)) if self.plan.program[index].heat == Heat::Cold => "this is interpreted",
            Some(Target::Compiled(_)) => "files that the program loads may add to this",
            Some(Target::Builtin(builtin, _)) if builtin.modes().any(|mode| mode.is_ascii_digit() || mode == '^') => {
                "this runs a goal, which may leave a choice point"
            }
            _ => "this may leave a choice point",
        }
    }
}

pub(super) fn of_interpreted(
    m: &Machine,
    rehearsal: &Rehearsal,
    plan: &Plan,
    id: PredicateId,
    why: Interpreted,
) -> Option<Diagnostic> {
    let predicate = m.database.predicate(m.database.home(id));
    let head = |place: Place, text: &str| match reread(m, place, Some(id), 0) {
        Some(written) => Some(written.rule().head.label(text)),
        None => line_label(m, place, text),
    };
    Some(match why {
        Interpreted::Undefined | Interpreted::Table | Interpreted::Foreign => return None,
        Interpreted::Dynamic => {
            let first = || head(predicate.clauses().next()?.place?, "");
            let redeclared = plan.program.effects.inference.redeclared.get(&predicate.functor);
            let cause = dynamic_declaration(m, rehearsal, id).or_else(|| goal_label(m, *redeclared?, "changed here"));
            note("its clauses can change while the program runs", [cause.or_else(first)])
        }
        Interpreted::Data => note(
            "its file is read afresh each time that the program runs",
            [head(predicate.clauses().next()?.place?, "")],
        ),
        Interpreted::Transparent => note(
            "it is transparent, so the module of its meta-calls is known only when it is called",
            [head(predicate.clauses().next()?.place?, "a meta_predicate declaration would let it be compiled")],
        ),
        Interpreted::NeedsInterpreter => note(
            "it calls deterministic/1, trace/0 or spy/1, or nests control constructs very deeply",
            [head(predicate.clauses().next()?.place?, "")],
        ),
        Interpreted::Cold => note(
            "the program is large, and code would gain little for a hook or for a search of many facts",
            [head(predicate.clauses().next()?.place?, "")],
        ),
        Interpreted::TooLarge => {
            let largest = predicate.clauses().max_by_key(|clause| clause.term().size())?;
            let text = match predicate.clause_count() {
                1 => String::new(),
                count => format!("the largest of its {count} clauses"),
            };
            note("it is too large to be worth compiling", [head(largest.place?, &text)])
                .with_hint("split it into predicates with fewer or smaller clauses")
        }
    })
}

/// A change that may let an interpreted predicate be compiled, where its reason does not name one.
pub(super) fn remedy_for_interpreted(why: Interpreted) -> Option<&'static str> {
    match why {
        Interpreted::Dynamic => Some("keep the clauses that never change in a static predicate"),
        Interpreted::Data => Some("load the file with a directive, so that it is built in"),
        Interpreted::NeedsInterpreter => Some("move that call, or the innermost constructs, to another predicate"),
        Interpreted::Undefined
        | Interpreted::Table
        | Interpreted::Transparent
        | Interpreted::TooLarge
        | Interpreted::Cold
        | Interpreted::Foreign => None,
    }
}

fn dynamic_declaration(m: &Machine, rehearsal: &Rehearsal, id: PredicateId) -> Option<Label> {
    let name = m.atoms.name(m.database.predicate(id).functor.name());
    rehearsal.directives.iter().find_map(|directive| {
        let written = reread(m, directive.place, None, 0)?;
        let [items] = written.directive()?.parts("dynamic")?;
        let names = |item: &Piece<'_>| item.parts("/").is_some_and(|[it, _]| it.functor() == Some((name, 0)));
        Some(items.subterms().find(names)?.label("declared dynamic here"))
    })
}
