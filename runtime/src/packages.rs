//! The libraries that come with ferrolog, and the packages that they are in.
//!
//! A library is *standard* if the runtime may call it unasked, as it does to print a message, or if a standard library
//! may. Every other is in a package, which a compiled program carries only if it can reach it.

use ferrolog_engine::package::{Library, Package};

/// The libraries of these names. Those after the semicolon are not autoloaded.
macro_rules! libraries {
    ($($open:literal),* $(,)? $(; $($closed:literal),* $(,)?)?) => {
        &[
            $(Library { name: $open, text: include_str!(concat!("../library/", $open, ".pl")), autoload: true },)*
            $($(Library { name: $closed, text: include_str!(concat!("../library/", $closed, ".pl")), autoload: false },)*)?
        ]
    };
}

/// A package with these fields. Each is a static of its own, so that the linker can drop it.
macro_rules! package {
    ($name:literal) => {
        package!($name, libraries: libraries![$name])
    };
    ($name:literal, $($(#[$condition:meta])* $field:ident: $value:expr),* $(,)?) => {{
        static PACKAGE: Package = Package {
            $($(#[$condition])* $field: $value,)*
            needs_feature: !stringify!($($($condition)*)*).is_empty(),
            ..Package::named($name)
        };
        &PACKAGE
    }};
}

/// The libraries that every machine has.
pub(crate) const STANDARD_LIBRARIES: &[Library] = libraries![
    "aggregate",
    "apply",
    "assoc",
    "charsio",
    "dcg/basics",
    "debug",
    "dif",
    "error",
    "filesex",
    "freeze",
    "gensym",
    "listing",
    "lists",
    "messages",
    "nb_set",
    "occurs",
    "option",
    "ordsets",
    "pairs",
    "readutil",
    "solution_sequences",
    "sort",
    "statistics",
    "system/answers",
    "system/chunks",
    "system/numbers",
    "system/records",
    "system/limits",
    "system/residue",
    "system/settings",
    "system/wildcards",
    "when",
    "yall",
    ;
    "system/counting",
];

/// Every package. One that is given only a name holds the library of that name, which is autoloaded.
pub const ALL: &[&Package] = &[
    package!("ansi_term"),
    package!("arithmetic"),
    package!("backcomp"),
    package!("base32"),
    package!("base64"),
    package!("broadcast"),
    package!(
        "chr",
        libraries: libraries![;
            "chr", "chr/chr_runtime", "chr/generate", "chr/guards", "chr/history", "chr/plan", "chr/store",
            "chr/syntax", "chr/tables", "chr/terms", "chr/types", "chr/variables",
        ],
        expanders: &["chr"],
    ),
    package!("csv", libraries: libraries!["csv"; "csv/faults"]),
    package!("ctypes"),
    package!("date", libraries: libraries!["date"; "date/parsing"], builtins: &[ferrolog_builtins::TIME_ZONES]),
    package!("dcg/high_order"),
    package!(
        "debugger",
        #[cfg(feature = "debugger")]
        builtins: &[ferrolog_debugger::TOPICS],
        #[cfg(feature = "debugger")]
        tracer: Some(ferrolog_debugger::HOOKS),
    ),
    package!("dicts"),
    package!("digests", libraries: libraries!["md5"], #[cfg(feature = "system")] builtins: &[ferrolog_system::DIGESTS]),
    package!("fastrw"),
    package!("gnu/extras"),
    package!("gnu/globals"),
    package!("gnu/text"),
    package!("hashes", libraries: libraries!["crypto", "sha", "uuid"], #[cfg(feature = "system")] builtins: &[ferrolog_system::HASHES]),
    package!("hashtable"),
    package!("heaps"),
    package!("intercept"),
    package!(
        "json",
        libraries: libraries!["json"],
        #[cfg(feature = "formats")]
        builtins: &[ferrolog_formats::JSON],
    ),
    package!("json_convert", libraries: libraries![; "json_convert"], expanders: &["json_convert"]),
    package!("lazy_lists", libraries: libraries!["lazy_lists"], expanders: &["lazy_lists"]),
    package!("main"),
    package!("memfile", libraries: libraries!["memfile"], #[cfg(feature = "system")] builtins: &[ferrolog_system::MEMORY_FILES]),
    package!("modules"),
    package!("nb_rbtrees"),
    package!("operators"),
    package!("optparse"),
    package!("oset"),
    package!("pcre", libraries: libraries!["pcre"], #[cfg(feature = "pcre")] builtins: &[ferrolog_pcre::TOPICS]),
    package!("persistency", libraries: libraries!["persistency"], expanders: &["persistency"]),
    package!("plunit"),
    package!("porter_stem"),
    package!("portray_text", libraries: libraries!["portray_text"], expanders: &["portray_text"]),
    package!("pprint"),
    package!("process", libraries: libraries!["process"], #[cfg(feature = "system")] builtins: &[ferrolog_system::PROCESSES]),
    package!(
        "profiler",
        libraries: libraries!["prolog_profile"],
        #[cfg(feature = "profiler")]
        builtins: &[ferrolog_profiler::TOPICS],
    ),
    package!("prolog_code"),
    package!("prolog_stack"),
    package!("pure_input"),
    package!("quasi_quotations"),
    package!("quintus"),
    package!("random"),
    package!("rbtrees"),
    package!("readline"),
    package!("readln"),
    package!("record", libraries: libraries!["record"], expanders: &["record"]),
    package!("sandbox", libraries: libraries!["sandbox"], builtins: &[ferrolog_builtins::SAFETY]),
    package!("settings", libraries: libraries!["settings"], expanders: &["settings"]),
    package!("sgml"),
    package!("strings"),
    package!("system/dwim"),
    package!("system/events"),
    package!("system/reading"),
    package!("system/licenses"),
    package!("system/rules"),
    package!("system/source_state"),
    package!("system/sources"),
    package!("system/sundries"),
    package!("system/timing"),
    package!(
        "tabling",
        libraries: libraries!["increval", "system/negation", "tables", "wfs"],
        #[cfg(feature = "tabling")]
        builtins: &[ferrolog_tabling::TOPICS],
        #[cfg(feature = "tabling")]
        tabling: Some(ferrolog_tabling::HOOKS),
    ),
    package!("terms"),
    package!("thread", libraries: libraries!["thread"], #[cfg(feature = "parallel")] builtins: &[ferrolog_parallel::TOPICS]),
    package!("threads", libraries: libraries!["system/threads"], builtins: &[ferrolog_builtins::THREADS]),
    package!("time"),
    package!("ugraphs"),
    package!("uri"),
    package!("url"),
    package!("utf8"),
    package!("varnumbers"),
    package!("writef"),
    package!(
        "yaml",
        libraries: libraries!["yaml"; "yaml/scalars", "yaml/write"],
        #[cfg(feature = "formats")]
        builtins: &[ferrolog_formats::YAML],
    ),
    package!(
        "constraints",
        libraries: libraries!["gnu/fd"; "bounds", "clpfd", "clpfd/globals", "clpfd/sets"],
        #[cfg(feature = "constraints")]
        builtins: &[ferrolog_constraints::TOPICS],
        #[cfg(feature = "constraints")]
        solver: Some(ferrolog_constraints::HOOKS),
    ),
    package!(
        "toplevel",
        #[cfg(feature = "toplevel")]
        builtins: &[ferrolog_toplevel::TOPICS],
        #[cfg(feature = "toplevel")]
        toplevel: Some(ferrolog_toplevel::toplevel),
    ),
];

/// The package of this name. Generated code asks in a constant, so that it refers to no other package.
pub const fn named(name: &str) -> &'static Package {
    let mut position = 0;
    while !ALL[position].name.eq_ignore_ascii_case(name) {
        position += 1;
    }
    ALL[position]
}
