//! The Prolog-to-Rust compiler.
