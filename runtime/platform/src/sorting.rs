//! A sort that is compiled once for all types, as the C library's `qsort` is.
//!
//! Each use of `slice::sort` compiles to several kilobytes of its own, which a first build has to wait for. These
//! functions are slower, and are for code that seldom runs or has few items.

use std::cmp::Ordering;

/// Sorts `items`, and keeps the order of those that are equal.
pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

/// Sorts `items` by `key`, and keeps the order of those whose keys are equal.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// Sorts `items` by `compare`, and keeps the order of those that are equal.
pub fn sort_by<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let mut sources = sorted_positions(items.len(), &mut |a, b| compare(&items[a], &items[b]));
    // Each cycle of the permutation is followed once. A position that has its item becomes its own source.
    for start in 0..items.len() {
        let mut position = start;
        loop {
            let source = std::mem::replace(&mut sources[position], position);
            if source == start {
                break;
            }
            items.swap(position, source);
            position = source;
        }
    }
}

fn sorted_positions(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

#[test]
fn it_agrees_with_the_standard_sort() {
    for code in 0..4_u32.pow(6) {
        for length in 0..=6 {
            let mut items: Vec<(u32, u32)> = (0..length).map(|place| (code >> (2 * place) & 3, place)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|&(key, _)| key);
            sort_by(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected);
        }
    }
}
