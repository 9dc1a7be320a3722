//! Translates the libraries to Rust, which `src/lib.rs` includes.

use std::path::PathBuf;

use ferrolog_compiler::precompiled::{Wanted, compile};

/// The libraries that programs spend time in, and the calls that they mostly make.
///
/// A predicate that is not listed here, or reached from one that is, stays interpreted when it is called by name. Such a
/// call can seldom show that a variable is new, so each predicate needs a mode without `-`. A mode that is missing costs
/// a program only its own copy. One that is added costs every first use of the library.
const WANTED: &[Wanted] = &[
    (
        "lists",
        "append(+?,?,?-) append(+,-,?) append(?,-,?-) append(-,?-,?) append(+?,?-)
         member(?-,+?) select(?-,?,?-) selectchk(?,?,?-) select(?,?,?,?) delete(+,?,?-) nextto(?,?,?)
         nth0(?,?,?-) nth1(?,?,?-) nth0(-,?,?-) nth1(-,?,?-) nth0(?,?,?,?) nth1(?,?,?,?)
         last(+?,?-) reverse(+?,?-) same_length(+?,?) permutation(?,?) flatten(?,?-) clumped(+,?) numlist(?,?,?-)
         sum_list(+?,?-) max_list(+?,?-) min_list(+?,?-) list_to_set(?,?)
         intersection(+?,?,?-) subtract(+?,?,?-) union(+?,?,?-) subset(+?,?)",
    ),
    (
        "apply",
        "maplist(?,?) maplist(?,?,?) maplist(?,?,?,?) foldl(?,?,?,?) foldl(?,?,?,?,?)
         include(?,?,?) exclude(?,?,?) partition(?,?,?,?) convlist(?,?,?)",
    ),
    (
        "pairs",
        "pairs_keys_values(+,?,?) pairs_keys_values(+,-,-) pairs_keys_values(?-,+,?)
         pairs_keys(+?,?-) pairs_values(+?,?-) group_pairs_by_key(+,?-)",
    ),
    (
        "ordsets",
        "is_ordset(?) ord_memberchk(?,+) ord_add_element(+,?,?-) ord_del_element(+,?,?-) ord_subset(+,+)
         ord_disjoint(+,+) ord_intersection(+,+,?-) ord_subtract(+,+,?-) ord_union(+,+,?-)",
    ),
    (
        "assoc",
        "get_assoc(?,+,?-) put_assoc(?,+,?,?-) del_assoc(?,+,?,?) gen_assoc(?,+,?)
         list_to_assoc(+,?) assoc_to_list(+,?-)",
    ),
    (
        "rbtrees",
        "rb_lookup(?,?-,+) rb_insert(+,?,?,?-) rb_insert_new(+,?,?,?) rb_update(+,?,?,?)
         rb_delete(+,?,?) rb_in(?,?,+) rb_visit(+,?)",
    ),
    ("heaps", "add_to_heap(+,?,?,?-) get_from_heap(+,?,?,?) get_from_heap(+,-,-,-)"),
    ("aggregate", "aggregate_all(?,?,?) check_template(+) step(+,?,-) unquantified(+,-) summarise(+,+,?-)"),
    ("occurs", "sub_term(?-,?) contains_var(?,?)"),
    (
        "dcg/basics",
        "blank(?,?-) blanks(?,?-) white(?,?-) whites(?,?-) digit(?,?,?) digit(-,?,-) digits(?,?,?) digits(-,?,-)
         integer(?,?,?) string(?,?,?) string(-,?,-) string_without(?,?,?,?) string_without(?,-,?,-)",
    ),
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    std::fs::write(folder.join("libraries.rs"), compile(WANTED).to_string()).expect("OUT_DIR can be written");
}
