//! The flags that a program starts with. Any other that it sets is a value of its own, which nothing else looks at.

use super::{Dialect, OccursCheck, OnMessage, Unknown};

/// The values that a flag may be set to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// None.
    ReadOnly,
    /// Only the one that it has: ferrolog lacks what another would ask for.
    Fixed,
    /// Only these, which mean the same here.
    Among(&'static [&'static str]),
    /// Only `infinite`, which leaves it without a value: ferrolog lacks the limit that it sets.
    Absent,
    /// True or false.
    Switch,
    /// One of these atoms.
    OneOf(&'static [&'static str]),
    /// Any atom.
    Atom,
    /// Any integer.
    Integer,
    /// Any number.
    Float,
    /// Any ground term.
    Any,
}

/// The values of the flag `unknown`.
pub const UNKNOWN: &[(&str, Unknown)] =
    &[("error", Unknown::Error), ("fail", Unknown::Fail), ("warning", Unknown::Warning)];
/// The values of the flag `occurs_check`.
pub const OCCURS_CHECKS: &[(&str, OccursCheck)] =
    &[("false", OccursCheck::Off), ("true", OccursCheck::Fail), ("error", OccursCheck::Error)];
/// The values of the flag `dialect`.
pub const DIALECTS: &[(&str, Dialect)] =
    &[("swi", Dialect::Swi), ("swi", Dialect::Traditional), ("iso", Dialect::Iso), ("gprolog", Dialect::Gnu)];
/// The values of the flags `on_error` and `on_warning`.
pub const REACTIONS: &[(&str, OnMessage)] =
    &[("print", OnMessage::Print), ("halt", OnMessage::Halt), ("status", OnMessage::Status)];

/// The values of the option `type` of `create_prolog_flag/3`.
pub const TYPES: &[(&str, Kind)] = &[
    ("boolean", Kind::Switch),
    ("atom", Kind::Atom),
    ("integer", Kind::Integer),
    ("float", Kind::Float),
    ("term", Kind::Any),
];

