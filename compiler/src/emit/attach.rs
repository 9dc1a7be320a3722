//! The table by which an executable decides which native code may run: the groups of predicates, and their claims. Its
//! format is given in the engine's `native/groups.rs`.

use std::collections::{BTreeMap, BTreeSet};

use ferrolog_runtime::database::ModuleId;
use proc_macro2::Literal;

use super::unit::{Unit, number};
use crate::analysis::Mode;
use crate::ir::ProcedureId;
use crate::program::{Claim, PredicateIndex, Provenance};

/// Puts the program's groups and what they rely on into the image, and returns their position there.
pub(super) fn table(unit: &mut Unit<'_>) -> Literal {
    let (program, analysis) = (unit.program, unit.analysis);
    let (count, first) = (unit.group_table.rows().len(), unit.group_table.first);
    let (mut claims, mut callees) = (vec![BTreeSet::<Claim>::new(); count], vec![BTreeSet::<usize>::new(); count]);
    let mut members = vec![BTreeMap::<PredicateIndex, Vec<ProcedureId>>::new(); count];
    for &id in &analysis.order {
        let (signature, group) = (&analysis[id].signature, (unit.group(id) - first) as usize);
        let predicate = &program[signature.predicate];
        claims[group].extend(&predicate.claims);
        // With this, the caller of a precompiled procedure is detached whenever that is.
        if analysis[id].import.is_some_and(|offer| offer.calculates) {
            claims[group].insert(Claim::Arithmetic);
        }
        let called = analysis[id].callees().into_iter().map(|id| (unit.group(id) - first) as usize);
        callees[group].extend(called.filter(|&it| it != group));
        let has_name = !matches!(predicate.provenance, Provenance::Specialised(_) | Provenance::Fragment { .. });
        if has_name && !signature.first && !unit.linkage.provides(signature.predicate) {
            members[group].entry(signature.predicate).or_default().push(id);
        }
    }
    let (mut reliances, mut callers) = (BTreeMap::<Claim, Vec<u32>>::new(), vec![Vec::new(); count]);
    let mut needs: Vec<usize> = callees.iter().map(BTreeSet::len).collect();
    for group in 0..count {
        // A group that calls another is detached with it, so it need not repeat that one's claims.
        let is_inherited = |claim: &&Claim| callees[group].iter().any(|&callee| claims[callee].contains(*claim));
        for &claim in claims[group].iter().filter(|claim| !is_inherited(claim)) {
            reliances.entry(claim).or_default().push(first + group as u32);
            needs[group] += 1;
        }
        callees[group].iter().for_each(|&callee| callers[callee].push(first + group as u32));
    }
    let (mut out, seen) = (vec![count as u32], analysis.roots.iter().copied().filter(|_| program.is_trained).collect());
    for ((members, needs), callers) in members.into_iter().zip(needs).zip(callers) {
        out.push(members.len() as u32);
        members.into_iter().for_each(|member| put_member(unit, &mut out, member, &seen));
        out.push(needs as u32);
        put_list(&mut out, &callers);
    }
    out.push(reliances.len() as u32);
    for (claim, groups) in reliances {
        put_claim(unit, &mut out, claim);
        put_list(&mut out, &groups);
    }
    number(unit.image.numbers(&out))
}

fn put_list(out: &mut Vec<u32>, numbers: &[u32]) {
    out.push(numbers.len() as u32);
    out.extend(numbers);
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

fn module_name(unit: &mut Unit<'_>, module: ModuleId) -> u32 {
    unit.image.renamed(unit.m.database.module(module).name).index()
}

fn put_claim(unit: &mut Unit<'_>, out: &mut Vec<u32>, claim: Claim) {
    match claim {
        Claim::Undisturbed => out.extend([0, unit.m.database.is_counting().into()]),
        Claim::Arithmetic => out.extend([1, unit.program.iso.into()]),
        Claim::Defined(id) => {
            out.push(2);
            unit.put_name(out, unit.name_of(id));
            out.push(unit.m.database.own_clauses(id).count() as u32);
            out.extend(halves(unit.m.database.fingerprint(id, |atom| unit.image.renamed(atom))));
        }
        Claim::Means(name, home) => {
            out.push(3);
            unit.put_name(out, name);
            out.push(module_name(unit, home));
        }
        Claim::Provided { name, by, autoloaded } => {
            out.push(4);
            unit.put_name(out, name);
            put_list(out, &Vec::from_iter(BTreeSet::from(by).into_iter().map(|module| module_name(unit, module))));
            out.push(autoloaded.into());
        }
    }
}

/// Lists the procedures of a predicate in the order in which a call by name tries them. Those that a profile has `seen`
/// such calls for come first. An argument that it has found ground is only checked to be bound, as a look inside would
/// cost more than the procedure gains.
fn put_member(
    unit: &mut Unit<'_>,
    out: &mut Vec<u32>,
    (index, mut procedures): (PredicateIndex, Vec<ProcedureId>),
    seen: &BTreeSet<ProcedureId>,
) {
    procedures.sort_by_key(|&id| (!seen.contains(&id), unit.analysis[id].signature.generality()));
    let insts = (0..).zip(&unit.program[index].seen);
    let always_ground: u64 = insts.map(|(position, &inst)| u64::from(inst.is_ground()) << position).sum();
    unit.put_name(out, (unit.program[index].module, unit.program[index].functor));
    out.push(procedures.len() as u32);
    for id in procedures {
        out.push(unit.position(id));
        let [ground, bound, outputs] = [Mode::Ground, Mode::Bound, Mode::Out].map(|wanted| {
            let modes = (0..).zip(&unit.analysis[id].signature.modes);
            modes.map(|(position, &mode)| u64::from(mode == wanted) << position).sum::<u64>()
        });
        let trusted = if seen.contains(&id) { ground } else { ground & always_ground };
        out.extend([ground & !trusted, bound | trusted, outputs].into_iter().flat_map(halves));
    }
}
