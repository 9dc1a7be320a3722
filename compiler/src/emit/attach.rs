//! When calls by name may start to use compiled code, and what must not change after that.
//!
//! An executable loads its clauses in order, and a directive sees only those above it. So a predicate's procedures are
//! attached only once it and all that they call are complete. Each name that the code relies on is sealed when it is
//! complete: a later change to it sends all calls by name back to the interpreter.

use std::collections::BTreeMap;

use ferrolog_runtime::database::PredicateId;
use ferrolog_runtime::load::record::Recording;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

use super::unit::{Unit, number};
use crate::analysis::Mode;
use crate::ir::ProcedureId;
use crate::program::{Name, Provenance};

/// The attachments, and for each the number of steps of loading that must come first.
pub(super) fn attachments(unit: &mut Unit<'_>, recording: &Recording) -> (Vec<TokenStream>, Vec<usize>) {
    let complete = |id: PredicateId| recording.complete_after.get(&id).copied().unwrap_or(0);
    let (program, analysis) = (unit.program, unit.analysis);
    let mut ready = FxHashMap::<ProcedureId, usize>::default();
    for component in &unit.graph.components {
        let own = component
            .iter()
            .flat_map(|&id| &program[analysis[id].signature.predicate].relies_on)
            .map(|&id| complete(id));
        let callees =
            component.iter().flat_map(|&id| analysis[id].callees()).filter_map(|callee| ready.get(&callee).copied());
        let steps = own.chain(callees).max().unwrap_or(0);
        ready.extend(component.iter().map(|&id| (id, steps)));
    }

    let mut attached = BTreeMap::<Name, (Vec<ProcedureId>, usize)>::new();
    for &(module, functor) in &program.sealed {
        attached.insert((module, functor), (Vec::new(), unit.m.database.find(module, functor).map_or(0, complete)));
    }
    let mut early_seals = Vec::new();
    for &id in &analysis.order {
        let predicate = &program[analysis[id].signature.predicate];
        if !analysis[id].signature.first
            && !matches!(predicate.provenance, Provenance::Specialised(_) | Provenance::Fragment { .. })
        {
            let name = (predicate.module, predicate.functor);
            let (procedures, steps) = attached.entry(name).or_insert_with(|| (Vec::new(), complete(predicate.id)));
            // Other code may rely on the predicate before the last of its own procedures is ready.
            early_seals.extend((ready[&id] > *steps && procedures.is_empty()).then_some((name, (Vec::new(), *steps))));
            procedures.push(id);
            *steps = ready[&id].max(*steps);
        }
    }
    let attachment = |(name, (mut procedures, steps)): (Name, (Vec<ProcedureId>, usize))| {
        procedures.sort_by_key(|&id| analysis[id].signature.modes.iter().map(|&mode| generality(mode)).sum::<u32>());
        let entries: Vec<TokenStream> = procedures.into_iter().map(|id| entry(unit, id)).collect();
        let name = unit.name(name);
        (quote!(Attachment { name: #name, entries: &[#(#entries),*] }), steps)
    };
    early_seals.into_iter().chain(attached).map(attachment).unzip()
}

fn generality(mode: Mode) -> u32 {
    match mode {
        Mode::Ground => 0,
        Mode::Bound | Mode::Out => 1,
        Mode::Any => 2,
    }
}

fn entry(unit: &Unit<'_>, id: ProcedureId) -> TokenStream {
    let modes = &unit.analysis[id].signature.modes;
    let [ground, bound, outputs] = [Mode::Ground, Mode::Bound, Mode::Out].map(|wanted| {
        Literal::u64_unsuffixed((0..).zip(modes).map(|(position, &mode)| u64::from(mode == wanted) << position).sum())
    });
    let procedure = number(unit.position(id));
    quote!(Entry { procedure: #procedure, ground: #ground, bound: #bound, outputs: #outputs })
}
