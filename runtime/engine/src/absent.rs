//! The parts of SWI-Prolog that ferrolog lacks, so that an error can name the part and not just a library or predicate.

use ferrolog_term::{Heap, Stop};

/// Something that is not supported. A name that ends in `*` stands for all that start so.
pub struct Absent {
    /// What messages call it.
    pub feature: &'static str,
    /// Its libraries.
    pub libraries: &'static [&'static str],
    /// Its predicates.
    pub predicates: &'static [&'static str],
}

/// All that is known to be missing.
#[rustfmt::skip]
pub const ABSENT: &[Absent] = &[
    Absent {
        feature: "threads",
        libraries: &["thread_pool", "threadutil", "rwlocks"],
        predicates: &["thread_create*", "thread_pool_*", "thread_affinity", "mutex_statistics"],
    },
    Absent {
        feature: "well-founded semantics",
        libraries: &["wfs"],
        predicates: &["undefined", "call_delays", "call_residual_program"],
    },
    Absent {
        feature: "Constraint Handling Rules",
        libraries: &["chr", "chr/*"],
        predicates: &["chr_*", "find_chr_constraint"],
    },
    Absent {
        feature: "constraints over reals, rationals and Booleans",
        libraries: &["clpr", "clpq", "clpb", "clp/clpr", "clp/clpq", "clp/clpb", "simplex"],
        predicates: &[],
    },
    Absent {
        feature: "network libraries",
        libraries: &["http/*", "socket", "ssl", "streampool", "uri", "url", "pengines", "redis", "smtp"],
        predicates: &["http_*", "tcp_*", "udp_*"],
    },
    Absent { feature: "regular expressions", libraries: &["pcre"], predicates: &["re_*"] },
    Absent { feature: "graphics libraries", libraries: &["pce", "pce_*"], predicates: &["pce_*"] },
    Absent {
        feature: "foreign libraries",
        libraries: &["shlib"],
        predicates: &["use_foreign_library", "load_foreign_library", "foreign"],
    },
    Absent { feature: "saved states", libraries: &["qsave"], predicates: &["qsave_program", "qcompile"] },
];

fn find(name: &str, names: fn(&Absent) -> &'static [&'static str]) -> Option<&'static str> {
    let matches = |pattern: &&str| pattern.strip_suffix('*').map_or(*pattern == name, |start| name.starts_with(start));
    ABSENT.iter().find(|absent| names(absent).iter().any(matches)).map(|absent| absent.feature)
}

/// The missing feature that a predicate with this name would belong to.
pub fn of_predicate(name: &str) -> Option<&'static str> {
    find(name, |absent| absent.predicates)
}

/// The missing feature that `library(name)` belongs to.
pub fn of_library(name: &str) -> Option<&'static str> {
    find(name, |absent| absent.libraries)
}

/// Says in the context of an error that a feature is missing, if one is.
pub fn note_absence(heap: &mut Heap, error: Stop, feature: Option<&str>) -> Stop {
    feature.map_or(error, |feature| heap.with_reason(error, &format!("ferrolog does not support {feature}")))
}
