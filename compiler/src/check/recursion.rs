//! Left recursion without a table.
//!
//! A clause *leads* to a predicate if its head matches every call, no cut before it can stop that, and its first goal
//! calls the predicate with nothing but variables. Then nothing has been used up on the way, so a cycle of such clauses
//! never ends. One that can first give solutions and then only counts on from them is a generator, and is meant not to.

use std::sync::Arc;

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::{ModuleId, PredicateId, Role};
use ferrolog_runtime::reader::Diagnostic;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeReference};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lint;
use super::calls::functor_of;
use super::clauses::{Earlier, is_cut};
use crate::naming;
use crate::written::{Neck, Piece, Rule, Written};

/// The most calls of one cycle that are pointed at.
const MAX_LABELS: usize = 6;

/// A rule that may be left-recursive.
pub(super) struct Candidate {
    pub(super) written: Arc<Written>,
    pub(super) module: ModuleId,
    pub(super) predicate: PredicateId,
    pub(super) earlier: Earlier,
}

/// Whether the head matches whatever `call` passes on, and `call` passes on nothing new.
fn makes_no_progress(head: Piece<'_>, call: Piece<'_>) -> bool {
    let (parameters, arguments) = (head.arguments(), call.arguments());
    let is_repeated = |at: usize| head.functor() == call.functor() && parameters[at].is_identical(arguments[at]);
    let mut seen = FxHashSet::default();
    (0..arguments.len()).all(|at| arguments[at].var().is_some() || is_repeated(at))
        && (0..parameters.len()).all(|at| parameters[at].var().map_or_else(|| is_repeated(at), |var| seen.insert(var)))
}

/// Whether a branch that follows a solution makes the next one from it, as in `nat(N) :- nat(M), N is M + 1`.
fn is_generator(rule: Rule<'_>, call: Piece<'_>, rest: &[Piece<'_>]) -> bool {
    let given: FxHashSet<usize> = rule.head.subterms().filter_map(Piece::var).collect();
    let counts = |goal: &Piece<'_>| matches!(goal.functor(), Some(("is" | "=" | "succ", 2) | ("plus", 3)));
    let is_repeat = rest.is_empty() && call.is_identical(rule.head);
    let is_fresh = !given.is_empty() && call.subterms().filter_map(Piece::var).all(|var| !given.contains(&var));
    rule.neck == Neck::Plain && (is_repeat || is_fresh || !rest.is_empty() && rest.iter().all(counts))
}

/// The first goals by which a rule leads to other predicates.
fn leading_calls(rule: Rule<'_>, earlier: Earlier) -> Vec<Piece<'_>> {
    let Some(body) = rule.body.filter(|_| !earlier.has_cut && rule.neck != Neck::SingleSided) else {
        return Vec::new();
    };
    let mut calls = Vec::new();
    for (position, branch) in body.operands(&[";", "|"]).into_iter().enumerate() {
        let goals = branch.operands(&[","]);
        let (call, has_alternative) = (goals[0], earlier.has_clause || position > 0);
        let is_meant = || has_alternative && (is_generator(rule, call, &goals[1..]) || branch.subterms().any(is_cut));
        if makes_no_progress(rule.head, call) && !is_meant() {
            calls.push(call);
        }
        if matches!(branch.functor(), Some(("->" | "*->", 2))) || branch.subterms().any(is_cut) {
            break;
        }
    }
    calls
}

pub(super) fn check(m: &mut Machine, candidates: &[Candidate]) -> Vec<Diagnostic> {
    let mut graph = DiGraph::<PredicateId, (Piece<'_>, Neck)>::new();
    let mut nodes = FxHashMap::default();
    for Candidate { written, module, predicate, earlier } in candidates {
        let (rule, holder) = (written.rule(), m.database.predicate(*predicate));
        if holder.role != Role::Plain || holder.dynamic {
            continue;
        }
        for call in leading_calls(rule, *earlier) {
            let functor = functor_of(m, call, rule.hidden_arguments());
            if let Some(callee) = functor.and_then(|functor| m.database.visible(*module, functor)) {
                let [from, to] = [*predicate, callee].map(|id| *nodes.entry(id).or_insert_with(|| graph.add_node(id)));
                graph.add_edge(from, to, (call, rule.neck));
            }
        }
    }
    let warning = |component: Vec<_>| {
        let members: FxHashSet<_> = component.iter().copied().collect();
        let edges = component.iter().flat_map(|&node| graph.edges(node));
        let mut cycle: Vec<_> = edges.filter(|edge| members.contains(&edge.target())).collect();
        cycle.sort_by_key(|edge| edge.id());
        let (first, neck) = (graph[cycle.first()?.source()], cycle[0].weight().1);
        let indicator = match neck {
            Neck::Grammar => naming::nonterminal(m, m.database.predicate(first).functor),
            Neck::Plain | Neck::SingleSided => naming::indicator(m, first),
        };
        let text = |edge: &EdgeReference<'_, _>| match (edge.source() == edge.target(), neck) {
            (true, Neck::Grammar) => "it calls itself before it has read any input".to_owned(),
            (true, _) => "it calls itself before it has done anything else".to_owned(),
            (false, _) => format!("`{}` starts with this", naming::indicator(m, graph[edge.source()])),
        };
        let labels = cycle.iter().take(MAX_LABELS).map(|edge| edge.weight().0.label(text(edge)));
        let warning = Lint::LeftRecursion.warning(format!("`{indicator}` is left-recursive, so its search never ends"));
        let hint = format!("put a goal that makes progress first, or declare `:- table {indicator}.`");
        Some(labels.fold(warning, Diagnostic::with_label).with_hint(hint))
    };
    kosaraju_scc(&graph).into_iter().filter_map(warning).collect()
}
