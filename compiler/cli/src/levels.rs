//! How far each package of the runtime is optimised, which takes most of the time of a first build.
//!
//! Level `s` takes about a quarter less time than level 3. It inlines too little for the crates that programs spend
//! their time in, such as that of the built-ins.

/// A level of optimisation, as a value in TOML.
type Level = &'static str;

const HIGHEST: Level = "3";
const FOR_SIZE: Level = "'s'";

/// The packages whose level is not the highest.
const LOWERED: &[(&str, Level)] = &[
    ("ferrolog-debugger", FOR_SIZE),
    ("ferrolog-loader", FOR_SIZE),
    ("ferrolog-profiler", FOR_SIZE),
    ("ferrolog-toplevel", FOR_SIZE),
    ("regex-syntax", FOR_SIZE),
    ("rustyline", FOR_SIZE),
    ("tz-rs", FOR_SIZE),
    // These only declare or wrap functions of the C library. A build script is compiled at the level of its package.
    ("libc", "0"),
    ("nix", "0"),
    // The C compiler takes half as long as at level 2 or 3.
    ("libmimalloc-sys", "1"),
];

/// The entry for `package` in the table `package` of a profile.
pub(crate) fn setting(package: &str) -> String {
    let level = LOWERED.iter().find(|&&(name, _)| name == package).map_or(HIGHEST, |&(_, level)| level);
    format!("{package}.opt-level = {level}")
}

/// The lines of that table in a manifest.
pub(crate) fn table() -> String {
    LOWERED.iter().map(|(package, _)| setting(package) + "\n").collect()
}