/// Name, kind and first value. A flag without a value here gets it from the runtime.
pub const FLAGS: &[(&str, Kind, &str)] = &[
    ("bounded", Kind::ReadOnly, "false"),
    ("max_integer", Kind::ReadOnly, "9223372036854775807"),
    ("min_integer", Kind::ReadOnly, "-9223372036854775808"),
    ("integer_rounding_function", Kind::ReadOnly, "toward_zero"),
    ("char_conversion", Kind::Switch, ""),
    ("debug", Kind::Switch, ""),
    ("max_arity", Kind::ReadOnly, ""),
    ("unknown", Kind::OneOf(&["error", "fail", "warning"]), ""),
    ("double_quotes", Kind::OneOf(&["codes", "chars", "atom", "string"]), ""),
    ("back_quotes", Kind::OneOf(&["codes", "chars", "atom", "string", "symbol_char"]), ""),
    ("character_escapes", Kind::Switch, ""),
    ("var_prefix", Kind::Switch, ""),
    ("allow_variable_name_as_functor", Kind::Switch, ""),
    ("iso", Kind::Switch, ""),
    ("argv", Kind::Any, ""),
    ("os_argv", Kind::Any, ""),
    ("executable", Kind::ReadOnly, ""),
    ("pid", Kind::ReadOnly, ""),
    ("cpu_count", Kind::Integer, ""),
    ("tmp_dir", Kind::Atom, ""),
    ("arch", Kind::ReadOnly, ""),
    ("dialect", Kind::ReadOnly, ""),
    ("traditional", Kind::ReadOnly, ""),
    ("emulated_dialect", Kind::ReadOnly, ""),
    ("quasi_quotations", Kind::Fixed, "true"),
    ("stack_limit", Kind::Integer, ""),
    ("table_space", Kind::Integer, ""),
    ("program_space_limit", Kind::Integer, ""),
    ("max_procedure_arity", Kind::ReadOnly, ""),
    ("max_tagged_integer", Kind::ReadOnly, ""),
    ("min_tagged_integer", Kind::ReadOnly, ""),
    // Programs ask for the version to learn which of SWI-Prolog's features they may use.
    ("version", Kind::ReadOnly, "90004"),
    ("version_data", Kind::ReadOnly, "swi(9,0,4,[])"),
    ("ferrolog_version", Kind::ReadOnly, concat!("'", env!("CARGO_PKG_VERSION"), "'")),
    ("address_bits", Kind::ReadOnly, "64"),
    ("max_char_code", Kind::ReadOnly, "0x10ffff"),
    ("float_max", Kind::ReadOnly, "1.7976931348623157e308"),
    ("float_max_integer", Kind::ReadOnly, "9007199254740992.0"),
    ("float_min", Kind::ReadOnly, "2.2250738585072014e-308"),
    ("unix", Kind::ReadOnly, "true"),
    ("threads", Kind::Fixed, "false"),
    ("occurs_check", Kind::OneOf(&["false", "true", "error"]), ""),
    ("prefer_rationals", Kind::Switch, "false"),
    ("character_escapes_unicode", Kind::Fixed, "true"),
    ("rational_syntax", Kind::OneOf(&["compatibility", "natural"]), ""),
    ("allow_dot_in_atom", Kind::Fixed, "false"),
    ("file_name_variables", Kind::Fixed, "false"),
    ("file_name_case_handling", Kind::Among(&["case_sensitive", "case_preserving"]), "case_preserving"),
    ("fileerrors", Kind::Switch, "true"),
    ("heartbeat", Kind::Fixed, "0"),
    ("sandboxed_load", Kind::Fixed, "false"),
    ("toplevel_mode", Kind::Fixed, "backtracking"),
    ("write_attributes", Kind::Fixed, "ignore"),
    ("stream_type_check", Kind::Among(&["false", "loose"]), "loose"),
    ("max_answers_for_subgoal", Kind::Absent, ""),
    ("max_table_answer_size", Kind::Absent, ""),
    ("max_table_subgoal_size", Kind::Absent, ""),
    ("max_answers_for_subgoal_action", Kind::OneOf(&["error", "bounded_rationality", "suspend"]), "error"),
    ("max_table_answer_size_action", Kind::OneOf(&["error", "bounded_rationality", "suspend", "fail"]), "error"),
    ("max_table_subgoal_size_action", Kind::OneOf(&["error", "abstract", "suspend"]), "error"),
    ("max_integer_size", Kind::Absent, ""),
    ("max_rational_size", Kind::Any, ""),
    ("max_rational_size_action", Kind::OneOf(&["error", "float"]), "error"),
    ("toplevel_goal", Kind::Among(&["default", "halt"]), "default"),
    ("float_overflow", Kind::OneOf(&["error", "infinity"]), "error"),
    ("float_zero_div", Kind::OneOf(&["error", "infinity"]), "error"),
    ("float_undefined", Kind::OneOf(&["error", "nan"]), "error"),
    ("float_underflow", Kind::OneOf(&["error", "ignore"]), "ignore"),
    ("float_rounding", Kind::OneOf(&["to_nearest", "to_positive", "to_negative", "to_zero"]), "to_nearest"),
    ("encoding", Kind::Atom, ""),
    ("float_format", Kind::Atom, "''"),
    ("color_term", Kind::Switch, ""),
    ("hyperlink_term", Kind::Switch, "false"),
    ("verbose", Kind::Atom, "normal"),
    ("verbose_load", Kind::Atom, "silent"),
    ("on_error", Kind::OneOf(&["print", "halt", "status"]), ""),
    ("on_warning", Kind::OneOf(&["print", "halt", "status"]), ""),
    ("determinism_error", Kind::OneOf(&["error", "warning", "silent"]), "error"),
    ("warn_override_implicit_import", Kind::Switch, "true"),
    ("access_level", Kind::OneOf(&["user", "system"]), "user"),
    ("user_flags", Kind::OneOf(&["silent", "warning", "error"]), "silent"),
    ("posix_shell", Kind::Atom, "'/bin/sh'"),
    ("autoload", Kind::Atom, "true"),
    ("table_incremental", Kind::Switch, "false"),
    ("table_subsumptive", Kind::Switch, "false"),
    ("toplevel_list_wfs_residual_program", Kind::Switch, "true"),
    ("gc", Kind::Switch, "true"),
    ("last_call_optimisation", Kind::Switch, "true"),
    ("optimise", Kind::Switch, ""),
    ("optimise_debug", Kind::OneOf(&["default", "true", "false"]), "default"),
    ("generate_debug_info", Kind::Switch, "true"),
    ("protect_static_code", Kind::Switch, "false"),
    ("xref", Kind::Switch, "false"),
    ("print_write_options", Kind::Any, "[portray(true),quoted(true),numbervars(true)]"),
    ("answer_write_options", Kind::Any, "[quoted(true),portray(true),max_depth(10),spacing(next_argument)]"),
    ("debugger_write_options", Kind::Any, "[quoted(true),portray(true),max_depth(10),spacing(next_argument)]"),
];

/// GNU Prolog's switches for its warnings, which programs written for it turn off.
pub const GNU_SWITCHES: &[&str] = &["singleton_warning", "suspicious_warning", "multifile_warning", "strict_iso"];
