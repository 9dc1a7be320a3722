//! Mode and determinism inference.
//!
//! A *procedure* is a predicate in one mode. Starting from the roots, each procedure's clauses are walked ([`walk`]) to
//! give its moded form and a [`Summary`], and each call met on the way asks for a procedure of its own. Whenever a
//! summary changes, the callers are walked again. This ends because a predicate has finitely many modes, and because
//! summaries and entry instantiations start at their most precise and are only ever widened.
//!
//! Two kinds of conclusion must be told apart. That an argument is an *output*, and that code cannot fail, bind or
//! succeed, is proved. Everything else is a speculated instantiation ([`Inst`]), which the generated code checks.

mod allowance;
mod builtins;
mod calls;
mod constraints;
mod exclusion;
mod graph;
mod imports;
mod numbers;
mod plan;
mod state;
mod twins;
mod walk;

use std::collections::BTreeSet;
use std::ops::Index;

pub(crate) use graph::Graph;
pub(crate) use numbers::{Numeric, Operation};
use rustc_hash::FxHashMap;

use self::allowance::{Widened, allowances, slight_differences, widen};
use crate::Level;
use crate::ir::{Call, Callee, Choice, Effects, Inst, ProcedureId, Reason};
use crate::precompiled::Offer;
use crate::program::{PredicateIndex, Program};

/// The most procedures that are ever tried for one predicate.
const MAX_TRIED: usize = 48;

/// How a procedure takes an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(crate) enum Mode {
    /// Speculated to be ground.
    Ground,
    /// Speculated to be bound.
    Bound,
    /// Known to be a new variable that nothing else refers to.
    Out,
    Any,
}

/// An argument at a call: its instantiation, or none for a new and unshared variable.
pub(crate) type ArgumentInst = Option<Inst>;

impl Mode {
    fn of(argument: ArgumentInst) -> Mode {
        match argument {
            None => Mode::Out,
            Some(Inst::Int | Inst::Float | Inst::Ground) => Mode::Ground,
            Some(Inst::Spine | Inst::Bound) => Mode::Bound,
            Some(Inst::Any) => Mode::Any,
        }
    }

    fn letter(self) -> char {
        match self {
            Mode::Ground => 'g',
            Mode::Bound => 'b',
            Mode::Out => 'o',
            Mode::Any => 'a',
        }
    }
}

/// What tells one procedure from another.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Signature {
    pub(crate) predicate: PredicateIndex,
    pub(crate) modes: Vec<Mode>,
    /// Whether its callers cut all solutions but the first.
    pub(crate) first: bool,
}

impl Signature {
    /// A letter for the mode of each argument.
    pub(crate) fn letters(&self) -> String {
        self.modes.iter().map(|mode| mode.letter()).collect()
    }

    /// A measure of how many calls it suits.
    pub(crate) fn generality(&self) -> u32 {
        let generality = |mode: &Mode| match mode {
            Mode::Ground => 0,
            Mode::Bound | Mode::Out => 1,
            Mode::Any => 2,
        };
        self.modes.iter().map(generality).sum()
    }
}

/// What a caller needs to know of a procedure.
#[derive(Clone, PartialEq, Default, Debug)]
pub(crate) struct Summary {
    /// The instantiation of each argument after success; none if it cannot succeed.
    pub(crate) exit: Option<Vec<Inst>>,
    pub(crate) effects: Effects,
}

/// What walking a procedure's clauses gives.
#[derive(Debug)]
pub(crate) struct Body {
    pub(crate) clauses: Choice,
    /// The procedures that it calls by name, through built-ins such as `catch/3`.
    pub(crate) by_name: Vec<ProcedureId>,
}

#[derive(Debug)]
pub(crate) struct Procedure {
    pub(crate) signature: Signature,
    /// The instantiation of each input on entry.
    pub(crate) entry: Vec<Inst>,
    pub(crate) summary: Summary,
    pub(crate) body: Body,
    /// The [twin](twins) whose code it shares, if it has none of its own.
    pub(crate) twin: Option<ProcedureId>,
    /// The precompiled procedure that it has [given way to](imports), if any.
    pub(crate) import: Option<&'static Offer>,
}

impl Procedure {
    pub(crate) fn is_direct(&self) -> bool {
        self.summary.effects.blocks.is_none()
    }

