//! Dividing a large program among the modules of one crate. rustc optimises each module on a core of its own.
//!
//! A call from one part to another cannot be inlined, so procedures stay beside those that they call, and a program
//! that builds in a few seconds stays whole.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;

use crate::Plan;
use crate::ir::ProcedureId;

/// The most tokens in a part, give or take a procedure.
const PART: usize = 40_000;

fn size(code: &TokenStream) -> usize {
    let size = |token| if let TokenTree::Group(group) = token { 1 + size(&group.stream()) } else { 1 };
    code.clone().into_iter().map(size).sum()
}

/// The items that hold `functions`, which are those of each procedure that has code, in order.
pub(super) fn divide(plan: &Plan, functions: &[TokenStream]) -> TokenStream {
    let sizes: FxHashMap<ProcedureId, usize> =
        plan.analysis.with_code().zip(functions).map(|(id, code)| (id, size(code))).collect();
    let total: usize = sizes.values().sum();
    if total <= PART {
        return quote!(#(#functions)*);
    }
    // An even number keeps two cores busy to the end.
    let count = total.div_ceil(PART).next_multiple_of(2);
    let (mut part_of, mut before) = (FxHashMap::default(), 0);
    for &id in plan.graph.components.iter().flatten().filter(|id| sizes.contains_key(id)) {
        part_of.insert(id, before * count / total);
        before += sizes[&id];
    }
    let mut parts = vec![TokenStream::new(); count];
    plan.analysis.with_code().zip(functions).for_each(|(id, code)| parts[part_of[&id]].extend(code.clone()));
    let names: Vec<_> = (1..=count).map(|number| format_ident!("part_{number}")).collect();
    quote!(#(pub use #names::*; mod #names { use super::*; #parts })*)
}
