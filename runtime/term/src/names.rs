//! The atoms that every engine has at the same index, so that Rust code can `match` on them.

use crate::atom::Atom;

/// Fixed atoms that start with this cannot be spelt by a program, so it cannot forge the terms they head.
pub const HIDDEN_PREFIX: &str = "$$";

macro_rules! fixed_atoms {
    ($($constant:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant,)* }

        $(#[doc = concat!("`` ", $text, " ``")] pub const $constant: Atom = Atom(Index::$constant as u32);)*

        /// The text of each fixed atom.
        pub const FIXED: &[&str] = &[$($text,)*];
    };
}

fixed_atoms! {
    // The reserved symbols come first.
    NIL = "[]", DICT = "dict",

    CONS = "[|]", DOT = ".", CURLY = "{}", TRUE = "true", FALSE = "false", FAIL = "fail",
    COMMA = ",", SEMICOLON = ";", BAR = "|", ARROW = "->", SOFT_ARROW = "*->", NOT_PROVABLE = "\\+", CUT = "!",
    NECK = ":-", QUERY = "?-", GRAMMAR_ARROW = "-->", COLON = ":", CARET = "^",
    MINUS = "-", PLUS = "+", STAR = "*", SLASH = "/", DOUBLE_SLASH = "//", QUESTION = "?",
    EQUALS = "=", NOT_UNIFIABLE = "\\=", IDENTICAL = "==", NOT_IDENTICAL = "\\==",
    LESS = "<", GREATER = ">", AT_MOST = "=<", AT_LEAST = ">=", EQUAL = "=:=", UNEQUAL = "=\\=", IS = "is",
    BEFORE = "@<", AFTER = "@>", NOT_AFTER = "@=<", NOT_BEFORE = "@>=",
    VAR = "var", NONVAR = "nonvar", ATOM = "atom", NUMBER = "number", ATOMIC = "atomic", COMPOUND = "compound",
    CALLABLE = "callable", INTEGER = "integer", FLOAT = "float", STRING = "string",
    CALL = "call", ONCE = "once", IGNORE = "ignore", NOT = "not", FORALL = "forall", FINDALL = "findall",
    CATCH = "catch", RETRACT = "retract", THROW = "throw", PHRASE = "phrase", ERROR = "error", CONTEXT = "context",
    USER = "user", SYSTEM = "system", MAIN = "main", END_OF_FILE = "end_of_file", NUMBERED_VAR = "$VAR",
    ATT = "att", WAKE = "$wake", INF = "inf", INFINITE = "infinite",
    TERM_EXPANSION = "term_expansion", GOAL_EXPANSION = "goal_expansion",
    SINGLE_SIDED = "=>", IN_CONTEXT = "@",
    DEFINED_AS = ":=", GET = "get", PUT = "put",
    ATTR_UNIFY_HOOK = "attr_unify_hook", RESIDUE = "$residue",

    ALNUM = "alnum", ALPHA = "alpha", CSYM = "csym", CSYMF = "csymf", PROLOG_VAR_START = "prolog_var_start",
    METERED = "$metered", DEPTH = "depth", REACHED = "reached", TALLY = "count", TOTAL = "$total",
    STATISTICS = "statistics", INFERENCES = "inferences", CALL_TIME = "call_time",
    FRAME_ATTRIBUTE = "prolog_frame_attribute", PARENT_GOAL = "parent_goal", CANCEL_HALT = "cancel_halt",
    PROLOG_ATOM_START = "prolog_atom_start", PROLOG_IDENTIFIER_CONTINUE = "prolog_identifier_continue",
    PROLOG_SYMBOL = "prolog_symbol", DECIMAL = "decimal", ASCII = "ascii", WHITE = "white", CNTRL = "cntrl",
    DIGIT = "digit", PRINT = "print", SPACE = "space", GRAPH = "graph", UPPER = "upper", LOWER = "lower",
    PUNCT = "punct", END_OF_LINE = "end_of_line", NEWLINE = "newline", PERIOD = "period", QUOTE = "quote",
    TO_LOWER = "to_lower", TO_UPPER = "to_upper", PAREN = "paren", XDIGIT = "xdigit",

    ARGUMENTS = "$$arguments", LENGTHS = "$$lengths", PLACES = "$$places", CHARACTERS = "$$characters",
    RECORDED = "$record", ABORTED = "$aborted", TRACE = "trace", SPY = "spy",
    FD = "$fd", FD_UNIFIED = "$fd_unified", IN = "in", IN_SET = "in_set", TUPLES_IN = "tuples_in", TASK = "task",
    RANGE = "..", UNION = "\\/", BACKSLASH = "\\", SUP = "sup", HASH = "#",
    FD_EQUAL = "#=", FD_UNEQUAL = "#\\=", FD_LESS = "#<", FD_GREATER = "#>", FD_AT_MOST = "#=<", FD_AT_LEAST = "#>=",
    FD_NOT = "#\\", FD_AND = "#/\\", FD_OR = "#\\/", FD_IMPLIES = "#==>", FD_IMPLIED = "#<==", FD_EQUIVALENT = "#<==>",
    GNU_EQUAL = "#=#", GNU_UNEQUAL = "#\\=#", GNU_LESS = "#<#", GNU_GREATER = "#>#", GNU_AT_MOST = "#=<#",
    GNU_AT_LEAST = "#>=#", GNU_XOR = "##", GNU_NAND = "#\\/\\", GNU_NOR = "#\\\\/", GNU_NOT_IMPLIES = "#\\==>",
    GNU_EQUIVALENT = "#<=>", GNU_NOT_EQUIVALENT = "#\\<=>",
    IS_RANGE = "$range",
    DOLLAR = "$", CALL_CONTINUATION = "call_continuation", CONT = "$cont", DETERMINISTIC = "deterministic",

    FD_HANDLE = "$$fd_handle", FD_COPY = "$$fd_copy",
    FRAME = "$$frame", RESUMPTION = "$$resumption", TUPLE = "$$tuple", SOLVE = "$$solve", CUT_TO = "$$cut",
    SOFT_CUT = "$$soft_cut", BARRIER = "$$barrier", UNDO_SINCE = "$$undo_since", ATTACHED = "$$attached",
    CATCH_SINCE = "$$catch", COUNT = "$$count", QUALIFY = "$$qualify", GRAMMAR_LIST = "$$grammar_list",
    DET = "$$det", HALT_AFTER_HOOKS = "$$halt", DETERMINISTIC_SINCE = "$$deterministic",
    MEMBER = "$$member", GUARDED = "$$guarded",
    BAG_GROUPS = "$$bag_groups", TABLED = "$$tabled", TABLED_EXTREME = "$$tabled_extreme", DELAYS = "$$delays",
    BAG_OPEN = "$$bag_open", BAG_ADD = "$$bag_add", BAG_CLOSE = "$$bag_close",
    RECOVER = "$$recover",
}
