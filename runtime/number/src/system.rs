//! What the C library has and Rust's standard library lacks, or computes less accurately.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};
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

/// The local time zone at some moment.
#[derive(Clone, Debug)]
pub struct Zone {
    /// Seconds east of Greenwich.
    pub offset: i64,
    /// An abbreviation such as `CET`.
    pub name: String,
    /// Whether daylight saving is in force.
    pub summer: bool,
}

/// The local time zone at `stamp` seconds after 1970 began, unless that is beyond the system's calendar.
pub fn local_zone(stamp: i64) -> Option<Zone> {
    let mut fields = std::mem::MaybeUninit::uninit();
    // SAFETY: `localtime_r` fills `fields` or returns null, and the zone's name is null or a string that it keeps.
    unsafe {
        let fields = libc::localtime_r(&stamp, fields.as_mut_ptr()).as_ref()?;
        let name = (!fields.tm_zone.is_null()).then(|| CStr::from_ptr(fields.tm_zone).to_string_lossy().into_owned());
        Some(Zone { offset: fields.tm_gmtoff, name: name.unwrap_or_default(), summer: fields.tm_isdst > 0 })
    }
}
