//! Prolog inside Rust, compiled to native code.
