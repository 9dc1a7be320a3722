//! Making a program that goes wrong as small as it can be.

use std::collections::BTreeSet;

use crate::compare::{Judge, Stage, Verdict, Way};
use crate::text::Program;

/// The number of stretches into which the parts of a large program are first divided.
const STRETCHES: usize = 24;

/// Leaves out parts of a program for as long as it goes wrong at the same stage. There is no result if the program goes
/// wrong only beside the others in its file.
pub fn shrink(mut program: Program, stage: Stage) -> Option<Program> {
    let judge = match stage {
        Stage::Built => Judge::new(&Way::COMPILED),
        Stage::Interpreted => Judge::new(&Way::COMPILED[..1]),
        Stage::Run(way) => Judge::new(&[way]),
    };
    let still_wrong = |program: &Program, cuts: &[BTreeSet<usize>]| -> Vec<bool> {
        let files: Vec<_> = cuts.iter().map(|cut| vec![program.without(cut)]).collect();
        let is_same = |verdict| matches!(verdict, Verdict::Fault { stage: other, .. } if other == stage);
        files.chunks(STRETCHES).flat_map(|files| judge.verdicts(files)).map(is_same).collect()
    };
    if still_wrong(&program, &[BTreeSet::new()]) == [false] {
        return None;
    }
    let mut length = program.parts().div_ceil(STRETCHES).max(1);
    loop {
        // Each stretch is tried alone, and then as many of the spare ones together as can go.
        let parts = Vec::from_iter(0..program.parts());
        let stretches: Vec<BTreeSet<usize>> =
            parts.chunks(length).map(|parts| parts.iter().copied().collect()).collect();
        let tried = stretches.iter().zip(still_wrong(&program, &stretches));
        let spare: Vec<_> = tried.filter_map(|(stretch, is_wrong)| is_wrong.then_some(stretch)).collect();
        let counts =
            std::iter::successors(Some(spare.len()), |count| Some(count * 2 / 3)).take_while(|&count| count > 0);
        let cuts: Vec<BTreeSet<usize>> =
            counts.map(|count| spare[..count].iter().copied().flatten().copied().collect()).collect();
        match cuts.iter().zip(still_wrong(&program, &cuts)).find(|(_, is_wrong)| *is_wrong) {
            Some((cut, _)) => program = program.without(cut),
            None if length == 1 => return Some(program),
            None => {}
        }
        length = length.div_ceil(2);
    }
}
