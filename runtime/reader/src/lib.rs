//! The Prolog reader of ferrolog.