    /// The positions of its inputs, and then of its outputs.
    pub(crate) fn positions(&self) -> (Vec<usize>, Vec<usize>) {
        (0..self.entry.len()).partition(|&position| self.signature.modes[position] != Mode::Out)
    }

    /// The procedures that its code calls.
    pub(crate) fn callees(&self) -> Vec<ProcedureId> {
        if self.import.is_some() { Vec::new() } else { self.body.callees() }
    }

    /// The procedures that the analysis chose for its calls, whether or not they have code of their own.
    pub(crate) fn inferred_callees(&self) -> Vec<ProcedureId> {
        self.body.procedures_among(Call::inferred_callee)
    }
}

impl Body {
    fn callees(&self) -> Vec<ProcedureId> {
        self.procedures_among(|call| call.callee)
    }

    fn procedures_among(&self, callee: fn(&Call) -> Callee) -> Vec<ProcedureId> {
        let mut callees = Vec::new();
        self.clauses.for_each_call(&mut |call| {
            if let Callee::Procedure(id) = callee(call) {
                callees.push(id);
            }
        });
        callees
    }
}

/// The procedures that the roots reach.
pub(crate) struct Analysis {
    procedures: FxHashMap<ProcedureId, Procedure>,
    /// Those procedures, by predicate.
    pub(crate) order: Vec<ProcedureId>,
    /// The procedure for each root, in the order given.
    pub(crate) roots: Vec<ProcedureId>,
}

impl Analysis {
    /// The procedures of each predicate.
    fn by_predicate(&self) -> impl Iterator<Item = &[ProcedureId]> {
        self.order.chunk_by(|&a, &b| self[a].signature.predicate == self[b].signature.predicate)
    }
}

impl Index<ProcedureId> for Analysis {
    type Output = Procedure;

    fn index(&self, id: ProcedureId) -> &Procedure {
        &self.procedures[&id]
    }
}

/// A call from outside the compiled code.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub(crate) predicate: PredicateIndex,
    pub(crate) arguments: Vec<ArgumentInst>,
    /// Whether it can make do with a more general procedure that is there anyway.
    pub(crate) is_rare: bool,
}

/// A procedure while the fixpoint is being sought.
struct Provisional {
    signature: Signature,
    entry: Vec<Inst>,
    summary: Summary,
    body: Option<Body>,
    callers: BTreeSet<ProcedureId>,
}

struct Solver<'a> {
    program: &'a Program,
    level: Level,
    /// By predicate.
    widened: &'a [Widened],
    procedures: Vec<Provisional>,
    ids: FxHashMap<Signature, ProcedureId>,
    tried: Vec<usize>,
    /// The procedures to walk again. The newest goes first, so callees tend to settle before their callers.
    stale: BTreeSet<ProcedureId>,
    /// Whether the goals after a call that cannot succeed are walked too.
    keeps_unreachable_goals: bool,
}

pub(crate) fn analyse(program: &Program, roots: &[Root], level: Level) -> Analysis {
    let all = if level == Level::Blocks { u64::MAX } else { 0 };
    let (mut widened, mut roots) = (vec![Widened { all, blocks: 0 }; program.predicates.len()], roots.to_vec());
    let allowances = allowances(program);
    loop {
        let analysis = Solver::new(program, level, &widened).solve(&roots);
        let mut settled = true;
        for group in analysis.by_predicate() {
            let predicate = analysis[group[0]].signature.predicate.0;
            let (masks, allowance) = (&mut widened[predicate], allowances[predicate]);
            let modes = |only_blocks: bool| -> Vec<&[Mode]> {
                let procedures = group.iter().map(|&id| &analysis[id]).filter(|it| !(only_blocks && it.is_direct()));
                procedures.map(|procedure| &procedure.signature.modes[..]).collect()
            };
            let slight = if allowance.is_generous { 0 } else { slight_differences(&modes(true)) };
            if slight & !masks.blocks != 0 {
                (masks.blocks, settled) = (masks.blocks | slight, false);
                continue;
            }
            // Fewer procedures with blocks may leave room for the direct ones.
            settled &= !(allowance.blocks < allowance.all && widen(&modes(true), allowance.blocks, &mut masks.blocks)
                || widen(&modes(false), allowance.all, &mut masks.all));
        }
        if settled {
            return analysis;
        }
        for (root, _) in roots.iter_mut().zip(&analysis.roots).filter(|(_, id)| !analysis[**id].is_direct()) {
            root.arguments = widened_at(&root.arguments, widened[root.predicate.0].blocks);
        }
    }
}

