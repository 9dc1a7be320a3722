//! Names for the variables of a term, which depend on whether they occur more than once.

use ferrolog_term::{CycleGuard, Heap, Term};
use rustc_hash::FxHashMap;

/// The name of the variable that `'$VAR'(number)` stands for: `A` to `Z`, then `A1` and so on.
pub fn variable_letters(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.to_string() } else { format!("{letter}{}", number / 26) }
}

/// The variables of some dereferenced terms in order of first occurrence, each with whether it occurs again.
/// Compounds that are `opaque` are not looked into.
pub fn occurrences(heap: &Heap, mut waiting: Vec<Term>, opaque: impl Fn(Term) -> bool) -> Vec<(Term, bool)> {
    let (mut found, mut positions, mut guard) = (Vec::new(), FxHashMap::default(), CycleGuard::new(heap));
    waiting.reverse();
    // A shared compound is entered at least twice, which is enough to meet each of its variables twice.
    while let Some(part) = waiting.pop() {
        if part.is_var() {
            match *positions.entry(part).or_insert(found.len()) {
                position if position == found.len() => found.push((part, false)),
                position => found[position].1 = true,
            }
        } else if part.is_compound() && !opaque(part) && (guard.enter((part, 1)) || guard.enter((part, 2))) {
            waiting.extend(part.arguments().rev());
        }
    }
    found
}

/// Names the variables of a term `A`, `B` and so on, and those that occur once `_`.
pub fn lettered_variables(heap: &Heap, term: Term) -> FxHashMap<Term, String> {
    let mut letters = (0..).map(variable_letters);
    let named = |(variable, is_repeated): (Term, bool)| {
        (variable, is_repeated.then(|| letters.next()).flatten().unwrap_or_else(|| "_".to_owned()))
    };
    occurrences(heap, vec![term.deref()], |_| false).into_iter().map(named).collect()
}
