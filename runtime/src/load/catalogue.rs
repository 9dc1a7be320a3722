//! The libraries that are written in Prolog.

/// A library's name in `library(Name)`, and its text, which starts with its `module/2` directive.
pub(super) struct Library {
    pub(super) name: &'static str,
    pub(super) text: &'static str,
    /// Whether its exports can be called without `use_module/1`.
    pub(super) autoload: bool,
}

macro_rules! libraries {
    (autoload: [$($open:literal,)*], explicit: [$($closed:literal,)*],) => {
        &[
            $(Library { name: $open, text: include_str!(concat!("../../library/", $open, ".pl")), autoload: true },)*
            $(Library { name: $closed, text: include_str!(concat!("../../library/", $closed, ".pl")), autoload: false },)*
        ]
    };
}

pub(super) const LIBRARIES: &[Library] = libraries! {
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

/// The predicates that a library has here, and that SWI-Prolog has elsewhere or not at all. They are loaded on demand, and
/// importing the whole library does not bring them, so that they clash with no import of the program's.
#[rustfmt::skip]
pub(super) const GUESTS: &[(&str, &[usize])] = &[
    ("absolute_file_name", &[3]), ("ensure_directory", &[1]), ("maplist", &[6, 7]),
    ("date_time_stamp", &[2]), ("format_time", &[3, 4]), ("stamp_date_time", &[3]),
    ("format_to_codes", &[3, 4]), ("open_codes_stream", &[2]), ("read_from_codes", &[2]),
    ("read_term_from_codes", &[3]), ("with_output_to_codes", &[2, 3]), ("write_to_codes", &[2, 3]),
];

/// Libraries of other systems whose predicates are built in here, or that only tune those systems.
pub(super) const BUILT_IN: &[&str] = &[
    "apply_macros",
    "between",
    "codesio",
    "dcgs",
    "edinburgh",
    "editline",
    "format",
    "iso_ext",
    "make",
    "pio",
    "pldoc",
    "prolog_autoload",
    "prolog_stack",
    "readline",
    "strings",
    "system",
    "tabling",
];
