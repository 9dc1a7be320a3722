//! All that ferrolog's runtime asks of the operating system, the C library and the processor beyond Rust's standard
//! library. A port to another target starts here. It also has the [`sorting`] that all layers share. This crate must not
//! know of Prolog.
//!
//! Each call of the C library is given only buffers that outlive it, and keeps no pointer to them.
#![allow(unsafe_code)]

pub mod children;
pub mod files;
pub mod fork;
pub mod interrupt;
pub mod memory;
pub mod process;
pub mod signal;
pub mod sorting;
pub mod stack;
pub mod terminal;
