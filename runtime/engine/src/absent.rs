//! The parts of SWI-Prolog that ferrolog lacks, so that an error can name the part and not just a library or predicate.

/// Something that is not supported. A name that ends in `*` stands for all that start so.
pub struct Absent {
    /// What messages call it.
    pub feature: &'static str,
    /// Its libraries.
    pub libraries: &'static [&'static str],
    /// Its predicates.
    pub predicates: &'static [&'static str],
}

/// The feature of libraries that are written in C.
pub const FOREIGN: &str = "foreign libraries";

/// All that is known to be missing.
#[rustfmt::skip]
pub const ABSENT: &[Absent] = &[
    Absent {
        feature: "threads",
        libraries: &["thread_pool", "threadutil", "rwlocks"],
        predicates: &["thread_create*", "thread_pool_*", "thread_affinity", "mutex_statistics"],
    },
    Absent {
        feature: "restraints on tables",
        libraries: &[],
        predicates: &["answer_count_restraint", "radial_restraint"],
    },
    Absent { feature: "the tracer of CHR", libraries: &[], predicates: &["chr_trace", "chr_notrace", "chr_leash"] },
    Absent {
        feature: "network libraries",
        libraries: &[
            "http/http_*", "http/thread_httpd", "http/websocket", "http/hub", "http/ax", "http/yadis", "http/graphql",
            "http/jquery", "socket", "ssl", "streampool", "pengines*", "redis*", "smtp", "stomp", "paxos", "mqi", "cgi",
            "saml", "udp_broadcast", "tipc/*", "prolog_server", "doc_http", "www_browser", "semweb/sparql_client",
            "semweb/rdf_http_plugin",
        ],
        predicates: &["http_*", "tcp_*", "udp_*", "ssl_*", "pengine_*"],
    },
    Absent { feature: "regular expressions without its Cargo feature `pcre`", libraries: &[], predicates: &["$re_*"] },
    Absent { feature: "the configuration of PCRE", libraries: &[], predicates: &["re_config"] },
    Absent {
        feature: "ciphers, signatures, password hashes and hashing streams",
        libraries: &[],
        predicates: &[
            "crypto_data_encrypt", "crypto_data_decrypt", "crypto_password_hash", "crypto_open_hash_stream",
            "crypto_stream_hash", "crypto_curve_*", "crypto_name_curve", "crypto_generate_prime", "crypto_is_prime",
            "crypto_modular_inverse", "rsa_*", "ecdsa_*",
        ],
    },
    Absent { feature: "graphics libraries", libraries: &["pce", "pce_*", "gui_tracer", "rdf_diagram"], predicates: &["pce_*"] },
    Absent {
        feature: FOREIGN,
        libraries: &[
            "shlib", "qpforeign", "archive", "bdb", "crypt", "double_metaphone", "hash_stream", "isub", "janus", "jpl",
            "mallocinfo", "odbc", "pdt_console", "prolog_stream", "rlimit", "sched", "snowball", "streaminfo",
            "sweep_link", "syslog", "table", "table_util", "uid", "unicode", "unix", "xmldsig", "xmlenc", "zlib",
            "semweb/rdf_db", "semweb/rdf11*", "semweb/rdf_ntriples", "semweb/rdf_turtle", "semweb/turtle",
        ],
        predicates: &[
            "use_foreign_library", "load_foreign_library", "foreign", "open_shared_object", "close_shared_object",
            "call_shared_object_function",
        ],
    },
    Absent { feature: "saved states", libraries: &["qsave"], predicates: &["qsave_program", "qcompile", "initialize"] },
    Absent {
        feature: "queries of the dependency graph of tables",
        libraries: &[],
        predicates: &["incr_directly_depends", "incr_trans_depends"],
    },
    Absent { feature: "goals that run on backtracking", libraries: &[], predicates: &["undo"] },
    Absent {
        feature: "predicate wrappers",
        libraries: &["prolog_wrap"],
        predicates: &["wrap_predicate", "unwrap_predicate", "current_predicate_wrapper"],
    },
    Absent {
        feature: "the installing of packs",
        libraries: &["prolog_pack", "prolog_install", "build/*"],
        predicates: &["pack_install", "pack_remove", "pack_upgrade", "pack_rebuild"],
    },
    Absent {
        feature: "the making of autoload indexes",
        libraries: &[],
        predicates: &["autoload_path", "make_library_index", "reload_library_index"],
    },
    Absent { feature: "file names that are IRIs", libraries: &[], predicates: &["register_iri_scheme"] },
    Absent {
        feature: "the parsing of XML and HTML",
        libraries: &["rdf", "semweb/rdfa"],
        predicates: &[
            "load_html", "load_html_file", "load_xml", "load_xml_file", "load_sgml", "load_sgml_file", "load_structure",
            "load_dtd", "dtd", "dtd_property", "new_dtd", "new_sgml_parser", "sgml_parse",
        ],
    },
    Absent { feature: "the processing of documentation", libraries: &["pldoc/*", "doc_files", "doc_latex"], predicates: &[] },
    Absent { feature: "zip archives", libraries: &["zip"], predicates: &["zip_*", "zipper_*"] },
    Absent { feature: "logs of the terminal", libraries: &[], predicates: &["protocol", "protocola", "protocolling", "noprotocol"] },
    Absent {
        feature: "terminal capabilities and consoles",
        libraries: &["tty"],
        predicates: &["tty_get_capability", "tty_goto", "tty_put", "open_xterm", "set_system_IO", "read_term_with_history"],
    },
    Absent { feature: "coverage analysis", libraries: &["test_cover", "prolog_coverage"], predicates: &["show_coverage"] },
    Absent {
        feature: "checks of predicate options",
        libraries: &["predicate_options"],
        predicates: &["predicate_option_*", "check_predicate_option*", "current_predicate_option*"],
    },
    Absent {
        feature: "the controls of SWI-Prolog's own implementation",
        libraries: &["vm", "prolog_jiti", "prolog_breakpoints", "prolog_trace", "check_installation"],
        predicates: &[
            "<meta-call>", "malloc_property", "set_malloc", "prolog_alert_signal", "prolog_debug", "prolog_nodebug",
            "prolog_interrupt", "prolog_skip_frame", "prolog_skip_level", "verbose_expansion", "start_tabling",
            "start_abstract_tabling", "start_moded_tabling", "start_subsumptive_tabling",
        ],
    },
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
