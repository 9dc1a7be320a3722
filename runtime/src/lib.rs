//! The machine, interpreter and built-in predicates of ferrolog.
