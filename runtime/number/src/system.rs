//! What the C library has and Rust's standard library lacks, or computes less accurately.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::time::Duration;

// SAFETY: these are the C signatures. Each function accepts any double, and `lgamma_r` writes only through `sign`.
unsafe extern "C" {
    pub(crate) safe fn acosh(x: f64) -> f64;
    pub(crate) safe fn asinh(x: f64) -> f64;
    pub(crate) safe fn atanh(x: f64) -> f64;
    pub(crate) safe fn erf(x: f64) -> f64;
    pub(crate) safe fn erfc(x: f64) -> f64;
    pub(crate) safe fn ldexp(x: f64, exponent: c_int) -> f64;
    pub(crate) safe fn lgamma_r(x: f64, sign: &mut c_int) -> f64;
    pub(crate) safe fn nextafter(x: f64, toward: f64) -> f64;
}

/// The processor time that this process has used.
pub fn cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing. On failure it stays zero.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
