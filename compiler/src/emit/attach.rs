//! The tables by which an executable decides which native code may run: the groups of predicates, and their claims.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::unit::{Unit, number};
use crate::analysis::Mode;
use crate::ir::ProcedureId;
use crate::program::{Claim, PredicateIndex, Provenance};

/// The program's groups, and what they rely on.
pub(super) fn tables(unit: &mut Unit<'_>) -> (Vec<TokenStream>, Vec<TokenStream>) {
    let (program, analysis) = (unit.program, unit.analysis);
    let count = unit.group_table.rows().len();
    let (mut claims, mut callees) = (vec![BTreeSet::<Claim>::new(); count], vec![BTreeSet::<usize>::new(); count]);
    let mut members = vec![BTreeMap::<PredicateIndex, Vec<ProcedureId>>::new(); count];
    for &id in &analysis.order {
        let (signature, group) = (&analysis[id].signature, unit.group(id) as usize);
        let predicate = &program[signature.predicate];
        claims[group].extend(&predicate.claims);
        callees[group]
            .extend(analysis[id].callees().into_iter().map(|id| unit.group(id) as usize).filter(|&it| it != group));
        if !signature.first && !matches!(predicate.provenance, Provenance::Specialised(_) | Provenance::Fragment { .. })
        {
            members[group].entry(signature.predicate).or_default().push(id);
        }
    }
    let (mut reliances, mut callers) = (BTreeMap::<Claim, Vec<Literal>>::new(), vec![Vec::new(); count]);
    let mut needs: Vec<usize> = callees.iter().map(BTreeSet::len).collect();
    for group in 0..count {
        // A group that calls another is detached with it, so it need not repeat that one's claims.
        let is_inherited = |claim: &&Claim| callees[group].iter().any(|&callee| claims[callee].contains(*claim));
        for &claim in claims[group].iter().filter(|claim| !is_inherited(claim)) {
            reliances.entry(claim).or_default().push(number(group));
            needs[group] += 1;
        }
        callees[group].iter().for_each(|&callee| callers[callee].push(number(group)));
    }
    let groups = members.into_iter().zip(callers).enumerate().map(|(group, (members, callers))| {
        let members: Vec<TokenStream> = members.into_iter().map(|(index, ids)| member(unit, index, ids)).collect();
        let needs = number(needs[group]);
        quote!(Group { members: &[#(#members),*], needs: #needs, callers: &[#(#callers),*] })
    });
    let groups = groups.collect();
    let reliances = reliances.into_iter().map(|(relied_on, groups)| {
        let claim = claim(unit, relied_on);
        quote!(Reliance { claim: #claim, groups: &[#(#groups),*] })
    });
    (groups, reliances.collect())
}

fn claim(unit: &mut Unit<'_>, claim: Claim) -> TokenStream {
    match claim {
        Claim::Undisturbed => {
            let counts = unit.m.database.is_counting();
            quote!(Claim::Undisturbed { counts: #counts })
        }
        Claim::Arithmetic => {
            let iso = unit.program.iso;
            quote!(Claim::Arithmetic { iso: #iso })
        }
        Claim::Defined(id) => {
            let database = &unit.m.database;
            let fingerprint = Literal::u64_unsuffixed(database.fingerprint(id, |atom| unit.image.renamed(atom)));
            let (clauses, predicate) = (number(database.own_clauses(id).count()), database.predicate(id));
            let name = unit.name((predicate.module, predicate.functor));
            quote!(Claim::Defined { name: #name, clauses: #clauses, fingerprint: #fingerprint })
        }
        Claim::Means(name, home) => {
            let (name, home) = (unit.name(name), unit.module(home));
            quote!(Claim::Means { name: #name, home: #home })
        }
        Claim::Provided { name, by, autoloaded } => {
            let (name, by) = (unit.name(name), BTreeSet::from(by).into_iter().map(|module| unit.module(module)));
            quote!(Claim::Provided { name: #name, by: &[#(#by),*], autoloaded: #autoloaded })
        }
    }
}

fn member(unit: &mut Unit<'_>, index: PredicateIndex, mut procedures: Vec<ProcedureId>) -> TokenStream {
    procedures.sort_by_key(|&id| unit.analysis[id].signature.modes.iter().map(|&mode| generality(mode)).sum::<u32>());
    let entries: Vec<TokenStream> = procedures.into_iter().map(|id| entry(unit, id)).collect();
    let name = unit.name((unit.program[index].module, unit.program[index].functor));
    quote!(Member { name: #name, entries: &[#(#entries),*] })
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
