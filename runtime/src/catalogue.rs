//! The libraries that are written in Prolog.

use ferrolog_loader::Library;

macro_rules! libraries {
    (autoload: [$($open:literal,)*], explicit: [$($closed:literal,)*],) => {
        &[
            $(Library { name: $open, text: include_str!(concat!("../library/", $open, ".pl")), autoload: true },)*
            $(Library { name: $closed, text: include_str!(concat!("../library/", $closed, ".pl")), autoload: false },)*
        ]
    };
}

/// Each library that comes with ferrolog.
pub const LIBRARIES: &[Library] = libraries! {
    autoload: [
        "aggregate",
        "ansi_term",
        "apply",
        "arithmetic",
        "assoc",
        "backcomp",
        "broadcast",
        "charsio",
        "csv",
        "ctypes",
        "date",
        "dcg/basics",
        "dcg/high_order",
        "debug",
        "dif",
        "error",
        "filesex",
        "freeze",
        "gensym",
        "gnu/extras",
        "gnu/fd",
        "gnu/globals",
        "gnu/text",
        "hashtable",
        "heaps",
        "listing",
        "lists",
        "main",
        "md5",
        "messages",
        "nb_set",
        "occurs",
        "option",
        "ordsets",
        "pairs",
        "plunit",
        "pprint",
        "pure_input",
        "quintus",
        "random",
        "rbtrees",
        "readutil",
        "solution_sequences",
        "sort",
        "statistics",
        "system/chunks",
        "system/numbers",
        "system/records",
        "system/limits",
        "system/residue",
        "system/settings",
        "system/wildcards",
        "terms",
        "time",
        "ugraphs",
        "utf8",
        "varnumbers",
        "when",
        "writef",
        "yall",
    ],
    explicit: [
        "bounds",
        "clpfd",
        "clpfd/globals",
        "clpfd/sets",
        "csv/faults",
        "system/counting",
    ],
};