/// The arguments of a call, with anything at the positions of `mask`.
fn widened_at(arguments: &[ArgumentInst], mask: u64) -> Vec<ArgumentInst> {
    let widen = |(at, &argument): (u32, &ArgumentInst)| if mask >> at & 1 == 1 { Some(Inst::Any) } else { argument };
    (0..).zip(arguments).map(widen).collect()
}

impl<'a> Solver<'a> {
    fn new(program: &'a Program, level: Level, widened: &'a [Widened]) -> Solver<'a> {
        let (procedures, ids, stale) = Default::default();
        Solver {
            program,
            level,
            widened,
            procedures,
            ids,
            tried: vec![0; widened.len()],
            stale,
            keeps_unreachable_goals: false,
        }
    }

    fn solve(mut self, roots: &[Root]) -> Analysis {
        let usual = |root: &Root| (!root.is_rare).then(|| self.request(root.predicate, &root.arguments, false, None));
        let usual: Vec<Option<ProcedureId>> = roots.iter().map(usual).collect();
        let procedure = |(root, id): (&Root, Option<ProcedureId>)| {
            self.settle();
            id.or_else(|| self.suiting(root))
                .unwrap_or_else(|| self.request(root.predicate, &root.arguments, false, None))
        };
        let roots = roots.iter().zip(usual).map(procedure).collect();
        self.settle();
        while let Some(id) = self.assume_endless_succeed().or_else(|| self.keep_unreachable_goals()) {
            self.stale.insert(id);
            self.settle();
        }
        self.into_analysis(roots)
    }

    /// Walks procedures until none is stale.
    fn settle(&mut self) {
        while let Some(id) = self.stale.pop_last() {
            let (body, found) = walk::procedure(self, id);
            let provisional = &mut self.procedures[id.0];
            let exit = match (&provisional.summary.exit, found.exit) {
                (Some(old), Some(new)) => Some(old.iter().zip(new).map(|(old, new)| old.join(new)).collect()),
                (old, new) => new.or_else(|| old.clone()),
            };
            let summary = Summary { exit, effects: provisional.summary.effects.or(found.effects) };
            if summary != provisional.summary {
                self.stale.extend(&provisional.callers);
            }
            (provisional.summary, provisional.body) = (summary, Some(body));
        }
    }

    /// The newest procedure that a call by name with a root's arguments could enter. The older ones are the likelier to
    /// have been asked for only by an optimistic walk.
    fn suiting(&self, root: &Root) -> Option<ProcedureId> {
        let takes = |(&mode, &argument): (&Mode, &ArgumentInst)| match (mode, Mode::of(argument)) {
            (Mode::Any, _) | (Mode::Bound, Mode::Ground) => true,
            (wanted, given) => wanted == given,
        };
        let suits = |Provisional { signature, .. }: &Provisional| {
            signature.predicate == root.predicate
                && !signature.first
                && signature.modes.iter().zip(&root.arguments).all(takes)
        };
        self.procedures.iter().rposition(suits).map(ProcedureId)
    }

    /// Lets procedures that recurse without end count as succeeding. Otherwise the goals after their calls would be
    /// dropped, and with them the memory that such a program is to run out of. Returns a procedure to walk again.
    fn assume_endless_succeed(&mut self) -> Option<ProcedureId> {
        let never: Vec<bool> = self.procedures.iter().map(|provisional| provisional.summary.exit.is_none()).collect();
        for (index, provisional) in self.procedures.iter_mut().enumerate().filter(|&(index, _)| never[index]) {
            // Every cycle has a call that does not go to a newer procedure.
            let callees = provisional.body.as_ref().map_or_else(Vec::new, Body::callees);
            if callees.iter().any(|callee| callee.0 <= index && never[callee.0]) {
                provisional.summary.exit = Some(provisional.entry.iter().map(|&inst| inst.min(Inst::Ground)).collect());
                self.stale.extend(&provisional.callers);
            }
        }
        self.stale.pop_last()
    }

    /// In a program that may change its code, a predicate that cannot succeed may come to. Then the interpreter takes
    /// over its caller, and needs the goals after the call. Returns a procedure to walk again.
    fn keep_unreachable_goals(&mut self) -> Option<ProcedureId> {
        if self.program.effects.changes_code() && !std::mem::replace(&mut self.keeps_unreachable_goals, true) {
            let never = self.procedures.iter().filter(|provisional| provisional.summary.exit.is_none());
            self.stale.extend(never.flat_map(|provisional| &provisional.callers));
        }
        self.stale.pop_last()
    }

    /// The procedure for a call. `caller` will be walked again if its summary changes.
    fn request(
        &mut self,
        predicate: PredicateIndex,
        arguments: &[ArgumentInst],
        first: bool,
        caller: Option<ProcedureId>,
    ) -> ProcedureId {
        let widen = |mask: u64| -> Vec<ArgumentInst> {
            let mut arguments = widened_at(arguments, mask);
            if self.level == Level::Direct {
                for (argument, &seen) in arguments.iter_mut().zip(&self.program[predicate].seen) {
                    *argument = argument.map(|inferred| inferred.min(seen));
                }
            }
            arguments
        };
        let signature = |arguments: &[ArgumentInst]| Signature {
            predicate,
            modes: arguments.iter().copied().map(Mode::of).collect(),
            first,
        };
        let mut arguments = widen(self.widened[predicate.0].all);
        if self.tried[predicate.0] >= MAX_TRIED && !self.ids.contains_key(&signature(&arguments)) {
            arguments = widen(u64::MAX);
        }
        let entry: Vec<Inst> = arguments.iter().map(|argument| argument.unwrap_or(Inst::Any)).collect();
        let id = *self.ids.entry(signature(&arguments)).or_insert_with_key(|signature| {
            let effects = Effects {
                blocks: (self.level == Level::Blocks || self.program[predicate].is_large()).then_some(Reason::Level),
                ..Effects::default()
            };
            let (id, summary) = (ProcedureId(self.procedures.len()), Summary { exit: None, effects });
            self.procedures.push(Provisional {
                signature: signature.clone(),
                entry: entry.clone(),
                summary,
                body: None,
                callers: BTreeSet::new(),
            });
            self.tried[predicate.0] += 1;
            self.stale.insert(id);
            id
        });
        let provisional = &mut self.procedures[id.0];
        provisional.callers.extend(caller);
        for (known, new) in provisional.entry.iter_mut().zip(entry).filter(|(known, new)| known.join(*new) != **known) {
            *known = known.join(new);
            self.stale.insert(id);
        }
        id
    }

    /// The procedure that stands in for `id`, which is itself unless it needs blocks and its predicate has too many such.
    fn merged(&mut self, id: ProcedureId, arguments: &[ArgumentInst], caller: ProcedureId) -> ProcedureId {
        let Provisional { signature, summary, .. } = &self.procedures[id.0];
        match self.widened[signature.predicate.0].blocks {
            mask if mask == 0 || summary.effects.blocks.is_none() => id,
            mask => self.request(signature.predicate, &widened_at(arguments, mask), false, Some(caller)),
        }
    }

    /// Drops the procedures that only an earlier, more optimistic walk asked for.
    fn into_analysis(mut self, roots: Vec<ProcedureId>) -> Analysis {
        let (mut procedures, mut waiting) = (FxHashMap::<ProcedureId, Procedure>::default(), roots.clone());
        while let Some(id) = waiting.pop() {
            let provisional = &mut self.procedures[id.0];
            let Some(body) = provisional.body.take() else { continue };
            let (signature, entry, summary) =
                (provisional.signature.clone(), provisional.entry.clone(), provisional.summary.clone());
            let procedure = Procedure { signature, entry, summary, body, twin: None, import: None };
            waiting.extend(procedure.callees().iter().chain(&procedure.body.by_name));
            procedures.insert(id, procedure);
        }
        let mut order: Vec<ProcedureId> = procedures.keys().copied().collect();
        order.sort_by_key(|id| {
            let signature = &procedures[id].signature;
            (signature.predicate, &signature.modes, signature.first)
        });
        Analysis { procedures, order, roots }
    }
}
